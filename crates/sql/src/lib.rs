//! The guard. It resolves every name against the allowed schema and knows a closed list of constructs.
//!
//! ```text
//! SQL text ──parse──► sqlparser AST ──bind──► CheckedPlan
//! ```

pub mod expr;
pub mod function;
pub mod plan;
mod refusal;

pub use expr::{ColumnId, Expr, ExprKind};
pub use plan::{CheckedPlan, Plan};
pub use refusal::{Place, Refusal, RefusalKind};
