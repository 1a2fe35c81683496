//! Files with no definitions, and no model.

use serde_json::json;

use crate::support::*;

const HIRES: &str = "hireid,courtid,starttime,slots\n1,1,2025-07-31 18:00:00,2\n2,1,2025-08-01 08:00:00,3\n\
    3,2,2025-08-31 20:30:00,4\n4,2,2025-09-01 09:00:00,1\n";

#[test]
fn a_total_over_a_period_is_verified_with_no_set_up() {
    let folder = Folder::with(&[("hires.csv", HIRES), ("courts.csv", "courtid,name\n1,Clay\n2,Grass\n")]);
    let answers = [
        ("total slots in August 2025", json!([[7]])),
        ("How many hires in August 2025?", json!([[2]])),
        ("average slots for Grass", json!([[2.5]])),
        ("Top 1 court by slots in August 2025", json!([["Grass", 4]])),
    ];
    for (question, rows) in answers {
        let answer = folder.run("ask", &[question]);
        assert_eq!((&answer["status"], &answer["rows"]), (&json!("verified"), &rows), "{answer}");
    }
}

#[test]
fn a_draft_says_what_it_takes_a_business_word_to_mean() {
    let folder = Folder::with(&[("sales.csv", "day,amount,unit price\n2025-08-01,30,3\n2025-08-02,12,4\n")]);
    for question in ["What was revenue?", "total sales", "What were sales in August 2025?"] {
        let answer = folder.run("ask", &[question]);
        assert_eq!((&answer["status"], &answer["rows"]), (&json!("unverified"), &json!([[42]])), "{answer}");
        assert_has(&check(&answer, "meaning")["detail"], "the sum of amount");
    }
    assert_ne!(folder.run("ask", &["unit price"])["rows"], json!([[7]]));
    assert_eq!(folder.run("ask", &["How many sales?"])["rows"], json!([[2]]));
}

#[test]
fn how_many_employees_is_never_the_sum_of_a_column() {
    let shifts = "day,employee,hours\n2025-08-01,17,8\n2025-08-02,17,6\n2025-08-02,40,7\n";
    let answer = Folder::with(&[("shifts.csv", shifts)]).run("ask", &["How many employees?"]);
    assert_eq!(answer["rows"], json!([[2]]), "{answer}");
}

#[test]
fn a_draft_does_not_take_a_count_or_an_average_for_its_lookalike() {
    let folder = Folder::with(&[
        ("members.csv", "member_id,name,signup_date\n1,Ada,2025-07-04\n2,Bo,2025-08-09\n"),
        ("orders.csv", "order_id,member_id\n1,1\n2,2\n"),
        ("lines.csv", "order_id,quantity\n1,2\n1,4\n2,9\n"),
    ]);
    let answer = folder.run("ask", &["How many members in August 2025?"]);
    assert!(answer["status"] == "clarify" || answer["status"] == "declined", "{answer}");
    assert_eq!(folder.run("ask", &["average quantity per order"])["rows"], json!([[7.5]]));
    assert_eq!(folder.run("ask", &["How many members signed up in August 2025?"])["rows"], json!([[1]]));
}

#[test]
fn an_export_with_a_row_for_each_line_counts_each_order_once() {
    let folder = Folder::with(&[("orders_export_1.csv", "Order ID,Qty\n1001,1\n1001,2\n1002,1\n")]);
    assert_eq!(folder.run("ask", &["How many orders?"])["rows"], json!([[2]]));
}

#[test]
fn every_question_that_a_draft_of_a_sample_suggests_is_answered() {
    for sample in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../data")).unwrap() {
        let folder = Folder::with(&[]);
        let files = std::fs::read_dir(sample.unwrap().path()).into_iter().flatten().map(|file| file.unwrap().path());
        let tables = files.filter(|path| path.extension().is_some_and(|extension| extension == "csv"));
        if tables.map(|path| std::fs::copy(&path, folder.0.join(path.file_name().unwrap())).unwrap()).sum::<u64>() == 0
        {
            continue;
        }
        tieout(&["init", "--data", folder.path()]);
        let draft =
            tieout_semantic::read_definitions(&std::fs::read_to_string(folder.0.join("semantic.yaml")).unwrap())
                .unwrap();
        assert!(draft.suggested.len() > 1);
        for question in &draft.suggested {
            let mut arguments = vec![question.as_str()];
            let mut answer = folder.run("ask", &arguments);
            while check(&answer, "meaning")["passed"] == false && arguments.len() < 5 {
                arguments.extend(["--choose", "1"]);
                answer = folder.run("ask", &arguments);
            }
            assert_eq!(answer["status"], "verified", "{answer}");
        }
    }
}

#[test]
fn balances_that_are_listed_on_each_date_are_not_added_over_the_dates() {
    let total = |rows: &str, question: &str| {
        let folder = Folder::with(&[("ledger.csv", &format!("customer,day,balance\n{rows}"))]);
        folder.run("ask", &["--planner", "builtin", question])["rows"].clone()
    };
    let month_ends = "Ash,2026-01-31,10\nBay,2026-01-31,20\nAsh,2026-02-28,300\nBay,2026-02-28,400\n";
    assert_eq!(total(month_ends, "total balance"), json!([[700]]));
    assert_eq!(total(month_ends, "total balance in January 2026"), json!([[30]]));
    let invoices = "Ash,2026-01-05,10\nBay,2026-01-09,20\nAsh,2026-02-11,300\nBay,2026-02-28,400\n";
    assert_eq!(total(invoices, "total balance"), json!([[730]]));
}

#[test]
fn money_alone_is_not_verified_as_money_in() {
    let statement =
        "Date,Description,Category,Debit,Credit\n2025-08-01,Grocer,Food,30.00,\n2025-08-02,Employer,Pay,,900.00\n";
    let folder = Folder::with(&[("account.csv", statement)]);
    assert_ne!(folder.run("ask", &["money by category"])["status"], "verified");
    let answer = folder.run("ask", &["money in"]);
    assert_eq!((&answer["status"], &answer["rows"]), (&json!("verified"), &json!([[900.0]])), "{answer}");
}

#[test]
fn a_plan_that_loses_what_was_asked_for_is_not_verified() {
    let parcels = "depot,state,weight\nElm,Lost,1\nFir,Sent,2\n";
    let folder = Folder::with(&[("parcels.csv", parcels)]);
    for question in ["各 depot 的 weight 总和是多少", "What is the value of lost parcels?"] {
        let answer = folder.run("ask", &[question]);
        let has_weights = answer["rows"] == json!([["Fir", 2], ["Elm", 1]]);
        assert!(answer["status"] != "verified" || has_weights, "{answer}");
    }
}

#[test]
fn a_surname_does_not_pass_for_the_column_of_that_name() {
    let tickets = "last name,quantity,price\nPrice,1,10\nStone,3,30\n";
    let answer = Folder::with(&[("tickets.csv", tickets)]).run("ask", &["Average Selling Price"]);
    assert!(answer["status"] != "verified" || answer["rows"] == json!([[20.0]]), "{answer}");
}
