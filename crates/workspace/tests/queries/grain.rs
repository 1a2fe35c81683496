//! A file of order lines gives the same figures whether the order's fields are blank on later lines, repeated on them,
//! or in a file of their own. The expected figures are added up here.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};
use tieout_types::{CheckName, Language, Pipeline};

use crate::{describe, figures, query, session};

struct Order {
    day: String,
    channel: &'static str,
    is_cancelled: bool,
    total: u32,
    /// Each product with its quantity.
    lines: Vec<(&'static str, u32)>,
}

const ORDER_FIELDS: &str = "Order Date,Channel,Status,Order Total";

fn random_orders(random: &mut Rng) -> Vec<Order> {
    let order = |place: usize| {
        let products = ["Rope", "Sail", "Oar"].into_iter().skip(if place == 0 { 0 } else { random.usize(0..3) });
        Order {
            day: format!("2026-0{}-1{}", 1 + place % 3, random.u8(0..9)),
            channel: ["Web", "Quay"][place % 2],
            is_cancelled: place > 5 && random.u8(0..4) == 0,
            total: random.u32(11..14) * 10,
            lines: products.zip(0..).map(|(product, line)| (product, 6 + 10 * line + random.u32(0..9))).collect(),
        }
    };
    (0..20).map(order).collect()
}

/// Each layout's files, with the table that has the orders' fields.
fn layouts(orders: &[Order]) -> [(Vec<(&'static str, String)>, &'static str); 3] {
    let whole = format!("Order ID,{ORDER_FIELDS},Product,Quantity\n");
    let (mut blank, mut repeated) = (whole.clone(), whole);
    let (mut own, mut lines) = (format!("Order ID,{ORDER_FIELDS}\n"), "Order ID,Product,Quantity\n".to_owned());
    for (order, id) in orders.iter().zip(500..) {
        let status = if order.is_cancelled { "Cancelled" } else { "Shipped" };
        let fields = format!("{},{},{status},{}", order.day, order.channel, order.total);
        own += &format!("{id},{fields}\n");
        for (place, (product, quantity)) in order.lines.iter().enumerate() {
            blank += &format!("{id},{},{product},{quantity}\n", if place == 0 { &fields } else { ",,," });
            repeated += &format!("{id},{fields},{product},{quantity}\n");
            lines += &format!("{id},{product},{quantity}\n");
        }
    }
    let file = "order_lines.csv";
    [
        (vec![(file, blank)], "order_lines"),
        (vec![(file, repeated)], "order_lines"),
        (vec![("orders.csv", own), (file, lines)], "orders"),
    ]
}

fn sums(rows: impl Iterator<Item = (String, u32)>) -> String {
    let mut sums: BTreeMap<String, u32> = BTreeMap::new();
    rows.for_each(|(group, value)| *sums.entry(group).or_default() += value);
    sums.iter().map(|(group, sum)| format!("{group} {sum}").trim().to_owned()).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_parents_fields_give_the_same_figures_wherever_they_are_written() {
    let mut random = Rng::with_seed(13);
    for _ in 0..4 {
        let orders = random_orders(&mut random);
        let kept = || orders.iter().filter(|order| !order.is_cancelled);
        let lines =
            || kept().flat_map(|order| order.lines.iter().map(move |&(product, units)| (order, product, units)));
        let mean = f64::from(kept().map(|order| order.total).sum::<u32>()) / kept().count() as f64;
        let mean = ((mean * 100.0).round() / 100.0).to_string();
        for (files, table) in layouts(&orders) {
            let mut session = session(None, files.iter().map(|(name, text)| (*name, text.as_str())));
            let of_order = |name: &str| json!({"column": format!("{table}.\"{name}\"")});
            let of_line = |name: &str| json!({"column": format!("order_lines.{name}")});
            let take = |statistic: &str, of: Value, by: Vec<Value>| json!({"aggregate": {"by": by, "measures": [{"statistic": [statistic, of]}]}});
            let (total, month) = (|| of_order("Order Total"), json!({"bucket": {"of": "time", "grain": "month"}}));
            let on_the_web = json!({"filter": {"one_of": [of_order("Channel"), ["Web"]]}});
            let large = json!({"filter": {"is": [total(), "at_least", {"number": 120}]}});
            let status = |order: &Order| if order.is_cancelled { "Cancelled" } else { "Shipped" }.to_owned();
            for (plan, expected) in [
                (json!([take("sum", total(), vec![])]), sums(kept().map(|it| (String::new(), it.total)))),
                (json!([take("average", total(), vec![])]), mean.clone()),
                (json!({"metrics": ["average_order_value"]}), mean.clone()),
                (
                    json!([take("sum", total(), vec![of_order("Status")])]),
                    sums(orders.iter().map(|it| (status(it), it.total))),
                ),
                (
                    json!([take("sum", total(), vec![month.clone()])]),
                    sums(kept().map(|it| (format!("{}-01", &it.day[..7]), it.total))),
                ),
                (
                    json!([take("sum", of_line("Quantity"), vec![month])]),
                    sums(lines().map(|(it, _, units)| (format!("{}-01", &it.day[..7]), units))),
                ),
                (
                    json!([on_the_web, take("sum", of_line("Quantity"), vec![of_line("Product")])]),
                    sums(lines().filter(|it| it.0.channel == "Web").map(|(_, product, units)| (product.into(), units))),
                ),
                (
                    json!([large, take("count_distinct", of_order("Order ID"), vec![of_line("Product")])]),
                    sums(
                        orders.iter().filter(|it| it.total >= 120).flat_map(|it| &it.lines).map(|it| (it.0.into(), 1)),
                    ),
                ),
            ] {
                assert_eq!(figures(&mut session, plan.clone()), expected, "{plan} on {files:?}");
            }
            let by_product: Pipeline =
                serde_json::from_value(json!([take("sum", total(), vec![of_line("Product")])])).unwrap();
            assert!(tieout_semantic::compile(by_product, &describe(&mut session).catalog, Language::English).is_err());
        }
    }
}

const LINES: &str = "Invoice No,Invoice Total,Item,Qty,Unit Price\n1,35,Rope,2,10\n1,35,Oar,1,15\n2,20,Rope,2,10\n";

#[test]
fn sql_still_sees_the_files_own_rows_and_a_list_has_each_parent_once() {
    let mut session = session(None, [("till.csv", LINES)]);
    let rows = query(&mut session, "SELECT SUM(\"Invoice Total\") FROM till", None).unwrap().rows.rows;
    assert_eq!(rows[0][0].as_f64(), Some(90.0));
    let list = json!([{"from": "till"}, {"select": [{"column": "\"Invoice No\""}, {"column": "\"Invoice Total\""}]}]);
    assert_eq!(figures(&mut session, list), "1 35, 2 20");
    assert_eq!(figures(&mut session, json!({"metrics": ["sales"], "by": ["item"]})), "Oar 15, Rope 40");
}

#[test]
fn equal_instalments_of_one_order_each_count() {
    let rows = "Order ID,Paid On,Amount\n1,2026-01-05,30\n1,2026-02-05,30\n2,2026-01-09,45\n2,2026-02-09,45\n";
    let plan = json!([{"aggregate": {"measures": [{"statistic": ["sum", {"column": "Amount"}]}]}}]);
    assert_eq!(figures(&mut session(None, [("receipts.csv", rows)]), plan), "150");
}

#[test]
fn a_defined_parent_whose_lines_disagree_fails_a_check() {
    let yaml = "version: 1\ntables:\n  till: {parent: {name: invoice, key: '\"Invoice No\"', repeated: [Qty]}}\n\
        metrics:\n  units: {table: till, sql: sum(Qty)}\n";
    let mut session = session(Some(yaml), [("till.csv", LINES)]);
    let plan: Pipeline = serde_json::from_value(json!({"metrics": ["units"]})).unwrap();
    let sql = tieout_semantic::compile(plan, &describe(&mut session).catalog, Language::English).unwrap().sql;
    let checks = query(&mut session, &sql, Some(Language::English)).unwrap().checks;
    assert!(checks.iter().any(|check| check.name == CheckName::DoubleCounting && check.passed == Some(false)));
}

#[test]
fn a_window_over_a_parents_figure_takes_each_parent_once() {
    // The orders average 30, and their lines 40.
    let rows = "Order No,Order Total,Item,Qty\n1,55,Rope,2\n1,55,Oar,1\n1,55,Sail,3\n2,34,Rope,2\n3,1,Rope,9\n";
    let total = json!({"column": "\"Order Total\""});
    let above = json!({"filter": {"is": [total, "above", {"window": {"kind": {"whole": "average"}, "of": total}}]}});
    let plan = |measure: Value| json!([{"from": "till"}, above, {"aggregate": {"measures": [measure]}}]);
    let mut session = session(None, [("till.csv", rows)]);
    assert_eq!(figures(&mut session, plan(json!({"metric": "number_of_orders"}))), "2");
    let of_lines: Pipeline = serde_json::from_value(plan(json!({"metric": "units_sold"}))).unwrap();
    assert!(tieout_semantic::compile(of_lines, &describe(&mut session).catalog, Language::English).is_err());
}

#[test]
fn the_parts_of_a_change_are_of_the_same_rows_and_metric_as_the_whole() {
    let rows = "Order No,Day,Status,Order Total,Item,Qty,Unit Price\n1,2026-08-05,Paid,40,Rope,2,10\n\
        1,2026-08-05,Paid,40,Oar,1,15\n2,2026-09-05,Paid,25,Rope,2,10\n3,2026-09-06,Void,900,Oar,9,15\n";
    let why = |by: &str| json!({"metrics": ["sales"], "by": [by], "period": "last month", "compare": "previous_period", "explain": "drop"});
    let mut session = session(None, [("till.csv", rows)]);
    assert_eq!(figures(&mut session, why("status")), "Paid 25 40 -15 -0.38");
    let by_item: Pipeline = serde_json::from_value(why("item")).unwrap();
    assert!(tieout_semantic::compile(by_item, &describe(&mut session).catalog, Language::English).is_err());
}
