//! A plan whose names are resolved and whose parts fit together.

use tieout_messages::{label, say};
use tieout_types::definitions::NamedFilter;
use tieout_types::names::phrase;
use tieout_types::period::PeriodError;
use tieout_types::plan::{Comparison, ValueFilter};
use tieout_types::{Calendar, DateRange, Grain, Language, MetricPlan, Period};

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
            return Err(Invalid.because(say!(language, "semantic.plan_may_name_most", MAX_PARTS)));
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
            say!(language, "semantic.name_metric_compute")
        } else if !self.is_grouped() && (plan.rank.is_some() || !plan.thresholds.is_empty()) {
            say!(language, "semantic.ranking_threshold_needs_groups")
        } else if plan.rank.as_ref().is_some_and(|rank| rank.count == Some(0)) {
            say!(language, "semantic.ranking_needs_count_least")
        } else if plan.thresholds.iter().any(|threshold| !threshold.value.is_finite()) {
            say!(language, "semantic.threshold_needs_number")
        } else if plan.filters.iter().any(|filter| filter.values.is_empty()) {
            say!(language, "semantic.filter_needs_least_one")
        } else if plan.share && !self.is_grouped() && !self.is_filtered() {
            say!(language, "semantic.share_needs_dimension_time")
        } else if plan.explain.is_some() && (plan.compare.is_none() || plan.grain.is_some() || self.measures.len() != 1)
        {
            say!(language, "semantic.explain_change_compare_one")
        } else if plan.share && self.measures.iter().all(|measure| measure.nature == Nature::Other) {
            let name = phrase(self.measures[0].name);
            return Err(Impossible.because(say!(language, "semantic.there_no_total_take", name)));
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
        allowed.push(label!(language, "semantic.time").into());
        let (name, allowed) = (phrase(measure.name), allowed.join(label!(language, "common.comma")));
        Err(Impossible.because(say!(language, "semantic.definitions_do_not_let", name, barred, allowed)))
    }
}

fn resolve(period: &Period, calendar: Calendar, language: Language) -> Result<DateRange> {
    period.resolve(calendar).map_err(|error| {
        let words = period.in_words(language);
        Invalid.because(match error {
            PeriodError::Backwards => {
                say!(language, "semantic.period_ends_before_starts", words)
            }
            _ => say!(language, "semantic.calendar_has_no_such", words),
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
        let message = say!(language, "semantic.comparison_needs_period_start");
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
        None => Err(Invalid.because(say!(language, "semantic.over_time_each_period"))),
    }
}
