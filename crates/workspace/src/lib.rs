//! Holds a workspace's tables: loads and appends files, lays edits over them, drafts definitions, searches values,
//! and checks each query on the data.

mod audit;
mod draft;
mod profile;
mod replay;
mod session;
mod tables;

pub use replay::{FileStore, Replay};
pub use session::Session;
