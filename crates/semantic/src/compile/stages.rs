//! A plan cut at its first aggregate: what happens to rows, what is taken of them, and what happens after.

use tieout_types::names::{phrase, unquote};
use tieout_types::plan::{Expression, Movement, OrderKey, ShareBase, Statistic, Step, WindowKind};
use tieout_types::{DateRange, Language, Message, Pipeline, Table, message, same_name};

use super::comparison::{Earlier, earlier, resolve};
use super::measures::{Aggregations, Formula};
use super::names::{check_open, check_size, column_of, needs_table, respell};
use super::statistic::taken;
use crate::error::PlanErrorKind::{Impossible, Invalid};
use crate::error::Result;
use crate::model::Model;
use crate::model::expression::Additivity;
use crate::tree::UniqueNames;

/// How many columns settle ties among records whose table has no key.
const TIE_BREAKERS: usize = 8;

#[derive(Clone)]
pub struct Stages<'a> {
    pub model: &'a Model<'a>,
    pub language: Language,
    pub from: Option<&'a Table>,
    pub row_steps: Vec<RowStep>,
    /// The order of the rows, where the plan lists records.
    pub record_order: Option<Vec<OrderKey>>,
    /// What the groups are told apart by, or the columns of the records.
    pub keys: Vec<Projection>,
    /// The plan's measures, then any metric that only a later step names.
    pub measures: Vec<(Projection, Formula)>,
    pub aggregations: Aggregations<'a>,
    /// The two sides of a ratio whose change is to be shared out among the groups.
    pub quotient: Option<[Formula; 2]>,
    pub share: Option<ShareBase>,
    is_compared: bool,
    pub earlier: Option<Earlier>,
    pub explain: Option<Movement>,
    pub later: Vec<Step>,
    /// What `derive` named. A column with a window is computed where it is derived, and any other where it is used.
    derived: Vec<Projection>,
    computed: UniqueNames,
}

#[derive(Clone)]
pub enum RowStep {
    /// The only condition that `compare` moves.
    Period(Expression, DateRange),
    Keep(Expression),
    Compute(String, Expression),
}

#[derive(Clone)]
pub struct Projection {
    /// As later steps refer to it.
    pub written: Expression,
    /// With each derived column put in its place.
    pub value: Expression,
}

impl<'a> Stages<'a> {
    pub fn new(model: &'a Model<'a>, plan: &Pipeline, language: Language) -> Result<Self> {
        let (from, steps) = respell(model, plan)?;
        let mut stages = Self::empty(model, language, from);
        let cut = steps.iter().position(|step| matches!(step, Step::Aggregate { .. } | Step::Select(_)));
        let (mut before, after) = steps.split_at(cut.unwrap_or(steps.len()));
        stages.later = after.get(1..).unwrap_or_default().to_vec();
        if let Some(Step::Aggregate { by, measures }) = after.first() {
            check_sorts_are_taken(before)?;
            stages.take_row_steps(before)?;
            stages.aggregate(by, measures)?;
            if stages.is_compared {
                stages.earlier = earlier(plan, model.calendar, language)?;
            }
            stages.check_shape()?;
            return Ok(stages);
        }
        check_open(model)?;
        // A last, plain `take` is SQL's LIMIT.
        if let Some((last @ Step::Take { per, ties: false, .. }, rest)) = before.split_last()
            && per.is_empty()
        {
            stages.later.insert(0, last.clone());
            before = rest;
        }
        stages.record_order = Some(stages.take_row_steps(before)?);
        let table = from.ok_or_else(needs_table)?;
        stages.keys = match after.first() {
            Some(Step::Select(columns)) => columns.iter().map(|it| stages.projection(it)).collect::<Result<_>>()?,
            _ => {
                let own = table.columns.iter().map(|column| column_of(table, column));
                own.map(|it| Projection { written: it.clone(), value: it }).chain(stages.derived.clone()).collect()
            }
        };
        if stages.keys.is_empty() { Err(Invalid.because(message!("plan.unsound_values"))) } else { Ok(stages) }
    }

    /// With no steps.
    pub fn empty(model: &'a Model<'a>, language: Language, from: Option<&'a Table>) -> Self {
        Self {
            model,
            language,
            from,
            row_steps: Vec::new(),
            record_order: None,
            keys: Vec::new(),
            measures: Vec::new(),
            aggregations: Aggregations::new(model, language, from, Vec::new()),
            quotient: None,
            share: None,
            is_compared: false,
            earlier: None,
            explain: None,
            later: Vec::new(),
            derived: Vec::new(),
            computed: UniqueNames::besides(from.iter().flat_map(|table| &table.columns).map(|column| &column.name)),
        }
    }

    pub fn period(&self) -> Option<DateRange> {
        self.row_steps.iter().find_map(|step| if let RowStep::Period(_, range) = step { Some(*range) } else { None })
    }

    /// The keys that are time buckets.
    pub fn buckets(&self) -> impl Iterator<Item = &Projection> {
        self.keys.iter().filter(|key| matches!(key.value.unnamed(), Expression::Bucket { .. }))
    }

    pub fn has_members(&self) -> bool {
        self.keys.len() > self.buckets().count()
    }

    /// The later steps that work on the first aggregate's groups.
    pub fn steps_on_groups(&self) -> impl Iterator<Item = &Step> {
        self.later.iter().take_while(|step| !matches!(step, Step::Aggregate { .. }))
    }

    /// Gives the order that the rows are left in.
    fn take_row_steps(&mut self, steps: &[Step]) -> Result<Vec<OrderKey>> {
        let mut order = Vec::new();
        for step in steps {
            match step {
                Step::Filter(condition) => {
                    let step = match self.projection(condition)?.value {
                        Expression::During(date, period) if self.period().is_none() && !has_window(&date) => {
                            RowStep::Period(*date, resolve(&period, self.model.calendar, self.language)?)
                        }
                        condition => RowStep::Keep(condition),
                    };
                    self.row_steps.push(step);
                }
                Step::Derive(columns) => columns.iter().try_for_each(|column| self.derive(column))?,
                Step::Sort(keys) => {
                    let expanded = |key: &OrderKey| Ok(OrderKey { by: self.projection(&key.by)?.value, ..*key });
                    order = keys.iter().map(expanded).collect::<Result<_>>()?;
                }
                Step::Take { count, per, ties } => {
                    check_take(*count, !order.is_empty())?;
                    let per = per.iter().map(|key| Ok(self.projection(key)?.value)).collect::<Result<Vec<_>>>()?;
                    let settled = order.iter().cloned().chain(if *ties { Vec::new() } else { self.tie_breakers()? });
                    self.row_steps.push(RowStep::Keep(taken(*count, &per, *ties, settled.collect())));
                    order.splice(..0, per.into_iter().map(|by| OrderKey { by, descending: false }));
                }
                _ => return Err(Invalid.because(out_of_order())),
            }
        }
        Ok(order)
    }

    fn tie_breakers(&self) -> Result<Vec<OrderKey>> {
        let table = self.from.ok_or_else(needs_table)?;
        let key = self.model.definitions.table(&table.name).into_iter().flat_map(|table| &table.key);
        let mut columns: Vec<_> = key.filter_map(|name| self.model.column(table, &unquote(name)).ok()).collect();
        if columns.is_empty() {
            columns.extend(table.columns.iter().take(TIE_BREAKERS));
        }
        Ok(columns.into_iter().map(|column| OrderKey { by: column_of(table, column), descending: false }).collect())
    }

    fn derive(&mut self, column: &Expression) -> Result<()> {
        let mut derived = self.projection(column)?;
        if has_window(&derived.value) {
            let name = self.computed.fresh(&super::columns::column_name(column));
            self.row_steps.push(RowStep::Compute(name.clone(), derived.value));
            derived.value = Expression::Field(name);
        }
        self.derived.push(derived);
        Ok(())
    }

    fn projection(&self, written: &Expression) -> Result<Projection> {
        let mut value = written.clone();
        self.expand(&mut value);
        check_size(0, vec![&value])?;
        Ok(Projection { written: written.clone(), value })
    }

    fn expand(&self, expression: &mut Expression) {
        match self.derived.iter().rfind(|derived| refers_to(expression, &derived.written)) {
            Some(derived) => *expression = derived.value.unnamed().clone(),
            None => expression.operands_mut().into_iter().for_each(|operand| self.expand(operand)),
        }
    }

    fn aggregate(&mut self, by: &[Expression], measures: &[Expression]) -> Result<()> {
        for key in by {
            let mut keys = vec![self.projection(key)?];
            if let Expression::Dimension(name) = keys[0].value.unnamed()
                && self.model.attribute(name)?.key.is_some()
            {
                keys.push(self.projection(&Expression::DimensionKey(name.clone()))?);
            }
            keys.retain(|key| self.keys.iter().all(|known| known.written != key.written));
            self.keys.extend(keys);
        }
        while !self.later.is_empty() {
            match &self.later[0] {
                Step::Compare(_) if !self.is_compared => self.is_compared = true,
                Step::Share(base) if self.share.is_none() => self.share = Some(base.clone()),
                Step::Explain(movement) if self.explain.is_none() => self.explain = Some(*movement),
                _ => break,
            }
            self.later.remove(0);
        }
        let conditions = self.row_steps.iter().map(RowStep::expression);
        // A part and its whole are of the same metric, so what the part is picked by bears on both.
        let picks = measures.iter().flat_map(Expression::parts).filter_map(|it| match it {
            Expression::Divide(part, whole)
                if let Expression::Where(of, picked) = &**part
                    && of == whole =>
            {
                Some(&**picked)
            }
            _ => None,
        });
        let restrictions = self.keys.iter().map(|key| &key.value).chain(conditions).chain(picks).cloned().collect();
        self.aggregations = Aggregations::new(self.model, self.language, self.from, restrictions);
        self.aggregations.is_explained = self.explain.is_some();
        let numeric = self.row_steps.iter().filter_map(|step| match step {
            RowStep::Compute(name, value)
                if let Expression::Window { kind: WindowKind::Whole(statistic), .. } = value.unnamed() =>
            {
                (!matches!(statistic, Statistic::Min | Statistic::Max)).then(|| name.clone())
            }
            _ => None,
        });
        self.aggregations.numeric_fields = numeric.collect();

        let (sorts, others): (Vec<_>, Vec<_>) = self.steps_on_groups().partition(|step| matches!(step, Step::Sort(_)));
        let mut named = Vec::new();
        for expression in sorts.into_iter().chain(others).flat_map(Step::expressions) {
            metrics_besides(measures, expression, &mut named);
        }
        for measure in measures.iter().chain(&named) {
            if self.measures.iter().all(|(known, _)| known.written != *measure) {
                let measure = self.projection(measure)?;
                let formula = self.aggregations.formula(&measure.value)?;
                self.measures.push((measure, formula));
            }
        }
        if self.explain.is_some() && self.has_members() && self.later.is_empty() && self.measures.len() == 1 {
            self.quotient = self.aggregations.quotient(&self.measures[0].0.value)?;
        }
        Ok(())
    }

    fn check_shape(&self) -> Result<()> {
        let is_filtered = self.row_steps.iter().any(|step| matches!(step, RowStep::Keep(_)));
        let uses_time = self.expressions().flat_map(Expression::parts).any(|part| *part == Expression::Time);
        let chooses = |step: &Step| matches!(step, Step::Filter(_) | Step::Sort(_) | Step::Take { .. });
        let is_figured = self.share.is_some() || self.is_compared || uses_time && self.from.is_none();
        let fault = if self.measures.is_empty() && (self.keys.is_empty() || is_figured) {
            message!("semantic.name_metric_compute")
        } else if self.keys.is_empty() && self.steps_on_groups().any(chooses) {
            message!("semantic.ranking_threshold_needs_groups")
        } else if self.share.as_ref().is_some_and(|base| match base {
            ShareBase::Unfiltered => !is_filtered,
            _ => self.keys.is_empty(),
        }) {
            message!("semantic.share_needs_dimension_time")
        } else if self.explain.is_some()
            && (!self.is_compared || self.buckets().count() > 0 || self.measures.len() != 1)
        {
            message!("semantic.explain_change_compare_one")
        } else if self.is_compared && !self.has_one_time() {
            message!("plan.compare_one_period")
        } else if self.share.is_some() && self.measures.iter().all(|(_, formula)| formula.nature == Additivity::Other) {
            let name = phrase(&super::columns::column_name(&self.measures[0].0.written));
            return Err(Impossible.because(message!("semantic.there_no_total_take", name)));
        } else {
            return Ok(());
        };
        Err(Invalid.because(fault))
    }

    /// Whether moving the period and the bucket moves all that the plan says of time.
    fn has_one_time(&self) -> bool {
        let is_fixed =
            |part: &Expression| matches!(part, Expression::During(..) | Expression::Date(_) | Expression::Today);
        let mut dates: Vec<_> = self.buckets().flat_map(|key| key.value.unnamed().operands()).collect();
        let buckets = dates.len();
        dates.extend(self.row_steps.iter().filter(|it| matches!(it, RowStep::Period(..))).map(RowStep::expression));
        let is_moved = self.earlier.is_some_and(|earlier| earlier.shift.is_some() == (buckets == 1));
        let is_alike = dates.iter().all(|date| *date == dates[0]);
        buckets <= 1 && is_moved && is_alike && !self.expressions().flat_map(Expression::parts).any(is_fixed)
    }

    fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let projections = self.keys.iter().chain(self.measures.iter().map(|(measure, _)| measure));
        self.row_steps.iter().map(RowStep::expression).chain(projections.map(|it| &it.value))
    }
}

impl RowStep {
    pub fn condition(&self) -> Option<&Expression> {
        if let Self::Keep(condition) = self { Some(condition) } else { None }
    }

    pub fn expression(&self) -> &Expression {
        let (Self::Period(expression, _) | Self::Keep(expression) | Self::Compute(_, expression)) = self;
        expression
    }
}

/// Whether the expression means the column that was written so: by its name, or by saying it again.
pub fn refers_to(expression: &Expression, written: &Expression) -> bool {
    match (expression, written) {
        (Expression::Field(name), Expression::Named(own, _) | Expression::Field(own)) => same_name(name, own),
        _ => expression == written.unnamed(),
    }
}

pub fn has_window(expression: &Expression) -> bool {
    expression.parts().iter().any(|part| matches!(part, Expression::Window { .. }))
}

pub fn check_take(count: u32, is_sorted: bool) -> Result<()> {
    match (count, is_sorted) {
        (0, _) => Err(Invalid.because(message!("semantic.ranking_needs_count_least"))),
        (_, false) => Err(Invalid.because(message!("plan.take_needs_sort"))),
        _ => Ok(()),
    }
}

pub fn out_of_order() -> Message {
    message!("plan.out_of_order")
}

/// An aggregate forgets the order, so a sort before one is only there for a `take`.
fn check_sorts_are_taken(steps: &[Step]) -> Result<()> {
    match steps.iter().rfind(|step| matches!(step, Step::Sort(_) | Step::Take { .. })) {
        Some(Step::Sort(_)) => Err(Invalid.because(out_of_order())),
        _ => Ok(()),
    }
}

fn metrics_besides(measures: &[Expression], expression: &Expression, found: &mut Vec<Expression>) {
    match expression {
        _ if measures.iter().any(|measure| refers_to(expression, measure)) => {}
        Expression::Metric(_) => found.push(expression.clone()),
        _ => expression.operands().into_iter().for_each(|operand| metrics_besides(measures, operand, found)),
    }
}
