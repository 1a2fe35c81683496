//! Before the first call about a schema, the user sees exactly what will be sent, and where.

use std::hash::{DefaultHasher, Hash, Hasher};

use leptos::prelude::*;
use serde_json::Value;
use tieout_analyst::Ask;
use tieout_catalog::Catalog;
use tieout_llm::{Endpoint, Exchange};

use super::Turn;
use super::composer::INPUT;
use crate::app::app;
use crate::browser::focus;
use crate::model::host_of;
use crate::widgets::button;

/// Changes whenever a model would be told something new about the workspace, or another party would be told.
pub fn digest(endpoint: &Endpoint, catalog: &Catalog) -> String {
    let definitions = (!catalog.drafted).then_some(&catalog.definitions);
    let mut hasher = DefaultHasher::new();
    serde_json::to_string(&(&endpoint.base_url, &catalog.schema, definitions)).unwrap_or_default().hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

pub fn consent_card(turn: Turn, request: &Exchange, approval: String) -> AnyView {
    let host = host_of(&request.url);
    let declined = turn.clone();
    let send = move || {
        app().record.write().approved = Some(approval.clone());
        turn.start(Ask::Typed(turn.question.clone()));
        focus(INPUT);
    };
    let decline = move || {
        declined.give_up(t!("Nothing was sent.", "未发送任何内容。"));
        focus(INPUT);
    };
    view! {
        <section class="consent card stack">
            <h3>{t!("Send this question to {host}?", "要把这个问题发送到 {host} 吗？")}</h3>
            <p>
                {t!(
                    "Your model gets the question, the names and types of your columns, and any definitions that you \
                     have accepted. It gets no row and no result. You are asked again when those or the endpoint change.",
                    "模型会收到问题、各列的名称和类型，以及你已接受的定义，不会收到任何一行数据或结果。这些内容或端点变化时，会再次询问你。"
                )}
            </p>
            {request_view(request)}
            <div class="row">
                {button("primary", t!("Send", "发送"), send)} {button("", t!("Don't send", "不发送"), decline)}
            </div>
        </section>
    }
    .into_any()
}

/// The messages as a person can read them, and the request byte for byte.
pub fn request_view(request: &Exchange) -> AnyView {
    let mut messages = Vec::new();
    collect_messages(&serde_json::from_str(&request.body).unwrap_or_default(), &mut messages);
    view! {
        <pre tabindex="0">{messages.join("\n\n")}</pre>
        <details>
            <summary class="hint">{t!("The exact request", "完整请求")}</summary>
            <pre tabindex="0">{format!("POST {}\n\n{}", request.url, request.body)}</pre>
        </details>
    }
    .into_any()
}

fn collect_messages(value: &Value, messages: &mut Vec<String>) {
    match value {
        Value::String(text) => messages.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| collect_messages(item, messages)),
        _ => ["system", "messages", "content", "text"]
            .into_iter()
            .filter_map(|field| value.get(field))
            .for_each(|inner| collect_messages(inner, messages)),
    }
}
