//! What the guard accepts and refuses. The rows that accepted queries give are tested with the engine.

mod limits;
mod mangled;

use std::collections::BTreeSet;

use tieout_messages::english;
use tieout_sql::{CheckedPlan, ColumnId, Plan, Refusal, functions, quote_name, quote_text};
use tieout_types::{Column, DataType, Schema, Table, Value};

const ACCEPTED: &str = include_str!("accepted.txt");
const REFUSED: &str = include_str!("refused.txt");

#[test]
fn accepted_queries_have_sound_plans_and_the_right_types() {
    for [types, sql] in cases(ACCEPTED) {
        let plan = check(sql).unwrap_or_else(|refusal| panic!("{sql}\n{refusal:?}"));
        assert_sound(&plan, sql);
        let found = plan.outputs().iter().map(|output| plan.column_types()[output.column.0 as usize].sql_name());
        assert_eq!(found.collect::<Vec<&str>>().join(" "), types, "{sql}");
    }
}

#[test]
fn refusals_name_the_cause() {
    for [kind, words, sql] in cases(REFUSED) {
        let refusal = check(sql).expect_err(sql);
        assert_eq!(format!("{:?}", refusal.kind), kind, "{sql}\n{refusal:?}");
        assert!(english(&refusal.message).contains(words), "{sql}\n{refusal:?}");
    }
}

#[test]
fn a_refusal_carries_its_place_and_candidates() {
    let refusal = check("SELECT id,\n  nmae\nFROM people").unwrap_err();
    assert_eq!(refusal.place.map(|place| (place.line, place.column)), Some((2, 3)));
    assert_eq!(refusal.candidates, ["name"]);
}

#[test]
fn constants_are_folded_as_duckdb_computes_them() {
    let date = |text: &str| Value::Date(text.parse().unwrap());
    for (sql, expected) in [
        ("0.06 + 0.01", Value::Number(0.07)),
        ("'a' || 1 + 2", Value::Text("a3".into())),
        ("(DATE '2024-03-31' - INTERVAL 1 MONTH)::DATE", date("2024-02-29")),
        ("(date_trunc('quarter', current_date) - INTERVAL '1 day')::DATE", date("2026-09-30")),
        ("(DATE '2024-01-01' + INTERVAL '1.5 months')::DATE", date("2024-02-16")),
        ("date_trunc('week', today())::DATE - DATE '2026-10-01'", Value::Integer(11)),
    ] {
        let plan = check(&format!("SELECT {sql}")).unwrap();
        assert_eq!(plan.root().expressions()[0].as_literal(), Some(&expected), "{sql}");
    }
}

#[test]
fn a_scan_holds_only_the_columns_in_use() {
    let plan = check("SELECT name FROM people WHERE active").unwrap();
    let Some(Plan::Scan { columns, .. }) = plan.root().descendants().pop() else { panic!("no scan") };
    assert_eq!(columns.iter().map(|(_, name)| name.as_str()).collect::<Vec<&str>>(), ["name", "active"]);
}

#[test]
fn quoted_names_and_text_come_back_unchanged() {
    let keywords = ["order", "select", "month", "name", "interval", "current_date", "isnull", "filter", "top"];
    for name in keywords.into_iter().chain(["a b", "a\"; --", "it's", "城市", "*", "1st", "a\\"]) {
        let column = Column { name: name.into(), data_type: DataType::Text };
        let schema =
            Schema { tables: vec![Table { name: name.into(), columns: vec![column], has_denied_columns: false }] };
        let (quoted, text) = (quote_name(name), quote_text(name));
        let sql = format!("SELECT {quoted}, {text} AS {quoted} FROM {quoted} ORDER BY {quoted}.{quoted}");
        let plan =
            tieout_sql::check(&sql, &schema, Default::default()).unwrap_or_else(|refusal| panic!("{sql}\n{refusal:?}"));
        let exprs: Vec<_> = plan.root().descendants().into_iter().flat_map(Plan::expressions).collect();
        assert_eq!(plan.outputs()[0].name, name);
        assert!(exprs.iter().any(|expr| expr.as_text() == Some(name)), "{sql}");
    }
}

#[test]
fn format_puts_each_clause_on_a_line() {
    let sql = "select left(name, 1),  'from  x' from people p left join sales using (id) where id between 1 and 2 and \
               id in (select id from sales) order by extract(year from joined)";
    let expected = "select left(name, 1), 'from  x'\nfrom people p\nleft join sales using (id)\nwhere id between 1 and 2\n  \
                    and id in (\n  select id\n  from sales\n)\norder by extract(year from joined)";
    assert_eq!(tieout_sql::format(sql), expected);
}

#[test]
fn every_listed_function_can_be_called() {
    let samples = ["id", "joined", "name", "active", "0.5", "'day'", "'YYYY'", "'{}'", "'%s'", "1", "INTERVAL 1 DAY"];
    for name in functions::prompt_summary().lines().flat_map(|line| line.split_once(": ").unwrap().1.split(' ')) {
        let mut lists = vec![vec![], vec!["1"; 6]];
        for length in 0..3 {
            let shorter: Vec<Vec<&str>> = lists.iter().filter(|list| list.len() == length).cloned().collect();
            lists.extend(shorter.iter().flat_map(|list| samples.map(|sample| [&list[..], &[sample]].concat())));
        }
        let binds = |list: &Vec<&str>| {
            let call = format!("{name}({})", list.join(", "));
            ["", " OVER ()"].iter().any(|over| {
                check(&format!("SELECT {call}{over} FROM people GROUP BY id, joined, name, active")).is_ok()
            })
        };
        assert!(lists.iter().any(binds), "{name}");
    }
}

#[test]
fn the_manual_lists_the_function_table() {
    let reference = functions::reference();
    assert!(
        include_str!("../../../../docs/sql.md").contains(&reference),
        "docs/sql.md should end with:\n\n{reference}"
    );
}

fn cases<const FIELDS: usize>(file: &str) -> impl Iterator<Item = [&str; FIELDS]> {
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.splitn(FIELDS, " | ").collect::<Vec<&str>>().try_into().unwrap())
}

fn check(sql: &str) -> Result<CheckedPlan, Refusal> {
    use DataType::{Boolean, Date, Integer, Number, Text, Timestamp};
    let table = |name: &str, columns: &[(&str, DataType)]| Table {
        name: name.into(),
        columns: columns
            .iter()
            .map(|(name, data_type)| Column { name: (*name).into(), data_type: *data_type })
            .collect(),
        has_denied_columns: name == "clients",
    };
    let people = [
        ("id", Integer),
        ("name", Text),
        ("boss", Integer),
        ("joined", Date),
        ("active", Boolean),
        ("Pay rate", Number),
    ];
    let tables = vec![
        table("clients", &[("id", Integer), ("city", Text)]),
        table("people", &people),
        table("sales", &[("id", Integer), ("amount", Number), ("sold", Timestamp)]),
    ];
    tieout_sql::check(sql, &Schema { tables }, "2026-10-15".parse().unwrap())
}

/// What the engine relies on: each column is defined once, and is used with its type and only where it is in reach.
fn assert_sound(plan: &CheckedPlan, sql: &str) {
    fn visit(node: &Plan, outer: &BTreeSet<ColumnId>, types: &[DataType], sql: &str) {
        let mut in_reach = outer.clone();
        for input in node.inputs() {
            visit(input, if matches!(node, Plan::Join { .. }) { &in_reach } else { outer }, types, sql);
            in_reach.extend(input.columns());
        }
        for expr in node.expressions().into_iter().flat_map(|expr| expr.descendants()) {
            if let Some(id) = expr.as_column() {
                assert!(in_reach.contains(&id) && types[id.0 as usize] == expr.data_type, "{id:?} in {sql}");
            }
            expr.subquery().into_iter().for_each(|subquery| visit(subquery, &in_reach, types, sql));
        }
    }
    visit(plan.root(), &BTreeSet::new(), plan.column_types(), sql);
    let defined: Vec<ColumnId> = plan.root().descendants().into_iter().flat_map(Plan::defined_columns).collect();
    assert_eq!(defined.iter().collect::<BTreeSet<_>>().len(), defined.len(), "{sql}");
    assert_eq!(plan.root().columns(), plan.outputs().iter().map(|output| output.column).collect::<Vec<_>>(), "{sql}");
}
