//! What each provider is sent, and how its replies are read.

mod anthropic;
mod failure;
mod ollama;
mod openai;

use chrono::NaiveDate;
use serde_json::{Value, json};
use tieout_types::endpoint::{Endpoint, HttpResponse, ModelError, Provider, Usage};

use crate::{ModelOutput, Prompt};

pub(crate) use failure::{not_a_model_server, read_body};

pub(crate) trait Wire {
    fn chat_path(&self) -> &'static str;
    fn models_path(&self) -> &'static str;
    fn headers(&self, endpoint: &Endpoint) -> Vec<(&'static str, String)> {
        endpoint.key.iter().map(|key| ("Authorization", format!("Bearer {}", key.reveal()))).collect()
    }
    fn body(&self, endpoint: &Endpoint, prompt: &Prompt, style: RequestStyle) -> Value;
    fn completion(&self, body: &Value) -> Result<ModelOutput, ModelError>;
    fn usage(&self, body: &Value) -> Usage;
}

pub(crate) fn of(provider: Provider) -> &'static dyn Wire {
    match provider {
        Provider::Anthropic => &anthropic::Messages,
        Provider::Ollama => &ollama::Native,
        _ => &openai::ChatCompletions,
    }
}

/// Reasoning counts against the cap, so it is far above what a reply needs.
const TOKEN_CAP: u32 = 8_000;
/// Local models have small contexts, and are asked not to reason.
const LOCAL_TOKEN_CAP: u32 = 2_000;

/// What a server takes, as far as its refusals have shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct RequestStyle {
    pub format: OutputFormat,
    cap_field: &'static str,
    cap: u32,
}

impl RequestStyle {
    pub(crate) fn first(provider: Provider) -> Self {
        Self {
            format: if provider == Provider::DeepSeek { OutputFormat::Json } else { OutputFormat::Schema },
            cap_field: if provider == Provider::OpenAi { "max_completion_tokens" } else { "max_tokens" },
            cap: if matches!(provider, Provider::LlamaCpp | Provider::Ollama) { LOCAL_TOKEN_CAP } else { TOKEN_CAP },
        }
    }

    /// Another style, if the server turned down the token cap's size or name. Each changes at most once.
    pub(crate) fn with_cap_for(self, refusal: &HttpResponse) -> Option<Self> {
        let says = |phrases: &[&str]| refusal.status == 400 && phrases.iter().any(|it| refusal.body.contains(it));
        let style = if says(&["context length", "too large"]) && says(&["max_tokens", "in the completion"]) {
            Self { cap: LOCAL_TOKEN_CAP, ..self }
        } else if says(&["max_completion_tokens"]) {
            Self { cap_field: "max_completion_tokens", ..self }
        } else {
            self
        };
        (style != self).then_some(style)
    }
}

/// How firmly the server is asked for JSON, firmest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum OutputFormat {
    Schema,
    Json,
    Plain,
}

impl OutputFormat {
    pub(crate) fn looser(self, provider: Provider) -> Option<Self> {
        match self {
            Self::Schema if matches!(provider, Provider::Anthropic | Provider::LmStudio) => Some(Self::Plain),
            Self::Schema => Some(Self::Json),
            Self::Json => Some(Self::Plain),
            Self::Plain => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct OfferedModel {
    pub name: String,
    /// The day from which the provider says it no longer serves the model.
    pub retires: Option<NaiveDate>,
}

pub(crate) fn offered_models(body: &Value) -> Option<Vec<OfferedModel>> {
    let entries = body["data"].as_array().or(body["models"].as_array())?;
    let offered = |entry: &Value| {
        let name = entry["id"].as_str().or(entry["name"].as_str())?;
        let retires = ["shutdown_date", "retires_at", "expiration_date"].iter().find_map(|field| entry[field].as_str());
        Some(OfferedModel {
            name: name.strip_prefix("models/").unwrap_or(name).to_owned(),
            retires: retires.and_then(|date| date.get(..10)?.parse().ok()),
        })
    };
    let mut models: Vec<_> = entries.iter().filter_map(offered).collect();
    models.sort_by(|a, b| a.name.cmp(&b.name));
    Some(models)
}

/// The turns after the system text: the user's first, then each side's in turn.
fn turns(prompt: &Prompt) -> impl Iterator<Item = Value> {
    let roles = ["user", "assistant"].into_iter().cycle();
    roles.zip(&prompt.turns).map(|(role, content)| json!({"role": role, "content": content}))
}

fn system_and_turns(prompt: &Prompt) -> Vec<Value> {
    std::iter::once(json!({"role": "system", "content": prompt.system})).chain(turns(prompt)).collect()
}

/// Content is a string, or blocks of which only those of type `text` are the reply.
fn text_of(content: &Value) -> String {
    match content {
        Value::Array(blocks) => {
            blocks.iter().filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str()).collect()
        }
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}
