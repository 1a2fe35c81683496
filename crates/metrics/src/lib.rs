//! Metric plans, their SQL, and the built-in reader.
//!
//! ```text
//! question ──read──► MetricPlan ──compile──► SQL
//!     a model's plan ──match_values──┘  └──describe──► words
//! ```

mod api;
mod breakdowns;
mod compile;
mod describe;
mod error;
mod model;
mod outcome;
mod validate;

pub use api::*;
pub use breakdowns::breakdowns;
pub use compile::{ColumnKind, Compiled, Drill, OutputColumn, compile, drill};
pub use describe::{PlanPart, PlanWords, describe};
pub use error::{PlanError, PlanErrorKind};
pub use outcome::*;
pub use validate::validate;
