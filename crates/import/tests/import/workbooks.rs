//! Workbooks, written here as the XML that a spreadsheet saves.

use std::io::{Cursor, Write};

use tieout_import::{ImportError, ImportOptions, MAX_UNPACKED_BYTES};
use tieout_messages::english;
use tieout_types::TableReading;
use zip::write::SimpleFileOptions;

use crate::{read, read_all, read_as, shown};

/// Rows are lines and `|` parts the cells. `'` starts text that looks like a number, `@` a number shown as a date,
/// and `z` one shown with five digits. `=` starts a formula, and `>` the value saved with it.
fn worksheet(rows: &str, merged: &[&str]) -> String {
    let cell = |place: String, text: &str| match text.strip_prefix('@') {
        Some(serial) => format!(r#"<c r="{place}" s="1"><v>{serial}</v></c>"#),
        None if text.starts_with('z') => format!(r#"<c r="{place}" s="2"><v>{}</v></c>"#, &text[1..]),
        None if text.starts_with('=') => {
            let (formula, value) = text[1..].split_once('>').unwrap_or((&text[1..], ""));
            let kind = if formula.contains('"') { "str" } else { "n" };
            format!(r#"<c r="{place}" t="{kind}"><f>{formula}</f><v>{value}</v></c>"#)
        }
        None if text.is_empty() => String::new(),
        None if text.starts_with('#') => format!(r#"<c r="{place}" t="e"><v>{text}</v></c>"#),
        None if text.parse::<f64>().is_ok() => format!(r#"<c r="{place}"><v>{text}</v></c>"#),
        None => format!(r#"<c r="{place}" t="inlineStr"><is><t>{}</t></is></c>"#, text.trim_start_matches('\'')),
    };
    let row = |(row, line): (usize, &str)| {
        let cells: String =
            ('A'..).zip(line.split('|')).map(|(column, text)| cell(format!("{column}{row}"), text)).collect();
        format!(r#"<row r="{row}">{cells}</row>"#)
    };
    let rows: String = (1..).zip(rows.lines()).map(row).collect();
    let merged: String = merged.iter().map(|region| format!(r#"<mergeCell ref="{region}"/>"#)).collect();
    format!("<worksheet><sheetData>{rows}</sheetData><mergeCells>{merged}</mergeCells></worksheet>")
}

/// Each sheet comes with its attributes, such as its name.
fn workbook(sheets: &[(&str, String)], from_1904: bool) -> Vec<u8> {
    const SCHEMA: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link =
        |id: usize, kind: &str, to: &str| format!(r#"<Relationship Id="r{id}" Type="{SCHEMA}/{kind}" Target="{to}"/>"#);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: &str| {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let (mut listed, mut links) = (String::new(), String::new());
    for (id, (attributes, xml)) in (1..).zip(sheets) {
        listed += &format!(r#"<sheet {attributes} sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &format!("worksheets/sheet{id}.xml"));
        add(&format!("xl/worksheets/sheet{id}.xml"), xml);
    }
    let styles = r#"<cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="164"/></cellXfs>"#;
    let properties = format!(r#"<workbookPr date1904="{}"/>"#, u8::from(from_1904));
    add("_rels/.rels", &format!("<Relationships>{}</Relationships>", link(1, "officeDocument", "xl/workbook.xml")));
    add(
        "xl/workbook.xml",
        &format!(
            r#"<workbook xmlns:r="{SCHEMA}">{properties}<sheets>{listed}</sheets><calcPr fullCalcOnLoad="1"/></workbook>"#
        ),
    );
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>"));
    add(
        "xl/styles.xml",
        &format!(r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>{styles}</styleSheet>"#),
    );
    archive.finish().unwrap().into_inner()
}

fn one_sheet(rows: &str, merged: &[&str]) -> String {
    shown(&read(workbook(&[(r#"name="Sheet1""#, worksheet(rows, merged))], false)))
}

#[test]
fn each_filled_visible_sheet_is_a_table_whatever_the_file_is_called() {
    let names = |sheets: &[(&str, String)]| -> Vec<String> {
        read_all(workbook(sheets, false), &ImportOptions::default())
            .unwrap()
            .into_iter()
            .map(|table| table.receipt.table)
            .collect()
    };
    let filled = || worksheet("Item|Qty\nPen|2", &[]);
    let others = [(r#"name="Blank""#, worksheet("", &[])), (r#"name="Lists" state="hidden""#, filled())];
    assert_eq!(names(&[&others[..], &[(r#"name="Stock""#, filled())]].concat()), ["export"]);
    assert_eq!(names(&[(r#"name="Stock""#, filled()), (r#"name="Sold ""#, filled())]), ["Stock", "Sold"]);
}

#[test]
fn dates_count_from_the_workbook_s_own_epoch() {
    let dated = |from_1904| {
        shown(&read(workbook(&[(r#"name="S""#, worksheet("On|At|Clock\n@45658|@45658.75|@0.5", &[]))], from_1904)))
    };
    assert!(dated(false).ends_with("On:Date | At:Timestamp | Clock:Text\n2025-01-01 | 2025-01-01 18:00:00 | 12:00:00"));
    assert!(dated(true).ends_with("2029-01-02 | 2029-01-02 18:00:00 | 12:00:00"));
}

#[test]
fn merged_labels_fill_their_rows_but_merged_amounts_count_once() {
    let rows = "Deliveries in May\n\nArea|Order no|Freight|Qty\nNorth|71|9.5|1\n|||2\nSouth|72|4|5\nTotal||13.5|8";
    assert_eq!(
        one_sheet(rows, &["A1:D1", "A4:A5", "B4:B5", "C4:C5", "A7:B7"]),
        "Area:Text | Order no:Integer | Freight:Number | Qty:Integer\nNorth | 71 | 9.5 | 1\nNorth | 71 | ∅ | 2\nSouth | 72 | 4 | 5"
    );
}

#[test]
fn a_merged_header_of_two_rows_gives_one_name_to_each_column() {
    assert_eq!(
        one_sheet("Shop|Plan||Actual\n|Qty|Value|Qty|Value\nQuay|1|2|3|4", &["A1:A2", "B1:C1", "D1:E1"]),
        "Shop:Text | Plan Qty:Integer | Plan Value:Integer | Actual Qty:Integer | Actual Value:Integer\nQuay | 1 | 2 | 3 | 4"
    );
}

#[test]
fn stored_numbers_keep_their_value_beside_typed_ones() {
    assert_eq!(
        one_sheet(
            "Weight|Zip|Card|Rate\n1.125|'01234|4111111111111110000|#DIV/0!\n2,5|60000|4111111111111120000|0.5",
            &[]
        ),
        "Weight:Number | Zip:Text | Card:? | Rate:Number\n1.125 | 01234 | ? | ∅\n2.5 | 60000 | ? | 0.5"
    );
}

#[test]
fn a_total_s_formula_shows_that_its_sums_agree() {
    for saved in ["", ">0", ">99"] {
        let rows = "Area|Fee\nN|1\nN|2\nN total|=SUM(B2:B3)*\nS|4\nS|5\nS total|=SUBTOTAL(9,B5:B6)*\nTotal|=$B$4+B7*";
        let table = read(workbook(&[(r#"name="S""#, worksheet(&rows.replace('*', saved), &[]))], false));
        assert_eq!(shown(&table), "Area:Text | Fee:Integer\nN | 1\nN | 2\nS | 4\nS | 5");
        assert_eq!((table.receipt.doubtful_total, table.receipt.columns[1].unreadable_cells), (None, 0));
    }
    let supplier = one_sheet("Name|A|B|Both\nEsso|1|2|=SUM(B2:C2)>3\nTotal|5|1|=SUM(B3:C3)>6", &[]);
    assert!(supplier.ends_with("Total | 5 | 1 | 6"), "{supplier}");
}

#[test]
fn a_formula_without_its_value_is_unreadable_rather_than_empty_or_zero() {
    let amounts = |first: &str, second: &str| {
        let rows = format!("|Item|Qty|Amount\n|a|1|{first}\n|b|2|{second}\n|c|3|7");
        let table = read(workbook(&[(r#"name="S""#, worksheet(&rows, &[]))], false));
        let column = &table.receipt.columns[2];
        (crate::text(&table.columns[2].get(0)), column.empty_cells, column.unreadable_cells)
    };
    assert_eq!(amounts("=C2*2", "=C3*2"), ("∅".into(), 0, 2));
    assert_eq!(amounts("=C2*2>0", "=C3*2>0"), ("∅".into(), 0, 2));
    assert_eq!(amounts("=C2-1>0", "=C3-1>1"), ("0".into(), 0, 0));
    assert_eq!(amounts(r#"=IF(C2=1,"",2)"#, "5"), ("∅".into(), 1, 0));
}

#[test]
fn digits_shown_with_leading_zeros_keep_them() {
    assert_eq!(one_sheet("Zip|Qty\nz501|1\nz60000|2", &[]), "Zip:Text | Qty:Integer\n00501 | 1\n60000 | 2");
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let mut bytes = workbook(&[(r#"name="S""#, worksheet("A\n1", &[]))], false);
    let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&(MAX_UNPACKED_BYTES as u32 + 1).to_le_bytes());
    assert_eq!(read_all(bytes, &ImportOptions::default()), Err(ImportError::UnpacksTooLarge));
}

#[test]
fn a_merged_order_number_fills_its_rows() {
    assert!(one_sheet("Shop|Order|Qty\nQuay|71|1\nQuay||2", &["B2:B3"]).ends_with("Quay | 71 | 1\nQuay | 71 | 2"));
}

/// The file has a merged title, a merged label, dates from 1904 and a total.
#[test]
fn an_excel_97_workbook_is_read_like_a_newer_one() {
    assert_eq!(
        shown(&read(include_bytes!("../cases/excel-97.xls"))),
        "R:Text | D:Date | V:Number\nNö | 2025-03-02 | 2.5\nNö | 2025-03-03 | 3.5"
    );
}

#[test]
fn an_open_document_sheet_has_its_dates_and_merged_labels() {
    let text = |text: &str, more: &str| {
        format!(r#"<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>"#)
    };
    let day = r#"<table:table-cell office:value-type="date" office:date-value="2025-03-02"/>"#;
    let margin = r#"<table:table-cell table:number-columns-repeated="2"/>"#;
    let rows = [
        text("Area", "") + &text("On", ""),
        text("North", r#"table:number-rows-spanned="2""#) + day,
        format!("<table:covered-table-cell/>{day}"),
        format!("<table:table-cell/>{day}"),
    ];
    let rows = rows.map(|cells| format!("<table:table-row>{margin}{cells}</table:table-row>")).concat();
    let gap = format!(r#"<table:table-row table:number-rows-repeated="3">{margin}</table:table-row>"#);
    let content = format!(r#"<table:table table:name="P &amp; L">{gap}{rows}</table:table>"#);
    assert_eq!(
        shown(&read(open_document(&content))),
        "Area:Text | On:Date\nNorth | 2025-03-02\nNorth | 2025-03-02\n∅ | 2025-03-02"
    );
}

#[test]
fn a_note_is_no_column_name() {
    let columns = |name: &str, rows: &str| -> Vec<String> {
        let table = read(workbook(&[(&format!(r#"name="{name}""#), worksheet(rows, &[]))], false));
        table.receipt.columns.into_iter().map(|column| column.name).collect()
    };
    assert_eq!(columns("S", "Ring Ann"), ["column_1"]);
    assert_eq!(columns("S", "Ann still owes us for May\nAsk Bo"), ["column_1"]);
    assert_eq!(columns("S", "NB|Ann still owes us for May"), ["column_1", "column_2"]);
    assert_eq!(columns("My notes", "Ring Ann\nAsk Bo"), ["column_1"]);
    assert_eq!(columns("S", "Guest\nAnn"), ["Guest"]);
    assert_eq!(columns("Notes", "Client|Note\nAnn|late"), ["Client", "Note"]);
    assert_eq!(columns("S", "Hours worked in the last week\n5"), ["Hours worked in the last week"]);
}

fn open_document(content: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let kind = "application/vnd.oasis.opendocument.spreadsheet";
    for (name, part) in [("mimetype", kind), ("META-INF/manifest.xml", "<manifest/>"), ("content.xml", content)] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(part.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each holds the same sheet: postal codes in the format `00000`, times of day, and a row that is filtered out.
#[test]
fn every_kind_of_workbook_has_its_zeros_times_and_hidden_rows() {
    let row = |more: &str, zip: u32, hour: u32| {
        let zip = format!(r#"office:value-type="float" office:value="{zip}"><text:p>{zip:05}</text:p>"#);
        let time = format!(r#"office:value-type="time" office:time-value="PT{hour:02}H00M00S""#);
        format!(
            "<table:table-row {more}><table:table-cell {zip}</table:table-cell><table:table-cell {time}/></table:table-row>"
        )
    };
    let name =
        |name| format!(r#"<table:table-cell office:value-type="string"><text:p>{name}</text:p></table:table-cell>"#);
    let rows = [row("", 501, 6), row(r#"table:visibility="filter""#, 60000, 12), row("", 2134, 18)].concat();
    let header = ["Zip", "At"].map(name).concat();
    let content =
        format!(r#"<table:table table:name="S"><table:table-row>{header}</table:table-row>{rows}</table:table>"#);
    let sheet =
        worksheet("Zip|At\nz501|@0.25\nz60000|@0.5\nz2134|@0.75", &[]).replace(r#"r="3""#, r#"r="3" hidden="1""#);
    let excel_97 = include_bytes!("../cases/formats-97.xls").to_vec();
    for bytes in [open_document(&content), workbook(&[(r#"name="S""#, sheet)], false), excel_97] {
        let all = read(bytes.clone());
        assert_eq!(shown(&all), "Zip:Text | At:Text\n00501 | 06:00:00\n60000 | 12:00:00\n02134 | 18:00:00");
        assert!(english(&all.receipt.cautions[0].message).contains("are counted: 1 in all"));
        let reading = TableReading { skips_hidden_rows: true, ..all.receipt.reading };
        let seen = read_as(bytes, "", &[reading], &ImportOptions::default()).unwrap().remove(0);
        assert_eq!(shown(&seen), "Zip:Text | At:Text\n00501 | 06:00:00\n02134 | 18:00:00");
        assert_eq!((seen.receipt.hidden_rows, seen.receipt.set_aside[0].line), (1, 3));
    }
}

fn with_cells(places: &[String]) -> String {
    let cell = |place: &String| format!(r#"<row><c r="{place}"><v>7</v></c></row>"#);
    let cells: String = places.iter().map(cell).collect();
    worksheet("Item|Qty\nPen|2\nCup|3", &[]).replace("</sheetData>", &format!("{cells}</sheetData>"))
}

#[test]
fn a_stray_cell_far_away_is_left_out_and_named() {
    for place in ["CA1048576", "XFD1048576", "XFD3", "A9000"] {
        let table = read(workbook(&[(r#"name="S""#, with_cells(&[place.into()]))], false));
        assert_eq!(shown(&table), "Item:Text | Qty:Integer\nPen | 2\nCup | 3");
        assert!(english(&table.receipt.cautions[0].message).starts_with(&format!("Cell {place} ")));
    }
}

#[test]
fn one_bad_sheet_does_not_refuse_the_others() {
    let scattered = with_cells(&(1..=20).map(|row| format!("CA{row}0000")).collect::<Vec<_>>());
    let sheets = [(r#"name="Junk""#, scattered), (r#"name="Stock""#, with_cells(&[]))];
    let receipt = read(workbook(&sheets, false)).receipt;
    assert_eq!((receipt.table.as_str(), receipt.rows_kept), ("Stock", 2));
    assert!(english(&receipt.cautions[0].message).starts_with("The sheet \"Junk\" was not read."));
    let refusal = read_all(workbook(&sheets[..1], false), &ImportOptions::default());
    assert_eq!(refusal, Err(ImportError::CellsFarApart { last_cell: "CA200000".into() }));
}
