//! Each line of a catalogue is `code = template`. A template with a space at either end stands in backticks.

use std::collections::HashMap;
use std::sync::LazyLock;

use tieout_types::Language;

type Catalogue = LazyLock<HashMap<&'static str, &'static str>>;

// Joined by build.rs, so that a new area's file needs no code.
static ENGLISH: Catalogue = LazyLock::new(|| parse(include_str!(concat!(env!("OUT_DIR"), "/en.txt"))));
static CHINESE: Catalogue = LazyLock::new(|| parse(include_str!(concat!(env!("OUT_DIR"), "/zh.txt"))));

/// A code that this release does not know stands for itself.
pub fn template(code: &str, language: Language) -> &str {
    let catalogue = match language {
        Language::English => &ENGLISH,
        Language::Chinese => &CHINESE,
    };
    catalogue.get(code).copied().unwrap_or(code)
}

fn parse(text: &str) -> HashMap<&str, &str> {
    let entries = text.lines().filter_map(|line| line.split_once(" = "));
    entries.map(|(code, template)| (code, unquoted(template).unwrap_or(template))).collect()
}

fn unquoted(template: &str) -> Option<&str> {
    template.strip_prefix('`')?.strip_suffix('`').filter(|inner| !inner.contains('`'))
}
