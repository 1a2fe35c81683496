//! OpenAI's chat completions, with what each server that copies it does differently.

use serde_json::{Value, json};
use tieout_types::endpoint::{ConnectionProblem, Endpoint, ModelError, Provider, Usage};
use tieout_types::message;

use super::{OutputFormat, RequestStyle, Wire, failure, system_and_turns, text_of};
use crate::{ModelOutput, Prompt};

pub(super) struct ChatCompletions;

impl Wire for ChatCompletions {
    fn chat_path(&self) -> &'static str {
        "/chat/completions"
    }

    fn models_path(&self) -> &'static str {
        "/models"
    }

    fn body(&self, endpoint: &Endpoint, prompt: &Prompt, style: RequestStyle) -> Value {
        let (provider, format) = (endpoint.provider, style.format);
        let mut body = json!({"model": endpoint.model, "messages": system_and_turns(prompt)});
        body[style.cap_field] = json!(style.cap);
        // Hosted reasoning models reject a temperature.
        if provider.is_local() {
            body["temperature"] = json!(0);
        }
        match provider {
            Provider::LlamaCpp => body["chat_template_kwargs"] = json!({"enable_thinking": false}),
            Provider::DeepSeek => body["thinking"] = json!({"type": "disabled"}),
            // Otherwise it may route to a host that silently ignores the schema.
            Provider::OpenRouter if format == OutputFormat::Schema => {
                body["provider"] = json!({"require_parameters": true})
            }
            _ => {}
        }
        match format {
            OutputFormat::Schema => {
                let mut schema = if provider.is_local() { prompt.shape.by_action() } else { prompt.shape.flat() };
                if provider == Provider::Gemini {
                    free_optional_choices(&mut schema);
                }
                let json_schema = json!({"name": "reply", "strict": true, "schema": schema});
                body["response_format"] = json!({"type": "json_schema", "json_schema": json_schema});
            }
            OutputFormat::Json => body["response_format"] = json!({"type": "json_object"}),
            OutputFormat::Plain => {}
        }
        body
    }

    fn completion(&self, body: &Value) -> Result<ModelOutput, ModelError> {
        let choice = &body["choices"][0];
        if !choice["message"].is_object() {
            return Err(failure::not_a_model_server());
        }
        let finish = choice["finish_reason"].as_str().unwrap_or_default();
        if choice["message"]["refusal"].as_str().is_some_and(|text| !text.is_empty()) || finish == "content_filter" {
            return Err(failure::model_refused());
        }
        if matches!(finish, "error" | "insufficient_system_resource" | "aborted") {
            return Err(ModelError::new(ConnectionProblem::Busy, message!("connection.broken_off")));
        }
        let mut text = text_of(&choice["message"]["content"]);
        // Under a schema, LM Studio takes a reasoning model's whole reply for its reasoning.
        let reasoning = text_of(&choice["message"]["reasoning_content"]);
        if text.trim().is_empty() && serde_json::from_str(&reasoning).is_ok_and(|reply: Value| reply.is_object()) {
            text = reasoning;
        }
        Ok(ModelOutput { text, cut: finish == "length" })
    }

    fn usage(&self, body: &Value) -> Usage {
        let usage = &body["usage"];
        let cached = [
            &usage["prompt_tokens_details"]["cached_tokens"],
            &usage["prompt_cache_hit_tokens"],
            &body["timings"]["cache_n"],
        ];
        Usage {
            input: super::count(&usage["prompt_tokens"]),
            cached: cached.into_iter().find_map(Value::as_u64).unwrap_or(0),
            output: super::count(&usage["completion_tokens"]),
        }
    }
}

/// Gemini takes no empty text in an enum, so a field that may be left empty becomes plain text.
fn free_optional_choices(schema: &mut Value) {
    let Some(fields) = schema.as_object_mut() else { return };
    fields.retain(|name, value| name != "enum" || value.as_array().is_none_or(|values| !values.contains(&json!(""))));
    fields.values_mut().for_each(free_optional_choices);
}
