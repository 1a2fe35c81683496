//! From a checked plan to a [`Query`], bottom up.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use chrono::NaiveTime;
use tieout_catalog::plan::Bound;
use tieout_catalog::{DataType, Value};
use tieout_sql::expr::{Aggregate, Comparison, SortKey, Window};
use tieout_sql::function::{AggregateFunction, DatePart, ScalarFunction, WindowFunction};
use tieout_sql::plan::{JoinKind, SetOperator};
use tieout_sql::{CheckedPlan, ColumnId, Expr, ExprKind, Plan};

use super::counted::{Counter, Unit};
use super::{Cut, Field, Filter, Force, Hazard, Measure, Op, Order, Query, Scan, Term, Test, days};
use crate::question::Name;
use crate::relations::Relations;

/// Writing out aliases of aliases can double a term at each step.
const MAX_TERM_PARTS: usize = 1_000;
const MAX_FILTERS: usize = 500;

impl Query {
    /// `None` if it is too intricate.
    pub fn of(plan: &CheckedPlan, relations: &Relations) -> Option<Self> {
        let mut walker =
            Walker { relations, types: plan.column_types(), terms: HashMap::new(), query: Self::default() };
        let rows = walker.rows(plan.root())?;
        walker.close(&rows);
        let outputs = plan.outputs().iter().map(|output| (output.name.clone(), walker.column(output.column))).collect();
        Some(Self { outputs, groups: rows.groups, ..walker.query })
    }
}

struct Walker<'a> {
    relations: &'a Relations<'a>,
    types: &'a [DataType],
    terms: HashMap<ColumnId, Term>,
    query: Query,
}

/// What is known about the rows that an operator yields.
#[derive(Default)]
struct Rows {
    units: Vec<Unit>,
    scans: Vec<usize>,
    passed: Vec<Passed>,
    groups: Vec<Term>,
    order: Option<Order>,
    /// The scans that an outer join, not yet behind a SELECT, may have filled with NULLs.
    optional: Vec<usize>,
}

#[derive(Clone)]
struct Passed {
    filter: Filter,
    /// A condition in an outer join's ON affects only what is read from its optional side.
    only_for: Option<Range<usize>>,
    /// An aggregate has already accounted for it.
    measured: bool,
}

impl Walker<'_> {
    fn rows(&mut self, plan: &Plan) -> Option<Rows> {
        let first_scan = self.query.scans.len();
        let mut inputs = plan.inputs().into_iter();
        let mut rows = inputs.next().map_or(Some(Rows::default()), |input| self.rows(input))?;
        let second_scan = self.query.scans.len();
        if let Plan::Recursive { seed, step, .. } = plan {
            self.define_previous_round(seed, step);
        }
        let right = inputs.next().map_or(Some(Rows::default()), |input| self.rows(input))?;
        match plan {
            Plan::Scan { table, columns } => rows = self.scan(table, columns),
            Plan::Filter { condition, .. } => self.restrict(condition, &mut rows, None)?,
            Plan::Project { columns, .. } => {
                self.define(columns)?;
                self.find_unjoined(&rows);
                rows.optional.clear();
            }
            Plan::Join { kind, on, .. } => {
                rows.absorb(right);
                let optional = match kind {
                    JoinKind::Inner => None,
                    JoinKind::Left => Some(second_scan..self.query.scans.len()),
                    JoinKind::Right => Some(first_scan..second_scan),
                    JoinKind::Full => Some(first_scan..self.query.scans.len()),
                };
                let earlier = std::mem::take(&mut rows.optional);
                on.iter().try_for_each(|on| self.restrict(on, &mut rows, optional.clone()))?;
                rows.optional = earlier.into_iter().chain(optional.into_iter().flatten()).collect();
            }
            Plan::Aggregate { keys, aggregates, .. } => rows = self.aggregate(rows, keys, aggregates)?,
            Plan::Window { windows, .. } => windows.iter().try_for_each(|(id, window)| self.window(*id, window))?,
            Plan::Distinct { on, .. } => {
                rows.units = vec![Unit::Grouped(on.iter().map(|id| self.column(*id)).collect())];
                self.query.splits.extend(on.iter().map(|id| self.column(*id)).collect::<Vec<Term>>());
            }
            Plan::Sort { keys, .. } => rows.order = self.order(keys)?,
            Plan::Limit { offset, count, .. } => {
                self.query.cuts.push(Cut {
                    count: count.unwrap_or(u64::MAX),
                    skipped: *offset,
                    order: rows.order.clone(),
                });
            }
            Plan::SetOperation { left, right: other, columns, .. }
            | Plan::Recursive { seed: left, step: other, columns, .. } => {
                let operator =
                    if let Plan::SetOperation { operator, .. } = plan { *operator } else { SetOperator::Union };
                for (id, (a, b)) in columns.iter().zip(left.columns().into_iter().zip(other.columns())) {
                    let sides = [self.column(a), self.column(b)];
                    let term =
                        if operator == SetOperator::Union { Term::call(Op::Either, sides) } else { self.column(a) };
                    self.terms.insert(*id, bounded(term)?);
                }
                self.query.has_exclusion |= operator == SetOperator::Except;
                self.close(&right);
                rows.groups.extend(right.groups);
                rows.order = None;
            }
            Plan::Values { .. } | Plan::Series { .. } => {
                plan.expressions().into_iter().try_for_each(|expr| self.term(expr).map(drop))?;
            }
            Plan::Shared { .. } | Plan::PreviousRound { .. } => {}
        }
        (self.query.filters.len() <= MAX_FILTERS).then_some(rows)
    }

    fn scan(&mut self, table: &str, columns: &[(ColumnId, String)]) -> Rows {
        let scan = self.query.scans.len();
        for (id, column) in columns {
            let field =
                Field { scan, table: table.to_owned(), column: column.clone(), data_type: self.types[id.0 as usize] };
            self.terms.insert(*id, Term::Field(field));
        }
        self.query
            .scans
            .push(Scan { table: table.to_owned(), columns: columns.iter().map(|(_, name)| name.clone()).collect() });
        Rows { units: vec![Unit::Scan(scan)], scans: vec![scan], ..Rows::default() }
    }

    /// The previous round's columns hold the same kind of thing as the first round's.
    fn define_previous_round(&mut self, seed: &Plan, step: &Plan) {
        for round in step.descendants().into_iter().filter(|plan| matches!(plan, Plan::PreviousRound { .. })) {
            for (id, first) in round.columns().into_iter().zip(seed.columns()) {
                self.terms.insert(id, self.column(first));
            }
        }
    }

    fn define(&mut self, columns: &[(ColumnId, Expr)]) -> Option<Vec<Term>> {
        let define = |(id, expr): &(ColumnId, Expr)| {
            let term = self.term(expr)?;
            if expr.as_column().is_none() {
                self.note_labels(&term);
            }
            self.terms.insert(*id, term.clone());
            Some(term)
        };
        columns.iter().map(define).collect()
    }

    fn restrict(&mut self, condition: &Expr, rows: &mut Rows, only_for: Option<Range<usize>>) -> Option<()> {
        for conjunct in condition.conjuncts() {
            let term = match &conjunct.kind {
                ExprKind::Exists(_) | ExprKind::Any { .. } => {
                    let (term, inner) = self.subquery_test(conjunct)?;
                    rows.scans.extend(inner.scans);
                    rows.passed.extend(inner.passed.into_iter().map(|passed| Passed { measured: true, ..passed }));
                    term
                }
                _ => self.term(conjunct)?,
            };
            self.note_hazards(&term, &rows.optional);
            for filter in Filter::all_in(&term, false) {
                if self.note_join(&filter) || self.note_rank_cut(&filter) {
                    continue;
                }
                let of_optional = filter.subject.fields().any(|field| rows.optional.contains(&field.scan));
                let finds_none = filter.test == Test::Missing && !filter.negated && of_optional;
                let is_zero = filter.subject.is_measured() && !filter.negated && filter.numbers() == [0.0];
                self.query.has_exclusion |= finds_none
                    || is_zero
                    || filter.negated && filter.test == Test::Holds && filter.subject.as_field().is_none();
                self.query.filters.push(filter.clone());
                rows.passed.push(Passed { filter, only_for: only_for.clone(), measured: false });
            }
        }
        Some(())
    }

    fn note_join(&mut self, filter: &Filter) -> bool {
        let (Test::Against(Comparison::Equal, other), false, Force::Firm) =
            (&filter.test, filter.negated, filter.force)
        else {
            return false;
        };
        match (filter.subject.as_field(), other.as_field()) {
            (Some(a), Some(b)) if a.scan != b.scan => self.query.joins.push((a.clone(), b.clone())),
            // Groups meet on their keys, or a calendar meets its days.
            _ => {
                return filter.subject.is_like(other)
                    || filter.terms().any(|term| term.fields().next().is_none() && !term.is_measured());
            }
        }
        true
    }

    fn note_rank_cut(&mut self, filter: &Filter) -> bool {
        let Term::Call(Op::Rank { descending }, keys) = filter.subject.bare() else { return false };
        let (skipped, count) = match (&filter.test, &filter.numbers()[..], filter.negated) {
            (Test::Bounded(Bound::AtMost, _), [last], _) => (0.0, *last),
            (Test::Bounded(Bound::Below, _), [after], _) => (0.0, after - 1.0),
            (Test::Among(_), [place], false) => (place - 1.0, 1.0),
            _ => return false,
        };
        let order = keys.first().map(|key| Order { key: key.clone(), descending: *descending });
        self.query.cuts.push(Cut { count: count as u64, skipped: skipped as u64, order });
        true
    }

    fn note_labels(&mut self, term: &Term) {
        for part in term.parts() {
            let conditions = match part {
                Term::Call(Op::Case, operands) if std::ptr::eq(part, part.bare()) => {
                    operands[..operands.len() - 1].iter().step_by(2).collect()
                }
                Term::Call(Op::Compare(_) | Op::In | Op::IsNull, _) if std::ptr::eq(part, term) => vec![part],
                _ => Vec::new(),
            };
            for filter in conditions.into_iter().flat_map(|condition| Filter::all_in(condition, false)) {
                let label = Filter { force: Force::Label, ..filter };
                if !self.query.filters.contains(&label) {
                    self.query.filters.push(label);
                }
            }
        }
    }

    fn note_hazards(&mut self, condition: &Term, optional: &[usize]) {
        for part in condition.parts() {
            let (field, value) = match part {
                Term::Call(Op::Compare(Comparison::LessOrEqual | Comparison::Equal), sides) => (&sides[0], &sides[1]),
                Term::Call(Op::Compare(Comparison::GreaterOrEqual), sides) => (&sides[1], &sides[0]),
                _ => continue,
            };
            if let (Term::Field(field), Term::Value(Value::Timestamp(end))) = (field, value)
                && field.data_type == DataType::Timestamp
                && end.time() == NaiveTime::MIN
            {
                self.query.hazards.push(Hazard::LostDay(field.clone(), end.date()));
            }
        }
        let tested = match condition {
            Term::Call(Op::Not, inner)
                if !matches!(inner[0], Term::Call(Op::IsNull | Op::Compare(Comparison::Same), _)) =>
            {
                &inner[0]
            }
            other => other,
        };
        if let Term::Call(op @ (Op::Compare(_) | Op::In | Op::Scalar(ScalarFunction::Like { .. })), operands) = tested
            && *op != Op::Compare(Comparison::Same)
            && !tested
                .parts()
                .any(|part| matches!(part, Term::Call(Op::Scalar(ScalarFunction::Coalesce) | Op::Case | Op::IsNull, _)))
            && let Some(field) = operands.iter().flat_map(Term::fields).find(|field| optional.contains(&field.scan))
        {
            self.query.hazards.push(Hazard::UndoneOuterJoin(field.clone()));
        }
    }

    /// Looks for a table that no condition ties to the others in its FROM.
    fn find_unjoined(&mut self, rows: &Rows) {
        let scans: Vec<usize> =
            rows.units.iter().filter_map(|unit| if let Unit::Scan(scan) = unit { Some(*scan) } else { None }).collect();
        let is_tied = |scan: &usize| {
            let reads = |term: &Term| term.fields().any(|field| field.scan == *scan);
            self.query.joins.iter().any(|(a, b)| a.scan == *scan || b.scan == *scan)
                || rows
                    .passed
                    .iter()
                    .any(|passed| matches!(passed.filter.test, Test::Against(..)) && passed.filter.terms().any(reads))
        };
        if let Some(loose) = scans.iter().find(|scan| !is_tied(scan))
            && let Some(other) = scans.iter().find(|scan| *scan != loose)
        {
            self.query.hazards.push(Hazard::Unjoined(*loose, *other));
        }
    }

    fn aggregate(
        &mut self,
        mut rows: Rows,
        keys: &[(ColumnId, Expr)],
        aggregates: &[(ColumnId, Aggregate)],
    ) -> Option<Rows> {
        self.find_unjoined(&rows);
        let keys = self.define(keys)?;
        for (id, aggregate) in aggregates {
            let term = self.measure(aggregate, &rows, &keys)?;
            self.terms.insert(*id, term);
        }
        if !aggregates.is_empty() {
            rows.passed.iter_mut().for_each(|passed| passed.measured = true);
        }
        self.query.splits.extend(keys.iter().cloned());
        let units = if keys.is_empty() { Vec::new() } else { vec![Unit::Grouped(keys.clone())] };
        Some(Rows { units, groups: keys, order: None, optional: Vec::new(), ..rows })
    }

    fn measure(&mut self, aggregate: &Aggregate, rows: &Rows, keys: &[Term]) -> Option<Term> {
        let mut function = aggregate.function;
        let mut arguments = self.terms(&aggregate.arguments)?;
        let mut conditions = self.terms(&aggregate.filter)?;
        self.order(&aggregate.order)?;
        let is_condition =
            aggregate.arguments.first().is_some_and(|argument| argument.uncast().data_type == DataType::Boolean);
        let mut is_rate = false;
        if let Some((condition, value, zero_otherwise)) =
            arguments.first().and_then(|argument| split_case(argument, is_condition))
            && (!zero_otherwise || matches!(function, AggregateFunction::Sum | AggregateFunction::Average))
        {
            is_rate = zero_otherwise && function == AggregateFunction::Average;
            function = if is_rate { AggregateFunction::Sum } else { function };
            conditions.push(condition);
            arguments[0] = value;
        }
        if function == AggregateFunction::Sum && arguments[0].as_number() == Some(1.0) {
            function = AggregateFunction::Count;
        }
        if function == AggregateFunction::Count {
            arguments.retain(|argument| argument.as_value().is_none());
        }
        arguments.iter().for_each(|argument| self.note_labels(argument));
        conditions.iter().for_each(|condition| self.note_hazards(condition, &[]));
        let mut own: Vec<Filter> = conditions.iter().flat_map(|condition| Filter::all_in(condition, false)).collect();
        // To count a column is to count the rows that have it, which for an id is all of them.
        let may_be_empty = |field: &Field| {
            !self.relations.key(&field.table).is_empty()
                && !self.relations.key(&field.table).contains(&field.column)
                && !Name::new(&field.column).is_identity()
        };
        if function == AggregateFunction::Count
            && !aggregate.distinct
            && arguments.first().and_then(Term::as_field).is_some_and(may_be_empty)
        {
            own.push(Filter::new(&arguments[0], Test::Missing, true));
        }
        self.query.filters.extend(own.iter().cloned());

        let measure = self.add_measure(function, arguments, aggregate.distinct, own, rows, keys);
        if !is_rate {
            return Some(measure);
        }
        let all = self.add_measure(AggregateFunction::Count, Vec::new(), false, Vec::new(), rows, keys);
        Some(Term::call(Op::Scalar(ScalarFunction::Divide), [measure, all]))
    }

    fn add_measure(
        &mut self,
        function: AggregateFunction,
        arguments: Vec<Term>,
        distinct: bool,
        own: Vec<Filter>,
        rows: &Rows,
        keys: &[Term],
    ) -> Term {
        let reads =
            |scans: &Range<usize>| arguments.iter().flat_map(Term::fields).any(|field| scans.contains(&field.scan));
        let passed = rows.passed.iter().filter(|passed| passed.only_for.as_ref().is_none_or(reads));
        let mut filters: Vec<Filter> = passed.map(|passed| passed.filter.clone()).chain(own).collect();
        self.query.periods.extend(days::of(&filters));
        filters.retain(|filter| filter.force == Force::Firm);
        let counter =
            Counter { query: &self.query, relations: self.relations, units: &rows.units, scans: &rows.scans, keys };
        let counted = counter.counted(arguments.first(), distinct);
        let periods = days::of(&filters);
        let measure =
            Rc::new(Measure { function, arguments, distinct, filters, periods, keys: keys.to_vec(), counted });
        self.query.measures.push(measure.clone());
        Term::Measure(measure)
    }

    fn window(&mut self, id: ColumnId, window: &Window) -> Option<()> {
        let partition = self.terms(&window.partition)?;
        self.query.splits.extend(partition);
        let order = self.order(&window.order)?;
        let term = match window.function {
            WindowFunction::RowNumber | WindowFunction::Rank | WindowFunction::DenseRank => {
                let descending = order.as_ref().is_some_and(|order| order.descending);
                Term::call(Op::Rank { descending }, order.map(|order| order.key))
            }
            function => Term::call(Op::Window(function), self.terms(window.arguments.iter().chain(&window.filter))?),
        };
        self.terms.insert(id, bounded(term)?);
        Some(())
    }

    fn order(&mut self, keys: &[SortKey]) -> Option<Option<Order>> {
        let terms = self.terms(keys.iter().map(|key| &key.expr))?;
        let order = terms.into_iter().zip(keys).next().map(|(key, sort)| Order { key, descending: sort.descending });
        self.query.orders.extend(order.clone());
        Some(order)
    }

    /// Records the periods of rows that no aggregate will read.
    fn close(&mut self, rows: &Rows) {
        let open = rows.passed.iter().filter(|passed| !passed.measured).map(|passed| passed.filter.clone());
        self.query.periods.extend(days::of(&open.collect::<Vec<Filter>>()));
    }

    fn column(&self, id: ColumnId) -> Term {
        self.terms.get(&id).cloned().unwrap_or_else(|| Term::call(Op::Generated, []))
    }

    fn terms<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<Term>> {
        exprs.into_iter().map(|expr| self.term(expr)).collect()
    }

    fn term(&mut self, expr: &Expr) -> Option<Term> {
        let op = match &expr.kind {
            ExprKind::Column(id) => return Some(self.column(*id)),
            ExprKind::Literal(value) => {
                self.query.literals.push(value.clone());
                return Some(Term::Value(value.clone()));
            }
            ExprKind::Cast { input, .. }
                if input.data_type == DataType::Timestamp && expr.data_type == DataType::Date =>
            {
                match self.term(input)? {
                    cut @ Term::Call(Op::Scalar(ScalarFunction::TruncateTime(_)), _) => return Some(cut),
                    moment => {
                        return Some(Term::call(Op::Scalar(ScalarFunction::TruncateTime(DatePart::Day)), [moment]));
                    }
                }
            }
            ExprKind::Cast { input, .. } => return self.term(input),
            ExprKind::Call { function: ScalarFunction::ToDecimal, arguments } => return self.term(&arguments[0]),
            ExprKind::Scalar(plan) => {
                let rows = self.rows(plan)?;
                self.close(&rows);
                return Some(self.column(*plan.columns().first()?));
            }
            ExprKind::Exists(_) | ExprKind::Any { .. } => return Some(self.subquery_test(expr)?.0),
            ExprKind::Call { function, .. } => Op::Scalar(*function),
            ExprKind::Compare { comparison, .. } => Op::Compare(*comparison),
            ExprKind::And(_) => Op::And,
            ExprKind::Or(_) => Op::Or,
            ExprKind::Not(_) => Op::Not,
            ExprKind::IsNull(_) => Op::IsNull,
            ExprKind::InList { .. } => Op::In,
            ExprKind::Case { .. } => Op::Case,
        };
        bounded(Term::call(op, self.terms(expr.children())?))
    }

    /// EXISTS, IN or ANY, and the rows of its subquery.
    fn subquery_test(&mut self, test: &Expr) -> Option<(Term, Rows)> {
        let (plan, left) = (test.subquery()?, self.terms(test.children())?);
        let rows = self.rows(plan)?;
        self.close(&rows);
        let right: Vec<Term> = plan.columns().into_iter().map(|id| self.column(id)).collect();
        if let ExprKind::Any { comparison, .. } = test.kind {
            if comparison != Comparison::Equal || right.iter().any(Term::is_measured) && left.len() == 1 {
                return Some((Term::call(Op::Compare(comparison), left.into_iter().chain(right)), rows));
            }
            let pairs =
                left.iter().zip(&right).filter_map(|(a, b)| Some((a.as_field()?.clone(), b.as_field()?.clone())));
            self.query.joins.extend(pairs);
        }
        let tables = rows.scans.iter().map(|scan| self.query.scans[*scan].table.clone());
        Some((Term::call(Op::Exists(crate::distinct(tables)), []), rows))
    }
}

impl Rows {
    fn absorb(&mut self, other: Self) {
        self.units.extend(other.units);
        self.scans.extend(other.scans);
        self.passed.extend(other.passed);
        self.groups.extend(other.groups);
        self.optional.extend(other.optional);
        self.order = None;
    }
}

fn bounded(term: Term) -> Option<Term> {
    let fits = term.parts().nth(MAX_TERM_PARTS).is_none();
    fits.then_some(term)
}

/// The condition and the value of `CASE WHEN condition THEN value END`, and whether other rows give 0 and not NULL.
fn split_case(argument: &Term, is_condition: bool) -> Option<(Term, Term, bool)> {
    match argument {
        Term::Call(Op::Case, operands) if !is_null_if(operands) => match &operands[..] {
            [condition, value, otherwise] if otherwise.is_nothing() => {
                Some((condition.clone(), value.clone(), otherwise.as_number().is_some()))
            }
            [condition, otherwise, value] if otherwise.is_nothing() => {
                Some((Term::call(Op::Not, [condition.clone()]), value.clone(), otherwise.as_number().is_some()))
            }
            _ => None,
        },
        _ if is_condition => Some((argument.clone(), Term::Value(Value::Integer(1)), true)),
        _ => None,
    }
}

/// `nullif(x, 0)` is written as a CASE, but chooses no rows.
fn is_null_if(operands: &[Term]) -> bool {
    matches!(operands, [Term::Call(Op::Compare(Comparison::Equal), sides), Term::Value(Value::Null), value] if sides[0] == *value && sides[1].is_nothing())
}
