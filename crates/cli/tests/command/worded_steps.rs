//! Plans of steps: how their results are worded and formatted, and what it takes for a model's to be verified.

use serde_json::{Value, json};

use crate::support::*;

/// The sales are 100, 250, 50, 120, 30 and 40, of which North has the first and the fourth.
fn text(plan: &str) -> Value {
    let definitions = format!("{DEFINITIONS}saved:\n  - question: the case\n    plan: {plan}\n");
    let answer = Folder::with(&[("sales.csv", SALES), ("semantic.yaml", &definitions)]).run("ask", &["the case"]);
    assert_eq!(check(&answer, "figures")["passed"], true, "{answer}");
    answer["text"].clone()
}

const BY_AMOUNT: &str = "{from: sales}, {sort: [{by: {column: amount}, descending: true}]}";
const SHOWN: &str = "{select: [{column: client}, {column: amount}]}";
const BY_REVENUE: &str = "{sort: [{by: {metric: revenue}, descending: true}]}";
const MONTH: &str = "{bucket: {of: time, grain: month}}";

fn revenue_by(keys: &str) -> String {
    format!("{{aggregate: {{by: [{keys}], measures: [{{metric: revenue}}]}}}}")
}

#[test]
fn records_are_counted_or_ranked() {
    assert_eq!(
        text(&format!("[{BY_AMOUNT}, {{take: {{count: 2}}}}, {SHOWN}]")),
        "Amount, highest first: Birch Hall (€250.00) and Café Nord (€120.00)."
    );
    assert_eq!(
        text(&format!("[{BY_AMOUNT}, {{take: {{count: 1}}}}, {SHOWN}]")),
        "Birch Hall has the highest amount: €250.00."
    );
    assert_eq!(
        text(&format!("[{BY_AMOUNT}, {SHOWN}]")),
        "6 found. By amount, highest first: Birch Hall (€250.00), Café Nord (€120.00), Café Nord (€100.00) and 3 more."
    );
    assert_eq!(text("[{aggregate: {by: [{dimension: region}]}}]"), "2 found: North and South.");
}

#[test]
fn the_second_highest_is_not_called_the_lowest() {
    let second = format!(
        "{BY_REVENUE}, {{take: {{count: 2}}}}, {{sort: [{{by: {{metric: revenue}}}}]}}, {{take: {{count: 1}}}}"
    );
    assert_eq!(
        text(&format!("[{}, {second}]", revenue_by("{dimension: client}"))),
        "Café Nord: revenue came to €220.00."
    );
}

#[test]
fn a_rate_comes_with_its_counts() {
    let rate = "{named: [large sales, {statistic: [rate, {is: [{column: amount}, above, {number: 110}]}]}]}";
    assert_eq!(text(&format!("[{{aggregate: {{measures: [{rate}]}}}}]")), "Large sales came to 33.3% (2 of 6).");
    let counts = "{where: [{count: sales}, {is: [{column: amount}, above, {number: 110}]}]}, {count: sales}";
    assert_eq!(
        text(&format!("[{{aggregate: {{measures: [{rate}, {counts}]}}}}]")),
        "Large sales came to 33.3% (2 of 6)."
    );
}

#[test]
fn groups_lead_with_what_matters() {
    assert_eq!(
        text(&format!("[{}]", revenue_by(&format!("{MONTH}, {{dimension: client}}")))),
        "Revenue: of the 6 listed, Jan 2026 · Birch Hall is highest, at €250.00, and Feb 2026 · Birch Hall is lowest, at €30.00."
    );
    let best = format!("{BY_REVENUE}, {{take: {{count: 1, per: [{{dimension: region}}]}}}}");
    assert_eq!(
        text(&format!("[{}, {best}]", revenue_by("{dimension: region}, {dimension: client}"))),
        "Revenue, the highest in each region: North · Café Nord (€220.00) and South · Birch Hall (€280.00)."
    );
    assert_eq!(
        text("{metrics: [revenue], grain: month, compare: previous_period}"),
        "Revenue in Feb 2026 came to €190.00, a change of -€210.00 (-52.5%)."
    );
    assert_has(&text("{metrics: [revenue], by: [region], share: true}"), "South (62.7%) and North (37.3%)");
    assert_eq!(
        text(&format!("[{}]", revenue_by("{part: [month_of_year, time]}"))),
        "Revenue: month of the year 1 (€400.00) and month of the year 2 (€190.00)."
    );
    let running = format!("{{window: {{kind: {{running: sum}}, of: {{metric: revenue}}, order: [{{by: {MONTH}}}]}}}}");
    assert_eq!(
        text(&format!("[{}, {{derive: [{running}]}}]", revenue_by(MONTH))),
        "Running total revenue in Feb 2026 came to €590.00."
    );
}

#[test]
fn a_figure_has_the_unit_of_what_it_is_made_of() {
    let figure = |measure: &str| text(&format!("[{{aggregate: {{measures: [{{named: [it, {measure}]}}]}}}}]"));
    assert_eq!(figure("{statistic: [median, {column: amount}]}"), "It came to €75.00.");
    assert_eq!(figure("{statistic: [count_distinct, {column: amount}]}"), "It came to 6.");
    assert_eq!(figure("{divide: [{metric: revenue}, {count: sales}]}"), "It came to €98.33.");
    let north = "{where: [{metric: revenue}, {one_of: [{dimension: region}, [North]]}]}";
    assert_eq!(figure(&format!("{{divide: [{north}, {{metric: revenue}}]}}")), "It came to 37.3%.");
}

fn model_with(steps: Value, second: &'static str) -> Server {
    Server::model(
        move |seen| if seen.is_second_query() { sql(second) } else { json!({"action": "steps", "steps": steps}) },
    )
}

fn median(filters: &[Value]) -> Value {
    let median = json!({"aggregate": {"measures": [{"statistic": ["median", {"column": "sales.amount"}]}]}});
    filters.iter().map(|filter| json!({"filter": filter})).chain([median]).collect()
}

const MEDIAN: &str = "SELECT median(amount) FROM sales";

#[test]
fn a_models_steps_are_verified_only_if_they_fit_the_question_and_a_second_query() {
    let ask = |steps, second| Folder::sales().ask_model(&model_with(steps, second), "What is the median amount?");
    for steps in [median(&[]), median(&[]).to_string().into()] {
        let answer = ask(steps, MEDIAN);
        assert_eq!((&answer["status"], &answer["rows"][0][0]), (&json!("verified"), &json!(75.0)), "{answer}");
    }
    assert_eq!(check(&ask(median(&[]), TOTAL), "second_query")["passed"], false);
    let narrowed = median(&[json!({"is": [{"column": "sales.amount"}, "above", {"number": 45}]})]);
    assert_eq!(check(&ask(narrowed, MEDIAN), "nothing_added")["passed"], false);
}

#[test]
fn a_models_steps_reach_no_denied_column_and_no_column_of_a_closed_catalogue() {
    let denied = json!([{"from": "sales"}, {"select": [{"column": "tax_code"}]}]);
    assert_eq!(Folder::sales().ask_model(&model_with(denied, MEDIAN), "List the sales")["error"]["kind"], "model");

    let closed = Folder::with(&[("sales.csv", SALES), ("semantic.yaml", &format!("{DEFINITIONS}model_sql: false\n"))]);
    let server = model_with(median(&[]), MEDIAN);
    assert_eq!(closed.ask_model(&server, "What is the median amount?")["status"], "declined");
    assert!(server.seen().iter().all(|seen| !seen.body.contains("table.column")));

    let by_weekday =
        json!([{"aggregate": {"by": [{"part": ["weekday", "time"]}], "measures": [{"metric": "revenue"}]}}]);
    let answer = closed.ask_model(&model_with(by_weekday, MEDIAN), "Revenue by weekday");
    assert_eq!(answer["rows"], json!([["Tuesday", 250], ["Thursday", 100], ["Saturday", 120], ["Sunday", 120]]));
}

#[test]
fn a_flat_field_beside_steps_is_sent_back() {
    let server = Server::always(json!({"action": "steps", "steps": median(&[]), "period": "last month", "by": []}));
    assert_eq!(Folder::sales().ask_model(&server, "Median amount last month")["error"]["kind"], "model");
    assert_has(&server.tries()[1].json()["messages"][3]["content"], "period");
}

#[test]
fn rows_that_do_not_count_are_no_condition_of_a_models_steps() {
    let definitions = DEFINITIONS.replace("key: [id],", "key: [id], leave_out: {trial: {where: id = 2}},");
    let (folder, server) =
        (Folder::with(&[("sales.csv", SALES), ("semantic.yaml", &definitions)]), model_with(median(&[]), MEDIAN));
    let answer = folder.ask_model(&server, "What is the median amount?");
    assert_eq!((&answer["status"], &answer["rows"][0][0]), (&json!("verified"), &json!(50.0)), "{answer}");
    assert_eq!(server.tries().len(), 1);
}
