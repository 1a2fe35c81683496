//! Prompts and provider wire formats. It depends on nothing that holds a cell.

mod endpoint;
mod transport;

pub use endpoint::{Endpoint, Key, Provider};
pub use transport::{Exchange, HttpRequest, HttpResponse, Method, Transport, TransportError, Usage};
