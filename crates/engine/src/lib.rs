//! Runs a checked plan over columns in memory.

mod decimal;
pub mod execute;
pub mod failure;
pub mod keys;
mod scalar;
pub mod vector;
