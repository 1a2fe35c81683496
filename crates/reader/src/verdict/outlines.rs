//! The plainest tables that a question's names make, whatever the words between them. They are offered, never given.

use std::rc::Rc;

use tieout_language::{Phrase, Referent, ReferentKind, Sense};
use tieout_types::plan::{Expression, OrderKey, Statistic};
use tieout_types::profile::ColumnRole;
use tieout_types::{Grain, Pipeline};

use super::{Judge, distinct};
use crate::draft::{Cut, PlanDraft, Ranking};

/// A figure with more values than this is measured, and not grouped by.
const MOST_GROUPS: usize = 24;
const MOST_OUTLINES: usize = 3;

impl Judge<'_> {
    pub(super) fn outlines(&self, path: &[Rc<Phrase>]) -> Vec<Pipeline> {
        let vocabulary = self.context.vocabulary;
        let Some(rows) = vocabulary.main_thing().filter(|_| vocabulary.catalog.drafted) else { return Vec::new() };
        // A word such as "segment" may have been taken for a word, and is a name too.
        let chart = self.context.chart;
        let is_label = |it: &&Rc<Phrase>| it.classes.contains(&"label") && !it.is_assumed;
        let senses = path
            .iter()
            .map(|own| chart.senses(&own.tokens).find(is_label).filter(|_| own.sense == Sense::Word).unwrap_or(own));
        let names = distinct(senses.filter_map(|it| match &it.sense {
            Sense::Name(referent) if referent.name != rows.name => Some(&**referent),
            _ => None,
        }));
        let is_measured = |it: &Referent| matches!(it.kind, ReferentKind::Figure | ReferentKind::Flag);
        let (figures, labels): (Vec<&Referent>, Vec<_>) = names.into_iter().partition(|it| is_measured(it));
        let labels = labels.into_iter().filter(|it| it.kind != ReferentKind::Date).filter_map(|it| it.value.clone());
        let conditions = values_by_column(path);
        let compared = conditions.iter().filter(|(_, values)| values.len() > 1).map(|(column, _)| column.clone());
        let keys = distinct(labels.chain(compared).chain(time_key(path)));
        let few_valued =
            figures.iter().filter(|it| it.kind == ReferentKind::Flag || (2..=MOST_GROUPS).contains(&it.distinct));
        let others = few_valued.filter_map(|it| it.value.clone()).chain(conditions.iter().map(|it| it.0.clone()));
        let pair = keys.get(..2).map(<[_]>::to_vec);
        let groupings =
            pair.into_iter().chain(keys.iter().cloned().chain(others).map(|key| vec![key])).chain([Vec::new()]);
        let plans = groupings.filter_map(|keys| {
            let is_free = |it: &&Referent| it.value.as_ref().is_none_or(|value| !keys.contains(value));
            let mut measured: Vec<_> = figures.iter().copied().filter(is_free).collect();
            if measured.is_empty() {
                measured = self.usual_figures().into_iter().filter(is_free).filter(|_| !keys.is_empty()).collect();
            }
            let table = measured.first().map_or(&rows.table, |it| &it.table);
            let count = vocabulary.all_rows(table);
            let is_counted = has(path, "how_many").is_some() || has(path, "often").is_some();
            let mut measures: Vec<_> = measured.iter().flat_map(|it| measures_of(it, path)).collect();
            measures.insert(if is_counted { 0 } else { measures.len() }, count);
            let filters = conditions.iter().filter(|(column, _)| !keys.contains(column));
            let filters = filters.map(|(column, values)| Expression::OneOf(column.clone().into(), values.clone()));
            let period = path.iter().find_map(|it| match &it.sense {
                Sense::Period(period) => Some((Expression::Time, period.clone())),
                _ => None,
            });
            let rank = ranking(path, &measures[0]).filter(|_| !keys.is_empty());
            let is_idle = keys.is_empty() && measured.is_empty();
            let (filters, measures) = (filters.collect(), distinct(measures.into_iter()));
            let plan = PlanDraft { keys, measures, filters, period, rank, ..PlanDraft::default() }.steps();
            (!is_idle && self.model.compile(&plan, self.language).is_ok()).then_some(plan)
        });
        distinct(plans.take(MOST_OUTLINES))
    }

    /// What such a file is kept for: what came of each case, its money and its score.
    fn usual_figures(&self) -> Vec<&Referent> {
        let vocabulary = self.context.vocabulary;
        let all = || vocabulary.referents.iter().map(|it| &**it).filter(|it| !it.is_derived);
        let flags = || all().filter(|it| it.kind == ReferentKind::Flag);
        let outcome = flags().find(|it| ["leaving", "outcome", "verdict"].iter().any(|class| it.says(class)));
        let takings = vocabulary.figures_for("takings").first().and_then(|it| vocabulary.named(&it.name));
        let score = all().find(|it| it.is_score());
        // A table of cases has what came of them in its last column.
        let last_flag =
            flags().next_back().filter(|it| outcome.is_none() && takings.is_none() && it.data_type.is_some());
        [outcome, takings.map(|it| &**it), score, last_flag].into_iter().flatten().collect()
    }
}

fn has<'a>(path: &'a [Rc<Phrase>], class: &str) -> Option<&'a Phrase> {
    path.iter().map(|it| &**it).find(|it| it.classes.contains(&class))
}

fn values_by_column(path: &[Rc<Phrase>]) -> Vec<(Expression, Vec<String>)> {
    let mut columns: Vec<(Expression, Vec<String>)> = Vec::new();
    for phrase in path {
        let Sense::Values(referent, values) = &phrase.sense else { continue };
        match columns.iter_mut().find(|(column, _)| Some(column) == referent.value.as_ref()) {
            Some((_, known)) => known.extend(values.clone()),
            None => columns.extend(referent.value.clone().map(|column| (column, values.clone()))),
        }
    }
    columns
}

fn time_key(path: &[Rc<Phrase>]) -> Option<Expression> {
    let lengths = path.windows(2).filter(|pair| matches!(pair[0].sense, Sense::Number(_))).map(|pair| &pair[1].tokens);
    let is_unit = |it: &&Rc<Phrase>| lengths.clone().all(|length| *length != it.tokens) && it.sense == Sense::Word;
    let said = |it: &Rc<Phrase>| Grain::ALL.into_iter().find(|grain| it.classes.contains(&grain.name()));
    let grain = path.iter().filter(is_unit).find_map(said).or(has(path, "trend").map(|_| Grain::Month))?;
    Some(Expression::Bucket { of: Expression::Time.into(), grain, fiscal: false })
}

/// Its total and its average, with the one that is asked for first.
fn measures_of(referent: &Referent, path: &[Rc<Phrase>]) -> Vec<Expression> {
    let of = |statistic, value: Option<Expression>| Some(Expression::Statistic(statistic, value?.into()));
    if referent.kind == ReferentKind::Flag {
        return Vec::from_iter(of(Statistic::Rate, referent.condition()));
    }
    let sum = || {
        of(Statistic::Sum, referent.value.clone()).filter(|_| referent.adds_up() && referent.role != ColumnRole::Level)
    };
    let mut both =
        [referent.metric.clone().map(Expression::Metric).or_else(sum), of(Statistic::Average, referent.value.clone())];
    both.rotate_left(usize::from(has(path, "average").is_some()));
    both.into_iter().flatten().collect()
}

fn ranking(path: &[Rc<Phrase>], by: &Expression) -> Option<Ranking> {
    let word = has(path, "extreme")?;
    let is_beside = |it: &&Rc<Phrase>| it.tokens.start == word.tokens.end || it.tokens.end == word.tokens.start;
    let said = path.iter().filter(is_beside).find_map(|it| match it.sense {
        Sense::Number(count) if count >= 1.0 => Some(count as u32),
        _ => None,
    });
    let noun = path.iter().find(|it| it.classes.contains(&"label") || it.classes.contains(&"thing"));
    let count = said.or(noun.is_some_and(|it| !it.classes.contains(&"plural")).then_some(1));
    let by = OrderKey { by: by.clone(), descending: !word.classes.contains(&"low") };
    Some(Ranking { by, count, per: Vec::new(), ties: count == Some(1), cut: Cut::First })
}
