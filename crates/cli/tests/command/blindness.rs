//! Two data sets with one schema send the model the same bytes, through whole conversations.

use serde_json::{Value, json};

use crate::support::*;

/// Unlike `SALES`, its ids repeat, its regions do not, it has gaps, and it holds other months.
const OTHER_SALES: &str = "\
id,day,client,region,amount,tax_code
7,2025-06-03,Birch,Quay,81234,X-1
7,2026-02-11,,Ridge,-97531,X-2
9,2026-02-12,12,Shore,,X-3
";

const CONVERSATION: [&str; 7] = [
    "Revenue for Birch",
    "and by region?",
    "Sum it up badly",
    "Clients as numbers",
    "Revenue of every pair",
    "Make the Birch sale worth 5",
    "Total revenue",
];

fn reply(seen: &Seen) -> Value {
    let body = seen.json();
    let question = body["messages"][1]["content"].as_str().unwrap().rsplit("Question: ").next().unwrap();
    let birch = json!([{"dimension": "client", "values": ["Birch"]}]);
    match CONVERSATION.iter().position(|asked| question.starts_with(asked)).unwrap() {
        0 if seen.repairs() == 0 => json!({"action": "metrics", "metrics": ["revenue"], "filters": birch}),
        0 | 1 => sql("SELECT region, SUM(amount) FROM sales WHERE client = 'birch' GROUP BY 1"),
        2 => sql("SELECT SUM(amout) FROM sales"),
        3 => sql("SELECT CAST(client AS INTEGER) FROM sales"),
        4 => sql("SELECT SUM(a.amount) FROM sales a JOIN sales b ON a.id = b.id"),
        5 => json!({"action": "edit", "table": "sales", "column": "amount", "record": "Birch", "value": "5"}),
        _ => sql(TOTAL),
    }
}

/// Without the second queries that a plan or an edit leaves unawaited, which may or may not arrive before the end.
fn requests(files: &[(&str, &str)]) -> Vec<String> {
    let server = Server::model(reply);
    let mut flags = vec!["--planner", "model", "--as-of", "2026-03-10", "--endpoint", &server.url, "--model", "m"];
    flags.extend(CONVERSATION[..6].iter().flat_map(|question| ["--after", question]));
    flags.push(CONVERSATION[6]);
    let answer = Folder::with(files).run("ask", &flags);
    assert!(answer["rows"][0][0].is_number(), "{answer}");
    let is_awaited = |seen: &Seen| !seen.is_second_query() || reply(seen)["action"] == "sql";
    let mut bodies: Vec<_> = server.seen().into_iter().filter(is_awaited).map(|seen| seen.body).collect();
    bodies.sort();
    bodies
}

fn assert_holds_none(requests: &[String], words: &[&str]) {
    for word in words {
        assert!(requests.iter().all(|body| !body.contains(word)), "{word} was sent");
    }
}

#[test]
fn with_definitions() {
    let sent = requests(&[("sales.csv", SALES), ("semantic.yaml", DEFINITIONS)]);
    assert!(sent.len() > CONVERSATION.len() && sent.iter().any(|body| body.contains("has faults")));
    assert_eq!(sent, requests(&[("sales.csv", OTHER_SALES), ("semantic.yaml", DEFINITIONS)]));
    assert_holds_none(&sent, &["Café", "Hall", "North", "tax_code", "private remark"]);
}

#[test]
fn with_drafted_definitions() {
    let sent = requests(&[("sales.csv", SALES)]);
    assert_eq!(sent, requests(&[("sales.csv", OTHER_SALES)]));
    assert_holds_none(&sent, &["Café", "T-901", "Key:", "# Dimensions", "# Metrics"]);
}

#[test]
fn a_denied_table_or_column_is_named_nowhere() {
    let definitions = DEFINITIONS.replace("editable: [amount]", "columns: {tax_code: For the tax office}");
    let sent = requests(&[("sales.csv", SALES), ("payroll.csv", "who,pay\na,1\n"), ("semantic.yaml", &definitions)]);
    assert_holds_none(&sent, &["payroll", "tax_code", "tax office"]);
}

#[test]
fn the_prompt_starts_the_same_whatever_the_day_and_the_question() {
    let (folder, server) = (Folder::sales(), Server::always(sql(TOTAL)));
    let messages = |day, question| {
        let flags =
            ["--dry-run", "--planner", "model", "--endpoint", &server.url, "--model", "m", "--as-of", day, question];
        let body: Value = serde_json::from_str(folder.run("ask", &flags)["request"]["body"].as_str().unwrap()).unwrap();
        body["messages"].clone()
    };
    let (one, other) = (messages("2026-03-10", "Total revenue"), messages("2027-01-01", "Who buys?"));
    assert_eq!(one[0], other[0]);
    assert_has(&one[0]["content"], "sales(id BIGINT, day DATE, client VARCHAR, region VARCHAR, amount BIGINT)");
    assert_eq!(other[1]["content"], "Today is Friday 2027-01-01.\nQuestion: Who buys?");
}

#[test]
fn names_that_may_be_a_first_row_wait_for_the_user() {
    let folder = Folder::with(&[("people.csv", "Ann Lee,Ely\nBo Ray,Ayr\n")]);
    let server = Server::always(sql("SELECT count(*) FROM people"));
    let held = folder.ask_model(&server, "How many people?");
    assert_has(&held["text"], "--header-row");
    assert_eq!((held["status"].as_str(), server.seen().len()), (Some("clarify"), 0));

    let ask = |header_row| {
        let flags =
            ["--header-row", header_row, "--planner", "model", "--endpoint", &server.url, "--model", "m", "Count"];
        folder.run("ask", &flags)
    };
    assert_eq!(ask("people.csv=0")["rows"], json!([[2]]));
    assert!(server.seen().iter().all(|seen| !seen.body.contains("Ann")));
    assert_eq!(ask("1")["rows"], json!([[1]]));
    assert_has(&ask("staff.csv=1")["error"]["message"], "staff.csv");
}
