//! The functions that are worth computing a column at a time.

use polars::prelude::{BooleanChunked, DataType as Physical, IntoSeries, PlSmallStr};
use polars_arrow::array::BooleanArray;
use polars_arrow::datatypes::ArrowDataType;
use tieout_sql::function::{DatePart, ScalarFunction};
use tieout_types::{DataType, Value};

use super::pattern::Like;
use super::{Operand, arithmetic, call_on_rows};
use crate::failure::{Result, from_polars};
use crate::vector::Vector;

/// `None` if the function has no such form for these operands.
pub fn call(function: ScalarFunction, operands: &[Operand], rows: usize, result: DataType) -> Result<Option<Vector>> {
    use DataType::{Date, Number, Timestamp};
    use ScalarFunction::{Add, Divide, Multiply, Subtract};
    let types: Vec<DataType> = operands.iter().map(Operand::data_type).collect();
    let column = |at: usize| match &operands[at] {
        Operand::Constant(value) => Vector::repeated(types[at], value, rows),
        Operand::Rows(vector) => vector.clone(),
    };
    Ok(match (function, types.as_slice(), operands) {
        (
            ScalarFunction::Like { ignore_case, escape },
            _,
            [Operand::Rows(texts), Operand::Constant(Value::Text(pattern))],
        ) => Some(like(texts, &Like::new(pattern, ignore_case, escape)?)),
        (Add | Subtract | Multiply | Divide, [Number, Number], [left, right]) => {
            Some(arithmetic::call(function, left, right, rows))
        }
        (Subtract, [Date, Date], _) => {
            let days = (&column(0).series() - &column(1).series()).and_then(|days| days.cast(&Physical::Int64));
            Some(Vector::new(DataType::Integer, days.map_err(from_polars)?))
        }
        (_, [Timestamp, ..], [Operand::Rows(moments), rest @ ..]) if ignores_time(function, rest) => {
            let Some((days, codes)) = moments.cast(Date)?.calendar() else { return Ok(None) };
            let operands = [&[Operand::Rows(days.cast(Timestamp)?)], rest].concat();
            Some(call_on_rows(function, &operands, days.len(), result)?.coded_by(codes))
        }
        _ => None,
    })
}

fn like(texts: &Vector, like: &Like) -> Vector {
    let matches = texts.texts().map(|text| text.is_some_and(|text| like.matches(text)));
    let array = BooleanArray::new(ArrowDataType::Boolean, matches.collect(), texts.validity());
    Vector::new(DataType::Boolean, BooleanChunked::with_chunk(PlSmallStr::EMPTY, array).into_series())
}

/// Whether a function of a timestamp gives the same all day long, so that it can be computed once for each day.
fn ignores_time(function: ScalarFunction, other_operands: &[Operand]) -> bool {
    use DatePart::{Epoch, Hour, Microsecond, Millisecond, Minute, Second};
    match (function, other_operands) {
        (ScalarFunction::Extract(part) | ScalarFunction::TruncateTime(part), []) => {
            !matches!(part, Hour | Minute | Second | Millisecond | Microsecond | Epoch)
        }
        (ScalarFunction::FormatTime, [Operand::Constant(Value::Text(format))]) => {
            let is_of_date =
                |specifier: &str| specifier.trim_start_matches('-').starts_with(|c| "aAwudbBmyYGjUWVx".contains(c));
            format.split('%').skip(1).all(is_of_date)
        }
        _ => false,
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
