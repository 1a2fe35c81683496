//! What reading a question can come to.

use tieout_types::{EditProposal, MetricPlan};

#[derive(Debug, Clone, PartialEq)]
pub enum Reading {
    /// It compiles, and its values are as the data writes them. Since it holds cells, no model may see it.
    Plan {
        plan: MetricPlan,
        notes: Vec<String>,
    },
    /// A position in `Definitions::saved`. It is `stale` when a definition under it changed after its approval.
    Saved {
        index: usize,
        stale: bool,
    },
    /// "What data do I have?"
    Overview,
    /// "How did you do that?"
    How,
    Edit(EditProposal),
    /// Understood but for one choice, which is the user's to make.
    Clarify(Reply),
    /// Understood, and not something that these definitions or any model should answer.
    Decline(Reply),
    /// Some words were not accounted for. A model may do better; without one, this is the reply.
    Unread(Reply),
}

/// Words for the user in place of an answer. They may quote cells.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    /// The candidates, or what can be asked instead.
    pub choices: Vec<Choice>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub label: String,
    pub next: Next,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    /// To be passed through `match_values` and run.
    Plan(Box<MetricPlan>),
    /// To be read.
    Wording(String),
}

impl Choice {
    pub(crate) fn plan(label: String, plan: MetricPlan) -> Self {
        Self { label, next: Next::Plan(Box::new(plan)) }
    }
}
