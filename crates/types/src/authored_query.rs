//! A query together with who wrote it, which decides the checks that it needs. Every route ends in one.

use serde::{Deserialize, Serialize};

use crate::{Pipeline, Route};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AuthoredQuery {
    pub question: String,
    pub query: PlanOrSql,
    pub author: Author,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum PlanOrSql {
    Plan(Pipeline),
    Sql(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Author {
    /// The owner of the numbers, in a saved question.
    Owner,
    /// Code that accounted for every word, or the user's own picks.
    Reader,
    /// The reader, on assumptions that these sentences name. A pin must not lose them.
    ReaderAssuming(Vec<String>),
    /// Someone who typed or edited SQL.
    Editor,
    Model(Box<ModelWork>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelWork {
    /// The query before any value was matched against the data. This is what is held against the question.
    pub written: PlanOrSql,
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

impl AuthoredQuery {
    pub fn new(question: &str, query: PlanOrSql, author: Author) -> Self {
        Self { question: question.to_owned(), query, author }
    }

    pub fn route(&self) -> Route {
        match (&self.author, &self.query) {
            (Author::Owner, _) => Route::Saved,
            (Author::Editor | Author::Model(_), PlanOrSql::Sql(_)) => Route::Sql,
            _ => Route::Metrics,
        }
    }

    pub fn model_work(&self) -> Option<&ModelWork> {
        match &self.author {
            Author::Model(work) => Some(work),
            _ => None,
        }
    }
}
