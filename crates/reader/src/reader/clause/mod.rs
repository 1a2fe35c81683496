//! Reads a question in which each phrase has been given one sense. Each pass claims the words that it understands,
//! and whatever is left over must be glue in a place where glue belongs.

mod filters;
mod groups;
mod idle;
mod lookalikes;
mod metrics;
mod period_lists;
mod periods;
mod plainer;
mod ranks;
mod reference;
mod scope;
mod thresholds;
mod verbs;

pub use filters::OpenFilter;
pub use periods::fits_one;
pub use reference::Reference;
use tieout_language::lexicon::{Cue, Hint, Sense, WORDS};
use tieout_semantic::model::Model;
use tieout_types::plan::Movement;
use tieout_types::{Catalog, MetricPlan};

#[derive(Debug, Clone)]
pub struct Item<'a> {
    /// None for a word that is not known.
    pub sense: Option<&'a Sense>,
    pub written: &'a str,
    /// As it is looked up.
    pub key: String,
    /// It could as well be a number or a small word, so as a value it needs its dimension's name beside it.
    pub weak: bool,
    /// It comes after "their" or the like.
    pub is_owned: bool,
    pub after_minus: bool,
    /// It comes straight after a word that is not silent.
    pub is_adjacent: bool,
    /// The same, in a language that marks word ends.
    pub follows_word: bool,
}

/// The words that could not be placed.
#[derive(Debug, Clone, PartialEq)]
pub struct Stuck(pub String);

type Step<T = ()> = Result<T, Stuck>;

/// What a question says, before it is set against the answer before it.
#[derive(Debug, Clone, Default)]
pub struct Draft {
    /// Without its value filters. A rank or threshold may still lack its metric.
    pub plan: MetricPlan,
    pub filters: Vec<OpenFilter>,
    /// It says that it changes the plan before.
    pub follows: bool,
    pub reference: Reference,
    /// Its groups come on top of those before.
    pub adds_groups: bool,
    /// It asks about the members of a dimension, as "which products" does.
    pub has_subject: bool,
    pub all_time: bool,
    pub open_period: Option<OpenPeriod>,
    /// Words that named a metric only in part.
    pub likely: Option<String>,
    /// It ranks a change, and does not say whether by amount or in percent.
    pub open_change: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum OpenPeriod {
    Vague(String),
    /// Two that could be added up or set side by side. The plan compares them.
    Pair,
    /// More than two in a row, each of this length. The plan spans them.
    List(tieout_types::Grain),
    /// "The month before" that of the plan before.
    Preceding(tieout_types::Grain),
}

pub struct Clause<'a> {
    items: Vec<Item<'a>>,
    claimed: Vec<bool>,
    catalog: &'a Catalog,
    model: &'a Model<'a>,
    last: Option<&'a MetricPlan>,
    has_auxiliary: bool,
    /// Some word agrees with a plural.
    says_several: bool,
    /// It is answered by yes or no.
    is_polar: bool,
    /// Some word, perhaps a silent one, speaks of every group.
    says_every: bool,
    /// Past forms that say what happened to the rows, and so what a period may be the time of.
    events: Vec<Item<'a>>,
    movement: Option<Movement>,
    draft: Draft,
    /// Where the dimension or unit that the question is about stands.
    subject: Option<usize>,
    /// Where each grouping stands.
    groups: Vec<usize>,
}

impl<'a> Clause<'a> {
    pub fn read(
        items: Vec<Item<'a>>,
        catalog: &'a Catalog,
        model: &'a Model<'a>,
        last: Option<&'a MetricPlan>,
    ) -> Step<Draft> {
        let has_auxiliary = items.iter().any(|item| item.sense == Some(&Sense::Cue(Cue::Auxiliary)));
        let says_several = items.iter().any(|item| WORDS.is(Hint::Several, &item.key));
        let mut words = items.iter().filter(|item| item.sense != Some(&Sense::Cue(Cue::Punctuation)));
        let mut ends = words.next().into_iter().chain(words.next_back().filter(|item| !item.key.is_ascii()));
        let is_polar = ends.any(|item| WORDS.is(Hint::Polar, &item.key));
        let says_every = items.iter().any(|item| WORDS.is(Hint::Universal, &item.key));
        let reference = Reference::of(&items);
        let events = verbs::events(&items);
        let items = spoken(items)?;
        let claimed = vec![false; items.len()];
        let mut clause = Self {
            items,
            claimed,
            catalog,
            model,
            last,
            has_auxiliary,
            says_several,
            is_polar,
            says_every,
            events,
            movement: None,
            draft: Draft { reference, ..Draft::default() },
            subject: None,
            groups: Vec::new(),
        };
        clause.mark_verbs();
        clause.put_plainly();
        clause.follow_up()?;
        clause.periods()?;
        clause.qualified_dimensions();
        clause.cued_groups()?;
        clause.filters()?;
        clause.subject()?;
        clause.thresholds()?;
        clause.rank()?;
        clause.metrics()?;
        clause.share()?;
        clause.idle_words()?;
        clause.rule_out_other_scopes()?;
        clause.leftovers()?;
        Ok(clause.draft)
    }

    fn sense(&self, index: usize) -> Option<&'a Sense> {
        self.items.get(index)?.sense
    }

    fn cue(&self, index: usize) -> Option<Cue> {
        if let Sense::Cue(cue) = self.sense(index)? { Some(*cue) } else { None }
    }

    fn is(&self, index: impl Into<Option<usize>>, cues: &[Cue]) -> bool {
        self.passes(index, |cue| cues.contains(&cue))
    }

    fn passes(&self, index: impl Into<Option<usize>>, test: impl Fn(Cue) -> bool) -> bool {
        index.into().and_then(|index| self.cue(index)).is_some_and(test)
    }

    fn metric_at(&self, index: impl Into<Option<usize>>) -> Option<&'a String> {
        if let Sense::Metric(name) | Sense::LikelyMetric(name) = self.sense(index.into()?)? { Some(name) } else { None }
    }

    fn dimension_at(&self, index: impl Into<Option<usize>>) -> Option<&'a String> {
        if let Sense::Dimension(name) = self.sense(index.into()?)? { Some(name) } else { None }
    }

    fn number_at(&self, index: impl Into<Option<usize>>) -> Option<f64> {
        if let Sense::Number(number) = self.sense(index.into()?)? { Some(*number) } else { None }
    }

    fn is_period(&self, index: impl Into<Option<usize>>) -> bool {
        matches!(index.into().and_then(|index| self.sense(index)), Some(Sense::Period(_)))
    }

    /// "And their revenue"
    fn is_owned_metric(&self, index: usize) -> bool {
        let metric = (index..self.items.len()).find(|&index| !self.is(index, &idle::QUANTIFIERS));
        self.metric_at(metric).is_some() && self.items[index].is_owned
    }

    /// A value or a named filter.
    fn is_condition(&self, index: impl Into<Option<usize>>) -> bool {
        matches!(index.into().and_then(|index| self.sense(index)), Some(Sense::Values(_) | Sense::Filter(_)))
    }

    /// The nearest item before that is not to be skipped.
    fn before(&self, index: usize, skip: impl Fn(usize) -> bool) -> Option<usize> {
        (0..index).rev().find(|&index| !skip(index))
    }

    fn after(&self, index: usize, skip: impl Fn(usize) -> bool) -> Option<usize> {
        (index + 1..self.items.len()).find(|&index| !skip(index))
    }

    fn unclaimed(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.items.len()).filter(|&index| !self.claimed[index] && test(index)).collect()
    }

    fn claim(&mut self, indices: impl IntoIterator<Item = usize>) {
        indices.into_iter().for_each(|index| self.claimed[index] = true);
    }

    /// Claims every one of these cues, and gives the place of the first.
    fn take(&mut self, cues: &[Cue]) -> Option<usize> {
        let found = self.unclaimed(|index| self.is(index, cues));
        self.claim(found.clone());
        found.first().copied()
    }

    fn has(&self, cues: &[Cue]) -> bool {
        (0..self.items.len()).any(|index| self.is(index, cues))
    }

    fn stuck(&self, index: usize) -> Stuck {
        Stuck(self.items.get(index).map_or("", |item| item.written).to_owned())
    }

    fn require(&self, holds: bool, index: usize) -> Step {
        if holds { Ok(()) } else { Err(self.stuck(index)) }
    }

    fn leftovers(&self) -> Step {
        let is_link =
            |index| self.passes(index, |cue| cue.is_preposition() || matches!(cue, Cue::Only | Cue::All | Cue::Verb));
        for index in self.unclaimed(|_| true) {
            let (previous, next) = (index.checked_sub(1), self.after(index, is_link));
            let leads_somewhere =
                next.is_some_and(|next| self.claimed[next] && !self.passes(next, Cue::is_conjunction));
            let fits = match self.cue(index) {
                Some(Cue::Comma) => true,
                Some(Cue::Place) => previous.is_some_and(|previous| self.claimed[previous]),
                Some(Cue::Only) => self.narrows(),
                Some(Cue::All) => leads_somewhere,
                Some(Cue::And | Cue::But) => {
                    self.is(
                        next,
                        &[Cue::By, Cue::Not, Cue::Without, Cue::Sorted, Cue::Share, Cue::ShareOfTotal, Cue::Compare],
                    ) || self.is(index + 1, &[Cue::Only, Cue::InPercent])
                        || self.subject.is_some() && self.is_owned_metric(index + 1)
                        || self.is(index, &[Cue::But]) && self.passes(index + 1, Cue::is_preposition)
                }
                Some(Cue::Object) => {
                    leads_somewhere && self.has(&[Cue::By, Cue::List, Cue::Breakdown, Cue::Sorted, Cue::Overall])
                }
                Some(Cue::To) if next.is_none() => self.is(previous, &[Cue::Trade]) && self.subject.is_some(),
                Some(Cue::To) => leads_somewhere && !self.is_period(next),
                // "Which region did most come from?"
                Some(cue) if cue.is_preposition() => {
                    let is_stranded =
                        self.is(previous, &[Cue::Verb]) || next.is_none() && self.is(index, &[Cue::Of, Cue::From]);
                    leads_somewhere || is_stranded && self.subject.is_some()
                }
                _ => false,
            };
            self.require(fits, index)?;
        }
        Ok(())
    }

    fn narrows(&self) -> bool {
        let plan = &self.draft.plan;
        let lists = [plan.only.len(), plan.except.len(), plan.thresholds.len(), self.draft.filters.len()];
        lists != [0; 4] || plan.period.is_some() || plan.rank.is_some()
    }
}

/// Drops the silent words. An article that leads nowhere may be a value, as in "grade a".
fn spoken(items: Vec<Item<'_>>) -> Step<Vec<Item<'_>>> {
    const WHICH: &Sense = &Sense::Cue(Cue::Which);
    let cue = |index: usize| match items.get(index)?.sense? {
        Sense::Cue(cue) => Some(*cue),
        _ => None,
    };
    let mut spoken = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let next = items.get(index + 1);
        let dangles = next.is_none()
            || cue(index + 1).is_some_and(|cue| cue.is_preposition() || cue.is_conjunction() || cue == Cue::By)
            || (index + 1..items.len()).all(|index| cue(index) == Some(Cue::Punctuation));
        match cue(index) {
            Some(Cue::Article) if dangles => return Err(Stuck(item.written.into())),
            Some(Cue::Filler)
                if WORDS.is(Hint::Resembling, &item.key)
                    && matches!(next.and_then(|next| next.sense), Some(Sense::Values(_))) =>
            {
                return Err(Stuck(item.written.into()));
            }
            Some(Cue::What)
                if matches!(next.and_then(|next| next.sense), Some(Sense::Dimension(_) | Sense::Cue(Cue::Unit(_)))) =>
            {
                spoken.push(Item { sense: Some(WHICH), ..item.clone() });
            }
            Some(cue) if cue.is_silent() => {}
            _ => spoken.push(item.clone()),
        }
    }
    Ok(spoken)
}
