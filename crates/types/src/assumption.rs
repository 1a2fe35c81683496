//! What an answer rests on that nobody has confirmed, and how a click settles it.

use serde::{Deserialize, Serialize};

use crate::Choice;

/// It fails the `meaning` check.
#[derive(Debug, Clone, PartialEq)]
pub struct Assumption {
    /// A sentence that names it, in the answer's language.
    pub words: String,
    /// The one that confirms it, then the other readings, the likeliest first.
    pub choices: Vec<Choice>,
}

/// A change to one field of the definitions. It is stored, so its shape stays.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Amendment {
    /// The keys that lead to the field, as in `semantic.yaml`: `["words", "takings"]`.
    pub path: Vec<String>,
    /// Null removes the field.
    pub value: serde_json::Value,
}
