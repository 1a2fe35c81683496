//! The periods that the question names, against the days that the query covers.

use chrono::{Datelike, NaiveDate};
use tieout_messages::say;
use tieout_sql::function::DatePart;
use tieout_types::period::{Part, Year};
use tieout_types::{DateRange, Grain, Period, Table, Value};

use super::{Remark, Review};
use crate::query::{Days, Filter, Force, Test, joined_up, weekday};
use crate::question::{Cue, Name, Phrase, Polarity, Word};

/// The words that take in each day, from Sunday.
const WEEKDAYS: [&str; 7] = [
    "sunday 日 weekend 末",
    "monday 一 weekday work business 工",
    "tuesday 二 weekday work business 工",
    "wednesday 三 weekday work business 工",
    "thursday 四 weekday work business 工",
    "friday 五 weekday work business 工",
    "saturday 六 weekend 末",
];

impl Review<'_> {
    pub fn added_periods(&self) -> Vec<Remark> {
        let is_as_at =
            self.question.phrases.iter().any(|phrase| self.is_as_at(phrase)) && self.query.periods.len() == 2;
        let unasked = self.query.periods.iter().filter(|days| !is_as_at && !self.are_days_asked(days));
        let fault = |days: &Days| {
            let covered = self.say.days(days);
            // Words that name no exact days, such as "the month before" or "the holidays", leave them to the model.
            let may_be_met =
                self.hints(&[Cue::Change, Cue::Relative, Cue::Late, Cue::TimeUnit]) || !self.loose_words().is_empty();
            let is_exact =
                self.question.phrases.iter().any(|phrase| phrase.period().is_some()) && !self.hints(&[Cue::Change]);
            self.fault_unless(may_be_met && !is_exact, say!(self.language, "checks.query_covers_only_which", covered))
        };
        unasked.map(fault).collect()
    }

    pub fn dropped_periods(&self) -> Vec<Remark> {
        let mut faults = Vec::from_iter(self.vague_period().map(Remark::Fault));
        for phrase in self.question.binding_phrases().filter(|phrase| !self.is_covered(phrase)) {
            let Some(range) = self.range(phrase) else { continue };
            let (written, days) = (&phrase.written, range.in_words(self.language));
            let words = match self.query.periods.first().map(|days| self.say.days(days)) {
                Some(covered) => say!(self.language, "checks.asked_about_which_but", written, days, covered),
                None => say!(self.language, "checks.asked_about_which_but_query", written, days),
            };
            // "August" of every year is right if the file has just one.
            let is_any_year = matches!(phrase.period(), Some(Period::Part(_, Year::Unsaid)))
                && self.query.filters.iter().any(|filter| matches!(filter.test, Test::PartAmong(..)));
            faults.push(self.fault_unless(is_any_year, words));
        }
        faults
    }

    /// Whichever days a query takes for "lately" are a guess, unless the question also says which.
    fn vague_period(&self) -> Option<String> {
        self.question.demands(&[Cue::Vague])?;
        let is_superlative =
            self.question.words.windows(2).any(|pair| pair[1].text == "recently" && pair[0].text == "most");
        let is_defined = self.question.phrases.iter().any(|phrase| phrase.period().is_some());
        (!is_superlative && !is_defined).then(|| say!(self.language, "checks.question_names_no_exact"))
    }

    /// "Signed up in March", held against the date of an order.
    pub fn dated_by_another(&self, phrase: &Phrase) -> Option<String> {
        let days = self.query.periods.first().filter(|_| phrase.period().is_some())?;
        let verb = self
            .question
            .words_before(phrase, 3)
            .iter()
            .rfind(|word| !word.is_small() || word.text.ends_with("ed"))
            .filter(|word| word.text.ends_with("ed") && (self.metrics.is_empty() || !word.is_claimed()))?;
        let is_verb = |name: &str| Name::new(name).suggests(verb);
        let mut used = self.query.periods.iter().flat_map(|days| days.subject.fields());
        // A metric has a date of its own, which only another of the same table can replace.
        let is_rival =
            |table: &&Table| self.metrics.is_empty() || days.subject.fields().any(|own| own.table == table.name);
        let mut columns = self.defined.catalog.schema.tables.iter().filter(is_rival).flat_map(|table| &table.columns);
        let is_other = !used.any(|field| is_verb(&field.column) || is_verb(&field.table))
            && columns.any(|column| column.data_type.is_temporal() && is_verb(&column.name));
        let (written, date) = (&verb.written, self.say.formula(&days.subject));
        (is_other && !self.query.is_metric_plan)
            .then(|| say!(self.language, "checks.said_but_query_goes", written, date))
    }

    pub fn range(&self, phrase: &Phrase) -> Option<DateRange> {
        phrase.period()?.resolve(self.defined.catalog.calendar()).ok()
    }

    /// A filter on the month, weekday or hour, whatever the year.
    pub fn is_part_asked(&self, part: DatePart, values: &[i64], negated: bool) -> bool {
        let names_part =
            self.question.phrases.iter().any(|phrase| !matches!(phrase.period(), None | Some(Period::Year(_))));
        match part {
            DatePart::DayOfWeek | DatePart::IsoDayOfWeek => self.asks_weekdays(part, values, negated),
            DatePart::Hour | DatePart::Minute if self.hints(&[Cue::Clock]) => true,
            DatePart::Month | DatePart::Quarter | DatePart::Day | DatePart::Week if names_part => true,
            _ => values.iter().all(|value| self.gives(*value as f64)),
        }
    }

    fn asks_weekdays(&self, part: DatePart, values: &[i64], negated: bool) -> bool {
        let is_named = |day: &usize| self.names_weekday(*day);
        let is_kept = |day: &usize| values.iter().any(|value| weekday(part, *value) == Some(*day)) != negated;
        let (kept, others): (Vec<usize>, Vec<usize>) = (0..7).partition(is_kept);
        // Half a weekend is neither the weekend nor the rest of the week.
        let is_cut = |word: &Word| [&kept, &others].iter().all(|days| days.iter().any(|day| takes_in(word, *day)));
        if self.question.words.iter().any(is_cut)
            && self.question.words.iter().all(|word| (0..7).filter(|day| takes_in(word, *day)).count() != 1)
        {
            return false;
        }
        if self.query.measures.len() > 1
            || (0..7).all(|day| is_named(&day)) && !self.query.groups.is_empty()
            || self.hints(&[Cue::Negation])
        {
            return kept.iter().all(is_named) || others.iter().all(is_named);
        }
        // Both ends will do, as in "Monday to Friday".
        kept.first().into_iter().chain(kept.last()).all(is_named) && !others.iter().any(is_named)
    }

    /// `'Saturday'` or `'Sat'`, where the question says "weekend".
    pub fn is_day_of_named_class(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        (0..7).any(|day| text.len() >= 3 && WEEKDAYS[day].starts_with(&text) && self.names_weekday(day))
    }

    fn names_weekday(&self, day: usize) -> bool {
        self.question.words.iter().any(|word| takes_in(word, day))
    }

    fn are_days_asked(&self, days: &Days) -> bool {
        let allowed = self.allowed_ranges(days);
        // Periods that are shown apart may be read in one stretch.
        let are_apart = self.hints(&[Cue::Change]) || self.query.groups.iter().any(|group| group.grain().is_some());
        let is_allowed = |range: &DateRange| {
            let spans =
                |a: &DateRange, b: &DateRange| self.are_same_days(DateRange { first: a.first, last: b.last }, *range);
            allowed.iter().any(|a| spans(a, a) || are_apart && allowed.iter().any(|b| spans(a, b)))
                || allowed.is_empty() && self.is_counted_from_today(*range)
        };
        (!days.negated || self.hints(&[Cue::Negation])) && !days.ranges.is_empty() && days.ranges.iter().all(is_allowed)
    }

    /// The conversation's periods, and those that its comparisons imply.
    fn allowed_ranges(&self, days: &Days) -> Vec<DateRange> {
        let phrases = &self.question.phrases;
        let own: Vec<DateRange> = phrases.iter().filter_map(|phrase| self.range(phrase)).collect();
        let mut allowed: Vec<DateRange> = phrases.iter().flat_map(|phrase| self.readings(phrase)).collect();
        allowed.extend(joined_up(own.clone()));
        // "After 2023 and before June 2025".
        let starts = own.iter().filter(|range| range.last.is_none_or(|last| last >= self.defined.catalog.as_of));
        let ends = own.iter().filter(|range| range.first.is_none());
        allowed
            .extend(starts.flat_map(|start| ends.clone().map(|end| DateRange { first: start.first, last: end.last })));
        if self.hints(&[Cue::Change]) {
            let calendar = self.defined.catalog.calendar();
            allowed.extend(phrases.iter().filter_map(|phrase| phrase.period()?.previous(calendar)));
            for phrase in phrases {
                if let Some(Period::Between(from, to)) = phrase.period() {
                    allowed.extend([from, to].into_iter().filter_map(|end| end.resolve(calendar).ok()));
                }
            }
            allowed.extend(own.iter().flat_map(|range| Grain::ALL.map(|grain| range.earlier(1, grain))).flatten());
        }
        // "Never ordered before that year", "ever since".
        if self.hints(&[Cue::Relative, Cue::Absence, Cue::Early]) && self.query.periods.len() > 1 {
            for DateRange { first, last } in own {
                allowed.push(DateRange { first: None, last: first.and_then(|day| day.pred_opt()) });
                allowed.push(DateRange { first: last.and_then(|day| day.succ_opt()), last: None });
                allowed.extend(days.subject.is_measured().then_some(DateRange { first, last: None }));
            }
        }
        allowed
    }

    fn is_covered(&self, phrase: &Phrase) -> bool {
        let Some(asked) = self.range(phrase) else { return true };
        let readings = self.readings(phrase);
        let is_one_of_several = self.question.binding_phrases().filter(|other| other.period().is_some()).count() > 1
            || self.hints(&[Cue::Change]);
        let covers = |days: &Days| {
            let same =
                days.ranges.iter().any(|range| readings.iter().any(|reading| self.are_same_days(*range, *reading)));
            let holds = joined_up([&days.ranges[..], &[asked]].concat()) == days.ranges;
            same || is_one_of_several
                && (holds || days.ranges.iter().any(|range| joined_up(vec![*range, asked]) == [asked]))
        };
        let is_negated = self.question.polarity(&phrase.words) != Polarity::Plain;
        let labels = self.query.filters.iter().any(|filter| self.stands_in_for(filter, phrase, asked));
        let before = self.question.words_before(phrase, 3);
        // "(exclusive of the current week)" only says where another period ends.
        let is_an_end = is_one_of_several && before.iter().any(|word| word.has(&[Cue::OwnPeriod]));
        let starts_range = matches!(phrase.period(), Some(Period::Ago(..))) && self.hints(&[Cue::Relative]);
        // "APR" may be a column.
        let is_name = matches!(&self.question.words[phrase.words.clone()], [word]
            if word.is_text() && self.query.periods.is_empty() && self.query.columns().any(|it| Name::new(it).has(word)));
        self.query.periods.iter().any(covers)
            || is_name
            || self.is_as_at(phrase)
            || (is_an_end || starts_range || is_negated) && !self.query.periods.is_empty()
            || labels
            || self.query.literals.iter().any(|literal| self.is_reference_day(literal, asked))
    }

    /// A year kept as a number, a month kept as its name, or a period that only labels rows.
    fn stands_in_for(&self, filter: &Filter, phrase: &Phrase, asked: DateRange) -> bool {
        let years = [asked.first, asked.last]
            .into_iter()
            .flatten()
            .flat_map(|day| [day.pred_opt(), Some(day), day.succ_opt()])
            .flatten();
        let years: Vec<f64> = years.map(|day| f64::from(day.year())).collect();
        let is_spelled = |text: &&str| {
            self.spelled(text).iter().any(|place| place.start < phrase.words.end && phrase.words.start < place.end)
        };
        let is_yearless =
            matches!(phrase.period(), Some(Period::Part(Part::Month(_) | Part::Quarter(_), Year::Unsaid)));
        match &filter.test {
            Test::During(ranges) if filter.force == Force::Label => {
                ranges.iter().any(|range| range.first == asked.first || range.last == asked.last)
            }
            Test::PartAmong(DatePart::Month | DatePart::Quarter, _) => {
                is_yearless
                    && self.hints(&[Cue::Split])
                    && self.query.splits.iter().any(|split| split.grain() == Some(Grain::Year))
            }
            _ => filter.numbers().iter().any(|number| years.contains(number)) || filter.texts().iter().any(is_spelled),
        }
    }

    /// A single day that the query computes with, as in "days since 1 March".
    fn is_reference_day(&self, literal: &Value, asked: DateRange) -> bool {
        let day = match literal {
            Value::Date(day) => *day,
            Value::Timestamp(moment) => moment.date(),
            _ => return false,
        };
        self.query.periods.is_empty() && [asked.first, asked.last].contains(&Some(day))
    }

    /// The ranges that the phrase can fairly mean. That is one, unless the question sets its own terms.
    fn readings(&self, phrase: &Phrase) -> Vec<DateRange> {
        let Some(range) = self.range(phrase) else { return Vec::new() };
        let today = self.defined.catalog.as_of;
        let first_word = &self.question.words[phrase.words.start];
        let is_loose = self.hints(&[Cue::OwnPeriod])
            || ["past", "trailing"].contains(&first_word.text.as_str()) && self.defined.metrics.is_empty();
        let mut readings = vec![range];
        if self.named_metrics().any(|metric| metric.is_level) {
            readings.push(DateRange { first: range.last, last: range.last });
        }
        match phrase.period() {
            // "And in March?" after a question about 2024.
            Some(Period::Part(part, Year::Unsaid)) if let Some(year) = self.question.year_in_view => {
                readings.extend(Period::Part(*part, Year::Numbered(year)).resolve(self.defined.catalog.calendar()));
            }
            Some(Period::Last(count, grain)) if is_loose => {
                readings.extend(rolling_windows(today, i64::from(*count), *grain))
            }
            Some(Period::Ago(count, grain)) => readings.extend(
                rolling_windows(today, i64::from(*count), *grain)
                    .into_iter()
                    .filter(|_| self.hints(&[Cue::Relative, Cue::OwnPeriod])),
            ),
            // Whether "after 1 March" takes in that day is a matter of the hour.
            Some(Period::After(inner))
                if matches!(**inner, Period::Part(Part::Day { .. }, _)) && self.defined.metrics.is_empty() =>
            {
                readings.push(DateRange { first: range.first.and_then(|day| day.pred_opt()), last: None });
            }
            _ => {}
        }
        readings
    }

    /// "Within 30 days", "older than a year", "overdue": a range that ends a stated time from today.
    fn is_counted_from_today(&self, range: DateRange) -> bool {
        let today = self.defined.catalog.as_of;
        let counts = self.question.phrases.iter().filter_map(Phrase::number).map(|number| number as i64).chain([1]);
        let units: Vec<Grain> = Grain::ALL
            .into_iter()
            .filter(|grain| self.question.words.iter().any(|word| word.stem == grain.name() && !word.is_claimed()))
            .collect();
        let mut ends: Vec<NaiveDate> = counts
            .flat_map(|count| units.iter().flat_map(move |unit| [unit.add(today, count), unit.add(today, -count)]))
            .flatten()
            .collect();
        ends.push(today);
        let is_near = |day: NaiveDate| ends.iter().any(|end| (*end - day).num_days().abs() <= 1);
        self.hints(&[Cue::Relative, Cue::Late, Cue::Absence, Cue::Above, Cue::Below, Cue::AtLeast, Cue::AtMost])
            && [range.first, range.last].into_iter().flatten().all(is_near)
    }

    /// Days after today are taken to hold no rows, so a range that runs on past today ends there.
    pub fn are_same_days(&self, a: DateRange, b: DateRange) -> bool {
        let today = self.defined.catalog.as_of;
        let last = |range: DateRange| {
            if range.first > Some(today) { range.last } else { range.last.filter(|last| *last < today) }
        };
        a.first == b.first && last(a) == last(b)
    }
}

fn takes_in(word: &Word, day: usize) -> bool {
    // The 日 of 工作日 is no Sunday.
    word.has(&[Cue::Weekday])
        && !word.pairs.iter().any(|pair| pair == "作日")
        && WEEKDAYS[day].split(' ').any(|name| word.text.starts_with(name))
}

/// What people also mean by "the past 3 months": counted back from today, or whole ones with or without the current.
fn rolling_windows(today: NaiveDate, count: i64, grain: Grain) -> Vec<DateRange> {
    let current = grain.start(today, 1);
    let back = grain.add(today, -count);
    let firsts = [
        back,
        back.and_then(|day| day.succ_opt()),
        current.and_then(|start| grain.add(start, -count)),
        current.and_then(|start| grain.add(start, 1 - count)),
    ];
    let lasts = [Some(today), current.and_then(|start| start.pred_opt())];
    firsts.into_iter().flat_map(|first| lasts.map(|last| DateRange { first, last })).collect()
}
