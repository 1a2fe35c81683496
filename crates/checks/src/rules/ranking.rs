//! Rankings: how many are kept, from which end, and by what.

use tieout_language::Meaning;
use tieout_messages::say;
use tieout_sql::function::{AggregateFunction, ScalarFunction, WindowFunction};
use tieout_types::DataType;
use tieout_types::plan::End;

use super::{Remark, Review};
use crate::query::{Cut, Op, Order, Term};
use crate::question::{Cue, Name, Phrase, Word};

pub(super) const SUPERLATIVES: [Cue; 6] = [Cue::Top, Cue::High, Cue::Low, Cue::Early, Cue::Late, Cue::Extreme];
/// What "the top products" may be taken to mean.
const USUAL_COUNTS: [u64; 3] = [3, 5, 10];

/// The first word of the question for each direction.
struct Directions<'a> {
    high: Option<&'a Word>,
    low: Option<&'a Word>,
    early: Option<&'a Word>,
    late: Option<&'a Word>,
}

impl Review<'_> {
    pub fn added_cuts(&self) -> Vec<Remark> {
        let fault = |cut: &Cut| {
            // A word that is not known here may be a superlative.
            let may_be_met =
                cut.count == 1 && cut.skipped == 0 && cut.order.is_some() && !self.loose_words().is_empty();
            self.fault_unless(may_be_met, say!(self.language, "checks.query_keeps_only_which", cut = self.say.cut(cut)))
        };
        self.query.cuts.iter().filter(|cut| !self.is_count_asked(cut) || !self.is_skip_asked(cut)).map(fault).collect()
    }

    pub fn dropped_count(&self, phrase: &Phrase) -> Option<String> {
        let count = phrase.number().filter(|number| self.ranking_counts().contains(number))?;
        let is_kept = self.query.cuts.iter().any(|cut| cut.count as f64 == count)
            || self.query.filters.iter().any(|filter| filter.numbers().contains(&count))
            || count == 1.0 && self.query.cuts.is_empty();
        let written = &phrase.written;
        (!is_kept).then(|| say!(self.language, "checks.asked_but_query_does", written))
    }

    /// The N of "top 5" or "the 3 largest".
    pub fn ranking_counts(&self) -> Vec<f64> {
        let is_count = |phrase: &&Phrase| {
            let (before, after) =
                (self.question.words_before(phrase, 1).first(), self.question.words.get(phrase.words.end));
            let has = |word: Option<&Word>, cues: &[Cue]| word.is_some_and(|word| word.has(cues));
            let is_amount = has(after, &[Cue::Percent])
                || has(after, &[Cue::TimeUnit, Cue::Clock]) && has(before, &[Cue::Early, Cue::Late]);
            !is_amount
                && self.question.bound_of(phrase).is_none()
                && (has(before, &SUPERLATIVES) || has(after, &SUPERLATIVES))
        };
        self.question.demanding_phrases().filter(is_count).filter_map(Phrase::number).collect()
    }

    pub fn dropped_direction(&self) -> Option<String> {
        let directions = self.directions();
        let picks_date = self.query.outputs.iter().any(|(_, term)| {
            term.as_measure().is_some_and(|own| matches!(own.function, AggregateFunction::Min | AggregateFunction::Max))
                && term.is_temporal()
        });
        let by_time = directions.early.or(directions.late).filter(|_| !self.query.cuts.is_empty() || picks_date);
        let word = directions.high.or(directions.low).or(by_time)?;
        let picks_extreme = |op: &Op| match op {
            Op::Window(WindowFunction::Aggregate(function)) => {
                matches!(function, AggregateFunction::Min | AggregateFunction::Max)
            }
            _ => matches!(op, Op::Scalar(ScalarFunction::Greatest | ScalarFunction::Least)),
        };
        let orders = self.deciding_orders();
        if orders.iter().any(|order| self.agrees(order, &directions, word)) || self.query.uses(picks_extreme) {
            return None;
        }
        let written = &word.written;
        Some(match orders.first().map(|order| self.say.order(order)) {
            Some(order) => say!(self.language, "checks.said_but_query_takes", written, order),
            None => say!(self.language, "checks.said_but_query_ranks", written),
        })
    }

    pub fn ranked_by_another(&self) -> Option<String> {
        // With several metrics, the one after "by" or "highest" ranks.
        let follows_cue = |phrase: &Phrase| {
            self.question.words_before(phrase, 1).iter().any(|word| word.has(&[Cue::Split, Cue::High, Cue::Low]))
        };
        let chosen = self.metrics.iter().find(|named| follows_cue(named.phrase));
        let wanted =
            self.metrics.iter().filter(|named| chosen.is_none_or(|chosen| chosen.phrase.words == named.phrase.words));
        let is_wanted = |key: &Term| {
            let mut metrics = wanted.clone().flat_map(|named| &named.metrics);
            let is_excused =
                self.is_derived() || key.is_temporal() || key.fields().any(|field| self.names_column(field));
            metrics.any(|metric| key.parts().any(|part| self.is_metric(part, metric)))
                || is_excused && !self.query.is_metric_plan
        };
        let mut keys = self.query.cuts.iter().filter_map(|cut| Some(&cut.order.as_ref()?.key));
        keys.find(|key| !self.metrics.is_empty() && !is_wanted(key)).map(|key| self.not_the_ranking(key))
    }

    fn not_the_ranking(&self, key: &Term) -> String {
        let key = self.say.term(key);
        say!(self.language, "checks.query_ranks_which_not", key)
    }

    /// "The highest cost" or "the cheapest", ranked by some other column.
    pub fn ranked_by_another_column(&self) -> Option<String> {
        let [Cut { order: Some(Order { key, .. }), .. }] = &self.query.cuts[..] else { return None };
        let field = key.as_field().filter(|field| field.data_type.is_numeric())?;
        let (name, columns) = (Name::new(&field.column), &self.defined.catalog.schema.table(&field.table)?.columns);
        let is_passed_over = |(at, word): (usize, &Word)| {
            if ["cheapest", "expensive", "priciest"].contains(&word.text.as_str()) {
                let is_price = |column: &str| {
                    ["price", "cost", "amount", "fare", "fee", "total", "value", "rate"]
                        .iter()
                        .any(|own| column.to_lowercase().contains(own))
                };
                return !is_price(&field.column) && columns.iter().any(|column| is_price(&column.name));
            }
            self.question.word_before(at).is_some_and(|before| before.has(&[Cue::High, Cue::Low]))
                && columns.iter().any(|column| column.data_type.is_numeric() && Name::new(&column.name).is(word))
                && !self.question.words[at..].iter().take(3).any(|word| name.suggests(word) || word.text == "of")
        };
        self.question.demanding_words().any(is_passed_over).then(|| self.not_the_ranking(key))
    }

    /// "The top 3 products in each region", cut once for all regions.
    pub fn ranked_across_groups(&self, phrase: &Phrase) -> Option<String> {
        let [place, each] = self.question.words_before(phrase, 2) else { return None };
        let is_it = |term: &Term| {
            phrase.dimensions().iter().any(|name| self.is_dimension(term, name))
                || term
                    .as_field()
                    .is_some_and(|field| Name::new(&field.column).has(&self.question.words[phrase.words.end - 1]))
        };
        let is_across = |cut: &Cut| match cut.order.as_ref().and_then(|order| order.key.measures().next()) {
            Some(measure) => measure.keys.len() > 1 && measure.keys.iter().any(is_it),
            None => self.query.measures.is_empty() && self.query.scans.len() == 1,
        };
        let mut before = self.question.demanding_words().take_while(|(at, _)| *at < phrase.words.start);
        let is_asked = each.has(&[Cue::Each])
            && ["in", "for", "within", "of"].contains(&place.text.as_str())
            && before.any(|(_, word)| word.has(&SUPERLATIVES))
            && self.query.shown().any(is_it);
        let cuts = &self.query.cuts;
        let written = &phrase.written;
        (is_asked && !cuts.iter().any(|cut| cut.per_group) && cuts.iter().any(is_across))
            .then(|| say!(self.language, "checks.asked_ranking_within_each", written))
    }

    fn is_count_asked(&self, cut: &Cut) -> bool {
        let is_given = self.question.phrases.iter().any(|phrase| phrase.number() == Some(cut.count as f64));
        let is_ranking = (0..self.question.words.len()).any(|at| self.picks_extreme(at));
        if is_given || cut.count != 1 {
            let is_left_open = is_ranking && !self.asks_for_one() || cut.order.is_none() && self.hints(&[Cue::Sample]);
            return is_given || is_left_open && self.ranking_counts().is_empty() && USUAL_COUNTS.contains(&cut.count);
        }
        let takes_last_level = cut.order.as_ref().is_some_and(|order| order.key.is_temporal())
            && self.named_metrics().any(|metric| metric.is_level);
        let has_one_row = self.query.splits.is_empty() && self.query.outputs.iter().all(|(_, term)| term.is_measured());
        is_ranking || takes_last_level || has_one_row
    }

    /// A superlative that does more than give an order, as those of "highest first" and "from most to least" do.
    fn picks_extreme(&self, at: usize) -> bool {
        let words = &self.question.words;
        let is_superlative = |at: usize| words.get(at).is_some_and(|word| word.has(&SUPERLATIVES));
        let says = |at: usize, text: &str| words.get(at).is_some_and(|word| word.text == text);
        let starts_order = |at: usize| {
            is_superlative(at) && says(at + 1, "first") && words.get(at + 2).is_none_or(|next| !next.is_text())
        };
        let starts_range = |at: usize| is_superlative(at) && says(at + 1, "to") && is_superlative(at + 2);
        is_superlative(at)
            && !words[at].has(&[Cue::Sorted])
            && !(at.saturating_sub(1)..=at).any(starts_order)
            && !(at.saturating_sub(2)..=at + 1).any(starts_range)
    }

    /// "Which brand", "the best customer": the thing ranked is named in the singular.
    fn asks_for_one(&self) -> bool {
        let is_grouped = |phrase: &&Phrase| {
            phrase.dimensions().iter().any(|name| self.query.groups.iter().any(|group| self.is_dimension(group, name)))
        };
        let is_singular = |phrase: &Phrase| phrase.written.is_ascii() && !phrase.written.ends_with('s');
        self.question.demanding_phrases().find(is_grouped).is_some_and(is_singular)
    }

    fn is_skip_asked(&self, cut: &Cut) -> bool {
        let skipped = cut.skipped as f64;
        cut.skipped == 0 || self.gives(skipped) || self.gives(skipped + 1.0) || self.hints(&[Cue::Ordinal])
    }

    fn directions(&self) -> Directions<'_> {
        let first = |cue: Cue, end: Option<End>| {
            // In "from highest to lowest" the first word says which way.
            let is_far_end = |at: usize| self.question.word_before(at).is_some_and(|word| word.text == "to");
            // "Best" and "worst" have a direction only beside a metric.
            let points = |word: &Word| {
                word.has(&[cue]) || self.is_strict && end.is_some_and(|end| word.meanings == [Meaning::Direction(end)])
            };
            let mut found = self
                .question
                .demanding_words()
                .filter(|(at, word)| points(word) && !is_far_end(*at))
                .map(|(_, word)| word);
            found.find(|word| !word.has(&[Cue::AtLeast, Cue::AtMost]) && !self.is_column_word(word))
        };
        let low = first(Cue::Low, Some(End::Bottom));
        // "The top 5 with the lowest price" are the lowest.
        let top = first(Cue::Top, Some(End::Top)).filter(|_| low.is_none());
        Directions {
            high: first(Cue::High, None).or(top),
            low,
            early: first(Cue::Early, None),
            late: first(Cue::Late, None),
        }
    }

    fn agrees(&self, order: &Order, Directions { high, low, early, late }: &Directions, word: &Word) -> bool {
        let (by_size, by_time) = if order.descending { (high, late) } else { (low, early) };
        let fits_any_type = word.has(&[Cue::AnyOrder]);
        if order.key.is_temporal() || order.key.grain().is_some() {
            return by_time.is_some() || by_size.is_some() && (fits_any_type || !self.is_strict);
        }
        let field = order.key.as_field();
        let is_text = field.is_some_and(|field| field.data_type == DataType::Text);
        let is_place = matches!(order.key, Term::Call(Op::Rank { .. }, _))
            || field.is_some_and(|field| field.column.to_lowercase().contains("rank"));
        high.or(*low).is_none() || by_size.is_some() && (fits_any_type || !is_text) || is_place && !order.descending
    }

    /// The orders that choose rows or, if none does, those that arrange them; and each minimum or maximum.
    fn deciding_orders(&self) -> Vec<Order> {
        let mut orders: Vec<Order> = self.query.cuts.iter().filter_map(|cut| cut.order.clone()).collect();
        if orders.is_empty() {
            orders.clone_from(&self.query.orders);
        }
        orders.extend(self.query.measures.iter().filter_map(|measure| {
            let descending = match measure.function {
                AggregateFunction::Max | AggregateFunction::ArgMax | AggregateFunction::Mode => true,
                AggregateFunction::Min | AggregateFunction::ArgMin => false,
                _ => return None,
            };
            Some(Order { key: measure.arguments.last()?.clone(), descending })
        }));
        orders
    }
}
