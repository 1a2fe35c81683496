//! The forms in which turns, pins, conversations and links are kept. Every later release must read them.
//!
//! Each internal type has a stored twin here, so the internal one may change freely: the build then stops at the
//! twin, which keeps its shape and gets a conversion by hand. To store one more field, add a line with
//! `#[serde(default)]`; to store one more variant, add a line. Never rename or remove either.
//!
//! The types in `stored_as_they_are!` have no twin, and are under that same rule, as `Sources` and `Definitions` are.

#[macro_use]
mod twin;

mod answer;
mod ask;
mod link;

use chrono::NaiveDate;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use answer::StoredTurn;
pub use link::Link;

use crate::definitions::Format;
use crate::{DataType, Edit, Grain, Language, Pipeline, Value};

/// A field of such a type is stored through `#[serde(with = "tieout_types::stored")]`.
pub trait Storable {
    type Stored: Serialize + DeserializeOwned;

    fn store(&self) -> Self::Stored;

    fn restore(stored: Self::Stored) -> Self;
}

pub fn serialize<T: Storable, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.store().serialize(serializer)
}

pub fn deserialize<'de, T: Storable, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::Stored::deserialize(deserializer).map(T::restore)
}

stored_as_they_are!(bool, u64, usize, [f64; 2], String, NaiveDate);
stored_as_they_are!(crate::Amendment, DataType, Edit, Format, Grain, Language, Pipeline);

impl Storable for Value {
    type Stored = Self;

    /// JSON has no infinity.
    fn store(&self) -> Self {
        if self.as_f64().is_none_or(f64::is_finite) { self.clone() } else { Self::Null }
    }

    fn restore(stored: Self) -> Self {
        stored
    }
}

impl<T: Storable> Storable for Vec<T> {
    type Stored = Vec<T::Stored>;

    fn store(&self) -> Self::Stored {
        self.iter().map(T::store).collect()
    }

    fn restore(stored: Self::Stored) -> Self {
        stored.into_iter().map(T::restore).collect()
    }
}

impl<T: Storable> Storable for Option<T> {
    type Stored = Option<T::Stored>;

    fn store(&self) -> Self::Stored {
        self.as_ref().map(T::store)
    }

    fn restore(stored: Self::Stored) -> Self {
        stored.map(T::restore)
    }
}

impl<T: Storable> Storable for Box<T> {
    type Stored = Box<T::Stored>;

    fn store(&self) -> Self::Stored {
        Box::new(T::store(self))
    }

    fn restore(stored: Self::Stored) -> Self {
        Self::new(T::restore(*stored))
    }
}
