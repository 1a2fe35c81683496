//! Metric plans, their SQL, and the built-in reader.
//!
//! ```text
//! question ────────────read──────────┐             ┌──compile──► SQL
//! a model's plan ──match_values──► MetricPlan ─────┴──describe─► words
//! ```

mod approval;
mod breakdowns;
mod compile;
mod complete;
mod describe;
mod error;
mod lexicon;
mod mentions;
mod model;
mod outcome;
mod reader;
mod suggestions;
mod validate;
mod values;

pub use approval::{approval, is_stale};
pub use breakdowns::{breakdowns, why_no_parts};
pub use compile::{ColumnKind, Compiled, Drill, OutputColumn, Tally, compile, drill};
pub use complete::{Completion, complete, complete_values};
pub use describe::{PlanPart, PlanWords, describe};
pub use error::{PlanError, PlanErrorKind};
pub use mentions::{Meaning, Mention, mentions};
pub use outcome::{Choice, Next, Reading, Reply};
pub use reader::read;
pub use suggestions::suggestions;
pub use validate::validate;
pub use values::match_values;
