//! A metric as the aggregates under it and the arithmetic over them.

use sqlparser::ast::Expr;
use tieout_types::Table;
use tieout_types::definitions::{Format, Metric, OverTime};
use tieout_types::names::{unknown_name, unquote};

use super::Model;
use super::expression::{self, Nature};
use crate::error::{PlanErrorKind, Result};

/// How many metrics one may be built from, counting each use.
const MAX_PARTS: usize = 200;

#[derive(Clone)]
pub struct Measure<'a> {
    pub name: &'a str,
    pub definition: &'a Metric,
    pub nature: Nature,
    body: Body<'a>,
}

#[derive(Clone)]
enum Body<'a> {
    Aggregate(Aggregate<'a>),
    Formula(Expr, Vec<Measure<'a>>),
}

#[derive(Clone)]
pub struct Aggregate<'a> {
    pub name: &'a str,
    pub table: &'a Table,
    pub form: Form,
    pub condition: Option<&'a str>,
    pub time: Option<&'a str>,
    /// A balance, which takes the last date in each period.
    pub is_level: bool,
    pub nature: Nature,
}

#[derive(Clone, PartialEq)]
pub enum Form {
    Rows(Expr),
    Groups { per: String, having: Expr },
}

impl<'a> Model<'a> {
    pub fn measure(&self, name: &str) -> Result<Measure<'a>> {
        self.measure_within(name, &mut Vec::new(), &mut 0)
    }

    fn measure_within(&self, name: &str, above: &mut Vec<&'a str>, parts: &mut usize) -> Result<Measure<'a>> {
        let (name, definition) = self.metric(name)?;
        *parts += 1;
        if above.contains(&name) {
            let circle = above.join(" → ");
            return Err(PlanErrorKind::Definitions.because(format!("The formula goes in a circle: {circle} → {name}.")));
        }
        if *parts > MAX_PARTS {
            return Err(PlanErrorKind::Definitions.because(format!("A formula may use at most {MAX_PARTS} metrics.")));
        }
        let Some(formula) = &definition.formula else {
            let aggregate = self.aggregate(name, definition)?;
            return Ok(Measure { name, definition, nature: aggregate.nature, body: Body::Aggregate(aggregate) });
        };
        let mut formula = expression::parse(formula)?;
        let mut operands = Vec::new();
        above.push(name);
        expression::rewrite(&mut formula, &mut |expr| {
            match expr {
                Expr::Identifier(operand) => {
                    let measure = self.measure_within(&operand.value, above, parts)?;
                    operand.value = measure.name.to_owned();
                    operands.push(measure);
                }
                Expr::CompoundIdentifier(_) => {
                    let message = unknown_name("metric", &expr.to_string(), self.definitions.metrics.keys());
                    return Err(PlanErrorKind::Definitions.because(message));
                }
                _ => {}
            }
            Ok(())
        })?;
        above.pop();
        if operands.is_empty() {
            return Err(PlanErrorKind::Definitions.because("A formula needs at least one other metric."));
        }
        let nature_of = |name: &str| {
            operands.iter().find(|operand| operand.name == name).map_or(Nature::Other, |operand| operand.nature)
        };
        let nature = expression::nature(&formula, &nature_of);
        let measure = Measure { name, definition, nature, body: Body::Formula(formula, operands) };
        if definition.over_time == Some(OverTime::Last) && !measure.aggregates().iter().any(|part| part.is_level) {
            let message = "Put `over_time: last` on the metrics that this formula uses.";
            return Err(PlanErrorKind::Definitions.because(message));
        }
        Ok(measure)
    }

    fn aggregate(&self, name: &'a str, metric: &'a Metric) -> Result<Aggregate<'a>> {
        let table = self.table(&unquote(metric.table.as_deref().unwrap_or_default()))?;
        let (form, nature) = match metric.per.as_ref().zip(metric.having.as_ref()) {
            Some((per, having)) => {
                (Form::Groups { per: per.clone(), having: expression::parse(having)? }, Nature::Tally)
            }
            None => {
                let sql = expression::parse(metric.sql.as_deref().unwrap_or_default())?;
                let nature = expression::nature(&sql, &|_| Nature::Other);
                (Form::Rows(sql), nature)
            }
        };
        let time = metric.time.as_deref().or_else(|| self.definitions.table(&table.name)?.time.as_deref());
        let is_level = metric.over_time == Some(OverTime::Last);
        Ok(Aggregate { name, table, form, condition: metric.condition.as_deref(), time, is_level, nature })
    }
}

impl<'a> Measure<'a> {
    /// Itself, and every metric under it.
    pub fn family(&self) -> Vec<&Self> {
        match &self.body {
            Body::Aggregate(_) => vec![self],
            Body::Formula(_, operands) => [self].into_iter().chain(operands.iter().flat_map(Self::family)).collect(),
        }
    }

    /// Each once.
    pub fn aggregates(&self) -> Vec<&Aggregate<'a>> {
        let mut aggregates: Vec<&Aggregate> = Vec::new();
        for aggregate in self.family().into_iter().filter_map(Self::as_aggregate) {
            if aggregates.iter().all(|known| known.name != aggregate.name) {
                aggregates.push(aggregate);
            }
        }
        aggregates
    }

    pub fn as_aggregate(&self) -> Option<&Aggregate<'a>> {
        if let Body::Aggregate(aggregate) = &self.body { Some(aggregate) } else { None }
    }

    /// The two sides of a ratio or an average.
    pub fn quotient(&self) -> Option<[Self; 2]> {
        let side = |name, sql: Expr| {
            let operands = if let Body::Formula(_, operands) = &self.body { operands.as_slice() } else { &[] };
            let nature_of = |name: &str| {
                operands.iter().find(|operand| operand.name == name).map_or(Nature::Other, |operand| operand.nature)
            };
            let nature = expression::nature(&sql, &nature_of);
            let body = match &self.body {
                Body::Aggregate(whole) => {
                    Body::Aggregate(Aggregate { name, form: Form::Rows(sql), nature, ..whole.clone() })
                }
                Body::Formula(..) => Body::Formula(sql, operands.to_vec()),
            };
            Self { name, definition: self.definition, nature, body }
        };
        let (top, bottom) = match &self.body {
            Body::Formula(Expr::Identifier(_), operands) => return operands[0].quotient(),
            Body::Formula(sql, _) | Body::Aggregate(Aggregate { form: Form::Rows(sql), .. }) => {
                expression::quotient(sql)?
            }
            Body::Aggregate(_) => return None,
        };
        Some([side("numerator", top), side("denominator", bottom)])
    }

    /// Those two sides, if the parts of each add up to it.
    pub fn additive_quotient(&self) -> Option<[Self; 2]> {
        self.quotient().filter(|sides| sides.iter().all(|side| side.nature == Nature::Additive))
    }

    pub fn format(&self) -> Format {
        let is_count = self.as_aggregate().is_some_and(Aggregate::is_count);
        self.definition.format.unwrap_or(if is_count { Format::Integer } else { Format::Number })
    }

    /// The metric's SQL, given that of each aggregate.
    pub fn sql(&self, aggregate_sql: &dyn Fn(&Aggregate) -> Expr) -> Result<Expr> {
        let (formula, operands) = match &self.body {
            Body::Aggregate(aggregate) => return Ok(aggregate_sql(aggregate)),
            Body::Formula(formula, operands) => (formula, operands),
        };
        let mut formula = formula.clone();
        expression::rewrite(&mut formula, &mut |expr| {
            if let Expr::Identifier(name) = expr
                && let Some(operand) = operands.iter().find(|operand| operand.name == name.value)
            {
                *expr = expression::verbatim(expression::operand(&operand.sql(aggregate_sql)?));
            }
            expression::guard_division(expr);
            Ok(())
        })?;
        Ok(formula)
    }
}

impl Aggregate<'_> {
    pub fn is(&self, other: &Aggregate) -> bool {
        self.name == other.name && self.form == other.form
    }

    pub fn is_count(&self) -> bool {
        match &self.form {
            Form::Rows(sql) => expression::call(sql).is_some_and(|call| call.name == "count"),
            Form::Groups { .. } => true,
        }
    }

    pub fn is_average(&self) -> bool {
        matches!(&self.form, Form::Rows(sql) if expression::call(sql).is_some_and(|call| call.name == "avg"))
    }

    /// Whether it can be made to take each row once where a join repeats rows.
    pub fn only_counts(&self) -> bool {
        match &self.form {
            Form::Rows(sql) => expression::aggregates_only_with(sql, &["count"]),
            Form::Groups { having, .. } => expression::aggregates_only_with(having, &["count", "min", "max"]),
        }
    }
}
