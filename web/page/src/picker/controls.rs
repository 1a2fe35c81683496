//! Controls that read and write one part of the form. They stay in place as it changes, so the focus does too.

use std::sync::Arc;

use leptos::prelude::*;
use tieout_types::plan::Expression;

use super::plan_form::{Control, PlanForm};
use super::subjects::{Subject, Subjects};
use crate::browser::grouped;

/// A longer list gets a box to search it, and only its first matches are drawn.
const MOST_OPTIONS: usize = 150;
const MOST_TICKS: usize = 40;

#[derive(Clone, Copy)]
pub struct Form {
    pub plan: RwSignal<PlanForm>,
    pub subjects: StoredValue<Subjects>,
}

pub type Options<T> = Vec<(T, String)>;

pub fn id(control: Control) -> String {
    format!("pick-{control:?}")
}

pub fn options_of<'a>(subjects: impl IntoIterator<Item = &'a Subject>) -> Options<Expression> {
    subjects.into_iter().map(|subject| (subject.expression.clone(), subject.label.clone())).collect()
}

impl Form {
    pub fn subject(self, expression: &Expression) -> Subject {
        self.subjects.read_value().find(expression)
    }

    /// `options` are worked out anew as the form changes. `set` is given the one that was chosen.
    pub fn select<T: Clone + PartialEq + Send + Sync + 'static>(
        self,
        control: Option<Control>,
        label: String,
        options: impl Fn(&PlanForm) -> Options<T> + Send + Sync + 'static,
        get: impl Fn(&PlanForm) -> T + Send + Sync + 'static,
        set: impl Fn(&mut PlanForm, T) + 'static,
    ) -> AnyView {
        let options = Memo::new(move |_| options(&self.plan.read()));
        let labels = Memo::new(move |_| options.read().iter().map(|(_, label)| label.clone()).collect());
        let chosen = Memo::new(move |_| {
            let value = get(&self.plan.read());
            options.read().iter().position(|(known, _)| *known == value)
        });
        let choose = move |index: usize| {
            let value = options.read_untracked().get(index).map(|(value, _)| value.clone());
            value.into_iter().for_each(|value| set(&mut self.plan.write(), value));
        };
        draw_select(control, label, labels, chosen, Box::new(choose))
    }

    /// The options with the present value among them, which a plan may spell in its own way.
    pub fn with_present(self, mut options: Options<Expression>, present: Option<&Expression>) -> Options<Expression> {
        if let Some(present) = present.filter(|present| options.iter().all(|(known, _)| known != *present)) {
            let label = self.subject(present).label;
            options.retain(|(_, known)| *known != label);
            options.insert(0, (present.clone(), label));
        }
        options
    }

    pub fn input(
        self,
        kind: &'static str,
        label: String,
        get: impl Fn(&PlanForm) -> String + Send + Sync + 'static,
        set: impl Fn(&mut PlanForm, String) + 'static,
    ) -> AnyView {
        let text = Memo::new(move |_| get(&self.plan.read()));
        draw_input(kind, label, text, Box::new(move |text| set(&mut self.plan.write(), text)))
    }

    /// One row for each item of a list, and one more that adds to it.
    pub fn rows(self, title: String, count: fn(&PlanForm) -> usize, row: fn(Self, usize) -> AnyView) -> AnyView {
        let slots = move || 0..=count(&self.plan.read());
        let row = move |index| view! { <div class="picked">{row(self, index)}</div> };
        view! { <div class="field"><span>{title}</span><For each=slots key=|index| *index children=row /></div> }
            .into_any()
    }

    /// Draws anew only when `shape` changes.
    pub fn when<T: Clone + PartialEq + Send + Sync + 'static>(
        self,
        shape: impl Fn(&PlanForm) -> Option<T> + Send + Sync + 'static,
        draw: impl Fn(T) -> AnyView + Send + Sync + 'static,
    ) -> AnyView {
        let shape = Memo::new(move |_| shape(&self.plan.read()));
        (move || shape.get().map(|shape| untrack(|| draw(shape)))).into_any()
    }
}

/// The first choice of a row: nothing, or one more.
pub fn or_none<T>(index: usize, options: Options<T>) -> Options<Option<T>> {
    let none = if index == 0 { t!("page.picker.none") } else { t!("page.picker.and") };
    [(None, none)].into_iter().chain(options.into_iter().map(|(value, label)| (Some(value), label))).collect()
}

pub fn numbered(label: String, index: usize) -> String {
    if index == 0 { label } else { format!("{label} {}", index + 1) }
}

pub fn checkbox(control: Option<Control>, label: String, is_on: Signal<bool>, set: Box<dyn Fn(bool)>) -> AnyView {
    view! {
        <label class="tick">
            <input type="checkbox" id=control.map(id) prop:checked=is_on on:change=move |event| set(event_target_checked(&event)) />
            <span>{label}</span>
        </label>
    }
    .into_any()
}

type SetTicked = dyn Fn(&str, bool) + Send + Sync;

/// What is ticked is always listed, so that it can be unticked.
pub fn ticks(label: String, all: Signal<Vec<String>>, ticked: Memo<Vec<String>>, set: Arc<SetTicked>) -> AnyView {
    let sought = RwSignal::new(String::new());
    let shown = Memo::new(move |_| {
        let (sought, all) = (sought.get().to_lowercase(), all.read());
        let mut shown: Vec<_> =
            all.iter().filter(|it| it.to_lowercase().contains(&sought)).take(MOST_TICKS).cloned().collect();
        let unlisted: Vec<_> = ticked.get().into_iter().filter(|value| !shown.contains(value)).collect();
        shown.splice(..0, unlisted);
        shown
    });
    let tick = move |value: String| {
        let (set, own, asked) = (set.clone(), value.clone(), value.clone());
        checkbox(None, value, Signal::derive(move || ticked.read().contains(&asked)), Box::new(move |on| set(&own, on)))
    };
    view! {
        {search(Memo::new(move |_| Some(all.read().len()).filter(|&count| count > MOST_TICKS)), sought)}
        <div class="values" role="group" aria-label=label><For each=move || shown.get() key=String::clone children=tick /></div>
    }
    .into_any()
}

fn search(among: Memo<Option<usize>>, sought: RwSignal<String>) -> AnyView {
    let is_shown = Memo::new(move |_| among.get().is_some());
    let hint = move || t!("page.picker.search_among", count = grouped(among.get().unwrap_or_default()));
    let typed = move |event| sought.set(event_target_value(&event));
    (move || is_shown.get().then(|| view! { <input type="search" aria-label=hint placeholder=hint on:input=typed /> }))
        .into_any()
}

fn draw_input(kind: &'static str, label: String, text: Memo<String>, set: Box<dyn Fn(String)>) -> AnyView {
    // A date that is set again while it is being typed loses the digits so far.
    let (element, hint) = (NodeRef::<leptos::html::Input>::new(), label.clone());
    Effect::new(move || {
        let text = text.get();
        element.get().filter(|element| element.value() != text).inspect(|element| element.set_value(&text));
    });
    view! { <input type=kind node_ref=element aria-label=label placeholder=hint on:input=move |event| set(event_target_value(&event)) /> }
        .into_any()
}

fn draw_select(
    control: Option<Control>,
    label: String,
    labels: Memo<Vec<String>>,
    chosen: Memo<Option<usize>>,
    choose: Box<dyn Fn(usize)>,
) -> AnyView {
    let sought = RwSignal::new(String::new());
    let shown = move || {
        let (sought, labels, chosen) = (sought.get().to_lowercase(), labels.read(), chosen.get());
        let found = (0..labels.len()).filter(|&index| index == 0 || labels[index].to_lowercase().contains(&sought));
        let mut shown: Vec<usize> = found.take(MOST_OPTIONS).collect();
        shown.extend(chosen.filter(|chosen| !shown.contains(chosen)));
        shown.into_iter().map(|index| (index, labels[index].clone())).collect::<Vec<_>>()
    };
    let option = move |(index, words)| {
        view! { <option value=index prop:selected=move || chosen.get() == Some(index)>{words}</option> }
    };
    let changed = move |event| event_target_value(&event).parse().into_iter().for_each(&choose);
    view! {
        {search(Memo::new(move |_| Some(labels.read().len()).filter(|&count| count > MOST_OPTIONS)), sought)}
        <select id=control.map(id) aria-label=label on:change=changed>
            <For each=shown key=|option: &(usize, String)| option.clone() children=option />
        </select>
    }
    .into_any()
}
