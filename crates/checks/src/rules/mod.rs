//! The four checks. Each topic has a file, which says both when the query adds to the question and when it falls short.

mod calculations;
mod comparisons;
mod conditions;
mod constants;
mod counts;
mod cycles;
mod defined_conditions;
mod definitions;
mod groups;
mod levels;
mod limits;
mod metrics;
mod naming;
mod negation;
mod numbers;
mod patterns;
mod periods;
mod presence;
mod ranking;
mod readings;
mod sequences;
mod shape;
mod spelling;
mod times;
mod unused_words;
mod values;

use tieout_messages::{label, say};
use tieout_types::{Check, CheckName, Language};

use self::metrics::NamedMetric;
use crate::defined::{Defined, Dimension};
use crate::distinct;
use crate::query::{Pattern, Query, Term};
use crate::question::{Cue, Question};
use crate::wording::Wording;

const MAX_FAULTS_SHOWN: usize = 4;

struct Review<'a> {
    query: &'a Query,
    question: &'a Question,
    defined: &'a Defined<'a>,
    language: Language,
    say: Wording<'a>,
    metrics: Vec<NamedMetric<'a>>,
    /// The question is in the catalogue's own words, so any other word in it is likely to be a condition.
    is_strict: bool,
}

/// What a rule has to say of one part of the query or the question.
enum Remark {
    /// The question or the definitions say otherwise, so it goes back to the model.
    Fault(String),
    /// It could change the figure, and no word is known to stand for it. Only the user can settle that.
    Doubt(String),
    /// The model took a word this way.
    Reading(String),
}

/// `query` is `None` if it was too intricate to follow.
pub(crate) fn check(query: Option<Query>, question: &Question, defined: &Defined) -> Vec<Check> {
    let language = question.language;
    let on_words = [CheckName::NothingAdded, CheckName::NothingDropped, CheckName::Definitions];
    let Some(query) = &query else {
        let reason = label!(language, "checks.query_too_intricate_checked");
        return on_words.into_iter().chain([CheckName::Shape]).map(|name| Check::not_run(name, reason)).collect();
    };
    let review = Review::new(query, question, defined);
    let (mut doubts, mut readings) = (Vec::new(), Vec::new());
    let mut judge = |name, remarks: Vec<Remark>, all_clear: &str| {
        let mut faults = Vec::new();
        for remark in remarks {
            match remark {
                Remark::Fault(words) => faults.push(words),
                Remark::Doubt(words) => doubts.push(words),
                Remark::Reading(words) => readings.push(words),
            }
        }
        outcome(name, faults, all_clear)
    };
    let mut checks = match review.why_unreadable() {
        Some(reason) => on_words.map(|name| Check::not_run(name, reason)).into(),
        None => vec![
            judge(CheckName::NothingAdded, review.added(), label!(language, "checks.every_filter_period_grouping")),
            judge(
                CheckName::NothingDropped,
                review.dropped(),
                label!(language, "checks.everything_question_names_query"),
            ),
            review.definitions(),
        ],
    };
    checks.push(review.shape());
    if !doubts.is_empty() || !readings.is_empty() {
        let passed = Some(doubts.is_empty());
        let detail = distinct(doubts.into_iter().chain(readings)).join(" ");
        checks.push(Check { name: CheckName::Meaning, passed, detail });
    }
    checks
}

pub(crate) fn guessed_patterns(query: &Query, question: &Question, defined: &Defined) -> Vec<Pattern> {
    Review::new(query, question, defined).guessed_patterns()
}

impl<'a> Review<'a> {
    fn new(query: &'a Query, question: &'a Question, defined: &'a Defined<'a>) -> Self {
        let (language, metrics) = (question.language, metrics::named_in(question, query, defined));
        let is_strict = query.is_metric_plan || !metrics.is_empty();
        Self { query, question, defined, language, say: Wording { query, defined, language }, metrics, is_strict }
    }

    fn added(&self) -> Vec<Remark> {
        let rules = [
            Self::added_conditions,
            Self::added_periods,
            Self::added_groups,
            Self::added_cuts,
            Self::added_calculations,
            Self::added_constants,
            Self::added_labels,
            Self::unsaid_bounds,
            Self::read_figures,
        ];
        rules.iter().flat_map(|rule| rule(self)).collect()
    }

    fn dropped(&self) -> Vec<Remark> {
        let mut faults = self.dropped_metrics();
        for phrase in self.question.demanding_phrases() {
            let rules = [
                Self::dropped_dimension,
                Self::merged_periods,
                Self::dated_by_another,
                Self::dropped_presence,
                Self::misplaced_limit,
                Self::limit_before_sum,
                Self::ranked_across_groups,
                Self::dropped_named_filter,
                Self::dropped_count_condition,
                Self::dropped_count,
                Self::dropped_number,
            ];
            faults.extend(rules.iter().filter_map(|rule| rule(self, phrase)));
        }
        faults.extend(self.question.binding_phrases().filter_map(|phrase| self.dropped_value(phrase)));
        faults.extend(self.reversed_presence());
        faults.extend(self.reversed_comparison());
        faults.extend(self.dropped_lateness());
        faults.extend(self.misshapen_pattern());
        faults.extend(self.of_another_table());
        faults.extend(self.reversed_growth());
        faults.extend(self.optional_limit());
        faults.extend(self.either_for_both());
        faults.extend(self.ranked_by_another_column());
        faults.extend(self.lost_unmatched());
        faults.extend(self.miscounted());
        faults.extend(self.wrong_share());
        faults.extend(self.averaged_over_another());
        faults.extend(self.out_of_sequence());
        faults.extend(self.dropped_direction());
        faults.extend(self.ranked_by_another());
        faults.extend(self.dropped_calculations());
        faults.extend(self.unevenly_applied());
        let grains = self.question.demanding_phrases().filter_map(|phrase| self.dropped_grain(phrase));
        self.dropped_periods()
            .into_iter()
            .chain(faults.into_iter().map(Remark::Fault))
            .chain(grains)
            .chain(self.dropped_negation())
            .chain(self.unused_words())
            .collect()
    }

    fn lacks(&self, written: &str) -> String {
        say!(self.language, "checks.said_but_query_makes", written)
    }

    fn hints(&self, cues: &[Cue]) -> bool {
        self.question.hints(cues)
    }

    fn dimensions(&self, term: &Term) -> Vec<&'a Dimension<'a>> {
        self.defined.dimensions_of(term, self.query)
    }

    /// "Region" may name the customer's, and still mean the supplier's where no customer is in reach.
    fn is_dimension(&self, term: &Term, name: &str) -> bool {
        let is_only_reading = |named: &Dimension| {
            named.is_plainly_named()
                && named.term.is_like(term)
                && !self.query.measures.is_empty()
                && !self.is_in_reach(named)
        };
        self.dimensions(term).iter().any(|dimension| dimension.name == name)
            || self.defined.dimension(name).is_some_and(is_only_reading)
    }

    /// Each step of the dimension's path is an ancestor of the rows that are measured.
    fn is_in_reach(&self, dimension: &Dimension) -> bool {
        let leads_to = |step: &String| {
            self.query.measures.iter().any(|measure| self.defined.relations.leads_to(&measure.counted.thing, step))
        };
        dimension.definition.via.iter().filter(|step| self.defined.relations.knows(step)).all(leads_to)
    }
}

/// A check's outcome, with each fault said once.
fn outcome(name: CheckName, faults: Vec<String>, all_clear: impl Into<String>) -> Check {
    Check::from_faults(name, distinct(faults).into_iter().take(MAX_FAULTS_SHOWN).collect(), all_clear)
}
