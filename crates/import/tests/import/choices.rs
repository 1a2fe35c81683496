//! What the user said about how a column is read.

use tieout_import::{ImportOptions, read_value};
use tieout_types::definitions::ReadChoice;
use tieout_types::{DataType, Value};

use crate::{read, read_all, shown};

fn chosen(cells: &str, data_type: DataType, format: Option<&str>) -> String {
    let options = ImportOptions {
        read: vec![("v".into(), ReadChoice { data_type, format: format.map(Into::into) })],
        ..ImportOptions::default()
    };
    shown(&read_all(format!("V\n{cells}"), &options).unwrap()[0])
}

#[test]
fn each_choice_that_a_doubt_offers_settles_it() {
    let files = [
        ("K;V\na;02/03/2024 08:30", ["2024-03-02 08:30:00", "2024-02-03 08:30:00"]),
        ("K;V\na;7.250", ["7.25", "7250"]),
        ("K;V\na;4.5E+15", ["4500000000000000", "4.5E+15"]),
    ];
    for (file, readings) in files {
        let choices = read(file).receipt.columns[1].doubt.clone().unwrap().choices;
        assert_eq!(choices.len(), readings.len());
        for ((_, choice), reading) in choices.into_iter().zip(readings) {
            let table =
                &read_all(file, &ImportOptions { read: vec![("V".into(), choice)], ..ImportOptions::default() })
                    .unwrap()[0];
            assert_eq!(shown(table).lines().last(), Some(format!("a | {reading}").as_str()));
        }
    }
}

#[test]
fn any_type_can_be_chosen() {
    assert_eq!(chosen("1.50\nNA", DataType::Text, None), "V:Text\n1.50\nNA");
    assert_eq!(chosen("007\n1.5\nx", DataType::Integer, None), "V:Integer\n7\n∅\n∅");
    assert_eq!(chosen("Yes\nn\nmaybe", DataType::Boolean, None), "V:Boolean\ntrue\nfalse\n∅");
    assert_eq!(chosen("45658\n20250102", DataType::Date, None), "V:Date\n2025-01-01\n2025-01-02");
    assert_eq!(chosen("02012025", DataType::Date, Some("%d%m%Y")), "V:Date\n2025-01-02");
    assert_eq!(chosen("2025-02-01", DataType::Date, Some("%Y-%d-%m")), "V:Date\n2025-01-02");
    assert_eq!(chosen("25/01/02", DataType::Date, Some("%y/%m/%d")), "V:Date\n2025-01-02");
}

#[test]
fn a_file_that_contradicts_the_remembered_choice_is_asked_about_again() {
    assert_eq!(chosen("01/02/2025\n01/31/2025", DataType::Date, Some("%d/%m/%Y")), "V:?\n?\n?");
    assert_eq!(chosen("1.250\n3.5", DataType::Number, Some("1.234,5")), "V:?\n?\n?");
}

#[test]
fn a_time_zone_moves_only_times_that_carry_an_offset() {
    let options = ImportOptions { time_zone: Some("Europe/Berlin".parse().unwrap()), ..ImportOptions::default() };
    let table = &read_all("At\n2025-01-31T23:30:00Z\n2025-07-31 18:30 -0400\n2025-07-31 18:30\n", &options).unwrap()[0];
    assert_eq!(shown(table), "At:Timestamp\n2025-02-01 00:30:00\n2025-08-01 00:30:00\n2025-07-31 18:30:00");
}

#[test]
fn a_typed_value_is_read_as_a_cell_is() {
    assert_eq!(read_value("$1,200.50", DataType::Number), Some(Value::Number(1200.5)));
    assert_eq!(read_value("12.5", DataType::Integer), None);
    assert_eq!(read_value("soon", DataType::Date), None);
    assert_eq!(read_value("01/02/2025", DataType::Date), None);
}
