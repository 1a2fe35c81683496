//! Nothing added: each filter, period, grouping and limit was asked for by some word, or by a definition.

use tieout_catalog::plan::Bound;
use tieout_catalog::{Grain, Period, Value, same_name, say};
use tieout_metrics::Meaning;
use tieout_protocol::{Check, CheckName};
use tieout_sql::expr::Comparison;
use tieout_sql::function::AggregateFunction;

use crate::query::{Cut, Field, Filter, Op, Term, Test};
use crate::question::{Cue, Name, Phrase, Polarity, Word, stem};
use crate::{Review, outcome};

pub(crate) const SUPERLATIVES: [Cue; 6] = [Cue::Top, Cue::High, Cue::Low, Cue::Early, Cue::Late, Cue::Extreme];

pub(crate) fn check(review: Review) -> Check {
    let Review { query, language, say, .. } = review;
    let mut faults = Vec::new();
    for filter in query.restrictions().filter(|filter| !review.is_filter_asked(filter)) {
        let condition = say.filter(filter);
        faults.push(say!(
            language,
            "The query keeps only rows where {condition}, which you did not ask for.",
            "查询只保留{condition}的记录，但您没有这样要求。"
        ));
    }
    for (a, b) in review.needless_matches() {
        let (a, b) = (say.column(a), say.column(b));
        faults.push(say!(
            language,
            "The query keeps only rows where {a} equals {b}, which you did not ask for.",
            "查询只保留{a}等于{b}的记录，但您没有这样要求。"
        ));
    }
    faults.extend(review.added_periods());
    for group in query.groups.iter().filter(|group| !query.measures.is_empty() && !review.is_group_asked(group)) {
        let group = say.term(group);
        faults.push(say!(
            language,
            "The query splits the result by {group}, which you did not ask for.",
            "查询按{group}拆分了结果，但您没有这样要求。"
        ));
    }
    for cut in query.cuts.iter().filter(|cut| !review.is_cut_asked(cut)) {
        let cut = say.cut(cut);
        faults.push(say!(
            language,
            "The query keeps only {cut}, which you did not ask for.",
            "查询只保留{cut}，但您没有这样要求。"
        ));
    }
    let all_clear = language.pick(
        "Every filter, period, grouping and limit was asked for.",
        "所有筛选、期间、分组和条数限制都是您要求的。",
    );
    outcome(CheckName::NothingAdded, faults, all_clear)
}

impl Review<'_> {
    fn is_filter_asked(&self, filter: &Filter) -> bool {
        let Filter { subject, negated, .. } = filter;
        let hints = |cues: &[Cue]| self.question.hints(cues);
        if self.is_defined(filter) || self.is_house_rule(filter) {
            return true;
        }
        match &filter.test {
            Test::During(_) => true,
            Test::PartAmong(part, values) => self.is_part_asked(*part, values, *negated),
            Test::Among(values) => {
                self.is_complement(filter)
                    || values.iter().all(|value| self.is_value_asked(value, filter)) && self.is_role_asked(subject)
            }
            Test::Resembles(pieces) if pieces.is_empty() => self.names(subject),
            Test::Resembles(pieces) => {
                pieces.iter().all(|piece| self.is_text_asked(piece, filter) || self.is_fragment(piece))
            }
            Test::Bounded(..) => {
                filter.bounds().into_iter().any(|(bound, number)| self.is_bound_asked(bound, number, subject))
            }
            Test::Missing if *negated => {
                self.names(subject) || self.is_used_otherwise(subject) || self.names_referent(subject)
            }
            Test::Missing => hints(&[Cue::Negation, Cue::Absence]) || self.names(subject),
            Test::Holds => match subject {
                Term::Call(Op::NamedFilter(name), _) => self.is_named_filter_asked(name, *negated),
                Term::Call(Op::Exists(_), _) if *negated => {
                    hints(&[Cue::Negation, Cue::Absence, Cue::Early, Cue::Late, Cue::Split, Cue::Several])
                }
                Term::Call(Op::Exists(tables), _) => {
                    self.query.restrictions().count() + self.query.cuts.len() > 1
                        || tables.iter().any(|table| self.names_table(table))
                        || self.names_metric_on(tables)
                }
                _ if *negated => {
                    self.has_opposite_word(subject)
                        || self.names(subject) && hints(&[Cue::Negation, Cue::Absence, Cue::Ratio, Cue::Sign])
                }
                _ => self.names(subject),
            },
            Test::Against(comparison, other) => self.is_comparison_asked(subject, *comparison, other),
        }
    }

    /// It is part of a metric, named filter or computed dimension that the conversation names.
    pub fn is_defined(&self, filter: &Filter) -> bool {
        let is_own = |condition: &Filter| condition.is_like(filter);
        let is_own_or_opposite = |condition: &Filter| {
            condition.subject.is_like(&filter.subject)
                && condition.numbers() == filter.numbers()
                && condition.texts() == filter.texts()
        };
        let by_label =
            self.defined.dimensions.iter().any(|dimension| self.selects_named_label(filter, &dimension.term));
        let mut computed = self.query.terms().filter_map(|term| self.defined.metric_of(term, ""));
        let is_default = !self.question.meanings().any(|meaning| matches!(meaning, Meaning::Metric(_)));
        by_label
            || is_default
                && computed.any(|metric| self.is_default_ranking(metric.name) && metric.conditions().any(is_own))
            || self.question.meanings().any(|meaning| match meaning {
                Meaning::Metric(name) => self.defined.metric(name).is_some_and(|metric| {
                    metric.conditions().any(is_own) || self.is_part_of(filter, metric.conditions())
                }),
                Meaning::Filter(name) => self.defined.filter(name).iter().any(is_own_or_opposite),
                _ => false,
            })
    }

    /// The filter is a branch's condition in a dimension's CASE, or passes over to a later branch.
    fn selects_named_label(&self, filter: &Filter, dimension: &Term) -> bool {
        let Term::Call(Op::Case, operands) = dimension else { return false };
        let is_named = |label: &Term, unless: Polarity| matches!(label.as_value(), Some(Value::Text(text)) if self.places_of(text, dimension).iter().any(|place| self.question.polarity(place) != unless));
        (0..operands.len() - 1).step_by(2).any(|at| {
            let says = |negated: bool| {
                Filter::all_in(&operands[at], negated).iter().any(|condition| condition.is_like(filter))
            };
            let (label, mut later) = (&operands[at + 1], operands[at + 2..].iter());
            says(false)
                && (is_named(label, Polarity::Negated) || later.clone().any(|label| is_named(label, Polarity::Plain)))
                || says(true)
                    && (is_named(label, Polarity::Plain) || later.any(|label| is_named(label, Polarity::Negated)))
        })
    }

    /// `status <> 'a' AND status <> 'b'` for `NOT IN ('a', 'b')`, or the other values of a dimension that lists all.
    fn is_part_of<'f>(&self, filter: &Filter, mut conditions: impl Iterator<Item = &'f Filter>) -> bool {
        conditions.any(|condition| {
            let barred = condition.texts();
            filter.negated && condition.implies(filter)
                || condition.negated && filter.implies(condition) && self.lists_all_but(filter, &barred)
        })
    }

    fn is_default_ranking(&self, metric: &str) -> bool {
        let named = self.question.phrases.iter().flat_map(|phrase| phrase.dimensions());
        named
            .filter_map(|name| self.defined.dimension(name)?.definition.rank_by.as_deref())
            .any(|default| same_name(default, metric))
    }

    /// "Not fulfilled" written as the list of the other statuses.
    pub fn is_complement(&self, filter: &Filter) -> bool {
        let negated =
            self.question.phrases.iter().filter(|phrase| self.question.polarity(&phrase.words) != Polarity::Plain);
        let barred = negated
            .flat_map(|phrase| &phrase.meanings)
            .filter_map(|meaning| if let Meaning::Value { value, .. } = meaning { Some(value.as_str()) } else { None });
        self.lists_all_but(filter, &barred.collect::<Vec<&str>>())
    }

    fn lists_all_but(&self, filter: &Filter, barred: &[&str]) -> bool {
        let among = |texts: &[&str], value: &str| texts.iter().any(|text| same_name(text, value));
        let is_rest = |values: Vec<&String>| {
            values.iter().any(|value| among(barred, value))
                && values.iter().all(|value| among(barred, value) != among(&filter.texts(), value))
        };
        !filter.negated
            && self
                .defined
                .dimensions_of(&filter.subject, self.query)
                .iter()
                .any(|dimension| is_rest(dimension.definition.values.keys().collect()))
    }

    fn is_value_asked(&self, value: &Value, filter: &Filter) -> bool {
        match (value, value.as_f64()) {
            (Value::Text(text), _) => self.is_text_asked(text, filter) || self.is_named_flag(text, &filter.subject),
            (_, Some(number)) => {
                let is_year = self
                    .question
                    .phrases
                    .iter()
                    .filter_map(|phrase| self.range(phrase)?.first)
                    .any(|day| f64::from(chrono::Datelike::year(&day)) == number);
                let is_counted =
                    filter.subject.is_measured() && self.question.hints(&[Cue::Several, Cue::Negation, Cue::Absence]);
                self.gives(number)
                    || is_year
                    || is_counted
                    || (number == 0.0 || number == 1.0) && !filter.subject.is_measured() && self.names(&filter.subject)
            }
            _ => self.names(&filter.subject),
        }
    }

    fn is_text_asked(&self, text: &str, filter: &Filter) -> bool {
        let mut places = self.places_of(text, &filter.subject).into_iter();
        let has_twin = self.has_twin(filter, text);
        places.any(|place| {
            !filter.negated || has_twin || self.question.polarity(&place) != Polarity::Plain || self.query.has_exclusion
        })
    }

    /// Both sides of a share or a comparison need the value, one of them negated.
    pub fn has_twin(&self, filter: &Filter, text: &str) -> bool {
        let is_twin = |other: &Filter| other.negated != filter.negated && other.texts().contains(&text);
        self.query.measures.len() > 1 && self.query.filters.iter().any(is_twin)
    }

    /// "Unsubscribed" for `NOT subscribed`.
    fn has_opposite_word(&self, subject: &Term) -> bool {
        let is_opposite = |word: &Word| {
            let rest = ["un", "in", "non", "dis"]
                .iter()
                .find_map(|prefix| word.text.strip_prefix(prefix))
                .filter(|rest| rest.len() > 3);
            rest.is_some_and(|rest| subject.fields().any(|field| field.column.to_lowercase().contains(&stem(rest))))
        };
        self.question.free_words().any(is_opposite)
    }

    /// "Starts with Mc", "ends in ez".
    fn is_fragment(&self, piece: &str) -> bool {
        let piece = piece.trim().to_lowercase();
        self.question.free_words().any(|word| word.text == piece || piece.len() >= 3 && word.text.starts_with(&piece))
    }

    /// Where one column is two dimensions, as a customer's and a supplier's nation are, the plain word means one.
    fn is_role_asked(&self, subject: &Term) -> bool {
        let own = self.defined.dimensions_of(subject, self.query);
        let is_plain = |dimension: &&crate::defined::Dimension| {
            let via: Vec<String> = dimension.definition.via.iter().map(|step| step.to_lowercase()).collect();
            let mut phrases = dimension.definition.synonyms.iter().map(String::as_str).chain([dimension.name]);
            phrases.any(|phrase| {
                phrase.is_ascii() && !via.iter().any(|step| phrase.to_lowercase().contains(step.trim_end_matches('s')))
            })
        };
        let is_named = |dimension: &&crate::defined::Dimension| {
            self.question.phrases.iter().any(|phrase| phrase.dimensions().contains(&dimension.name))
                || dimension.definition.via.iter().any(|step| self.names_table(step))
        };
        let is_in_reach = |dimension: &&crate::defined::Dimension| {
            let tables = || self.query.measures.iter().map(|measure| &measure.counted.thing);
            dimension
                .definition
                .via
                .iter()
                .all(|step| tables().any(|table| self.defined.relations.leads_to(table, step)))
        };
        let mut rivals = self
            .defined
            .dimensions
            .iter()
            .filter(|other| own.iter().any(|own| own.name != other.name && own.term.is_like(&other.term)));
        own.iter().any(|own| is_plain(own) || is_named(own))
            || !rivals.any(|rival| is_plain(&rival) && is_in_reach(&rival))
    }

    fn is_bound_asked(&self, bound: Bound, number: f64, subject: &Term) -> bool {
        let is_year = self
            .question
            .phrases
            .iter()
            .filter_map(|phrase| self.range(phrase))
            .flat_map(|range| [range.first, range.last])
            .flatten()
            .any(|day| f64::from(chrono::Datelike::year(&day)) == number);
        let is_several = (bound, number) == (Bound::Above, 1.0) && self.question.hints(&[Cue::Several]);
        let said = |words: &[&str]| self.question.words.iter().any(|word| words.contains(&word.text.as_str()));
        let is_wrong_side = match bound {
            Bound::Above | Bound::AtLeast => said(&["negative", "overdrawn", "负"]) && !said(&["positive", "正"]),
            _ => said(&["positive", "正"]) && !said(&["negative", "负"]),
        };
        let is_sign = number == 0.0
            && (!is_wrong_side || self.question.hints(&[Cue::Negation]))
            && (self.names(subject) || self.is_divisor(subject));
        self.gives(number) && self.may_limit(subject)
            || is_year
            || is_several
            || is_sign
            || subject.grain().is_none()
                && subject.fields().any(|field| field.data_type.is_temporal())
                && self.question.hints(&[Cue::Clock])
    }

    /// Beside a metric a limit is on the metric, unless the question names the column or the rows that it is on.
    fn may_limit(&self, subject: &Term) -> bool {
        let names_rows = |field: &Field| {
            self.question.phrases.iter().filter_map(Phrase::table).any(|table| same_name(table, &field.table))
        };
        !self.is_strict() || self.names(subject) || subject.fields().any(names_rows)
    }

    fn is_divisor(&self, subject: &Term) -> bool {
        let divide = Op::Scalar(tieout_sql::function::ScalarFunction::Divide);
        self.query.parts().any(|part| matches!(part, Term::Call(op, operands) if *op == divide && operands.last().is_some_and(|divisor| divisor.is_like(subject))))
    }

    /// Leaving out the rows where a shown or measured column is empty takes nothing from the answer.
    fn is_used_otherwise(&self, subject: &Term) -> bool {
        let shown = self
            .query
            .outputs
            .iter()
            .map(|(_, term)| term)
            .chain(&self.query.splits)
            .chain(self.query.orders.iter().map(|order| &order.key));
        let is_count = |term: &&Term| matches!(term.bare(), Term::Measure(measure) if measure.function == AggregateFunction::Count && !measure.distinct);
        shown.filter(|term| !is_count(term)).flat_map(Term::parts).any(|part| part.is_like(subject))
            || subject.as_field().is_some_and(|field| self.query.is_joined_on(field))
    }

    /// The column is the id of something that the question names.
    fn names_referent(&self, subject: &Term) -> bool {
        let Some(field) = subject.as_field() else { return false };
        let holds_it = |table: &&tieout_catalog::Table| {
            table.columns.iter().take(3).any(|column| same_name(&column.name, &field.column))
                && table.name != field.table
        };
        self.defined.relations.identified_table(field).is_some_and(|table| self.names_table(&table))
            || self.defined.catalog.schema.tables.iter().filter(holds_it).any(|table| self.names_table(&table.name))
    }

    fn names_metric_on(&self, tables: &[String]) -> bool {
        let metrics = self
            .question
            .phrases
            .iter()
            .flat_map(|phrase| phrase.metrics())
            .filter_map(|name| self.defined.metric(name));
        metrics.flat_map(|metric| metric.term.fields()).any(|field| tables.contains(&field.table))
    }

    fn is_named_filter_asked(&self, name: &str, negated: bool) -> bool {
        let is_it = |meaning: &Meaning| matches!(meaning, Meaning::Filter(own) if same_name(own, name));
        let mut phrases = self.question.phrases.iter().filter(|phrase| phrase.meanings.iter().any(is_it));
        phrases.any(|phrase| !negated || self.question.polarity(&phrase.words) != Polarity::Plain)
    }

    fn is_comparison_asked(&self, subject: &Term, comparison: Comparison, other: &Term) -> bool {
        let hints = |cues: &[Cue]| self.question.hints(cues);
        let is_extreme = |term: &Term| {
            term.measures().any(|measure| matches!(measure.function, AggregateFunction::Min | AggregateFunction::Max))
                || matches!(term.bare(), Term::Call(Op::Window(_), _))
        };
        let names_level = self
            .question
            .phrases
            .iter()
            .flat_map(|phrase| phrase.metrics())
            .any(|name| self.defined.metric(name).is_some_and(|metric| metric.is_level));
        let scans = |term: &Term| term.fields().map(|field| field.scan).collect::<Vec<usize>>();
        let pairs_rows = comparison == Comparison::Equal && scans(subject) != scans(other) && !self.is_strict();
        match other.as_value() {
            Some(Value::Text(text)) => {
                !self.spelled(text).is_empty()
                    || text
                        .split(':')
                        .next()
                        .and_then(|hour| hour.parse().ok())
                        .is_some_and(|hour: f64| self.gives(hour) || self.gives(hour - 12.0) || hints(&[Cue::Clock]))
            }
            _ if is_extreme(subject) || is_extreme(other) => {
                names_level
                    || hints(&SUPERLATIVES)
                    || hints(&[Cue::Relative, Cue::Absence, Cue::Change])
                    || self.names(subject)
            }
            _ => {
                pairs_rows
                    || subject.is_like(other)
                    || hints(&[Cue::Relative, Cue::Change, Cue::Trend])
                    || comparison == Comparison::Equal && hints(&[Cue::Same, Cue::Absence])
                    || self.names(subject) && self.names(other)
            }
        }
    }

    /// Equalities between two tables that are joined anyway, such as a customer's nation being the supplier's.
    fn needless_matches(&self) -> Vec<(&Field, &Field)> {
        let (joins, relations) = (&self.query.joins, &self.defined.relations);
        let pair = |(a, b): &(Field, Field)| (a.scan.min(b.scan), a.scan.max(b.scan));
        let is_needless = |join: &&(Field, Field)| {
            let mut reached = vec![join.0.scan];
            let others = || {
                joins.iter().filter(|other| {
                    relations.is_declared(&other.0, &other.1)
                        && relations.referent(&other.0) != relations.referent(&join.0)
                })
            };
            while let Some((a, b)) = others().find(|(a, b)| reached.contains(&a.scan) != reached.contains(&b.scan)) {
                reached.extend([a.scan, b.scan]);
            }
            let is_alone = joins.iter().filter(|other| pair(other) == pair(join)).count() == 1;
            is_alone && reached.contains(&join.1.scan) && relations.referent(&join.0) == relations.referent(&join.1)
        };
        joins.iter().filter(|_| !self.question.hints(&[Cue::Same])).filter(is_needless).map(|(a, b)| (a, b)).collect()
    }

    fn is_group_asked(&self, group: &Term) -> bool {
        let fields: Vec<&Field> = group.fields().collect();
        if let Some(grain) = group.grain() {
            return self.is_grain_asked(grain)
                || group.as_field().is_some_and(|field| self.names_column(field) || self.follows_from_another(field));
        }
        let is_filtered = self
            .query
            .restrictions()
            .any(|filter| matches!(filter.test, Test::Among(_)) && !filter.negated && filter.subject.is_like(group));
        let is_label = matches!(group, Term::Call(Op::Case | Op::Compare(_) | Op::In, _))
            && self.query.filters.iter().any(|filter| {
                group.fields().any(|field| filter.subject.fields().any(|own| own == field))
                    && self.is_filter_asked(filter)
            });
        let is_matched = |field: &&Field| {
            self.query.is_joined_on(field) && !self.query.outputs.iter().any(|(_, term)| term.as_field() == Some(field))
        };
        fields.is_empty() && !self.query.is_metric_plan
            || is_filtered
            || is_label
            || self.names(group)
            || self.query.is_metric_plan
                && self.question.words.iter().any(|word| word.stem == "whi" || word.text == "why")
            || fields.iter().any(|field| self.identifies_named_thing(field) || self.follows_from_another(field))
            || !self.query.is_metric_plan && fields.iter().any(is_matched)
            || fields.iter().any(|field| field.data_type.is_temporal())
                && self.question.hints(&[Cue::Clock, Cue::Trend])
    }

    fn is_grain_asked(&self, grain: Grain) -> bool {
        let grains = || {
            self.question
                .meanings()
                .filter_map(|meaning| if let Meaning::Grain(grain) = meaning { Some(*grain) } else { None })
        };
        let periods = self.question.phrases.iter().filter(|phrase| phrase.period().is_some());
        let spans_one = |range: tieout_catalog::DateRange| {
            range.first.zip(range.last).is_some_and(|(first, last)| grain.start(first, 1) == grain.start(last, 1))
        };
        let is_each = |phrase: &Phrase| {
            let before = &self.question.words[phrase.words.start.saturating_sub(3)..phrase.words.start];
            let is_its_unit = !matches!(phrase.period(), Some(Period::Last(2.., unit)) if *unit != grain);
            is_its_unit && before.iter().any(|word| ["each", "every"].contains(&word.text.as_str()))
        };
        grains().any(|asked| asked == grain || grain == Grain::Year)
            || grains().next().is_none()
                && (self.question.hints(&[Cue::Trend, Cue::Change, Cue::Weekday]) || periods.clone().count() > 1)
            || periods.clone().any(|phrase| is_each(phrase) || self.range(phrase).is_some_and(spans_one))
    }

    /// The name or id of a thing that the question asks about one by one.
    fn identifies_named_thing(&self, field: &Field) -> bool {
        let is_identity =
            Name::new(&field.column).is_identity() || self.defined.relations.identified_table(field).is_some();
        let is_counted = self.query.measures.iter().all(|measure| {
            same_name(&measure.counted.thing, &field.table) && measure.function == AggregateFunction::Count
        });
        let asks_each =
            self.question.hints(&[Cue::Split, Cue::Which]) || self.question.hints(&SUPERLATIVES) || !is_counted;
        let asks_who =
            self.question.words.iter().any(|word| ["who", "whom", "whose", "谁"].contains(&word.text.as_str()));
        is_identity
            && (asks_each && self.names_table(&field.table)
                || asks_who
                || self.names_referent(&Term::Field(field.clone())))
    }

    /// Another group is one row of the field's table, or of a table that leads to it, so the field splits nothing.
    fn follows_from_another(&self, field: &Field) -> bool {
        let mut others = self.query.groups.iter().filter_map(Term::as_field).filter(|other| *other != field);
        others.any(|other| {
            let leads = self
                .defined
                .relations
                .identified_table(other)
                .is_some_and(|table| self.defined.relations.leads_to(&table, &field.table));
            let is_own_identity =
                other.scan == field.scan && other.table == field.table && Name::new(&other.column).is_identity();
            (leads || is_own_identity)
                && (self.identifies_named_thing(other) || self.names(&Term::Field(other.clone())))
        })
    }

    fn is_cut_asked(&self, cut: &Cut) -> bool {
        const USUAL_TOP: [u64; 3] = [3, 5, 10];
        let counts: Vec<f64> = self.question.phrases.iter().filter_map(|phrase| phrase.number()).collect();
        let is_ranking = self.question.hints(&SUPERLATIVES);
        let is_skip_asked = cut.skipped == 0
            || self.gives(cut.skipped as f64)
            || self.gives(cut.skipped as f64 + 1.0)
            || self.question.hints(&[Cue::Ordinal]);
        let leaves_count_open = self.ranking_counts().is_empty()
            && (is_ranking || self.question.hints(&[Cue::Sample]) && cut.order.is_none());
        let is_single_row =
            self.query.groups.is_empty() && self.query.outputs.iter().all(|(_, term)| term.is_measured());
        let names_level = cut.order.as_ref().is_some_and(|order| order.key.is_temporal())
            && self.defined.metrics.iter().any(|metric| metric.is_level);
        is_skip_asked
            && (counts.contains(&(cut.count as f64))
                || cut.count == 1 && (is_ranking || names_level)
                || leaves_count_open && USUAL_TOP.contains(&cut.count)
                || is_single_row && self.query.splits.is_empty() && cut.order.is_none() && cut.count == 1)
    }
}
