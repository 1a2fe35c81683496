//! What no part of the query has claimed. A word that asks for a calculation needs one, and a name needs a use.

use tieout_language::{ReferentKind, Sense};
use tieout_messages::say;
use tieout_sql::function::AggregateFunction::{Correlation, Count, Quantile, StandardDeviation, Sum};
use tieout_sql::function::{ScalarFunction, WindowFunction};
use tieout_types::profile::ColumnRole;
use tieout_types::{Amendment, DataType, Value};

use super::Review;
use super::names::is_called;
use super::periods::COMPARING;
use crate::Interpretation;
use crate::query::{Field, Force, Op, Predicate, Scan, Term};
use crate::question::Segment;
use crate::relations::is_identity;

impl Review<'_> {
    pub(super) fn match_leftovers(&self) {
        for segment in self.question.demands() {
            let written = &segment.written;
            match &segment.sense {
                _ if segment.is_claimed()
                    || segment.is_idle() && !segment.is_word() && segment.referent().is_none() => {}
                Sense::Word => self.match_word(segment),
                Sense::Unknown if segment.has("sql_none") => self.match_word(segment),
                Sense::Number(number) => self.match_number(segment, *number),
                Sense::Period(_) if let Some(range) = self.range(segment) => {
                    let is_sure = self.is_curated()
                        || self.query.filters.is_empty() && segment.number.is_none() && segment.words.len() > 1;
                    let days = range.in_words(self.language);
                    let words = say!(self.language, "checks.asked_about_which_but_query", written, days);
                    self.dropped(segment, is_sure, words);
                }
                Sense::Values(..) if self.shows_value(segment) => {}
                Sense::Values(..) => self.unused(segment, self.is_curated()),
                Sense::Name(_) if self.is_mere_noun(segment) || self.is_echo(segment) => {}
                Sense::Name(_) if let Some(referent) = segment.referent() => {
                    let is_flag = referent.data_type == Some(DataType::Boolean) && segment.names[0].cost == 0;
                    let is_unread = |scan: &Scan| {
                        scan.table == referent.table && !scan.columns.iter().any(|it| referent.name.contains(it))
                    };
                    self.unused(segment, is_flag && self.query.scans.iter().any(is_unread));
                }
                _ if self.query.splits.iter().any(|it| self.is_opposite(segment, it)) && self.hints("and compare") => {}
                _ if segment.is_loose() && !self.is_mere_noun(segment) => self.match_unknown(segment),
                _ => {}
            }
        }
    }

    pub(super) fn unused(&self, segment: &Segment, is_sure: bool) {
        self.dropped(segment, is_sure, say!(self.language, "checks.said_but_query_makes", written = segment.written));
    }

    /// It only says what the rows are, or whose the next name is.
    fn is_mere_noun(&self, segment: &Segment) -> bool {
        let has_figure = self.query.terms().flat_map(Term::fields).any(|it| it.data_type.is_numeric());
        let is_counted =
            self.question.lead(segment).is_some_and(|it| it.is("how_many")) || self.hints("often count_after");
        let is_rows = segment.has("row_noun") && (!segment.has("takings") || has_figure || is_counted);
        let leads_to =
            |table: &str| self.query.scans.iter().any(|scan| self.defined.relations.leads_to(&scan.table, table));
        let says_whose =
            self.question.after(segment).next().is_some_and(|it| it.is_claimed() && it.referent().is_some());
        match segment.referent() {
            _ if segment.is_verb() => true,
            // "Left the company" says nothing of the number of companies.
            _ if segment.has("vague_noun")
                && self.question.before(segment).next().is_some_and(|it| it.has("leaving")) =>
            {
                true
            }
            // Such a word is only part of some column's name, and nothing asks for that column.
            _ if segment.has("vague_noun")
                && segment.words.len() == 1
                && segment.names[..].iter().all(|it| it.cost > 0)
                && !segment.names.is_empty()
                && self.question.lead(segment).is_none_or(|it| !it.is("by each per which stat extreme how_many")) =>
            {
                true
            }
            _ if self.question.before(segment).next().is_some_and(|it| it.is("not") && self.question.includes(it)) => {
                true
            }
            Some(it) if it.kind == ReferentKind::Thing => {
                leads_to(&it.table) || self.query.is_metric_plan || is_rows && !is_counted
            }
            Some(it) if it.kind == ReferentKind::Figure => {
                is_rows && (is_counted || it.is_count) && self.metrics.is_empty() || it.is_count && self.is_curated()
            }
            Some(it) if it.kind == ReferentKind::Flag && segment.words.len() > 1 => false,
            Some(_) if segment.has("goods") && !self.query.groups.is_empty() => {
                says_whose || self.question.follows(segment, "of") && !self.hints("extreme which list")
            }
            _ => is_rows && (says_whose || !self.question.follows(segment, "each which placed")),
        }
    }

    /// Another column is called so, but so is a table that is read, or in part a column that is used.
    fn is_echo(&self, segment: &Segment) -> bool {
        let is_read = |scan: &Scan| {
            self.is_in_name(segment, &scan.table) && !segment.is_state()
                || !segment.is_test() && scan.columns.iter().any(|it| !is_identity(it) && self.is_in_name(segment, it))
        };
        !self.is_curated() && segment.words.len() == 1 && self.query.scans.iter().any(is_read)
    }

    fn match_unknown(&self, segment: &Segment) {
        let (run, written) = self.question.run_from(segment, Segment::is_loose);
        let words = say!(self.language, "checks.said_but_query_makes", written);
        run.iter().for_each(Segment::claim);
        // The word after "20%" says what the rate is of.
        if self.question.before(segment).nth(1).is_some_and(|it| it.number.is_some())
            && self.question.follows(segment, "percent")
        {
            return;
        }
        let is_name = segment.stands_out
            && segment.written.chars().any(char::is_lowercase)
            && self.question.follows(segment, "preposition");
        let is_bare = self.query.filters.iter().all(|it| it.texts().is_empty()) || self.is_curated();
        if is_name
            && (is_bare || self.interpretations.borrow().is_empty() && run.len() == 1)
            && self.question.after(segment).all(|it| !it.is("compare"))
        {
            return self.dropped(segment, true, words);
        }
        let keepsake = (
            say!(self.language, "checks.leave_word_out", written),
            vec![Amendment::new(&["words", &written.to_lowercase()], "")],
        );
        self.interpretations.borrow_mut().push(Interpretation { words, is_doubt: true, keepsake: Some(keepsake) });
    }

    fn match_number(&self, segment: &Segment, number: f64) {
        // "One of" and "the two tables".
        let is_idiom =
            number <= 2.0 && !segment.written.starts_with(char::is_numeric) && !self.is_ranking_count(segment);
        let is_limit = self.question.bound_of(segment).is_some();
        // Decimal places, or a length of time that was folded into a date.
        let is_used = |it: &Value| it.as_f64() == Some(number) || matches!(it, Value::Interval(_));
        // Bands may be given by either edge.
        let mut edges = self.query.filters.iter().filter(|it| it.force == Force::Label).flat_map(|it| it.numbers());
        let is_any = number == 1.0 && self.question.follows(segment, "at_least")
            || edges.any(|it| (it - number).abs() <= 1.0 || number == 0.0);
        if !(is_any
            || !is_limit && (is_idiom || self.query.literals.iter().any(is_used) && !self.is_ranking_count(segment)))
        {
            let is_bare = self.query.filters.is_empty() && self.query.splits.iter().all(|it| it.as_field().is_some());
            self.unused(
                segment,
                is_limit && (is_bare && self.query.literals.is_empty() || self.is_curated())
                    || self.is_ranking_count(segment) && self.query.cuts.is_empty(),
            );
        }
    }

    fn match_word(&self, word: &Segment) {
        let query = self.query;
        let uses = |function| query.uses(|op| *op == Op::Scalar(function));
        let next = self.question.after(word).next();
        let is_on_number = next.is_some_and(|it| it.number.is_some() || it.period().is_some());
        let other = self.question.after(word).find(|it| !it.is("not dash"));
        let is_on_group = other.is_some_and(|it| self.shows_value(it) || self.names_group(it) || it.is("others"));
        let has_condition =
            query.filters.iter().any(|it| matches!(it.test, Predicate::Against(..)) || it.force == Force::Label);
        let has_two_figures = query.periods.len() > 1
            || !query.groups.is_empty()
            || query.outputs.len() > 1
            || uses(ScalarFunction::Subtract)
            || query.averages()
            || query.aggregates(|it| it == Correlation)
            || has_condition;
        let is_split = !query.splits.is_empty() || query.measures.is_empty() || query.outputs.len() > 1;
        let runs = query
            .windows
            .iter()
            .any(|(function, order)| matches!(function, WindowFunction::Aggregate(_)) && !order.descending);
        let is_rate = |field: &Field| {
            self.profile(field).is_some_and(|(_, it)| it.role == ColumnRole::Rate)
                && self.question.before(word).next().is_some_and(|it| self.naming(it, field).is_some())
        };
        let is_met = match () {
            _ if word.is("vague") => self.question.segments.iter().any(|it| it.period().is_some()),
            _ if word.is("forecast future beyond") => false,
            // "By whether they have a loan or not"
            _ if word.is("not")
                && self.question.before(word).find(|it| !it.is("aux have be")).is_some_and(|it| it.is("or and"))
                && self.is_two_sided(word) =>
            {
                true
            }
            _ if word.is("not not_after") || word.has("sql_none") && !word.is("preposition idle") => {
                self.is_denial_met(word)
            }
            _ if word.written == "/" || word.is("level_word") || word.is("change") && word.is_idle() => true,
            _ if word.is("preposition idle article between dash exactly") && !word.is("now") => true,
            // "Do members spend more than non-members?" is answered by a row for each.
            _ if word.is("outdoes") && query.cuts.is_empty() && is_on_group => true,
            _ if word.is("bound or_more") => is_on_number || has_condition || word.is("or_more"),
            _ if word.is("empty") && query.filters.iter().any(|it| it.test == Predicate::Missing && !it.negated) => {
                self.question.demands().any(|it| it.is("empty") && it.is_claimed() && it.at.abs_diff(word.at) <= 2)
            }
            _ if word.is("empty negative positive") => false,
            _ if word.is("more less degree") => {
                has_two_figures || !query.orders.is_empty() || !query.filters.is_empty()
            }
            _ if word.is("days") => query.splits.iter().any(|it| it.cycle().is_some() || is_called(it, "day week")),
            _ if self.is_largest_share(word) => true,
            _ if word.is("median") => query.aggregates(|it| matches!(it, Quantile { .. })),
            _ if word.is("percentile") => query.averages() || query.aggregates(|it| matches!(it, Quantile { .. })),
            _ if word.is("deviation") => query.aggregates(|it| matches!(it, StandardDeviation { .. })),
            _ if word.is("percent") && self.question.before(word).next().is_some_and(|it| it.number.is_some()) => true,
            // "Attendance rate" for a column of percentages.
            _ if word.is("share rate") && query.parts().filter_map(Term::as_field).any(is_rate) => true,
            _ if word.is("average on_average share rate ratio ratio_of divided weighted relative") => {
                query.averages() || query.is_metric_plan && !word.is("average share")
            }
            _ if word.is("how_many") => {
                query.aggregates(|it| matches!(it, Count | Sum))
                    || query.terms().flat_map(Term::fields).any(|it| it.data_type.is_numeric())
                    || query.uses(|op| matches!(op, Op::Scalar(_) | Op::Rank { .. }))
            }
            _ if word.is("cumulative moving") => (runs || has_condition) && (word.is("cumulative") || query.averages()),
            _ if word.is("trend") => {
                query.shown().any(|it| it.grain().is_some() || !it.is_measured() && is_called(it, "unit"))
                    || query.measures.is_empty()
            }
            _ if word.is("over_previous") => query.uses(|op| matches!(op, Op::Window(_))) || query.periods.len() > 1,
            _ if word.is(COMPARING) => has_two_figures || is_on_number && word.is("than"),
            _ if word.is("minus") => uses(ScalarFunction::Subtract),
            _ if word.is("breakdown separately wise") => is_split,
            _ if word.is("contains") => !word.is("starts ends"),
            _ => true,
        };
        if !is_met {
            let is_plain = word.is("average median deviation") && !query.measures.is_empty() && !self.hints("extreme");
            let words = match word.is("vague") {
                true => say!(self.language, "checks.question_names_no_exact"),
                false => say!(self.language, "checks.said_but_query_does", written = word.written),
            };
            self.dropped(word, is_plain || self.is_curated(), words);
        }
    }

    /// "Or not", or "who do and do not", where a flag splits the result.
    fn is_two_sided(&self, not: &Segment) -> bool {
        let is_near = |it: &Segment| it.at.abs_diff(not.at) <= 4;
        self.query.groups.iter().any(|group| self.places(group).iter().any(|(it, _)| is_near(it) && it.is_test()))
            && (self.question.follows(not, "or")
                || self.question.before(not).take(4).filter(|it| it.is("aux have be")).count()
                    > usize::from(self.question.follows(not, "aux have be")))
    }

    /// A "not" that no condition claimed: both sides are shown, something is taken off, or rows without a match stay.
    fn is_denial_met(&self, word: &Segment) -> bool {
        let query = self.query;
        if self.question.includes(word) {
            return query.keeps_unmatched || query.joins.is_empty();
        }
        let object = self.question.after(word).find(|it| !it.is_word());
        let is_shown = object.is_some_and(|it| {
            self.shows_value(it) || query.splits.iter().any(|own| self.naming_of_term(it, own).is_some())
        });
        query.has_exclusion
            || is_shown && self.hints("compare outdoes and") && !word.is("except")
            || query.uses(|op| *op == Op::Scalar(ScalarFunction::Subtract)) && word.is("minus")
    }
}
