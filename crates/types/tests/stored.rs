//! Turns and links as the first release wrote them.

use serde_json::Value;
use tieout_types::stored::{Link, StoredTurn};
use tieout_types::{Ask, Status};

const LINKS: &str = include_str!("../../../tests/fixtures/release-1/links.txt");
const ARCHIVE: &str = include_str!("../../../tests/browser/fixtures/format-1.tieout");

fn turn() -> &'static str {
    ARCHIVE.lines().last().unwrap()
}

#[test]
fn each_kind_of_link_asks_what_it_did() {
    let asks: Vec<_> = LINKS.lines().map(|fragment| Link::parse(fragment).unwrap().request).collect();
    let plan = r#"{"metrics": ["orders_placed"], "by": ["channel"], "period": "last quarter"}"#;
    let sql = "SELECT count(*) AS orders FROM orders WHERE isodow(order_date) > 5";
    let expected = [
        None,
        Some(Ask::Local("orders placed".into())),
        Some(Ask::Local("Which products have never sold?".into())),
        Some(Ask::Plan { question: "and by channel?".into(), plan: serde_json::from_str(plan).unwrap() }),
        Some(Ask::Sql { question: "周末的订单".into(), sql: sql.into() }),
    ];
    assert_eq!(asks, expected);
}

#[test]
fn a_turn_is_read_whole_and_written_again() {
    let answer = StoredTurn::read(turn()).unwrap().answer.unwrap();
    assert_eq!((answer.status, answer.sentence.to_string()), (Status::Verified, "Takings came to 47.75.".into()));
    assert_eq!(StoredTurn::read(&StoredTurn::write(&answer, 1)).unwrap().answer, Some(answer));
}

#[test]
fn a_later_releases_field_is_passed_over_and_its_variant_leaves_the_question() {
    let mut json: Value = serde_json::from_str(turn()).unwrap();
    json["answer"]["finding"]["of_a_later_release"] = true.into();
    assert!(StoredTurn::read(&json.to_string()).unwrap().answer.is_some());
    json["answer"]["status"] = "of_a_later_release".into();
    let turn = StoredTurn::read(&json.to_string()).unwrap();
    assert_eq!((turn.question.as_str(), turn.answer), ("total fare", None));
}
