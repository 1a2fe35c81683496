//! The functions that a query may call.

/// The functions by group, in as few tokens as a model needs.
pub fn prompt_summary() -> String {
    String::new()
}
