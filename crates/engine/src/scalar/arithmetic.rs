//! Sums, differences, products and quotients of columns of numbers: exact, where they have few decimals.

use polars::prelude::{Float64Chunked, IntoSeries, PlSmallStr};
use polars_arrow::bitmap::Bitmap;
use polars_arrow::compute::utils::combine_validities_and;
use tieout_sql::function::ScalarFunction;
use tieout_types::{DataType, Value};

use super::Operand;
use crate::decimal::{Decimals, Settling};
use crate::vector::Vector;

/// Both operands are numbers, and neither is a constant NULL.
pub fn call(function: ScalarFunction, left: &Operand, right: &Operand, rows: usize) -> Vector {
    let mut validity = combine_validities_and(left.validity().as_ref(), right.validity().as_ref());
    let settling = left.decimals().and_then(|decimals| match (function, right) {
        (ScalarFunction::Divide, Operand::Constant(divisor)) => Settling::of_quotient(decimals, divisor.as_f64()?),
        (ScalarFunction::Divide, _) => None,
        _ => Settling::of(function, decimals, right.decimals()?),
    });
    let operands = (left, right, rows);
    let results = match function {
        ScalarFunction::Add => settled(operands, settling, |a, b| a + b),
        ScalarFunction::Subtract => settled(operands, settling, |a, b| a - b),
        ScalarFunction::Multiply => settled(operands, settling, |a, b| a * b),
        _ => {
            let not_zero = match right {
                Operand::Rows(divisors) => {
                    Some(Bitmap::from_trusted_len_iter(divisors.numbers().iter().map(|&by| by != 0.0)))
                }
                Operand::Constant(divisor) => (divisor.as_f64() == Some(0.0)).then(|| Bitmap::new_zeroed(rows)),
            };
            validity = combine_validities_and(validity.as_ref(), not_zero.as_ref());
            settled(operands, settling, |a, b| a / b)
        }
    };
    let results = Float64Chunked::from_vec_validity(PlSmallStr::EMPTY, results, validity);
    Vector::new(DataType::Number, results.into_series()).with_decimals(settling.and_then(Settling::decimals))
}

type Operands<'a> = (&'a Operand, &'a Operand, usize);

fn settled(operands: Operands, settling: Option<Settling>, operator: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    match settling {
        Some(settling) => each_row(operands, move |a, b| settling.apply(operator(a, b))),
        None => each_row(operands, operator),
    }
}

#[inline(never)]
fn each_row((left, right, rows): Operands, operator: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    let number = |constant: &Value| constant.as_f64().unwrap_or_default();
    match (left, right) {
        (Operand::Rows(a), Operand::Rows(b)) => {
            a.numbers().iter().zip(b.numbers().iter()).map(|(&a, &b)| operator(a, b)).collect()
        }
        (Operand::Rows(a), Operand::Constant(b)) => {
            let b = number(b);
            a.numbers().iter().map(|&a| operator(a, b)).collect()
        }
        (Operand::Constant(a), Operand::Rows(b)) => {
            let a = number(a);
            b.numbers().iter().map(|&b| operator(a, b)).collect()
        }
        (Operand::Constant(a), Operand::Constant(b)) => vec![operator(number(a), number(b)); rows],
    }
}

impl Operand {
    fn validity(&self) -> Option<Bitmap> {
        match self {
            Self::Constant(_) => None,
            Self::Rows(vector) => vector.validity(),
        }
    }

    fn decimals(&self) -> Option<Decimals> {
        match self {
            Self::Constant(value) => Decimals::of(&[value.as_f64()?], |_| true),
            Self::Rows(vector) => vector.decimals(),
        }
    }
}
