//! Controls that read and write one part of the plan. They stay in place as it changes, so the focus does too.

use leptos::prelude::*;
use tieout_types::MetricPlan;
use tieout_types::PlanPart;

use crate::widgets::field;

#[derive(Clone, Copy)]
pub struct Form {
    pub plan: RwSignal<MetricPlan>,
}

pub fn id(part: PlanPart) -> String {
    format!("pick-{part:?}")
}

impl Form {
    pub fn choice<T: Clone + PartialEq + Send + Sync + 'static>(
        self,
        part: PlanPart,
        label: String,
        options: Vec<(T, String)>,
        get: impl Fn(&MetricPlan) -> T + Send + Sync + 'static,
        set: impl Fn(&mut MetricPlan, T) + 'static,
    ) -> AnyView {
        field(label.clone(), self.select(Some(part), label, options, get, set))
    }

    pub fn select<T: Clone + PartialEq + Send + Sync + 'static>(
        self,
        part: Option<PlanPart>,
        label: String,
        options: Vec<(T, String)>,
        get: impl Fn(&MetricPlan) -> T + Send + Sync + 'static,
        set: impl Fn(&mut MetricPlan, T) + 'static,
    ) -> AnyView {
        let (values, labels): (Vec<T>, Vec<String>) = options.into_iter().unzip();
        let known = values.clone();
        let chosen = Signal::derive(move || {
            let value = get(&self.plan.read());
            known.iter().position(|known| *known == value)
        });
        draw_select(
            part,
            label,
            labels,
            chosen,
            Box::new(move |index| set(&mut self.plan.write(), values[index].clone())),
        )
    }

    /// A list of names: one select for each, and one more that adds to it.
    pub fn names(
        self,
        label: String,
        part: fn(usize) -> PlanPart,
        options: Vec<(String, String)>,
        list: fn(&mut MetricPlan) -> &mut Vec<String>,
    ) -> AnyView {
        let title = label.clone();
        let select = move |index: usize| {
            let none = if index == 0 { t!("page.picker.none") } else { t!("page.picker.and") };
            let options = options.iter().cloned().map(|(name, words)| (Some(name), words));
            let get = move |plan: &MetricPlan| list(&mut plan.clone()).get(index).cloned();
            let set = move |plan: &mut MetricPlan, name| put(list(plan), index, name);
            let label = if index == 0 { label.clone() } else { format!("{label} {}", index + 1) };
            self.select(Some(part(index)), label, [(None, none)].into_iter().chain(options).collect(), get, set)
        };
        let slots = move || 0..=list(&mut self.plan.get()).len();
        view! { <div class="field"><span>{title}</span><For each=slots key=|index| *index children=select /></div> }
            .into_any()
    }

    pub fn flag(
        self,
        part: PlanPart,
        label: String,
        get: impl Fn(&MetricPlan) -> bool + Send + Sync + 'static,
        set: impl Fn(&mut MetricPlan, bool) + 'static,
    ) -> AnyView {
        let is_on = Signal::derive(move || get(&self.plan.read()));
        checkbox(Some(part), label, is_on, Box::new(move |on| set(&mut self.plan.write(), on)))
    }
}

/// Replaces or removes the item at an index, or adds one at the end.
pub fn put<T>(list: &mut Vec<T>, index: usize, item: Option<T>) {
    list.splice(index.min(list.len())..(index + 1).min(list.len()), item);
}

pub fn checkbox(part: Option<PlanPart>, label: String, is_on: Signal<bool>, set: Box<dyn Fn(bool)>) -> AnyView {
    view! {
        <label class="tick">
            <input type="checkbox" id=part.map(id) prop:checked=is_on on:change=move |event| set(event_target_checked(&event)) />
            <span>{label}</span>
        </label>
    }
    .into_any()
}

fn draw_select(
    part: Option<PlanPart>,
    label: String,
    options: Vec<String>,
    chosen: Signal<Option<usize>>,
    choose: Box<dyn Fn(usize)>,
) -> AnyView {
    let chosen = Memo::new(move |_| chosen.get());
    let option = |(index, words)| {
        view! { <option value=index prop:selected=move || chosen.get() == Some(index)>{words}</option> }
    };
    let changed = move |event| event_target_value(&event).parse().into_iter().for_each(&choose);
    view! { <select id=part.map(id) aria-label=label on:change=changed>{options.into_iter().enumerate().map(option).collect_view()}</select> }
        .into_any()
}
