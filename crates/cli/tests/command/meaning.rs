//! The Meaning check, and the clicks that settle it.

use serde_json::{Value, json};

use crate::support::*;

const BILLS: &str =
    "Day,Status,Amount\n2026-01-01,Paid,10\n2026-01-31,Paid,20\n2026-02-01,Void,400\n2026-02-28,Paid,5\n";
const ATTEMPTS: &str = "id,Created,Amount,Amount Refunded,Fee,Status\n\
    c1,2026-01-01 09:00:00,50,0,2,Paid\nc2,2026-01-31 09:00:00,900,0,0,Failed\n";

fn outcome(answer: &Value) -> (&str, &Value) {
    (answer["status"].as_str().unwrap_or_else(|| panic!("{answer}")), &answer["rows"][0][0])
}

#[test]
fn an_assumption_is_named_and_either_click_settles_it() {
    let folder = Folder::with(&[("ledger.csv", BILLS)]);
    let answer = folder.run("ask", &["total amount"]);
    assert_eq!(outcome(&answer), ("unverified", &json!(35)));
    assert_has(&check(&answer, "meaning")["detail"], "void");
    assert_has(&json!(answer["notes"].to_string()), ", less 1 void");
    assert_eq!(outcome(&folder.run("ask", &["--choose", "1", "total amount"])), ("verified", &json!(35)));
    assert_eq!(outcome(&folder.run("ask", &["--choose", "2", "total amount"])), ("verified", &json!(435)));
    assert_has(&folder.run("ask", &["--choose", "9", "total amount"])["error"]["message"], "no choice 9");
}

#[test]
fn an_assumption_that_cannot_change_the_figure_is_not_raised() {
    let folder = Folder::with(&[("ledger.csv", BILLS)]);
    let january = folder.run("metric", &["total_amount", "--period", "January 2026"]);
    assert_eq!(outcome(&january), ("verified", &json!(30)));
    assert_has(&json!(january["notes"].to_string()), "Periods go by Day");
    let asked_for = folder.run("metric", &["total_amount", "--where", "status=Void"]);
    assert_eq!(outcome(&asked_for), ("verified", &json!(400)));
}

#[test]
fn leavers_are_counted_but_asked_about_and_a_hire_date_is_not_taken_on_trust() {
    let rows = "Employee ID,Hired,Attrition,Salary\n1,2025-01-01,No,10\n2,2025-12-31,Yes,20\n3,2025-06-01,No,40\n";
    let folder = Folder::with(&[("crew.csv", rows)]);
    assert_eq!(outcome(&folder.run("ask", &["How many employees?"])), ("unverified", &json!(3)));
    assert_eq!(outcome(&folder.run("ask", &["--choose", "2", "How many employees?"])), ("verified", &json!(2)));
    let dated = folder.run("metric", &["average_salary", "--period", "2025"]);
    assert_has(&check(&dated, "meaning")["detail"], "Periods go by Hired");
}

#[test]
fn a_metrics_own_exclusion_gives_no_verified_zero() {
    let yaml = "version: 1\ndimensions:\n  status: {column: ledger.Status}\n\
        metrics:\n  bills: {table: ledger, sql: count(*), where: Status <> 'Void'}\n";
    let folder = Folder::with(&[("ledger.csv", BILLS), ("semantic.yaml", yaml)]);
    assert_eq!(outcome(&folder.run("metric", &["bills", "--where", "status=Void"])), ("unverified", &json!(0)));
    assert_eq!(outcome(&folder.run("metric", &["bills", "--where", "status=Paid"])), ("verified", &json!(3)));
}

#[test]
fn a_models_sql_follows_a_known_rule_and_is_flagged_for_an_assumed_one() {
    let server = Server::always(sql("SELECT SUM(Amount) AS amount FROM t"));
    let known = Folder::with(&[("t.csv", ATTEMPTS)]).ask_model(&server, "What is the total amount?");
    assert_eq!(outcome(&known), ("verified", &json!(50)), "{known}");

    let folder = Folder::with(&[("t.csv", BILLS)]);
    assert_eq!(outcome(&folder.ask_model(&server, "What is the total amount?")), ("unverified", &json!(435)));
    let sent = server.seen().len();
    let flags =
        ["--planner", "model", "--endpoint", &server.url, "--model", "m", "--choose", "2", "What is the total amount?"];
    assert_eq!(outcome(&folder.run("ask", &flags)), ("verified", &json!(35)));
    assert_eq!(server.seen().len(), sent + 2, "the click goes to no model");
}

#[test]
fn a_models_sum_of_a_repeated_total_or_of_a_rate_is_not_verified() {
    let rows = "Order No,Order Total,Item,Qty,Tax Rate\n1,35,Rope,2,0.1\n1,35,Oar,1,0.2\n2,20,Rope,2,0.1\n";
    for (column, fault) in [("Order Total", "repeated on each line"), ("Tax Rate", "is a rate")] {
        let server = Server::always(sql(&format!("SELECT SUM(\"{column}\") FROM t")));
        let answer = Folder::with(&[("t.csv", rows)]).ask_model(&server, &format!("What is the sum of {column}?"));
        assert_has(&check(&answer, "meaning")["detail"], fault);
    }
}

#[test]
fn what_the_rows_mean_changes_no_byte_that_a_model_gets() {
    let header = "Order No,Day,Status,Type,Currency,Town,Order Total,Qty\n";
    let tricky = "1,2026-01-01,Void,Debit,EUR,Looe,35,2\n1,2026-01-01,Void,Debit,EUR,looe ,35,1\n2,2026-01-02,Paid,Credit,USD,Par,20,2\n";
    let plain = "7,2026-01-01,Open,Retail,GBP,Bude,11,2\n8,2026-01-02,Shut,Trade,GBP,Rock,12,9\n";
    let requests = |rows: &str| {
        let server = Server::model(|seen| match seen.repairs() {
            0 => json!({"action": "metrics", "metrics": ["total_qty"]}),
            _ => sql("SELECT Town, SUM(\"Order Total\") FROM t GROUP BY 1"),
        });
        let answer = Folder::with(&[("t.csv", &format!("{header}{rows}"))]).ask_model(&server, "Order total by town");
        let mut bodies: Vec<_> = server.seen().into_iter().map(|seen| seen.body).collect();
        bodies.sort();
        (bodies, check(&answer, "meaning")["passed"].clone())
    };
    let ((one, is_tricky_clear), (other, is_plain_clear)) = (requests(tricky), requests(plain));
    assert_eq!((is_tricky_clear, is_plain_clear), (json!(false), json!(true)));
    assert_eq!(one, other);
}

#[test]
fn a_count_of_what_was_spent_leaves_out_what_came_in() {
    let rows = "交易时间,交易对方,收/支,金额,交易状态\n2026-01-05 10:00:00,面馆,支出,12,交易成功\n2026-01-08 10:00:00,朋友,收入,50,交易成功\n";
    let answer = Folder::with(&[("账单.csv", rows)]).run("ask", &["我消费了多少笔？"]);
    assert_eq!(answer["rows"], json!([[1]]), "{answer}");
}
