//! From the text of a question to a tree of typed parts. It reads no rows.
//!
//! ```text
//! dictionary ─┐
//!             ├─► chart of phrases ──paths──► phrases ──grammar──► tree
//! vocabulary ─┘
//! ```

mod chart;
mod dictionary;
mod grammar;
pub mod lexicon;
mod mentions;
mod referent;
mod split_names;
mod vocabulary;

pub use chart::{Chart, Phrase, Sense};
pub use dictionary::{DICTIONARY, Paraphrase, key, key_of};
pub use grammar::{Node, Tree, parse};
pub use mentions::{Meaning, Mention, mentions};
pub use referent::{Referent, ReferentKind, names_of, referents};
pub use split_names::join_split_names;
pub use vocabulary::Vocabulary;
