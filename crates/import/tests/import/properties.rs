//! Seeded properties of the cell parsers and of whole files.

use chrono::{Days, NaiveDate};
use fastrand::Rng;
use tieout_import::{ImportOptions, read_value};
use tieout_types::{DataType, Value};

use crate::{read, read_all};

fn grouped(whole: u64, mark: &str) -> String {
    let digits = whole.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(|group| String::from_utf8_lossy(group)).collect();
    groups.join(mark)
}

#[test]
fn an_amount_reads_the_same_however_it_is_dressed() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..3000 {
        let digits = rng.u32(1..13);
        let (whole, cents) = (rng.u64(0..10_u64.pow(digits)), rng.u64(1..100));
        let marks = [("", "."), (",", "."), ("", ","), (".", ","), ("\u{a0}", ","), ("\u{202f}", ","), ("'", ".")];
        let (group, decimal) = rng.choice(marks).unwrap();
        let body = format!("{}{decimal}{cents:02}", grouped(whole, group));
        let body = rng.choice(["#", "$#", "# €", "USD #", "# CHF", "R$ #", "#元"]).unwrap().replace('#', &body);
        let (pattern, sign) =
            rng.choice([("#", ""), (" # ", ""), ("-#", "-"), ("(#)", "-"), ("#-", "-"), ("−#", "-")]).unwrap();
        let written = pattern.replace('#', &body);
        let expected = format!("{sign}{whole}.{cents:02}").parse().unwrap();
        assert_eq!(read_value(&written, DataType::Number), Some(Value::Number(expected)), "{written}");
    }
}

#[test]
fn a_plain_number_is_the_nearest_float() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..5000 {
        let (decimals, scale) = (rng.usize(1..18), rng.i32(-3..12));
        let written = format!("{:.decimals$}", (rng.f64() - 0.5) * 10_f64.powi(scale));
        assert_eq!(read_value(&written, DataType::Number), Some(Value::Number(written.parse().unwrap())), "{written}");
    }
}

#[test]
fn a_column_of_moments_is_read_right_or_asked_about() {
    let days = [
        "%Y-%m-%d",
        "%Y/%-m/%-d",
        "%d/%m/%Y",
        "%-m/%-d/%Y",
        "%d.%m.%Y",
        "%d-%b-%y",
        "%A, %B %-d, %Y",
        "%m/%d/%y",
        "%Y年%-m月%-d日",
    ];
    let clocks = [" %H:%M:%S", " %-I:%M:%S %p", " %H:%M:%S +0530", " %H:%M:%S.000Z"];
    let (mut rng, mut asked) = (Rng::with_seed(3), 0);
    for _ in 0..1000 {
        let format = [rng.choice(days).unwrap(), rng.choice(clocks).unwrap()].concat();
        let start = NaiveDate::from_ymd_opt(rng.i32(1995..2040), 1, 1).unwrap();
        let mut moment =
            || (start + Days::new(rng.u64(0..700))).and_hms_opt(rng.u32(0..24), rng.u32(0..60), rng.u32(0..60));
        let moments = [(); 4].map(|()| moment().unwrap());
        let rows: String = moments.iter().map(|moment| format!("x\t{}\n", moment.format(&format))).collect();
        let table = read(format!("K\tAt\n{rows}"));
        if table.receipt.columns[1].doubt.is_some() {
            asked += 1;
        } else {
            assert_eq!([0, 1, 2, 3].map(|row| table.columns[1].get(row)), moments.map(Value::Timestamp), "{rows}");
        }
    }
    assert!((1..80).contains(&asked), "{asked}");
}

#[test]
fn text_comes_back_as_it_was_written() {
    let mut rng = Rng::with_seed(4);
    let pieces = ["a", "Zoë", " ", ",", ";", "\"", "\n", "\t", "|", "中", "NA", "\\", "7"];
    for _ in 0..500 {
        let mut cell = || format!("x{}", (0..rng.usize(0..6)).map(|_| rng.choice(pieces).unwrap()).collect::<String>());
        let rows = [(); 5].map(|()| [cell(), cell(), cell()]);
        let mut writer = csv::WriterBuilder::new().delimiter(rng.choice(*b",;\t|").unwrap()).from_writer(Vec::new());
        writer.write_record(["one", "two", "three"]).unwrap();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let file = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let table = read_all(file.clone(), &ImportOptions::default())
            .unwrap_or_else(|error| panic!("{error:?} {file:?}"))
            .remove(0);
        let found: Vec<Vec<Value>> = (0..table.receipt.rows_kept)
            .map(|row| table.columns.iter().map(|cells| cells.get(row)).collect())
            .collect();
        assert_eq!(found, rows.map(|row| row.map(Value::Text)), "{file:?}");
    }
}

#[test]
fn no_scrap_of_text_makes_the_importer_panic_or_lose_a_line() {
    let pieces = "0|1|12|31|2024|999|.|,|,|,|;|/|-|:|+|(|)|%|$|€|e|E+|T|Z| |pm|Jan|年|月|Total|合计|CR|１|\u{a0}|\n|\n|\n|a|#|=|'";
    let pieces: Vec<&str> = pieces.split('|').collect();
    let mut rng = Rng::with_seed(5);
    for round in 0..20_000 {
        let mut file: String = (0..rng.usize(1..40)).map(|_| *rng.choice(&pieces).unwrap()).collect();
        read_value(
            &file[..file.floor_char_boundary(rng.usize(1..20))],
            rng.choice([DataType::Number, DataType::Timestamp]).unwrap(),
        );
        let is_quoted = round % 4 == 0;
        if is_quoted {
            file = file.replace(['#', '\''], "\"").replace('=', "\\");
        }
        let Ok(tables) = read_all(file.clone(), &ImportOptions::default()) else { continue };
        let lines = file.trim_end_matches('\n').lines().count();
        let accounted =
            tables.iter().map(|table| table.receipt.rows_kept + table.receipt.rows_set_aside).sum::<usize>();
        assert!(is_quoted || (accounted..=accounted + 2).contains(&lines), "{file:?}");
    }
}
