//! From the ways to read a question to what is done about it: one plan runs, and several are asked about.

use tieout_messages::say;
use tieout_semantic::{PlanError, PlanErrorKind, PlanWords, describe};
use tieout_types::PlanPart;
use tieout_types::{Catalog, Language, MetricPlan, Period};

use super::options::Outcome;
use super::senses::Way;
use crate::{Choice, Reading, Reply, suggestions};

const MAX_CHOICES: usize = 8;

pub struct Judge<'a> {
    pub catalog: &'a Catalog,
    pub last: Option<&'a MetricPlan>,
    pub language: Language,
}

impl Judge<'_> {
    /// `differing` gives the words that two ways take differently. None if no way comes to a plan or a refusal.
    pub fn decide(&self, ways: &[Way], differing: impl Fn(&Way, &Way) -> Option<String>) -> Option<Reading> {
        let language = self.language;
        let outcomes: Vec<_> = ways.iter().map(|way| (way, self.outcome(way))).collect();
        let Some(least) =
            outcomes.iter().filter(|(_, outcome)| !outcome.plans.is_empty()).map(|(_, outcome)| outcome.strain).min()
        else {
            return self.refusal(outcomes.into_iter().map(|(_, outcome)| outcome).collect());
        };
        let best: Vec<_> =
            outcomes.iter().filter(|(_, outcome)| outcome.strain == least && !outcome.plans.is_empty()).collect();
        let mut plans: Vec<&MetricPlan> = Vec::new();
        for plan in best.iter().flat_map(|(_, outcome)| &outcome.plans) {
            plans.extend(Some(plan).filter(|plan| !plans.contains(plan)));
        }
        let (way, outcome) = best[0];
        // A phrase that two metrics share is asked about even where only one of them could answer.
        let rivals = outcomes.iter().filter(|(other, outcome)| {
            outcome.strain <= least
                && outcome.refusal.as_ref().is_none_or(|refusal| refusal.kind != PlanErrorKind::Invalid)
                && (outcome.plans.iter().any(|plan| plan != plans[0])
                    || outcome.refusal.is_some()
                        && other.draft.plan.metrics != way.draft.plan.metrics
                        && !other.draft.plan.metrics.is_empty())
        });
        let shared = rivals.filter_map(|(other, _)| differing(way, other)).next();
        let doubt = shared.map(|words| say!(language, "reader.can_mean_more_than", words));
        Some(match doubt.or(outcome.doubt.clone()) {
            None => Reading::Plan { plan: plans[0].clone(), notes: outcome.notes.clone() },
            Some(text) => Reading::Clarify(Reply { text, choices: self.choices(&plans) }),
        })
    }

    fn refusal(&self, outcomes: Vec<Outcome>) -> Option<Reading> {
        let outcome = outcomes
            .into_iter()
            .filter(|outcome| outcome.refusal.is_some() && outcome.doubt.is_none())
            .min_by_key(|outcome| outcome.strain)?;
        let PlanError { kind, message } = outcome.refusal?;
        let reply = Reply {
            text: tieout_messages::words(&message, self.language),
            choices: suggestions(self.catalog, self.language),
        };
        Some(if kind == PlanErrorKind::Invalid { Reading::Unread(reply) } else { Reading::Decline(reply) })
    }

    /// Each labelled with the words that set it apart from the others.
    fn choices(&self, plans: &[&MetricPlan]) -> Vec<Choice> {
        let words: Vec<_> =
            plans.iter().take(MAX_CHOICES).map(|&plan| describe(plan, self.catalog, self.language)).collect();
        let choice = |(plan, own): (&&MetricPlan, &PlanWords)| {
            let mut label = own.clone();
            label.parts.retain(|part| !words.iter().all(|other| other.parts.contains(part)));
            if label.parts.iter().any(|(part, _)| matches!(part, PlanPart::Metric(_))) {
                label.parts.retain(|(part, _)| !matches!(part, PlanPart::Rank | PlanPart::Threshold(_)));
            }
            if let (Some(period), [(PlanPart::Period, days)]) = (&plan.period, label.parts.as_mut_slice())
                && matches!(period, Period::This(_) | Period::Last(..))
            {
                *days = format!("{} ({days})", period.in_words(self.language));
            }
            Choice::plan(if label.parts.is_empty() { own } else { &label }.to_string(), (*plan).clone())
        };
        plans.iter().zip(&words).map(choice).collect()
    }
}
