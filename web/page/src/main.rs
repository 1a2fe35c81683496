//! The page; links no Polars.

fn main() {}
