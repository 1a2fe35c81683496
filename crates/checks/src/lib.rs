//! Holds a bound query against the question and the definitions; no rows.
