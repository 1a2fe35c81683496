//! Builds or changes a metric plan with no typing.

mod filters;
mod form;
mod period;

use leptos::prelude::*;
use tieout_types::PlanPart;
use tieout_types::calls::{DescribePlan, PlanDescription};
use tieout_types::names::phrase;
use tieout_types::plan::{Comparison, End, Rank};
use tieout_types::{Ask, Catalog, Grain, Language, MetricPlan};

use self::form::Form;
use crate::app::app;
use crate::ask::ask_in;
use crate::browser::focus;
use crate::preferences::{language, worded};
use crate::widgets::dialog;
use crate::workers::call;

#[derive(Default)]
pub struct Picker {
    is_open: RwSignal<bool>,
    plan: RwSignal<MetricPlan>,
    /// Of the answer that it was opened from, which the next one keeps.
    language: StoredValue<Language>,
}

impl Picker {
    /// Starts from a plan, at the field for one of its parts.
    pub fn open(&self, plan: MetricPlan, part: PlanPart, language: Language) {
        self.language.set_value(language);
        self.plan.set(plan);
        self.is_open.set(true);
        request_animation_frame(move || focus(&form::id(part)));
    }

    pub fn open_afresh(&self) {
        let description = app().description.get_untracked();
        let metrics = description.iter().flat_map(|it| it.catalog.definitions.metrics.keys().next().cloned()).collect();
        self.open(MetricPlan { metrics, ..MetricPlan::default() }, PlanPart::Metric(0), language());
    }
}

pub fn picker_dialog() -> AnyView {
    let Picker { is_open, plan, .. } = app().picker;
    dialog(t!("page.picker.pick_what_see"), is_open, move || match app().description.get() {
        Some(description) => body(Form { plan }, &description.catalog),
        None => ().into_any(),
    })
}

fn body(form: Form, catalog: &Catalog) -> AnyView {
    let definitions = &catalog.definitions;
    let described = LocalResource::new(move || describe(settled(form.plan.get())));
    let outcome = Memo::new(move |_| match described.get() {
        None => Ok(String::new()),
        Some(Err(reason)) => Err(reason),
        Some(Ok(words)) => words.problem.map_or(Ok(words.reading), |problem| Err(worded(&problem))),
    });
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let plan = settled(form.plan.get_untracked());
        app().picker.is_open.set(false);
        ask_in(app().picker.language.get_value(), Ask::Plan { question: String::new(), plan: plan.steps() });
    };
    view! {
        <form class="picker stack" on:submit=submit>
            <div class="pair">
                {form.names(t!("page.picker.figure"), PlanPart::Metric, named(definitions.metrics.keys()), |plan| &mut plan.metrics)}
                {form.names(t!("page.picker.group_by"), PlanPart::By, named(definitions.dimensions.keys()), |plan| &mut plan.by)}
                {period::period(form, catalog)}
                {grain(form)}
                {comparison(form)}
                {rank(form)}
            </div>
            {filters::filters(form, catalog)}
            {form.flag(PlanPart::Share, t!("page.picker.add_each_groups_share"), |plan| plan.share, |plan, on| plan.share = on)}
            <p class="note" class:warn=move || outcome.read().is_err() role="status">
                {move || outcome.get().unwrap_or_else(|reason| reason)}
            </p>
            <div class="row">
                <button type="submit" class="primary" disabled=move || outcome.read().is_err()>{t!("page.picker.show_it")}</button>
            </div>
        </form>
    }
    .into_any()
}

async fn describe(plan: MetricPlan) -> Result<PlanDescription, String> {
    let catalog = app().description.get_untracked().ok_or_else(String::new)?.catalog.clone();
    call(DescribePlan { plan: plan.steps(), catalog, language: language() })
        .await
        .map_err(|failure| worded(&failure.message))
}

/// Drops what the user has left unfinished, or has taken the ground from under.
fn settled(mut plan: MetricPlan) -> MetricPlan {
    plan.filters.retain(|filter| !filter.values.is_empty());
    plan.thresholds.retain(|threshold| plan.metrics.contains(&threshold.metric));
    plan.rank = plan.rank.and_then(|rank| match plan.metrics.contains(&rank.metric) {
        true => Some(rank),
        false => Some(Rank { metric: plan.metrics.first()?.clone(), ..rank }),
    });
    plan.rank_change = plan.rank_change.filter(|_| plan.compare.is_some() && plan.rank.is_some());
    plan.explain = plan.explain.filter(|_| plan.compare.is_some() && plan.grain.is_none() && plan.metrics.len() == 1);
    plan
}

fn named<'a>(names: impl Iterator<Item = &'a String>) -> Vec<(String, String)> {
    names.map(|name| (name.clone(), phrase(name))).collect()
}

fn grain(form: Form) -> AnyView {
    let grains = Grain::ALL.map(|grain| {
        let unit = grain.in_words(language());
        (Some(grain), t!("page.picker.by_unit", unit))
    });
    let options = [(None, t!("page.picker.one_total"))].into_iter().chain(grains).collect();
    form.choice(
        PlanPart::Grain,
        t!("page.picker.over_time"),
        options,
        |plan| plan.grain,
        |plan, grain| plan.grain = grain,
    )
}

fn comparison(form: Form) -> AnyView {
    let mut options = vec![
        (None, t!("page.evaluation.nothing")),
        (Some(Comparison::PreviousPeriod), t!("page.picker.period_before")),
        (Some(Comparison::PreviousYear), t!("page.picker.year_earlier")),
    ];
    if let Some(Comparison::With(period)) = &form.plan.read_untracked().compare {
        options.push((Some(Comparison::With(period.clone())), period.in_words(language())));
    }
    let label = t!("page.picker.compare_with");
    form.choice(PlanPart::Compare, label, options, |plan| plan.compare.clone(), |plan, compare| plan.compare = compare)
}

fn rank(form: Form) -> AnyView {
    let cut = |plan: &MetricPlan| plan.rank.as_ref().map(|rank| (rank.end, rank.count));
    let usual =
        [End::Top, End::Bottom].map(|end| [Some(3), Some(5), Some(10), Some(20), None].map(|count| (end, count)));
    let mut cuts = usual.concat();
    cuts.extend(cut(&form.plan.read_untracked()).filter(|present| !cuts.contains(present)));
    let words = |cut| match cut {
        (End::Top, Some(count)) => t!("page.picker.top_count", count),
        (End::Bottom, Some(count)) => t!("page.picker.bottom_count", count),
        (End::Top, None) => t!("page.picker.all_highest_first"),
        (End::Bottom, None) => t!("page.picker.all_lowest_first"),
    };
    let options =
        [(None, t!("page.evaluation.all"))].into_iter().chain(cuts.into_iter().map(|cut| (Some(cut), words(cut))));
    form.choice(PlanPart::Rank, t!("page.picker.show"), options.collect(), cut, |plan, cut| {
        let metric = plan.rank.take().map(|rank| rank.metric).unwrap_or_default();
        plan.rank = cut.map(|(end, count)| Rank { metric, end, count });
    })
}
