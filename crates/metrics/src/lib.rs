//! Metric plans, their SQL, and the built-in reader.
//!
//! ```text
//! question ──read──► MetricPlan ──compile──► SQL
//!     a model's plan ──match_values──┘  └──describe──► words
//! ```

mod api;
mod outcome;
pub use api::*;
pub use outcome::*;
