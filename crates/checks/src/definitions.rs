//! Definitions: a metric that the question names is computed as it is defined.

use std::rc::Rc;

use tieout_catalog::definitions::Format;
use tieout_catalog::names::{phrase, unquote};
use tieout_catalog::{Grain, same_name, say};
use tieout_metrics::Meaning;
use tieout_protocol::{Check, CheckName};
use tieout_sql::function::AggregateFunction;

use crate::defined::Metric;
use crate::fingerprint::Yardstick;
use crate::query::{Field, Measure, Op, Term, Test};
use crate::question::{Cue, Phrase, Standing};
use crate::{Review, distinct, outcome};

pub(crate) fn check(review: Review) -> Check {
    let language = review.language;
    let (mut faults, mut names) = (Vec::new(), Vec::new());
    for (named, metrics) in review.named_metrics() {
        if let [first, second, ..] = metrics[..] {
            let (written, first, second) = (&named.written, phrase(first.name), phrase(second.name));
            faults.push(say!(
                language,
                "\"{written}\" can mean {first} or {second}; say which.",
                "“{written}”可以指{first}，也可以指{second}，请说明是哪一个。"
            ));
            continue;
        }
        names.push(phrase(metrics[0].name));
        faults.extend(review.miscomputed(metrics[0]));
    }
    for (alias, term) in &review.query.outputs {
        let claimed =
            review.defined.metric(&alias.replace(' ', "_")).filter(|_| term.is_measured() && names.is_empty());
        faults.extend(
            claimed.filter(|metric| review.ingredients(metric).is_empty()).map(|metric| review.not_as_defined(metric)),
        );
    }
    let names = review.say.list(&distinct(names));
    let all_clear = match names.is_empty() {
        true => language
            .pick(
                "The question names no defined metric, so there was nothing to compare.",
                "问题没有提到已定义的指标，无需比对。",
            )
            .to_owned(),
        false => say!(language, "The query follows the definition of {names}.", "查询符合{names}的定义。"),
    };
    outcome(CheckName::Definitions, faults, all_clear)
}

impl<'a> Review<'a> {
    /// The phrases that ask for a metric, each with all that it can mean. A follow-up keeps the metric before it.
    pub fn named_metrics(&self) -> Vec<(&'a Phrase, Vec<&'a Metric<'a>>)> {
        let own = self.metrics_named_in(Standing::Demand);
        let words: Vec<_> = self.question.demanding_words().map(|(_, word)| word).collect();
        let starts_afresh = words.iter().any(|word| {
            word.has(&[Cue::Count, Cue::Average])
                || word.text == "list"
                || matches!(word.meanings[..], [Meaning::Table(_)])
        });
        if !own.is_empty() || starts_afresh || self.query.measures.is_empty() {
            return own;
        }
        let turns = distinct(
            self.question
                .phrases
                .iter()
                .rev()
                .map(|phrase| phrase.standing)
                .filter(|standing| matches!(standing, Standing::Earlier(_))),
        );
        turns
            .into_iter()
            .map(|turn| self.metrics_named_in(turn))
            .find(|metrics| !metrics.is_empty())
            .unwrap_or_default()
    }

    fn metrics_named_in(&self, turn: Standing) -> Vec<(&'a Phrase, Vec<&'a Metric<'a>>)> {
        let words = &self.question.words;
        let phrases: Vec<&Phrase> = self
            .question
            .phrases
            .iter()
            .filter(|phrase| phrase.standing == turn && !phrase.metrics().is_empty())
            .collect();
        // "Orders" is a table, and a metric only where it is counted or listed with other metrics.
        let is_plain = |phrase: &Phrase| phrase.meanings.len() == phrase.metrics().len();
        let is_listed = |phrase: &Phrase| {
            let adjoins = |a: &Phrase, b: &Phrase| {
                a.words.end < b.words.start
                    && words[a.words.end..b.words.start]
                        .iter()
                        .all(|word| ["and", ",", "the", "total", "和", "与", "及"].contains(&word.text.as_str()))
            };
            phrases.iter().any(|other| is_plain(other) && (adjoins(other, phrase) || adjoins(phrase, other)))
        };
        let is_counted = |phrase: &Phrase| {
            let before = words[..phrase.words.start].iter().rev().take_while(|word| word.standing == turn);
            let cue = before.clone().take(4).find(|word| {
                word.has(&[Cue::Count, Cue::Split, Cue::Place])
                    || matches!(word.meanings[..], [Meaning::Table(_), ..] | [Meaning::Dimension(_), ..])
            });
            let is_alone = !phrases.iter().any(|other| is_plain(other))
                && !self.query.measures.is_empty()
                && self.query.measures.iter().all(|measure| measure.function == AggregateFunction::Count);
            let is_subject =
                before.clone().all(|word| !word.is_text() || word.has(&[Cue::Filler]) || word.is_claimed())
                    && words
                        .get(phrase.words.end)
                        .is_none_or(|next| next.has(&[Cue::Split, Cue::Place]) || next.is_claimed() || !next.is_text());
            cue.is_some_and(|word| word.has(&[Cue::Count]))
                || is_subject && !phrases.iter().any(|other| is_plain(other)) && !self.query.measures.is_empty()
                || is_alone && cue.is_some_and(|word| word.has(&[Cue::Split])) && phrase.dimensions().is_empty()
        };
        let asked = phrases.iter().filter(|phrase| is_plain(phrase) || is_listed(phrase) || is_counted(phrase));
        let with_metrics = asked.map(|phrase| {
            (*phrase, phrase.metrics().into_iter().filter_map(|name| self.defined.metric(name)).collect::<Vec<_>>())
        });
        with_metrics.filter(|(_, metrics)| !metrics.is_empty()).collect()
    }

    /// Each named metric that the query computes, with the aggregates that it is made of.
    pub fn computed_metrics(&self) -> Vec<(&'a Metric<'a>, Vec<&'a Rc<Measure>>)> {
        let metrics = self.named_metrics().into_iter().flat_map(|(_, metrics)| metrics);
        metrics
            .map(|metric| (metric, self.computations(metric).into_iter().flat_map(Term::measures).collect()))
            .collect()
    }

    pub fn dropped_metrics(&self) -> Vec<String> {
        let mut faults = Vec::new();
        let named = self.named_metrics();
        for (named_as, metrics) in &named {
            let is_planned =
                |metric: &&Metric| self.query.uses(|op| matches!(op, Op::Metric(name) if name == metric.name));
            if self.query.is_metric_plan && !metrics.iter().any(is_planned) {
                faults.push(self.lacks(&named_as.written));
            }
        }
        let is_named = |key: &Term| {
            named
                .iter()
                .flat_map(|(_, metrics)| metrics)
                .any(|metric| key.parts().any(|part| self.yardstick_fits(metric, part)))
        };
        let is_planned = |key: &Term| matches!(key, Term::Call(Op::Metric(name), _) if !named.iter().flat_map(|(_, metrics)| metrics).any(|metric| metric.name == name));
        for order in self.query.cuts.iter().filter_map(|cut| cut.order.as_ref()).filter(|_| !named.is_empty()) {
            let ranked_by = named.iter().find(|(phrase, _)| {
                named.len() > 1
                    && self.question.words[..phrase.words.start]
                        .last()
                        .is_some_and(|word| word.has(&[Cue::Split, Cue::High, Cue::Low]))
            });
            let is_other = ranked_by
                .is_some_and(|(_, metrics)| !order.key.parts().any(|part| self.yardstick_fits(metrics[0], part)));
            let is_unasked = !is_named(&order.key)
                && !self.is_derived()
                && !order.key.is_temporal()
                && !order.key.fields().any(|field| self.names_column(field));
            if is_other || is_unasked || is_planned(&order.key) {
                let key = self.say.term(&order.key);
                faults.push(say!(
                    self.language,
                    "The query ranks by {key}, which is not what you asked to rank by.",
                    "查询按{key}排名，与您要求的排名依据不符。"
                ));
            }
        }
        faults
    }

    fn miscomputed(&self, metric: &Metric) -> Vec<String> {
        if self.query.is_metric_plan {
            return Vec::new();
        }
        let mut computations = self.computations(metric);
        if computations.is_empty() && (self.is_derived() || self.query.measures.is_empty()) {
            computations = self.ingredients(metric);
        }
        if computations.is_empty() {
            return vec![self.not_as_defined(metric)];
        }
        // Another metric may be the same sum on another date, so one computation without fault is enough.
        let faults_of = |term: &Term| -> Vec<String> {
            term.measures()
                .flat_map(|measure| {
                    [
                        self.repeated(metric, measure),
                        self.wrong_date(metric, measure),
                        self.added_over_time(metric, measure),
                        self.barred_split(metric, measure),
                    ]
                })
                .flatten()
                .collect()
        };
        computations.into_iter().map(faults_of).min_by_key(Vec::len).unwrap_or_default()
    }

    fn not_as_defined(&self, metric: &Metric) -> String {
        let (name, tables) = (phrase(metric.name), self.named_tables());
        let unconditional = Yardstick::unconditional(&metric.term, &tables);
        let but_for_conditions = self.query.terms().find(|term| unconditional.fits(term));
        let is_lost = |condition: &&crate::query::Filter| {
            but_for_conditions.is_some_and(|term| {
                !term.measures().flat_map(|measure| &measure.filters).any(|filter| filter.implies(condition))
            })
        };
        if let Some(condition) = metric.conditions().find(is_lost).map(|condition| self.say.filter(condition)) {
            return say!(
                self.language,
                "By its definition, {name} counts only rows where {condition}, but the query leaves that condition out.",
                "按定义，{name}只计入{condition}的记录，但查询漏掉了这个条件。"
            );
        }
        if let Some(condition) =
            but_for_conditions.and(metric.conditions().next()).map(|condition| self.say.filter(condition))
        {
            return say!(
                self.language,
                "By its definition, one part of {name} counts only rows where {condition}, but the query does not apply that to just that part.",
                "按定义，{name}只有一部分限于{condition}的记录，但查询没有只对这一部分应用该条件。"
            );
        }
        let defined = self.say.formula(&metric.term);
        match self
            .query
            .outputs
            .iter()
            .map(|(_, term)| term)
            .rfind(|term| term.is_measured())
            .map(|term| self.say.term(term))
        {
            Some(computed) => say!(
                self.language,
                "By its definition, {name} is {defined}, but the query computes {computed}.",
                "按定义，{name}是{defined}，但查询计算的是{computed}。"
            ),
            None => say!(
                self.language,
                "By its definition, {name} is {defined}, but the query does not compute that.",
                "按定义，{name}是{defined}，但查询没有计算它。"
            ),
        }
    }

    /// The question asks for something worked out from a metric, so the metric itself need not be shown.
    fn is_derived(&self) -> bool {
        let asks_per = self.question.words.windows(2).any(|pair| {
            pair[0].text == "per" && !matches!(pair[1].meanings[..], [Meaning::Dimension(_)] | [Meaning::Grain(_)])
        });
        let is_cue = |word: &crate::question::Word| {
            word.has(&[Cue::Average, Cue::Median, Cue::Ratio, Cue::Change])
                || word.has(&[Cue::Derived]) && !word.has(&[Cue::Split])
        };
        asks_per || self.question.words.iter().any(is_cue)
    }

    fn named_tables(&self) -> Vec<String> {
        self.question.phrases.iter().filter_map(Phrase::table).map(|table| unquote(table).to_lowercase()).collect()
    }

    fn yardstick_fits(&self, metric: &Metric, term: &Term) -> bool {
        let tables = self.named_tables();
        let yardstick = Yardstick::new(&metric.term, &tables);
        term.is_measured()
            && (yardstick.fits(term)
                || metric.definition.format == Some(Format::Percent) && yardstick.fits_scaled(term, 100.0))
    }

    /// The terms of the query that are the metric.
    fn computations(&self, metric: &Metric) -> Vec<&'a Term> {
        let may_be_inside =
            self.is_derived() || self.question.hints(&crate::added::SUPERLATIVES) && self.query.groups.is_empty();
        let candidates =
            self.query.terms().flat_map(|term| term.parts().take(if may_be_inside { usize::MAX } else { 1 }));
        candidates.filter(|term| self.yardstick_fits(metric, term)).collect()
    }

    /// The terms that are made of what the metric adds up: its average, say, or its value on one row.
    fn ingredients(&self, metric: &Metric) -> Vec<&'a Term> {
        let added_up = match metric.term.bare() {
            Term::Measure(measure) => measure.arguments.first().filter(|_| measure.function == AggregateFunction::Sum),
            _ => None,
        };
        let is_met = |condition| self.query.filters.iter().any(|filter| filter.implies(condition));
        let per_row = added_up.filter(|_| metric.conditions().all(is_met)).map(|term| Yardstick::new(term, &[]));
        let is_per_row = |term: &Term| per_row.as_ref().is_some_and(|per_row| per_row.fits(term));
        let asks_average = self.question.hints(&[Cue::Average, Cue::Derived]) && !self.question.hints(&[Cue::Median]);
        let is_summary = |measure: &Measure| match measure.function {
            AggregateFunction::Count => false,
            AggregateFunction::Average if !asks_average => false,
            _ => measure.arguments.first().is_some_and(is_per_row),
        };
        let is_made_of = |term: &&Term| {
            term.parts().any(|part| {
                self.yardstick_fits(metric, part) || matches!(part, Term::Measure(measure) if is_summary(measure))
            }) || is_per_row(term)
        };
        self.query.terms().filter(is_made_of).collect()
    }

    /// A sum over a join to the metric's many side.
    fn repeated(&self, metric: &Metric, measure: &Measure) -> Option<String> {
        let argument = measure.arguments.first().filter(|_| measure.function == AggregateFunction::Sum)?;
        let own = metric.term.measures().find(|own| own.arguments.first().is_some_and(|own| own.is_like(argument)))?;
        let (name, table, many) = (phrase(metric.name), &own.counted.thing, &measure.counted.thing);
        (table != many && self.defined.relations.leads_to(many, table)).then(|| {
            say!(self.language, "By its definition, {name} counts each row of {table} once, but the query counts it once for each of its rows in {many}.", "按定义，{name}对 {table} 的每条记录只计一次，但查询按它在 {many} 中的行数重复计算了。")
        })
    }

    fn wrong_date(&self, metric: &Metric, measure: &Measure) -> Option<String> {
        let grouped = measure.keys.iter().filter(|key| key.grain().is_some());
        let dated =
            measure.periods.iter().map(|days| &days.subject).filter(|subject| !subject.is_measured()).chain(grouped);
        let dates: Vec<&Field> = dated.flat_map(Term::fields).filter(|field| field.data_type.is_temporal()).collect();
        let is_asked = |field: &Field| {
            let name = crate::question::Name::of_column(&field.column, &field.table);
            self.question.words.iter().any(|word| word.is_unknown() && name.suggests(word))
        };
        let date = dates.iter().find(|field| !metric.times.iter().any(|time| time.is(field)) && !is_asked(field))?;
        let (name, used) = (phrase(metric.name), self.say.column(date));
        Some(match metric.times.first().map(|time| phrase(&time.column)) {
            Some(own) => say!(
                self.language,
                "By its definition, {name} is dated by {own}, but the query goes by {used}.",
                "按定义，{name}以{own}为日期，但查询用的是{used}。"
            ),
            None => say!(
                self.language,
                "By its definition, {name} has no date, but the query goes by {used}.",
                "按定义，{name}没有日期，但查询用了{used}。"
            ),
        })
    }

    fn added_over_time(&self, metric: &Metric, measure: &Measure) -> Option<String> {
        let is_time = |term: &Term| term.fields().any(|field| metric.times.iter().any(|time| time.is(field)));
        let is_one_day = measure.periods.iter().any(|days| {
            is_time(&days.subject) && days.ranges.iter().all(|range| range.first.is_some() && range.first == range.last)
        });
        let by_day = measure.keys.iter().any(|key| is_time(key) && key.grain() == Some(Grain::Day));
        let picks_last = self
            .query
            .filters
            .iter()
            .any(|filter| matches!(filter.test, Test::Against(..)) && filter.terms().any(is_time))
            || self
                .query
                .cuts
                .iter()
                .any(|cut| cut.order.as_ref().is_some_and(|order| order.descending && is_time(&order.key)))
            || self
                .query
                .measures
                .iter()
                .any(|other| other.function == AggregateFunction::Max && is_time(&other.arguments[0]));
        let name = phrase(metric.name);
        (metric.is_level && measure.function == AggregateFunction::Sum && !is_one_day && !by_day && !picks_last).then(
            || {
                say!(
                    self.language,
                    "By its definition, {name} is a level taken on the last date, but the query adds it up over dates.",
                    "按定义，{name}取最后一天的数值，但查询把各天的数值加在了一起。"
                )
            },
        )
    }

    fn barred_split(&self, metric: &Metric, measure: &Measure) -> Option<String> {
        let allowed = metric.definition.only_by.as_ref()?;
        let is_barred = |term: &&Term| {
            let dimensions = self.defined.dimensions_of(term, self.query);
            !dimensions.is_empty()
                && !dimensions.iter().any(|dimension| allowed.iter().any(|name| same_name(name, dimension.name)))
        };
        let barred = self
            .say
            .term(measure.keys.iter().chain(measure.filters.iter().map(|filter| &filter.subject)).find(is_barred)?);
        let name = phrase(metric.name);
        Some(say!(
            self.language,
            "By its definition, {name} may not be split or filtered by {barred}.",
            "按定义，{name}不能按{barred}拆分或筛选。"
        ))
    }
}
