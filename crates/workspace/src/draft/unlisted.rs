//! The metrics that the first release drafted for every column. Stored pins and links name them, so their names stay.

use indexmap::IndexMap;
use tieout_headers::{plural, singular};
use tieout_sql::quote_name;
use tieout_types::definitions::{Format, Metric, OverTime};
use tieout_types::names::written;
use tieout_types::{DataType, Language};

use super::naming::{Entry, name_all};
use super::structure::Link;
use crate::profile::figures::{is_added_up, is_label, is_measure, is_running_balance, snapshot_date};
use crate::profile::{ColumnFacts, TableFacts};

/// A SQL function, the words before the column's name, and the words before and after it in Chinese.
type Aggregate = (&'static str, &'static [&'static str], &'static [(&'static str, &'static str)]);

const AGGREGATES: [Aggregate; 4] = [
    ("SUM", &["total", "sum of"], &[("总", ""), ("", "合计")]),
    ("AVG", &["average", "avg", "mean"], &[("平均", "")]),
    ("MIN", &["lowest", "minimum", "min"], &[("最低", ""), ("最小", "")]),
    ("MAX", &["highest", "maximum", "max"], &[("最高", ""), ("最大", "")]),
];

pub fn metrics(profiles: &[TableFacts], links: &[Link]) -> IndexMap<String, Metric> {
    let mut metrics = Vec::new();
    for (table, profile) in profiles.iter().enumerate() {
        metrics.push(row_count(profile, profiles.len() == 1));
        for (position, column) in profile.columns.iter().enumerate() {
            let is_pointer = links.iter().any(|link| (link.child, link.column) == (table, position));
            if is_pointer || column.counts.distinct == 0 {
                continue;
            }
            if is_measure(column) && !profile.key.contains(&position) {
                metrics.extend(aggregates(profile, column));
            } else if is_label(profile, column) {
                let is_counted = profiles.iter().any(|other| other.is_named_by(column.subject()));
                metrics.extend(distinct_count(profile, column).filter(|_| !is_counted && profile.key != [position]));
            }
        }
    }
    name_all(metrics, |metric| &mut metric.synonyms, |_| false)
}

/// A file of orders may have a row for each line of an order, and then its rows are not the number of orders.
fn row_count(profile: &TableFacts, is_only_table: bool) -> Entry<Metric> {
    let (one, many) = (singular(&profile.phrase), &profile.phrase);
    let repeated_id = profile.columns.iter().enumerate().find(|&(position, column)| {
        let is_id = column.is_identifier && column.subject().is_empty() || singular(column.subject()) == one;
        is_id
            && !is_measure(column)
            && profile.key != [position]
            && profile.key.len() != 1
            && !profile.is_unique(&[position])
    });
    let mut phrases = vec![format!("number of {many}"), format!("{one} count"), format!("how many {many}")];
    if Language::of(many) == Language::Chinese {
        phrases.splice(0..0, [format!("{many}数量"), format!("{many}数")]);
    }
    // Each row is what its key stands for.
    if let Some(thing) = profile.key_subject().filter(|thing| singular(thing) != one && is_only_table) {
        phrases.extend(match Language::of(thing) {
            Language::Chinese => [format!("{thing}数"), format!("{thing}数量")],
            _ => [format!("number of {}", plural(thing)), format!("{thing} count")],
        });
    }
    let (sql, description) = match repeated_id {
        Some((_, id)) => {
            (format!("COUNT(DISTINCT {})", quote_name(id.name)), Some(format!("different values of {}", id.name)))
        }
        None => {
            phrases.extend(
                ["number of rows", "row count", "rows", "records", "记录数"]
                    .map(String::from)
                    .into_iter()
                    .filter(|_| is_only_table),
            );
            ("COUNT(*)".into(), Some(format!("rows of {}", profile.name())))
        }
    };
    let definition = Metric { description, format: Some(Format::Integer), ..metric(profile, sql) };
    Entry { phrases, qualified: format!("number of {}", tieout_headers::words(profile.name()).join(" ")), definition }
}

fn distinct_count(profile: &TableFacts, column: &ColumnFacts) -> Option<Entry<Metric>> {
    let many = plural(column.subject());
    let phrases = ["number of", "distinct", "unique", "different"].map(|before| format!("{before} {many}")).into();
    let sql = format!("COUNT(DISTINCT {})", quote_name(column.name));
    let description = Some(format!("different values of {}", column.name));
    let definition = Metric { description, format: Some(Format::Integer), ..metric(profile, sql) };
    let qualified = format!("number of {} {}", singular(&profile.phrase), plural(&column.phrase));
    let counts_things = !column.subject().is_empty()
        && !column.phrase.ends_with("by")
        && column.phrase.is_ascii()
        && column.data_type() != DataType::Boolean
        && !column.has_word("name");
    counts_things.then_some(Entry { phrases, qualified, definition })
}

fn aggregates(profile: &TableFacts, column: &ColumnFacts) -> impl Iterator<Item = Entry<Metric>> {
    let table = singular(&profile.phrase);
    let mut subjects =
        vec![column.phrase.clone(), tieout_headers::words(column.name).join(" "), format!("{table} {}", column.phrase)];
    subjects.retain(|subject| !subject.is_empty());
    let (says_total, is_added_up) = (column.has_word("total"), is_added_up(column));
    let own_phrases: Vec<String> = vec![column.phrase.clone()];
    AGGREGATES.into_iter().skip(usize::from(is_running_balance(profile, column))).map(
        move |(function, befores, chinese)| {
            let is_sum = function == "SUM";
            let worded = befores.iter().filter(|&&before| !(says_total && before == "total"));
            let mut phrases: Vec<String> =
                worded.flat_map(|before| subjects.iter().map(move |subject| format!("{before} {subject}"))).collect();
            if Language::of(&column.phrase) == Language::Chinese {
                let worded = |phrase| chinese.iter().map(move |(before, after)| format!("{before}{phrase}{after}"));
                phrases.splice(0..0, own_phrases.iter().flat_map(worded));
            }
            if is_sum && is_added_up {
                let place = if says_total && column.phrase != "total" { 0 } else { phrases.len() };
                phrases.splice(place..place, subjects.iter().cloned());
            }
            let is_whole = column.data_type() == DataType::Integer && function != "AVG";
            let format = Some(if is_whole { Format::Integer } else { Format::Number });
            let mut definition =
                Metric { format, ..metric(profile, format!("{function}({})", quote_name(column.name))) };
            if is_sum && let Some(date) = snapshot_date(profile, column) {
                (definition.time, definition.over_time) = (Some(written(date)), Some(OverTime::Last));
            }
            Entry { phrases, qualified: format!("{} {table} {}", befores[0], column.phrase), definition }
        },
    )
}

fn metric(profile: &TableFacts, sql: String) -> Metric {
    Metric { table: Some(written(profile.name())), sql: Some(sql), ..Metric::default() }
}
