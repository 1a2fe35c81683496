//! Turns each provider's way of failing into a problem that the user can act on.

use serde_json::Value;
use tieout_types::endpoint::{ConnectionProblem, Endpoint, HttpResponse, ModelError};
use tieout_types::message;

const LONGEST_QUOTE: usize = 300;
const WORKSPACE_HEADER: &str = "anthropic-workspace-id";

/// The body, unless it or the status reports an error. Several providers put one inside a 200.
pub(crate) fn read_body(endpoint: &Endpoint, response: &HttpResponse) -> Result<Value, ModelError> {
    let body = match serde_json::from_str(&response.body).unwrap_or(Value::Null) {
        Value::Array(mut items) if !items.is_empty() => items.swap_remove(0),
        body => body,
    };
    let error = [&body["error"], &body["choices"][0]["error"]].into_iter().find(|error| !error.is_null());
    let succeeded = (200..300).contains(&response.status);
    match error {
        None if succeeded && body.is_object() => Ok(body),
        None if succeeded => Err(not_a_model_server()),
        _ => {
            let error = error.unwrap_or(&body);
            let inner_status = error["code"].as_u64().filter(|_| succeeded);
            Err(explain(endpoint, inner_status.unwrap_or(response.status.into()), error))
        }
    }
}

fn explain(endpoint: &Endpoint, status: u64, error: &Value) -> ModelError {
    let said = error.to_string().to_lowercase();
    let problem = classify(status, &said);
    let model = &endpoint.model;
    let advice = match problem {
        // The provider's own words are left out, since they may quote part of the key.
        ConnectionProblem::Key if endpoint.key.is_none() => {
            return ModelError::new(problem, message!("connection.key_missing"));
        }
        ConnectionProblem::Key => {
            return ModelError::new(problem, message!("connection.key_rejected"));
        }
        ConnectionProblem::Address if (300..400).contains(&status) => message!("connection.redirected"),
        ConnectionProblem::Address => not_a_model_server().message,
        ConnectionProblem::Rejected if said.contains(WORKSPACE_HEADER) => message!("connection.key_of_many_workspaces"),
        ConnectionProblem::Cors => {
            message!("connection.not_from_browser")
        }
        ConnectionProblem::Credit => message!("connection.no_credit"),
        ConnectionProblem::MissingModel => {
            message!("connection.unknown_model", model)
        }
        ConnectionProblem::ContextTooSmall => {
            message!("connection.context_too_small")
        }
        ConnectionProblem::Busy => message!("connection.busy", status),
        _ => message!("connection.rejected", status),
    };
    match error["message"].as_str().or(error.as_str()).or(error["detail"].as_str()) {
        Some(said) => {
            let said = endpoint.key.as_ref().map_or_else(|| said.to_owned(), |key| key.hidden_in(said));
            let said: String = said.chars().take(LONGEST_QUOTE).collect();
            ModelError::new(problem, message!("connection.quoted", advice, said))
        }
        None => ModelError::new(problem, advice),
    }
}

fn classify(status: u64, said: &str) -> ConnectionProblem {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
    let absent = ["not found", "not_found", "not exist", "not a valid", "unknown model", "retired", "deprecated"];
    match status {
        401 if says(&["cors requests"]) => ConnectionProblem::Cors,
        401 => ConnectionProblem::Key,
        402 => ConnectionProblem::Credit,
        _ if says(&["insufficient_quota", "credit_balance", "credit balance", "usage limit"]) => {
            ConnectionProblem::Credit
        }
        400 if says(&[WORKSPACE_HEADER]) => ConnectionProblem::Rejected,
        200 | 400 | 403 if says(&["api key", "api_key"]) => ConnectionProblem::Key,
        408 | 429 => ConnectionProblem::Busy,
        _ if says(&["context length", "context_length", "context size", "context_size", "prompt is too long"]) => {
            ConnectionProblem::ContextTooSmall
        }
        413 => ConnectionProblem::ContextTooSmall,
        400 | 404 | 422 | 500 | 501
            if said.split(|c: char| !c.is_alphabetic()).any(|word| word == "format")
                || says(&["schema", "grammar", "output_config", "requested parameters"]) =>
        {
            ConnectionProblem::Format
        }
        500.. => ConnectionProblem::Busy,
        _ if says(&["model"]) && says(&absent) => ConnectionProblem::MissingModel,
        404 if says(&["no endpoints", "deploymentnotfound"]) => ConnectionProblem::MissingModel,
        300..400 | 404 | 405 => ConnectionProblem::Address,
        200 if says(&["unexpected endpoint"]) => ConnectionProblem::Address,
        _ => ConnectionProblem::Rejected,
    }
}

pub(crate) fn not_a_model_server() -> ModelError {
    let message = message!("connection.not_a_model_server");
    ModelError::new(ConnectionProblem::Address, message)
}

pub(super) fn model_refused() -> ModelError {
    ModelError::new(ConnectionProblem::Rejected, message!("connection.question_refused"))
}
