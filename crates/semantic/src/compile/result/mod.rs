//! A result that later steps can build on.

mod steps;
mod values;

use tieout_types::plan::{Expression, OrderKey};
use tieout_types::{DataType, Language};

use super::columns::{ColumnKind, OutputColumn, capitalized, column_name};
use super::rows::FigureSide;
use super::scalar::{Scalar, Scale};
use super::stages::{Stages, has_window, refers_to};
use crate::describe::expression_words;
use crate::error::Result;
use crate::tree::{self, FromItem, Select, UniqueNames};

/// A query that lacks its items and order, and the columns that it can give.
#[derive(Clone)]
pub struct ResultSet<'a> {
    stages: &'a Stages<'a>,
    pub select: Select,
    pub columns: Vec<ResultColumn>,
    /// Positions in `columns`, each with whether it descends.
    pub order: Vec<(usize, bool)>,
    names: UniqueNames,
    /// Its columns hold aggregates, so a condition on them is `HAVING`.
    pub is_aggregating: bool,
    pub overlaps: bool,
    pub lacks_empty_groups: bool,
    /// What the last of the later aggregates was taken of, and each of its keys there.
    pub before_aggregate: Option<(Box<Self>, Vec<Scalar>)>,
}

#[derive(Clone)]
pub struct ResultColumn {
    pub written: Expression,
    pub value: Scalar,
    pub output: OutputColumn,
    pub provenance: Provenance,
    pub is_shown: bool,
    pub is_windowed: bool,
}

/// How a column comes from the last aggregate.
#[derive(Clone, Copy, PartialEq)]
pub enum Provenance {
    Key(usize),
    Measure(usize, &'static [FigureSide]),
    Computed,
}

impl ResultColumn {
    pub fn value(written: &Expression, value: Scalar, language: Language) -> Self {
        let (name, label) = (column_name(written), expression_words(written, language));
        let output = OutputColumn { kind: ColumnKind::of_value(&value.scale, &name), name, label };
        let is_windowed = false;
        Self { written: written.clone(), value, output, provenance: Provenance::Computed, is_shown: true, is_windowed }
    }

    pub fn key(written: &Expression, value: Scalar, language: Language) -> Self {
        let mut column = Self::value(written, Scalar { adds_up: false, ..value }, language);
        column.output.kind = ColumnKind::of_key(&column.value.scale, &column.output.name);
        column
    }

    fn reference(&self) -> Expression {
        match &self.written {
            Expression::Named(name, _) => Expression::Field(name.clone()),
            written => written.clone(),
        }
    }

    fn is_key(&self) -> bool {
        matches!(self.provenance, Provenance::Key(_))
    }

    fn is(&self, expression: &Expression) -> bool {
        use Expression::{Change, Earlier, Growth, Share};
        match (expression, &self.written) {
            (Share(a), Share(b)) | (Earlier(a), Earlier(b)) | (Change(a), Change(b)) | (Growth(a), Growth(b)) => {
                refers_to(a, b)
            }
            _ => refers_to(expression, &self.written),
        }
    }
}

impl<'a> ResultSet<'a> {
    pub fn new(stages: &'a Stages<'a>, select: Select) -> Self {
        Self {
            stages,
            select,
            columns: Vec::new(),
            order: Vec::new(),
            names: UniqueNames::default(),
            is_aggregating: false,
            overlaps: false,
            lacks_empty_groups: false,
            before_aggregate: None,
        }
    }

    pub fn add(&mut self, name: &str, mut column: ResultColumn) {
        (column.output.name, column.output.label) = (self.names.fresh(name), capitalized(&column.output.label));
        self.columns.push(column);
    }

    pub fn shown(&self) -> impl Iterator<Item = &ResultColumn> {
        self.columns.iter().filter(|column| column.is_shown)
    }

    pub fn finish(&mut self) -> Select {
        let is_unnamed = |&(at, _): &(usize, bool)| !self.is_sorted_by_name(at);
        if self.select.limit.is_none() && self.full_order().iter().any(is_unnamed) && !self.is_plain() {
            self.wrap();
        }
        Select { order: self.order_terms(), items: items(self.shown()), ..self.select.clone() }
    }

    pub fn sort(&mut self, keys: &[OrderKey]) -> Result<()> {
        if self.select.limit.is_some() {
            self.wrap();
        }
        self.order = keys.iter().map(|key| Ok((self.position(&key.by)?, key.descending))).collect::<Result<_>>()?;
        Ok(())
    }

    /// Names are listed from the largest figure down. Bands, levels and dates have an order of their own.
    pub fn sort_by_default(&mut self) {
        let is_member = |key: &&ResultColumn| key.is_key() && !matches!(key.output.kind, ColumnKind::Key(_));
        if let [only] = self.columns.iter().filter(is_member).collect::<Vec<_>>()[..]
            && only.value.data_type == Some(DataType::Text)
            && only.value.scale == Scale::Nominal
        {
            self.order = Vec::from_iter(self.columns.iter().position(|it| !it.is_key()).map(|first| (first, true)));
        }
    }

    /// Makes the query so far a table of the next one.
    pub fn wrap(&mut self) {
        let order = if self.select.limit.is_some() { self.order_terms() } else { Vec::new() };
        let mut inner = Select { order, items: items(self.columns.iter()), ..std::mem::take(&mut self.select) };
        let mut with = std::mem::take(&mut inner.with);
        let tables = self.stages.model.schema.tables.iter().map(|table| &table.name);
        let name = UniqueNames::besides(tables).fresh(&format!("step_{}", with.len() + 1));
        let from = vec![FromItem::named(&name)];
        with.push((name, vec![inner]));
        (self.select, self.is_aggregating) = (Select { with, from, ..Select::default() }, false);
        for column in &mut self.columns {
            (column.value.sql, column.is_windowed) = (tree::name(&column.output.name), false);
        }
    }

    fn is_plain(&self) -> bool {
        let Select { distinct, qualify, limit, .. } = &self.select;
        !self.is_aggregating && !distinct && qualify.is_empty() && limit.is_none() && !self.has_windows()
    }

    fn has_windows(&self) -> bool {
        self.columns.iter().any(|column| column.is_windowed)
    }

    /// A window must see all that the steps so far have kept, and nothing else.
    fn make_room_for(&mut self, expression: &Expression) {
        let Select { distinct, qualify, limit, .. } = &self.select;
        let uses = |column: &ResultColumn| expression.parts().into_iter().any(|part| column.is(part));
        let is_nested = self.is_aggregating || self.columns.iter().any(|column| column.is_windowed && uses(column));
        if *distinct || limit.is_some() || has_window(expression) && (is_nested || !qualify.is_empty()) {
            self.wrap();
        }
    }

    /// The keys come last, so that ties always fall the same way.
    fn full_order(&self) -> Vec<(usize, bool)> {
        let keys = (0..self.columns.len()).filter(|&at| self.columns[at].is_key()).map(|at| (at, false));
        let mut order: Vec<(usize, bool)> = Vec::new();
        for term in self.order.iter().copied().chain(keys) {
            if order.iter().all(|known| known.0 != term.0) {
                order.push(term);
            }
        }
        order
    }

    fn is_sorted_by_name(&self, at: usize) -> bool {
        self.columns[at].is_shown && !matches!(self.columns[at].value.scale, Scale::Ordinal(_))
    }

    fn order_terms(&self) -> Vec<(sqlparser::ast::Expr, bool)> {
        let term = |at: usize| match self.is_sorted_by_name(at) {
            true => tree::name(&self.columns[at].output.name),
            false => self.columns[at].value.sort_key(),
        };
        self.full_order().into_iter().map(|(at, descending)| (term(at), descending)).collect()
    }
}

fn items<'a>(columns: impl Iterator<Item = &'a ResultColumn>) -> Vec<(sqlparser::ast::Expr, Option<String>)> {
    columns.map(|column| (column.value.sql.clone(), Some(column.output.name.clone()))).collect()
}
