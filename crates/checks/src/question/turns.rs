//! What the earlier questions still have to say. Only a follow-up inherits, and what it names replaces its like.

use tieout_language::Meaning;
use tieout_types::period::Year;
use tieout_types::{Catalog, Period};

use super::{Cue, Phrase, Question, Standing, Word};

/// How many of the earlier questions can still justify something.
const MAX_EARLIER: usize = 8;

pub(super) struct Inherited {
    /// Oldest first, without the periods and values that were replaced since.
    pub texts: Vec<String>,
    /// How many of the last ones were only ever adjusted, so that their periods and values must be kept.
    pub binding: usize,
    /// The last year named, even if a part of it has replaced it.
    pub year: Option<i32>,
}

pub(super) fn inherited(question: &str, earlier: &[String], catalog: &Catalog) -> Inherited {
    let mut inherited = Inherited { texts: Vec::new(), binding: 0, year: None };
    let mut later = vec![Question::of_turn(question, catalog)];
    for text in earlier.iter().rev().take(MAX_EARLIER) {
        let turn = Question::of_turn(text, catalog);
        if !later.last().is_some_and(|next| next.follows(&turn)) {
            break;
        }
        let replaced = turn.phrases.iter().filter(|phrase| later.iter().any(|next| next.replaces(phrase)));
        inherited.texts.insert(0, replaced.fold(text.clone(), |rest, phrase| rest.replacen(&phrase.written, "", 1)));
        inherited.binding += usize::from(later.iter().all(Question::only_adjusts));
        inherited.year = inherited.year.or_else(|| {
            turn.phrases.iter().find_map(|phrase| match phrase.period()? {
                Period::Year(year) | Period::Part(_, Year::Numbered(year)) => Some(*year),
                _ => None,
            })
        });
        later.push(turn);
    }
    inherited
}

impl Question {
    fn of_turn(text: &str, catalog: &Catalog) -> Self {
        let mut turn = Self::empty(text);
        turn.add(text, Standing::Demand, catalog);
        turn
    }

    fn follows(&self, before: &Self) -> bool {
        let names_things = self.words.iter().any(|word| word.table().is_some());
        let has_subject = self.phrases.iter().any(|phrase| !phrase.metrics().is_empty())
            || names_things && self.hints(&[Cue::Count, Cue::Average, Cue::List]);
        // A metric's name alone answers "which did you mean?".
        let is_reply = matches!(&self.phrases[..], [only]
            if only.words.len() == self.words.iter().filter(|word| word.is_text()).count()
                && before.phrases.iter().all(|phrase| phrase.meanings != only.meanings));
        !has_subject
            || is_reply
            || self.hints(&[Cue::FollowUp, Cue::Also])
            || self.words.first().is_some_and(|word| word.has(&[Cue::Opener]))
            || (0..self.words.len()).any(|at| self.points_back(at))
    }

    /// "That" in "split that by week" or "in that region", but not in "orders that came late".
    fn points_back(&self, at: usize) -> bool {
        let is_noun = |word: &Word| word.table().is_some() || word.names_dimension();
        let (word, next) = (&self.words[at], self.words.get(at + 1));
        let picks_one = word.text == "that" && next.is_none_or(|next| is_noun(next) || next.has(&[Cue::TimeUnit]));
        let is_place = word.text == "there"
            && self.words[..at].last().is_some_and(|before| !before.has(&[Cue::English]) && before.text != "been");
        picks_one || is_place || word.has(&[Cue::Pronoun]) && !self.words[..at].iter().any(is_noun)
    }

    fn replaces(&self, old: &Phrase) -> bool {
        let is_like = |pair: (&Meaning, &Meaning)| match pair {
            (Meaning::Period(_), Meaning::Period(_)) => true,
            (Meaning::Value { dimension: a, .. }, Meaning::Value { dimension: b, .. }) => a == b,
            _ => false,
        };
        !self.hints(&[Cue::Change, Cue::Also, Cue::Negation, Cue::Ratio])
            && self.meanings().any(|new| old.meanings.iter().any(|old| is_like((new, old))))
    }

    /// It gives another period, value or split, and says nothing else.
    fn only_adjusts(&self) -> bool {
        let adjusts = |word: &Word| {
            let is_part = |meaning: &Meaning| {
                matches!(
                    meaning,
                    Meaning::Period(_) | Meaning::Value { .. } | Meaning::Dimension(_) | Meaning::Grain(_)
                )
            };
            word.meanings.iter().any(is_part) || word.is_small() || word.has(&[Cue::FollowUp, Cue::Split])
        };
        let asks_anew = self.hints(&[Cue::Count, Cue::Which]) && !self.hints(&[Cue::FollowUp]);
        self.words.iter().all(adjusts) && !asks_anew && !self.hints(&[Cue::Whole])
    }
}
