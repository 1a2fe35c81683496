//! From a question to an answer: routes, repairs, checks, the sentence and the log.
//!
//! ```text
//! Ask ──route──► saved question, reader or model ──► Recipe ──run──► Finding ──► sentence ──► Answer
//! ```

mod analyst;
mod answer;
mod compare;
mod consult;
mod conversation;
mod evaluate;
mod explain;
mod format;
mod hints;
mod json;
mod literals;
mod patterns;
mod present;
mod recipe;
mod review;
mod route;
mod run;
mod sanity;
mod second_query;
mod sentence;
mod why;

pub use analyst::{Analyst, Observer, Options, Planner};
pub use answer::*;
pub use conversation::Conversation;
pub use evaluate::{Golden, GoldenQuestion, Outcome, Score, Split, Verdict, evaluate};
pub use format::{format_cell, raw_cell, raw_rows};
pub use json::{answer_json, rows_json, run_json};
pub use recipe::{Author, Inquiry, ModelWork, Recipe, SecondQuery};
