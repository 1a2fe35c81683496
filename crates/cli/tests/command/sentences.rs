//! What the user reads: written by code, or by a model only where it claims nothing.

use serde_json::{Value, json};

use crate::support::*;

fn text(question: &str) -> Value {
    Folder::sales().run("ask", &[question])["text"].clone()
}

fn with_summary(summary: &str) -> Value {
    let server = Server::always(json!({"action": "sql", "sql": TOTAL, "summary": summary}));
    Folder::sales().ask_model(&server, "Did total revenue rise above 500?")
}

#[test]
fn code_words_each_shape_of_result() {
    assert_eq!(text("Revenue last month"), "Revenue came to €190.00.");
    assert_eq!(text("Revenue by region"), "Revenue: South (€370.00) and North (€220.00).");
    assert_eq!(
        text("Top 2 clients by revenue"),
        "Revenue, highest first: Birch Hall (€280.00) and Café Nord (€220.00)."
    );
    assert_eq!(
        text("Revenue in February compared with January"),
        "Revenue came to €190.00, against €400.00 in January 2026: a change of -€210.00 (-52.5%)."
    );
    assert_eq!(text("Revenue and sale count"), "Revenue came to €590.00 and sale count to 6.");
    assert_eq!(text("Daily revenue"), "Revenue: of the 6 days listed, 20 Jan 2026 is highest, at €250.00.");
    assert_eq!(text("Revenue in 2020"), "Nothing in the data matches.");
}

#[test]
fn rows_of_sql_are_called_by_their_names_rather_than_their_ids() {
    let server = Server::always(sql("SELECT id, client FROM sales WHERE amount > 110 ORDER BY id"));
    let answer = Folder::sales().ask_model(&server, "Which sales have an amount above 110?");
    assert_eq!(answer["text"], "2 found: Birch Hall and Café Nord.");
}

#[test]
fn a_change_is_traced_to_members_that_add_up_to_it() {
    let answer = Folder::sales().run("ask", &["Why did revenue drop in February compared with January?"]);
    assert_eq!(
        answer["text"],
        "Revenue fell from €400.00 in January 2026 to €190.00 in February 2026, a change of -€210.00. \
         By client, it came most from Birch Hall (-€220.00) and Birch Lodge (-€10.00)."
    );
    assert_has(&text("Why did revenue rise in February compared with January?"), "Revenue did not rise. It fell");
}

#[test]
fn a_models_sentence_is_filled_in_by_code() {
    assert_eq!(with_summary("Total revenue was {revenue}.")["text"], "Total revenue was €590.00.");
}

#[test]
fn a_sentence_that_a_blind_writer_could_not_know_is_withheld() {
    for summary in [
        "Total revenue was 4,242.",
        "Total revenue was {revenue}, or 4,242.",
        "Total revenue was 500 {revenue}.",
        "Total revenue was {revenue} million.",
        "Total revenue was {revenue}%.",
        "Total revenue was -{revenue}.",
        "Total revenue was ${revenue}.",
        "Total revenue did rise to {revenue}.",
        "Total revenue was {revenue}, from Birch Hall.",
        "Total revenue was {profit}.",
        "Total revenue was {revenue",
        "总收入{revenue}，上升了",
    ] {
        let answer = with_summary(summary);
        assert_eq!(answer["text"], "Revenue came to €590.00.", "{summary}");
        assert_has(&answer["notes"].to_string().into(), "withheld");
    }
}

#[test]
fn an_invented_figure_is_shown_nowhere_else_either() {
    for reply in [
        json!({"action": "sql", "sql": TOTAL, "assumptions": ["It is about 4,242."]}),
        json!({"action": "sql", "sql": "SELECT 4242 AS revenue FROM sales LIMIT 1"}),
        json!({"action": "decline", "message": "No need: it is 4,242."}),
        json!({"action": "clarify", "message": "Is 4,242 enough?"}),
    ] {
        let answer = Folder::sales().ask_model(&Server::always(reply), "Total revenue");
        let shown = json!([answer["text"], answer["assumptions"], answer["rows"], answer["error"]]).to_string();
        assert!(!shown.replace(',', "").contains("4242"), "{shown}");
    }
}

#[test]
fn the_last_answer_is_explained_from_its_log() {
    let answer = Folder::sales().run("ask", &["--after", "Revenue by region", "How did you do that?"]);
    assert_has(&answer["text"], "ran a query (2 rows");
    assert_has(&answer["text"], "Nothing was sent");
}

#[test]
fn the_overview_counts_rows_and_gives_their_dates() {
    let answer = Folder::sales().run("ask", &["What data do I have?"]);
    assert_eq!(answer["rows"], json!([["sales", 6, "2026-01-01", "2026-02-28"]]));
}

#[test]
fn a_month_so_far_against_a_whole_one_offers_the_same_days() {
    let answer = Folder::sales().run("ask", &["--as-of", "2026-02-14", "Revenue this month compared with January"]);
    assert_eq!(answer["status"], "unverified");
    assert_eq!(answer["choices"], json!(["Compare with 1 Jan to 14 Jan 2026 instead"]));
}

#[test]
fn a_figure_outside_its_metrics_range_needs_a_look() {
    let folder = Folder::with(&[("sales.csv", &SALES.replace(",250,", ",-2500,")), ("semantic.yaml", DEFINITIONS)]);
    let answer = folder.run("ask", &["Total revenue"]);
    assert_eq!(answer["status"], "unverified");
    assert_has(&check(&answer, "sanity")["detail"], "-€2,160.00");
}
