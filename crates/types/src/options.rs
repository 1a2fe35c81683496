//! How a question is to be answered.

use serde::{Deserialize, Serialize};

use crate::{DEFAULT_MAX_ROWS, Language};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct AskOptions {
    pub planner: Planner,
    /// Asks for a second query, without which a model's SQL is never verified.
    pub cross_check: bool,
    pub max_rows: usize,
    /// When false, a question that needs the model comes back with its request in `Answer::pending`.
    pub send: bool,
    /// Without one, the answer is in the question's language.
    pub language: Option<Language>,
}

impl Default for AskOptions {
    fn default() -> Self {
        Self { planner: Planner::Auto, cross_check: true, max_rows: DEFAULT_MAX_ROWS, send: true, language: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Planner {
    Auto,
    /// Calls no model.
    Builtin,
    /// Skips saved questions and the reader.
    Model,
}

impl std::str::FromStr for Planner {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "auto" => Ok(Self::Auto),
            "builtin" => Ok(Self::Builtin),
            "model" => Ok(Self::Model),
            _ => Err("Choose auto, builtin or model."),
        }
    }
}
