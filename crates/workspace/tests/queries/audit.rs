//! The checks on the data: what each must catch, and the sound queries that it must leave alone.

use chrono::{Datelike, NaiveDate};
use tieout_types::CheckName::{self, Coverage, DoubleCounting, Import, Values};
use tieout_types::{Language, Request, SourceFile};
use tieout_workspace::Session;

use crate::{TODAY, query, session};

const DEFINITIONS: &str = r#"
version: 1
tables: {orders: {key: [id]}, lines: {}, parcels: {}, buyers: {key: [id]}}
relationships:
  - {from: lines.order_id, to: orders.id}
  - {from: orders.buyer_id, to: buyers.id}
metrics:
  kept: {table: orders, sql: sum(total), where: "state <> 'void' AND state <> 'Open'"}
  freight_by_line: {table: lines, sql: sum(orders.freight)}
"#;
const ORDERS: &str = "id,buyer_id,state,total,freight\n1,1,paid,30,2\n2,1,open,10,3\n3,2,paid,30,0\n4,,paid,5,1\n";
const LINES: &str = "order_id,item,units\n1,cup,2\n1,jug,1\n2,cup,1\n3,cup,3\n3,cup,3\n9,jug,1\n";
const PARCELS: &str = "order_id,grams\n1,200\n1,300\n2,100\n";
const BUYERS: &str = "id,name\n1,Ada\n2,Bo\n3,Cy\n";

fn shop() -> Session {
    session(
        Some(DEFINITIONS),
        [("orders.csv", ORDERS), ("lines.csv", LINES), ("parcels.csv", PARCELS), ("buyers.csv", BUYERS)],
    )
}

/// A table `visits` with a row for each day in the range that `is_open`.
fn visits(first: &str, last: &str, is_open: impl Fn(NaiveDate) -> bool) -> Session {
    let (first, last): (NaiveDate, NaiveDate) = (first.parse().unwrap(), last.parse().unwrap());
    let days = first.iter_days().take_while(|&day| day <= last).filter(|&day| is_open(day));
    let rows: String = days.map(|day| format!("{day},{day} 15:00:00,1\n")).collect();
    session(None, [("visits.csv", format!("day,seen,guests\n{rows}").as_str())])
}

#[track_caller]
fn assert_fails(session: &mut Session, sql: &str, check: CheckName, words: &str) {
    for language in [Language::English, Language::Chinese] {
        let checks = query(session, sql, Some(language)).unwrap().checks;
        let failed: Vec<_> = checks.iter().filter(|check| check.passed != Some(true)).collect();
        assert_eq!(failed.iter().map(|check| check.name).collect::<Vec<_>>(), [check], "{sql}: {failed:?}");
        let detail = &failed[0].detail;
        assert!(
            if language == Language::English { detail.contains(words) } else { detail.ends_with('。') },
            "{sql}: {detail}"
        );
    }
}

/// Gives the notes.
#[track_caller]
fn assert_passes(session: &mut Session, sql: &str) -> String {
    let result = query(session, sql, Some(Language::English)).unwrap();
    assert_eq!(
        result.checks.iter().filter(|check| check.passed == Some(true)).count(),
        4,
        "{sql}: {:?}",
        result.checks
    );
    result.notes.join(" ")
}

#[test]
fn a_total_over_repeated_rows_fails() {
    let joined = "orders o JOIN lines l ON l.order_id = o.id";
    let twice = format!("{joined} JOIN parcels p ON p.order_id = o.id");
    for (sql, words) in [
        (format!("SELECT sum(total) FROM {joined}"), "rows of orders, so the sum of total"),
        (format!("SELECT o.id, sum(total) FROM {joined} GROUP BY 1"), "sum of total"),
        (format!("SELECT item, avg(total) FROM {joined} GROUP BY 1"), "average of total"),
        (format!("SELECT count(o.id) FROM {joined}"), "count of id"),
        (format!("SELECT sum(CASE WHEN item = 'cup' THEN total ELSE 0 END) FROM {joined}"), "sum of total"),
        (format!("SELECT sum(net) FROM (SELECT total * 0.8 AS net FROM {joined})"), "sum of total"),
        (format!("WITH j AS (SELECT total FROM {joined}) SELECT (SELECT max(total) FROM j), sum(total) FROM j"), "sum"),
        (format!("SELECT sum(units * grams) FROM {twice}"), "repeats rows"),
        (format!("SELECT count(*) FROM {twice}"), "every table (orders, lines, parcels)"),
        (format!("SELECT DISTINCT sum(total) OVER () FROM {joined}"), "sum of total"),
        (
            "SELECT sum(g) FROM (SELECT order_id, sum(grams) g FROM parcels GROUP BY 1) JOIN lines USING (order_id)"
                .into(),
            "already totalled",
        ),
    ] {
        assert_fails(&mut shop(), &sql, DoubleCounting, words);
    }
}

#[test]
fn a_total_that_takes_each_row_once_passes() {
    let joined = "orders o JOIN lines l ON l.order_id = o.id";
    for sql in [
        format!("SELECT sum(units), sum(units * total), count(*), count(DISTINCT o.id), max(total) FROM {joined}"),
        format!("SELECT sum(CASE WHEN state = 'paid' THEN 1 ELSE 0 END) FROM {joined}"),
        format!(
            "SELECT sum(total) FILTER (WHERE item = 'jug'), sum(CASE WHEN item = 'jug' THEN total ELSE 0 END) FROM {joined}"
        ),
        format!("SELECT item, sum(total) FROM {joined} WHERE o.id < 3 GROUP BY 1"),
        format!("SELECT o.id, count(o.id), avg(total) FROM {joined} GROUP BY 1"),
        format!("SELECT sum(total) FROM (SELECT DISTINCT o.id, total FROM {joined})"),
        format!("SELECT sum(freight) FROM {joined}"),
        format!(
            "SELECT sum(units) OVER (ORDER BY o.id), sum(total) OVER (PARTITION BY item, units) FROM {joined} WHERE o.id < 3"
        ),
        "SELECT name, sum(total) FROM buyers b LEFT JOIN orders o ON o.buyer_id = b.id GROUP BY 1".into(),
        "SELECT a.id, sum(b.total) FROM orders a JOIN orders b ON b.id <= a.id GROUP BY 1".into(),
        "SELECT a.item, b.item, count(*) FROM lines a JOIN lines b USING (order_id) GROUP BY ALL".into(),
        "SELECT (SELECT sum(total) FROM orders WHERE id <= l.order_id) FROM lines l".into(),
    ] {
        assert_passes(&mut shop(), &sql);
    }
}

#[test]
fn a_repeated_key_fails_until_the_file_is_replaced() {
    let load = |session: &mut Session, text: String| {
        session.handle(Request::Load(SourceFile { name: "orders.csv".into(), bytes: text.into() })).unwrap();
    };
    let (mut shop, sql) = (shop(), "SELECT sum(total) FROM orders");
    load(&mut shop, format!("{ORDERS}2,1,open,10,3\n"));
    assert_fails(&mut shop, sql, DoubleCounting, "The key of orders (id) is not unique");
    load(&mut shop, ORDERS.into());
    assert_passes(&mut shop, sql);
}

#[test]
fn text_that_a_column_never_holds_fails() {
    for (condition, words) in [
        ("state = 'settled'", "\"settled\" in state"),
        ("state <> 'cancelled'", "\"cancelled\""),
        ("state IN ('paid', 'late')", "\"late\""),
        ("upper(state) = 'paid'", "\"paid\""),
        ("state LIKE '%due%'", "\"%due%\""),
        ("state <> 'Open'", "\"Open\""),
        ("id NOT IN (SELECT buyer_id FROM orders)", "empty value"),
        ("id NOT IN (1, NULL)", "empty value"),
    ] {
        assert_fails(&mut shop(), &format!("SELECT count(*) FROM orders WHERE {condition}"), Values, words);
    }
}

#[test]
fn text_that_is_there_or_is_defined_passes() {
    for condition in [
        "state = 'open' AND total > 99",
        "upper(state) IN ('PAID', 'OPEN')",
        "state IN ('paid', 'Paid', 'PAID')",
        "state <> '' AND state <> 'void'",
        "CASE WHEN total > 99 THEN 'large' ELSE 'small' END = 'large'",
        "coalesce(state, 'unknown') = 'unknown'",
        "id IN (SELECT buyer_id FROM orders)",
        "id NOT IN (SELECT buyer_id FROM orders WHERE buyer_id IS NOT NULL)",
    ] {
        assert_passes(&mut shop(), &format!("SELECT count(*) FROM orders WHERE {condition}"));
    }
}

#[test]
fn a_missing_weekday_or_entry_of_a_lookup_passes() {
    let mut data = session(None, [("shifts.csv", "weekday,size\nMonday,S\nSaturday,M\nMonday,L\n")]);
    let count = |condition: &str| format!("SELECT count(*) FROM shifts WHERE {condition}");
    assert_passes(&mut data, &count("weekday IN ('Saturday', 'Sunday')"));
    assert_fails(&mut data, &count("weekday IN ('Saturday', 'Sun')"), Values, "\"Sun\"");
    let order = "CASE size WHEN 'XS' THEN 1 WHEN 'S' THEN 2 WHEN 'M' THEN 3 WHEN 'L' THEN 4 WHEN 'XL' THEN 5 END";
    assert_passes(&mut data, &count(&format!("{order} > 2")));
    assert_fails(&mut data, &count("size IN ('XS', 'S', 'M', 'L', 'XL')"), Values, "\"XL\"");
}

#[test]
fn a_finished_period_that_the_data_covers_in_part_fails() {
    let mut data = visits("2026-03-10", "2026-09-20", |_| true);
    for (condition, words) in [
        ("day BETWEEN '2026-09-01' AND '2026-09-30'", "covers only part of"),
        ("seen >= '2026-09-01' AND seen < '2026-10-01'", "covers only part of"),
        ("year(day) = 2026 AND quarter(day) = 1", "covers only part of"),
        ("strftime(seen, '%Y-%m') = '2026-03'", "covers only part of"),
        ("date_trunc('year', day) = DATE '2025-01-01'", "has nothing for"),
        ("day BETWEEN '2026-10-01' AND current_date", "has nothing for"),
    ] {
        assert_fails(&mut data, &format!("SELECT sum(guests) FROM visits WHERE {condition}"), Coverage, words);
    }
    for condition in
        ["quarter(day) = 2 AND year(day) = 2026", "day >= '2020-01-01'", "day < '2026-10-01'", "isodow(day) = 1"]
    {
        assert_eq!(assert_passes(&mut data, &format!("SELECT sum(guests) FROM visits WHERE {condition}")), "");
    }
}

#[test]
fn a_week_missing_between_two_exports_fails_whatever_covers_it() {
    let mut data = visits("2026-06-01", "2026-08-31", |day| day.month() != 7 || !(6..13).contains(&day.day()));
    let in_month =
        |month: u32| format!("SELECT sum(guests) FROM visits WHERE year(day) = 2026 AND month(day) = {month}");
    assert_fails(&mut data, &in_month(7), Coverage, "no rows for 6 Jul to 12 Jul 2026");
    assert_fails(&mut data, "SELECT month(day), sum(guests) FROM visits GROUP BY 1", Coverage, "no rows for 6 Jul");
    assert_passes(&mut data, &in_month(8));
    // A long weekend, and a table whose rows come seldom.
    assert_passes(
        &mut visits("2026-06-01", "2026-08-31", |day| day.month() != 7 || !(3..7).contains(&day.day())),
        &in_month(7),
    );
    assert_passes(
        &mut visits("2026-01-01", "2026-08-31", |day| [0, 1, 3, 9].contains(&(day.ordinal() % 17))),
        &in_month(7),
    );
}

#[test]
fn gaps_that_are_usual_in_the_data_pass() {
    // August 2026 starts on a Saturday, and May ends on a Sunday.
    let sql = |month: u32| format!("SELECT sum(guests) FROM visits WHERE year(day) = 2026 AND month(day) = {month}");
    let is_weekday = |day: NaiveDate| day.weekday().number_from_monday() < 6;
    assert_passes(&mut visits("2026-08-01", "2026-09-30", is_weekday), &sql(8));
    assert_passes(&mut visits("2026-01-01", "2026-05-31", is_weekday), &sql(5));
    assert_passes(&mut visits("2026-01-01", "2026-05-31", |day| day.day() == 1), &sql(5));
    assert_passes(&mut visits("2026-01-01", "2026-05-31", |day| day.ordinal() % 9 == 0), &sql(5));
    assert_passes(&mut visits("2025-01-03", TODAY, |_| true), "SELECT sum(guests) FROM visits WHERE year(day) = 2025");
    assert_fails(&mut visits("2026-01-01", "2026-05-20", is_weekday), &sql(5), Coverage, "only part");
}

#[test]
fn part_of_a_month_is_a_note_until_it_is_compared_with_a_whole_one() {
    let mut data = visits("2025-01-01", TODAY, |_| true);
    let during =
        |first: &str, last: &str| format!("sum(guests) FILTER (WHERE day BETWEEN '2026-{first}' AND '2026-{last}')");
    let (so_far, monthly) = (during("10-01", "10-15"), "date_trunc('month', day) AS month, sum(guests) AS n");
    for sql in [
        format!("SELECT {so_far}, {} FROM visits", during("09-01", "09-30")),
        format!("SELECT {monthly} FROM visits WHERE day >= '2026-09-01' GROUP BY 1"),
        format!("SELECT month, n - lag(n) OVER (ORDER BY month) FROM (SELECT {monthly} FROM visits GROUP BY 1)"),
    ] {
        assert_fails(&mut data, &sql, Coverage, "is compared with a whole one");
    }
    let yearly = "SELECT year(day), sum(guests) FROM visits WHERE day >= '2025-01-01' GROUP BY 1";
    assert!(assert_passes(&mut data, yearly).contains("One year is incomplete"));
    let same_days = format!("SELECT {so_far}, {} FROM visits", during("09-01", "09-15"));
    assert_eq!(assert_passes(&mut data, &same_days), "The period is still in progress.");
    assert!(
        assert_passes(&mut data, &format!("SELECT {monthly} FROM visits GROUP BY 1"))
            .contains("One month is incomplete")
    );
    assert_eq!(
        assert_passes(&mut data, &format!("SELECT {monthly} FROM visits WHERE year(day) = 2025 GROUP BY 1")),
        ""
    );
}

#[test]
fn unreadable_cells_fail_only_where_they_are_used() {
    let rows: String = (1..200).map(|row| format!("{row},{row}.5\n")).collect();
    let mut data = session(None, [("fees.csv", format!("seat,fee\n{rows}200,ask Bo\n").as_str())]);
    assert_fails(&mut data, "SELECT sum(fee) FROM fees", Import, "1 cell of fee in fees");
    assert_passes(&mut data, "SELECT max(seat) FROM fees");
}

#[test]
fn amounts_in_several_currencies_fail_when_added_together() {
    let bills = "currency,amount,amount_usd,fx_rate,units\nEUR,10,11,1.1,1\nEUR,20,22,1.1,2\nGBP,10,13,1.3,3\n";
    let mut data = session(None, [("bills.csv", bills), ("tips.csv", "guest,tip\nAda,$5\nBo,€7\n")]);
    assert_fails(&mut data, "SELECT sum(amount) FROM bills", Import, "more than one currency");
    assert_fails(&mut data, "SELECT avg(tip) FROM tips", Import, "more than one currency");
    assert_passes(&mut data, "SELECT currency, sum(amount) FROM bills GROUP BY 1");
    assert_passes(&mut data, "SELECT sum(amount) FROM bills WHERE currency = 'EUR'");
    assert_passes(&mut data, "SELECT sum(amount * fx_rate), sum(amount_usd), sum(units), count(amount) FROM bills");
}

#[test]
fn facts_that_make_nothing_wrong_are_notes() {
    let top = |count: u32| format!("SELECT id FROM orders ORDER BY total DESC, id LIMIT {count}");
    assert!(assert_passes(&mut shop(), &top(1)).contains("tie at the cut"));
    assert_eq!(assert_passes(&mut shop(), &top(2)), "");
    let by_state = "SELECT state, sum(units) FROM lines JOIN orders ON id = order_id GROUP BY 1";
    assert_eq!(assert_passes(&mut shop(), by_state), "orders has no match for 1 row of lines.");
    let mut calls = session(None, [("calls.csv", "made,minutes\n2026-05-01,3\n,4\n2026-05-02,5\n")]);
    let notes = assert_passes(&mut calls, "SELECT sum(minutes) FROM calls WHERE made >= '2026-05-01'");
    assert_eq!(notes, "made is empty in 1 row of calls, which no period includes.");
}

#[test]
fn a_column_that_an_appended_file_lacked_fails_while_its_rows_remain() {
    let definitions = "version: 1\ntables: {sales: {source: 'week*.csv', key: [id]}}";
    let weeks = [("week1.csv", "id,units,total\n1,1,10\n2,1,20\n"), ("week2.csv", "id,units,amount\n3,1,5\n")];
    let mut sales = session(Some(definitions), weeks);
    assert_fails(&mut sales, "SELECT sum(total) FROM sales", Import, "total in week2.csv, so it is empty in 1 row");
    assert_fails(&mut sales, "SELECT sum(amount) FROM sales", Import, "amount in week1.csv, so it is empty in 2 rows");
    assert_passes(&mut sales, "SELECT sum(units) FROM sales");

    sales.handle(Request::Load(crate::file("week3.csv", "id,units,amount\n1,1,10\n2,1,20\n"))).unwrap();
    assert_passes(&mut sales, "SELECT sum(amount) FROM sales");
}

#[test]
fn lines_split_by_a_field_of_their_first_line_fail() {
    let export = "ref,buyer,state,due,item,units\nA1,Ann,paid,30,cup,2\nA1,Ann,,,jug,1\nA2,Bo,open,5,cup,1\n";
    let mut lines = session(None, [("lines.csv", export)]);
    assert_fails(&mut lines, "SELECT sum(units) FROM lines WHERE state = 'paid'", Import, "state in lines is filled");
    assert_fails(&mut lines, "SELECT item, sum(due) FROM lines GROUP BY item", Import, "due in lines is filled");
    for columns in ["state, sum(due)", "buyer, sum(due), sum(units)", "item, sum(units)"] {
        assert_passes(&mut lines, &format!("SELECT {columns} FROM lines GROUP BY 1"));
    }
    let mut gaps = session(None, [("lines.csv", export.replace("A1,Ann,,", "A3,Cy,,").as_str())]);
    assert_passes(&mut gaps, "SELECT sum(units) FROM lines WHERE state = 'paid'");
}

#[test]
fn other_ways_to_write_a_yes_that_is_found_pass() {
    let session = &mut session(None, [("calls.csv", "id,solved\n1,Yes\n2,No\n")]);
    assert_passes(session, "SELECT count(*) FROM calls WHERE lower(solved) IN ('yes', 'y', 'true', '1')");
    assert_fails(session, "SELECT count(*) FROM calls WHERE solved IN ('Yes', 'N')", CheckName::Values, "\"N\"");
    assert_fails(session, "SELECT count(*) FROM calls WHERE solved IN ('Y', '1')", CheckName::Values, "\"Y\"");
}
