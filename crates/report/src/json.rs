//! Results as `--json` prints them and the page downloads them.

use serde_json::{Value, json};
use tieout_messages::raw_rows;
use tieout_types::{Answer, GoldenOutcome, Rows, Score, Split};

pub fn rows_json(rows: &Rows) -> Value {
    let columns: Vec<_> = rows.columns.iter().map(|column| &column.name).collect();
    json!({"columns": columns, "rows": raw_rows(&rows.rows), "truncated": rows.truncated})
}

pub fn answer_json(answer: &Answer) -> Value {
    let finding = answer.finding.as_ref();
    let rows = rows_json(finding.map_or(&Rows::default(), |finding| &finding.rows));
    json!({
        "status": answer.status.name(),
        "route": finding.map(|finding| finding.route),
        "text": answer.sentence.to_string(),
        "reading": finding.map(|finding| &finding.reading),
        "sql": finding.map(|finding| &finding.sql),
        "columns": rows["columns"],
        "rows": rows["rows"],
        "truncated": rows["truncated"],
        "checks": finding.map_or(&[][..], |finding| &finding.checks),
        "notes": finding.map_or(&[][..], |finding| &finding.notes),
        "assumptions": finding.map_or(&[][..], |finding| &finding.assumptions),
        "choices": answer.choices.iter().map(|choice| &choice.label).collect::<Vec<_>>(),
        "requests": answer.exchanges,
        "tokens": answer.usage(),
        "log": answer.log,
    })
}

/// One planner's evaluation.
pub fn run_json(name: &str, outcomes: &[GoldenOutcome]) -> Value {
    let of_split = |split| Score::of(outcomes.iter().filter(|outcome| outcome.split == split));
    let question = |outcome: &GoldenOutcome| {
        json!({
            "id": outcome.id,
            "split": outcome.split,
            "verdict": outcome.verdict,
            "milliseconds": outcome.milliseconds,
            "answer": answer_json(&outcome.answer),
        })
    };
    json!({
        "planner": name,
        "score": Score::of(outcomes),
        "dev": of_split(Split::Dev),
        "held_out": of_split(Split::HeldOut),
        "questions": outcomes.iter().map(question).collect::<Vec<_>>(),
    })
}
