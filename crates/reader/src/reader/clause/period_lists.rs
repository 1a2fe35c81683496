//! Periods that are listed one after another: "March, April and May".

use tieout_language::lexicon::Cue;
use tieout_types::period::{Part, Year};
use tieout_types::{Grain, Period};

use super::{Clause, OpenPeriod, Step, fits_one};

impl Clause<'_> {
    /// They must be of one length, and leave no gap, so that one period spans them.
    pub(super) fn period_list(&mut self, periods: &[Period], places: &[usize]) -> Step {
        let (first, last) = (places[0], places[places.len() - 1]);
        let is_link = |index| self.is(index, &[Cue::And, Cue::Comma, Cue::Compare, Cue::Preposition]);
        self.require((first..last).all(|index| self.is_period(index) || is_link(index)), last)?;
        let periods = with_shared_year(periods);
        let ranges = periods.iter().map(|period| period.resolve(self.catalog.calendar()).map_err(|_| self.stuck(last)));
        let mut ranges = ranges.zip(&periods).map(|(range, period)| Ok((range?, period))).collect::<Step<Vec<_>>>()?;
        ranges.sort_by_key(|(range, _)| range.first);
        let has_gap = ranges.windows(2).any(|pair| pair[0].0.last.and_then(|day| day.succ_opt()) != pair[1].0.first);
        let grain = Grain::ALL.into_iter().find(|&grain| ranges.iter().all(|(range, _)| fits_one(*range, grain)));
        let grain = grain.filter(|_| !has_gap).ok_or_else(|| self.stuck(last))?;
        self.draft.plan.period =
            Some(Period::Between(ranges[0].1.clone().into(), ranges[ranges.len() - 1].1.clone().into()));
        self.claim(first..last);
        if self.has_grain_words() {
            return Ok(());
        }
        if self.has(&[Cue::Separately, Cue::Compare]) {
            self.take(&[Cue::Separately, Cue::Compare]);
            self.draft.plan.grain = Some(grain);
            self.groups.push(first);
        } else if !self.has(&[Cue::Overall]) {
            self.draft.open_period = Some(OpenPeriod::List(grain));
        }
        Ok(())
    }
}

/// "March, April and May 2025" says the year once.
fn with_shared_year(periods: &[Period]) -> Vec<Period> {
    let said = periods.iter().find_map(|period| match period {
        Period::Part(_, year) if *year != Year::Unsaid => Some(*year),
        _ => None,
    });
    let dated = |period: &Period| match (period, said) {
        (Period::Part(part @ (Part::Month(_) | Part::Quarter(_)), Year::Unsaid), Some(year)) => {
            Period::Part(*part, year)
        }
        _ => period.clone(),
    };
    periods.iter().map(dated).collect()
}
