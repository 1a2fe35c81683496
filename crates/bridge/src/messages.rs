//! The worker's requests and replies as text. The page passes a job's on unread, so large results are read only once.

use tieout_types::{Failure, FailureKind, Request, Response};

use crate::encode;

pub fn write_request(request: &Request) -> String {
    encode(request)
}

pub fn read_request(json: &str) -> Result<Request, Failure> {
    serde_json::from_str(json).map_err(garbled)
}

pub fn write_reply(reply: &Result<Response, Failure>) -> String {
    encode(reply)
}

pub fn read_reply(json: &str) -> Result<Response, Failure> {
    serde_json::from_str(json).map_err(garbled)?
}

fn garbled(error: serde_json::Error) -> Failure {
    Failure::new(FailureKind::Internal, format!("The page and its worker did not understand each other: {error}"))
}
