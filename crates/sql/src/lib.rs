//! The guard. It resolves every name against the allowed schema and knows a closed list of constructs.
//!
//! ```text
//! SQL text ──parse──► sqlparser AST ──bind──► CheckedPlan
//! ```

mod build;
pub mod expr;
pub mod function;
pub mod functions;
pub mod lineage;
pub mod plan;
mod quote;
mod refusal;
mod walk;

use chrono::NaiveDate;
use tieout_catalog::Schema;

pub use expr::{ColumnId, Expr, ExprKind};
pub use lineage::Lineage;
pub use plan::{CheckedPlan, Plan};
pub use quote::{quote_name, quote_text};
pub use refusal::{Place, Refusal, RefusalKind};

/// Binds exactly one SELECT against the allowed schema. `as_of` is `CURRENT_DATE`.
pub fn check(_sql: &str, _schema: &Schema, _as_of: NaiveDate) -> Result<CheckedPlan, Refusal> {
    Err(Refusal { kind: RefusalKind::Unsupported, message: "No query is allowed.".into(), place: None, candidates: vec![] })
}

/// The query laid out for reading. Only the spacing between its words changes.
pub fn format(sql: &str) -> String {
    sql.to_owned()
}
