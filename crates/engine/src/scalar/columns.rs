//! The functions that are worth computing a column at a time.

use std::borrow::Cow;

use polars::prelude::{BooleanChunked, Float64Chunked, IntoSeries, PlSmallStr};
use polars_arrow::array::BooleanArray;
use polars_arrow::bitmap::Bitmap;
use polars_arrow::compute::utils::combine_validities_and;
use polars_arrow::datatypes::ArrowDataType;
use tieout_catalog::{DataType, Value};
use tieout_sql::function::ScalarFunction;

use super::Operand;
use super::pattern::Like;
use crate::failure::Result;
use crate::vector::Vector;

/// `None` if the function has no such form for these operands.
pub fn call(function: ScalarFunction, operands: &[Operand], rows: usize) -> Result<Option<Vector>> {
    Ok(match (function, operands) {
        (
            ScalarFunction::Like { ignore_case, escape },
            [Operand::Rows(texts), Operand::Constant(Value::Text(pattern))],
        ) => {
            let like = Like::new(pattern, ignore_case, escape)?;
            let matches = texts.texts().map(|text| text.is_some_and(|text| like.matches(text)));
            let array = BooleanArray::new(ArrowDataType::Boolean, matches.collect(), texts.validity());
            Some(Vector::new(DataType::Boolean, BooleanChunked::with_chunk(PlSmallStr::EMPTY, array).into_series()))
        }
        (ScalarFunction::Divide, [dividend, divisor]) => {
            numbers(dividend, rows).zip(numbers(divisor, rows)).map(|((dividends, a), (divisors, b))| {
                let quotients = dividends.iter().zip(divisors.iter()).map(|(dividend, divisor)| dividend / divisor);
                let not_zero: Bitmap = divisors.iter().map(|&divisor| divisor != 0.0).collect();
                let validity =
                    combine_validities_and(combine_validities_and(a.as_ref(), b.as_ref()).as_ref(), Some(&not_zero));
                let quotients = Float64Chunked::from_vec_validity(PlSmallStr::EMPTY, quotients.collect(), validity);
                Vector::new(DataType::Number, quotients.into_series())
            })
        }
        _ => None,
    })
}

fn numbers(operand: &Operand, rows: usize) -> Option<(Cow<'_, [f64]>, Option<Bitmap>)> {
    match operand {
        Operand::Constant(Value::Number(number)) => Some((vec![*number; rows].into(), None)),
        Operand::Rows(vector) if vector.data_type() == DataType::Number => Some((vector.numbers(), vector.validity())),
        _ => None,
    }
}

/// Whether adding, subtracting or multiplying whole numbers is safe in Polars, which wraps on overflow.
pub fn cannot_overflow(function: ScalarFunction, operands: &[Operand]) -> bool {
    let magnitude = |operand: &Operand| match operand {
        Operand::Constant(Value::Integer(integer)) => Some(integer.unsigned_abs()),
        Operand::Rows(vector) if vector.data_type() == DataType::Integer => {
            vector.bounds().map(|(low, high)| low.unsigned_abs().max(high.unsigned_abs()))
        }
        _ => None,
    };
    let [a, b] = operands else { return false };
    magnitude(a).zip(magnitude(b)).is_some_and(|(a, b)| {
        let largest = if function == ScalarFunction::Multiply { a.saturating_mul(b) } else { a.saturating_add(b) };
        largest <= i64::MAX.cast_unsigned()
    })
}
