//! The metrics, dimensions and first questions of a draft.

use indexmap::IndexMap;
use tieout_engine::keys::distinct;
use tieout_headers::{Sense, plural, singular};
use tieout_messages::say;
use tieout_sql::quote_name;
use tieout_types::definitions::{Dimension, Format, Metric, OverTime};
use tieout_types::names::written;
use tieout_types::{DataType, Definitions, Language};

use super::profile::{ColumnProfile, Profile};
use super::roles::{is_added_up, is_label, is_measure, is_running_balance, snapshot_date};
use super::structure::Link;

/// A SQL function, the words before the column's name, and the words before and after it in Chinese.
type Aggregate = (&'static str, &'static [&'static str], &'static [(&'static str, &'static str)]);

const AGGREGATES: [Aggregate; 4] = [
    ("SUM", &["total", "sum of"], &[("总", ""), ("", "合计")]),
    ("AVG", &["average", "avg", "mean"], &[("平均", "")]),
    ("MIN", &["lowest", "minimum", "min"], &[("最低", ""), ("最小", "")]),
    ("MAX", &["highest", "maximum", "max"], &[("最高", ""), ("最大", "")]),
];

/// A metric or dimension before it has a name: the first of its phrases that no other has.
struct Entry<T> {
    phrases: Vec<String>,
    /// The name to fall back on.
    qualified: String,
    definition: T,
}

pub fn fill(definitions: &mut Definitions, profiles: &[Profile], links: &[Link]) {
    let (mut metrics, mut dimensions) = (Vec::new(), Vec::new());
    for (table, profile) in profiles.iter().enumerate() {
        metrics.push(row_count(profile, profiles.len() == 1));
        for (position, column) in profile.columns.iter().enumerate() {
            let is_pointer = links.iter().any(|link| (link.child, link.column) == (table, position));
            if is_pointer || column.values.null_count() == column.values.len() {
                continue;
            }
            if is_measure(column) && !profile.key.contains(&position) {
                metrics.extend(aggregates(profile, column));
            } else if is_label(profile, column) {
                dimensions.push(dimension(profile, position));
                let is_counted = profiles.iter().any(|other| other.is_named_by(column.subject()));
                metrics.extend(distinct_count(profile, column).filter(|_| !is_counted && profile.key != [position]));
            }
        }
    }
    definitions.metrics = name_all(metrics, |metric| &mut metric.synonyms, |_| false);
    let is_metric = |name: &str| definitions.metrics.contains_key(name);
    definitions.dimensions = name_all(dimensions, |dimension| &mut dimension.synonyms, is_metric);
    definitions.suggested = suggestions(definitions, profiles);
}

/// A file of orders may have a row for each line of an order, and then its rows are not the number of orders.
fn row_count(profile: &Profile, is_only_table: bool) -> Entry<Metric> {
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

fn distinct_count(profile: &Profile, column: &ColumnProfile) -> Option<Entry<Metric>> {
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

fn aggregates(profile: &Profile, column: &ColumnProfile) -> impl Iterator<Item = Entry<Metric>> {
    let table = singular(&profile.phrase);
    let mut subjects =
        vec![column.phrase.clone(), tieout_headers::words(column.name).join(" "), format!("{table} {}", column.phrase)];
    subjects.extend(profile.short_phrase(column));
    subjects.retain(|subject| !subject.is_empty());
    let (says_total, is_added_up) = (column.has_word("total"), is_added_up(column));
    let own_phrases: Vec<String> = [column.phrase.clone()].into_iter().chain(profile.short_phrase(column)).collect();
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

fn metric(profile: &Profile, sql: String) -> Metric {
    Metric { table: Some(written(profile.name())), sql: Some(sql), ..Metric::default() }
}

fn dimension(profile: &Profile, position: usize) -> Entry<Dimension> {
    let (column, table) = (&profile.columns[position], singular(&profile.phrase));
    let is_name = |column: &ColumnProfile| {
        column.phrase.strip_suffix("name").is_some_and(|rest| rest.is_empty() || profile.is_named_by(rest.trim()))
    };
    let is_key = profile.key == [position];
    let qualified =
        if column.phrase.starts_with(&table) { column.phrase.clone() } else { format!("{table} {}", column.phrase) };
    let mut phrases = vec![column.phrase.clone(), tieout_headers::words(column.name).join(" "), qualified.clone()];
    // "By product" means by its name, or by its key if it has none.
    if !profile.key.is_empty() && (is_name(column) || (is_key && !profile.columns.iter().any(is_name))) {
        phrases.insert(if is_key { phrases.len() } else { 0 }, table);
    } else if let Some(subject) =
        column.phrase.strip_suffix(" name").filter(|subject| !tieout_headers::listed("first last", subject))
    {
        phrases.push(subject.to_owned());
    }
    let key = match profile.key.as_slice() {
        &[key] if is_name(column) && !profile.is_unique(&[position]) => Some(profile.qualified(key)),
        _ => None,
    };
    Entry {
        phrases,
        qualified,
        definition: Dimension { column: Some(profile.qualified(position)), key, ..Dimension::default() },
    }
}

/// A phrase that two entries share stays a synonym of both, so that a question which uses it is asked about.
fn name_all<T>(
    entries: Vec<Entry<T>>,
    synonyms: fn(&mut T) -> &mut Vec<String>,
    is_taken: impl Fn(&str) -> bool,
) -> IndexMap<String, T> {
    let mut uses: IndexMap<String, usize> = IndexMap::new();
    entries.iter().for_each(|entry| *uses.entry(entry.phrases[0].clone()).or_default() += 1);
    let mut named = IndexMap::new();
    for Entry { phrases, qualified, mut definition } in entries {
        let is_free = |name: &str| !named.contains_key(name) && !is_taken(name);
        let preferred = if uses[&phrases[0]] == 1 { &phrases[0] } else { &qualified }.replace(' ', "_");
        let numbered = (2..).map(|copy| format!("{preferred}_{copy}"));
        let name = std::iter::once(preferred.clone()).chain(numbered).find(|name| is_free(name)).unwrap_or_default();
        let others: indexmap::IndexSet<String> =
            phrases.into_iter().filter(|phrase| !phrase.is_empty() && phrase.replace(' ', "_") != name).collect();
        *synonyms(&mut definition) = others.into_iter().collect();
        named.insert(name, definition);
    }
    named
}

/// About the table with the most rows: its likeliest sum and its count, by month and by a column with few values.
fn suggestions(definitions: &Definitions, profiles: &[Profile]) -> Vec<String> {
    const FEW_VALUES: std::ops::RangeInclusive<usize> = 2..=30;
    let Some(profile) = profiles.iter().max_by_key(|profile| profile.table.height()) else { return Vec::new() };
    let table = Some(written(profile.name()));
    let own = |sql: String| {
        let mut metrics = definitions.metrics.iter();
        metrics
            .find(|(_, metric)| metric.table == table && metric.sql.as_ref().is_some_and(|own| own.starts_with(&sql)))
    };
    let is_settled = |column: &ColumnProfile| {
        profile.table.column_receipt(column.name).is_some_and(|receipt| receipt.doubt.is_none())
    };
    let summed =
        profile.columns.iter().filter(|column| is_settled(column) && is_measure(column) && is_added_up(column));
    let sums = summed.filter_map(|column| Some((column, own(format!("SUM({})", quote_name(column.name)))?.0)));
    let sum = sums.min_by_key(|(column, _)| (!column.has(Sense::Takings), !tieout_headers::is_measure(column.name)));
    let sum = sum.map(|(_, name)| name.replace('_', " "));
    let Some((count, counted)) = own("COUNT(".into()) else { return Vec::new() };
    // A file's name is seldom the name of its rows, unless it is a plural.
    let rows = if Language::of(count) == Language::Chinese { "记录数" } else { "number of rows" };
    let says_rows = singular(&profile.phrase) == profile.phrase && counted.synonyms.iter().any(|own| own == rows);
    let count = if says_rows { rows.into() } else { count.replace('_', " ") };
    let few_values = |(position, column): (usize, &ColumnProfile)| {
        let sample = column.sample();
        let values = distinct(std::slice::from_ref(&sample), sample.len());
        let rank = (
            column.is_identifier || column.has_word("email"),
            column.data_type() != DataType::Text,
            values > 12,
            position,
        );
        (FEW_VALUES.contains(&values) && values * 3 <= sample.len() * 2).then_some(rank)
    };
    let mut splits: Vec<_> = profile.columns.iter().enumerate().filter_map(few_values).collect();
    splits.sort_unstable();
    let split = splits.iter().find_map(|&(.., position)| {
        definitions.dimensions.iter().find(|(_, dimension)| dimension.column == Some(profile.qualified(position)))
    });
    let dates_are_settled = profile.columns.iter().filter(|column| column.data_type().is_temporal()).all(is_settled);
    let has_time = dates_are_settled && definitions.table(profile.name()).is_some_and(|table| table.time.is_some());

    let headline = sum.as_ref().unwrap_or(&count);
    let language = Language::of(headline);
    let mut questions: Vec<String> = sum.iter().chain([&count]).cloned().collect();
    questions.extend(has_time.then(|| say!(language, "workspace.headline_month", headline)));
    let split = split.map(|(name, _)| name.replace('_', " "));
    questions.extend(split.map(|split| say!(language, "workspace.headline_split", headline, split)));
    questions.iter_mut().filter_map(|question| question.get_mut(..1)).for_each(str::make_ascii_uppercase);
    questions
}
