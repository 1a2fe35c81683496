//! The days of a period, and those that it is compared with.

use tieout_types::period::PeriodError;
use tieout_types::plan::Comparison;
use tieout_types::{Calendar, DateRange, Grain, Language, Period, Pipeline, message};

use crate::error::PlanErrorKind::Invalid;
use crate::error::Result;

#[derive(Clone, Copy)]
pub struct Earlier {
    pub range: DateRange,
    /// With a grain: how far its dates move forward to meet the groups that they are compared with.
    pub shift: Option<Grain>,
}

pub fn resolve(period: &Period, calendar: Calendar, language: Language) -> Result<DateRange> {
    period.resolve(calendar).map_err(|error| {
        let words = period.in_words(language);
        Invalid.because(match error {
            PeriodError::Backwards => message!("semantic.period_ends_before_starts", words),
            _ => message!("semantic.calendar_has_no_such", words),
        })
    })
}

/// The days that the plan's period is compared with.
pub fn earlier(plan: &Pipeline, calendar: Calendar, language: Language) -> Result<Option<Earlier>> {
    let Some(comparison) = plan.comparison() else { return Ok(None) };
    let whole = plan.period().map(|period| resolve(period, calendar, language)).transpose()?.unwrap_or_default();
    let year_before = whole.earlier(1, Grain::Year);
    let Some(grain) = plan.grain() else {
        let range = match (comparison, plan.period()) {
            (_, None) => None,
            (Comparison::With(other), _) => Some(resolve(other, calendar, language)?),
            (Comparison::PreviousPeriod, Some(period)) => period.previous(calendar),
            (Comparison::PreviousYear, _) => year_before.filter(|range| range.first.is_some() && range.last.is_some()),
        };
        let range = range.ok_or_else(|| Invalid.because(message!("semantic.comparison_needs_period_start")))?;
        return Ok(Some(Earlier { range, shift: None }));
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
        None => Err(Invalid.because(message!("semantic.over_time_each_period"))),
    }
}
