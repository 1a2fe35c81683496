//! Saving an answer as an approved question, and approving it again after a definition under it has changed.

use leptos::prelude::*;
use tieout_types::calls::ApproveQuestion;
use tieout_types::definitions::SavedQuestion;
use tieout_types::{Answer, Catalog, Failure, Route, same_name};

use super::entry::{Entry, Section};
use super::{amend_in, current_catalog};
use crate::app::{Tone, app};
use crate::data::{attempt, warning};
use crate::widgets::{button, dialog, field};
use crate::workers::call;
use crate::workspace::Transaction;

pub fn save_button(answer: &Answer) -> AnyView {
    let Some(finding) = answer.finding.as_ref().filter(|finding| finding.route != Route::Saved) else {
        return ().into_any();
    };
    let sql = finding.plan.is_none().then(|| finding.sql.clone());
    let saved = SavedQuestion {
        question: answer.question.clone(),
        plan: finding.plan.clone(),
        sql,
        ..SavedQuestion::default()
    };
    let (open, reading) = (RwSignal::new(false), finding.reading.clone());
    let body = move || {
        let saved = RwSignal::new(saved.clone());
        let submit = move |event: leptos::ev::SubmitEvent| {
            event.prevent_default();
            open.set(false);
            attempt(approve(saved.get_untracked()));
        };
        let typed = move |event| saved.write().question = event_target_value(&event);
        let wording =
            view! { <input type="text" required value=saved.read_untracked().question.clone() on:input=typed /> };
        let hint = t!("page.definitions.from_now_wording_answered");
        view! {
            <form class="stack" on:submit=submit>
                {field(t!("page.definitions.wording"), wording.into_any())}
                <p class="note">{reading.clone()}</p>
                <p class="hint">{hint}</p>
                <div class="row"><button type="submit" class="primary">{t!("page.definitions.save")}</button></div>
            </form>
        }
        .into_any()
    };
    let label = t!("page.definitions.save_answer");
    view! { {button("quiet", label.clone(), move || open.set(true))} {dialog(label, open, body)} }.into_any()
}

/// For a saved question whose approval has lapsed.
pub fn lapse(entry: &Entry, catalog: &Catalog, lapsed: LocalResource<Result<Vec<usize>, Failure>>) -> Option<AnyView> {
    let place = entry.place.filter(|_| entry.section == Section::Saved)?;
    let saved = catalog.definitions.saved.get(place)?.clone();
    let notice = move || {
        let saved = lapsed.get()?.ok()?.contains(&place).then(|| saved.clone())?;
        let again = button("", t!("page.definitions.approve_again"), move || attempt(approve(saved.clone())));
        Some(warning(t!("page.definitions.definition_under_answer_has"), Some(again)))
    };
    Some(notice.into_any())
}

async fn approve(mut saved: SavedQuestion) -> Result<(), Failure> {
    let transaction = Transaction::begin().await;
    let Some(catalog) = current_catalog() else { return Ok(()) };
    saved.approved = Some(call(ApproveQuestion { saved: saved.clone(), catalog }).await?);
    amend_in(transaction, |definitions| {
        match definitions.saved.iter_mut().find(|earlier| same_name(earlier.question.trim(), saved.question.trim())) {
            Some(earlier) => *earlier = SavedQuestion { also: std::mem::take(&mut earlier.also), ..saved },
            None => definitions.saved.push(saved),
        }
    })
    .await?;
    app().tell(Tone::Good, t!("page.definitions.question_saved"));
    Ok(())
}
