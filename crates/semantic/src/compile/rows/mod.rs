//! The rows that an aggregation is taken over, and the group that each falls in.

mod counted;
mod levels;
mod values;

use sqlparser::ast::Expr;
use tieout_types::names::phrase;
use tieout_types::plan::{Expression, ValueFilter};
use tieout_types::{DataType, DateRange, Language, Table, message};

use super::measures::{AggregateSpec, Aggregation};
use super::names::{Owner, needs_table, owner};
use super::scalar::{Namespace, Scalar, bind};
use super::stages::{RowStep, Stages, has_window};
use super::{statistic, time};
use crate::error::PlanErrorKind::{Definitions, Impossible};
use crate::error::Result;
use crate::model::expression::{self};
use crate::model::{FromClause, JoinPath, MetricForm, Model, goes_down};
use crate::tree::{self, Select};

/// Which of a plan's figures some rows are for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FigureSide {
    Current,
    Earlier,
    /// The period without the plan's filters, of which they keep a share.
    Unfiltered,
}

pub struct RowSet<'a> {
    model: &'a Model<'a>,
    language: Language,
    pub source: FromClause<'a>,
    /// Routes are found from this table, and their first so many hops lead to the source's.
    origin: (&'a Table, usize),
    /// What the rows are for, as faults name it.
    purpose: String,
    time: Option<&'a str>,
    /// A join may repeat the rows, since they are only counted.
    may_repeat: bool,
    /// What is being bound is a key, or a plain condition that rows must meet.
    may_go_down: bool,
    went_down: bool,
    /// What is being bound is a filter or a derived column of its own.
    takes_windows: bool,
    /// Columns with windows, by name. Without the list, any such column is taken on trust.
    computed: Option<Vec<(String, Scalar)>>,
    pub keys: Vec<Scalar>,
    pub conditions: Vec<Expr>,
    /// A row can fall in several groups.
    pub overlaps: bool,
    /// The conditions of the rows that a sum takes off.
    subtracted: Vec<Expr>,
}

impl<'a> RowSet<'a> {
    pub fn new(model: &'a Model<'a>, language: Language, table: &'a Table) -> Self {
        Self {
            model,
            language,
            source: FromClause::new(model, table),
            origin: (table, 0),
            purpose: table.name.clone(),
            time: model.time(table),
            may_repeat: false,
            may_go_down: false,
            went_down: false,
            takes_windows: false,
            computed: Some(Vec::new()),
            keys: Vec::new(),
            conditions: Vec::new(),
            overlaps: false,
            subtracted: Vec::new(),
        }
    }

    /// The rows of the table at the end of a route from `origin`, with names meaning what they do from there.
    pub fn at_end_of(stages: &Stages<'a>, origin: &'a Table, route: &JoinPath, table: &'a Table) -> Self {
        Self { origin: (origin, route.len()), ..Self::new(stages.model, stages.language, table) }
    }

    pub fn for_aggregation(model: &'a Model<'a>, language: Language, aggregation: &Aggregation<'a>) -> Self {
        let Aggregation { name, table, time, only_counts, .. } = aggregation;
        Self { purpose: phrase(name), time: *time, may_repeat: *only_counts, ..Self::new(model, language, table) }
    }

    /// What kind of values a measure will have.
    pub fn preview(
        model: &'a Model<'a>,
        language: Language,
        of: &Aggregation<'a>,
        measure: &Expression,
    ) -> Result<Scalar> {
        let mut rows = Self { computed: None, ..Self::for_aggregation(model, language, of) };
        statistic::aggregate(&mut rows, measure, None)
    }

    pub fn of(stages: &Stages<'a>, aggregation: &Aggregation<'a>, side: FigureSide) -> Result<Self> {
        let mut rows = Self::before_rules(stages, aggregation, side)?;
        rows.follow(&stages.rules_in_force(aggregation))?;
        rows.check_parents(stages, aggregation)?;
        Ok(rows)
    }

    /// With the rows that do not count still among them.
    pub fn before_rules(stages: &Stages<'a>, aggregation: &Aggregation<'a>, side: FigureSide) -> Result<Self> {
        let mut rows = Self::for_aggregation(stages.model, stages.language, aggregation);
        rows.source.per_parent = aggregation.per_parent && !stages.reads_lines(aggregation.table);
        if stages.row_steps.iter().any(|step| has_window(step.expression())) {
            rows.leave_out(&stages.rules_in_force(aggregation))?;
        }
        rows.take_steps(stages, side)?;
        if aggregation.is_level && aggregation.time.is_some() {
            rows.keep_last_dates(stages, aggregation, side)?;
        }
        if let Some(condition) = aggregation.condition {
            rows.conditions.push(rows.source.fragment(&[], condition)?);
        }
        aggregation.within.iter().try_for_each(|condition| rows.keep(stages, condition))?;
        stages.keys.iter().try_for_each(|key| rows.add_key(stages, &key.value, side))?;
        Ok(rows)
    }

    pub fn take_steps(&mut self, stages: &Stages<'a>, side: FigureSide) -> Result<()> {
        self.takes_windows = true;
        for step in &stages.row_steps {
            match step {
                RowStep::Period(date, range) => self.keep_period(stages, date, *range, side)?,
                RowStep::Keep(_) if side == FigureSide::Unfiltered => {}
                RowStep::Keep(condition) if !has_window(condition) => self.keep(stages, condition)?,
                RowStep::Keep(condition) => {
                    let qualify = vec![self.condition(condition)?];
                    self.settle(stages, None, qualify)?;
                }
                RowStep::Compute(name, value) => {
                    let value = bind(self, value)?;
                    self.settle(stages, Some((name.clone(), value)), Vec::new())?;
                }
            }
        }
        self.takes_windows = false;
        Ok(())
    }

    pub fn add_key(&mut self, stages: &Stages, key: &Expression, side: FigureSide) -> Result<()> {
        let shift = stages.earlier.filter(|_| side == FigureSide::Earlier).and_then(|earlier| earlier.shift);
        (self.may_go_down, self.went_down) = (true, false);
        let mut value = bind(self, key)?;
        if let (Expression::Bucket { of, grain, fiscal }, Some(_)) = (key.unnamed(), shift) {
            value = time::bucket(&bind(self, of)?, *grain, time::year_start(self.model, *fiscal), shift);
        }
        self.may_go_down = false;
        self.overlaps |= self.went_down;
        self.keys.push(value);
        Ok(())
    }

    pub fn keep(&mut self, stages: &Stages, condition: &Expression) -> Result<()> {
        if let Some(by_key) = self.by_key(condition)? {
            return self.keep(stages, &by_key);
        }
        let is_negated =
            |part: &Expression| matches!(part, Expression::Not(_) | Expression::Any(_) | Expression::If(..));
        let is_key = |part: &Expression| stages.keys.iter().any(|key| key.value.unnamed() == part);
        let is_of_group =
            matches!(condition, Expression::Not(inner) if matches!(&**inner, Expression::OneOf(of, _) if is_key(of)));
        self.may_go_down = is_of_group || !condition.parts().into_iter().any(is_negated);
        let sql = match condition {
            Expression::All(conditions) => return conditions.iter().try_for_each(|it| self.keep(stages, it)),
            Expression::NamedFilter(name) => {
                let route = self.route_to(condition)?;
                let sql = self.source.fragment(&route, &self.model.filter(name)?.1.condition)?;
                // A row whose parent is missing does not meet a condition on that parent, not even `IS NULL`.
                self.source.require(&route);
                sql
            }
            _ => self.condition(condition)?,
        };
        if let Expression::OneOf(of, _) = condition
            && self.is_plain_column(of)?
        {
            let route = self.route_to(of)?;
            self.source.require(&route);
        }
        self.may_go_down = false;
        self.conditions.push(sql);
        Ok(())
    }

    /// The aggregation's SQL over the rows, taking each once.
    pub fn aggregated(&mut self, spec: &AggregateSpec) -> Result<Expr> {
        let sql = self.aggregate_sql(spec)?;
        self.counting_once(sql)
    }

    pub fn aggregate_sql(&mut self, spec: &AggregateSpec) -> Result<Expr> {
        let sql = match spec {
            AggregateSpec::Defined(MetricForm::Rows(sql) | MetricForm::Groups { having: sql, .. }) => {
                self.source.expression(&[], sql.clone())?
            }
            AggregateSpec::Stated(measure) => statistic::aggregate(self, measure, None)?.sql,
        };
        Ok(self.signed(sql))
    }

    pub fn counting_once(&mut self, mut sql: Expr) -> Result<Expr> {
        if let Some(identity) = self.source.identity()? {
            expression::count_rows_once(&mut sql, &identity)?;
        }
        Ok(sql)
    }

    /// Call it last, since every expression may add a join.
    pub fn select(&self, items: Vec<(Expr, Option<String>)>) -> Select {
        Select { items, from: self.source.items(), conditions: self.conditions.clone(), ..Select::default() }
    }

    pub fn named_keys(&self, names: &[String]) -> Vec<(Expr, Option<String>)> {
        self.keys.iter().zip(names).map(|(key, name)| (key.sql.clone(), Some(name.clone()))).collect()
    }

    /// The route from the origin to a name's table. It leads to the many side only where no row is counted twice.
    pub fn reach(&self, Owner { name, table, via }: &Owner) -> Result<JoinPath> {
        let ((origin, skipped), metric) = (self.origin, &self.purpose);
        let own = &origin.name;
        Err(Impossible.because(match self.model.route(own, &table.name, via)? {
            Some(route) if !goes_down(&route[skipped..]) || self.may_repeat => return Ok(route[skipped..].to_vec()),
            Some(_) => message!("semantic.one_row_can_belong", own, name, metric),
            None => message!("semantic.rows_have_no_cannot", own, name, metric),
        }))
    }

    fn route_to(&mut self, named: &Expression) -> Result<JoinPath> {
        let owner = owner(self.model, named)?.ok_or_else(|| self.misplaced(named))?;
        let route = self.reach(&owner)?;
        if goes_down(&route) && !self.may_go_down {
            let (table, name) = (&self.source.table.name, owner.name);
            return Err(Impossible.because(message!("semantic.one_row_can_belong_more", table, name)));
        }
        self.went_down |= goes_down(&route);
        Ok(route)
    }

    fn condition(&mut self, condition: &Expression) -> Result<Expr> {
        let value = bind(self, condition)?;
        value.expect(DataType::Boolean, condition, self.language).map(|()| value.sql)
    }

    fn is_plain_column(&self, expression: &Expression) -> Result<bool> {
        Ok(match expression {
            Expression::Dimension(name) => self.model.attribute(name)?.column.is_some(),
            other => matches!(other, Expression::Column(_) | Expression::DimensionKey(_)),
        })
    }

    /// A member that was chosen by its key stays chosen when its label changes.
    fn by_key(&self, condition: &Expression) -> Result<Option<Expression>> {
        let Some(filter) = ValueFilter::of(condition).filter(|filter| !filter.keys.is_empty()) else { return Ok(None) };
        let chosen = match self.model.attribute(&filter.dimension)?.key {
            Some(_) => Expression::OneOf(Expression::DimensionKey(filter.dimension).into(), filter.keys),
            None => Expression::OneOf(Expression::Dimension(filter.dimension).into(), filter.values),
        };
        Ok(Some(if filter.exclude { Expression::Not(chosen.into()) } else { chosen }))
    }

    fn keep_period(&mut self, stages: &Stages, date: &Expression, range: DateRange, side: FigureSide) -> Result<()> {
        let range = stages.earlier.filter(|_| side == FigureSide::Earlier).map_or(range, |earlier| earlier.range);
        self.may_go_down = true;
        let value = bind(self, date)?;
        self.may_go_down = false;
        value.expect(DataType::Date, date, self.language)?;
        if *date == Expression::Time {
            let route = self.own_time()?.1;
            self.source.require(&route);
        }
        self.conditions.push(time::within(&value, range));
        Ok(())
    }

    /// A window sees the rows as they are now, so they become a query of their own under the table's name.
    fn settle(&mut self, stages: &Stages, added: Option<(String, Scalar)>, qualify: Vec<Expr>) -> Result<()> {
        let table = self.source.table;
        if stages.from.ok_or_else(needs_table)?.name != table.name || self.source.identity()?.is_some() {
            return Err(Impossible.because(message!("plan.window_of_other_rows", table = table.name)));
        }
        let mut computed = self.computed.take().unwrap_or_default();
        let mut items = vec![(tree::all_columns(&table.name), None)];
        self.source.use_all_columns();
        if table.has_denied_columns && self.model.parent(table).is_none() {
            let own = table.columns.iter().map(|column| tree::column(&table.name, &column.name));
            items = own.chain(computed.iter().map(|(_, value)| value.sql.clone())).map(|sql| (sql, None)).collect();
        }
        if let Some((name, value)) = added {
            items.push((value.sql.clone(), Some(name.clone())));
            computed.push((name.clone(), Scalar { sql: tree::column(&table.name, &name), ..value }));
        }
        self.source.restart(Select { qualify, ..self.select(items) });
        (self.computed, self.conditions) = (Some(computed), Vec::new());
        Ok(())
    }

    fn own_time(&mut self) -> Result<(Scalar, JoinPath)> {
        let Some(written) = self.time else {
            return Err(Impossible.because(message!("semantic.definitions_give_no_date", name = self.purpose)));
        };
        let (sql, data_type, route) = self.source.named_column(written)?;
        if !data_type.is_temporal() {
            return Err(Definitions.because(message!("semantic.not_read_dates_no", written)));
        }
        Ok((Scalar::of(sql, data_type), route))
    }
}
