//! The languages that questions are read and answered in.

use serde::{Deserialize, Serialize};

use crate::words::is_han;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    /// Chinese when Han characters outnumber Latin words, so that a Chinese name in an English question stays a name.
    pub fn of(question: &str) -> Self {
        let han = question.chars().filter(|&c| is_han(c)).count();
        let words = question.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()).count();
        if han > words { Self::Chinese } else { Self::English }
    }

    /// For HTML's `lang`.
    pub fn tag(self) -> &'static str {
        self.pick("en", "zh-Hans")
    }

    pub(crate) fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}
