//! Edits: previewed, journaled over the file, undone, and reported when they no longer apply.

use tieout_messages::english;
use tieout_types::{Edit, EditPreview, EditProposal, Failure, Request, Response, Value};
use tieout_workspace::Session;

use crate::{describe, download, file, query, session};

const TEAS: &str = "code,name,price,cost\nT1,Green tea 100g,4,1\nT2,Green tea 250g,9.5,2\nT3,=Mint,3,1\n";

fn shop() -> Session {
    let definitions = "version: 1\ntables: {teas: {key: [code], editable: [price, name], allow: [code, name, price]}}";
    session(Some(definitions), [("teas.csv", TEAS)])
}

fn preview(session: &mut Session, column: &str, record: &str, value: &str) -> Result<EditPreview, Failure> {
    let proposal =
        EditProposal { table: "teas".into(), column: column.into(), record: record.into(), value: value.into() };
    match session.handle(Request::PreviewEdit(proposal))? {
        Response::Previewed(preview) => Ok(preview),
        other => panic!("a preview was answered with {other:?}"),
    }
}

fn price_edit(session: &mut Session, record: &str, value: &str) -> Edit {
    preview(session, "price", record, value).unwrap().candidates.remove(0).edit
}

fn total(session: &mut Session) -> (Value, usize) {
    let result = query(session, "SELECT sum(price) FROM teas", None).unwrap();
    (result.rows.rows[0][0].clone(), result.notes.len())
}

#[test]
fn a_preview_finds_the_record_types_the_value_and_changes_nothing() {
    let mut session = shop();
    let found = preview(&mut session, "Price", "the 250 g green", "$12.50").unwrap();
    let expected = Edit {
        table: "teas".into(),
        key: vec![("code".into(), Value::Text("T2".into()))],
        column: "price".into(),
        before: Value::Number(9.5),
        after: Value::Number(12.5),
    };
    assert_eq!((found.matched, &found.candidates[0].edit), (1, &expected));
    assert_eq!(found.columns, ["code", "name", "price"]);
    assert_eq!(price_edit(&mut session, "tea t2", "12.5"), expected);
    assert_eq!(preview(&mut session, "price", "green tea", "1").unwrap().matched, 2);
    assert_eq!(total(&mut session), (Value::Number(16.5), 0));
}

#[test]
fn only_editable_columns_take_only_values_of_their_type() {
    let mut session = shop();
    let faults = [
        ("code", "T1", "T9", "not editable"),
        ("cost", "T1", "2", "no column named cost"),
        ("price", "T1", "cheap", "holds numbers"),
        ("price", "oolong", "1", "No record"),
    ];
    for (column, record, value, cause) in faults {
        assert!(english(&preview(&mut session, column, record, value).unwrap_err().message).contains(cause), "{cause}");
    }
    let forged = Edit { column: "cost".into(), before: Value::Integer(1), ..price_edit(&mut session, "T1", "5") };
    session.handle(Request::Journal(vec![forged])).unwrap();
    assert!(english(&describe(&mut session).stale_edits[0].message).contains("not editable"));
}

#[test]
fn edits_build_on_each_other_show_in_answers_and_downloads_and_are_undone() {
    let mut session = shop();
    let first = price_edit(&mut session, "T1", "5");
    session.handle(Request::Journal(vec![first.clone()])).unwrap();
    let second = price_edit(&mut session, "T1", "6");
    session.handle(Request::Journal(vec![first.clone(), second])).unwrap();
    assert_eq!(total(&mut session), (Value::Number(18.5), 1));
    assert!(query(&mut session, "SELECT name FROM teas", None).unwrap().notes.is_empty());
    assert_eq!(
        download(&mut session, "teas"),
        "code,name,price\nT1,Green tea 100g,6\nT2,Green tea 250g,9.5\nT3,'=Mint,3\n"
    );
    session.handle(Request::Journal(vec![first])).unwrap();
    assert_eq!(total(&mut session), (Value::Number(17.5), 1));
    session.handle(Request::Journal(Vec::new())).unwrap();
    assert_eq!(total(&mut session), (Value::Number(16.5), 0));
}

#[test]
fn a_replaced_file_reports_the_edits_that_no_longer_apply() {
    let mut session = shop();
    let journal = ["T1", "T2", "T3"].map(|record| price_edit(&mut session, record, "20"));
    session.handle(Request::Journal(journal.into())).unwrap();
    session.handle(Request::Load(file("teas.csv", "code,name,price\nT2,b,11\nT1,a,4\n"))).unwrap();
    let stale: Vec<_> =
        describe(&mut session).stale_edits.into_iter().map(|stale| (stale.index, english(&stale.message))).collect();
    let expected = [
        (1, "The edit of price to 20 in teas (code T2) no longer applies. The file now has 11 there.".to_owned()),
        (
            2,
            "The edit of price to 20 in teas (code T3) no longer applies. The file no longer has that record."
                .to_owned(),
        ),
    ];
    assert_eq!(stale, expected);
    assert_eq!(download(&mut session, "teas"), "code,name,price\nT2,b,11\nT1,a,20\n");
}
