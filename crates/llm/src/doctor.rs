//! Finds out why an endpoint does not work. A browser reports a dead server, CORS and mixed content all alike.

use chrono::NaiveDate;
use tieout_types::endpoint::{ConnectionProblem, ModelError, Provider};

use crate::client::offer;
use crate::{Client, Exchanges, OfferedModel, Prompt};

#[derive(Debug, Clone, PartialEq)]
pub struct Diagnosis {
    /// `None` when the endpoint works.
    pub problem: Option<ConnectionProblem>,
    /// What was found and, if anything is wrong, the exact fix.
    pub message: String,
    pub models: Vec<OfferedModel>,
}

/// Lists the models, then asks the chosen one for a word. Nothing about any workspace is sent.
///
/// `page` is the origin of the page that calls the endpoint, if one does.
pub async fn doctor(client: &Client, page: Option<&str>, today: NaiveDate) -> Diagnosis {
    let listed = client.models().await;
    let models = listed.clone().unwrap_or_default();
    match examine(client, listed, page, today).await {
        Ok(message) => Diagnosis { problem: None, message, models },
        Err(error) => Diagnosis { problem: Some(error.problem), message: error.message, models },
    }
}

async fn examine(
    client: &Client,
    listed: Result<Vec<OfferedModel>, ModelError>,
    page: Option<&str>,
    today: NaiveDate,
) -> Result<String, ModelError> {
    let name = client.endpoint().model.as_str();
    let models = match listed {
        Ok(models) => models,
        Err(error) if error.problem == ConnectionProblem::Unreachable => {
            return Err(why_unreachable(client, page).await);
        }
        // Some gateways serve completions and no list.
        Err(error) if error.problem == ConnectionProblem::Address && !name.is_empty() => Vec::new(),
        Err(error) => return Err(error),
    };
    if name.is_empty() {
        return Err(ModelError::new(
            ConnectionProblem::MissingModel,
            format!("The endpoint answers. {}", offer(&models)),
        ));
    }
    let retires = models.iter().find(|model| model.name == name).and_then(|model| model.retires);
    if let Some(day) = retires.filter(|day| *day <= today) {
        let current: Vec<_> = models.into_iter().filter(|model| model.retires.is_none_or(|day| day > today)).collect();
        let message = format!("\"{name}\" was retired on {day}. {}", offer(&current));
        return Err(ModelError::new(ConnectionProblem::MissingModel, message));
    }
    // A name that is not listed may be an alias, so only the call decides.
    match client.complete(&Prompt::greeting(), &Exchanges::default()).await {
        Err(error) if error.problem == ConnectionProblem::Unreachable && page.is_some() => Err(ModelError::new(
            ConnectionProblem::Cors,
            "The endpoint lists its models, but the browser may not read its replies. Some providers hide a billing or \
             model error this way: check the account's credit and the model's name, or run `tieout doctor`.",
        )),
        Err(error) => Err(error),
        Ok(_) => Ok(match retires {
            Some(day) => format!("Connected: \"{name}\" answers. Its provider retires it on {day}."),
            None => format!("Connected: \"{name}\" answers."),
        }),
    }
}

async fn why_unreachable(client: &Client, page: Option<&str>) -> ModelError {
    let endpoint = client.endpoint();
    let origin = endpoint.origin().unwrap_or_default();
    let downgrades = page.is_some_and(|page| page.starts_with("https:")) && origin.starts_with("http:");
    if downgrades && !endpoint.is_loopback() {
        let message = format!(
            "Browsers do not let an https page call {origin}, which is plain http. \
             Serve the model over https, or run it on this computer and use localhost."
        );
        return ModelError::new(ConnectionProblem::MixedContent, message);
    }
    if let Some(page) = page
        && client.is_up().await
    {
        let fix = cors_fix(endpoint.provider, page);
        return ModelError::new(
            ConnectionProblem::Cors,
            format!("{origin} is running, but shuts this page out (CORS). {fix}"),
        );
    }
    let start = match endpoint.provider {
        Provider::Ollama => "Start it with `ollama serve`",
        Provider::LlamaCpp => "Start `llama-server`",
        Provider::LmStudio => "Start it with `lms server start --cors`",
        _ if endpoint.is_loopback() => "Start the server",
        _ => "Check your network",
    };
    let permission = match downgrades {
        true => " If it is running, allow this page to reach your computer when the browser asks. Safari never does.",
        false => "",
    };
    let message = format!("Nothing answers at {origin}. {start}, and check the address and its port.{permission}");
    ModelError::new(ConnectionProblem::Unreachable, message)
}

fn cors_fix(provider: Provider, page: &str) -> String {
    match provider {
        Provider::Ollama => format!("Set OLLAMA_ORIGINS={page} and restart Ollama."),
        Provider::LlamaCpp => format!("Restart llama-server with --cors-origins {page}."),
        Provider::LmStudio => "Turn on \"Enable CORS\" in LM Studio, or run `lms server start --cors`.".to_owned(),
        Provider::Compatible => format!(
            "Have it send Access-Control-Allow-Origin: {page} and allow the Authorization and Content-Type headers. \
             For Ollama, set OLLAMA_ORIGINS={page}."
        ),
        _ => "Check the key, since some providers hide its rejection this way, or run `tieout doctor`.".to_owned(),
    }
}
