//! From a question to an answer: routes, repairs, checks, the sentence and the log.

mod answer;

pub use answer::*;
