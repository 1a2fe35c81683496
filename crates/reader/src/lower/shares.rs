//! Shares of a whole.

use tieout_messages::say;
use tieout_types::plan::{Expression, ShareBase};

use super::conditions::Test;
use super::{Lowered, Question, all_of, stuck};
use crate::draft::{is_bucket, picked, replace};

impl<'a> Question<'a> {
    /// A share is of each group in the whole, or of the rows that meet a condition in each group.
    pub(super) fn place_share(&mut self, cue: &'a tieout_language::Node) -> Lowered<()> {
        let is_of_change = self.draft.compare.is_some();
        if is_of_change
            && (cue.follows(&["preposition"])
                || self.tests.is_empty() && self.cue("breakdown").is_none() && self.draft.keys.iter().all(is_bucket)
                || self.rank.is_some())
            && self.tests.iter().all(|it| it.node.tokens.end != cue.tokens.start)
        {
            return self.place_measures();
        }
        if self.is_follow_up && self.figures.is_empty() {
            self.draft.share = Some(ShareBase::Total);
            return Ok(());
        }
        // A share "of orders" counts them.
        if self.thing.as_ref().is_some_and(|it| it.node.follows(&["of"]) && it.node.tokens.start <= cue.tokens.end + 1)
            && let Some(amount) = self.figures.first().filter(|it| !it.is_count())
        {
            self.doubt(amount.node);
        }
        if let Some(value) = self.value_that_names_a_figure().filter(|_| self.figures.iter().any(|it| !it.is_count())) {
            self.doubt(value);
        }
        let is_grouped_by = |test: &Test| picked(&test.condition).is_some_and(|(of, ..)| self.draft.keys.contains(of));
        let mut candidates: Vec<usize> = (0..self.tests.len()).filter(|&at| !is_grouped_by(&self.tests[at])).collect();
        candidates.sort_by_key(|&at| self.tests[at].node.tokens.start);
        let is_said_of = |at: &usize| {
            let start = self.tests[*at].node.tokens.start;
            (self.tests[*at].node.follows(&["be", "have", "verb", "aux", "that"])
                || self.tree.parts.iter().any(|it| it.is("that") && it.tokens.end == start))
                && self.tests[*at].node.tokens.start > cue.tokens.start
        };
        let is_before_noun = |at: &usize| {
            self.tests[*at].head.is_some()
                || !self.tests[*at].node.follows(&["preposition"])
                || self.tests[*at].node.follows(&["of", "with"])
        };
        let is_each_group = !self.draft.keys.is_empty()
            && (cue.is("of_total")
                || self
                    .groups
                    .iter()
                    .chain(&self.subjects)
                    .any(|it| it.node.follows(&["verb"]) || it.marker.is_some_and(|it| it.follows(&["from"]))));
        let part: Vec<usize> = match candidates.iter().rposition(is_said_of) {
            _ if is_each_group => Vec::new(),
            Some(first) => vec![candidates[first]]
                .into_iter()
                .chain(candidates[first + 1..].iter().copied().filter(|at| self.tests[*at].node.follows(&["and"])))
                .collect(),
            None if self.draft.keys.is_empty() && candidates.len() == 1 => candidates.clone(),
            None => candidates.iter().copied().filter(is_before_noun).take(1).collect(),
        };
        let Some(figure) = self.figures.first().cloned().filter(|it| it.adds_up && !is_of_change) else {
            return stuck(cue);
        };
        if part.is_empty() {
            if self.draft.keys.is_empty()
                || figure.referent.as_ref().is_some_and(|it| it.says("unwelcome")) && !self.catalog.drafted
            {
                return stuck(cue);
            }
            // "Margin percentage" may be of something other than the total.
            if self.catalog.drafted
                && cue.is("rate")
                && cue.lead.is_empty()
                && figure.node.tokens.end == cue.tokens.start
                && !figure.is_count()
            {
                self.assume(1);
            }
            self.place_measures()?;
            let within: Vec<_> = self
                .groups
                .iter()
                .filter(|it| {
                    !self.subjects.is_empty()
                        || self.groups.len() > 1
                            && it.is_marked("each")
                            && self.groups.iter().any(|it| !it.is_marked("each"))
                })
                .cloned()
                .collect();
            let mut keys = Vec::new();
            for key in within {
                keys.extend(self.key_values(&key)?);
            }
            if self.draft.keys.len() > 1
                && self.draft.bucket().is_none()
                && self.groups.len() + self.subjects.len() > 1
                && self.assume(2) == 1
            {
                keys = if keys.is_empty() { vec![self.draft.keys[0].clone()] } else { Vec::new() };
            }
            self.draft.share = Some(if keys.is_empty() { self.draft.usual_share() } else { ShareBase::Within(keys) });
            return Ok(());
        }
        if self.periods.iter().any(|(_, node)| node.follows(&["verb", "be"])) && !is_said_of(&part[0]) {
            return stuck(cue);
        }
        if candidates.len() > part.len() && !is_said_of(&part[0])
            || !self.draft.keys.is_empty() && !self.catalog.drafted
        {
            self.assume(1);
        }
        if self.draft.keys.is_empty()
            && self.tests.len() == 1
            && matches!(figure.measure, Expression::Metric(_))
            && !self.catalog.drafted
        {
            self.draft.share = Some(ShareBase::Unfiltered);
            return self.place_measures();
        }
        let mut condition = all_of(part.iter().map(|&at| self.tests[at].condition.clone()).collect());
        // The average that rows are held against has to be worked out before they are counted.
        if let Some(average) = condition.parts().into_iter().find(|it| matches!(it, Expression::Window { .. })).cloned()
        {
            let name = say!(self.context.language, "reader.overall_average");
            replace(&mut condition, &average, &Expression::Field(name.clone()));
            self.draft.prepared.push(Expression::Named(name, average.into()));
        }
        self.tests = std::mem::take(&mut self.tests)
            .into_iter()
            .enumerate()
            .filter(|(at, _)| !part.contains(at))
            .map(|(_, test)| test)
            .collect();
        let is_all_rows = figure.counted.as_ref().is_some_and(|it| it.is_unique) && self.catalog.drafted;
        let whole = if is_all_rows { self.context.vocabulary.all_rows(&figure.table) } else { figure.measure.clone() };
        let some = Expression::Where(whole.clone().into(), condition.into());
        let share = Expression::Divide(some.clone().into(), whole.clone().into());
        self.rank.iter_mut().flat_map(|rank| &mut rank.by).for_each(|by| by.measure = share.clone());
        self.draft.measures = vec![share, some, whole];
        Ok(())
    }
}
