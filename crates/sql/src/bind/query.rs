//! Whole queries: WITH, set operations, VALUES and LIMIT.

use sqlparser::ast::{self, SetExpr, SetQuantifier};
use tieout_types::{DataType, Value, message, same_name};

use super::scope::Scope;
use super::{Binder, Relation};
use crate::parse::not_a_select;
use crate::plan::SetOperator;
use crate::refusal::{Result, refuse_present};
use crate::{Expr, Plan, Refusal, coerce, decimal};

pub(super) struct Cte {
    name: String,
    relation: Relation,
}

impl Binder<'_> {
    pub(super) fn query(&mut self, query: &ast::Query) -> Result<Relation> {
        refuse_foreign_clauses(query)?;
        let ast::Query { with, body, order_by, limit_clause, fetch, .. } = query;
        self.nested(|binder| {
            let outer_ctes = binder.ctes.len();
            if let Some(with) = with {
                binder.with(with)?;
            }
            let mut relation = match (&**body, order_by) {
                (SetExpr::Select(select), _) => binder.select(select, order_by.as_ref())?,
                (body, None) => binder.body(body)?,
                (body, Some(order_by)) => binder.body(body).and_then(|rows| binder.sorted_rows(rows, order_by))?,
            };
            relation.plan = binder.limit(relation.plan, limit_clause.as_ref(), fetch.as_ref())?;
            binder.ctes.truncate(outer_ctes);
            binder.admit_plan(&relation.plan)?;
            Ok(relation)
        })
    }

    /// A new use of the CTE of this name.
    pub(super) fn use_cte(&mut self, name: &str) -> Result<Option<Relation>> {
        let Some(cte) = self.ctes.iter().rev().find(|cte| same_name(&cte.name, name)) else { return Ok(None) };
        let relation = cte.relation.clone();
        Ok(Some(Relation::new(self.copy_plan(&relation.plan)?, relation.names())))
    }

    pub(super) fn cte_names(&self) -> impl Iterator<Item = &str> {
        self.ctes.iter().map(|cte| cte.name.as_str())
    }

    /// Each CTE is bound where it is defined, so one that is never used is checked too.
    fn with(&mut self, with: &ast::With) -> Result<()> {
        let ast::With { with_token: _, recursive, cte_tables } = with;
        let outer_ctes = self.ctes.len();
        // MATERIALIZED is a hint that changes no result.
        for ast::Cte { alias, query, from, materialized: _, closing_paren_token: _ } in cte_tables {
            refuse_present(&[(from.is_some(), &message!("sql.from_after_with"))])?;
            let name = alias.name.value.clone();
            if self.ctes[outer_ctes..].iter().any(|cte| same_name(&cte.name, &name)) {
                return Err(Refusal::invalid(message!("sql.with_twice", name = alias.name)).at(alias.name.span));
            }
            self.cte_count += 1;
            let id = self.cte_count;
            let recursion = if *recursive { self.recursion(id, alias, query)? } else { None };
            let mut relation = match recursion {
                Some(relation) => relation,
                None => self.query(query)?.renamed(alias)?,
            };
            let reads_outer_round = |plan: &&Plan| matches!(plan, Plan::PreviousRound { id: outer, .. } if *outer < id);
            if relation.plan.outer_columns().is_empty() && !relation.plan.descendants().iter().any(reads_outer_round) {
                relation.plan = Plan::Shared { id, input: Box::new(relation.plan) };
            }
            self.ctes.push(Cte { name, relation });
        }
        Ok(())
    }

    /// `None` if the query is not a UNION whose last part reads the CTE itself.
    fn recursion(&mut self, id: u32, alias: &ast::TableAlias, query: &ast::Query) -> Result<Option<Relation>> {
        let SetExpr::SetOperation { left, op: ast::SetOperator::Union, set_quantifier, right } = &*query.body else {
            return Ok(None);
        };
        refuse_foreign_clauses(query)?;
        let outer_ctes = self.ctes.len();
        if let Some(with) = &query.with {
            self.nested(|binder| binder.with(with))?;
        }
        let seed = self.body(left)?.renamed(alias)?;
        let types: Vec<DataType> = seed.outputs.iter().map(|output| self.type_of(output.column)).collect();
        let columns = types.iter().map(|data_type| self.new_column(*data_type)).collect();
        let names = seed.names();
        let relation = Relation::new(Plan::PreviousRound { id, columns }, names.clone());
        self.ctes.push(Cte { name: alias.name.value.clone(), relation });
        let step = self.body(right)?;
        self.ctes.truncate(outer_ctes);
        if !step.plan.descendants().iter().any(|plan| matches!(plan, Plan::PreviousRound { id: own, .. } if *own == id))
        {
            return Ok(None);
        }

        let is_cut = query.order_by.is_some() || query.limit_clause.is_some() || query.fetch.is_some();
        refuse_present(&[
            (is_cut, &message!("sql.recursive_limit")),
            (is_by_name(*set_quantifier), &message!("sql.recursive_by_name")),
        ])?;
        if types.contains(&DataType::Null) {
            return Err(Refusal::mistyped(message!("sql.recursive_null")));
        }
        same_width(&seed, &step)?;
        let scales: Vec<_> =
            seed.outputs.iter().map(|output| decimal::column_scale(&seed.plan, output.column)).collect();
        let (seed, mut step) = (Box::new(self.conform(seed, &types)?), Box::new(self.conform(step, &types)?));
        if scales.iter().any(Option::is_some) {
            // Each round is cast to the seed's types, its decimals too.
            let columns = step.columns().into_iter().map(|id| self.column(id)).zip(scales);
            let rounded = columns.map(|(column, scale)| match scale {
                Some(scale) => decimal::keep(decimal::round_as_written(column, scale), Some(scale)),
                None => column,
            });
            let rounded = rounded.collect();
            *step = self.project(*step, rounded);
        }
        let columns = types.iter().map(|data_type| self.new_column(*data_type)).collect();
        let all = *set_quantifier == SetQuantifier::All;
        Ok(Some(Relation::new(Plan::Recursive { id, all, seed, step, columns }, names)))
    }

    fn body(&mut self, body: &SetExpr) -> Result<Relation> {
        // A chain of set operations leans left, and is walked in a loop to spare the stack.
        let (mut first, mut operations) = (body, Vec::new());
        let mut relation = loop {
            match first {
                SetExpr::SetOperation { left, op, set_quantifier, right } => {
                    operations.push((*op, *set_quantifier, right));
                    first = left;
                }
                SetExpr::Select(select) => break self.select(select, None)?,
                SetExpr::Query(query) => break self.query(query)?,
                SetExpr::Values(values) => break self.values(values)?,
                SetExpr::Table(_) => return Err(Refusal::unsupported("TABLE").advising(message!("sql.write_select"))),
                SetExpr::Insert(_) | SetExpr::Update(_) | SetExpr::Delete(_) | SetExpr::Merge(_) => {
                    return Err(not_a_select(message!("sql.changes_data")));
                }
            }
        };
        for (operator, quantifier, right) in operations.into_iter().rev() {
            let right = self.nested(|binder| binder.body(right))?;
            relation = self.set_operation(operator, quantifier, relation, right)?;
            self.admit_plan(&relation.plan)?;
        }
        Ok(relation)
    }

    fn set_operation(
        &mut self,
        operator: ast::SetOperator,
        quantifier: SetQuantifier,
        mut left: Relation,
        mut right: Relation,
    ) -> Result<Relation> {
        let operator = match operator {
            ast::SetOperator::Union => SetOperator::Union,
            ast::SetOperator::Intersect => SetOperator::Intersect,
            ast::SetOperator::Except | ast::SetOperator::Minus => SetOperator::Except,
        };
        if is_by_name(quantifier) {
            let mut names = left.names();
            let is_new = |name: &String| !left.outputs.iter().any(|output| same_name(&output.name, name));
            names.extend(right.names().into_iter().filter(is_new));
            (left, right) = (self.by_name(left, &names)?, self.by_name(right, &names)?);
        }
        same_width(&left, &right)?;
        let mut types = Vec::new();
        for (a, b) in left.outputs.iter().zip(&right.outputs) {
            let (a_type, b_type) = (self.type_of(a.column), self.type_of(b.column));
            let text = [a_type, b_type].contains(&DataType::Text).then_some(DataType::Text);
            types.push(coerce::wider(a_type, b_type).or(text).ok_or_else(|| {
                let (a_type, b_type) = (a_type.sql_name(), b_type.sql_name());
                Refusal::mistyped(message!("sql.set_types_differ", a_type, b_type, name = a.name))
            })?);
        }
        let names = left.names();
        let plan = Plan::SetOperation {
            operator,
            all: matches!(quantifier, SetQuantifier::All | SetQuantifier::AllByName),
            left: Box::new(self.conform(left, &types)?),
            right: Box::new(self.conform(right, &types)?),
            columns: types.iter().map(|data_type| self.new_column(*data_type)).collect(),
        };
        Ok(Relation::new(plan, names))
    }

    fn by_name(&mut self, relation: Relation, names: &[String]) -> Result<Relation> {
        let mut exprs = Vec::new();
        for name in names {
            let mut named = relation.outputs.iter().filter(|output| same_name(&output.name, name));
            exprs.push(named.next().map_or(Expr::null(DataType::Null), |output| self.column(output.column)));
            if named.next().is_some() {
                return Err(Refusal::invalid(message!("sql.union_name_twice", name)));
            }
        }
        Ok(Relation::new(self.project(relation.plan, exprs), names.to_vec()))
    }

    /// The relation as a `Project` of these types.
    pub(super) fn conform(&mut self, relation: Relation, types: &[DataType]) -> Result<Plan> {
        let outputs = relation.outputs.iter().zip(types);
        let exprs = outputs.map(|(output, to)| coerce::cast(self.column(output.column), *to));
        let exprs = exprs.collect::<Result<Vec<Expr>>>()?;
        if matches!(relation.plan, Plan::Project { .. }) && exprs.iter().all(|expr| expr.as_column().is_some()) {
            return Ok(relation.plan);
        }
        Ok(self.project(relation.plan, exprs))
    }

    fn values(&mut self, values: &ast::Values) -> Result<Relation> {
        let ast::Values { explicit_row: _, value_keyword: _, rows } = values;
        let rows = self.within(&Scope::default(), "VALUES", |binder| {
            rows.iter().map(|row| binder.exprs(&row.content)).collect::<Result<Vec<_>>>()
        })?;
        let plan = self.literal_rows(rows)?;
        Ok(Relation::new(plan, (0..).map(|at| format!("col{at}"))))
    }

    pub(super) fn literal_rows(&mut self, rows: Vec<Vec<Expr>>) -> Result<Plan> {
        let width = rows.first().map_or(0, Vec::len);
        if width == 0 || rows.iter().any(|row| row.len() != width) {
            return Err(Refusal::invalid(message!("sql.values_widths")));
        }
        let types = (0..width).map(|at| coerce::common_type(rows.iter().map(|row| &row[at])));
        let types = types.collect::<Result<Vec<DataType>>>()?;
        let conform = |row: Vec<Expr>| row.into_iter().zip(&types).map(|(expr, to)| coerce::cast(expr, *to)).collect();
        let rows = rows.into_iter().map(conform).collect::<Result<_>>()?;
        Ok(Plan::Values { columns: types.iter().map(|data_type| self.new_column(*data_type)).collect(), rows })
    }

    fn limit(&mut self, plan: Plan, clause: Option<&ast::LimitClause>, fetch: Option<&ast::Fetch>) -> Result<Plan> {
        let (mut count, offset) = match clause {
            None => (None, None),
            Some(ast::LimitClause::LimitOffset { limit, offset, limit_by }) => {
                refuse_present(&[(!limit_by.is_empty(), &"LIMIT BY")])?;
                (self.row_count(limit.as_ref())?, self.row_count(offset.as_ref().map(|offset| &offset.value))?)
            }
            Some(ast::LimitClause::OffsetCommaLimit { .. }) => {
                return Err(Refusal::unsupported(message!("sql.limit_comma")));
            }
        };
        if let Some(ast::Fetch { with_ties, percent, quantity }) = fetch {
            refuse_present(&[(*percent, &"FETCH PERCENT"), (count.is_some(), &message!("sql.fetch_and_limit"))])?;
            if *with_ties {
                return Err(Refusal::unsupported("WITH TIES").advising(message!("sql.use_qualify")));
            }
            count = if quantity.is_some() { self.row_count(quantity.as_ref())? } else { Some(1) };
        }
        Ok(match (count, offset) {
            (None, None) => plan,
            _ => Plan::Limit { input: Box::new(plan), offset: offset.unwrap_or(0), count },
        })
    }

    fn row_count(&mut self, expr: Option<&ast::Expr>) -> Result<Option<u64>> {
        let Some(expr) = expr else { return Ok(None) };
        let count = self.within(&Scope::default(), "LIMIT", |binder| binder.expr(expr))?;
        match coerce::cast(count, DataType::Integer)?.as_literal() {
            Some(Value::Null) => Ok(None),
            Some(Value::Integer(count @ 0..)) => Ok(Some(*count as u64)),
            _ => Err(Refusal::invalid(message!("sql.limit_not_constant"))),
        }
    }
}

impl Relation {
    /// With the names in the alias's column list.
    pub(super) fn renamed(mut self, alias: &ast::TableAlias) -> Result<Self> {
        let ast::TableAlias { explicit: _, name, columns, at } = alias;
        refuse_present(&[
            (at.is_some(), &message!("sql.at_after_alias")),
            (columns.iter().any(|column| column.data_type.is_some()), &message!("sql.typed_alias")),
        ])?;
        if columns.len() > self.outputs.len() {
            let message = message!("sql.too_many_aliases", name, named = columns.len(), count = self.outputs.len());
            return Err(Refusal::invalid(message).at(name.span));
        }
        self.outputs.iter_mut().zip(columns).for_each(|(output, column)| output.name = column.name.value.clone());
        Ok(self)
    }
}

fn refuse_foreign_clauses(query: &ast::Query) -> Result<()> {
    let ast::Query {
        with: _,
        body: _,
        order_by: _,
        limit_clause: _,
        fetch: _,
        locks,
        for_clause,
        settings,
        format_clause,
        pipe_operators,
    } = query;
    refuse_present(&[
        (!locks.is_empty(), &message!("sql.locks")),
        (for_clause.is_some(), &message!("sql.for_format")),
        (settings.is_some(), &"SETTINGS"),
        (format_clause.is_some(), &"FORMAT"),
        (!pipe_operators.is_empty(), &message!("sql.pipe")),
    ])
}

fn is_by_name(quantifier: SetQuantifier) -> bool {
    match quantifier {
        SetQuantifier::ByName | SetQuantifier::AllByName | SetQuantifier::DistinctByName => true,
        SetQuantifier::All | SetQuantifier::Distinct | SetQuantifier::None => false,
    }
}

fn same_width(left: &Relation, right: &Relation) -> Result<()> {
    let (left, right) = (left.outputs.len(), right.outputs.len());
    if left == right {
        return Ok(());
    }
    Err(Refusal::invalid(message!("sql.set_widths", left, right)))
}
