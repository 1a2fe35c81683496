//! Prompts and provider wire formats. It depends on nothing that holds a cell.
//!
//! ```text
//! catalog + typed words ──► Prompt ──Client──► text ──► Reply
//! ```

mod client;
mod doctor;
mod endpoint;
mod error;
mod prompt;
mod provider;
mod reply;
#[cfg(test)]
mod tests;
mod transport;
mod wire;

pub use client::{Client, Completion, Exchanges};
pub use doctor::{Diagnosis, doctor};
pub use endpoint::{Endpoint, Key};
pub use error::{ModelError, Problem};
pub use prompt::{Prompt, Question};
pub use provider::Provider;
pub use reply::{EditReply, PlanReply, Reply, SqlReply};
pub use transport::{Exchange, HttpRequest, HttpResponse, Method, Transport, TransportError, Usage};
pub use wire::OfferedModel;
