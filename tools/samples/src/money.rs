//! Amounts in whole cents, so that expected totals are exact.

use serde::{Serialize, Serializer};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cents(pub i64);

impl Cents {
    /// Rounded to the cent.
    pub fn times(self, factor: impl Into<f64>) -> Self {
        Self((self.0 as f64 * factor.into()).round() as i64)
    }

    /// In dollars, euros or pounds.
    pub fn amount(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl std::ops::Sub for Cents {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl std::iter::Sum for Cents {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        Self(amounts.map(|cents| cents.0).sum())
    }
}

impl Serialize for Cents {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:.2}", self.amount()))
    }
}
