//! Calls one endpoint, with a token cap, a timeout and bounded retries.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use serde_json::Value;
use tieout_types::endpoint::{
    ConnectionProblem, Endpoint, Exchange, HttpRequest, HttpResponse, Method, ModelError, Transport, TransportError,
    Usage,
};
use tieout_types::{Argument, Message, message};

use crate::Prompt;
use crate::wire::{self, OfferedModel, OutputFormat, Wire};

const PAUSES_WHEN_BUSY: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(2), Duration::from_secs(4)];
const HOSTED_TIMEOUT: Duration = Duration::from_secs(120);
/// A model on a laptop's processor may need minutes to read its first prompt.
const LOCAL_TIMEOUT: Duration = Duration::from_secs(300);
const LIST_TIMEOUT: Duration = Duration::from_secs(10);
const MODELS_NAMED: usize = 12;

/// A request is recorded before it is sent, so the record is whole even when the question is stopped.
pub type Exchanges = RefCell<Vec<Exchange>>;

pub struct Client {
    endpoint: Endpoint,
    base: String,
    wire: &'static dyn Wire,
    transport: Rc<dyn Transport>,
    timeout: Duration,
    /// The firmest that the server has not turned down.
    format: Cell<OutputFormat>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ModelOutput {
    pub text: String,
    /// By the token cap.
    pub cut: bool,
}

impl Client {
    pub fn new(endpoint: Endpoint, transport: Rc<dyn Transport>) -> Result<Self, ModelError> {
        let provider = endpoint.provider;
        Ok(Self {
            base: endpoint.base()?,
            wire: wire::of(provider),
            timeout: if provider.is_local() || endpoint.is_loopback() { LOCAL_TIMEOUT } else { HOSTED_TIMEOUT },
            format: Cell::new(OutputFormat::first(provider)),
            endpoint,
            transport,
        })
    }

    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    pub fn transport(&self) -> &dyn Transport {
        &*self.transport
    }

    /// Exactly what `complete` would send first, and where.
    pub fn preview(&self, prompt: &Prompt) -> Exchange {
        Exchange {
            url: format!("{}{}", self.base, self.wire.chat_path()),
            body: self.wire.body(&self.endpoint, prompt, self.format.get()).to_string(),
            reply: None,
            usage: Usage::default(),
        }
    }

    pub async fn complete(&self, prompt: &Prompt, exchanges: &Exchanges) -> Result<ModelOutput, ModelError> {
        let mut pauses = PAUSES_WHEN_BUSY.into_iter();
        loop {
            let format = self.format.get();
            let error = match self.attempt(prompt, exchanges).await {
                Ok(completion) => return Ok(completion),
                Err(error) => error,
            };
            match error.problem {
                ConnectionProblem::Format => self.format.set(format.looser(self.endpoint.provider).ok_or(error)?),
                ConnectionProblem::Busy => self.transport.sleep(pauses.next().ok_or(error)?).await,
                ConnectionProblem::MissingModel => return Err(self.with_offered_models(error).await),
                _ => return Err(error),
            }
        }
    }

    /// The endpoint's own list, by name.
    pub async fn models(&self) -> Result<Vec<OfferedModel>, ModelError> {
        let body = self.get(self.wire.models_path()).await?;
        wire::offered_models(&body).ok_or_else(wire::not_a_model_server)
    }

    pub(crate) async fn get(&self, path: &str) -> Result<Value, ModelError> {
        let response = self.send(Method::Get, format!("{}{path}", self.base), LIST_TIMEOUT).await?;
        wire::read_body(&self.endpoint, &response)
    }

    /// Whether anything answers at the address, readable or not. No key is sent.
    pub(crate) async fn is_up(&self) -> bool {
        let url = format!("{}{}", self.base, self.wire.models_path());
        let probe = HttpRequest { method: Method::Probe, url, headers: Vec::new(), timeout: LIST_TIMEOUT };
        self.transport.send(&probe).await.is_ok()
    }

    async fn attempt(&self, prompt: &Prompt, exchanges: &Exchanges) -> Result<ModelOutput, ModelError> {
        let exchange = self.preview(prompt);
        let index = exchanges.borrow().len();
        exchanges.borrow_mut().push(exchange.clone());
        let response = self.send(Method::Post(exchange.body), exchange.url, self.timeout).await?;
        let body = wire::read_body(&self.endpoint, &response)?;
        let exchange = &mut exchanges.borrow_mut()[index];
        exchange.usage = self.wire.usage(&body);
        let mut completion = self.wire.completion(&body)?;
        if let Some(key) = &self.endpoint.key {
            completion.text = key.hidden_in(&completion.text);
        }
        exchange.reply = Some(completion.text.clone());
        Ok(completion)
    }

    async fn send(&self, method: Method, url: String, timeout: Duration) -> Result<HttpResponse, ModelError> {
        let mut headers = self.wire.headers(&self.endpoint);
        if matches!(method, Method::Post(_)) {
            headers.push(("Content-Type", "application/json".to_owned()));
        }
        let headers = headers.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let base = &self.base;
        self.transport.send(&HttpRequest { method, url, headers, timeout }).await.map_err(|error| match error {
            TransportError::Timeout => ModelError::new(
                ConnectionProblem::Timeout,
                message!("connection.timeout", base, seconds = timeout.as_secs()),
            ),
            TransportError::Unreachable(cause) => {
                ModelError::new(ConnectionProblem::Unreachable, message!("connection.unreachable", base, cause))
            }
        })
    }

    async fn with_offered_models(&self, error: ModelError) -> ModelError {
        match self.models().await {
            Ok(models) => ModelError::new(error.problem, error.message.followed_by(offer(&models))),
            Err(_) => error,
        }
    }
}

pub(crate) fn offer(models: &[OfferedModel]) -> Message {
    let names: Vec<&str> = models.iter().take(MODELS_NAMED).map(|model| model.name.as_str()).collect();
    match models.len() - names.len() {
        _ if names.is_empty() => message!("connection.no_models"),
        0 => message!("connection.choose_model", names = Argument::list(names.iter())),
        more => message!("connection.choose_model_of_many", more, names = Argument::list(names.iter())),
    }
}
