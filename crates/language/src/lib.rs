//! What the words of a question can mean, in each language and under a workspace's definitions. It reads no rows.

pub mod lexicon;
mod mentions;
mod split_names;

pub use mentions::{Meaning, Mention, mentions};
pub use split_names::join_split_names;
