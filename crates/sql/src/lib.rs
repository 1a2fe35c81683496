//! The guard. It resolves every name against the allowed schema and knows a closed list of constructs.
//!
//! ```text
//! SQL text ──parse──► sqlparser AST ──bind──► CheckedPlan
//! ```

mod bind;
mod build;
mod clock;
mod coerce;
mod decimal;
pub mod expr;
mod fold;
mod format;
pub mod function;
pub mod functions;
pub mod lineage;
mod literal;
mod operator;
mod parse;
pub mod plan;
mod quote;
mod refusal;
mod walk;

use chrono::NaiveDate;
use tieout_types::Schema;

pub use clock::as_written;
pub use expr::{ColumnId, Expr, ExprKind};
pub use format::format;
pub use lineage::Lineage;
pub use plan::{CheckedPlan, Plan};
pub use quote::{quote_name, quote_text};
pub use refusal::{Place, Refusal, RefusalKind};

/// Binds exactly one SELECT against the allowed schema. `as_of` is `CURRENT_DATE`.
pub fn check(sql: &str, schema: &Schema, as_of: NaiveDate) -> Result<CheckedPlan, Refusal> {
    bind::query_to_plan(&parse::text_to_query(sql)?, schema, as_of)
}
