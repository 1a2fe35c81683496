//! The screen where questions are asked.

mod composer;
mod consent;
mod log;
mod opening;
mod turn;

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use tieout_analyst::{Answer, Ask, Options, Stage};
use tieout_bridge::Analyst;
use tieout_catalog::Catalog;
use tieout_llm::Client;

pub use self::consent::{digest, request_view};
use self::turn::State;
pub use self::turn::{Turn, ask, read_latest_turns};
use crate::answer::answer_card;
use crate::app::app;
use crate::browser::{copy, focus};
use crate::widgets::button;
use crate::{data, definitions, link, workspace};

/// As many as a table can scroll through smoothly.
const MAX_ROWS: usize = 50_000;

pub fn ask_screen() -> AnyView {
    let turns = app().turns;
    let is_new = Memo::new(move |_| turns.read().is_empty());
    view! {
        <div class="ask">
            <div class="thread stack">
                {move || if is_new.get() { opening::opening() } else { earlier_turns() }}
                <For each=move || turns.get() key=|turn| turn.id.clone() children=turn_view />
                {data::open_matters()}
            </div>
            {composer::composer()}
        </div>
    }
    .into_any()
}

/// Hold `workspace::up_to_date` while it works, so that the data cannot change under it.
pub fn analyst<'a>(catalog: &'a Catalog, model: Option<&'a Client>) -> Analyst<'a> {
    let cross_check = app().preferences.read_untracked().cross_check;
    let options = Options { max_rows: MAX_ROWS, cross_check, send: false, ..Options::default() };
    Analyst { catalog, worker: &*app().engine, model, stage_began: &|_| (), options }
}

/// Answers with no model, and outside the conversation. `None` if no workspace is open.
pub async fn answer_aside(request: Ask) -> Option<Answer> {
    let _lane = workspace::up_to_date().await;
    let description = app().description.get_untracked()?;
    Some(analyst(&description.catalog, None).ask_until(request, Default::default(), std::future::pending()).await.0)
}

fn earlier_turns() -> AnyView {
    let (record, turns) = (app().record, app().turns);
    let earlier = move || {
        let shown = turns.read();
        record
            .read()
            .turns
            .iter()
            .take_while(|part| shown.iter().all(|turn| turn.id != part.id))
            .cloned()
            .collect::<Vec<_>>()
    };
    let has_earlier = Memo::new(move |_| !earlier().is_empty());
    let show = move || {
        let parts = untrack(earlier);
        app().spawn(async move {
            let mut found = read_latest_turns(&parts).await;
            turns.update(|turns| {
                found.retain(|turn| turns.iter().all(|shown| shown.id != turn.id));
                turns.splice(..0, found);
            });
        });
    };
    view! {
        <h1 class="unseen">{t!("Questions and answers", "问答")}</h1>
        {move || has_earlier.get().then(|| button("quiet earlier", t!("Show earlier questions", "显示更早的问题"), show))}
    }
    .into_any()
}

fn turn_view(turn: Turn) -> AnyView {
    let element = NodeRef::<html::Article>::new();
    let (id, state, titled) = (turn.id.clone(), turn.state.clone(), turn.clone());
    // A plan that was picked has no wording until its answer gives it one.
    let question = move || match &*titled.state.read() {
        State::Finished { answer, .. } => answer.question.clone(),
        _ => titled.question.clone(),
    };
    let phase = Memo::new(move |_| std::mem::discriminant(&*state.read()));
    Effect::new(move || {
        phase.with(|_| ());
        if let Some(element) = element.get()
            && app().turns.read_untracked().last().is_some_and(|last| last.id == id)
        {
            request_animation_frame(move || element.scroll_into_view());
        }
    });
    let body = move || {
        phase.with(|_| ());
        untrack(|| match turn.state.get() {
            State::Working { .. } => working(turn.clone()),
            State::Held { request, approval } => consent::consent_card(turn.clone(), &request, approval),
            State::Finished { answer, data_version } => finished(answer, data_version),
        })
    };
    view! { <article class="turn stack" node_ref=element><h2>{question}</h2>{body}</article> }.into_any()
}

fn working(turn: Turn) -> AnyView {
    let state = turn.state.clone();
    let stop = move || {
        turn.stopper().inspect(|stop| stop.abort());
        focus(composer::INPUT);
    };
    view! {
        <div class="working card">
            <span class="spinner"></span>
            <p>{move || stage_in_words(&state.read())}</p>
            {button("", t!("Stop", "停止"), stop)}
        </div>
    }
    .into_any()
}

/// What a turn is doing or has come to, in a sentence.
fn stage_in_words(state: &State) -> String {
    match state {
        State::Working { stage: None | Some(Stage::Reading), .. } => t!("Reading the question…", "正在理解问题…"),
        State::Working { stage: Some(Stage::AskingModel), .. } => t!("Asking your model…", "正在询问模型…"),
        State::Working { stage: Some(Stage::Repairing), .. } => {
            t!("Having the model correct its query…", "正在让模型修正查询…")
        }
        State::Working { stage: Some(Stage::MatchingValues), .. } => {
            t!("Looking names up in your data…", "正在数据中查找名称…")
        }
        State::Working { stage: Some(Stage::Running), .. } => t!("Computing and checking…", "正在计算并核对…"),
        State::Working { stage: Some(Stage::CrossChecking), .. } => {
            t!("Comparing with a second query…", "正在与第二条查询比对…")
        }
        State::Held { .. } => {
            t!("Nothing has been sent yet. Review the request first.", "尚未发送任何内容，请先查看请求。")
        }
        State::Finished { answer, .. } => answer.sentence.to_string(),
    }
}

fn finished(answer: Arc<Answer>, data_version: u64) -> AnyView {
    let again = answer.again();
    let is_outdated = Memo::new(move |_| app().record.read().data_version != data_version);
    let outdated = move || {
        let again = again.clone().filter(|_| is_outdated.get())?;
        Some(view! {
            <div class="note warn row spread">
                {t!("The data or its definitions have changed since this answer.", "此回答之后，数据或定义已有变化。")}
                {button("", t!("Ask again", "重新提问"), move || ask(again.clone()))}
            </div>
        })
    };
    let offer = answer.needs_model.then(|| model_offer(answer.question.clone()));
    let actions = view! { {link_button(&answer)} {definitions::save_button(&answer)} }.into_any();
    view! { {outdated} {answer_card(answer.clone(), data_version, actions)} {answer.edit.as_ref().map(data::edit_card)} {offer} }
        .into_any()
}

/// Only an untouched sample is the same for the link's receiver, and holds none of the user's data.
fn link_button(answer: &Answer) -> AnyView {
    let record = app().record.read_untracked();
    let sample = record.sample.as_ref().filter(|_| record.data_version == 0);
    let address = sample.and_then(|sample| link::address(sample, answer));
    let button = |address: String| {
        button("quiet", t!("Copy link", "复制链接"), move || copy(&address, t!("Link copied.", "链接已复制。")))
    };
    address.map(button).into_any()
}

fn model_offer(question: String) -> AnyView {
    let models = &app().models;
    let offer = move || {
        let question = question.clone();
        let (words, action) = match (&*models.endpoint.read(), &*models.host.read()) {
            (Some(endpoint), _) => {
                let host = crate::model::host_of(&endpoint.base_url);
                (
                    t!(
                        "This sends the question, as it is written above, to {host}.",
                        "这会把上面的问题原样发送到 {host}。"
                    ),
                    button("", t!("Ask the model", "询问模型"), move || ask(Ask::Typed(question.clone()))),
                )
            }
            (None, Some(host)) if host.models => (
                t!(
                    "A model can read freer questions, and never sees your rows.",
                    "模型能理解更自由的问法，且看不到你的数据。"
                ),
                button("", t!("Connect a model", "连接模型"), || models.dialog_open.set(true)),
            ),
            (None, _) => return None,
        };
        Some(view! { <div class="row">{action}<span class="hint">{words}</span></div> })
    };
    offer.into_any()
}
