//! A query together with who wrote it, which decides the checks that it needs. Every route ends in one.

use serde::{Deserialize, Serialize};
use tieout_catalog::MetricPlan;

use crate::Route;

/// Boards store these, so a change here needs a migration.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub question: String,
    pub query: Inquiry,
    pub author: Author,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Inquiry {
    Plan(MetricPlan),
    Sql(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Author {
    /// The owner of the numbers, in a saved question.
    Owner,
    /// Code that accounted for every word, or the user's own picks.
    Reader,
    /// Someone who typed or edited SQL.
    Editor,
    Model(Box<ModelWork>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelWork {
    /// The query before any value was matched against the data. This is what is held against the question.
    pub written: Inquiry,
    /// The typed questions that the model saw before this one.
    pub earlier: Vec<String>,
    pub second: SecondQuery,
    pub assumptions: Vec<String>,
    pub summary: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum SecondQuery {
    NotAsked,
    /// Asked for, but none came.
    Missing,
    Written(String),
}

impl Recipe {
    pub(crate) fn new(question: &str, query: Inquiry, author: Author) -> Self {
        Self { question: question.to_owned(), query, author }
    }

    pub(crate) fn route(&self) -> Route {
        match (&self.author, &self.query) {
            (Author::Owner, _) => Route::Saved,
            (Author::Editor | Author::Model(_), Inquiry::Sql(_)) => Route::Sql,
            _ => Route::Metrics,
        }
    }

    pub(crate) fn model_work(&self) -> Option<&ModelWork> {
        match &self.author {
            Author::Model(work) => Some(work),
            _ => None,
        }
    }
}
