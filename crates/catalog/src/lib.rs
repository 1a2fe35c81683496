//! What is known about a workspace without looking at a row: its schema, its definitions and its calendar.

mod catalog;
pub mod definitions;
mod language;
pub mod names;
pub mod period;
pub mod plan;
mod problem;
mod schema;
mod value;
pub mod words;
mod yaml;

pub use catalog::Catalog;
pub use definitions::Definitions;
pub use language::Language;
pub use period::{Calendar, DateRange, Grain, Period};
pub use plan::MetricPlan;
pub use problem::{DefinitionsError, Problem};
pub use schema::{Column, Schema, Table, same_name};
pub use value::{DataType, Interval, Value};
pub use yaml::MAX_YAML_BYTES;
