//! Why the guard will not run a query, in a form that serves both a person and a model's repair.

use serde::{Deserialize, Serialize};
use sqlparser::tokenizer::Span;
use tieout_types::{Argument, Failure, FailureKind, Message, ToArgument, message};

pub(crate) type Result<T> = std::result::Result<T, Refusal>;

const MAX_NEAR_MATCHES: usize = 3;
const MAX_VALID_NAMES: usize = 40;
const MAX_QUOTED_CHARACTERS: usize = 80;

/// Found from the SQL text and the allowed schema alone, so it is safe to send to a model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub kind: RefusalKind,
    /// Complete in itself: the cause, the place and the way out.
    pub message: Message,
    pub place: Option<Place>,
    /// Near matches or, failing those, the valid names.
    pub candidates: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusalKind {
    Syntax,
    NotASelect,
    Unsupported,
    UnknownTable,
    UnknownColumn,
    AmbiguousColumn,
    UnknownFunction,
    DeniedColumns,
    Type,
    Invalid,
    TooLarge,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub line: u64,
    pub column: u64,
}

impl Refusal {
    pub(crate) fn new(kind: RefusalKind, message: Message) -> Self {
        Self { kind, message, place: None, candidates: Vec::new() }
    }

    /// `construct` is a piece of SQL, or a message that describes one.
    pub(crate) fn unsupported(construct: impl ToArgument) -> Self {
        let construct = match construct.to_argument() {
            Argument::Text(sql) => Argument::Text(excerpt(sql)),
            described => described,
        };
        Self::new(RefusalKind::Unsupported, message!("sql.unsupported", construct))
    }

    pub(crate) fn invalid(message: Message) -> Self {
        Self::new(RefusalKind::Invalid, message)
    }

    pub(crate) fn mistyped(message: Message) -> Self {
        Self::new(RefusalKind::Type, message)
    }

    pub(crate) fn too_large(what: Message) -> Self {
        Self::new(RefusalKind::TooLarge, message!("sql.too_large", what))
    }

    /// Adds a sentence, usually the way out.
    pub(crate) fn advising(mut self, advice: Message) -> Self {
        self.message = self.message.followed_by(advice);
        self
    }

    /// Sets the place, unless a more exact one is set.
    pub(crate) fn at(mut self, span: Span) -> Self {
        let (line, column) = (span.start.line, span.start.column);
        if self.place.is_some() || line == 0 {
            return self;
        }
        self.place = Some(Place { line, column });
        self.advising(message!("sql.place", line, column))
    }

    /// Offers the valid names that are near `name` or, if none is, all of them.
    pub(crate) fn offering(mut self, name: &str, valid: Vec<String>) -> Self {
        let near = near_matches(name, &valid);
        if !near.is_empty() {
            self.candidates = near;
            let advice = message!("sql.did_you_mean", names = Argument::list(self.candidates.iter()));
            return self.advising(advice);
        }
        if valid.is_empty() {
            return self;
        }
        let has_more = valid.len() > MAX_VALID_NAMES;
        self.candidates = valid.into_iter().take(MAX_VALID_NAMES).collect();
        let names = Argument::list(&self.candidates);
        self.advising(if has_more {
            message!("sql.available_and_more", names)
        } else {
            message!("sql.available", names)
        })
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::new(FailureKind::Refused, refusal.message)
    }
}

/// The names that `name` may be a slip for, best first. Qualifiers and quotes do not count.
pub(crate) fn near_matches(name: &str, valid: &[String]) -> Vec<String> {
    let letters = |name: &str| -> String {
        let last = name.rsplit('.').next().unwrap_or(name);
        last.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(MAX_QUOTED_CHARACTERS).collect()
    };
    let name = letters(name);
    let mut scored: Vec<(f64, &String)> = Vec::new();
    for candidate in valid {
        let other = letters(candidate);
        let score = strsim::normalized_damerau_levenshtein(&name, &other);
        if score >= 0.7 || name.len() >= 4 && other.contains(&name) {
            scored.push((score, candidate));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(MAX_NEAR_MATCHES).map(|(_, candidate)| candidate.clone()).collect()
}

/// A piece of the query, cut to a length that suits a message.
pub(crate) fn excerpt(text: impl std::fmt::Display) -> String {
    let text = text.to_string();
    match text.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// Refuses the first construct that is present, by name.
pub(crate) fn refuse_present(constructs: &[(bool, &dyn ToArgument)]) -> Result<()> {
    match constructs.iter().find(|(present, _)| *present) {
        Some((_, name)) => Err(Refusal::unsupported(name.to_argument())),
        None => Ok(()),
    }
}
