//! A month's or a day's number comes round again, so a split by it alone adds different months or days together.

use tieout_messages::say;
use tieout_sql::function::{DatePart, ScalarFunction};
use tieout_types::{DateRange, Grain};

use super::Review;
use crate::query::{Op, Term};
use crate::question::{Cue, Phrase};

impl Review<'_> {
    pub fn merged_periods(&self, phrase: &Phrase) -> Option<String> {
        let grain = phrase.grain().filter(|_| !self.query.measures.is_empty() && !self.query.is_metric_plan)?;
        let split = self.query.splits.iter().find(|split| split.grain() == Some(grain))?;
        let (written, used) = (&phrase.written, self.say.term(split));
        let dated = || self.query.splits.iter().filter(|split| split.grain().is_some());
        if grain == Grain::Day && self.names_cycle(phrase) {
            return dated()
                .all(|split| cycle(split).is_none())
                .then(|| say!(self.language, "checks.query_splits_but_asked", used));
        }
        // A month beside a year, or a day beside both, never comes round.
        let longest = dated().map(cycle).collect::<Option<Vec<Grain>>>()?.into_iter().max()?;
        let is_one_round = |range: &DateRange| {
            let next = range
                .first
                .and_then(|first| longest.add(if grain == Grain::Week { first } else { grain.start(first, 1)? }, 1));
            next.is_some_and(|next| range.last.unwrap_or(self.defined.catalog.as_of) < next)
        };
        let is_confined = self.query.periods.iter().any(|days| days.ranges.iter().all(is_one_round));
        let is_wanted = self.hints(&[Cue::Seasonal, Cue::Weekday])
            || self.question.phrases.iter().any(|phrase| self.names_cycle(phrase));
        let is_other_day = grain == Grain::Day && longest == Grain::Week && phrase.written.ends_with("ly");
        (!is_wanted && (!is_confined || is_other_day)).then(|| {
            let longest = longest.in_words(self.language);
            say!(self.language, "checks.said_but_query_splits", written, used, longest)
        })
    }

    /// "Day of the week", "month of the year".
    fn names_cycle(&self, phrase: &Phrase) -> bool {
        let mut after = self.question.words[phrase.words.end..].iter().filter(|word| word.text != "the");
        phrase.grain().is_some()
            && after.next().is_some_and(|word| word.text == "of")
            && after.next().is_some_and(|word| word.has(&[Cue::TimeUnit]))
    }
}

/// After how long its values come round.
fn cycle(term: &Term) -> Option<Grain> {
    match term.bare() {
        Term::Call(Op::Scalar(ScalarFunction::Extract(part)), _) => match part {
            DatePart::Quarter | DatePart::Month | DatePart::Week | DatePart::DayOfYear => Some(Grain::Year),
            DatePart::Day => Some(Grain::Month),
            DatePart::DayOfWeek | DatePart::IsoDayOfWeek => Some(Grain::Week),
            _ => None,
        },
        Term::Call(Op::Scalar(ScalarFunction::FormatTime), operands) => {
            let format = operands[1].as_text()?.replace("%-", "%");
            let has = |letters: &str| letters.chars().any(|letter| format.contains(&format!("%{letter}")));
            let codes = [("mbBVUWj", Grain::Year), ("de", Grain::Month), ("Aauw", Grain::Week)];
            codes.into_iter().find(|(letters, _)| has(letters) && !has("YyG")).map(|(_, grain)| grain)
        }
        _ => None,
    }
}
