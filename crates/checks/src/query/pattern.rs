//! A search for one piece of text within a column's cells.

use tieout_sql::function::ScalarFunction::{Contains, EndsWith, Like, StartsWith};

use super::{Op, Term};

#[derive(Debug, Clone, PartialEq)]
pub struct Pattern {
    pub table: String,
    pub column: String,
    /// It has no wildcard.
    pub text: String,
    /// Anything may come before the text.
    pub is_open_before: bool,
    pub is_open_after: bool,
    pub ignores_case: bool,
}

impl Pattern {
    pub(super) fn of(term: &Term) -> Option<Self> {
        let Term::Call(Op::Scalar(function), operands) = term else { return None };
        let [subject, sought] = &operands[..] else { return None };
        let (field, sought) = (subject.as_field()?, sought.as_text()?);
        let (text, is_open_before, is_open_after) = match function {
            Like { .. } => (sought.trim_matches('%'), sought.starts_with('%'), sought.ends_with('%')),
            Contains => (sought, true, true),
            StartsWith => (sought, false, true),
            EndsWith => (sought, true, false),
            _ => return None,
        };
        (!text.is_empty() && !text.contains('%')).then(|| Self {
            table: field.table.clone(),
            column: field.column.clone(),
            text: text.to_owned(),
            is_open_before,
            is_open_after,
            ignores_case: matches!(function, Like { ignore_case: true, .. }) || subject != subject.bare(),
        })
    }

    /// As the right side of LIKE.
    pub fn with_wildcards(&self) -> String {
        let wildcard = |is_open: bool| if is_open { "%" } else { "" };
        [wildcard(self.is_open_before), &self.text, wildcard(self.is_open_after)].concat()
    }
}
