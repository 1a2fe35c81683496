//! A plan whose names are resolved and whose parts fit together.

use tieout_catalog::definitions::NamedFilter;
use tieout_catalog::names::phrase;
use tieout_catalog::period::PeriodError;
use tieout_catalog::plan::{Comparison, ValueFilter};
use tieout_catalog::{Calendar, DateRange, Grain, Language, MetricPlan, Period, say};

use crate::error::PlanErrorKind::{Impossible, Invalid};
use crate::error::Result;
use crate::model::expression::Nature;
use crate::model::{Attribute, Measure, Model};

const MAX_PARTS: usize = 200;

pub struct Request<'a> {
    pub model: &'a Model<'a>,
    pub plan: &'a MetricPlan,
    pub calendar: Calendar,
    /// The plan's metrics, then any that only its rank or thresholds name.
    pub measures: Vec<Measure<'a>>,
    /// The two sides of a ratio whose change is to be shared out among the groups.
    pub quotient: Option<[Measure<'a>; 2]>,
    pub by: Vec<Attribute<'a>>,
    pub filters: Vec<(Attribute<'a>, &'a ValueFilter)>,
    /// Each with whether rows must meet it.
    pub named: Vec<(&'a str, &'a NamedFilter, bool)>,
    pub period: Option<DateRange>,
    pub earlier: Option<Earlier>,
}

#[derive(Clone, Copy)]
pub struct Earlier {
    pub range: DateRange,
    /// With a grain: how far its dates move forward to meet the groups that they are compared with.
    pub shift: Option<Grain>,
}

impl<'a> Request<'a> {
    pub fn new(model: &'a Model<'a>, plan: &'a MetricPlan, calendar: Calendar) -> Result<Self> {
        let language = model.language;
        let values: usize = plan.filters.iter().map(|filter| filter.values.len().max(1)).sum();
        if values + plan.metrics.len() + plan.by.len() + plan.only.len() + plan.except.len() + plan.thresholds.len()
            > MAX_PARTS
        {
            return Err(Invalid.because(say!(
                language,
                "A plan may name at most {MAX_PARTS} things.",
                "一个查询最多包含 {MAX_PARTS} 项。"
            )));
        }
        let tested = plan.thresholds.iter().map(|threshold| &threshold.metric);
        let mut measures: Vec<Measure> = Vec::new();
        for name in plan.metrics.iter().chain(plan.rank.iter().map(|rank| &rank.metric)).chain(tested) {
            let measure = model.measure(name)?;
            if measures.iter().all(|known| known.name != measure.name) {
                measures.push(measure);
            }
        }
        let mut by: Vec<Attribute> = Vec::new();
        for name in &plan.by {
            let attribute = model.attribute(name)?;
            if by.iter().all(|known| known.name != attribute.name) {
                by.push(attribute);
            }
        }
        let filters = plan.filters.iter().map(|filter| Ok((model.attribute(&filter.dimension)?, filter)));
        let named = plan.only.iter().map(|name| (name, true)).chain(plan.except.iter().map(|name| (name, false)));
        let named = named.map(|(name, keep)| model.filter(name).map(|(name, filter)| (name, filter, keep)));
        let shares_out = plan.explain.is_some() && !by.is_empty() && plan.thresholds.is_empty() && plan.rank.is_none();
        let request = Self {
            quotient: measures.first().filter(|_| shares_out).and_then(Measure::additive_quotient),
            model,
            plan,
            calendar,
            measures,
            by,
            filters: filters.collect::<Result<_>>()?,
            named: named.collect::<Result<_>>()?,
            period: plan.period.as_ref().map(|period| resolve(period, calendar, language)).transpose()?,
            earlier: earlier(plan, calendar, language)?,
        };
        request.check_shape()?;
        request.measures.iter().flat_map(Measure::family).try_for_each(|measure| request.check_only_by(measure))?;
        Ok(request)
    }

    /// The position of one of the plan's metrics in `measures`.
    pub fn position(&self, metric: &str) -> Result<usize> {
        let name = self.model.metric(metric)?.0;
        Ok(self.measures.iter().position(|measure| measure.name == name).unwrap_or_default())
    }

    pub fn is_grouped(&self) -> bool {
        !self.by.is_empty() || self.plan.grain.is_some()
    }

    pub fn is_filtered(&self) -> bool {
        !self.filters.is_empty() || !self.named.is_empty()
    }

    fn check_shape(&self) -> Result<()> {
        let (plan, language) = (self.plan, self.model.language);
        let timed = plan.period.is_some() || plan.grain.is_some() || plan.compare.is_some();
        let fault = if self.measures.is_empty() && (self.by.is_empty() || timed || plan.share) {
            say!(language, "Name a metric to compute.", "请指定要计算的指标。")
        } else if !self.is_grouped() && (plan.rank.is_some() || !plan.thresholds.is_empty()) {
            say!(
                language,
                "A ranking or a threshold needs groups: add a dimension or a time grain.",
                "排名或阈值需要分组：请加上维度或时间粒度。"
            )
        } else if plan.rank.as_ref().is_some_and(|rank| rank.count == Some(0)) {
            say!(language, "A ranking needs a count of at least 1.", "排名的个数至少是 1。")
        } else if plan.thresholds.iter().any(|threshold| !threshold.value.is_finite()) {
            say!(language, "A threshold needs a number.", "阈值必须是数字。")
        } else if plan.filters.iter().any(|filter| filter.values.is_empty()) {
            say!(language, "A filter needs at least one value.", "筛选条件至少需要一个值。")
        } else if plan.share && !self.is_grouped() && !self.is_filtered() {
            say!(language, "A share needs a dimension, a time grain or a filter.", "占比需要维度、时间粒度或筛选条件。")
        } else if plan.explain.is_some() && (plan.compare.is_none() || plan.grain.is_some() || self.measures.len() != 1)
        {
            say!(
                language,
                "To explain a change, compare one metric between two periods, with no time grain.",
                "解释变化需要比较一个指标在两个时间段的值，且不按时间分组。"
            )
        } else if plan.share && self.measures.iter().all(|measure| measure.nature == Nature::Other) {
            let name = phrase(self.measures[0].name);
            return Err(Impossible.because(say!(
                language,
                "There is no total of {name} to take a share of: it is not a sum or a count.",
                "{name}不是总和或计数，无法计算占比。"
            )));
        } else {
            return Ok(());
        };
        Err(Invalid.because(fault))
    }

    fn check_only_by(&self, measure: &Measure) -> Result<()> {
        let Some(allowed) = &measure.definition.only_by else { return Ok(()) };
        let allowed: Vec<_> = allowed.iter().filter_map(|name| self.model.attribute(name).ok()).collect();
        let mut used =
            self.by.iter().chain(self.filters.iter().map(|(attribute, _)| attribute)).map(|attribute| attribute.name);
        // A named filter is fine on the metric's own rows, or on the table of a dimension that it may be split by.
        let mut tables: Vec<_> = allowed.iter().map(|attribute| attribute.table).collect();
        tables.extend(measure.aggregates().iter().map(|aggregate| aggregate.table));
        let is_foreign =
            |filter: &NamedFilter| self.model.filter_table(filter).is_ok_and(|table| !tables.contains(&table));
        let barred = used
            .find(|name| allowed.iter().all(|attribute| attribute.name != *name))
            .or_else(|| self.named.iter().find(|(_, filter, _)| is_foreign(filter)).map(|(name, ..)| *name));
        let Some(barred) = barred.map(phrase) else { return Ok(()) };
        let language = self.model.language;
        let mut allowed: Vec<_> = allowed.iter().map(|attribute| phrase(attribute.name)).collect();
        allowed.push(language.pick("time", "时间").into());
        let (name, allowed) = (phrase(measure.name), allowed.join(language.pick(", ", "、")));
        Err(Impossible.because(say!(
            language,
            "The definitions do not let {name} be split or filtered by {barred}, only by {allowed}.",
            "按照定义，{name}不能按{barred}拆分或筛选，只能按{allowed}。"
        )))
    }
}

fn resolve(period: &Period, calendar: Calendar, language: Language) -> Result<DateRange> {
    period.resolve(calendar).map_err(|error| {
        let words = period.in_words(language);
        Invalid.because(match error {
            PeriodError::Backwards => {
                say!(language, "The period \"{words}\" ends before it starts.", "时间段“{words}”的结束早于开始。")
            }
            _ => say!(language, "The calendar has no such date: \"{words}\".", "日历上没有这个日期：“{words}”。"),
        })
    })
}

/// The days that the plan's period is compared with.
pub fn earlier(plan: &MetricPlan, calendar: Calendar, language: Language) -> Result<Option<Earlier>> {
    let Some(comparison) = &plan.compare else { return Ok(None) };
    let period = plan.period.as_ref().map(|period| resolve(period, calendar, language)).transpose()?;
    let whole = period.unwrap_or_default();
    let year_before = whole.earlier(1, Grain::Year);
    let Some(grain) = plan.grain else {
        let range = match (comparison, &plan.period) {
            (_, None) => None,
            (Comparison::With(other), _) => Some(resolve(other, calendar, language)?),
            (Comparison::PreviousPeriod, Some(period)) => period.previous(calendar),
            (Comparison::PreviousYear, _) => year_before.filter(|range| range.first.is_some() && range.last.is_some()),
        };
        let message =
            say!(language, "A comparison needs a period with a start and an end.", "比较需要一个有起止日期的时间段。");
        return Ok(Some(Earlier { range: range.ok_or_else(|| Invalid.because(message))?, shift: None }));
    };
    let shift = match comparison {
        Comparison::PreviousPeriod => Some(grain),
        Comparison::PreviousYear => Some(Grain::Year),
        Comparison::With(other) => {
            let start = resolve(other, calendar, language)?.first;
            year_before.filter(|range| start.is_some() && range.first == start).map(|_| Grain::Year)
        }
    };
    // Days and weeks do not line up from one year to the next.
    let shift = shift.filter(|&shift| shift == grain || grain >= Grain::Month);
    match shift.and_then(|shift| whole.earlier(1, shift)) {
        Some(range) => Ok(Some(Earlier { range, shift })),
        None => Err(Invalid.because(say!(
            language,
            "Over time, each period can be compared with the one before it, and months, quarters and years with a year earlier.",
            "按时间分组时，每期可以与上一期比较；月、季度和年还可以与上年同期比较。"
        ))),
    }
}
