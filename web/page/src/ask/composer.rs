//! The question box.

use std::time::Duration;
use tieout_types::calls::{CompleteNames, CompleteValues, CompletionItem};

use leptos::prelude::*;
use tieout_types::Ask;
use web_sys::KeyboardEvent;

use super::opening::{ask_suggested, suggestions};
use super::turn::State;
use super::{ask, log, stage_in_words, understood};
use crate::app::app;
use crate::browser::{focus, is_touch};
use crate::model::host_of;
use crate::preferences::worded;
use crate::widgets::{Icon, button, file_input, icon, icon_button};
use crate::workers::call;
use crate::workspace::Snapshot;

pub const INPUT: &str = "question";
const MAX_COMPLETIONS: usize = 7;
/// Values are looked up once typing pauses, so that no question waits for a queue of look-ups.
const PAUSE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
struct Composer {
    text: RwSignal<String>,
    /// Those from the data, for the present text.
    values: RwSignal<Vec<CompletionItem>>,
    is_completing: RwSignal<bool>,
    active: RwSignal<Option<usize>>,
    completions: Memo<Vec<CompletionItem>>,
    /// The text in pieces, each with whether it is understood.
    pieces: Memo<Vec<(String, Option<bool>)>>,
}

pub fn composer() -> AnyView {
    let composer = Composer::new();
    let Composer { text, active, completions, is_completing, pieces, .. } = composer;
    let scrolled = RwSignal::new(0);
    let unknown = Memo::new(move |_| understood::unknown_words(&pieces.read()));
    Effect::new(|| {
        if !is_touch() {
            focus(INPUT);
        }
    });
    let options = move || {
        completions.get().into_iter().enumerate().map(|(index, one)| composer.option(index, one)).collect_view()
    };
    let suggested = suggestions();
    let spoken = || app().turns.read().last().map(|turn| stage_in_words(&turn.state.read()));
    view! {
        {move || next_questions(suggested)}
        <div class="composer">
            <form class="question-box" on:submit=move |event| { event.prevent_default(); composer.submit(); }>
                <div class="typed">
                    {understood::underlines(pieces, scrolled)}
                    <input
                        id=INPUT type="text" autocomplete="off" enterkeyhint="send"
                        aria-label=t!("page.ask.question") placeholder=t!("page.ask.ask_about_data")
                        aria-autocomplete="list" aria-controls="completions" aria-describedby="typed-hint"
                        aria-activedescendant=move || active.get().map(|index| format!("completion-{index}"))
                        prop:value=text
                        on:input=move |event| composer.typed(event_target_value(&event))
                        on:keydown=move |event| composer.key(&event)
                        on:scroll=move |event| scrolled.set(event_target::<web_sys::Element>(&event).scroll_left())
                        on:blur=move |_| { is_completing.try_set(false); }
                    />
                </div>
                {icon_button(Icon::List, t!("page.ask.pick_from_lists"), || app().picker.open_afresh())}
                <button type="submit" class="primary" aria-label=t!("page.ask.ask_it")>{icon(Icon::Arrow)}</button>
                <ul
                    id="completions" class="completions plain" role="listbox" aria-label=t!("page.ask.completions")
                    hidden=move || completions.read().is_empty()
                >
                    {options}
                </ul>
            </form>
            <div class="composer-foot row spread">
                <p class="hint" id="typed-hint">
                    {move || match unknown.get() {
                        Some(words) => words.into_any(),
                        None => view! { {icon(Icon::Lock)}" "{what_is_sent} }.into_any(),
                    }}
                </p>
                <div class="row">
                    <label class="button quiet">{t!("page.ask.add_files")}{file_input()}</label>
                    {button("quiet", t!("page.ask.export_log"), log::export)}
                </div>
            </div>
            <p class="unseen" role="status">{spoken}</p>
        </div>
    }
    .into_any()
}

fn what_is_sent() -> String {
    match app().models.endpoint.read().as_ref().map(|endpoint| host_of(&endpoint.base_url)) {
        Some(host) => t!("page.ask.rows_stay_here", host),
        None => t!("page.ask.nothing_leaves_browser"),
    }
}

/// The suggestions that have not been asked yet, under an answer that offers none of its own.
fn next_questions(suggested: Signal<Vec<Ask>>) -> Option<AnyView> {
    let turns = app().turns.read();
    if !matches!(&*turns.last()?.state.read(), State::Finished { answer, .. } if answer.choices.is_empty()) {
        return None;
    }
    let unasked = suggested.get().into_iter().filter(|next| turns.iter().all(|turn| turn.question != next.question()));
    let chips = unasked.map(|next| button("chip", next.question().to_owned(), move || ask_suggested(&next)));
    Some(view! { <div class="next-questions">{chips.collect_view()}</div> }.into_any())
}

impl Composer {
    fn new() -> Self {
        let (text, is_completing) = (app().draft, RwSignal::new(false));
        let values = RwSignal::new(Vec::<CompletionItem>::new());
        let names = LocalResource::new(move || {
            let (text, description) = (text.get(), app().description.get());
            let description = description.filter(|_| !text.is_empty());
            async move {
                let found = call(CompleteNames { text: text.clone(), catalog: description?.catalog.clone() }).await;
                Some((text, found.ok()?))
            }
        });
        let completions = Memo::new(move |_| {
            if !is_completing.get() {
                return Vec::new();
            }
            // Completions of an earlier text would take back what has been typed since.
            let names = names.get().flatten().filter(|(completed, _)| *completed == *text.read());
            let mut all = names.map(|(_, (names, _))| names).unwrap_or_default();
            for value in values.get() {
                if all.iter().all(|name| name.text != value.text) {
                    all.push(value);
                }
            }
            all.truncate(MAX_COMPLETIONS);
            all
        });
        let pieces = Memo::new(move |_| {
            let read = names.get().flatten().map(|(read, (_, phrases))| (read, phrases));
            understood::pieces(&text.read(), &read.unwrap_or_default())
        });
        Self { text, values, is_completing, active: RwSignal::new(None), completions, pieces }
    }

    fn typed(self, text: String) {
        if text.is_empty() {
            app().draft_holds_cell.set_value(false);
        }
        self.text.set(text.clone());
        self.values.set(Vec::new());
        self.active.set(None);
        self.is_completing.set(true);
        app().spawn(self.look_up_values(text));
    }

    async fn look_up_values(self, text: String) {
        gloo_timers::future::sleep(PAUSE).await;
        let is_wanted = || self.is_completing.try_get_untracked() == Some(true) && *self.text.read_untracked() == text;
        if is_wanted()
            && let Ok(snapshot) = Snapshot::take().await
            && is_wanted()
            && let Ok(values) =
                snapshot.call(CompleteValues { text: text.clone(), catalog: snapshot.catalog().clone() }).await
            && is_wanted()
        {
            self.values.set(values);
        }
    }

    /// Enter asks, unless the user has moved to a completion.
    fn key(self, event: &KeyboardEvent) {
        let (count, active) = (self.completions.read_untracked().len(), self.active.get_untracked());
        if count == 0 || event.is_composing() {
            return;
        }
        match (event.key().as_str(), active) {
            ("ArrowDown", _) => self.active.set(Some(active.map_or(0, |index| (index + 1) % count))),
            ("ArrowUp", _) => self.active.set(Some((active.unwrap_or(0) + count - 1) % count)),
            ("Tab", _) if !event.shift_key() => self.accept(active.unwrap_or(0)),
            ("Enter", Some(index)) => self.accept(index),
            ("Escape", _) => self.close(),
            _ => return,
        }
        event.prevent_default();
    }

    fn accept(self, index: usize) {
        let Some(completion) = self.completions.read_untracked().get(index).cloned() else { return };
        if self.values.read_untracked().contains(&completion) {
            app().draft_holds_cell.set_value(true);
        }
        self.text.set(completion.text);
        self.close();
    }

    fn close(self) {
        self.is_completing.set(false);
        self.active.set(None);
    }

    fn submit(self) {
        let question = self.text.read_untracked().trim().to_owned();
        if question.is_empty() {
            return;
        }
        let holds_cell = std::mem::take(&mut *app().draft_holds_cell.write_value());
        self.text.set(String::new());
        self.close();
        ask(if holds_cell { Ask::Local(question) } else { Ask::Typed(question) });
    }

    fn option(self, index: usize, CompletionItem { label, kind, .. }: CompletionItem) -> AnyView {
        let kind = kind.as_ref().map(worded);
        let selected = move || (self.active.get() == Some(index)).to_string();
        // On mousedown, so that the box keeps the focus.
        let pick = move |event: web_sys::MouseEvent| {
            event.prevent_default();
            self.accept(index);
        };
        view! {
            <li id=format!("completion-{index}") role="option" aria-selected=selected on:mousedown=pick>
                {label}" "<span class="hint">{kind}</span>
            </li>
        }
        .into_any()
    }
}
