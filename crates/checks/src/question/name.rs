//! Whether a word of the question refers to a table or column, whose names run words together and abbreviate them:
//! `o_orderpriority`, `custJoinDate`, `tot_amt`.

use tieout_types::words::{TokenKind, tokenize};

use super::lexicon::stem;
use super::{Cue, Word};

/// Words that people use for one another, in a question or as a header.
const KINDRED: [&str; 11] = [
    "gender sex",
    "stock inventory hand",
    "revenue sale amount total price value cost spend spent paid money income turnover subtotal expensive cheap fee principal",
    "quantity qty unit volume sold",
    "customer client buyer user member people person patient",
    "product item sku part article good",
    "country nation",
    "supplier vendor",
    "category type kind class group",
    "date time day when timestamp ts dt created",
    "rating score star",
];

pub(crate) struct Name {
    /// Each with its stem.
    words: Vec<(String, String)>,
    written: String,
}

impl Name {
    pub fn new(name: &str) -> Self {
        let mut spaced = String::new();
        for (c, before) in name.chars().zip(" ".chars().chain(name.chars())) {
            spaced.extend((c.is_uppercase() && before.is_lowercase()).then_some(' '));
            spaced.push(c);
        }
        let mut words: Vec<String> = Vec::new();
        let mut in_han = false;
        for token in tokenize(&spaced).into_iter().filter(|token| token.kind != TokenKind::Mark) {
            match words.last_mut() {
                Some(run) if in_han && token.kind == TokenKind::Han => run.push_str(&token.text),
                _ => words.push(token.text),
            }
            in_han = token.kind == TokenKind::Han;
        }
        Self {
            words: words.into_iter().map(|word| (stem(&word), word)).map(|(stem, word)| (word, stem)).collect(),
            written: name.to_owned(),
        }
    }

    /// A column's name without what only repeats its table's, unless nothing else is left.
    pub fn of_column(column: &str, table: &str) -> Self {
        let (whole, table) = (Self::new(column), Self::new(table));
        let own = whole.words.iter().filter_map(|(word, word_stem)| {
            let repeats = table.words.iter().any(|(other, stem)| stem == word_stem || other.starts_with(word.as_str()));
            let rest = table.words.iter().find_map(|(_, stem)| {
                word.strip_prefix(stem.as_str()).filter(|rest| rest.len() >= 3 && stem.len() >= 3)
            });
            let word = rest.unwrap_or(word);
            (!repeats && word.len() > 2).then(|| (word.to_owned(), stem(word)))
        });
        let words: Vec<(String, String)> = own.collect();
        if words.is_empty() { whole } else { Self { words, ..whole } }
    }

    /// The word is one of the name's, in any inflection.
    pub fn has(&self, word: &Word) -> bool {
        self.words.iter().any(|(own, stem)| *stem == word.stem || word.text.strip_suffix('s') == Some(own))
    }

    /// The word is the whole name, but for a short prefix.
    pub fn is(&self, word: &Word) -> bool {
        self.has(word) && self.words.iter().all(|(own, stem)| *stem == word.stem || own.len() <= 2)
    }

    /// The word is in the name, or the name abbreviates it.
    pub fn suggests(&self, word: &Word) -> bool {
        if word.kind == TokenKind::Han {
            return self
                .words
                .iter()
                .any(|(own, _)| *own == word.text || word.pairs.iter().any(|pair| own.contains(pair)));
        }
        let root = word.stem.trim_end_matches(['i', 'e']);
        let is_in = |own: &str| match root.len() {
            0..=2 => false,
            3 => own.starts_with(root) || own.ends_with(root) || own.ends_with(word.stem.as_str()),
            _ => own.contains(root),
        };
        self.has(word) || self.words.iter().any(|(own, _)| is_in(own) || abbreviates(own, &word.text))
    }

    /// As `suggests`, or through a word of like meaning.
    pub fn evokes(&self, word: &Word) -> bool {
        let kin = KINDRED.iter().filter(|kin| {
            kin.split(' ').any(|other| other.chars().next() == word.text.chars().next() && stem(other) == word.stem)
        });
        let is_own =
            |other: &str| self.words.iter().any(|(own, _)| own == other || other.len() > 3 && own.contains(other));
        self.suggests(word) || kin.flat_map(|kin| kin.split(' ')).any(is_own) || self.is_short_for(word)
    }

    /// The word is one of the name's, or what one of them is the usual abbreviation of.
    pub fn spells(&self, word: &Word) -> bool {
        self.has(word) || word.kind == TokenKind::Han && self.suggests(word) || self.is_short_for(word)
    }

    fn is_short_for(&self, word: &Word) -> bool {
        let is_long_form = |long: &str| stem(long) == word.stem && !self.written.to_lowercase().contains(long);
        !word.has(&[Cue::Count]) && tieout_headers::spell_out(&self.written).split(' ').any(is_long_form)
    }

    /// As `ship_city` and `city` do.
    pub fn ends_like(&self, other: &Self) -> bool {
        self.words.last() == other.words.last()
    }

    /// As in the values `not specified` and `unpaid`.
    pub fn has_negation(&self) -> bool {
        self.words
            .iter()
            .any(|(word, _)| ["no", "un", "in", "未", "不", "无"].iter().any(|prefix| word.starts_with(prefix)))
    }

    /// It says which thing a row is, and nothing about it.
    pub fn is_identity(&self) -> bool {
        let endings = [
            "id", "key", "name", "title", "code", "number", "no", "ref", "sku", "symbol", "email", "名称", "编号",
            "姓名",
        ];
        self.words.last().is_some_and(|(last, _)| endings.iter().any(|ending| last.ends_with(ending)))
    }
}

/// `cust` or `custid` for "customer", `qty` for "quantity".
fn abbreviates(short: &str, word: &str) -> bool {
    let short = ["id", "key"]
        .iter()
        .find_map(|ending| short.strip_suffix(ending).filter(|rest| rest.len() >= 3))
        .unwrap_or(short);
    let has_vowels = short.chars().skip(1).any(|c| "aeiou".contains(c));
    short.len() >= 3 && (word.starts_with(short) || !has_vowels && is_shortening(short, word))
}

/// The same first letter, and the rest in order.
pub(crate) fn is_shortening(short: &str, word: &str) -> bool {
    let mut letters = word.chars();
    short.chars().next() == word.chars().next() && short.chars().all(|c| letters.any(|letter| letter == c))
}
