//! What can be wrong with definitions, and where.

use serde::{Deserialize, Serialize};

use crate::{Argument, Message, message};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DefinitionProblem {
    /// The keys and list positions that lead to the field at fault: `["metrics", "revenue", "table"]`.
    pub path: Vec<String>,
    /// From 1. Known once the problem is placed in the text of a file.
    pub line: Option<u64>,
    pub message: Message,
}

impl DefinitionProblem {
    pub fn at(path: &[&str], message: Message) -> Self {
        Self { path: path.iter().map(|&key| key.to_owned()).collect(), line: None, message }
    }

    /// The message after its line and path.
    pub fn with_place(&self) -> Message {
        let cause = self.message.clone();
        match (self.line, self.path.join(".")) {
            (Some(line), path) if path.is_empty() => message!("yaml.at_line", line, cause),
            (Some(line), path) => message!("yaml.at_line_and_path", line, path, cause),
            (None, path) if path.is_empty() => cause,
            (None, place) => message!("common.at", place, cause),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DefinitionsError {
    pub problems: Vec<DefinitionProblem>,
}

impl DefinitionsError {
    /// One problem a line.
    pub fn message(&self) -> Message {
        message!("common.lines", lines = Argument::list(self.problems.iter().map(DefinitionProblem::with_place)))
    }
}
