//! The first result: records, members, or groups with their measures, shares and comparisons.

use sqlparser::ast::Expr;
use tieout_messages::say;
use tieout_types::definitions::Format;
use tieout_types::names::phrase;
use tieout_types::plan::{Expression, Movement, OrderKey, ShareBase};
use tieout_types::{DataType, message};

use super::columns::{ColumnKind, column_name};
use super::measures::Formula;
use super::members;
use super::result::{Provenance, ResultColumn, ResultSet};
use super::rows::{FigureSide, RowSet};
use super::scalar::{Scalar, Scale, bind};
use super::stages::{Projection, Stages, refers_to};
use super::totals::Totals;
use crate::describe::expression_words;
use crate::error::{PlanErrorKind, Result};
use crate::model::expression::Additivity;
use crate::tree::{self, Select, UniqueNames, sql};

pub fn first_result<'a>(stages: &'a Stages<'a>) -> Result<ResultSet<'a>> {
    if let Some(order) = &stages.record_order {
        return records(stages, order);
    }
    let mut names = UniqueNames::default();
    let key_names = stages.keys.iter().map(|key| Ok(names.fresh(&key_name(stages, &key.written)?)));
    let key_names = key_names.collect::<Result<Vec<_>>>()?;
    let with_keys = |select, values: &[Scalar]| {
        let mut result = ResultSet::new(stages, select);
        for (position, (key, value)) in stages.keys.iter().zip(values).enumerate() {
            let mut column = ResultColumn::key(&key.written, value.clone(), stages.language);
            match &key.written {
                Expression::Dimension(name) => column.output.kind = ColumnKind::Dimension(name.clone()),
                Expression::DimensionKey(name) => {
                    (column.output.kind, column.output.label) =
                        (ColumnKind::Key(name.clone()), phrase(&key_names[position]));
                }
                _ => {}
            }
            result.add(&key_names[position], ResultColumn { provenance: Provenance::Key(position), ..column });
        }
        result
    };
    if stages.measures.is_empty() {
        let rows = members::listing(stages)?;
        return Ok(with_keys(Select { distinct: true, ..rows.select(Vec::new()) }, &rows.keys));
    }
    let mut sides = vec![FigureSide::Current];
    sides.extend(stages.earlier.map(|_| FigureSide::Earlier));
    sides.extend((stages.share == Some(ShareBase::Unfiltered)).then_some(FigureSide::Unfiltered));
    let totals = Totals::new(stages, &sides, &key_names)?;
    let mut result = with_keys(totals.select.clone(), &totals.keys);
    result.is_aggregating = totals.select.with.is_empty();
    (result.overlaps, result.lacks_empty_groups) = (totals.overlaps, totals.lacks_empty_groups);
    let figures = Figures { stages, totals };
    (0..stages.measures.len()).try_for_each(|position| figures.add_measure(&mut result, position))?;
    let first = stages.measures[0].0.written.unnamed().clone();
    match stages.explain.filter(|_| !stages.keys.is_empty()) {
        Some(movement) => {
            result.sort(&[OrderKey { by: Expression::Change(first.into()), descending: movement != Movement::Drop }])?
        }
        None => result.sort_by_default(),
    }
    Ok(result)
}

fn key_name(stages: &Stages, key: &Expression) -> Result<String> {
    Ok(match key {
        Expression::DimensionKey(name) if let Some(key) = stages.model.attribute(name)?.key => key.name.clone(),
        _ => column_name(key),
    })
}

fn records<'a>(stages: &'a Stages<'a>, order: &[OrderKey]) -> Result<ResultSet<'a>> {
    let mut rows = RowSet::of_records(stages, true)?;
    let mut columns = Vec::new();
    for Projection { written, value } in &stages.keys {
        columns.push(ResultColumn::value(written, bind(&mut rows, value)?, stages.language));
    }
    let mut positions = Vec::new();
    for key in order {
        let shown = stages.keys.iter().position(|column| column.value.unnamed() == key.by.unnamed());
        positions.push((shown.unwrap_or(columns.len()), key.descending));
        if shown.is_none() {
            let column = ResultColumn::value(&key.by, bind(&mut rows, &key.by)?, stages.language);
            columns.push(ResultColumn { is_shown: false, ..column });
        }
    }
    // Ties always fall the same way.
    positions.extend((!order.is_empty()).then_some((0, false)));
    let mut result = ResultSet::new(stages, rows.select(Vec::new()));
    columns.into_iter().for_each(|column| result.add(&column_name(&column.written), column));
    result.order = positions;
    Ok(result)
}

struct Figures<'a> {
    stages: &'a Stages<'a>,
    totals: Totals,
}

impl Figures<'_> {
    fn add_measure(&self, result: &mut ResultSet, position: usize) -> Result<()> {
        let (stages, language) = (self.stages, self.stages.language);
        let (Projection { written, value }, formula) = &stages.measures[position];
        let (name, label, format) = (column_name(written), expression_words(written, language), formula.value.format());
        let metric = || if let Expression::Metric(metric) = value.unnamed() { metric.clone() } else { name.clone() };
        let (now, before) =
            (self.totals.value(formula, FigureSide::Current), self.totals.value(formula, FigureSide::Earlier));
        let adds_up = self.adds_up(formula, &[]);
        let column = |written, sql, format, label, kind, sides| {
            let mut column = ResultColumn::value(&written, Scalar::figure(sql, format), language);
            (column.output.label, column.output.kind) = (label, kind);
            ResultColumn { provenance: Provenance::Measure(position, sides), ..column }
        };
        let of = |wrap: fn(Box<Expression>) -> Expression| wrap(written.clone().into());
        let [current, earlier, both]: [&[FigureSide]; 3] =
            [&[FigureSide::Current], &[FigureSide::Earlier], &[FigureSide::Current, FigureSide::Earlier]];

        let kind = match formula.value.scale {
            Scale::Figure(format) => ColumnKind::Metric { metric: metric(), format },
            ref scale => ColumnKind::of_key(scale, &name),
        };
        let own = column(written.clone(), now.clone(), format, label.clone(), kind, current);
        result.add(&name, ResultColumn { value: Scalar { sql: now.clone(), adds_up, ..formula.value.clone() }, ..own });
        if let Some(base) = stages.share.as_ref().filter(|_| formula.nature >= Additivity::Tally) {
            let (total, is_windowed) = self.total(position, base)?;
            let (sql, label) = (sql!("$1 / nullif($2, 0)", now, total), say!(language, "semantic.share_label", label));
            let mut share = column(
                of(Expression::Share),
                sql,
                Format::Percent,
                label,
                ColumnKind::Share { metric: metric() },
                current,
            );
            share.value.adds_up = adds_up && *base == ShareBase::Total;
            result.add(&format!("{name}_share"), ResultColumn { is_windowed, ..share });
        }
        let Some(compared) = stages.earlier else { return Ok(()) };
        formula.value.expect(DataType::Number, written, language)?;
        let when = match compared.shift.map(|shift| shift.in_words(language)) {
            Some(unit) => say!(language, "semantic.unit_earlier", unit),
            None => compared.range.label(language),
        };
        let (words, kind) =
            (say!(language, "semantic.label_when", label, when), ColumnKind::Earlier { metric: metric(), format });
        let mut then = column(of(Expression::Earlier), before.clone(), format, words, kind, earlier);
        then.value.adds_up = adds_up;
        result.add(&format!("{name}_before"), then);
        let kind = ColumnKind::Change { metric: metric(), format };
        // The changes in the groups' own ratios add up to nothing.
        if let Some(sides) = &stages.quotient {
            let words = say!(language, "semantic.contribution");
            let contribution = column(of(Expression::Change), self.contribution(sides), format, words, kind, both);
            result.add("contribution", ResultColumn { is_windowed: true, ..contribution });
            return Ok(());
        }
        let whose = if stages.measures.len() > 1 { say!(language, "semantic.label", label) } else { String::new() };
        let words = say!(language, "semantic.of_change", of = whose);
        let mut change = column(of(Expression::Change), sql!("$1 - $2", now, before), format, words, kind, both);
        change.value.adds_up = adds_up;
        result.add(&format!("{name}_change"), change);
        let (sql, words) =
            (sql!("($1 - $2) / nullif(abs($2), 0)", now, before), say!(language, "semantic.of_change_2", of = whose));
        let kind = ColumnKind::RelativeChange { metric: metric() };
        result.add(&format!("{name}_growth"), column(of(Expression::Growth), sql, Format::Percent, words, kind, both));
        Ok(())
    }

    /// What a group added to the numerator, beyond what its growth in the denominator would have added at the old
    /// ratio, over the new denominator. Summed over the groups, that is the new ratio less the old.
    fn contribution(&self, sides: &[Formula; 2]) -> Expr {
        let values = sides
            .iter()
            .flat_map(|it| [FigureSide::Current, FigureSide::Earlier].map(|side| self.totals.value(it, side)));
        let old_ratio = "sum($2) OVER () / nullif(sum($4) OVER (), 0)";
        let template = format!("($1 - $2 - ($3 - $4) * ({old_ratio})) / nullif(sum($3) OVER (), 0)");
        tree::fill(&template, &values.collect::<Vec<_>>())
    }

    /// Whether the groups that agree in these keys add up to their total.
    fn adds_up(&self, formula: &Formula, within: &[usize]) -> bool {
        let mut keys = self.totals.keys.iter().enumerate().filter(|(position, _)| !within.contains(position));
        let spans_dates = keys.any(|(position, key)| {
            let uses_time = self.stages.keys[position]
                .value
                .parts()
                .iter()
                .any(|part| matches!(part, Expression::Time | Expression::Part(..)));
            uses_time || key.data_type.is_some_and(DataType::is_temporal)
        });
        let has_level = formula.uses.iter().any(|&at| self.stages.aggregations.list[at].is_level);
        let is_extreme = formula.nature == Additivity::Other && formula.value.adds_up && !formula.is_arithmetic;
        (formula.nature == Additivity::Additive || is_extreme) && !self.totals.overlaps && !(has_level && spans_dates)
    }

    /// What a share is taken of, and whether that is a window.
    fn total(&self, position: usize, base: &ShareBase) -> Result<(Expr, bool)> {
        let (stages, (measure, formula)) = (self.stages, &self.stages.measures[position]);
        let within = match base {
            ShareBase::Unfiltered => return Ok((self.totals.value(formula, FigureSide::Unfiltered), false)),
            ShareBase::Total => &[][..],
            ShareBase::Within(keys) => keys,
        };
        let mut keys = Vec::new();
        for wanted in within {
            let found = stages.keys.iter().position(|key| refers_to(wanted, &key.written));
            let what = expression_words(wanted, stages.language);
            let found = found.ok_or_else(|| PlanErrorKind::Invalid.because(message!("plan.misplaced", what)))?;
            let is_keyed =
                stages.keys.get(found + 1).is_some_and(|next| matches!(next.written, Expression::DimensionKey(_)));
            keys.extend(found..=found + usize::from(is_keyed));
        }
        if self.adds_up(formula, &keys) {
            let per: Vec<_> = keys.iter().map(|&key| self.totals.keys[key].sql.clone()).collect();
            return Ok((super::statistic::sum_over(self.totals.value(formula, FigureSide::Current), per), true));
        }
        if !keys.is_empty() || stages.buckets().count() > 0 {
            let name = expression_words(&measure.written, stages.language);
            return Err(PlanErrorKind::Impossible.because(message!("semantic.these_groups_do_not", name)));
        }
        let mut whole = stages.clone();
        (whole.keys, whole.later, whole.measures) = (Vec::new(), Vec::new(), vec![stages.measures[position].clone()]);
        (whole.share, whole.earlier, whole.quotient) = (None, None, None);
        let totals = Totals::new(&whole, &[FigureSide::Current], &[])?;
        let items = vec![(totals.value(formula, FigureSide::Current), None)];
        Ok((sql!("($1)", tree::subquery(&Select { items, ..totals.select })), false))
    }
}
