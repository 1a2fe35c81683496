//! Owns the frames: runs checked plans on Polars and checks them on the data.

pub mod audit;
mod draft;
pub mod execute;
mod failure;
pub mod keys;
mod scalar;
mod session;
pub mod tables;
pub mod vector;

pub use session::Session;
