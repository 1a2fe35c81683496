//! Definitions: a metric that the question names is computed as it is defined.

use tieout_catalog::names::phrase;
use tieout_catalog::{same_name, say};
use tieout_protocol::{Check, CheckName};
use tieout_sql::function::AggregateFunction;

use super::metrics::NamedMetric;
use super::{Review, outcome};
use crate::defined::{Dimension, Metric};
use crate::distinct;
use crate::fingerprint::Yardstick;
use crate::query::{Field, Filter, Measure, Term};
use crate::question::{Name, Word};
use crate::relations::ColumnName;
use crate::wording::spoken;

impl Review<'_> {
    pub fn definitions(&self) -> Check {
        let mut faults: Vec<String> = self.metrics.iter().flat_map(|named| self.miscomputed(named)).collect();
        faults.extend(self.misnamed_outputs());
        faults.extend(self.query.groups.iter().filter_map(|group| self.merged_namesakes(group)));
        let all_clear = match self.say.list(&distinct(self.named_metrics().map(|metric| phrase(metric.name)))) {
            names if names.is_empty() => say!(
                self.language,
                "The question names no defined metric, so there was nothing to compare.",
                "问题没有提到已定义的指标，无需比对。"
            ),
            names => say!(self.language, "The query follows the definition of {names}.", "查询符合{names}的定义。"),
        };
        outcome(CheckName::Definitions, faults, all_clear)
    }

    fn miscomputed(&self, named: &NamedMetric) -> Vec<String> {
        let metric = named.metrics[0];
        if let Some(other) = named.metrics.get(1) {
            let (written, first, second) = (&named.phrase.written, phrase(metric.name), phrase(other.name));
            return vec![say!(
                self.language,
                "\"{written}\" can mean {first} or {second}; say which.",
                "“{written}”可以指{first}，也可以指{second}，请说明是哪一个。"
            )];
        }
        if self.query.is_metric_plan {
            return Vec::new();
        }
        let mut computations = self.computations(metric);
        if computations.is_empty() && (self.is_derived() || self.query.measures.is_empty()) {
            computations = self.ingredients(metric);
        }
        let rules =
            [Self::repeated, Self::borrowed_condition, Self::wrong_date, Self::added_over_time, Self::barred_split];
        let faults_of = |term: &Term| -> Vec<String> {
            term.measures().flat_map(|measure| rules.iter().filter_map(|rule| rule(self, metric, measure))).collect()
        };
        // Another metric may be the same sum on another date, so one computation without fault is enough.
        computations
            .into_iter()
            .map(faults_of)
            .min_by_key(Vec::len)
            .unwrap_or_else(|| vec![self.not_as_defined(metric)])
    }

    /// The question names no metric, but a column of the result is headed by one's name.
    fn misnamed_outputs(&self) -> Vec<String> {
        let measured = self.query.outputs.iter().filter(|(_, term)| self.metrics.is_empty() && term.is_measured());
        let claimed = measured.filter_map(|(alias, _)| self.defined.metric(&alias.replace(' ', "_")));
        claimed.filter(|metric| self.ingredients(metric).is_empty()).map(|metric| self.not_as_defined(metric)).collect()
    }

    fn not_as_defined(&self, metric: &Metric) -> String {
        let (name, tables) = (phrase(metric.name), self.named_tables());
        let unconditional = Yardstick::unconditional(&metric.term, &tables);
        if let Some(term) = self.query.terms().find(|term| unconditional.fits(term))
            && let Some(first) = metric.conditions().next()
        {
            let is_met = |condition: &Filter| {
                term.measures().flat_map(|measure| &measure.filters).any(|filter| filter.implies(condition))
            };
            let lost = metric.conditions().find(|condition| !is_met(condition));
            let condition = self.say.filter(lost.unwrap_or(first));
            return match lost {
                Some(_) => say!(
                    self.language,
                    "By its definition, {name} counts only rows where {condition}, but the query leaves that out.",
                    "按定义，{name}只计入{condition}的记录，但查询漏掉了这个条件。"
                ),
                None => say!(
                    self.language,
                    "By its definition, just one part of {name} is limited to rows where {condition}. The query differs.",
                    "按定义，{name}只有一部分限于{condition}的记录，但查询并非如此。"
                ),
            };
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

    /// A sum over a join to the metric's many side.
    fn repeated(&self, metric: &Metric, measure: &Measure) -> Option<String> {
        let argument = measure.arguments.first().filter(|_| measure.function == AggregateFunction::Sum)?;
        let own = metric.term.measures().find(|own| own.arguments.first().is_some_and(|own| own.is_like(argument)))?;
        let (name, table, many) = (phrase(metric.name), &own.counted.thing, &measure.counted.thing);
        (table != many && self.defined.relations.leads_to(many, table)).then(|| {
            say!(self.language, "By its definition, {name} counts each row of {table} once, but the query repeats it for each of its {many}.", "按定义，{name}对 {table} 的每条记录只计一次，但查询按它在 {many} 中的行数重复计算了。")
        })
    }

    /// One metric's `where`, put where it confines another metric too.
    fn borrowed_condition(&self, metric: &Metric, measure: &Measure) -> Option<String> {
        let is_borrowed = |filter: &&Filter| {
            !self.is_condition_of(metric, filter)
                && self.named_metrics().any(|other| self.is_condition_of(other, filter))
                && !self.is_asked(filter)
        };
        let (name, condition) = (phrase(metric.name), self.say.filter(measure.filters.iter().find(is_borrowed)?));
        Some(say!(
            self.language,
            "By its definition, {name} is not limited to rows where {condition}, but in the query it is.",
            "按定义，{name}并不限于{condition}的记录，但查询对它加了这个条件。"
        ))
    }

    fn wrong_date(&self, metric: &Metric, measure: &Measure) -> Option<String> {
        let grouped = measure.keys.iter().filter(|key| key.grain().is_some());
        let dated =
            measure.periods.iter().map(|days| &days.subject).filter(|subject| !subject.is_measured()).chain(grouped);
        let is_asked = |field: &Field| {
            let name = Name::of_column(&field.column, &field.table);
            let is_verb = |word: &Word| word.is_free() && word.text.ends_with("ed") && name.has(word);
            self.question.words.iter().any(|word| word.is_unknown() && name.suggests(word) || is_verb(word))
        };
        let date = dated
            .flat_map(Term::fields)
            .find(|field| field.data_type.is_temporal() && !metric.is_dated_by(field) && !is_asked(field))?;
        let (name, used) = (phrase(metric.name), self.say.column(date));
        Some(match metric.times.first().map(|time| spoken(&time.column)) {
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

    fn barred_split(&self, metric: &Metric, measure: &Measure) -> Option<String> {
        let allowed = metric.definition.only_by.as_ref()?;
        let is_allowed = |dimension: &&Dimension| allowed.iter().any(|name| same_name(name, dimension.name));
        let is_barred =
            |term: &&Term| !self.dimensions(term).is_empty() && !self.dimensions(term).iter().any(is_allowed);
        let barred = measure.keys.iter().chain(measure.filters.iter().map(|filter| &filter.subject)).find(is_barred)?;
        let (name, barred) = (phrase(metric.name), self.say.term(barred));
        Some(say!(
            self.language,
            "By its definition, {name} may not be split or filtered by {barred}.",
            "按定义，{name}不能按{barred}拆分或筛选。"
        ))
    }

    /// Grouped by a label without the `key` that keeps its namesakes apart.
    fn merged_namesakes(&self, group: &Term) -> Option<String> {
        let label = group.as_field().filter(|_| !self.query.is_metric_plan && !self.query.measures.is_empty())?;
        let dimension = self.dimensions(group).into_iter().find(|dimension| dimension.term.is_like(group))?;
        let key = ColumnName::parse(dimension.definition.key.as_ref()?, &label.table);
        let mut fields = self.query.groups.iter().filter_map(Term::as_field);
        let (name, column) = (phrase(dimension.name), &key.column);
        (!fields.any(|field| key.is(field) || self.defined.relations.referent(field) == key)).then(|| {
            say!(
                self.language,
                "Each {name} is told apart by {column}, but the query adds together those that share a name.",
                "每个{name}要靠 {column} 区分，但查询把同名的合在了一起。"
            )
        })
    }
}
