//! What can be wrong with definitions, and where.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DefinitionProblem {
    /// The keys and list positions that lead to the field at fault: `["metrics", "revenue", "table"]`.
    pub path: Vec<String>,
    /// From 1. Known once the problem is placed in the text of a file.
    pub line: Option<u64>,
    pub message: String,
}

impl DefinitionProblem {
    pub fn at(path: &[&str], message: impl Into<String>) -> Self {
        Self { path: path.iter().map(|&key| key.to_owned()).collect(), line: None, message: message.into() }
    }
}

impl fmt::Display for DefinitionProblem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.path.join(".")) {
            (Some(line), path) if path.is_empty() => write!(formatter, "line {line}: {}", self.message),
            (Some(line), path) => write!(formatter, "line {line} ({path}): {}", self.message),
            (None, path) if path.is_empty() => formatter.write_str(&self.message),
            (None, path) => write!(formatter, "{path}: {}", self.message),
        }
    }
}

/// Displays one problem a line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", .problems.iter().map(DefinitionProblem::to_string).collect::<Vec<_>>().join("\n"))]
pub struct DefinitionsError {
    pub problems: Vec<DefinitionProblem>,
}
