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

#[test]
fn a_ledger_that_no_export_describes_gives_no_verified_sum_over_its_kinds() {
    for (kinds, amounts) in [
        (["Sale", "Sale", "Listing fee", "Adjustment"], [50, 30, 4, 9]),
        (["Order", "Order", "Order refund", "Reimbursement"], [50, 30, -4, 9]),
        (["Invoice", "Invoice", "Payment", "Payment"], [50, 30, 50, 9]),
        (["SELL", "SELL", "BUY", "BUY"], [50, 30, 4, 9]),
    ] {
        let rows: String =
            kinds.iter().zip(amounts).map(|(kind, amount)| format!("2026-01-05,{kind},{amount}\n")).collect();
        let folder = Folder::with(&[("t.csv", &format!("Day,Type,Amount\n{rows}"))]);
        let all = json!(amounts.iter().sum::<i32>());
        assert_eq!(outcome(&folder.run("ask", &["total amount"])), ("unverified", &all), "{kinds:?}");
        assert_eq!(outcome(&folder.run("ask", &["--choose", "2", "total amount"])), ("verified", &json!(80)));
    }
    let tenders = Folder::with(&[("t.csv", "Day,Type,Amount\n2026-01-05,Credit card,5\n2026-01-06,Debit card,7\n")]);
    assert_eq!(outcome(&tenders.run("ask", &["total amount"])), ("verified", &json!(12)));
}

#[test]
fn a_pending_payment_and_a_journals_debits_need_a_look() {
    let pending = Folder::with(&[("t.csv", "Day,Status,Amount\n2026-01-05,Paid,5\n2026-01-06,Pending,7\n")]);
    assert_eq!(outcome(&pending.run("ask", &["total amount"])), ("unverified", &json!(12)));
    let journal = Folder::with(&[("t.csv", "Date,Memo,Debit,Credit\n2026-01-05,Cash,90,\n2026-01-05,Takings,,90\n")]);
    assert_eq!(outcome(&journal.run("metric", &["spending"])).0, "unverified");
}

#[test]
fn a_column_that_reads_in_two_ways_is_a_question_back() {
    let folder = Folder::with(&[("t.csv", "Day;Item;Amount\n2026-01-05;Rope;1.250\n2026-01-06;Sail;2.500\n")]);
    let asked = folder.run("ask", &["total amount"]);
    assert_eq!(asked["status"], "clarify", "{asked}");
    assert_has(&asked["text"], "Amount");
    let total = |choice| folder.run("ask", &["--choose", choice, "total amount"])["rows"][0][0].as_f64().unwrap();
    let totals = [total("1"), total("2")];
    assert!(totals.contains(&3.75) && totals.contains(&3750.0), "{totals:?}");
}

#[test]
fn a_saved_question_may_name_a_metric_that_only_the_first_release_listed() {
    let ask = |metric: &str| {
        let yaml = format!(
            "version: 1\nunlisted_metrics: true\nsaved:\n  - {{question: The usual bill, plan: {{metrics: [{metric}]}}}}\n"
        );
        Folder::with(&[("ledger.csv", BILLS), ("semantic.yaml", &yaml)]).run("ask", &["The usual bill"])
    };
    assert_eq!(outcome(&ask("highest_amount")), ("verified", &json!(400)));
    assert_has(&ask("takings")["error"]["message"], "takings");
}

#[test]
fn a_chinese_answer_has_a_drafted_metric_and_a_weekday_in_chinese() {
    let folder = Folder::with(&[("t.csv", "Date,Revenue\n2026-01-05,50\n2026-01-06,70\n")]);
    let answer = folder.run("ask", &["按星期几统计销售额"]);
    assert_eq!(answer["rows"][0][0], "Monday", "{answer}");
    assert_has(&answer["text"], "星期二");
    assert_has(&answer["reading"], "销售额");
    assert!(!answer["text"].as_str().unwrap().to_lowercase().contains("sales"), "{answer}");
}

#[test]
fn an_exports_own_phrase_goes_before_a_cell_that_it_matches() {
    let rows = "balance_transaction_id,Created,Type,Amount,Fee,Net\n\
        t1,2026-01-05,charge,100,3,97\nt2,2026-01-06,stripe_fee,-5,0,-5\n";
    let answer = Folder::with(&[("t.csv", rows)]).run("ask", &["total Stripe fees"]);
    assert_eq!(outcome(&answer), ("verified", &json!(8)));
}

#[test]
fn those_who_have_since_left_are_among_a_years_hires() {
    let rows = "id,Hired,Left\n1,2025-01-01,\n2,2025-12-31,2026-02-01\n3,2025-06-01,\n";
    let yaml = "version: 1\ntables:\n  crew:\n    time: Hired\n    leave_out:\n      \
        leavers: {where: '\"Left\" IS NOT NULL', unless_by: [Hired]}\nmetrics:\n  heads: {table: crew, sql: count(*)}\n";
    let folder = Folder::with(&[("crew.csv", rows), ("semantic.yaml", yaml)]);
    assert_eq!(folder.run("metric", &["heads"])["rows"], json!([[2]]));
    assert_eq!(folder.run("metric", &["heads", "--period", "2025"])["rows"], json!([[3]]));
}

#[test]
fn beside_a_table_of_payouts_the_word_is_not_what_the_bank_paid_out() {
    let bank = "Date,Description,Debit,Credit,Balance\n2026-01-02,RENT,900,,100\n2026-01-03,STRIPE,,70,170\n";
    let payouts = "id,Amount,Created\npo_1,70,2026-01-02\npo_2,20,2026-01-09\n";
    let folder = Folder::with(&[("bank.csv", bank), ("payouts.csv", payouts)]);
    assert_eq!(folder.run("ask", &["How much were my payouts?"])["rows"], json!([[90]]));
    assert_eq!(folder.run("ask", &["How much did I pay out?"])["rows"], json!([[900]]));
}

#[test]
fn an_archives_numbered_exports_are_one_table_and_its_other_files_stay_apart() {
    let folder = Folder::with(&[]);
    let path = folder.0.join("exports.zip");
    let mut archive = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    for (name, rows) in [
        ("orders_1.csv", "A1,2026-01-01,1\nA2,2026-01-02,2\n"),
        ("orders_2.csv", "A2,2026-01-02,2\nA3,2026-01-03,4\n"),
        ("orders March.csv", "A4,2026-03-01,8\n"),
        ("returns.csv", "A1,2026-01-09,100\n"),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, format!("order_id,day,amount\n{rows}").as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    let sum = |table: &str| folder.run("sql", &[&format!("SELECT sum(amount) FROM {table}")])["rows"].clone();
    assert_eq!((sum("\"orders March\""), sum("returns")), (json!([[15]]), json!([[100]])));
}

#[test]
fn a_models_query_cannot_take_a_state_from_the_tables_name_or_scale_an_average() {
    let rows = "customer_id,plan,churn,fee\nA,Gold,Yes,20\nB,Gold,No,30\nC,Basic,No,10\n";
    let folder = Folder::with(&[("customer_churn.csv", rows)]);
    for (question, right, wrong) in [
        (
            "How many customers have churned?",
            "count(*) FROM customer_churn WHERE churn = 'Yes'",
            "count(*) FROM customer_churn",
        ),
        (
            "How many unique plans are there?",
            "count(DISTINCT plan) FROM customer_churn",
            "count(plan) FROM customer_churn",
        ),
        (
            "Average fee for Gold vs Basic",
            "plan, avg(fee) FROM customer_churn GROUP BY 1",
            "plan, avg(fee) * 100 FROM customer_churn GROUP BY 1",
        ),
    ] {
        let ask = |query: &str| folder.ask_model(&Server::always(sql(&format!("SELECT {query}"))), question);
        assert_eq!((outcome(&ask(right)).0, outcome(&ask(wrong)).0), ("verified", "unverified"), "{question}");
    }
}

#[test]
fn an_orders_payments_are_not_taken_for_its_sales() {
    let sales = "order_id,order_date,quantity,price_per_unit\n1,2026-01-05,2,10\n2,2026-01-06,3,100\n";
    let payments = "payment_id,order_id,payment_date\n7,1,2026-01-07\n";
    let folder = Folder::with(&[("sales.csv", sales), ("payments.csv", payments)]);
    assert_eq!(folder.run("ask", &["total revenue"])["rows"], json!([[320]]));
}
