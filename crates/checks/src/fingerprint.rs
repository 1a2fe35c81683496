//! Whether two terms compute the same thing. Both are evaluated on a few made-up rows, so any rearrangement that
//! algebra allows, such as `sum(p * (1 - d))` for `sum(p) - sum(p * d)`, gives the same number.

use std::hash::{DefaultHasher, Hash, Hasher};

use tieout_sql::function::AggregateFunction::{Average, Count, Sum};
use tieout_sql::function::ScalarFunction::{Add, Divide, Multiply, Negate, Subtract};

use crate::query::{Filter, Measure, Op, Term};

const ROWS: usize = 3;

/// Judges terms against one definition.
pub(crate) struct Yardstick<'a> {
    /// The definition's own conditions. A query may add others, as its question asks.
    conditions: Vec<&'a Filter>,
    witnesses: Vec<&'a str>,
    /// Tables that the question names, and that a count may therefore depend on.
    named_tables: &'a [String],
    expected: f64,
}

impl<'a> Yardstick<'a> {
    pub fn new(definition: &'a Term, named_tables: &'a [String]) -> Self {
        let conditions = definition.measures().flat_map(|measure| &measure.filters).collect();
        let witnesses = definition.measures().flat_map(|measure| &measure.counted.witnesses);
        let witnesses = witnesses.map(|witness| witness.table.as_str()).collect();
        let mut yardstick = Self { conditions, witnesses, named_tables, expected: 0.0 };
        yardstick.expected = yardstick.value(definition, 0, &[]);
        yardstick
    }

    /// The same, but for the definition's conditions.
    pub fn unconditional(definition: &'a Term, named_tables: &'a [String]) -> Self {
        let mut yardstick = Self { conditions: Vec::new(), ..Self::new(definition, named_tables) };
        yardstick.expected = yardstick.value(definition, 0, &[]);
        yardstick
    }

    pub fn fits(&self, term: &Term) -> bool {
        self.fits_scaled(term, 1.0)
    }

    /// Whether the term is the definition times `scale`.
    pub fn fits_scaled(&self, term: &Term, scale: f64) -> bool {
        let expected = self.expected * scale;
        (self.value(term, 0, &[]) - expected).abs() <= 1e-9 * expected.abs()
    }

    /// `outer` are the aggregates that the term is inside.
    fn value(&self, term: &Term, row: usize, outer: &[&Measure]) -> f64 {
        match term.bare() {
            Term::Field(field) => noise((&field.table, &field.column, row)),
            Term::Value(value) => value.as_f64().unwrap_or_else(|| noise(format!("{value:?}").to_lowercase())),
            Term::Measure(measure) => self.measure(measure, &[outer, &[measure]].concat()),
            Term::Call(op, operands) => {
                let values: Vec<f64> = operands.iter().map(|operand| self.value(operand, row, outer)).collect();
                match (op, &values[..]) {
                    (Op::Scalar(Add), [a, b]) => a + b,
                    (Op::Scalar(Subtract), [a, b]) => a - b,
                    (Op::Scalar(Multiply), [a, b]) => a * b,
                    (Op::Scalar(Divide), [a, b]) => a / b,
                    (Op::Scalar(Negate), [a]) => -a,
                    (Op::Metric(_), [a]) => *a,
                    (Op::Either, [a, b]) if (a - b).abs() < 1e-9 => *a,
                    _ => noise(format!("{op:?} {values:.6?}")),
                }
            }
        }
    }

    fn measure(&self, measure: &Measure, within: &[&Measure]) -> f64 {
        let is_met = |condition: &Filter| {
            within.iter().flat_map(|measure| &measure.filters).any(|filter| filter.implies(condition))
        };
        let met = self.conditions.iter().enumerate().filter(|(_, condition)| is_met(condition));
        let met: Vec<usize> = met.map(|(at, _)| at).collect();
        // A condition weighs each row differently, as it would keep some and not others.
        let weight_of = |row: usize| met.iter().map(|at| noise((at, row))).product::<f64>();
        let weight = weight_of(0);
        let total = || match &measure.arguments[..] {
            [argument] if is_additive(argument) => self.value(argument, 0, within),
            [argument] if argument.is_measured() => noise(format!("{:.6}", self.value(argument, 0, within))),
            arguments => (0..ROWS).map(|row| weight_of(row) * self.value(&arguments[0], row, within)).sum(),
        };
        match measure.function {
            Count => weight * self.count(measure),
            Sum if !measure.distinct => total(),
            Average if !measure.distinct => total() / (weight * self.count(measure)),
            function => {
                let values: Vec<f64> =
                    measure.arguments.iter().map(|argument| self.value(argument, 0, within)).collect();
                weight * noise(format!("{function:?} {} {values:.6?}", measure.distinct))
            }
        }
    }

    fn count(&self, measure: &Measure) -> f64 {
        let witnesses = measure.counted.witnesses.iter().filter(|witness| {
            self.witnesses.contains(&witness.table.as_str())
                || witness.is_idle && !self.named_tables.contains(&witness.table)
        });
        crate::distinct(witnesses.map(|witness| &witness.table)).into_iter().map(noise).product::<f64>()
            * noise((&measure.counted.thing, "count"))
    }
}

/// Whether the sum of its values by group is its value over all rows.
fn is_additive(term: &Term) -> bool {
    match term.bare() {
        Term::Measure(measure) => matches!(measure.function, Sum | Count),
        Term::Call(Op::Scalar(Add | Subtract), operands) => operands.iter().all(is_additive),
        _ => false,
    }
}

/// A number between 1.1 and 2.1 that depends on nothing but the seed.
fn noise(seed: impl Hash) -> f64 {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    1.1 + (hasher.finish() >> 11) as f64 / (1u64 << 53) as f64
}
