//! The plans that one way of reading a question leaves open, and what must be asked to choose among them.

use tieout_messages::say;
use tieout_semantic::{PlanError, compile};
use tieout_types::period::Year;
use tieout_types::plan::{Change, Comparison, ValueFilter};
use tieout_types::{Grain, MetricPlan, Period};

use super::clause::{Draft, OpenFilter, OpenPeriod};
use super::follow_up::{continued, in_same_year};
use super::senses::Way;
use super::verdict::Judge;
use crate::values::correction;

const MAX_PLANS: usize = 24;

#[derive(Default)]
pub struct Outcome {
    pub plans: Vec<MetricPlan>,
    /// Set when even a single plan needs the user's word.
    pub doubt: Option<String>,
    pub refusal: Option<PlanError>,
    pub notes: Vec<String>,
    pub strain: usize,
}

impl Judge<'_> {
    pub(super) fn outcome(&self, way: &Way) -> Outcome {
        let (draft, language) = (&way.draft, self.language);
        let mut outcome = Outcome { strain: way.strain, ..Outcome::default() };
        let mut plans = vec![draft.plan.clone()];
        for filter in &draft.filters {
            let with = |plan: &MetricPlan, option: &ValueFilter| MetricPlan {
                filters: [plan.filters.as_slice(), std::slice::from_ref(option)].concat(),
                ..plan.clone()
            };
            plans = plans
                .iter()
                .flat_map(|plan| filter.options.iter().map(move |option| with(plan, option)))
                .take(MAX_PLANS)
                .collect();
        }
        // Nothing is in two places at once, and "A minus B" leaves nothing out, so one was meant otherwise.
        let clashes =
            |a: &ValueFilter, b: &ValueFilter| a != b && a.dimension == b.dimension && !(a.exclude && b.exclude);
        if plans.iter().any(|plan| plan.filters.iter().any(|a| plan.filters.iter().any(|b| clashes(a, b)))) {
            return outcome;
        }
        let is_fragment = draft.plan.metrics.is_empty() && !draft.has_subject;
        if let Some(last) = self
            .last
            .filter(|_| draft.follows || is_fragment || matches!(draft.open_period, Some(OpenPeriod::Preceding(_))))
        {
            plans =
                plans.into_iter().filter_map(|plan| continued(last, plan, draft, self.catalog.calendar())).collect();
            plans.retain(|plan| {
                plan != last
                    || draft.plan != MetricPlan::default()
                    || !draft.filters.is_empty()
                    || draft.open_period.is_some()
            });
            let earlier: Vec<_> =
                plans.iter().filter_map(|plan| in_same_year(last, plan, self.catalog.calendar())).collect();
            if !earlier.is_empty() {
                outcome.doubt = Some(say!(language, "reader.which_year_do_mean"));
                plans.splice(..0, earlier);
            }
        }
        plans = plans.into_iter().flat_map(|plan| self.with_metric(plan, draft, &mut outcome)).collect();
        plans =
            plans.into_iter().flat_map(|plan| self.with_period(plan, draft, &mut outcome)).take(MAX_PLANS).collect();
        outcome.strain += usize::from(plans.iter().all(|plan| plan.metrics.is_empty()));
        plans.retain(|plan| {
            compile(plan, self.catalog, language).map_err(|error| outcome.refusal.get_or_insert(error)).is_ok()
        });
        for filter in &draft.filters {
            self.settle(filter, &mut plans, &mut outcome);
        }
        plans = plans.into_iter().flat_map(|plan| self.with_figures(plan, draft, &mut outcome)).collect();
        if let Some(words) = &draft.likely {
            outcome.doubt = Some(say!(language, "reader.not_whole_name_metric", words));
        }
        let starts_later = |plan: &MetricPlan| {
            let range = plan.period.as_ref().and_then(|period| period.resolve(self.catalog.calendar()).ok());
            range.and_then(|range| range.first).is_some_and(|first| first > self.catalog.as_of)
        };
        if plans.iter().any(starts_later) {
            outcome.doubt = Some(say!(language, "reader.period_has_not_begun"));
        }
        Outcome { plans, ..outcome }
    }

    /// Chooses among the dimensions that hold a filter's value, where the definitions leave no doubt.
    fn settle(&self, filter: &OpenFilter, plans: &mut Vec<MetricPlan>, outcome: &mut Outcome) {
        let (language, written) = (self.language, &filter.written);
        let option_of = |plan: &MetricPlan| filter.options.iter().find(|option| plan.filters.contains(option));
        let in_use = |plans: &[MetricPlan]| {
            filter
                .options
                .iter()
                .filter(|option| plans.iter().any(|plan| plan.filters.contains(option)))
                .collect::<Vec<_>>()
        };
        let earlier =
            self.last.iter().flat_map(|last| last.filters.iter().map(|filter| &filter.dimension).chain(&last.by));
        let earlier = earlier.into_iter().find(|name| {
            filter.options.iter().any(|option| option.dimension == **name)
                && plans.iter().all(|plan| self.last.is_some_and(|last| last.metrics == plan.metrics))
        });
        if let Some(usual) = earlier
            .or(filter.usual.as_ref())
            .filter(|_| filter.options.iter().any(|option| option.dimension != filter.options[0].dimension))
        {
            let is_usual = |plan: &MetricPlan| option_of(plan).is_some_and(|option| option.dimension == *usual);
            if plans.iter().any(is_usual) {
                plans.retain(is_usual);
            }
        }
        match in_use(plans).as_slice() {
            [] => {}
            _ if !filter.exact => {
                outcome.doubt = Some(say!(language, "reader.nothing_data_called_just", written));
            }
            [option] => {
                let declared = self
                    .catalog
                    .definitions
                    .dimension(&option.dimension)
                    .is_some_and(|(_, dimension)| dimension.values.contains_key(&option.values[0]));
                outcome.notes.extend(correction(written, &option.values[..1], language).filter(|_| !declared));
            }
            _ => outcome.doubt = Some(say!(language, "reader.more_than_one_column", written)),
        }
    }

    /// "Top 5 customers" is by the dimension's `rank_by`, or by whichever metric the user picks.
    fn with_metric(&self, plan: MetricPlan, draft: &Draft, outcome: &mut Outcome) -> Vec<MetricPlan> {
        let definitions = &self.catalog.definitions;
        let is_listing = draft.has_subject && plan.rank.is_none() && plan.period.is_none() && plan.grain.is_none();
        if !plan.metrics.is_empty() || is_listing && draft.open_period.is_none() {
            return vec![plan];
        }
        let with = |metric: &String| {
            let mut plan = MetricPlan { metrics: vec![metric.clone()], ..plan.clone() };
            plan.rank.iter_mut().for_each(|rank| rank.metric = metric.clone());
            plan
        };
        let ranked = plan.by.first().filter(|_| plan.rank.is_some());
        if let Some(metric) = ranked.and_then(|name| definitions.dimension(name)?.1.rank_by.as_ref()) {
            return vec![with(metric)];
        }
        if plan.rank.is_none() && (draft.has_subject || plan == MetricPlan::default()) {
            return Vec::new();
        }
        outcome.doubt = Some(say!(self.language, "reader.which_figure_do_want"));
        definitions.metrics.keys().map(with).collect()
    }

    /// Whether listed values get a figure each, and how a change is measured.
    fn with_figures(&self, plan: MetricPlan, draft: &Draft, outcome: &mut Outcome) -> Vec<MetricPlan> {
        let language = self.language;
        let mut listed = draft.filters.iter().filter(|filter| filter.may_want_each).flat_map(|filter| &filter.options);
        let mut other = plan.clone();
        let doubt = if let Some(filter) =
            listed.find(|option| plan.filters.contains(option) && !plan.by.contains(&option.dimension))
        {
            other.by.push(filter.dimension.clone());
            say!(language, "reader.do_want_figure_each")
        } else if draft.open_change {
            other.rank_change = Some(Change::Relative);
            say!(language, "reader.should_change_ranked_amount")
        } else {
            return vec![plan];
        };
        outcome.doubt.get_or_insert(doubt);
        let other = Some(other).filter(|other| compile(other, self.catalog, language).is_ok());
        [plan].into_iter().chain(other).collect()
    }

    fn with_period(&self, plan: MetricPlan, draft: &Draft, outcome: &mut Outcome) -> Vec<MetricPlan> {
        let language = self.language;
        let lacks_period = plan.compare.is_some() && plan.period.is_none() && plan.grain.is_none();
        let (doubt, periods) = match &draft.open_period {
            Some(OpenPeriod::Vague(words)) => (
                say!(language, "reader.which_period_do_mean", words),
                vec![
                    Period::Last(7, Grain::Day),
                    Period::Last(30, Grain::Day),
                    Period::Last(1, Grain::Month),
                    Period::Last(90, Grain::Day),
                    Period::This(Grain::Year),
                    Period::Last(12, Grain::Month),
                ],
            ),
            Some(OpenPeriod::Pair) => return self.pair(plan, outcome),
            Some(OpenPeriod::List(grain)) => {
                outcome.doubt = Some(say!(language, "reader.do_want_periods_one"));
                return vec![MetricPlan { grain: Some(*grain), ..plan.clone() }, plan];
            }
            _ if lacks_period => (
                say!(language, "reader.which_period_should_compared"),
                [Grain::Week, Grain::Month, Grain::Quarter, Grain::Year].map(|grain| Period::Last(1, grain)).into(),
            ),
            _ => return self.fiscal_years(plan, outcome),
        };
        outcome.doubt = Some(doubt);
        periods.into_iter().map(|period| MetricPlan { period: Some(period), ..plan.clone() }).collect()
    }

    /// Some number a fiscal year by the year that it ends in, and some by the one that it starts in.
    fn fiscal_years(&self, plan: MetricPlan, outcome: &mut Outcome) -> Vec<MetricPlan> {
        let mut later = plan.clone();
        later.period = plan.period.as_ref().map(|period| renumbered(period, false));
        if let Some(Comparison::With(other)) = &mut later.compare {
            *other = renumbered(other, false);
        }
        if later == plan || self.catalog.calendar().fiscal_year_start == 1 {
            return vec![plan];
        }
        outcome.doubt = Some(say!(self.language, "reader.fiscal_year_may_numbered"));
        vec![plan, later]
    }

    /// "In 2024 and 2025": side by side, or, if one follows the other, as one period.
    fn pair(&self, plan: MetricPlan, outcome: &mut Outcome) -> Vec<MetricPlan> {
        let calendar = self.catalog.calendar();
        let joined = match (&plan.period, &plan.compare) {
            (Some(later), Some(Comparison::With(earlier))) => {
                let (end, start) = (
                    earlier.resolve(calendar).ok().and_then(|range| range.last),
                    later.resolve(calendar).ok().and_then(|range| range.first),
                );
                let period = Period::Between(earlier.clone().into(), later.clone().into());
                (end.and_then(|end| end.succ_opt()) == start).then(|| MetricPlan {
                    period: Some(period),
                    compare: None,
                    ..plan.clone()
                })
            }
            _ => None,
        };
        if plan.grain.is_some() {
            return Vec::from_iter(joined);
        }
        outcome.doubt = Some(say!(self.language, "reader.do_want_two_periods"));
        [plan].into_iter().chain(joined).collect()
    }
}

/// The period with each numbered fiscal year one later.
fn renumbered(period: &Period, fiscal: bool) -> Period {
    let inner = |period: &Period| Box::new(renumbered(period, fiscal));
    match period {
        Period::Year(year) if fiscal => Period::Year(year + 1),
        Period::Part(part, Year::Numbered(year)) if fiscal => Period::Part(*part, Year::Numbered(year + 1)),
        Period::Fiscal(period) => Period::Fiscal(renumbered(period, true).into()),
        Period::Between(from, to) => Period::Between(inner(from), inner(to)),
        Period::Since(period) => Period::Since(inner(period)),
        Period::Before(period) => Period::Before(inner(period)),
        Period::After(period) => Period::After(inner(period)),
        Period::Through(period) => Period::Through(inner(period)),
        other => other.clone(),
    }
}
