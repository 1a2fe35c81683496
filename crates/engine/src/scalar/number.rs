//! Arithmetic and rounding.

use tieout_sql::function::{Math, ScalarFunction};
use tieout_types::Value::{self, Integer, Null, Number};
use tieout_types::message;

use crate::decimal;
use crate::failure::{Result, bad_value, overflow};

pub fn call(function: ScalarFunction, arguments: &[Value]) -> Result<Option<Value>> {
    use ScalarFunction::*;
    let checked = |integer: Option<i64>| integer.map(Integer).ok_or_else(overflow);
    Ok(Some(match (function, arguments) {
        (IntegerDivide | Remainder, [_, Integer(0)]) | (Divide | Remainder, [_, Number(0.0)]) => Null,
        (Add, [Integer(a), Integer(b)]) => checked(a.checked_add(*b))?,
        (Subtract, [Integer(a), Integer(b)]) => checked(a.checked_sub(*b))?,
        (Multiply, [Integer(a), Integer(b)]) => checked(a.checked_mul(*b))?,
        (IntegerDivide, [Integer(a), Integer(b)]) => checked(a.checked_div(*b))?,
        (Remainder, [Integer(a), Integer(b)]) => checked(a.checked_rem(*b))?,
        (Negate, [Integer(a)]) => checked(a.checked_neg())?,
        (Abs, [Integer(a)]) => checked(a.checked_abs())?,
        (Sign, [Integer(a)]) => Integer(a.signum()),
        (Round | RoundDecimal | RoundEven | Truncate, [Integer(a), Integer(digits)]) => {
            checked(round_integer(*a, *digits, function))?
        }
        (Add | Subtract | Multiply, [Number(a), Number(b)]) => Number(decimal::compute(function, *a, *b)),
        (Divide, [Number(a), Number(b)]) => Number(a / b),
        (Remainder, [Number(a), Number(b)]) => Number(a % b),
        (Power, [Number(a), Number(b)]) => Number(a.powf(*b)),
        (Atan2, [Number(a), Number(b)]) => Number(a.atan2(*b)),
        (Negate, [Number(a)]) => Number(-a),
        (Abs, [Number(a)]) => Number(a.abs()),
        (Sign, [Number(a)]) => Integer(i64::from(*a > 0.0) - i64::from(*a < 0.0)),
        (Math(math), [Number(a)]) => Number(apply(math, *a)),
        (Round | RoundDecimal | RoundEven | Truncate, [Number(a), Integer(digits)]) => {
            Number(round_number(*a, *digits, function))
        }
        (ToDecimal, [Number(a), Integer(precision), Integer(scale)]) => Number(to_decimal(*a, *precision, *scale)?),
        (FixedPoint { decimals, grouped }, [Number(a)]) => Value::Text(fixed_point(*a, decimals, grouped)),
        _ => return Ok(None),
    }))
}

fn apply(math: Math, x: f64) -> f64 {
    match math {
        Math::Floor => x.floor(),
        Math::Ceiling => x.ceil(),
        Math::Sqrt => x.sqrt(),
        Math::Cbrt => x.cbrt(),
        Math::Exp => x.exp(),
        Math::Ln => x.ln(),
        Math::Log2 => x.log2(),
        Math::Log10 => x.log10(),
        Math::Sin => x.sin(),
        Math::Cos => x.cos(),
        Math::Tan => x.tan(),
        Math::Asin => x.asin(),
        Math::Acos => x.acos(),
        Math::Atan => x.atan(),
    }
}

fn round_integer(integer: i64, digits: i64, function: ScalarFunction) -> Option<i64> {
    let unit = 10_i128.pow(digits.clamp(-20, 0).unsigned_abs() as u32);
    let (units, rest) = (i128::from(integer) / unit, i128::from(integer) % unit);
    let away = match function {
        ScalarFunction::Truncate => false,
        ScalarFunction::RoundEven if 2 * rest.abs() == unit => units % 2 != 0,
        _ => 2 * rest.abs() >= unit,
    };
    ((units + i128::from(away) * rest.signum()) * unit).try_into().ok()
}

fn round_number(number: f64, digits: i64, function: ScalarFunction) -> f64 {
    let power = 10_f64.powi(digits.unsigned_abs().min(308) as i32);
    let scaled = if digits < 0 { number / power } else { number * power };
    if !scaled.is_finite() || scaled.abs() >= 2_f64.powi(52) {
        return number;
    }
    let unscaled = |scaled: f64| if digits < 0 { scaled * power } else { scaled / power };
    let half = scaled.trunc() + 0.5_f64.copysign(scaled);
    // Scaling rounds too, and can make a tie of what is none: 2.675 is stored a little below that.
    let lost = if digits < 0 { (-scaled).mul_add(power, number) } else { number.mul_add(power, -scaled) };
    unscaled(match function {
        ScalarFunction::Truncate => scaled.trunc(),
        ScalarFunction::RoundDecimal if unscaled(half) == number => half.round(),
        _ if scaled == half && lost != 0.0 => scaled + 0.5_f64.copysign(lost),
        ScalarFunction::RoundEven => scaled.round_ties_even(),
        _ => scaled.round(),
    })
}

fn to_decimal(number: f64, precision: i64, scale: i64) -> Result<f64> {
    let power = 10_f64.powi(scale as i32);
    // Adding zero turns -0 into 0.
    let scaled = (number * power).round() + 0.0;
    if scaled.is_nan() || scaled.abs() >= 10_f64.powi(precision as i32) {
        return Err(bad_value(message!("engine.decimal_overflow", number, precision, scale)));
    }
    Ok(if scaled.abs() < 2_f64.powi(52) { scaled / power } else { number })
}

fn fixed_point(number: f64, decimals: u8, grouped: bool) -> String {
    let mut text = format!("{number:.*}", usize::from(decimals));
    let (sign, point) = (usize::from(text.starts_with('-')), text.find('.').unwrap_or(text.len()));
    for at in (sign + 1..point).rev().filter(|at| grouped && (point - at) % 3 == 0) {
        text.insert(at, ',');
    }
    text
}
