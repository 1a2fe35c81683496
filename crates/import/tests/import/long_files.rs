//! Past its first rows a file is split by other code, and cells that repeat are parsed once. Neither may show.

use fastrand::Rng;
use tieout_import::{ImportError, ImportOptions};
use tieout_types::definitions::ReadChoice;
use tieout_types::{DataType, Value};

use crate::{read, read_all};

#[test]
fn every_cell_and_line_is_accounted_for() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..60 {
        let (separator, line_end) = (rng.choice([",", ";", "\t"]).unwrap(), rng.choice(["\n", "\r\n", "\r"]).unwrap());
        let pieces = ["a", "one", "Zoë", "a longer run of words", " ", "7", separator, "\"", line_end];
        let usual = rng.usize(6..=pieces.len());
        let mut lines = vec![["one", "two", "three"].join(separator)];
        let (mut rows, mut set_aside, mut line) = (Vec::new(), Vec::new(), 1);
        for place in 0..rng.usize(200..3000) {
            if place > 5 && rng.u8(0..80) == 0 {
                let other = [String::new(), [" ", "", ""].join(separator), ["ONE", " two", "three"].join(separator)];
                lines.push(rng.choice(other).unwrap());
                line += 1;
                set_aside.push(line);
            }
            let mut cell = || (0..rng.usize(0..4)).map(|_| pieces[rng.usize(..usual)]).collect::<String>();
            let row = [format!("o{}", cell()), format!("t{}", cell()), cell()];
            let mut written = row.clone().map(|cell| {
                let needs_quotes = cell.contains(separator) || cell.contains(line_end) || cell.starts_with('"');
                if needs_quotes || rng.u8(0..4) == 0 { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
            });
            let width = if written[2].is_empty() && place > 200 { rng.usize(2..5) } else { 3 };
            written[1].push_str(if width == 4 { separator } else { "" });
            lines.push(written[..width.min(3)].join(separator));
            line += 1 + row.concat().matches(line_end).count();
            rows.push(row.map(|cell| if cell.is_empty() { Value::Null } else { Value::Text(cell) }));
        }
        let table = read(lines.join(line_end) + if rng.bool() { line_end } else { "" });
        assert_eq!(table.receipt.rows_kept, rows.len());
        for (place, row) in rows.iter().enumerate() {
            assert_eq!(&[0, 1, 2].map(|column| table.columns[column].get(place)), row);
        }
        assert_eq!(table.receipt.set_aside.iter().map(|row| row.line).collect::<Vec<_>>(), set_aside);
    }
}

#[test]
fn a_fault_far_down_is_named_by_its_line() {
    let error = |row: &str| {
        let rows = "x,1\r\n".repeat(5000);
        read_all(format!("Name,Size\r\n{rows}{row}\r\n{rows}"), &ImportOptions::default()).unwrap_err()
    };
    assert_eq!(error("x,1,2"), ImportError::TooManyCellsInRow { line: 5002, cells: 3, columns: 2 });
    assert_eq!(error("\"x,1"), ImportError::OpenQuote { line: 5002 });
    assert_eq!(error(&format!("{},1", "x".repeat(1_000_001))), ImportError::CellTooLong { line: 5002 });
}

#[test]
fn rows_are_counted_however_often_their_cell_repeats() {
    for different in [3, 9000] {
        let cell = |row: usize| match row % 100 {
            10 => "ask Jo".into(),
            20 | 30 => "n/a".into(),
            40 => "0.5".into(),
            50 => "2.00 CR".into(),
            _ => (row % different).to_string(),
        };
        let file = format!("Label,Amount\n{}", (0..10_000).map(|row| format!("x,{}\n", cell(row))).collect::<String>());
        let table = read(file.clone());
        let column = &table.receipt.columns[1];
        assert_eq!((column.empty_cells, column.unreadable_cells), (200, 100));
        for row in 0..10_000 {
            let expected = cell(row).replace("2.00 CR", "-2").parse().map_or(Value::Null, Value::Number);
            assert_eq!(table.columns[1].get(row), expected);
        }
        let read = vec![("Amount".into(), ReadChoice { data_type: DataType::Integer, format: None })];
        let whole = read_all(file, &ImportOptions { read, ..ImportOptions::default() }).unwrap().remove(0);
        assert_eq!((whole.receipt.columns[1].unreadable_cells, whole.columns[1].get(9940)), (200, Value::Null));
    }
}
