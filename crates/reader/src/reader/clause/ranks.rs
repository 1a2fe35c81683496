//! Top and bottom N, and the order of the groups.

use tieout_language::lexicon::{Cue, Hint, WORDS, is_plural, key};
use tieout_semantic::model::expression::Additivity;
use tieout_types::definitions::Format;
use tieout_types::plan::{Change, End, Movement, Rank};
use tieout_types::words::tokenize;

use super::{Clause, Step};

const PICKS: [Cue; 7] = [Cue::Top, Cue::Bottom, Cue::Most, Cue::Least, Cue::Best, Cue::Worst, Cue::Fastest];

impl<'a> Clause<'a> {
    pub(super) fn rank(&mut self) -> Step {
        let picks = self.unclaimed(|index| self.is(index, &PICKS));
        let comparative = self.unclaimed(|index| self.is(index, &[Cue::More, Cue::Less])).first().copied();
        let order = self.take(&[Cue::Descending, Cue::Ascending, Cue::BestFirst, Cue::WorstFirst]);
        let sorted =
            self.take(&[Cue::Sorted]).or(self.unclaimed(|index| self.is(index, &[Cue::SortedBy])).first().copied());
        let by = self.ranking_metric(picks.first().copied().or(comparative));
        let Some(place) =
            picks.first().copied().or(comparative).or(order).or(sorted).or(by.filter(|_| self.subject.is_some()))
        else {
            // "Which customers have revenue" asks for no figure of each.
            let is_listing = !(0..self.items.len()).any(|index| self.metric_at(index).is_some());
            let is_narrowed = !self.draft.plan.thresholds.is_empty();
            let Some(subject) = self.subject.filter(|_| !is_listing && !is_narrowed) else { return Ok(()) };
            let fits = self.is_listed_with_metric(subject);
            return self.require(fits, subject);
        };
        self.require(!self.has(&[Cue::Why]), place)?;
        self.require(!picks.iter().any(|&pick| self.picks_one_row(pick) || self.is_no_rank(pick)), place)?;
        // "The top 3 in each region" ranks within groups.
        let group_count = self.draft.plan.by.len() + usize::from(self.draft.plan.grain.is_some());
        self.require(group_count <= 1 || picks.is_empty() && self.subject.is_none(), place)?;
        let metric = self.ranked_metric(by, place)?;
        // "Who came first?" may ask about time, and the "quietest" need not be last by the usual metric.
        let needs_metric = WORDS.is(Hint::Unmeasured, &self.items[place].key);
        self.require(!needs_metric || metric.is_some() || self.last.is_some(), place)?;
        // "By order month" names a kind of month, and does not rank by orders.
        let names_subject = |by: usize| self.subject == Some(by + 1) && self.items[by + 1].follows_word;
        self.require(!by.is_some_and(|by| names_subject(by) && self.is(by.checked_sub(1), &[Cue::By])), place)?;
        // "What did the top dealers buy?" asks for the goods.
        let asks_for_goods = |subject: usize| {
            place < subject
                && self.is(subject + 1, &[Cue::Trade])
                && !WORDS.is(Hint::Paying, &self.items[subject + 1].key)
        };
        self.require(
            metric.is_some() || self.has(&[Cue::HowMuch]) || !self.subject.is_some_and(asks_for_goods),
            place,
        )?;
        // The top customers are not those with the most of whatever is asked about them.
        if let (Some(metric), Some(subject), None) = (&metric, self.subject, by) {
            let is_asked_about = (0..subject)
                .any(|index| self.metric_at(index).is_some() || index < place && self.is(index, &[Cue::HowMany]))
                && self.items[subject].written.is_ascii();
            self.require(!is_asked_about || self.makes_top(metric, subject), place)?;
        }
        let ends =
            picks.iter().copied().chain(comparative).chain(order).map(|index| self.end_at(index, metric.as_deref()));
        let ends = ends.collect::<Step<Vec<_>>>()?;
        self.require(ends.windows(2).all(|pair| pair[0] == pair[1]), place)?;
        let count = match picks.first() {
            Some(&pick) => self.count(pick)?,
            None if comparative.is_some() => {
                self.require(self.subject.is_none() && !self.draft.filters.is_empty(), place).map(|()| None)?
            }
            None => None,
        };
        let mut end = ends.first().copied().unwrap_or(End::Top);
        if self.movement.is_some() || self.has(&[Cue::Fastest]) {
            self.require(!picks.is_empty() && order.is_none(), place)?;
            end = self.rank_change(end, metric.as_deref(), place)?;
        }
        self.claim(picks.into_iter().chain(comparative));
        self.draft.plan.rank = Some(Rank { metric: metric.unwrap_or_default(), end, count });
        Ok(())
    }

    /// Whether "top" plainly means by this metric: the one that the definitions rank by, or else money that comes in.
    fn makes_top(&self, metric: &str, subject: usize) -> bool {
        let dimension = self.dimension_at(subject).and_then(|name| self.catalog.definitions.dimension(name));
        if let Some(usual) = dimension.and_then(|(_, dimension)| dimension.rank_by.as_deref()) {
            return usual == metric;
        }
        self.format_of(metric) == Some(Format::Currency)
            && self.model.measure(metric).is_ok_and(|measure| measure.nature != Additivity::Other)
            && !self.metric_names(metric).iter().any(|name| WORDS.hints(Hint::Unwelcome, name))
    }

    /// "Which grew most", "the biggest drop". Gives the end of the signed changes.
    fn rank_change(&mut self, end: End, metric: Option<&str>, pick: usize) -> Step<End> {
        let words = || (0..self.items.len()).filter(|&index| self.is(index, &[Cue::Drop, Cue::Rise, Cue::Change]));
        let says = |hint| words().any(|index| WORDS.hints(hint, self.items[index].written));
        // "Growth of the top 5 products" picks them by size.
        let is_of_change = words().any(|index| {
            let is_between = |index| {
                self.metric_at(index).is_some() || self.is(index, &[Cue::Preposition, Cue::By]) || self.is_period(index)
            };
            (0..self.items.len())
                .filter(|&pick| self.is(pick, &[Cue::Most, Cue::Least, Cue::Fastest]))
                .any(|pick| self.after(pick.min(index), is_between) == Some(pick.max(index)))
        });
        let end = match (self.movement, end) {
            (Some(Movement::Drop), End::Top) => Some(End::Bottom),
            (Some(Movement::Rise), _) => Some(end),
            (Some(Movement::Change), _) if says(Hint::Growing) => Some(end),
            _ => None,
        };
        let is_relative = says(Hint::Relative) || self.has(&[Cue::Fastest, Cue::InPercent]);
        let is_rate = metric.is_some_and(|metric| self.format_of(metric) == Some(Format::Percent));
        self.draft.plan.rank_change = Some(if is_relative && !is_rate { Change::Relative } else { Change::Amount });
        self.draft.open_change = !is_relative && !is_rate;
        end.filter(|_| is_of_change).ok_or_else(|| self.stuck(pick))
    }

    /// "The most peak bookings" are of a kind, and 前三个月 are the first three months.
    fn is_no_rank(&self, pick: usize) -> bool {
        let is_english = self.items[pick].written.is_ascii();
        let counts_time =
            self.passes(self.subject, |cue| matches!(cue, Cue::Unit(_))) && self.is(pick, &[Cue::Top, Cue::Bottom]);
        let says_by_what = (0..pick).any(|index| self.metric_at(index).is_some())
            && !self.is(self.subject.and_then(|subject| subject.checked_sub(1)), &[Cue::MeasureWord]);
        if is_english {
            self.is(pick, &[Cue::Most, Cue::Least]) && self.is(pick + 1, &PICKS)
        } else {
            // 第一天 is the first day.
            let unit = self.after(pick, |index| self.is(index, &[Cue::MeasureWord]));
            let is_first = WORDS.is(Hint::Ordinal, &self.items[pick].key)
                && self.passes(unit, |cue| matches!(cue, Cue::Unit(_)))
                && self.items[pick + 1].is_adjacent;
            is_first || counts_time && !says_by_what && !self.has(&[Cue::Most, Cue::Least, Cue::Best, Cue::Worst])
        }
    }

    /// "The largest order" is not the most orders, nor "the highest sale" the highest sales.
    fn picks_one_row(&self, pick: usize) -> bool {
        let place = self.after(pick, |index| self.is_condition(index) || self.number_at(index).is_some());
        let Some((metric, item)) = self.metric_at(place).zip(place.map(|place| &self.items[place])) else {
            return false;
        };
        let is_singular =
            !is_plural(&item.key) && self.metric_names(metric).iter().all(|name| key(&tokenize(name)) != item.key);
        let is_by_size =
            WORDS.hints(Hint::Sizing, self.items[pick].written) && !WORDS.hints(Hint::Counting, item.written);
        is_singular && self.subject != place.map(|place| place + 1) || is_by_size && self.counts(metric)
    }

    /// "List the regions with their revenue"
    fn is_listed_with_metric(&mut self, subject: usize) -> bool {
        let next = subject + 1;
        let is_listed = self.has(&[Cue::List]) && self.is(next, &[Cue::And]) && self.metric_at(next + 1).is_some();
        let fits = is_listed || self.is(next, &[Cue::And, Cue::With]) && self.is_owned_metric(next + 1);
        self.claim(Some(next).filter(|_| fits));
        // "Compare regions on margin", "how do the channels compare"
        let is_compared = is_plural_phrase(&self.items[subject].key)
            && self.draft.plan.compare.is_none()
            && (self.is(next, &[Cue::Compare])
                || self.is(subject.checked_sub(1), &[Cue::Compare]) && self.is(next, &[Cue::Preposition]));
        fits || is_compared
    }

    /// The place of the metric after "by", or beside the word that picks.
    fn ranking_metric(&self, pick: Option<usize>) -> Option<usize> {
        let is_lead_in = |index| {
            self.is(index, &[Cue::Total, Cue::Overall, Cue::HowMany, Cue::HowMuch, Cue::Most, Cue::Least])
                || self.is_period(index)
                || self.is_condition(index)
                || self.passes(index, |cue| matches!(cue, Cue::Every(_)))
        };
        let bys = self.unclaimed(|index| self.is(index, &[Cue::By, Cue::SortedBy]));
        let after_by = bys.into_iter().filter_map(|by| self.after(by, is_lead_in));
        let beside = pick
            .into_iter()
            .flat_map(|pick| {
                [self.after(pick, is_lead_in), self.before(pick, |index| self.is(index, &[Cue::CountAfter]))]
            })
            .flatten();
        after_by.chain(beside).find(|&index| self.metric_at(index).is_some())
    }

    /// None when the question names no metric at all.
    fn ranked_metric(&mut self, by: Option<usize>, place: usize) -> Step<Option<String>> {
        let named = self.unclaimed(|index| self.metric_at(index).is_some());
        let Some(by) = by else {
            self.require(named.len() <= 1, place)?;
            return Ok(self.metric_at(named.first().copied()).cloned());
        };
        let cue = self.before(by, |index| !self.is(index, &[Cue::By, Cue::SortedBy]) || self.claimed[index]);
        self.claim(cue);
        // "By revenue and orders" is two rankings.
        let is_second =
            self.is(by + 1, &[Cue::And]) && self.metric_at(by + 2).is_some() && !self.is_owned_metric(by + 2);
        self.require(!is_second, by + 1)?;
        self.claim(Some(by).filter(|_| named.len() > 1));
        Ok(self.metric_at(by).cloned())
    }

    fn end_at(&self, index: usize, metric: Option<&str>) -> Step<End> {
        // The best return rate is the lowest, so "best" is read only where more is plainly better.
        if let Some(metric) =
            metric.filter(|_| self.is(index, &[Cue::Best, Cue::Worst, Cue::BestFirst, Cue::WorstFirst]))
        {
            let names = self.metric_names(metric);
            let hints = |hint| names.iter().any(|name| WORDS.hints(hint, name));
            let adds_up = self.model.measure(metric).is_ok_and(|measure| measure.nature >= Additivity::Tally);
            self.require((adds_up || hints(Hint::Welcome)) && !hints(Hint::Unwelcome), index)?;
        }
        Ok(
            if self
                .is(index, &[Cue::Top, Cue::Most, Cue::Best, Cue::More, Cue::Descending, Cue::BestFirst, Cue::Fastest])
            {
                End::Top
            } else {
                End::Bottom
            },
        )
    }

    fn count(&mut self, pick: usize) -> Step<Option<u32>> {
        let numbers = self.unclaimed(|index| self.number_at(index).is_some());
        let is_fragment = self.groups.is_empty() && self.last.is_some();
        let is_top = self.is(pick, &[Cue::Top, Cue::Bottom]);
        if let Some(subject) = self.subject {
            // "Revenue from the top 5 customers" may be one total.
            let lead = self.before(pick.min(subject), |index| self.number_at(index).is_some());
            let has_metric_before = (0..pick.min(subject)).any(|index| self.metric_at(index).is_some());
            let is_total = self.is(lead, &[Cue::From])
                || self.has(&[Cue::Total, Cue::Overall, Cue::HowMuch, Cue::HowMany, Cue::Share, Cue::ShareOfTotal]);
            self.require(
                !(has_metric_before
                    && pick < subject
                    && is_total
                    && !numbers.is_empty()
                    && self.items[pick].written.is_ascii()),
                pick,
            )?;
        } else {
            // "The highest revenue by region" may be each region's highest, and "top 5 orders by region" is of orders.
            let next = self.after(pick, |index| self.number_at(index).is_some() || self.is(index, &[Cue::MeasureWord]));
            let is_peak = self.passes(next, |cue| matches!(cue, Cue::Every(_))) && !is_top;
            let stands_alone = self.metric_at(next).is_none() && (!numbers.is_empty() || is_fragment);
            self.require(is_peak || stands_alone || is_fragment && self.has(&[Cue::Which, Cue::Who]), pick)?;
            if is_fragment {
                self.take(&[Cue::Which, Cue::Who]);
            }
        }
        let is_beside = |number: usize| {
            let next = self.after(number, |index| self.is_condition(index) || self.is(index, &[Cue::MeasureWord]));
            number.abs_diff(pick) == 1 || next.is_some() && next == self.subject
        };
        match numbers.as_slice() {
            [] => {
                let noun = self.subject.map(|subject| self.items[subject].key.as_str());
                // "Which of the brands sold most", "of all brands, which sold most"
                let picks_one = self.items.iter().any(|item| WORDS.is(Hint::OneOf, &item.key))
                    || self.is(0, &[Cue::Of, Cue::Preposition])
                        && self.subject.is_some_and(|subject| self.is(subject + 1, &[Cue::Comma]));
                let is_many = noun.is_some_and(is_plural_phrase) && (self.says_several || !picks_one)
                    || self.has(&[Cue::WhichMany]);
                Ok(Some(1).filter(|_| !is_many))
            }
            &[place] if is_beside(place) => {
                let count = self.number_at(place).filter(|count| count.fract() == 0.0 && (1.0..1e6).contains(count));
                self.claim(
                    [place].into_iter().chain(Some(place + 1).filter(|&index| self.is(index, &[Cue::MeasureWord]))),
                );
                count.map(|count| Some(count as u32)).ok_or_else(|| self.stuck(place))
            }
            [.., last] => Err(self.stuck(*last)),
        }
    }
}

/// "Types of client" and "client types" are plural, and "sales rep" is not.
fn is_plural_phrase(noun: &str) -> bool {
    is_plural(noun.split(" of ").next().unwrap_or(noun))
}
