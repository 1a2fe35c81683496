//! The board: pinned questions, answered afresh with no model whenever the data changes.

use std::sync::Arc;

use leptos::prelude::*;
use tieout_report::{Delta, ReportEntry, Since};
use tieout_types::{Answer, Ask};

use crate::answer::{answer_card, download_report};
use crate::app::{Screen, app};
use crate::ask::answer_aside;
use crate::browser::now;
use crate::preferences::language;
use crate::widgets::{button, file_input};

/// A pin's answer on the present data.
#[derive(Clone)]
struct Fresh {
    ask: Ask,
    answer: Arc<Answer>,
    since: Option<Since>,
    data_version: u64,
}

pub fn board_screen() -> AnyView {
    let record = app().record;
    let asks = Memo::new(move |_| record.read().board.pins.iter().map(|pin| pin.ask.clone()).collect::<Vec<_>>());
    let data_version = Memo::new(move |_| record.read().data_version);
    let answers = RwSignal::new(Vec::<Fresh>::new());
    let current = move |ask: &Ask| {
        answers.read().iter().find(|fresh| fresh.ask == *ask && fresh.data_version == data_version.get()).cloned()
    };
    Effect::new(move || {
        data_version.with(|_| ());
        app().spawn(refresh(asks.get_untracked(), answers));
    });
    let all = move || asks.read().iter().map(current).collect::<Option<Vec<_>>>();
    let is_empty = Memo::new(move |_| asks.read().is_empty());
    let pin = move |ask: Ask| {
        let key = ask.clone();
        let is_ready = Memo::new(move |_| current(&key).map(|fresh| fresh.data_version));
        let body = move || {
            is_ready.with(|_| ());
            untrack(|| current(&ask).map_or_else(|| computing(&ask), pinned))
        };
        view! { <article class="pin stack">{body}</article> }
    };
    view! {
        <div class="board stack">
            <div class="screen-head">
                <div>
                    <h1>{t!("page.board.board")}</h1>
                    <p class="muted">
                        {t!("page.board.pinned_answers_worked_out")}
                    </p>
                </div>
                <div class="row" hidden=is_empty>
                    <label class="button">{t!("page.board.add_newer_files")}{file_input()}</label>
                    <button
                        type="button" class="primary" disabled=move || all().is_none()
                        on:click=move |_| untrack(all).into_iter().for_each(|all| export(&all))
                    >
                        {t!("page.board.export_board")}
                    </button>
                </div>
            </div>
            {move || is_empty.get().then(empty)}
            <For each=move || asks.get() key=|ask| serde_json::to_string(ask).unwrap_or_default() children=pin />
        </div>
    }
    .into_any()
}

async fn refresh(asks: Vec<Ask>, answers: RwSignal<Vec<Fresh>>) {
    let record = app().record;
    for ask in asks {
        let Some(answer) = answer_aside(ask.clone()).await else { return };
        let (mut board, data_version) = record.with_untracked(|record| (record.board.clone(), record.data_version));
        let rows_version = record.read_untracked().rows_version(data_version);
        let pin = board.pins.iter_mut().find(|pin| pin.ask == ask);
        // Once the user has left the screen, a change would be recorded as seen without having been.
        if answers.is_disposed() {
            return;
        }
        let since = pin.zip(answer.finding.as_ref()).and_then(|(pin, finding)| {
            pin.observe(finding, rows_version, now());
            pin.since(finding, language())
        });
        if board != record.read_untracked().board {
            record.write().board = board;
        }
        answers.update(|answers| {
            answers.retain(|fresh| fresh.ask != ask);
            answers.push(Fresh { ask, answer: Arc::new(answer), since, data_version });
        });
    }
}

fn export(all: &[Fresh]) {
    let name = app().record.read_untracked().name.clone();
    let title = t!("page.board.name_board", name);
    let entries: Vec<_> =
        all.iter().map(|fresh| ReportEntry { answer: &fresh.answer, since: fresh.since.as_ref() }).collect();
    download_report(&title, &tieout_report::report_html(&title, &entries, language()));
}

fn empty() -> AnyView {
    view! {
        <div class="empty card stack">
            <h2>{t!("page.board.nothing_pinned_yet")}</h2>
            <p class="muted">
                {t!("page.board.choose_pin_board_under")}
            </p>
            {button("", t!("page.board.ask_question"), || app().screen.set(Screen::Ask))}
        </div>
    }
    .into_any()
}

fn computing(ask: &Ask) -> AnyView {
    let title = Some(ask.question().to_owned()).filter(|question| !question.is_empty());
    view! {
        {title.map(|title| view! { <h2>{title}</h2> })}
        <div class="working card"><span class="spinner"></span><p>{t!("page.ask.computing_checking")}</p></div>
    }
    .into_any()
}

fn pinned(Fresh { ask, answer, since, data_version }: Fresh) -> AnyView {
    // A card offers this itself only when it has a result, and is asked again in just the same way.
    let unpin = (answer.again().as_ref() != Some(&ask))
        .then(|| button("quiet", t!("page.answer.unpin"), move || app().record.write().board.unpin(&ask)));
    view! { <h2>{answer.question.clone()}</h2>{since.map(change)}{answer_card(answer.clone(), data_version, unpin.into_any())} }
        .into_any()
}

fn change(Since { heading, movements, notes }: Since) -> AnyView {
    let movement = |Delta { label, figures, change }| {
        view! { <li><span>{label}</span>" "<span class="muted">{figures}</span>" "<b>{change}</b></li> }
    };
    view! {
        <section class="since">
            <h3>{heading}</h3>
            <ul class="plain">{movements.into_iter().map(movement).collect_view()}</ul>
            {notes.into_iter().map(|note| view! { <p class="hint">{note}</p> }).collect_view()}
        </section>
    }
    .into_any()
}
