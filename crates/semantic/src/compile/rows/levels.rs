//! A balance or a stock is taken on the last date of each period, and never added over dates.

use sqlparser::ast::Expr;
use tieout_types::names::split_column;
use tieout_types::plan::Expression;
use tieout_types::{Grain, message, same_name};

use super::{FigureSide, RowSet};
use crate::compile::measures::Aggregation;
use crate::compile::names::owners;
use crate::compile::stages::{RowStep, Stages, has_window};
use crate::compile::time;
use crate::error::PlanErrorKind::Impossible;
use crate::error::Result;
use crate::tree::{self, Select, sql};

impl<'a> RowSet<'a> {
    /// The last date is the table's, whatever the filters: a loan that was repaid has no balance, not its old one.
    pub(super) fn keep_last_dates(
        &mut self,
        stages: &Stages<'a>,
        level: &Aggregation<'a>,
        side: FigureSide,
    ) -> Result<()> {
        if stages.row_steps.iter().any(|step| has_window(step.expression())) {
            return Err(Impossible.because(message!("plan.window_over_level", name = self.purpose)));
        }
        let mut all = Self::for_aggregation(self.model, self.language, level);
        let mut conditions = level.within.clone();
        for step in &stages.row_steps {
            match step {
                RowStep::Period(date, range) if self.is_about_time(date) => {
                    all.keep_period(stages, date, *range, side)?
                }
                RowStep::Keep(condition) => conditions.push(condition.clone()),
                _ => {}
            }
        }
        while let Some(condition) = conditions.pop() {
            match condition {
                Expression::All(each) => conditions.extend(each),
                _ if self.is_about_time(&condition) => all.keep(stages, &condition)?,
                _ => {}
            }
        }
        for key in stages.keys.iter().filter(|key| self.is_about_time(&key.value)) {
            all.add_key(stages, &key.value, side)?;
        }
        let day = |rows: &mut Self| Ok(time::bucket(&rows.own_time()?.0, Grain::Day, 1, None).sql);
        let (last, day): (Result<Expr>, Result<Expr>) = (day(&mut all), day(self));
        let hidden_groups: Vec<_> = all.keys.iter().map(|key| key.sql.clone()).collect();
        let template = if hidden_groups.is_empty() { "$1 = ($2)" } else { "$1 IN ($2)" };
        let last_dates = Select { hidden_groups, ..all.select(vec![(sql!("max($1)", last?), None)]) };
        self.conditions.push(sql!(template, day?, tree::subquery(&last_dates)));
        Ok(())
    }

    /// Whether it depends on the rows' own date, and on nothing else of them.
    fn is_about_time(&self, expression: &Expression) -> bool {
        let (table, column) = split_column(self.time.unwrap_or_default());
        let table = table.unwrap_or_else(|| self.source.table.name.clone());
        let is_time = |part: &&Expression| match part {
            Expression::Column(name) => {
                let (own_table, own) = split_column(name);
                own_table.is_some_and(|own| same_name(&own, &table)) && same_name(&own, &column)
            }
            part => **part == Expression::Time,
        };
        let times: Vec<_> = expression.parts().into_iter().filter(is_time).collect();
        let columns = times.iter().filter(|time| ***time != Expression::Time).count();
        !times.is_empty() && owners(self.model, expression).is_ok_and(|all| all.len() == columns)
    }
}
