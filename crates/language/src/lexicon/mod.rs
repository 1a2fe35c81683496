//! Cuts a question into phrases, and says what each can mean.

mod cue;
mod hint;
mod vocabulary;
mod words;

use std::collections::HashMap;
use std::ops::Range;

use tieout_types::Period;
use tieout_types::period::period_at;
use tieout_types::words::{Token, TokenKind, number_at, tokenize};

pub use cue::Cue;
pub use hint::Hint;
pub use vocabulary::{Vocabulary, counts_rows_of, names_of, with_other_nouns};
pub use words::{WORDS, forms, is_plural};

#[derive(Debug, Clone, PartialEq)]
pub enum Sense {
    Metric(String),
    /// The words are only part of the metric's name.
    LikelyMetric(String),
    Dimension(String),
    Values(Vec<Candidate>),
    Filter(String),
    Table(String),
    Period(Period),
    Number(f64),
    Cue(Cue),
}

/// A value that some words may stand for.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    pub dimension: String,
    pub value: String,
    /// Otherwise it is a partial or near match, which only the user may choose.
    pub exact: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Phrase {
    pub tokens: Range<usize>,
    /// None for a word that is not known.
    pub senses: Vec<Sense>,
}

impl Phrase {
    pub fn has(&self, cue: Cue) -> bool {
        self.senses.contains(&Sense::Cue(cue))
    }

    /// Whether it can be a cue of this kind.
    pub fn can_be(&self, test: impl Fn(Cue) -> bool) -> bool {
        self.senses.iter().any(|sense| matches!(sense, Sense::Cue(cue) if test(*cue)))
    }

    /// Whether it is sure to be a cue of this kind.
    pub fn must_be(&self, test: impl Fn(Cue) -> bool) -> bool {
        self.can_be(test) && self.senses.iter().all(|sense| matches!(sense, Sense::Cue(_)))
    }

    fn add(&mut self, sense: Sense) {
        if self.senses.contains(&sense) {
            return;
        }
        let known =
            self.senses.iter_mut().find_map(|sense| if let Sense::Values(known) = sense { Some(known) } else { None });
        match (sense, known) {
            (Sense::Values(more), Some(known)) => {
                known.extend(more.into_iter().filter(|candidate| !known.contains(candidate)).collect::<Vec<_>>());
            }
            (sense, _) => self.senses.push(sense),
        }
    }

    fn is_guess(&self) -> bool {
        matches!(self.senses.as_slice(), [Sense::Values(candidates)] if candidates.iter().all(|candidate| !candidate.exact))
    }
}

#[derive(Default)]
pub struct Dictionary {
    entries: HashMap<String, Phrase>,
    most_tokens: usize,
}

impl Dictionary {
    pub fn add(&mut self, key: String, sense: Sense) {
        self.most_tokens = self.most_tokens.max(key.split(' ').count());
        self.entries.entry(key).or_insert(Phrase { tokens: 0..0, senses: Vec::new() }).add(sense);
    }

    /// The phrase that a typing slip may have been meant for.
    pub fn nearest(&self, word: &str) -> Option<&str> {
        let slips = if word.len() < 8 { 1 } else { 2 };
        let near = self.entries.iter().map(|(key, entry)| (strsim::osa_distance(key, word), key.len(), key, entry));
        let near = near
            .filter(|(distance, .., entry)| *distance <= slips && !matches!(entry.senses[0], Sense::LikelyMetric(_)));
        near.min_by_key(|&(distance, length, key, _)| (distance, length, key))
            .map(|(_, _, key, _)| key.as_str())
            .filter(|_| word.len() > 4 && word.is_ascii())
    }

    pub fn get(&self, key: &str) -> &[Sense] {
        self.entries.get(key).map_or(&[], |entry| &entry.senses)
    }
}

/// How a phrase is looked up. Within it, a hyphen, a bracket or a possessive is as good as a space.
pub fn key(tokens: &[Token]) -> String {
    let inner = |index: usize| index > 0 && index + 1 < tokens.len();
    let kept = tokens
        .iter()
        .enumerate()
        .filter(|(index, token)| !(inner(*index) && matches!(token.text.as_str(), "-" | "'s" | "(" | ")")));
    kept.map(|(_, token)| token.text.as_str()).collect::<Vec<_>>().join(" ")
}

pub struct Question<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
}

impl<'a> Question<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, tokens: tokenize(text) }
    }

    pub fn span(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    pub fn written(&self, tokens: &Range<usize>) -> &'a str {
        &self.text[self.span(tokens)]
    }

    pub fn key(&self, tokens: &Range<usize>) -> String {
        key(&self.tokens[tokens.clone()])
    }

    /// The cut that leaves the fewest words unknown, then guesses least, then has the longest phrases. `found` are
    /// phrases that were looked up in the data.
    pub fn phrases(&self, vocabulary: &Vocabulary, found: &[Phrase]) -> Vec<Phrase> {
        let count = self.tokens.len();
        // From each token to the end: the cost of the best cut, and its first phrase.
        let mut best: Vec<([usize; 3], Option<Phrase>)> = vec![([0; 3], None); count + 1];
        for start in (0..count).rev() {
            let options = self.phrases_at(start, vocabulary, found).into_iter().rev().map(|phrase| {
                let own = [usize::from(phrase.senses.is_empty()), usize::from(phrase.is_guess()), 1];
                (std::array::from_fn(|index| own[index] + best[phrase.tokens.end].0[index]), Some(phrase))
            });
            best[start] = options.min_by_key(|(cost, _)| *cost).unwrap_or_default();
        }
        let mut phrases = Vec::new();
        let mut start = 0;
        while let Some(phrase) = best[start].1.take() {
            start = phrase.tokens.end;
            phrases.push(phrase);
        }
        phrases
    }

    /// Shortest first. The single token is always among them, known or not.
    fn phrases_at(&self, start: usize, vocabulary: &Vocabulary, found: &[Phrase]) -> Vec<Phrase> {
        let ahead = &self.tokens[start..];
        let mut senses: Vec<(usize, Sense)> = Vec::new();
        for length in 1..=ahead.len().min(vocabulary.names.most_tokens.max(WORDS.cues.most_tokens) + 2) {
            let key = key(&ahead[..length]);
            // "Shares of" is not one word where shares are a metric.
            let starts_with_name = senses.iter().any(|(own, sense)| *own < length && matches!(sense, Sense::Metric(_)));
            let is_own_word = |sense: &Sense| match length {
                1 => self.is_code(start, sense),
                _ => self.swallows_name(start + length - 1, sense, vocabulary, found),
            };
            let cues = WORDS.cues.get(&key).iter().filter(|sense| !(starts_with_name || is_own_word(sense)));
            // Headers often run their words together: "guest cost" is `guestcost`.
            let run_together = key.rsplit_once(' ').filter(|(before, last)| {
                last.len() > 2 && before.rsplit(' ').next().is_some_and(|word| word.len() > 2)
            });
            let run_together =
                run_together.map_or(&[][..], |(before, last)| vocabulary.names.get(&format!("{before}{last}")));
            senses.extend(
                vocabulary.names.get(&key).iter().chain(run_together).chain(cues).map(|sense| (length, sense.clone())),
            );
        }
        senses.extend(period_at(ahead).map(|(period, length)| (length, Sense::Period(period))));
        // A range is cut short where its end starts something else, as in "in 2024 - 5 best".
        senses.extend(period_at(&ahead[..1]).map(|(period, length)| (length, Sense::Period(period))));
        senses.extend(number_at(ahead).map(|(number, length)| (length, Sense::Number(number))));
        for phrase in found.iter().filter(|phrase| phrase.tokens.start == start) {
            senses.extend(phrase.senses.iter().map(|sense| (phrase.tokens.len(), sense.clone())));
        }
        senses.sort_by_key(|(length, _)| *length);
        let mut phrases = vec![Phrase { tokens: start..start + 1, senses: Vec::new() }];
        for (length, sense) in senses {
            match phrases.last_mut().filter(|phrase| phrase.tokens.len() == length) {
                Some(phrase) => phrase.add(sense),
                None => phrases.push(Phrase { tokens: start..start + length, senses: vec![sense] }),
            }
        }
        phrases
    }

    /// The last word of a cue is not always part of it: "show US sales", or "we spend" where spend is a metric.
    fn swallows_name(&self, last: usize, sense: &Sense, vocabulary: &Vocabulary, found: &[Phrase]) -> bool {
        let word = &self.tokens[last].text;
        // "The business" and "the company" are idle only where nothing is called so.
        let is_noun = WORDS.cues.get(&self.tokens[last - 1].text).contains(&Sense::Cue(Cue::Article))
            && (vocabulary.names.get(word).iter().any(|sense| !matches!(sense, Sense::LikelyMetric(_)))
                || found.iter().any(|phrase| phrase.tokens.start == last && !phrase.is_guess()));
        match sense {
            Sense::Cue(Cue::Filler) if is_noun => true,
            Sense::Cue(Cue::Filler | Cue::Verb | Cue::Trade) => word != "i" && self.is_in_capitals(last),
            // "Came last month"
            Sense::Cue(Cue::Most | Cue::Least) => {
                period_at(&self.tokens[last..]).is_some() && self.tokens[last].kind == TokenKind::Word
            }
            Sense::Cue(Cue::Beyond) => {
                WORDS.hints(Hint::Paying, word)
                    && vocabulary.names.get(word).iter().any(|sense| matches!(sense, Sense::Metric(_)))
            }
            _ => false,
        }
    }

    /// "US", "IT" and "IN" are names, not small words, unless the whole question is in capitals.
    fn is_code(&self, index: usize, sense: &Sense) -> bool {
        let written = self.written(&(index..index + 1));
        matches!(sense, Sense::Cue(cue) if cue.is_glue() && !cue.is_conjunction() && *cue != Cue::Filler)
            && (written.len() > 1 || index > 0 && written != "I")
            && self.is_in_capitals(index)
    }

    fn is_in_capitals(&self, index: usize) -> bool {
        self.tokens[index].kind == TokenKind::Word
            && self.written(&(index..index + 1)).chars().all(char::is_uppercase)
            && self.text.chars().any(char::is_lowercase)
    }
}
