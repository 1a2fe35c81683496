//! The card that shows one answer.

use std::sync::Arc;

use leptos::prelude::*;
use tieout_analyst::{Answer, Choice, Finding, format_cell};

use crate::ask::ask;
use crate::widgets::button;

pub fn answer_card(answer: Arc<Answer>, actions: AnyView) -> AnyView {
    let choice = |Choice { label, request }| button("chip", label, move || ask(request.clone()));
    view! {
        <div class="card stack" data-status=answer.status.name()>
            <p>{answer.sentence.to_string()}</p>
            {answer.finding.as_ref().map(|finding| details(finding, &answer))}
            <div class="row">{answer.choices.iter().cloned().map(choice).collect_view()} {actions}</div>
        </div>
    }
    .into_any()
}

fn details(finding: &Finding, answer: &Answer) -> AnyView {
    let header = finding.columns.iter().map(|column| view! { <th>{column.label.clone()}</th> }).collect_view();
    let rows = finding.rows.rows.iter().take(100).map(|row| {
        let cells = row.iter().zip(&finding.columns);
        let texts =
            cells.map(|(cell, column)| format_cell(cell, column.role, finding.currency.as_deref(), answer.language));
        view! { <tr>{texts.map(|text| view! { <td>{text}</td> }).collect_view()}</tr> }
    });
    view! {
        <p class="hint">{finding.reading.clone()}</p>
        <div class="scroll"><table><tr>{header}</tr>{rows.collect_view()}</table></div>
        <ul>{finding.checks.iter().map(|check| view! { <li>{check.detail.clone()}</li> }).collect_view()}</ul>
        <pre>{finding.sql.clone()}</pre>
    }
    .into_any()
}
