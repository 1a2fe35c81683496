//! Figures that depend on the order of rows: running totals, changes from the period before, and second places.

use tieout_sql::function::{ScalarFunction, WindowFunction};

use super::Review;
use super::ranking::SUPERLATIVES;
use crate::query::{Op, Term, Test};
use crate::question::Cue;

/// From the place that skips one row.
const PLACES: [&str; 4] = ["second", "third", "fourth", "fifth"];

impl Review<'_> {
    pub fn out_of_sequence(&self) -> Option<String> {
        // A join on "earlier than" does the same work as a window.
        let is_by_join = self.query.filters.iter().any(|filter| matches!(filter.test, Test::Against(..)));
        let written = self.missed_running_total().or_else(|| self.backward_change()).or_else(|| self.missed_place())?;
        (!is_by_join).then(|| self.not_computed(written))
    }

    fn missed_running_total(&self) -> Option<&str> {
        let word = self.question.demands(&[Cue::Cumulative]).filter(|word| !self.is_column_word(word))?;
        let runs = self
            .query
            .windows
            .iter()
            .any(|(function, order)| matches!(function, WindowFunction::Aggregate(_)) && !order.descending);
        (!runs && self.query.groups.iter().any(|group| group.grain().is_some())).then_some(&word.written)
    }

    fn backward_change(&self) -> Option<&str> {
        let word = self.question.demands(&[Cue::Growth]).filter(|_| !self.hints(&[Cue::Decline, Cue::Ordinal]))?;
        let is_earlier = |term: &Term| {
            let Term::Call(Op::Window(function @ (WindowFunction::Lag | WindowFunction::Lead)), _) = term.bare() else {
                return None;
            };
            let (_, order) =
                self.query.windows.iter().find(|(own, order)| own == function && order.key.grain().is_some())?;
            Some((*function == WindowFunction::Lag) != order.descending)
        };
        let is_backward = |term: &Term| match term {
            Term::Call(Op::Scalar(ScalarFunction::Subtract | ScalarFunction::Divide), sides) => {
                is_earlier(&sides[0]) == Some(true) || is_earlier(&sides[1]) == Some(false)
            }
            _ => false,
        };
        self.query.parts().any(is_backward).then_some(&word.written)
    }

    fn missed_place(&self) -> Option<&str> {
        let [cut] = &self.query.cuts[..] else { return None };
        self.question.demanding_words().find_map(|(at, word)| {
            let skipped = PLACES.iter().position(|place| *place == word.text)? as u64 + 1;
            let next = self.question.words[at + 1..].iter().find(|next| next.text != "-")?;
            (next.has(&SUPERLATIVES) && cut.count == 1 && cut.skipped != skipped).then_some(word.written.as_str())
        })
    }
}
