//! The SQL behind the page's forms and previews.

use tieout_sql::{quote_name, quote_text};
use tieout_types::calls::{AddCondition, ColumnTest, CountLinked, CountMeeting, ListFirstRows, PreviewPlan};
use tieout_types::{Column, Failure, FailureKind, Message, Query, Rows, Worker, message};

pub async fn of_plan(call: PreviewPlan, worker: &dyn Worker) -> Result<Rows, Failure> {
    let compiled = tieout_semantic::compile(&call.plan, &call.catalog, call.language);
    let compiled = compiled.map_err(|error| Failure::new(FailureKind::Definitions, error.message))?;
    run(compiled.sql, call.max_rows, worker).await
}

pub async fn first_rows(call: ListFirstRows, worker: &dyn Worker) -> Result<Rows, Failure> {
    let columns: Vec<String> = call.columns.iter().map(|column| quote_name(column)).collect();
    let sql = format!("SELECT {} FROM {} LIMIT {}", columns.join(", "), quote_name(&call.table), call.max_rows);
    run(sql, call.max_rows, worker).await
}

pub async fn count_meeting(call: CountMeeting, worker: &dyn Worker) -> Result<Rows, Failure> {
    let (condition, table) = (call.condition, quote_name(&call.table));
    run(format!("SELECT COUNT(*) FILTER (WHERE {condition}), COUNT(*) FROM {table}"), 1, worker).await
}

pub async fn count_linked(CountLinked { from, to }: CountLinked, worker: &dyn Worker) -> Result<Rows, Failure> {
    let [child, from, parent, to] = [from.0, from.1, to.0, to.1].map(|name| quote_name(&name));
    let linked = format!("SELECT COUNT(*) FROM {child} WHERE {from} IN (SELECT {to} FROM {parent})");
    run(format!("SELECT ({linked}), (SELECT COUNT(*) FROM {child})"), 1, worker).await
}

async fn run(sql: String, max_rows: usize, worker: &dyn Worker) -> Result<Rows, Failure> {
    Ok(worker.query(Query::unaudited(sql, max_rows)).await?.rows)
}

pub fn calculations(columns: &[Column]) -> Vec<(String, Message)> {
    let mut all = vec![("COUNT(*)".into(), message!("page.definitions.number_rows"))];
    for Column { name, data_type } in columns {
        let sql = |call: &str| format!("{call}{})", quote_name(name));
        if data_type.is_numeric() {
            all.extend([
                (sql("SUM("), message!("page.definitions.total_name", name)),
                (sql("AVG("), message!("page.definitions.average_name", name)),
                (sql("MIN("), message!("page.definitions.lowest_name", name)),
                (sql("MAX("), message!("page.definitions.highest_name", name)),
            ]);
        }
        all.push((sql("COUNT(DISTINCT "), message!("page.definitions.number_different", name)));
    }
    all
}

pub fn add_condition(AddCondition { earlier, column, test, value }: AddCondition) -> String {
    let is_number = column.data_type.is_numeric() && value.trim().parse::<f64>().is_ok();
    let literal = if is_number { value.trim().to_owned() } else { quote_text(&value) };
    let test = match test {
        ColumnTest::Is => format!("= {literal}"),
        ColumnTest::IsNot => format!("IS DISTINCT FROM {literal}"),
        ColumnTest::Above => format!("> {literal}"),
        ColumnTest::AtLeast => format!(">= {literal}"),
        ColumnTest::Below => format!("< {literal}"),
        ColumnTest::AtMost => format!("<= {literal}"),
        ColumnTest::Empty => "IS NULL".to_owned(),
        ColumnTest::Filled => "IS NOT NULL".to_owned(),
    };
    let new = format!("{} {test}", quote_name(&column.name));
    match earlier.to_lowercase().split(|c: char| !c.is_alphanumeric()).any(|word| word == "or") {
        _ if earlier.is_empty() => new,
        true => format!("({earlier}) AND {new}"),
        false => format!("{earlier} AND {new}"),
    }
}
