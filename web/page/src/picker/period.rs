//! The picker's period: a usual one, which stays relative, or two dates.

use chrono::{Datelike, NaiveDate};
use leptos::prelude::*;
use tieout_types::PlanPart;
use tieout_types::period::{Part, YEARS, Year};
use tieout_types::{Catalog, DateRange, Grain, MetricPlan, Period};

use super::form::Form;
use crate::preferences::language;

#[derive(Clone, PartialEq)]
enum Pick {
    Listed(Option<Period>),
    Dates,
}

pub fn period(form: Form, catalog: &Catalog) -> AnyView {
    let (calendar, today) = (catalog.calendar(), catalog.as_of);
    let mut periods = usual_periods(today);
    periods.splice(..0, form.plan.read_untracked().period.clone().filter(|present| !periods.contains(present)));
    let listed = periods.into_iter().map(|period| (Pick::Listed(Some(period.clone())), period.in_words(language())));
    let ends = [(Pick::Listed(None), t!("page.picker.all_time")), (Pick::Dates, t!("page.picker.between_two_dates"))];
    let options = ends.into_iter().chain(listed).collect();

    let dates = RwSignal::new(None::<DateRange>);
    let get =
        move |plan: &MetricPlan| if dates.read().is_some() { Pick::Dates } else { Pick::Listed(plan.period.clone()) };
    let set = move |plan: &mut MetricPlan, pick| {
        let present = plan.period.as_ref().and_then(|period| period.resolve(calendar).ok());
        let range = present.unwrap_or(DateRange { first: today.with_day(1), last: Some(today) });
        dates.set((pick == Pick::Dates).then_some(range));
        plan.period = if let Pick::Listed(period) = pick { period } else { period_of(range) };
    };
    let end = move |label: String, day: fn(&mut DateRange) -> &mut Option<NaiveDate>| {
        let shown = dates.get_untracked().and_then(|mut range| *day(&mut range)).map(|day| day.to_string());
        let changed = move |event| {
            dates.update(|range| {
                range.iter_mut().for_each(|range| *day(range) = event_target_value(&event).parse().ok())
            });
            form.plan.write().period = dates.get_untracked().and_then(period_of);
        };
        let [min, max] = limits().map(|day| day.to_string());
        view! { <input type="date" aria-label=label min=min max=max value=shown on:change=changed /> }
    };
    let has_dates = Memo::new(move |_| dates.read().is_some());
    let inputs = move || {
        has_dates.get().then(|| {
            [
                end(t!("page.picker.first_day"), |range| &mut range.first),
                end(t!("page.picker.last_day"), |range| &mut range.last),
            ]
        })
    };
    view! { <div class="period">{form.choice(PlanPart::Period, t!("page.picker.period"), options, get, set)}{inputs}</div> }
        .into_any()
}

/// A year passes through 0002 and 0020 while it is typed. The form cannot be sent with such a day.
fn period_of(DateRange { first, last }: DateRange) -> Option<Period> {
    let [earliest, latest] = limits();
    let within = |day: NaiveDate| day.clamp(earliest, latest);
    DateRange { first: first.map(within), last: last.map(within) }.to_period()
}

/// A range with no end is named by the day before it, which must be within the years too.
fn limits() -> [NaiveDate; 2] {
    let day = |year, month, day| NaiveDate::from_ymd_opt(year, month, day).unwrap_or_default();
    [day(*YEARS.start(), 1, 2), day(*YEARS.end(), 12, 31)]
}

fn usual_periods(today: NaiveDate) -> Vec<Period> {
    let grains = [Grain::Week, Grain::Month, Grain::Quarter, Grain::Year];
    let near = grains.into_iter().flat_map(|grain| [Period::This(grain), Period::Last(1, grain)]);
    let spans = [(7, Grain::Day), (30, Grain::Day), (90, Grain::Day), (6, Grain::Month), (12, Grain::Month)];
    let months = (2..=12).filter_map(|back| Grain::Month.add(today, -back));
    let months = months.map(|day| Period::Part(Part::Month(day.month()), Year::Numbered(day.year())));
    let years = (2..=4).map(|back| Period::Year(today.year() - back));
    near.chain(spans.map(|(count, grain)| Period::Last(count, grain))).chain(months).chain(years).collect()
}
