//! Owns the frames: runs checked plans on Polars and checks them on the data.

pub mod storage;
pub mod tables;
