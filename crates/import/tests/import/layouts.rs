//! However an export dresses a table, the same table comes back. And what an answer has to say about it.

use fastrand::Rng;
use tieout_import::ImportOptions;
use tieout_types::TableReading;

use crate::{read, read_all, read_as, shown};

const HEADER: [&str; 4] = ["Date", "Description", "Kind", "Amount"];

fn statement(rng: &mut Rng) -> Vec<[String; 4]> {
    let rows = if rng.bool() { rng.usize(3..12) } else { rng.usize(190..400) };
    let row = |_| {
        let words = [(); 2].map(|()| rng.choice(["Quay", "Bakery", "Crème", "Rail", "Water"]).unwrap());
        let date = format!("2025-{:02}-{:02}", rng.u8(1..13), rng.u8(1..29));
        let amount = format!("{}.{:02}", rng.i32(-900..900), rng.u8(1..100));
        [date, words.join(" "), rng.choice(["card", "transfer"]).unwrap().to_owned(), amount]
    };
    (0..rows).map(row).collect()
}

fn written(rows: &[[String; 4]], row: impl Fn(&[String; 4]) -> String) -> String {
    rows.iter().fold(HEADER.join(",") + "\n", |file, cells| file + &row(cells) + "\n")
}

#[test]
fn a_statement_reads_the_same_in_every_layout() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..40 {
        let rows = statement(&mut rng);
        let each = |dress: fn(&String) -> String| written(&rows, |row| row.each_ref().map(dress).join(","));
        let clean = each(String::clone);
        let markup = |line: &str| format!("<tr><td>{}</td></tr>", line.replace(',', "</td><td>"));
        let layouts = [
            each(|cell| format!("=\"{cell}\"")),
            each(|cell| format!("`{cell}")),
            each(|cell| format!("{cell:14}")),
            each(|cell| format!("\"{cell}\"\t")),
            written(&rows, |[date, text, kind, amount]| {
                let (start, rest) = text.split_once(' ').unwrap();
                format!("{date},{start},{kind},{amount}\n,{rest},,")
            }),
            written(&rows, |[date, text, kind, amount]| {
                let (start, rest) = text.split_once(' ').unwrap();
                format!("{date},{start},{kind},\n,{rest},,{amount}")
            }),
            clean.replacen('\n', "\n2025-01-01,Opening balance,,5000.00\n", 1),
            format!("Quay Bank\nAccount:,4471\n\n{clean}\nEnd of statement\n"),
            format!("{clean}\nCards\nCard,Owner,Town,Limit,Fee\nVisa,Ann,Ely,500,2\n"),
            format!("<html><table>{}</table>", clean.lines().map(markup).collect::<String>()),
        ];
        let expected = shown(&read(clean));
        for file in layouts {
            assert_eq!(shown(&read(file.clone())), expected, "{file}");
        }
    }
}

#[test]
fn a_stray_byte_spoils_only_its_own_cell() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..200 {
        let name = rng.choice(["Zoë", "李明华的店", "Łódź", "Ольга"]).unwrap();
        let rows = format!("{name},1\n").repeat(rng.usize(1..4));
        let stray = [b'B', rng.u8(0x80..), b'o'];
        let table = read([b"Name,Fee\n", rows.as_bytes(), &stray, b",2\n"].concat());
        assert!(shown(&table).contains(&format!("\n{name} | 1\nB\u{FFFD}o | 2")), "{}", shown(&table));
    }
}

#[test]
fn the_encoding_is_told_from_few_clues() {
    let pounds = format!("Payee,Fee\nCafé,£1.50\n{}", "Ann,£2.50\n".repeat(400));
    let saved = [
        (encoding_rs::WINDOWS_1252, pounds.as_str()),
        (encoding_rs::WINDOWS_1252, "Payee;Fee\nAnn;1\u{A0}200,50 €\n"),
        (encoding_rs::GBK, "日期,数量\n2025-01-02,1\n"),
        (encoding_rs::GBK, "Id,金额\n7,1\n"),
        (encoding_rs::SHIFT_JIS, "日付,商品名,金額\n2025-01-02,りんごジュース,1\n"),
        (encoding_rs::BIG5, "日期,商品名稱,金額\n2025-01-02,臺灣高山烏龍茶,1\n"),
    ];
    for (encoding, text) in saved {
        assert_eq!(shown(&read(encoding.encode(text).0)), shown(&read(text)));
    }
    let unmarked: Vec<u8> = "Name\tFee\nZoë\t1\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(shown(&read(unmarked)), "Name:Text | Fee:Integer\nZoë | 1");
}

#[test]
fn names_that_may_be_data_are_in_doubt_until_confirmed() {
    let cases = [
        ("Ann Lee,Ely|Bo Ray,Ayr", true),
        ("Ann Lee,Sales|Bo Ray,Legal", true),
        ("Acme Company,Ely|Birch Ltd,Ayr", true),
        ("ann_lee,Ely|bo_ray,Ayr", true),
        ("Ann Lee,on_leave|Bo Ray,active", true),
        ("cabin,class_type|First,First Class", false),
        ("Ann,pending|Bo,5|Cy,6", true),
        ("Ann,Ely,off|Bo,Ely,5|Cy,Ayr,6", true),
        ("Full name,Town|Bo Ray,Ayr", false),
        ("state_name,border|ohio,indiana", false),
        ("dish_id,name|veg_pie,Green pie", false),
        ("Genus,Wingspan|Apis,5", false),
    ];
    for (file, is_in_doubt) in cases {
        let file = file.replace('|', "\n");
        let receipt = read(file.clone()).receipt;
        assert_eq!(receipt.is_header_in_doubt, is_in_doubt, "{file}");
        assert_eq!(receipt.first_rows[0].cells.join(","), file.lines().next().unwrap());
        for header_rows in [0, 1] {
            let reading = receipt.reading.clone().with_header(1, header_rows);
            let again = read_as(file.clone(), "", &[reading], &ImportOptions::default()).unwrap().remove(0).receipt;
            assert_eq!((again.is_header_in_doubt, again.rows_kept + header_rows), (false, file.lines().count()));
        }
    }
}

#[test]
fn answers_need_a_look_where_the_reading_could_mislead() {
    let needs_look = |file: &str| read(file).receipt.cautions.iter().any(|caution| caution.needs_look);
    assert!(needs_look("At\n2025-03-01T23:30:00-05:00\n2025-03-02T04:30:00Z\n"));
    assert!(!needs_look("At\n2025-01-01T23:30:00-05:00\n2025-07-01T23:30:00-04:00\n"));
    let statement = |closing| {
        format!("On,Payee,Fee\n2025-01-01,Opening balance,9\n2025-01-02,Bo,1\n2025-01-31,Closing balance,{closing}\n")
    };
    assert!(needs_look(&statement(12)) && !needs_look(&statement(10)));
    assert_eq!(read(statement(12)).receipt.rows_kept, 1);
    assert!(needs_look("Town,Fee,,Item,Stock\nEly,1,,Pen,7\nAyr,2,,Cup,3\n"));
    assert!(needs_look("Item,Amount\nPen,4.50 (1.00 refunded)\nCup,2\n"));
}

/// British Columbia has kept its summer time since March 2026.
#[test]
fn time_zones_follow_recent_laws() {
    let options = ImportOptions { time_zone: Some("America/Vancouver".parse().unwrap()), ..ImportOptions::default() };
    let table = &read_all("At\n2025-12-01T07:30:00Z\n2026-12-01T07:30:00Z\n", &options).unwrap()[0];
    assert_eq!(shown(table), "At:Timestamp\n2025-11-30 23:30:00\n2026-12-01 00:30:00");
}

#[test]
fn a_table_from_the_first_release_keeps_its_cells_and_types() {
    let reading = TableReading { is_from_first_release: true, ..TableReading::default() };
    let file = "On,Kind,Fee,Cost\nPending,`card,=\"1\",2\n2025-01-02,`cash,=\"2\",free\n2025-01-03,`cash,=\"3\",4\n";
    let table = read_as(file, "", &[reading], &ImportOptions::default()).unwrap().remove(0);
    assert!(shown(&table).starts_with("On:Text | Kind:Text | Fee:Text | Cost:Text\nPending | `card | 1 | 2"));
    let names = |file: &str| {
        let table = read_as(
            file,
            "",
            &[TableReading { is_from_first_release: true, ..TableReading::default() }],
            &ImportOptions::default(),
        );
        table.unwrap().remove(0).receipt.columns.remove(0).name
    };
    assert_eq!(names("=\"Ref\",Fee\na,1\n"), "=\"Ref\"");
    assert_eq!(
        names("On,Payee,Out,In\n2025-01-02,a,1,\n2025-01-03,b,,2\n\nCard,Owner,Town,Limit,Fee\nVisa,a,b,5,1\n"),
        "Card"
    );
    let stored = [table.receipt.reading.clone()];
    assert_eq!(read_as(file, "", &stored, &ImportOptions::default()).unwrap(), [table]);
}
