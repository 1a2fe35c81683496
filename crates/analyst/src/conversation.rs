//! What one question leaves behind for the next.

use serde::{Deserialize, Serialize};
use tieout_types::{Answer, Ask, Catalog, FailureKind, LogEntry, Pipeline, Status};

const QUESTIONS_REMEMBERED: usize = 3;

/// Stored with its workspace: a new field needs a default, and none is renamed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    pub(crate) asked: u64,
    /// All that a model is told of earlier turns. How they were answered may depend on the data, so that stays here.
    pub(crate) typed: Vec<String>,
    /// What a follow-up changes.
    #[serde(with = "tieout_types::stored")]
    pub(crate) last_plan: Option<Pipeline>,
    /// For "How did you do that?".
    pub(crate) last_work: Option<Work>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Work {
    pub reading: String,
    #[serde(with = "tieout_types::stored")]
    pub status: Status,
    pub requests: usize,
    #[serde(with = "tieout_types::stored")]
    pub log: Vec<LogEntry>,
}

impl Conversation {
    pub(crate) fn record(&mut self, ask: &Ask, answer: &Answer, catalog: &Catalog) {
        self.asked = answer.id;
        match ask {
            _ if answer.status == Status::Error(FailureKind::Question) => {}
            Ask::Typed(question) => self.remember(question),
            Ask::Local(question) if is_owners_wording(question, catalog) => self.remember(question),
            // A choice between values still answers the question that was typed.
            Ask::Recipe(recipe) if self.typed.last() == Some(&recipe.question) => {}
            // Its wording may hold a cell, and what was typed before it is no longer the context.
            _ => self.typed.clear(),
        }
        if let Some(finding) = &answer.finding {
            self.last_plan = finding.plan.clone();
            self.last_work = Some(Work {
                reading: finding.reading.clone(),
                status: answer.status,
                requests: answer.exchanges.len(),
                log: answer.log.clone(),
            });
        }
    }

    /// Questions that are still being answered come between, so what is remembered is not what a follow-up means.
    pub(crate) fn pass_over(&mut self, unfinished: u64) {
        if unfinished > 0 {
            *self = Self { asked: self.asked + unfinished, ..Self::default() };
        }
    }

    fn remember(&mut self, question: &str) {
        self.typed.push(question.trim().to_owned());
        self.typed.drain(..self.typed.len().saturating_sub(QUESTIONS_REMEMBERED));
    }
}

fn is_owners_wording(question: &str, catalog: &Catalog) -> bool {
    !catalog.drafted && catalog.definitions.suggested.iter().any(|suggested| suggested == question)
}
