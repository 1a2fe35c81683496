//! Owns the frames: runs checked plans on Polars and checks them on the data.

pub mod audit;
pub mod execute;
mod failure;
pub mod keys;
mod scalar;
pub mod tables;
pub mod vector;
