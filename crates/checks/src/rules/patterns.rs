//! "Starts with", "ends with" and "contains": a pattern is open at the ends that the question says.

use tieout_messages::say;

use super::Review;
use crate::query::{Filter, Pattern, Test};
use crate::question::{Cue, Standing, Word};

const SHAPES: [Cue; 3] = [Cue::StartsWith, Cue::EndsWith, Cue::Contains];
/// As in "starts with the capital letter 'J'", and "'Tennis' in their name".
const REACH_BEFORE: usize = 6;
const REACH_AFTER: usize = 3;

impl Review<'_> {
    pub fn misshapen_pattern(&self) -> Option<String> {
        let is_misshapen = |pattern: &&Pattern| {
            let fits = |word: &&Word| match (pattern.is_open_before, pattern.is_open_after) {
                (false, true) if word.has(&[Cue::StartsWith]) => true,
                (true, false) if word.has(&[Cue::EndsWith]) => true,
                (true, true) => word.has(&[Cue::Contains]),
                // Punctuation, as in `%@example.com`, shows where in the cell the text belongs.
                _ => word.has(&[Cue::Contains]) && pattern.text.contains(|c: char| c.is_ascii_punctuation()),
            };
            let shapes = self.asked_shapes(pattern);
            !shapes.is_empty() && !shapes.iter().any(fits)
        };
        let Pattern { text, column, .. } = self.query.patterns.iter().find(is_misshapen)?;
        Some(say!(self.language, "checks.query_looks_another_part", text, column))
    }

    /// Those whose wildcards neither the question nor a definition asked for.
    pub fn guessed_patterns(&self) -> Vec<Pattern> {
        let is_instructed =
            self.question.words.iter().any(|word| word.standing == Standing::Background && word.has(&[Cue::Contains]));
        let is_guessed = |pattern: &&Pattern| {
            let is_it = |filter: &&Filter| matches!(&filter.test, Test::Resembles(own) if own.contains(&pattern.text));
            (pattern.is_open_before || pattern.is_open_after)
                && !is_instructed
                && self.asked_shapes(pattern).is_empty()
                && !self.query.filters.iter().filter(is_it).any(|filter| self.is_defined(filter))
        };
        crate::distinct(self.query.patterns.iter().filter(is_guessed).cloned())
    }

    /// For each mention of the pattern's text, the nearest word that says where in a cell it is.
    fn asked_shapes(&self, pattern: &Pattern) -> Vec<&Word> {
        let words = &self.question.words;
        let shape_of = |place: std::ops::Range<usize>| {
            let before = words[..place.start].iter().rev().take(REACH_BEFORE);
            let before = before.take_while(|word| !word.has(&[Cue::And]) && word.period().is_none());
            // English says "starts with" before the text, and Chinese after it.
            let after = words[place.end..].iter().take(REACH_AFTER);
            let after = after.filter(|word| word.has(&[Cue::Contains]) || !word.text.is_ascii());
            before.chain(after).find(|word| word.has(&SHAPES) && word.sentence == words[place.start].sentence)
        };
        self.spelled(&pattern.text).into_iter().filter_map(shape_of).collect()
    }
}
