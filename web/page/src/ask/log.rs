//! The conversation's log as JSON Lines: one line for each step of each question, and one for its outcome.

use leptos::prelude::*;
use serde_json::json;
use tieout_types::Answer;

use super::turn::{State, Turn};
use crate::app::app;
use crate::browser::{blob, download};

pub fn export() {
    let record = app().record.get_untracked();
    app().spawn(async move {
        let mut text = String::new();
        for part in &record.turns {
            if let Some(State::Finished { answer, .. }) = Turn::read(part).await.map(|turn| turn.state.get_untracked())
            {
                text.extend(lines(&part.id, &answer).map(|line| format!("{line}\n")));
            }
        }
        download(&format!("{} log.jsonl", record.name), &blob(text.as_bytes(), "application/jsonl"));
    });
}

fn lines(id: &str, answer: &Answer) -> impl Iterator<Item = serde_json::Value> {
    let steps = answer.log.iter().map(move |step| {
        json!({"id": id, "step": step.stage, "arguments": step.arguments, "rows": step.rows, "milliseconds": step.milliseconds})
    });
    let outcome = json!({
        "id": id,
        "step": "answer",
        "question": answer.question,
        "status": answer.status.name(),
        "route": answer.finding.as_ref().map(|finding| finding.route),
        "requests": answer.exchanges.len(),
    });
    steps.chain([outcome])
}
