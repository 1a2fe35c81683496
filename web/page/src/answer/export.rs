//! Taking an answer elsewhere: to the board, the clipboard, a spreadsheet or a report.

use leptos::prelude::*;

use super::Card;
use crate::app::app;
use crate::browser::{blob, copy, download, now};
use crate::widgets::button;

const LONGEST_NAME: usize = 60;

pub(super) fn buttons(card: &Card) -> Vec<AnyView> {
    let action = |label, act: fn(&Card)| {
        let card = card.clone();
        button("quiet", label, move || act(&card))
    };
    vec![
        pin(card),
        action(t!("page.answer.copy"), |card| {
            copy(&tieout_report::clipboard_text(card.finding()), t!("page.answer.result_copied"));
        }),
        action("CSV".to_owned(), download_csv),
        action(t!("page.answer.report"), |card| {
            download_report(&card.answer.question, &tieout_report::answer_html(&card.answer));
        }),
    ]
}

pub(super) fn download_csv(card: &Card) {
    download(
        &file_name(&card.answer.question, "csv"),
        &blob(tieout_report::csv(card.finding()).as_bytes(), "text/csv"),
    );
}

pub fn download_report(title: &str, html: &str) {
    download(&file_name(title, "html"), &blob(html.as_bytes(), "text/html"));
}

fn pin(card: &Card) -> AnyView {
    let Some(request) = card.answer.again() else { return ().into_any() };
    let (card, pinned) = (card.clone(), request.clone());
    let is_pinned = Memo::new(move |_| app().record.read().board.holds(&pinned));
    let toggle = move |_| match is_pinned.get_untracked() {
        true => app().record.write().board.unpin(&request),
        false => app().record.update(|record| {
            let rows_version = record.rows_version(card.data_version);
            record.board.pin(&card.answer, rows_version, now());
        }),
    };
    let label = move || if is_pinned.get() { t!("page.answer.unpin") } else { t!("page.answer.pin_board") };
    view! { <button type="button" class="quiet" class:pinned=is_pinned on:click=toggle>{label}</button> }.into_any()
}

fn file_name(title: &str, extension: &str) -> String {
    let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join(" ").chars().take(LONGEST_NAME).collect();
    format!("{}.{extension}", if stem.is_empty() { "Tieout" } else { stem.trim_end() })
}
