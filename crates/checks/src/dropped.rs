//! Nothing dropped: what the question names is in the query, and unchanged.

use std::rc::Rc;

use tieout_catalog::plan::{Bound, End};
use tieout_catalog::{DataType, Grain, Value, same_name, say};
use tieout_metrics::Meaning;
use tieout_protocol::{Check, CheckName};
use tieout_sql::function::{AggregateFunction, ScalarFunction, WindowFunction};

use crate::query::{Days, Filter, Force, Measure, Op, Order, Term, Test};
use crate::question::{Cue, Name, Phrase, Polarity, Word};
use crate::values::is_same_amount;
use crate::{Review, outcome};

pub(crate) fn check(review: Review) -> Check {
    let mut faults = review.dropped_metrics();
    faults.extend(review.dropped_periods());
    for phrase in review.question.demanding_phrases() {
        faults.extend(review.dropped_dimension(phrase));
        faults.extend(review.dropped_value(phrase));
        faults.extend(review.dropped_named_filter(phrase));
        faults.extend(review.dropped_grain(phrase));
        faults.extend(review.dropped_number(phrase));
    }
    faults.extend(review.dropped_negations());
    faults.extend(review.dropped_ranking());
    faults.extend(review.dropped_calculations());
    faults.extend(review.unevenly_applied());
    faults.extend(review.unused_words());
    let all_clear =
        review.language.pick("Everything that the question names is in the query.", "问题提到的内容都已体现在查询中。");
    outcome(CheckName::NothingDropped, faults, all_clear)
}

impl Review<'_> {
    pub fn lacks(&self, written: &str) -> String {
        say!(
            self.language,
            "You said \"{written}\", but the query makes no use of it.",
            "您提到了“{written}”，但查询没有用到它。"
        )
    }

    fn not_split(&self, written: &str) -> String {
        say!(
            self.language,
            "You asked for the result by \"{written}\", but the query is not split that way.",
            "您要求按“{written}”分别列出，但查询没有这样拆分。"
        )
    }

    fn dropped_dimension(&self, phrase: &Phrase) -> Option<String> {
        let names = phrase.dimensions();
        if names.is_empty()
            || phrase.meanings.iter().any(|meaning| matches!(meaning, Meaning::Metric(_) | Meaning::Value { .. }))
        {
            return None;
        }
        let is_it = |term: &Term| {
            self.defined.dimensions_of(term, self.query).iter().any(|dimension| names.contains(&dimension.name))
        };
        let is_split = self.query.splits.iter().chain(self.query.outputs.iter().map(|(_, term)| term)).any(is_it);
        let is_filtered = self.query.filters.iter().any(|filter| is_it(&filter.subject) && !filter.texts().is_empty());
        // "Revenue per customer" may be one average.
        let is_divided =
            self.query.measures.iter().any(|measure| measure.function == AggregateFunction::Count) && self.divides();
        let next = self.question.words.get(phrase.words.end);
        let qualifies = next.is_some_and(|next| {
            next.is_text() && !next.has(&[Cue::English, Cue::Filler]) && next.meanings != [Meaning::Grammar]
        });
        if self.question.is_split_by(phrase) && !is_divided && !(qualifies && phrase.table().is_some()) {
            return (!is_split && !is_filtered).then(|| self.not_split(&phrase.written));
        }
        let is_used = self.query.parts().any(is_it)
            || self.query.joins.iter().any(|(a, b)| [a, b].into_iter().any(|field| is_it(&Term::Field(field.clone()))));
        let by_table = phrase.table().is_some_and(|table| self.reads_table(table));
        let is_ranked = !self.query.groups.is_empty()
            && !self.query.cuts.is_empty()
            && self.follows_ranking_word(phrase)
            && !qualifies;
        (!is_split && (is_ranked || !is_used && !by_table)).then(|| self.lacks(&phrase.written))
    }

    fn follows_ranking_word(&self, phrase: &Phrase) -> bool {
        let mut before = self.question.words[..phrase.words.start].iter().rev();
        before
            .find(|word| !matches!(word.meanings[..], [Meaning::Number(_)]))
            .is_some_and(|word| word.has(&[Cue::Top, Cue::Low]))
    }

    /// The table, its ids, or a dimension that is reached through it.
    pub fn reads_table(&self, table: &str) -> bool {
        let relations = &self.defined.relations;
        let passes_through = |term: &Term| {
            self.query.is_metric_plan
                && self
                    .defined
                    .dimensions_of(term, self.query)
                    .iter()
                    .any(|dimension| dimension.definition.via.iter().any(|step| same_name(step, table)))
        };
        let is_near = |scanned: &str| {
            self.query.is_metric_plan
                && relations.is_parent(table, scanned)
                && !self.defined.dimensions.iter().any(|dimension| {
                    !dimension.definition.via.is_empty() && same_name(&dimension.definition.via[0], table)
                })
        };
        self.query.scans.iter().any(|scan| same_name(&scan.table, table) || is_near(&scan.table))
            || self.query.parts().any(|part| {
                passes_through(part)
                    || part
                        .as_field()
                        .and_then(|field| relations.identified_table(field))
                        .is_some_and(|own| same_name(&own, table))
            })
    }

    fn dropped_value(&self, phrase: &Phrase) -> Option<String> {
        let values: Vec<(&String, &String)> =
            phrase
                .meanings
                .iter()
                .filter_map(|meaning| {
                    if let Meaning::Value { dimension, value } = meaning { Some((dimension, value)) } else { None }
                })
                .collect();
        // "High" and "open" are ordinary words too.
        if values.is_empty() || phrase.meanings.len() > values.len() {
            return None;
        }
        let is_on = |filter: &Filter, dimension: &str| {
            self.defined.dimensions_of(&filter.subject, self.query).iter().any(|own| same_name(own.name, dimension))
        };
        let is_kept = |(dimension, value): &(&String, &String)| {
            let has_value = |filter: &Filter| {
                filter.texts().iter().any(|text| same_name(text, value) || self.spelled(text).contains(&phrase.words))
            };
            let mut filters =
                self.query.filters.iter().chain(self.query.measures.iter().flat_map(|measure| &measure.filters));
            let by_label = self.defined.dimension(dimension).is_some_and(|own| {
                own.labels
                    .iter()
                    .any(|label| self.query.filters.iter().any(|filter| filter.subject.is_like(&label.subject)))
            });
            by_label
                || filters.any(|filter| is_on(filter, dimension) && (has_value(filter) || self.is_complement(filter)))
        };
        // "Web versus store" is answered by a split.
        let is_shown = |(dimension, _): &(&String, &String)| {
            self.question.hints(&[Cue::Change, Cue::Ratio])
                && self.query.groups.iter().any(|group| {
                    self.defined.dimensions_of(group, self.query).iter().any(|own| same_name(own.name, dimension))
                })
        };
        (!values.iter().any(|value| is_kept(value) || is_shown(value))).then(|| self.lacks(&phrase.written))
    }

    fn dropped_named_filter(&self, phrase: &Phrase) -> Option<String> {
        let [Meaning::Filter(name)] = &phrase.meanings[..] else { return None };
        let polarity = self.question.polarity(&phrase.words);
        let is_named =
            |filter: &&Filter| matches!(&filter.subject, Term::Call(Op::NamedFilter(own), _) if same_name(own, name));
        let is_met = |condition: &Filter| match polarity {
            Polarity::Plain => self.query.filters.iter().any(|filter| filter.implies(condition)),
            _ => self.query.filters.iter().any(|filter| {
                filter.terms().any(|term| term.is_like(&condition.subject))
                    && (polarity == Polarity::Unclear || self.query.has_exclusion || !filter.is_like(condition))
            }),
        };
        let is_kept = match self.query.filters.iter().find(is_named) {
            Some(filter) => filter.negated || polarity != Polarity::Negated,
            None => self.defined.filter(name).iter().all(is_met),
        };
        let written = &phrase.written;
        (!is_kept).then(|| {
            say!(
                self.language,
                "You said \"{written}\", but the query does not apply that condition as it is defined.",
                "您提到了“{written}”，但查询没有按定义应用该条件。"
            )
        })
    }

    fn dropped_grain(&self, phrase: &Phrase) -> Option<String> {
        let [Meaning::Grain(grain)] = phrase.meanings[..] else { return None };
        let word = &self.question.words[phrase.words.end - 1];
        let is_adjective = word.text.ends_with("ly")
            || phrase.words.len() > 1 && self.question.words[phrase.words.start].has(&[Cue::Split]);
        let is_column = self.query.scans.iter().any(|scan| {
            scan.columns
                .iter()
                .chain([&scan.table])
                .any(|name| Name::new(name).suggests(word) || name.to_lowercase().contains(grain.name()))
        });
        let has_grain = |term: &Term| {
            term.parts()
                .any(|part| part.grain() == Some(grain) && (part.as_field().is_none() || std::ptr::eq(part, term)))
        };
        let is_split = self.query.splits.iter().chain(self.query.outputs.iter().map(|(_, term)| term)).any(has_grain)
            || self.query.splits.iter().any(|split| {
                matches!(split, Term::Call(Op::Generated, _))
                    || matches!(split, Term::Call(Op::Scalar(ScalarFunction::TruncateTime(_)), _))
                        && grain == Grain::Day
                        && !self.query.is_metric_plan
                        && split.grain() == Some(Grain::Day)
            });
        let is_rate = self.question.hints(&[Cue::Average]) && self.divides();
        let is_asked = is_adjective || self.question.is_split_by(phrase);
        (is_asked && !is_split && !is_column && !is_rate && !self.query.measures.is_empty())
            .then(|| self.not_split(&phrase.written))
    }

    fn dropped_number(&self, phrase: &Phrase) -> Option<String> {
        let number = phrase.number().filter(|_| phrase.meanings.len() == 1)?;
        let written = &phrase.written;
        if self.ranking_counts().contains(&number) {
            let is_kept = self.query.cuts.iter().any(|cut| cut.count as f64 == number)
                || self.query.filters.iter().any(|filter| filter.numbers().contains(&number));
            return (!is_kept && (number > 1.0 || !self.query.cuts.is_empty())).then(|| {
                say!(
                    self.language,
                    "You asked for {written}, but the query does not keep that many.",
                    "您要的是 {written} 个，但查询保留的条数不是这么多。"
                )
            });
        }
        let is_it = |used: f64| is_same_amount(number, used);
        let bounded: Vec<&Filter> = self
            .query
            .restrictions()
            .filter(|filter| {
                filter.bounds().iter().any(|(_, used)| is_it(*used)) || filter.numbers().into_iter().any(is_it)
            })
            .collect();
        if let Some(asked) = self.question.bound_of(phrase).filter(|_| !bounded.is_empty()) {
            let is_plain = self.question.polarity(&phrase.words) == Polarity::Plain && !self.query.has_exclusion;
            let wanted = if is_plain { vec![asked] } else { vec![asked, opposite(asked)] };
            let agrees =
                |filter: &&Filter| filter.bounds().iter().any(|(bound, used)| wanted.contains(bound) && is_it(*used));
            let condition = self.say.filter(bounded[0]);
            return (!bounded.iter().any(agrees)).then(|| {
                say!(
                    self.language,
                    "The query keeps rows where {condition}, which is not the limit that you set at {written}.",
                    "查询保留的是{condition}的记录，与您以 {written} 设定的界限不符。"
                )
            });
        }
        let in_text = |text: &str| {
            self.spelled(text).iter().any(|place| place.contains(&phrase.words.start))
                || text.contains(written.as_str())
        };
        let is_used = self.query.literals.iter().any(|literal| match literal {
            Value::Text(text) => in_text(text) || text.contains(':'),
            Value::Date(_) | Value::Timestamp(_) | Value::Interval(_) => {
                self.question.words.get(phrase.words.end).is_some_and(|unit| {
                    unit.has(&[Cue::Clock])
                        || matches!(unit.meanings[..], [Meaning::Grain(_)])
                        || ["calendar", "minute", "minutes", "seconds", ":"].contains(&unit.text.as_str())
                })
            }
            other => other
                .as_f64()
                .is_some_and(|used| is_it(used) || is_it(1.0 - used) || is_it(used - 1.0) || used + 1.0 == number),
        });
        let in_name =
            self.query.scans.iter().flat_map(|scan| &scan.columns).any(|column| column.contains(written.as_str()));
        let is_cut = self.query.cuts.iter().any(|cut| [cut.count, cut.skipped + 1].contains(&(number as u64)));
        let in_filter = self.query.filters.iter().any(|filter| filter.texts().into_iter().any(in_text));
        let is_idiom = number <= 2.0 && !written.starts_with(|c: char| c.is_ascii_digit()) || number <= 1.0;
        let is_frame = self.query.uses(|op| matches!(op, Op::Window(_)));
        (bounded.is_empty() && !is_used && !in_name && !is_cut && !in_filter && !is_idiom && !is_frame)
            .then(|| self.lacks(written))
    }

    /// The N of "top 5" or "the 3 largest".
    pub fn ranking_counts(&self) -> Vec<f64> {
        let words = &self.question.words;
        let is_ranking = |word: &Word| word.has(&crate::added::SUPERLATIVES) && !word.has(&[Cue::AtLeast, Cue::AtMost]);
        let is_count = |phrase: &&Phrase| {
            let (before, after) = (words[..phrase.words.start].last(), words.get(phrase.words.end));
            let is_amount = after.is_some_and(|word| {
                word.has(&[Cue::Percent, Cue::Clock])
                    || (word.text == "calendar" || matches!(word.meanings[..], [Meaning::Grain(_)]))
                        && before.is_some_and(|word| word.has(&[Cue::Early, Cue::Late]))
            });
            !is_amount && self.question.bound_of(phrase).is_none() && before.into_iter().chain(after).any(is_ranking)
        };
        self.question.demanding_phrases().filter(is_count).filter_map(Phrase::number).collect()
    }

    fn dropped_negations(&self) -> Vec<String> {
        let mut faults = Vec::new();
        let is_exclusive =
            |filter: &Filter| filter.negated || filter.test == Test::Missing || self.is_complement(filter);
        for filter in self.query.restrictions().filter(|filter| !is_exclusive(filter) && !self.query.has_exclusion) {
            for text in filter.texts() {
                let places = self.places_of(text, &filter.subject);
                let mut places = places
                    .iter()
                    .filter(|place| self.question.words[place.start].standing == crate::question::Standing::Demand)
                    .peekable();
                let has_twin = self.has_twin(filter, text);
                if places.peek().is_some()
                    && !has_twin
                    && places.all(|place| self.question.polarity(place) == Polarity::Negated)
                {
                    faults.push(say!(
                        self.language,
                        "You asked to leave out \"{text}\", but the query keeps only that.",
                        "您要求排除“{text}”，但查询却只保留了它。"
                    ));
                }
            }
        }
        let is_negative = |filter: &Filter| {
            is_exclusive(filter)
                || matches!(filter.test, Test::Bounded(..) | Test::Against(..) | Test::PartAmong(..))
                || filter.numbers() == [0.0]
                || filter
                    .texts()
                    .iter()
                    .any(|text| self.is_named_flag(text, &filter.subject) || Name::new(text).has_negation())
        };
        let is_open = |days: &Days| {
            days.ranges.len() > 1
                || days.ranges.iter().any(|range| range.first.is_none())
                || self.question.hints(&[Cue::OwnPeriod])
        };
        let negates = self.query.periods.iter().any(is_open)
            || self.query.has_exclusion
            || self.query.filters.iter().any(is_negative)
            || self.query.uses(|op| matches!(op, Op::Scalar(ScalarFunction::Subtract)));
        let shows_both = self
            .query
            .groups
            .iter()
            .any(|group| group.as_field().is_some_and(|field| field.data_type == DataType::Boolean));
        let first_sentence = self.question.demanding_words().next().map(|(_, word)| word.sentence);
        let is_binding = |word: &Word| Some(word.sentence) == first_sentence || self.is_strict();
        let negation = self.question.demanding_words().map(|(_, word)| word).find(|word| {
            word.has(&[Cue::Negation])
                && !word.has(&[Cue::AtLeast, Cue::AtMost, Cue::Count, Cue::OwnPeriod])
                && is_binding(word)
        });
        let is_in_definition =
            self.query.measures.iter().any(|measure| measure.filters.iter().any(|filter| filter.negated));
        if let Some(Word { written, .. }) =
            negation.filter(|_| !negates && !shows_both && !is_in_definition && faults.is_empty())
        {
            faults.push(say!(
                self.language,
                "You said \"{written}\", but the query leaves nothing out.",
                "您说了“{written}”，但查询没有排除任何记录。"
            ));
        }
        faults
    }

    fn dropped_ranking(&self) -> Option<String> {
        let words = &self.question.words;
        let ranking = |is_wanted: &dyn Fn(&Word) -> bool| {
            // In "from highest to lowest" the first word says which way.
            let is_far_end = |at: usize| {
                words[..at].iter().rev().find(|word| word.text != "the").is_some_and(|word| word.text == "to")
            };
            let mut found = self
                .question
                .demanding_words()
                .filter(|(at, word)| is_wanted(word) && !is_far_end(*at))
                .map(|(_, word)| word);
            found.find(|word| !word.has(&[Cue::AtLeast, Cue::AtMost]) && !self.is_column_word(word))
        };
        let points = |word: &Word, end: End| word.meanings == [Meaning::Direction(end)] && self.is_strict();
        let (early, late) = (ranking(&|word| word.has(&[Cue::Early])), ranking(&|word| word.has(&[Cue::Late])));
        let low = ranking(&|word| word.has(&[Cue::Low]) || points(word, End::Bottom));
        let top = ranking(&|word| word.has(&[Cue::Top]) || points(word, End::Top)).filter(|_| low.is_none());
        let high = ranking(&|word| word.has(&[Cue::High])).or(top);
        let word = high.or(low).or(early.or(late).filter(|_| !self.query.cuts.is_empty()))?;

        let agrees = |order: &Order| {
            let is_text = order.key.as_field().is_some_and(|field| field.data_type == DataType::Text);
            let by_time = order.key.is_temporal() || order.key.grain().is_some();
            let ends_by_time =
                ["ascending", "descending", "min", "max", "minimum", "maximum"].contains(&word.text.as_str());
            match order.descending {
                true if by_time => late.is_some() || high.is_some() && (ends_by_time || !self.is_strict()),
                false if by_time => early.is_some() || low.is_some() && (ends_by_time || !self.is_strict()),
                _ if high.or(low).is_none() => true,
                true => high.is_some() && (!is_text || ends_by_time),
                false => low.is_some() && (!is_text || ends_by_time) || is_rank(&order.key),
            }
        };
        let orders = self.deciding_orders();
        let picks_extreme = |op: &Op| {
            matches!(
                op,
                Op::Scalar(ScalarFunction::Greatest | ScalarFunction::Least)
                    | Op::Window(WindowFunction::Aggregate(AggregateFunction::Min | AggregateFunction::Max))
            )
        };
        if orders.iter().any(agrees) || self.query.uses(picks_extreme) {
            return None;
        }
        let written = &word.written;
        Some(match orders.first().map(|order| self.say.order(order)) {
            Some(order) => say!(
                self.language,
                "You said \"{written}\", but the query takes the {order} first.",
                "您说的是“{written}”，但查询把{order}的排在前面。"
            ),
            None => say!(
                self.language,
                "You said \"{written}\", but the query ranks nothing.",
                "您说的是“{written}”，但查询没有排名。"
            ),
        })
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

    /// "Minimum" in "minimum connect time" is part of a column's name.
    pub fn is_column_word(&self, word: &Word) -> bool {
        self.query.scans.iter().flat_map(|scan| &scan.columns).any(|column| Name::new(column).suggests(word))
    }

    pub fn divides(&self) -> bool {
        self.query.uses(|op| {
            matches!(
                op,
                Op::Scalar(ScalarFunction::Divide | ScalarFunction::IntegerDivide)
                    | Op::Window(
                        WindowFunction::Aggregate(AggregateFunction::Average)
                            | WindowFunction::PercentRank
                            | WindowFunction::Ntile
                            | WindowFunction::CumulativeDistribution
                    )
            )
        }) || self.query.measures.iter().any(|measure| measure.function == AggregateFunction::Average)
    }

    /// A count, average, median, share or comparison that the question asks for and the query does not compute.
    fn dropped_calculations(&self) -> Vec<String> {
        let query = self.query;
        let aggregates = |is_wanted: fn(AggregateFunction) -> bool| {
            query.measures.iter().any(|measure| is_wanted(measure.function))
                || query
                    .uses(|op| matches!(op, Op::Window(WindowFunction::Aggregate(function)) if is_wanted(*function)))
        };
        let shows_number = query
            .terms()
            .flat_map(Term::fields)
            .any(|field| field.data_type.is_numeric() && !Name::new(&field.column).is_identity());
        let counts = aggregates(|function| matches!(function, AggregateFunction::Count | AggregateFunction::Sum))
            || shows_number
            || query.uses(|op| matches!(op, Op::Scalar(_) | Op::Rank { .. }));

        let is_quotient = query.uses(|op| *op == Op::Scalar(ScalarFunction::Divide))
            || self.divides() && self.question.demands(&[Cue::Average]).is_none();
        let compares = query.periods.len() > 1
            || !query.groups.is_empty()
            || query.outputs.len() > 1
            || query.uses(|op| matches!(op, Op::Window(_) | Op::Either | Op::Scalar(_)));
        let is_other_summary =
            |measure: &Rc<Measure>| !matches!(measure.function, AggregateFunction::Count | AggregateFunction::Sum);
        let adds_up = query.measures.is_empty()
            || !query.measures.iter().all(is_other_summary)
            || self.question.hints(&[Cue::Average, Cue::Median, Cue::Ratio, Cue::High, Cue::Low, Cue::Late]);
        let needs = [
            (Cue::Count, counts),
            (Cue::Total, adds_up),
            (Cue::Average, self.divides()),
            (Cue::Median, aggregates(|function| matches!(function, AggregateFunction::Quantile { .. }))),
            (Cue::Ratio, is_quotient),
            (Cue::Change, compares || !self.is_strict()),
        ];
        let unmet = needs.into_iter().filter(|(_, is_met)| !is_met).filter_map(|(cue, _)| {
            let (at, _) = self.question.demanding_words().find(|(_, word)| {
                word.has(&[cue]) && !self.is_column_word(word) && word.text != "meaning" && word.text != "counting"
            })?;
            let written = self
                .question
                .written(at..at + self.question.words[at..].iter().take_while(|word| word.has(&[cue])).count());
            Some(say!(
                self.language,
                "You said \"{written}\", but the query does not compute that.",
                "您说的是“{written}”，但查询没有计算它。"
            ))
        });
        unmet.collect()
    }

    /// A value or period that confines only some of the rows or figures, as when an OR lacks its brackets.
    fn unevenly_applied(&self) -> Vec<String> {
        let has_two_sides =
            self.question.hints(&[Cue::Ratio, Cue::Change]) || self.query.has_exclusion || self.query.is_metric_plan;
        let periods: Vec<&Phrase> =
            self.question.demanding_phrases().filter(|phrase| phrase.period().is_some()).collect();
        let mut faults = Vec::new();
        for (metric, measures) in self.computed_metrics().into_iter().filter(|_| !has_two_sides) {
            let name = tieout_catalog::names::phrase(metric.name);
            if let [period] = periods[..]
                && !metric.times.is_empty()
                && !metric.is_level
                && self.query.filters.iter().any(|filter| matches!(filter.test, Test::During(_)))
                && measures
                    .iter()
                    .any(|measure| measure.periods.is_empty() && !measure.keys.iter().any(|key| key.grain().is_some()))
            {
                let written = &period.written;
                faults.push(say!(
                    self.language,
                    "Not all of {name} is limited to \"{written}\".",
                    "{name}并未全部限定在“{written}”之内。"
                ));
            }
            let is_loose = |filter: &&Filter| {
                filter.force == Force::Alternative
                    && filter.texts().iter().any(|text| {
                        self.places_of(text, &filter.subject).iter().all(|place| !self.question.is_beside_or(place))
                    })
            };
            if let Some(filter) = self.query.filters.iter().find(is_loose) {
                let condition = self.say.filter(filter);
                faults.push(say!(
                    self.language,
                    "The query lets in rows even if it is not so that {condition}.",
                    "即使不满足{condition}，查询也会计入这些记录。"
                ));
            }
        }
        faults
    }
}

fn is_rank(term: &Term) -> bool {
    matches!(term, Term::Call(Op::Rank { .. }, _))
        || term.as_field().is_some_and(|field| field.column.to_lowercase().contains("rank"))
}

fn opposite(bound: Bound) -> Bound {
    match bound {
        Bound::Above => Bound::AtMost,
        Bound::AtLeast => Bound::Below,
        Bound::Below => Bound::AtLeast,
        Bound::AtMost => Bound::Above,
        Bound::Exactly => Bound::Exactly,
    }
}
