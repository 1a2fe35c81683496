//! The built-in reader: from a question to a plan, with no model.

mod complete;
mod outcome;
mod reader;
mod suggestions;
mod values;

pub use complete::{Completion, complete, complete_values, understood};
pub use outcome::{Choice, Next, Reading, Reply};
pub use reader::read;
pub use suggestions::suggestions;
pub use values::match_values;
