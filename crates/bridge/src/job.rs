//! Work that has to wait on the way. The engine's side never waits by itself: it says what it needs, and the page
//! comes back with that. So the page alone reaches the worker and the network, and can stop either.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tieout_types::endpoint::{Endpoint, HttpRequest, HttpResponse, TransportError};
use tieout_types::{Ask, AskOptions, Catalog, Failure, GoldenQuestion, Stage};

pub const START: &str = "start";
pub const RESUME: &str = "resume";
pub const FORGET: &str = "forget";

#[derive(Serialize, Deserialize)]
pub struct Job<'a> {
    pub task: Task,
    pub catalog: Cow<'a, Catalog>,
    pub options: AskOptions,
    pub endpoint: Option<Endpoint>,
    /// An endpoint never serializes its own.
    pub key: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    /// With the conversation as it is stored.
    Ask(Box<Ask>, serde_json::Value),
    Evaluate(GoldenQuestion),
    CompleteValues(String),
}

/// Pairs a need with its reply, since a job may wait for several at once.
pub type Ticket = u64;

#[derive(Serialize, Deserialize)]
pub enum Progress {
    Waits {
        /// Since it last waited.
        new_needs: Vec<(Ticket, Need)>,
        /// A need that is missing here has been given up.
        awaited: Vec<Ticket>,
        stage_begun: Option<Stage>,
    },
    /// The task's result as JSON.
    Done(String),
}

#[derive(Serialize, Deserialize)]
pub enum Need {
    Worker(String),
    Model(HttpRequest),
    Pause(Duration),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Worker(Result<String, Failure>),
    Model(Result<HttpResponse, TransportError>),
    Pause,
}

#[derive(Serialize, Deserialize)]
pub enum Input {
    Begin,
    Reply(Ticket, Reply),
    Stop,
}
