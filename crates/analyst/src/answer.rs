//! What a question comes to.

use serde::{Deserialize, Serialize};
use tieout_catalog::definitions::Format;
use tieout_catalog::{Grain, Language, MetricPlan};
use tieout_llm::Exchange;
use tieout_protocol::{Check, FailureKind, Rows};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub question: String,
    pub language: Language,
    pub status: Status,
    /// What the user reads first.
    pub sentence: Sentence,
    /// Present when a query ran.
    pub finding: Option<Finding>,
    /// What to click next: the candidates of a clarification, or what can be asked instead.
    pub choices: Vec<Choice>,
    /// Every request that went to the model. Empty means that nothing was sent.
    pub exchanges: Vec<Exchange>,
    pub log: Vec<Step>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Verified,
    Unverified,
    Clarify,
    Declined,
    Error(FailureKind),
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Unverified => "unverified",
            Self::Clarify => "clarify",
            Self::Declined => "declined",
            Self::Error(_) => "error",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub route: Route,
    /// How the question was read, derived by code from what ran.
    pub reading: String,
    /// With its filter values as they are in the data.
    pub plan: Option<MetricPlan>,
    /// Exactly what ran.
    pub sql: String,
    pub rows: Rows,
    /// One for each column of `rows`.
    pub columns: Vec<Presentation>,
    pub currency: Option<String>,
    pub checks: Vec<Check>,
    pub notes: Vec<String>,
    /// In the model's words.
    pub assumptions: Vec<String>,
    pub files: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    Saved,
    Metrics,
    Sql,
}

/// How to show a column of the result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Presentation {
    pub label: String,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// Names a row: a member of a dimension, an id, a plain date.
    Label,
    /// The first day of a week, month, quarter or year.
    Time(Grain),
    Measure(Format),
    /// The difference between two periods.
    Change(Format),
}

/// Text in pieces, so that each figure can point at its cell.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sentence(pub Vec<Piece>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Words(String),
    Cell {
        text: String,
        row: usize,
        column: usize,
    },
    /// Arithmetic that code did on the result, such as counting its rows.
    Computed(String),
}

impl std::fmt::Display for Sentence {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|(Piece::Words(text) | Piece::Cell { text, .. } | Piece::Computed(text))| {
            formatter.write_str(text)
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub request: Ask,
}

/// What can be put to the analyst. Only typed words ever reach a model, since the rest may hold a cell.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Ask {
    /// The user's typed words.
    Typed(String),
    /// Wording from a click or a link, answered without a model.
    Local(String),
    Plan {
        question: String,
        plan: MetricPlan,
    },
    Sql {
        question: String,
        sql: String,
    },
}

/// One step on the way to an answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub stage: Stage,
    pub arguments: String,
    pub rows: Option<usize>,
    pub milliseconds: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Reading,
    AskingModel,
    Repairing,
    MatchingValues,
    Running,
    CrossChecking,
}
