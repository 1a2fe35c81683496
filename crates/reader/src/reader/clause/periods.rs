//! The period of a question, and what it is compared with.

use chrono::Datelike;
use tieout_language::lexicon::{Cue, Hint, Sense, WORDS, is_plural};
use tieout_types::period::{Part, Year};
use tieout_types::plan::{Comparison, Movement};
use tieout_types::{DateRange, Grain, Period};

use super::{Clause, OpenPeriod, Step};

impl Clause<'_> {
    pub(super) fn periods(&mut self) -> Step {
        let places = self.unclaimed(|index| self.is_period(index));
        let mut periods: Vec<Period> = Vec::new();
        for &place in &places {
            let Some(Sense::Period(period)) = self.sense(place) else { continue };
            // "From 3 March" may mean that day, or ever since.
            let is_day = matches!(period, Period::Part(Part::Day { .. }, _));
            self.require(!(is_day && self.is(place.checked_sub(1), &[Cue::From])), place)?;
            // "Top 10 March products" is not about the tenth of March.
            let starts_with_count = is_day && self.items[place].key.starts_with(|c: char| c.is_ascii_digit());
            let is_counted = self.is(place.checked_sub(1), &[Cue::Top, Cue::Bottom])
                || self.dimension_at(place + 1).is_some()
                    && self.items[place + 1].follows_word
                    && is_plural(&self.items[place + 1].key);
            self.require(!(starts_with_count && is_counted), place)?;
            self.each_of(place, period)?;
            self.last_month_so_named(place, period);
            periods.push(period.clone());
        }
        self.claim(places.clone());
        let movement = self.movement();
        self.movement = movement;
        let relative = self.relative_comparison()?;
        let compare = self.comparison_cue(&places, relative.is_some() || movement.is_some());
        let is_comparison = compare.is_some() || movement.is_some();
        match (periods.as_slice(), relative) {
            ([], Some((place, Cue::Preceding(grain)))) if !is_comparison => {
                self.require(self.last.is_some(), place)?;
                self.draft.open_period = Some(OpenPeriod::Preceding(grain));
            }
            ([] | [_], Some((place, cue))) => self.compare_relative(periods.pop(), place, cue, is_comparison)?,
            ([Period::Between(from, to)], None) if movement.is_some() && !self.has_grain_words() => {
                self.compare_pair(from, to, places[0], true)?;
            }
            ([period], None) if let Some(compare) = compare => {
                // Only the other side is named: "and compared with 2024?"
                self.require(self.last.is_some() && compare < places[0], compare)?;
                let is_last_year = *period == Period::Last(1, Grain::Year);
                self.draft.plan.compare =
                    Some(if is_last_year { Comparison::PreviousYear } else { Comparison::With(period.clone()) });
                self.draft.follows = true;
            }
            ([] | [_], None) => {
                if let (Some(_), Some(&place)) = (movement, places.first()) {
                    self.require(!self.is_baseline(place, &periods[0]), place)?;
                }
                self.draft.plan.period = periods.pop();
                self.draft.plan.compare = movement.map(|_| Comparison::PreviousPeriod);
            }
            ([_, _, _, ..], None) if movement.is_none() => self.period_list(&periods, &places)?,
            ([_, _], None) if !is_comparison && self.has(&[Cue::Overall]) => self.period_list(&periods, &places)?,
            ([first, second], None) => self.two_periods(first, second, &places, is_comparison)?,
            _ => return Err(self.stuck(places[places.len() - 1])),
        }
        if let Some(why) = self.take(&[Cue::Why]) {
            self.require(self.draft.plan.compare.is_some() || self.last.is_some(), why)?;
            self.draft.plan.explain = Some(movement.unwrap_or(Movement::Change));
        }
        self.open_words()
    }

    /// "In each of the last six months"
    fn each_of(&mut self, place: usize, period: &Period) -> Step {
        if self.is(place.checked_sub(1), &[Cue::Each]) {
            let (inner, fiscal) = if let Period::Fiscal(inner) = period { (&**inner, true) } else { (period, false) };
            let Period::Last(2.., grain) = inner else { return Err(self.stuck(place - 1)) };
            (self.draft.plan.grain, self.draft.plan.fiscal) = (Some(*grain), fiscal);
            self.groups.push(place);
            self.claim([place - 1]);
        }
        Ok(())
    }

    /// "Up on last month" and "changed since March" name where the change starts, and not the period that changed.
    fn is_baseline(&self, place: usize, period: &Period) -> bool {
        let lead = place.checked_sub(1).filter(|&lead| WORDS.is(Hint::Baseline, &self.items[lead].key));
        let follows_change = self.is(place.checked_sub(2), &[Cue::Up, Cue::Down]);
        let is_one_day = matches!(period, Period::Part(Part::Day { .. }, _));
        matches!(period, Period::Since(_)) && !self.has_grain_words()
            || self.is(lead, &[Cue::From]) && !self.has_grain_words()
            || lead.is_some() && follows_change && !is_one_day
    }

    /// "Last December" is the latest December, unless that is this month.
    fn last_month_so_named(&mut self, place: usize, period: &Period) {
        if let Period::Part(Part::Month(month), Year::Unsaid) = period
            && *month != self.catalog.as_of.month()
        {
            self.claim(place.checked_sub(1).filter(|&index| self.is(index, &[Cue::Last])));
        }
    }

    fn movement(&mut self) -> Option<Movement> {
        let (mut drops, mut rises) = (vec![Cue::Drop], vec![Cue::Rise]);
        // "Why was it lower?" and "was it lower than in May?" speak of a change, and "which is lower?" does not.
        let has_two_periods = (0..self.items.len()).filter(|&index| self.is_period(index)).count() == 2;
        let is_either = (1..self.items.len()).any(|index| self.is(index, &[Cue::Or]) && self.is_period(index - 1));
        let is_relative = (0..self.items.len()).any(|index| {
            self.passes(index, |cue| matches!(cue, Cue::PreviousPeriod | Cue::PreviousYear | Cue::Preceding(_)))
        });
        let has_two_sides =
            has_two_periods && is_either || (has_two_periods || is_relative) && self.has(&[Cue::Compare]);
        let has_subject = self.has(&[Cue::Which, Cue::WhichMany, Cue::Who]);
        if self.has(&[Cue::Why]) || has_two_sides && !has_subject {
            drops.push(Cue::Less);
            rises.push(Cue::More);
        }
        if self.has(&[Cue::Breakdown]) {
            self.take(&[Cue::Down]);
        } else if !self.has(&[Cue::Total]) {
            drops.push(Cue::Down);
            rises.push(Cue::Up);
        }
        let drop = self.take(&drops).map(|place| (place, Movement::Drop));
        let rise = self.take(&rises).map(|place| (place, Movement::Rise));
        let change = self.take(&[Cue::Change]).map(|_| Movement::Change);
        if let Some(((first, _), (second, _))) = drop.zip(rise) {
            let or = first.min(second) + 1;
            self.claim(Some(or).filter(|&or| self.is(or, &[Cue::Or])));
            return Some(Movement::Change);
        }
        drop.or(rise).map(|(_, movement)| movement).or(change)
    }

    fn relative_comparison(&mut self) -> Step<Option<(usize, Cue)>> {
        let places = self.unclaimed(|index| {
            self.passes(index, |cue| {
                matches!(cue, Cue::PreviousPeriod | Cue::PreviousYear | Cue::Preceding(_) | Cue::OverPrevious(_))
            })
        });
        if let Some(&second) = places.get(1) {
            return Err(self.stuck(second));
        }
        self.claim(places.clone());
        Ok(places.first().and_then(|&place| Some((place, self.cue(place)?))))
    }

    /// The word that compares periods, as against one that compares values or metrics.
    fn comparison_cue(&mut self, places: &[usize], is_implied: bool) -> Option<usize> {
        let cues = self.unclaimed(|index| {
            let next = self.after(index, |next| self.passes(next, Cue::is_preposition));
            self.is(index, &[Cue::Compare])
                && (places.len() == 2
                    || is_implied
                    || self.is_period(next) && (index > 0 || next == self.items.len().checked_sub(1)))
        });
        self.claim(cues.clone());
        if !cues.is_empty() {
            // "Compare March with February", "和去年同期相比"
            let links = self.unclaimed(|index| {
                self.is(index, &[Cue::And, Cue::To, Cue::With]) && self.claimed.get(index + 1) == Some(&true)
            });
            self.claim(links);
        }
        cues.last().copied()
    }

    pub(super) fn has_grain_words(&self) -> bool {
        (0..self.items.len())
            .any(|index| self.passes(index, |cue| matches!(cue, Cue::Unit(_) | Cue::Every(_) | Cue::OverTime)))
    }

    fn compare_relative(&mut self, period: Option<Period>, place: usize, cue: Cue, is_comparison: bool) -> Step {
        let range = period.as_ref().and_then(|period| period.resolve(self.catalog.calendar()).ok());
        let is_one = |grain| range.is_some_and(|range| fits_one(range, grain));
        let is_term = self.items[place].key.split(' ').count() <= 3 && !self.items[place].key.starts_with("a ");
        let comparison = match cue {
            Cue::Preceding(Grain::Year) if is_comparison => Comparison::PreviousYear,
            Cue::Preceding(grain) if is_comparison && (is_one(grain) || period.is_none()) => {
                self.draft.plan.grain = Some(grain).filter(|_| period.is_none() && self.last.is_none());
                Comparison::PreviousPeriod
            }
            Cue::OverPrevious(grain) => {
                self.draft.plan.grain = Some(grain).filter(|_| !is_one(grain));
                Comparison::PreviousPeriod
            }
            // "Year over year" compares by itself. "A year ago" and "the previous period" do not.
            Cue::PreviousYear if is_comparison || is_term && (period.is_some() || self.has_grain_words()) => {
                Comparison::PreviousYear
            }
            Cue::PreviousPeriod if is_comparison || period.is_some() || self.has_grain_words() => {
                Comparison::PreviousPeriod
            }
            _ => return Err(self.stuck(place)),
        };
        (self.draft.plan.period, self.draft.plan.compare) = (period, Some(comparison));
        Ok(())
    }

    fn two_periods(&mut self, first: &Period, second: &Period, places: &[usize], is_comparison: bool) -> Step {
        if is_comparison {
            // "Was it higher in March or April?" compares the two, and "did it drop in March or April?" does not.
            let is_choice = self.has(&[Cue::More, Cue::Less, Cue::Compare]);
            self.claim(Some(places[0] + 1).filter(|&index| is_choice && self.is(index, &[Cue::Or])));
            return self.compare_pair(first, second, places[1], false);
        }
        let link = places[0] + 1;
        let is_next = self.after(link, |index| self.passes(index, Cue::is_preposition)) == Some(places[1]);
        self.require(self.is(link, &[Cue::And, Cue::Or]) && is_next, places[1])?;
        self.claim([link]);
        self.compare_pair(first, second, places[1], false)?;
        if self.take(&[Cue::Separately]).is_none() || self.has_grain_words() {
            self.draft.open_period = Some(OpenPeriod::Pair);
        }
        Ok(())
    }

    /// The later of the two is the plan's period.
    fn compare_pair(&mut self, first: &Period, second: &Period, place: usize, in_order: bool) -> Step {
        let calendar = self.catalog.calendar();
        let resolve = |period: &Period| period.resolve(calendar).ok().and_then(|range| range.first.zip(range.last));
        // "March against February 2024" is about one year.
        let (first, second, is_inferred) = match (first, second) {
            (Period::Part(part, Year::Unsaid), Period::Part(other, year)) if part != other => {
                (Period::Part(*part, *year), second.clone(), true)
            }
            (Period::Part(other, year), Period::Part(part, Year::Unsaid)) if part != other => {
                (first.clone(), Period::Part(*part, *year), true)
            }
            _ => (first.clone(), second.clone(), false),
        };
        let (Some(a), Some(b)) = (resolve(&first), resolve(&second)) else { return Err(self.stuck(place)) };
        // But "January against December 2024" may not be, and then the other reading is the nearer one.
        let is_this_year = matches!(first, Period::Part(_, Year::Unsaid)) && a.0.year() == b.0.year();
        self.require(!is_inferred || is_this_year || (a.0 - b.0).num_days().abs() <= 185, place)?;
        self.require(!in_order || a.0 < b.0, place)?;
        // "This year against last year" may be against all of it, and "year to date" is against the same days.
        let is_to_date = (0..self.items.len()).any(|index| WORDS.hints(Hint::ToDate, self.items[index].written));
        let is_within_a_year =
            if first == Period::This(Grain::Year) { is_to_date } else { (a.1 - a.0).num_days() < 360 };
        let (period, comparison) = match &second {
            Period::Last(2.., _) if first == second => (first, Comparison::PreviousPeriod),
            Period::Last(1, Grain::Year) if is_within_a_year && a.0 > b.1 => (first, Comparison::PreviousYear),
            _ if a.0 > b.1 => (first, Comparison::With(second)),
            _ if b.0 > a.1 => (second, Comparison::With(first)),
            _ => return Err(self.stuck(place)),
        };
        (self.draft.plan.period, self.draft.plan.compare) = (Some(period), Some(comparison));
        Ok(())
    }

    /// Words about time that give no period.
    fn open_words(&mut self) -> Step {
        let has_period = self.draft.plan.period.is_some();
        if let Some(place) = self.take(&[Cue::AllTime]) {
            // "So far" adds nothing to a period that ends today.
            let ends_today = matches!(self.draft.plan.period, Some(Period::This(_) | Period::Since(_)));
            self.require(!has_period || ends_today, place)?;
            self.draft.all_time = !has_period;
        }
        if let Some(place) = self.take(&[Cue::Vague]) {
            self.require(!has_period, place)?;
            self.draft.open_period = Some(OpenPeriod::Vague(self.items[place].written.into()));
        }
        Ok(())
    }
}

/// Whether the range starts a week, month, quarter or year, and stays inside it.
pub fn fits_one(range: DateRange, grain: Grain) -> bool {
    let smaller = Grain::ALL.into_iter().rfind(|smaller| *smaller < grain && *smaller >= Grain::Month);
    range.first.zip(range.last).is_some_and(|(first, last)| {
        let is_just_smaller =
            smaller.is_some_and(|smaller| [1, 2].iter().any(|&count| smaller.add(first, count) == last.succ_opt()));
        grain.start(last, 1) == Some(first) && !is_just_smaller
    })
}
