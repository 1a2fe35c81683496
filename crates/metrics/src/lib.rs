//! Metric plans, their SQL, and the built-in reader.
