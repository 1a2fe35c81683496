//! `semantic.yaml`, the model that it binds to a schema, and the SQL of a plan over that model.
//!
//! ```text
//! text ──read_definitions──► Definitions ──► Model ─┬──compile──► SQL
//!                                            plan ──┴──describe─► words
//! ```

mod approval;
mod breakdowns;
pub mod compile;
pub mod describe;
mod error;
pub mod model;
mod validate;
mod yaml;

pub use approval::{approval, is_stale};
pub use breakdowns::{breakdowns, why_no_parts};
pub use compile::{ColumnKind, Compiled, Drill, OutputColumn, Tally, compile, drill};
pub use describe::{PlanPart, PlanWords, describe};
pub use error::{PlanError, PlanErrorKind};
pub use validate::validate;
pub use yaml::{place_problems, read_definitions, rewrite_definitions, write_definitions};
