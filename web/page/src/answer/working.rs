//! What is folded away under an answer: its checks, assumptions, SQL, requests and files.

use leptos::prelude::*;
use tieout_report::{check_outcome, check_title};
use tieout_types::endpoint::Exchange;
use tieout_types::{Answer, Ask, Check, Finding};

use super::list;
use crate::ask::{ask, request_view};
use crate::browser::{focus, grouped, new_id};
use crate::model::host_of;
use crate::preferences::language;
use crate::widgets::button;

pub fn folds(answer: &Answer) -> Vec<AnyView> {
    let mut folds = Vec::new();
    if let Some(finding) = &answer.finding {
        folds.push(checks(&finding.checks));
        if !finding.assumptions.is_empty() {
            let caution = t!("page.answer.models_own_words_which");
            let body = view! { <p class="hint">{caution}</p>{list("notes", finding.assumptions.clone())} };
            folds.push(fold(t!("page.answer.assumptions"), body.into_any()));
        }
        folds.push(fold("SQL".to_owned(), sql(finding)));
        if !finding.files.is_empty() {
            folds.push(fold(t!("page.answer.files"), list("files row plain", finding.files.clone())));
        }
    }
    folds.push(requests(answer));
    folds
}

fn fold(title: String, body: AnyView) -> AnyView {
    view! { <details class="fold"><summary>{title}</summary><div class="stack">{body}</div></details> }.into_any()
}

fn checks(checks: &[Check]) -> AnyView {
    let (passed, all) = (checks.iter().filter(|check| check.passed == Some(true)).count(), checks.len());
    let item = |check: &Check| {
        let (class, mark, outcome) = check_outcome(check, language());
        view! {
            <li class=class>
                <span role="img" aria-label=outcome>{mark}</span>
                <b>{check_title(check.name, language())}</b>
                <span>{check.detail.clone()}</span>
            </li>
        }
    };
    let body = view! { <ul class="checks plain">{checks.iter().map(item).collect_view()}</ul> };
    fold(t!("page.answer.checks_passed_all", passed, all), body.into_any())
}

fn sql(finding: &Finding) -> AnyView {
    let (ran, id) = (StoredValue::new(finding.sql.clone()), StoredValue::new(new_id()));
    let (is_editing, edited) = (RwSignal::new(false), RwSignal::new(finding.sql.clone()));
    let edit = move || {
        is_editing.set(true);
        request_animation_frame(move || id.try_with_value(|id| focus(id)).unwrap_or_default());
    };
    let run = move || ask(Ask::Sql { question: t!("page.answer.edited_sql"), sql: edited.get_untracked() });
    let view = move || match is_editing.get() {
        false => view! {
            <pre>{ran.get_value()}</pre>
            <div class="row">{button("", t!("page.answer.edit_sql"), edit)}</div>
        }
        .into_any(),
        true => view! {
            <textarea
                id=id.get_value() class="sql" aria-label="SQL" spellcheck="false"
                rows=ran.read_value().lines().count().clamp(4, 24) + 1
                prop:value=edited on:input=move |event| edited.set(event_target_value(&event))
            ></textarea>
            <div class="row">
                {button("primary", t!("page.answer.run"), run)}
                <span class="hint">{t!("page.answer.passes_same_guard_can")}</span>
            </div>
        }
        .into_any(),
    };
    view.into_any()
}

fn requests(answer: &Answer) -> AnyView {
    let count = answer.exchanges.len();
    if count == 0 {
        return view! { <span class="unsent">{t!("page.answer.sent_nothing")}</span> }.into_any();
    }
    let usage = answer.usage();
    let [input, cached, output] = [usage.input, usage.cached, usage.output].map(|tokens| grouped(tokens as usize));
    let tokens = match usage.input + usage.output {
        0 => t!("page.answer.endpoint_reported_no_token"),
        _ => t!("page.answer.tokens_from_cache_out", input, cached, output),
    };
    let exchange = |(exchange, number): (&Exchange, usize)| {
        let host = host_of(&exchange.url);
        let reply = exchange.reply.clone().map(|reply| {
            view! { <details><summary class="hint">{t!("page.answer.the_reply")}</summary><pre tabindex="0">{reply}</pre></details> }
        });
        view! { <div class="exchange stack"><b>{t!("page.answer.request_number_host", number, host)}</b>{request_view(exchange)}{reply}</div> }
    };
    let title = t!("page.answer.sent_requests", count);
    let body = view! { <p class="hint">{tokens}</p>{answer.exchanges.iter().zip(1..).map(exchange).collect_view()} };
    fold(title, body.into_any())
}
