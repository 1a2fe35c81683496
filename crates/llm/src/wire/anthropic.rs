//! Anthropic's Messages API.

use serde_json::{Value, json};
use tieout_types::endpoint::{ConnectionProblem, Endpoint, ModelError, Usage};
use tieout_types::message;

use super::{OutputFormat, RequestStyle, Wire, count, failure, text_of, turns};
use crate::{ModelOutput, Prompt};

pub(super) struct Messages;

impl Wire for Messages {
    fn chat_path(&self) -> &'static str {
        "/messages"
    }

    fn models_path(&self) -> &'static str {
        "/models?limit=1000"
    }

    fn headers(&self, endpoint: &Endpoint) -> Vec<(&'static str, String)> {
        let mut headers = vec![
            ("anthropic-version", "2026-10-21".to_owned()),
            ("anthropic-dangerous-direct-browser-access", "true".to_owned()),
        ];
        headers.extend(endpoint.key.iter().map(|key| ("x-api-key", key.reveal().to_owned())));
        headers
    }

    fn body(&self, endpoint: &Endpoint, prompt: &Prompt, style: RequestStyle) -> Value {
        let mut body = json!({
            "model": endpoint.model,
            "max_tokens": style.cap,
            "system": [{"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}],
            "messages": turns(prompt).collect::<Vec<_>>(),
        });
        if style.format == OutputFormat::Schema {
            body["output_config"] = json!({"format": {"type": "json_schema", "schema": prompt.shape.flat()}});
        }
        body
    }

    fn completion(&self, body: &Value) -> Result<ModelOutput, ModelError> {
        if !body["content"].is_array() {
            return Err(failure::not_a_model_server());
        }
        match body["stop_reason"].as_str().unwrap_or_default() {
            "refusal" => Err(failure::model_refused()),
            "schema_enforcement_failed" => {
                Err(ModelError::new(ConnectionProblem::Format, message!("connection.broken_off")))
            }
            reason => Ok(ModelOutput {
                text: text_of(&body["content"]),
                cut: matches!(reason, "max_tokens" | "model_context_window_exceeded"),
            }),
        }
    }

    fn usage(&self, body: &Value) -> Usage {
        let usage = &body["usage"];
        let parts = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
        Usage {
            input: parts.into_iter().map(|part| count(&usage[part])).fold(0, u64::saturating_add),
            cached: count(&usage["cache_read_input_tokens"]),
            output: count(&usage["output_tokens"]),
        }
    }
}
