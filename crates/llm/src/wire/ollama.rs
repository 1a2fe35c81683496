//! Ollama's own API. Its `/v1` cannot set the context size, and silently drops the start of a long prompt.

use serde_json::{Value, json};
use tieout_types::endpoint::{Endpoint, ModelError, Usage};

use super::{LOCAL_TOKEN_CAP, OutputFormat, RequestStyle, Wire, count, failure, system_and_turns, text_of};
use crate::{ModelOutput, Prompt};

pub(super) struct Native;

impl Wire for Native {
    fn chat_path(&self) -> &'static str {
        "/api/chat"
    }

    fn models_path(&self) -> &'static str {
        "/api/tags"
    }

    fn body(&self, endpoint: &Endpoint, prompt: &Prompt, style: RequestStyle) -> Value {
        let mut body = json!({
            "model": endpoint.model,
            "messages": system_and_turns(prompt),
            "stream": false,
            "think": false,
            "truncate": false,
            "shift": false,
            "options": {"temperature": 0, "num_predict": style.cap, "num_ctx": context_size(prompt)},
        });
        // It cannot stop thinking, and replies nothing if told to.
        if endpoint.model.contains("gpt-oss") {
            body["think"] = json!("low");
        }
        match style.format {
            OutputFormat::Schema => body["format"] = prompt.shape.by_action(),
            OutputFormat::Json => body["format"] = json!("json"),
            OutputFormat::Plain => {}
        }
        body
    }

    fn completion(&self, body: &Value) -> Result<ModelOutput, ModelError> {
        if !body["message"].is_object() {
            return Err(failure::not_a_model_server());
        }
        Ok(ModelOutput { text: text_of(&body["message"]["content"]), cut: body["done_reason"] == "length" })
    }

    fn usage(&self, body: &Value) -> Usage {
        Usage {
            input: count(&body["prompt_eval_count"]),
            cached: count(&body["prompt_eval_cached_count"]),
            output: count(&body["eval_count"]),
        }
    }
}

/// Moves in large steps, since Ollama reloads the model and forgets its cache whenever the size changes.
fn context_size(prompt: &Prompt) -> usize {
    const FEWEST_BYTES_IN_A_TOKEN: usize = 2;
    let bytes = prompt.system.len() + prompt.turns.iter().map(String::len).sum::<usize>();
    (bytes / FEWEST_BYTES_IN_A_TOKEN + LOCAL_TOKEN_CAP as usize).next_multiple_of(8_192)
}
