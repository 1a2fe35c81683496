//! The picker's filters: values of a dimension, named filters, and the thresholds that a question brought.

use leptos::prelude::*;
use tieout_types::PlanPart;
use tieout_types::calls::PreviewPlan;
use tieout_types::names::phrase;
use tieout_types::plan::ValueFilter;
use tieout_types::{Catalog, MetricPlan, Value};

use super::form::{Form, checkbox, put};
use super::named;
use crate::app::app;
use crate::preferences::{language, worded};
use crate::workspace::Snapshot;

const MOST_VALUES: usize = 50_000;
const VALUES_SHOWN: usize = 40;

pub fn filters(form: Form, catalog: &Catalog) -> AnyView {
    let dimensions = named(catalog.definitions.dimensions.keys());
    let has_dimensions = !dimensions.is_empty();
    let slots = move || 0..usize::from(has_dimensions) + form.plan.read().filters.len();
    let by_name = catalog.definitions.filters.keys().map(|name| named_filter(form, name.clone())).collect::<Vec<_>>();
    view! {
        <div class="field">
            <span>{t!("page.picker.filter")}</span>
            <For each=slots key=|index| *index children=move |index| value_filter(form, index, dimensions.clone()) />
        </div>
        {(!by_name.is_empty()).then(|| view! { <div class="pair">{by_name}</div> })}
        {thresholds(form)}
    }
    .into_any()
}

fn value_filter(form: Form, index: usize, dimensions: Vec<(String, String)>) -> AnyView {
    let dimension_of = move |plan: &MetricPlan| plan.filters.get(index).map(|filter| filter.dimension.clone());
    let none = if index == 0 { t!("page.picker.none") } else { t!("page.picker.and") };
    let options = [(None, none)].into_iter().chain(dimensions.into_iter().map(|(name, words)| (Some(name), words)));
    let set = move |plan: &mut MetricPlan, name: Option<String>| {
        put(&mut plan.filters, index, name.map(|dimension| ValueFilter { dimension, ..ValueFilter::default() }));
    };
    let number = index + 1;
    let label = t!("page.picker.filter_number", number);
    let select = form.select(Some(PlanPart::Filter(index)), label, options.collect(), dimension_of, set);
    let dimension = Memo::new(move |_| dimension_of(&form.plan.read()));
    let rest = move || {
        let dimension = dimension.get()?;
        let sense = form.select(
            None,
            t!("page.picker.keep_leave_out"),
            vec![(false, t!("page.picker.is_one_of")), (true, t!("page.picker.is_none_of"))],
            move |plan| plan.filters.get(index).is_some_and(|filter| filter.exclude),
            move |plan, exclude| plan.filters.get_mut(index).into_iter().for_each(|filter| filter.exclude = exclude),
        );
        Some([sense, untrack(|| values(form, index, dimension))])
    };
    view! { <div class="value-filter">{select}{rest}</div> }.into_any()
}

fn values(form: Form, index: usize, dimension: String) -> AnyView {
    let chosen = move |plan: &MetricPlan| plan.filters.get(index).map(|it| it.values.clone()).unwrap_or_default();
    let (members, sought) = (RwSignal::new(Ok(Vec::new())), RwSignal::new(String::new()));
    let label = phrase(&dimension);
    app().spawn(async move {
        members.try_set(list_members(dimension).await);
    });
    // What is ticked is always listed, so that it can be unticked.
    let shown = Memo::new(move |_| {
        let (sought, members) = (sought.get().to_lowercase(), members.read());
        let found = members.iter().flatten().filter(|member| member.to_lowercase().contains(&sought));
        let mut shown: Vec<String> = found.take(VALUES_SHOWN).cloned().collect();
        let unlisted: Vec<_> = chosen(&form.plan.read()).into_iter().filter(|value| !shown.contains(value)).collect();
        shown.splice(..0, unlisted);
        shown
    });
    let tick = move |value: String| {
        let (label, ticked) = (value.clone(), value.clone());
        let set = move |on| {
            if let Some(filter) = form.plan.write().filters.get_mut(index) {
                filter.keys.clear();
                filter.values.retain(|other| *other != value);
                filter.values.extend(Some(value.clone()).filter(|_| on));
            }
        };
        checkbox(None, label, Signal::derive(move || chosen(&form.plan.read()).contains(&ticked)), Box::new(set))
    };
    let count = Memo::new(move |_| members.read().as_ref().map_or(0, Vec::len));
    let search = move || {
        let count = Some(count.get()).filter(|&count| count > VALUES_SHOWN).map(crate::browser::grouped)?;
        let hint = t!("page.picker.search_among", count);
        Some(
            view! { <input type="search" aria-label=hint.clone() placeholder=hint on:input=move |event| sought.set(event_target_value(&event)) /> },
        )
    };
    view! {
        {search}
        <div class="values" role="group" aria-label=label>
            <For each=move || shown.get() key=String::clone children=tick />
            {move || members.read().as_ref().err().cloned()}
        </div>
    }
    .into_any()
}

async fn list_members(dimension: String) -> Result<Vec<String>, String> {
    let snapshot = Snapshot::take().await.map_err(|failure| worded(&failure.message))?;
    let (plan, catalog) =
        (MetricPlan { by: vec![dimension], ..MetricPlan::default() }.steps(), snapshot.catalog().clone());
    let rows = snapshot.call(PreviewPlan { plan, catalog, language: language(), max_rows: MOST_VALUES }).await;
    let rows = rows.map_err(|failure| worded(&failure.message))?.rows;
    let member = |row: &Vec<Value>| match tieout_messages::raw_cell(row.first()?) {
        serde_json::Value::Null => None,
        serde_json::Value::String(text) => Some(text),
        other => Some(other.to_string()),
    };
    Ok(rows.iter().filter_map(member).collect::<indexmap::IndexSet<_>>().into_iter().collect())
}

fn named_filter(form: Form, name: String) -> AnyView {
    let (words, asked) = (phrase(&name), name.clone());
    let place = |list: &[String]| list.iter().position(|other| *other == name);
    let part = form
        .plan
        .with_untracked(|plan| place(&plan.only).map(PlanPart::Only).or(place(&plan.except).map(PlanPart::Except)));
    let options = vec![
        (None, t!("page.picker.either_way")),
        (Some(true), t!("page.picker.only_words", words)),
        (Some(false), t!("page.picker.without_words", words)),
    ];
    let get = move |plan: &MetricPlan| {
        plan.only.contains(&asked).then_some(true).or(plan.except.contains(&asked).then_some(false))
    };
    let set = move |plan: &mut MetricPlan, keep: Option<bool>| {
        for (list, kept) in [(&mut plan.only, true), (&mut plan.except, false)] {
            list.retain(|other| *other != name);
            list.extend((keep == Some(kept)).then(|| name.clone()));
        }
    };
    crate::widgets::field(words.clone(), form.select(part, words, options, get, set))
}

fn thresholds(form: Form) -> AnyView {
    let plan = form.plan.get_untracked();
    let opened_with = plan.clone();
    let described = LocalResource::new(move || super::describe(opened_with.clone()));
    let flag = move |(part, words)| {
        let PlanPart::Threshold(index) = part else { return None };
        let (threshold, asked) = (plan.thresholds[index].clone(), plan.thresholds[index].clone());
        let set = move |plan: &mut MetricPlan, on: bool| {
            plan.thresholds.retain(|other| *other != threshold);
            plan.thresholds.extend(on.then(|| threshold.clone()));
        };
        Some(form.flag(part, words, move |plan| plan.thresholds.contains(&asked), set))
    };
    let parts = move || described.get().and_then(Result::ok).into_iter().flat_map(|words| words.parts);
    (move || parts().filter_map(&flag).collect::<Vec<_>>()).into_any()
}
