//! What a name stands for on a row: its own columns, its parents', and measures of its children.

use tieout_types::definitions::Format;
use tieout_types::names::{phrase, split_column, unquote};
use tieout_types::plan::Expression;
use tieout_types::profile::ColumnRole;
use tieout_types::{DataType, Language, Table, message};

use super::{FigureSide, RowSet};
use crate::compile::measures::{AggregateSpec, Aggregations};
use crate::compile::names::owner;
use crate::compile::scalar::{Namespace, Scalar, Scale};
use crate::compile::stages::Stages;
use crate::compile::statistic;
use crate::error::PlanErrorKind::Impossible;
use crate::error::Result;
use crate::model::expression::Additivity;
use crate::model::{JoinPath, MetricForm, Model, goes_down};
use crate::tree::{self, Select, sql};

impl Namespace for RowSet<'_> {
    fn context(&self) -> (&Model<'_>, Language) {
        (self.model, self.language)
    }

    fn is_grouped(&self) -> bool {
        false
    }

    fn resolve(&mut self, expression: &Expression) -> Result<Option<Scalar>> {
        match (expression, &self.computed) {
            (Expression::Time, _) => return Ok(Some(self.own_time()?.0)),
            (Expression::Field(_), None) => {
                return Ok(Some(Scalar { adds_up: true, ..Scalar::of(tree::null(), None) }));
            }
            (Expression::Field(name), Some(computed)) => {
                return Ok(computed.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone()));
            }
            (Expression::Window { .. }, _) if self.takes_windows => {
                self.check_window(expression)?;
                return statistic::window(self, expression, false).map(Some);
            }
            _ if owner(self.model, expression)?.is_none() => return Ok(None),
            _ => {}
        }
        let route = self.route_to(expression)?;
        let value = match expression {
            Expression::Column(name) => {
                let (table, name) = split_column(name);
                let (sql, data_type) = self.source.column(&route, &name)?;
                let value = Scalar::of(sql, data_type);
                let table = self.model.table(&table.unwrap_or_default())?;
                let role = self.model.column_profile(table, &name).map(|column| &column.role);
                match role {
                    _ if self.model.is_key_column(&table.name, &name) => Scalar { scale: Scale::Nominal, ..value },
                    Some(ColumnRole::Amount | ColumnRole::UnitPrice) if data_type == DataType::Number => {
                        Scalar { scale: Scale::Figure(Format::Currency), ..value }
                    }
                    _ => value,
                }
            }
            Expression::Dimension(name) => {
                let dimension = self.model.attribute(name)?;
                Scalar::of(self.source.fragment(&route, &dimension.sql)?, dimension.column.map(|it| it.data_type))
            }
            Expression::DimensionKey(name) => {
                let key = self.model.attribute(name)?.key.ok_or_else(|| self.misplaced(expression))?;
                Scalar { scale: Scale::Nominal, ..Scalar::of(self.source.column(&route, &key.name)?.0, key.data_type) }
            }
            Expression::NamedFilter(name) => {
                let condition = self.source.fragment(&route, &self.model.filter(name)?.1.condition)?;
                let present = self.source.witness(&route).map(|key| sql!("$1 IS NOT NULL", key));
                Scalar::condition(tree::chain("AND", [condition].into_iter().chain(present).collect()))
            }
            Expression::Related(table, measure) => self.related(&route, self.model.table(&unquote(table))?, measure)?,
            _ => return Ok(None),
        };
        // A parent's value stands on each of its children.
        let is_total = !matches!(expression, Expression::Related(..)) || value.adds_up;
        Ok(Some(Scalar { adds_up: route.is_empty() && is_total, ..value }))
    }
}

impl RowSet<'_> {
    /// Each aggregation is grouped by the parent's key before it is joined, so it repeats no row.
    fn related(&mut self, route: &JoinPath, table: &Table, measure: &Expression) -> Result<Scalar> {
        let mut stages = Stages::empty(self.model, self.language, None);
        let split = vec![Expression::Related(table.name.clone(), Expression::CountGroups.into())];
        stages.aggregations = Aggregations::new(self.model, self.language, None, split);
        let formula = stages.aggregations.formula(measure)?;
        let mut values = Vec::new();
        for aggregation in &stages.aggregations.list {
            let up = self.model.route(&aggregation.table.name, &table.name, &[])?.filter(|up| !goes_down(up));
            let counts_groups = matches!(aggregation.spec, AggregateSpec::Defined(MetricForm::Groups { .. }));
            let Some((&last, before)) = up.as_deref().and_then(<[_]>::split_last).filter(|_| !counts_groups) else {
                return Err(Impossible.because(message!(
                    "plan.not_related",
                    name = phrase(&aggregation.name),
                    table = table.name
                )));
            };
            let (mut rows, link) = (RowSet::of(&stages, aggregation, FigureSide::Current)?, self.model.link(last));
            let keys = rows.source.columns(before, &link.child_columns)?.into_iter().zip(1..);
            let mut items: Vec<_> = keys.map(|(key, place)| (key, Some(format!("key_{place}")))).collect();
            items.push((rows.aggregated(&aggregation.spec)?, Some("figure".into())));
            let parents = self.source.columns(route, &link.parent_columns)?;
            let alias = self.source.look_up(Select { groups: parents.len(), ..rows.select(items) }, parents);
            let value = tree::column(&alias, "figure");
            values.push(if aggregation.nature >= Additivity::Tally { sql!("coalesce($1, 0)", value) } else { value });
        }
        Ok(Scalar { sql: formula.sql(&mut |position| values[position].clone()), ..formula.value })
    }
}
