//! Bytes to typed tables, with a note for each decision.
