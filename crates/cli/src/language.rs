//! The language that the command speaks: the question's, or else the locale's.

use std::sync::OnceLock;

use tieout_messages::words;
use tieout_types::{Language, Message};

static LANGUAGE: OnceLock<Language> = OnceLock::new();

pub fn language() -> Language {
    *LANGUAGE.get_or_init(of_locale)
}

/// To be called before anything is said.
pub fn follow_question(question: &str) {
    LANGUAGE.get_or_init(|| Language::of(question));
}

pub fn worded(message: &Message) -> String {
    words(message, language())
}

/// The first variable that is set decides, as in POSIX.
fn of_locale() -> Language {
    let mut locales = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().flat_map(std::env::var);
    match locales.find(|locale| !locale.is_empty()) {
        Some(locale) if locale.starts_with("zh") => Language::Chinese,
        _ => Language::English,
    }
}
