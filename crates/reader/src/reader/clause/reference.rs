//! The words that tie a question to the answer before it.

use tieout_language::lexicon::{Cue, Hint, Sense, WORDS};

use super::{Clause, Item, Step};

/// How a follow-up stands to the plan before.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reference {
    /// It is about the very members that were shown: "and their margin?"
    pub points_back: bool,
    /// "And April too"
    pub adds: bool,
    /// "Phone instead"
    pub replaces: bool,
    /// "And overall?"
    pub widens: bool,
    /// "What about all channels?"
    pub says_all: bool,
    /// "Their combined revenue"
    pub says_total: bool,
}

impl Reference {
    /// Some of these words are silent, so it takes the question as it was written.
    pub(super) fn of(items: &[Item]) -> Self {
        let is = |item: &Item, hint| matches!(item.sense, Some(Sense::Cue(_))) && WORDS.is(hint, &item.key);
        let says = |hint| items.iter().any(|item| is(item, hint));
        // In "dealers and their revenue" and "revenue and its share", the owner is in the question itself.
        let mut before_any_name = items.iter().take_while(|item| matches!(item.sense, Some(Sense::Cue(_))));
        // "How many did we sell there?", but not "how many are there?" nor "what about June, then?"
        let words: Vec<_> = items.iter().filter(|item| item.sense != Some(&Sense::Cue(Cue::Punctuation))).collect();
        let has_period = items.iter().any(|item| matches!(item.sense, Some(Sense::Period(_))));
        let is_situated = matches!(words[..], [.., before, end] if is(end, Hint::Situating) && match end.sense {
            Some(Sense::Cue(Cue::Also)) => !has_period,
            _ => before.sense != Some(&Sense::Cue(Cue::Stop)),
        });
        Self {
            says_total: items.iter().any(|item| matches!(item.sense, Some(Sense::Cue(Cue::Total | Cue::Overall)))),
            points_back: is_situated || before_any_name.any(|item| is(item, Hint::Owning)),
            adds: says(Hint::Adding),
            replaces: says(Hint::Replacing),
            widens: says(Hint::Widening),
            says_all: items.windows(2).any(|pair| {
                matches!((pair[0].sense, pair[1].sense), (Some(Sense::Cue(Cue::All)), Some(Sense::Dimension(_))))
            }),
        }
    }
}

impl Clause<'_> {
    pub(super) fn follow_up(&mut self) -> Step {
        let is_next_step =
            self.is(0, &[Cue::Now]) && self.is(1, &[Cue::Add, Cue::By, Cue::Only, Cue::Not]) && self.last.is_some();
        let opener = (self.is(0, &[Cue::And, Cue::But]) || is_next_step).then_some(0);
        self.claim(opener);
        // "With margin"
        let is_extra = self.is(0, &[Cue::With]) && self.metric_at(1).is_some() && self.items.len() == 2;
        let also = self.take(&[Cue::Also, Cue::Add]).or((is_extra && self.last.is_some()).then_some(0));
        let reference = self.take(&[Cue::It]);
        if let Some(index) = reference {
            self.require(self.last.is_some(), index)?;
        }
        let cued = self.take(&[Cue::FollowUp]).or(opener).or(reference).or(also.filter(|&index| index == 0));
        self.draft.follows = (cued.is_some() || self.draft.reference.points_back) && self.last.is_some();
        let is_pronoun =
            |index: usize| self.is(index, &[Cue::It, Cue::Those]) && WORDS.is(Hint::Pointing, &self.items[index].key);
        self.draft.reference.points_back |= (0..self.items.len()).any(is_pronoun);
        self.draft.adds_groups = also.is_some() || reference.is_some() && self.has(&[Cue::Breakdown]);
        Ok(())
    }
}
