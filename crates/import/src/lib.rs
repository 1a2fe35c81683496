//! Bytes to typed tables, with a note for each decision.

mod table;

pub use table::{Cells, Table, Texts, Values};
