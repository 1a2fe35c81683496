//! Exact arithmetic on numbers that have few decimals, such as money.
//!
//! A double that is the nearest one to 64.10 stands for 64.10 and for no other number of up to 15 digits. So the
//! digits are never lost, as long as each result is again the nearest double to the exact one. Comparing, sorting and
//! printing then need nothing special.

use tieout_sql::function::ScalarFunction;

const POWERS: [f64; 13] = [1., 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12];
/// Up to this many units, the rounding errors of one operation come to less than half a unit.
const MOST_UNITS: f64 = (1_u64 << 50) as f64;
/// Adding this leaves no bit for a fraction. It rounds without the instruction, which older processors lack.
const ROUNDER: f64 = (3_u64 << 51) as f64;
const NUMBERS_PER_TEST: usize = 512;

/// Says that some numbers are all whole multiples of one unit, such as a cent, and not too many of them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Decimals {
    places: usize,
    /// No magnitude is larger.
    largest: f64,
}

impl Decimals {
    /// With the fewest places that the numbers which count need.
    pub fn of(numbers: &[f64], counts: impl Fn(usize) -> bool) -> Option<Self> {
        let mut found = Self { places: 0, largest: 0.0 };
        for (chunk, numbers) in numbers.chunks(NUMBERS_PER_TEST).enumerate() {
            if found.hold_for(numbers) {
                continue;
            }
            for (_, &number) in (chunk * NUMBERS_PER_TEST..).zip(numbers).filter(|&(row, _)| counts(row)) {
                // With room to spare, so that few chunks are gone through one by one.
                if number.abs() > found.largest {
                    found.largest = number.abs() * 1.25;
                }
                while !found.hold_for(&[number]) {
                    found = Self::new(found.places + 1, found.largest)?;
                }
            }
        }
        Self::new(found.places, found.largest)
    }

    fn new(places: usize, largest: f64) -> Option<Self> {
        (largest * POWERS.get(places)? < MOST_UNITS).then_some(Self { places, largest })
    }

    /// A fold is compiled to vector instructions, and a search is not.
    #[inline(never)]
    fn hold_for(self, numbers: &[f64]) -> bool {
        let power = self.power();
        numbers
            .iter()
            .fold(true, |all, &number| all & (rounded(number, power) == number) & (number.abs() <= self.largest))
    }

    /// How many units make one.
    pub fn power(self) -> f64 {
        POWERS[self.places]
    }

    /// Whether the units of this many numbers can be added up in 64 bits.
    pub fn can_add_up(self, count: usize) -> bool {
        self.largest * self.power() * (count as f64) < i64::MAX as f64
    }
}

/// One of the numbers that [`Decimals`] with this power were found in, as a count of units.
#[inline(always)]
pub fn units(number: f64, power: f64) -> i64 {
    (number * power + ROUNDER).to_bits().cast_signed() - ROUNDER.to_bits().cast_signed()
}

#[inline(always)]
fn rounded(number: f64, power: f64) -> f64 {
    (number * power + ROUNDER - ROUNDER) / power
}

/// How the results of one operation are rid of their floating-point error.
#[derive(Clone, Copy)]
pub struct Settling {
    places: usize,
    largest: f64,
}

impl Settling {
    /// For a sum, a difference or a product.
    pub fn of(function: ScalarFunction, a: Decimals, b: Decimals) -> Option<Self> {
        let (places, largest) = match function {
            ScalarFunction::Multiply => (a.places + b.places, a.largest * b.largest),
            _ => (a.places.max(b.places), a.largest + b.largest),
        };
        (places < POWERS.len()).then_some(Self { places, largest })
    }

    /// For a quotient, if the divisor only moves the point, as the 100 of a percentage does.
    pub fn of_quotient(dividend: Decimals, divisor: f64) -> Option<Self> {
        let places = dividend.places + POWERS.iter().position(|&power| power == divisor)?;
        (places < POWERS.len()).then_some(Self { places, largest: dividend.largest / divisor })
    }

    /// A result with more digits than a double holds stays as it is.
    #[inline(always)]
    pub fn apply(self, result: f64) -> f64 {
        let power = POWERS[self.places];
        let exact = rounded(result, power);
        if result.abs() < MOST_UNITS / power { exact } else { result }
    }

    pub fn decimals(self) -> Option<Decimals> {
        Decimals::new(self.places, self.largest)
    }

    /// Whether results that carry this many rounding errors are still nearest to their exact count of units.
    pub fn can_wait(self, roundings: u32) -> bool {
        self.largest * POWERS[self.places] * f64::from(roundings) < MOST_UNITS
    }
}

/// Adds, subtracts or multiplies two single numbers.
pub fn compute(function: ScalarFunction, a: f64, b: f64) -> f64 {
    let result = match function {
        ScalarFunction::Add => a + b,
        ScalarFunction::Subtract => a - b,
        _ => a * b,
    };
    let decimals = |number| Decimals::of(&[number], |_| true);
    let settling = decimals(a).zip(decimals(b)).and_then(|(a, b)| Settling::of(function, a, b));
    settling.map_or(result, |settling| settling.apply(result))
}

/// A sum of any numbers, with what its roundings lost.
#[derive(Clone, Copy, Default)]
pub struct CompensatedSum {
    sum: f64,
    lost: f64,
}

impl CompensatedSum {
    pub fn of(number: f64) -> Self {
        Self { sum: number, lost: 0.0 }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        let sum = self.sum + other.sum;
        let taken = sum - self.sum;
        Self { sum, lost: self.lost + (other.lost + ((self.sum - (sum - taken)) + (other.sum - taken))) }
    }

    pub fn total(self) -> f64 {
        if self.sum.is_finite() { self.sum + self.lost } else { self.sum }
    }
}
