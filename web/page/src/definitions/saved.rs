//! Saving an answer as an approved question, and approving it again after a definition under it has changed.

use leptos::prelude::*;
use tieout_analyst::{Answer, Route};
use tieout_catalog::definitions::SavedQuestion;
use tieout_catalog::{Catalog, same_name};
use tieout_protocol::Failure;

use super::entry::{Entry, Section};
use super::{amend, current_catalog};
use crate::app::{Tone, app};
use crate::data::{attempt, warning};
use crate::widgets::{button, dialog, field};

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
        let hint = t!(
            "From now on this wording is answered this way, on the data of the day and with no model. It becomes part of the definitions, and saving accepts them if they are a draft.",
            "今后这个问法都按此方式、用当时的数据回答，无需模型。它将成为定义的一部分；若定义仍是草稿，保存即视为接受。"
        );
        view! {
            <form class="stack" on:submit=submit>
                {field(t!("Wording", "问法"), wording.into_any())}
                <p class="note">{reading.clone()}</p>
                <p class="hint">{hint}</p>
                <div class="row"><button type="submit" class="primary">{t!("Save", "保存")}</button></div>
            </form>
        }
        .into_any()
    };
    let label = t!("Save this answer", "保存此回答");
    view! { {button("quiet", label.clone(), move || open.set(true))} {dialog(label, open, body)} }.into_any()
}

/// For a saved question whose approval has lapsed.
pub fn lapse(entry: &Entry, catalog: &Catalog) -> Option<AnyView> {
    let saved = catalog.definitions.saved.get(entry.place.filter(|_| entry.section == Section::Saved)?)?.clone();
    let words = t!(
        "A definition under this answer has changed, so it needs a look.",
        "此回答所依据的定义已改变，因此需要复核。"
    );
    tieout_bridge::is_stale(&saved, catalog).then(|| {
        warning(words, Some(button("", t!("Approve again", "重新认可"), move || attempt(approve(saved.clone())))))
    })
}

async fn approve(mut saved: SavedQuestion) -> Result<(), Failure> {
    amend(|definitions| {
        saved.approved = current_catalog().map(|catalog| tieout_bridge::approval(&saved, &catalog));
        match definitions.saved.iter_mut().find(|earlier| same_name(earlier.question.trim(), saved.question.trim())) {
            Some(earlier) => *earlier = SavedQuestion { also: std::mem::take(&mut earlier.also), ..saved },
            None => definitions.saved.push(saved),
        }
    })
    .await?;
    app().tell(Tone::Good, t!("The question is saved.", "问题已保存。"));
    Ok(())
}
