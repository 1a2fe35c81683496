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

/// The mean sale is 400/3 in January and 190/3 in February. Each region keeps its number of sales, so its
/// contribution is the change in its amount over 3.
#[test]
fn the_change_in_a_ratio_is_shared_out_however_the_ratio_is_written() {
    for (definition, scale) in [
        ("{formula: revenue / sale_count}", 1.0),
        ("{formula: revenue / sale_count * 100}", 100.0),
        ("{table: sales, sql: avg(amount)}", 1.0),
        ("{table: sales, sql: 'sum(amount) / nullif(count(*), 0)'}", 1.0),
    ] {
        let definitions = format!("{DEFINITIONS}  ticket: {definition}\n");
        let folder = Folder::with(&[("sales.csv", SALES), ("semantic.yaml", &definitions)]);
        let answer = folder.run("ask", &["Why did ticket drop in February by region?"]);
        for (row, (region, change)) in [("South", -230.0), ("North", 20.0)].into_iter().enumerate() {
            assert_eq!(answer["rows"][row][0], region, "{answer}");
            assert!((answer["rows"][row][3].as_f64().unwrap() - scale * change / 3.0).abs() < 1e-9, "{answer}");
        }
    }
}

/// Nobody's price moves. The average falls only because a cheap client comes and a dear one goes.
#[test]
fn a_shift_in_the_mix_contributes_to_a_ratio() {
    let sales = "id,day,client,region,amount\n1,2026-01-01,Dear,N,90\n2,2026-01-31,Same,N,30\n\
                 3,2026-02-01,Same,N,30\n4,2026-02-28,Cheap,N,10\n";
    let definitions = format!("{DEFINITIONS}  ticket: {{formula: revenue / sale_count}}\n");
    let folder = Folder::with(&[("sales.csv", sales), ("semantic.yaml", &definitions)]);
    assert_eq!(
        folder.run("ask", &["Why did ticket drop in February by client?"])["text"],
        "Ticket fell from 60 in January 2026 to 20 in February 2026, a change of -40. \
         By client, it came most from Cheap (-25) and Dear (-15)."
    );
}

#[test]
fn a_change_without_parts_says_why_it_has_none() {
    for (sql, reason) in [("count(DISTINCT client)", "is a distinct count"), ("max(amount)", "is not a sum")] {
        let definitions = format!("{DEFINITIONS}  reach: {{table: sales, sql: {sql}}}\n");
        let folder = Folder::with(&[("sales.csv", SALES), ("semantic.yaml", &definitions)]);
        let answer = folder.run("ask", &["Why did reach change in February?"]);
        assert!(answer["notes"].to_string().contains(reason), "{answer}");
    }
}

#[test]
fn a_change_is_ranked_by_itself_and_not_by_the_figure() {
    assert_eq!(
        text("Which 2 clients had the biggest drop in revenue in February, in percent?"),
        "Change %, lowest first: Birch Hall (-88%) and Birch Lodge (-20%)."
    );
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
