//! Looks a phrase up among a column's values.

use tieout_types::words::is_han;
use tieout_types::{Failure, FailureKind, Matches, Query, ValueSearch};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Session;
use super::download::cell_text;

const MOST_OFFERED: usize = 8;

impl Session {
    pub(super) fn search(&self, search: &ValueSearch) -> Result<Vec<Matches>, Failure> {
        let sql = format!("SELECT DISTINCT * FROM (\n{}\n) AS candidates", search.sql);
        let rows = match self.query(&Query::unaudited(sql, i32::MAX as usize)) {
            // One undecided column must not stop a word from being looked up in the others.
            Err(failure) if failure.kind == FailureKind::Undecided => Vec::new(),
            result => result?.rows.rows,
        };
        let values = rows.iter().filter_map(|row| row.first()).map(cell_text).filter(|text| !text.is_empty());
        Ok(matches(values, &search.phrases))
    }
}

fn matches(values: impl Iterator<Item = String>, phrases: &[String]) -> Vec<Matches> {
    let phrases: Vec<Folded> = phrases.iter().map(|phrase| Folded::new(phrase)).collect();
    let mut found = vec![Vec::new(); phrases.len()];
    for value in values {
        let folded = Folded::new(&value);
        for (phrase, found) in phrases.iter().zip(&mut found) {
            found.extend(phrase.likeness(&folded).map(|likeness| (likeness, value.len(), value.clone())));
        }
    }
    let rank = |mut found: Vec<(Likeness, usize, String)>| {
        found.sort_unstable();
        let mut matches = Matches::default();
        for (likeness, _, value) in found {
            match likeness {
                // A filter takes in every spelling, so none of these may be left out.
                Likeness::Same => matches.same.push(value),
                Likeness::Partial if matches.partial.len() < MOST_OFFERED => matches.partial.push(value),
                Likeness::Near(_) if matches.near.len() < MOST_OFFERED => matches.near.push(value),
                _ => {}
            }
        }
        matches
    };
    found.into_iter().map(rank).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    Partial,
    Near(usize),
}

/// Text without case or accents.
pub struct Folded {
    /// Without its spaces too.
    compact: String,
    /// Its words, with a space between them and at both ends. `500ml` is two words, and so is `上海`.
    spaced: String,
}

impl Folded {
    pub fn new(text: &str) -> Self {
        let lower = if text.is_ascii() { text.to_ascii_lowercase() } else { without_accents(text).to_lowercase() };
        let (mut compact, mut spaced) = (String::with_capacity(lower.len()), String::with_capacity(lower.len() + 4));
        let mut previous = ' ';
        for letter in lower.chars() {
            // "1 12" is not "11 2".
            let parts_digits =
                letter.is_ascii_digit() && previous.is_whitespace() && compact.ends_with(|c: char| c.is_ascii_digit());
            compact.extend(parts_digits.then_some(' '));
            compact.extend(Some(letter).filter(|letter| !letter.is_whitespace()));
            if letter.is_alphanumeric() {
                let starts_word = !previous.is_alphanumeric() || previous.is_numeric() != letter.is_numeric();
                spaced.extend((starts_word || is_han(letter) || is_han(previous)).then_some(' '));
                spaced.push(letter);
            }
            previous = letter;
        }
        spaced.push(' ');
        Self { compact, spaced }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.compact == other.compact
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.spaced.split_ascii_whitespace()
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.spaced.contains(word) && self.words().any(|own| own == word)
    }

    fn likeness(&self, value: &Self) -> Option<Likeness> {
        if self.is_same(value) {
            return Some(Likeness::Same);
        }
        if self.words().next().is_some() && self.words().all(|word| value.has_word(word)) {
            return Some(Likeness::Partial);
        }
        // Another number is another thing, not a slip.
        let slips = match self.compact.chars().filter(|letter| letter.is_alphabetic()).count() {
            0..4 => return None,
            4..8 => 1,
            _ => 2,
        };
        if self.compact.len().abs_diff(value.compact.len()) > 3 * slips {
            return None;
        }
        Some(strsim::osa_distance(&self.compact, &value.compact))
            .filter(|&distance| distance <= slips)
            .map(Likeness::Near)
    }
}

/// Only the marks of Latin, Greek and Cyrillic letters go: in other scripts a mark makes another word.
fn without_accents(text: &str) -> String {
    let letters = text.nfkd().filter(|&letter| !is_combining_mark(letter) || letter > '\u{36F}');
    letters.map(|letter| if letter == '’' { '\'' } else { letter }).nfc().collect::<String>().replace('ß', "ss")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(phrase: &str) -> [Vec<String>; 3] {
        let values =
            ["Café Zoë", "CAFE  ZOE", "Olive oil 500ml", "Olive oil 1 l", "Wholesale", "上海市", "C++", "A 11 2"];
        let Matches { same, partial, near } = matches(values.map(String::from).into_iter(), &[phrase.into()]).remove(0);
        [same, partial, near]
    }

    #[test]
    fn case_accents_and_spacing_do_not_count_but_signs_do() {
        assert_eq!(find("cafe zoe")[0], ["CAFE  ZOE", "Café Zoë"]);
        assert_eq!(find("whole sale")[0], ["Wholesale"]);
        assert!(find("c")[0].is_empty());
        assert!(find("a 1 12")[0].is_empty());
    }

    #[test]
    fn a_partial_match_holds_every_word_whole() {
        assert_eq!(find("500 ml olive")[1], ["Olive oil 500ml"]);
        assert_eq!(find("oil")[1], ["Olive oil 1 l", "Olive oil 500ml"]);
        assert_eq!(find("上海")[1], ["上海市"]);
        assert!(find("sale")[1].is_empty());
    }

    #[test]
    fn a_typing_slip_is_near() {
        assert_eq!(find("wholsael")[2], ["Wholesale"]);
        assert_eq!(find("retail"), <[Vec<String>; 3]>::default());
    }
}
