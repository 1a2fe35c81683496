//! Looks a plan's filter values up in their columns. Spelling is corrected and said, a close match is offered to the
//! user, and nothing is guessed.

use tieout_language::lexicon::{Question, forms};
use tieout_messages::{label, say};
use tieout_semantic::compile::values_sql;
use tieout_semantic::model::{BoundDimension, Model};
use tieout_semantic::{PlanError, compile};
use tieout_types::names::phrase;
use tieout_types::plan::ValueFilter;
use tieout_types::{Catalog, Failure, FailureKind, Language, Matches, MetricPlan, Query, Value, ValueSearch, Worker};

use crate::{Choice, Reading, Reply};

const MAX_CHOICES: usize = 8;

/// Gives `Reading::Plan` or `Reading::Clarify`.
pub async fn match_values(
    plan: &MetricPlan,
    catalog: &Catalog,
    worker: &dyn Worker,
    language: Language,
) -> Result<Reading, Failure> {
    let model = Model::of(catalog);
    let attributes = plan.filters.iter().map(|filter| model.attribute(&filter.dimension));
    let attributes = attributes.collect::<Result<Vec<_>, _>>().map_err(failure)?;
    let mut plan = plan.clone();
    for (filter, attribute) in plan.filters.iter_mut().zip(&attributes) {
        filter.values.iter_mut().for_each(|value| *value = declared(attribute, value).unwrap_or(value).clone());
    }
    let found = search(
        &model,
        worker,
        attributes.iter().zip(&plan.filters).map(|(attribute, filter)| (attribute, filter.values.clone())),
    )
    .await?;
    let mut notes = Vec::new();
    for (index, (attribute, found)) in attributes.iter().zip(found).enumerate() {
        let mut values = Vec::new();
        for (place, (typed, matches)) in plan.filters[index].values.iter().zip(found).enumerate() {
            if matches.same.is_empty() && attribute.definition.values.contains_key(typed) {
                values.push(typed.clone());
            } else if matches.same.is_empty() {
                return ask_which(&plan, (index, place), matches, catalog, worker, language)
                    .await
                    .map(Reading::Clarify);
            }
            notes.extend(correction(typed, &matches.same, language));
            values.extend(matches.same.into_iter().filter(|value| !values.contains(value)).collect::<Vec<_>>());
        }
        plan.filters[index].values = values;
        if let Some(reply) = ask_which_namesake(&plan, index, attribute, catalog, worker, language).await? {
            return Ok(Reading::Clarify(reply));
        }
    }
    Ok(Reading::Plan { plan, notes })
}

/// For each dimension, for each of its phrases.
pub(crate) async fn search<'a>(
    model: &Model<'_>,
    worker: &dyn Worker,
    wanted: impl Iterator<Item = (&'a BoundDimension<'a>, Vec<String>)>,
) -> Result<Vec<Vec<Matches>>, Failure> {
    let searches = wanted.map(|(attribute, phrases)| Ok(ValueSearch { sql: values_sql(model, attribute)?, phrases }));
    let searches = searches.collect::<Result<Vec<_>, _>>().map_err(failure)?;
    if searches.iter().all(|search| search.phrases.is_empty()) { Ok(Vec::new()) } else { worker.search(searches).await }
}

fn failure(error: PlanError) -> Failure {
    Failure::new(FailureKind::Definitions, error.message)
}

/// The listed value that the words are a synonym of.
fn declared<'a>(attribute: &BoundDimension<'a>, words: &str) -> Option<&'a String> {
    let key = |words: &str| {
        let question = Question::new(words);
        question.key(&(0..question.tokens.len()))
    };
    let values = &attribute.definition.values;
    let by_synonym = || {
        values.iter().find(|(_, synonyms)| synonyms.iter().any(|synonym| forms(&key(synonym)).contains(&key(words))))
    };
    values.get_key_value(words).or_else(by_synonym).map(|(value, _)| value)
}

pub(crate) fn correction(typed: &str, found: &[String], language: Language) -> Option<String> {
    let spelled = found
        .iter()
        .map(|value| say!(language, "reader.value", value))
        .collect::<Vec<_>>()
        .join(label!(language, "common.and"));
    (!found.is_empty() && found != [typed]).then(|| say!(language, "reader.typed_matched_spelled", typed, spelled))
}

async fn ask_which(
    plan: &MetricPlan,
    (filter, place): (usize, usize),
    matches: Matches,
    catalog: &Catalog,
    worker: &dyn Worker,
    language: Language,
) -> Result<Reply, Failure> {
    let (typed, name) = (&plan.filters[filter].values[place], &plan.filters[filter].dimension);
    let dimension = phrase(name);
    let mut values = [matches.partial, matches.near].concat();
    let text = if values.is_empty() {
        let all = MetricPlan { by: vec![name.clone()], ..MetricPlan::default() };
        values = rows(&all, catalog, worker).await?.iter().filter_map(|row| text(row.first()?)).collect();
        say!(language, "reader.no_data_called", dimension, typed)
    } else {
        say!(language, "reader.no_called_just", dimension, typed)
    };
    let choice = |value: String| {
        let mut plan = plan.clone();
        plan.filters[filter].values[place] = value.clone();
        Choice::plan(value, plan)
    };
    Ok(Reply { text, choices: values.into_iter().take(MAX_CHOICES).map(choice).collect() })
}

/// Two members with one label are not added up unless the user says so.
async fn ask_which_namesake(
    plan: &MetricPlan,
    index: usize,
    attribute: &BoundDimension<'_>,
    catalog: &Catalog,
    worker: &dyn Worker,
    language: Language,
) -> Result<Option<Reply>, Failure> {
    let filter = &plan.filters[index];
    let is_shown_apart = plan.by.contains(&filter.dimension);
    let Some(key) = attribute.key.filter(|_| filter.keys.is_empty() && !is_shown_apart) else { return Ok(None) };
    let members = MetricPlan {
        by: vec![filter.dimension.clone()],
        filters: vec![ValueFilter { exclude: false, ..filter.clone() }],
        ..MetricPlan::default()
    };
    let members = rows(&members, catalog, worker).await?;
    let members: Vec<_> = members.iter().filter_map(|row| text(row.first()?).zip(text(row.get(1)?))).collect();
    let Some(label) = members.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| &pair[0].0) else {
        return Ok(None);
    };
    let choice = |words: String, chosen: Option<&String>| {
        let mut plan = plan.clone();
        let kept = members.iter().filter(|(own, key)| own != label || chosen.is_none_or(|chosen| chosen == key));
        plan.filters[index].keys = kept.map(|(_, key)| key.clone()).collect();
        Choice::plan(words, plan)
    };
    let (column, dimension) = (phrase(&key.name), phrase(attribute.name));
    let namesakes = members.iter().filter(|(own, _)| own == label).take(MAX_CHOICES);
    let mut choices: Vec<_> =
        namesakes.map(|(_, key)| choice(format!("{label} ({column} {key})"), Some(key))).collect();
    choices.push(choice(say!(language, "reader.all_them_together"), None));
    let text = say!(language, "reader.more_than_one_called", dimension, label);
    Ok(Some(Reply { text, choices }))
}

async fn rows(plan: &MetricPlan, catalog: &Catalog, worker: &dyn Worker) -> Result<Vec<Vec<Value>>, Failure> {
    const MOST_MEMBERS: usize = 200;
    let sql = compile(plan, catalog, Language::English).map_err(failure)?.sql;
    Ok(worker.query(Query::unaudited(sql, MOST_MEMBERS)).await?.rows.rows)
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text.clone()),
        Value::Integer(integer) => Some(integer.to_string()),
        Value::Number(number) => Some(number.to_string()),
        Value::Boolean(boolean) => Some(boolean.to_string()),
        Value::Date(day) => Some(day.to_string()),
        Value::Timestamp(time) => Some(time.to_string()),
        Value::Null | Value::Interval(_) => None,
    }
}
