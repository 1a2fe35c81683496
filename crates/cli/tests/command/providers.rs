//! Each provider's wire format, and its ways of failing.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::support::*;

const KEY: &str = "sk-test-0123456789abcdef";
const PLAN: &str = r#"{"action":"metrics","metrics":["revenue"]}"#;

fn ask(provider: &str, url: &str) -> Value {
    let folder = Folder::sales();
    let model = ["--planner", "model", "--no-cross-check", "--provider", provider, "--endpoint", url, "--model", "m"];
    let answer = tieout_with_key(&[&["ask", "--data", folder.path()], &model[..], &["Total revenue"]].concat(), KEY);
    assert!(!answer.to_string().contains(&KEY[..10]), "the key is in {answer}");
    answer
}

/// The answer, and the one request that it took.
fn exchange(provider: &str, reply: Value) -> (Value, Seen) {
    let server = Server::start(move |_| (200, reply.clone()));
    let answer = ask(provider, &server.url);
    assert_eq!((&answer["status"], &answer["rows"]), (&json!("verified"), &json!([[590]])), "{answer}");
    let [seen] = server.seen().try_into().unwrap();
    assert_eq!(answer["requests"][0]["body"], seen.body);
    (answer, seen)
}

fn with(mut body: Value, field: &str, value: Value) -> Value {
    body[field] = value;
    body
}

fn failure(provider: &str, status: u16, body: Value) -> (Value, usize) {
    let server = Server::start(move |_| (status, body.clone()));
    let answer = ask(provider, &server.url);
    assert_eq!(answer["error"]["kind"], "model", "{answer}");
    (answer["error"]["message"].clone(), server.seen().len())
}

/// What OpenAI's and Anthropic's strict modes demand of every object.
fn assert_strict(schema: &Value) {
    assert!(schema.get("anyOf").is_none() && schema.get("maxItems").is_none(), "{schema}");
    if let Some(properties) = schema["properties"].as_object() {
        assert_eq!(schema["additionalProperties"], false);
        assert_eq!(schema["required"], json!(properties.keys().collect::<Vec<_>>()));
        properties.values().for_each(assert_strict);
    }
    schema.get("items").into_iter().for_each(assert_strict);
}

#[test]
fn openai_gets_a_strict_schema_with_the_valid_names_and_no_temperature() {
    let usage = json!({"prompt_tokens": 900, "completion_tokens": 20, "prompt_tokens_details": {"cached_tokens": 512}});
    let (answer, seen) = exchange("openai", with(completion(PLAN), "usage", usage));
    assert_eq!(answer["tokens"], json!({"input": 900, "cached": 512, "output": 20}));
    assert_eq!(seen.path, "/v1/chat/completions");
    assert_eq!(seen.headers["authorization"], format!("Bearer {KEY}"));
    let body = seen.json();
    assert_eq!(body["max_completion_tokens"], 8000);
    assert!(["max_tokens", "temperature", "stream"].iter().all(|field| body.get(field).is_none()));
    let schema = &body["response_format"]["json_schema"]["schema"];
    assert_strict(schema);
    assert_eq!(schema["properties"]["metrics"]["items"]["enum"], json!(["revenue", "sale_count"]));
}

#[test]
fn a_reply_with_every_field_of_the_strict_schema_is_read() {
    let reply = json!({
        "action": "metrics", "metrics": ["revenue"], "by": [], "grain": "", "period": "", "filters": [], "thresholds": [],
        "rank": "", "limit": 0, "share": false, "compare": "", "steps": "", "sql": "", "assumptions": [], "summary": "",
        "table": "", "column": "", "record": "", "value": "", "message": "", "choices": [],
    });
    let (_, seen) = exchange("openai", completion(&reply.to_string()));
    let fields: Vec<_> = reply.as_object().unwrap().keys().collect();
    assert_eq!(seen.json()["response_format"]["json_schema"]["schema"]["required"], json!(fields));
}

#[test]
fn anthropic_gets_messages_with_a_cached_system_block() {
    let reply = json!({
        "content": [{"type": "thinking", "thinking": "{\"action\":\"decline\"}"}, {"type": "text", "text": PLAN}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 30, "cache_creation_input_tokens": 5, "cache_read_input_tokens": 800, "output_tokens": 9},
    });
    let (answer, seen) = exchange("anthropic", reply);
    assert_eq!(answer["tokens"], json!({"input": 835, "cached": 800, "output": 9}));
    assert_eq!((seen.path.as_str(), seen.headers["x-api-key"].as_str()), ("/v1/messages", KEY));
    assert_eq!(seen.headers["anthropic-dangerous-direct-browser-access"], "true");
    assert!(!seen.headers.contains_key("authorization"));
    let body = seen.json();
    assert_eq!(body["system"][0]["cache_control"]["type"], "ephemeral");
    assert_eq!((&body["messages"][0]["role"], body.get("temperature")), (&json!("user"), None));
    assert_strict(&body["output_config"]["format"]["schema"]);
}

#[test]
fn ollama_gets_room_for_the_prompt_and_may_not_truncate_it() {
    let reply =
        json!({"message": {"content": PLAN}, "done_reason": "stop", "prompt_eval_count": 700, "eval_count": 12});
    let (answer, seen) = exchange("ollama", reply);
    assert_eq!(answer["tokens"], json!({"input": 700, "cached": 0, "output": 12}));
    assert_eq!(seen.path, "/api/chat");
    let body = seen.json();
    assert!(["stream", "truncate", "shift", "think"].iter().all(|field| body[field] == false));
    assert_eq!(body["options"], json!({"temperature": 0, "num_predict": 2000, "num_ctx": 8192}));
    assert_eq!(body["format"]["anyOf"][0]["required"], json!(["action", "metrics"]));
}

#[test]
fn servers_that_copy_openai_each_get_what_they_take() {
    let usage = json!({"prompt_tokens": 50, "prompt_cache_hit_tokens": 40});
    let (answer, seen) = exchange("deepseek", with(completion(PLAN), "usage", usage));
    assert_eq!(
        (&answer["tokens"]["cached"], &seen.json()["response_format"]),
        (&json!(40), &json!({"type": "json_object"}))
    );

    let body = exchange("gemini", completion(PLAN)).1.json();
    let fields: Vec<_> = body.as_object().unwrap().keys().collect();
    assert_eq!(fields, ["model", "messages", "max_tokens", "response_format"]);

    assert_eq!(exchange("openrouter", completion(PLAN)).1.json()["provider"]["require_parameters"], true);
    assert_eq!(exchange("lmstudio", completion(PLAN)).1.json()["response_format"]["type"], "json_schema");

    let (answer, seen) = exchange("llamacpp", with(completion(PLAN), "timings", json!({"cache_n": 33})));
    assert_eq!(answer["tokens"]["cached"], 33);
    assert_eq!(seen.json()["chat_template_kwargs"]["enable_thinking"], false);
}

#[test]
fn reasoning_fences_and_chatter_around_the_reply_are_skipped() {
    let decoy = r#"{"action":"decline"}"#;
    for content in [
        format!("<think>Perhaps {decoy}?</think>\n{PLAN}"),
        format!("Perhaps {decoy}?</think>{PLAN}"),
        format!("Sure {{here}} it is:\n```json\n{PLAN}\n```\nEnjoy!"),
    ] {
        exchange("compatible", completion(&content));
    }
}

#[test]
fn a_server_without_structured_output_is_asked_more_loosely() {
    let server = Server::start(|seen| match seen.json().get("response_format") {
        Some(_) => (400, json!({"error": {"message": "This response_format type is unavailable now"}})),
        None => (200, completion(PLAN)),
    });
    assert_eq!(ask("compatible", &server.url)["status"], "verified");
    let formats: Vec<_> = server.seen().iter().map(|seen| seen.json()["response_format"]["type"].clone()).collect();
    assert_eq!(formats, [json!("json_schema"), json!("json_object"), Value::Null]);
}

#[test]
fn a_passing_fault_is_retried_even_inside_a_200() {
    for (status, code) in [(429, json!("rate_limit_exceeded")), (503, Value::Null), (200, json!(502))] {
        let has_failed = AtomicBool::new(false);
        let server = Server::start(move |_| match has_failed.swap(true, Ordering::Relaxed) {
            false => (status, json!({"error": {"code": code, "message": "Try later"}})),
            true => (200, completion(PLAN)),
        });
        assert_eq!(ask("openrouter", &server.url)["status"], "verified");
        assert_eq!(server.seen().len(), 2);
    }
}

#[test]
fn lasting_failures_name_their_cause_and_are_not_retried() {
    let error = |message: &str| json!({"error": {"message": message}});
    let cut = json!({"choices": [{"message": {"content": null}, "finish_reason": "length"}]});
    let refusal = json!({"choices": [{"message": {"content": null, "refusal": "No."}, "finish_reason": "stop"}]});
    for (provider, status, body, cause) in [
        ("openai", 401, error("Incorrect API key provided: sk-test-01********cdef"), "rejected the key"),
        ("gemini", 400, json!([error("API key not valid")]), "rejected the key"),
        ("openai", 429, json!({"error": {"code": "insufficient_quota"}}), "no credit"),
        ("deepseek", 402, error("Insufficient Balance"), "no credit"),
        ("anthropic", 401, error("CORS requests are not allowed for this Organization"), "from a browser"),
        ("llamacpp", 400, json!({"error": {"type": "exceed_context_size_error"}}), "context"),
        ("ollama", 400, json!({"error": "the input length exceeds the context length"}), "context"),
        ("lmstudio", 200, json!({"error": "Unexpected endpoint or method."}), "/v1"),
        ("compatible", 200, json!("<html>"), "/v1"),
        ("compatible", 403, error(&format!("{KEY} is not welcome")), "[key] is not welcome"),
        ("openai", 200, cut, "token cap"),
        ("anthropic", 200, json!({"content": [], "stop_reason": "max_tokens"}), "token cap"),
        ("ollama", 200, json!({"message": {"content": "{\"action\":"}, "done_reason": "length"}), "token cap"),
        ("openai", 200, refusal, "refused"),
        ("anthropic", 400, error("This API key requires the anthropic-workspace-id header"), "several workspaces"),
        ("compatible", 400, error("See the docs for more information"), "more information"),
        ("compatible", 404, error("No such route"), "No such route"),
        ("compatible", 308, Value::Null, "redirects"),
    ] {
        let (message, requests) = failure(provider, status, body);
        assert_has(&message, cause);
        assert_eq!(requests, 1, "{message}");
    }
}

#[test]
fn an_unknown_model_is_answered_with_those_on_offer() {
    let server = Server::start(|seen| match seen.path.as_str() {
        "/api/tags" => (200, json!({"models": [{"name": "small:latest"}, {"name": "large:latest"}]})),
        _ => (404, json!({"error": "model 'm' not found"})),
    });
    let message = &ask("ollama", &server.origin)["error"]["message"];
    assert_has(message, "misspelt or retired");
    assert_has(message, "large:latest, small:latest");
}

#[test]
fn a_redirect_is_not_followed() {
    let server = Server::with_headers(&["Location: /elsewhere"], |_| (307, Value::Null));
    assert_eq!(ask("compatible", &server.url)["error"]["kind"], "model");
    assert_eq!(server.seen().len(), 1);
}

#[test]
fn an_endpoint_that_hangs_is_given_up_on() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1", silent.local_addr().unwrap());
    let model = ["--planner", "model", "--endpoint", &url, "--model", "m", "--model-timeout", "1", "Total revenue"];
    assert_has(&Folder::sales().run("ask", &model)["error"]["message"], "did not answer in 1 seconds");
}

#[test]
fn an_address_that_holds_a_secret_is_refused_without_being_quoted() {
    for url in [format!("http://user:{KEY}@127.0.0.1/v1"), format!("http://127.0.0.1/v1?key={KEY}")] {
        assert_has(&ask("compatible", &url)["error"]["message"], "password or a query");
    }
}

#[test]
fn a_token_cap_that_is_turned_down_is_renamed_or_lowered() {
    for (refusal, field, cap) in [
        ("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", "max_completion_tokens", 8000),
        (
            "The maximum context length is 8192 tokens (900 in the messages, 8000 in the completion).",
            "max_tokens",
            2000,
        ),
    ] {
        let server = Server::start(move |seen| match seen.json()[field] == cap {
            true => (200, completion(PLAN)),
            false => (400, json!({"error": {"message": refusal}})),
        });
        assert_eq!(ask("compatible", &server.url)["status"], "verified");
        assert_eq!(failure("compatible", 400, json!({"error": {"message": refusal}})).1, 2);
    }
}

#[test]
fn a_404_about_the_model_is_not_blamed_on_the_address() {
    for error in [json!({"message": "No endpoints found for m."}), json!({"code": "DeploymentNotFound"})] {
        assert_has(&failure("compatible", 404, json!({"error": error})).0, "no model named");
    }
}

#[test]
fn a_schema_that_could_not_be_enforced_is_dropped() {
    let server = Server::start(|seen| match seen.json().get("output_config") {
        Some(_) => (200, json!({"content": [], "stop_reason": "schema_enforcement_failed"})),
        None => (200, json!({"content": [{"type": "text", "text": PLAN}], "stop_reason": "end_turn"})),
    });
    assert_eq!(ask("anthropic", &server.url)["status"], "verified");
}

#[test]
fn reasoning_models_and_gemini_get_what_they_can_answer() {
    exchange("lmstudio", json!({"choices": [{"message": {"content": "", "reasoning_content": PLAN}}]}));
    assert!(!exchange("gemini", completion(PLAN)).1.body.contains(r#""enum":["","#));

    let server = Server::start(|_| (200, json!({"message": {"content": PLAN}})));
    let model = ["--planner", "model", "--provider", "ollama", "--endpoint", &server.origin, "--model", "gpt-oss:20b"];
    Folder::sales().run("ask", &[&model[..], &["Total revenue"]].concat());
    assert_eq!(server.seen()[0].json()["think"], "low");
}

#[test]
fn a_short_key_that_is_echoed_is_hidden_and_an_ordinary_word_still_works_as_one() {
    let folder = Folder::sales();
    let ask = |server: &Server, key| {
        let model = ["--planner", "model", "--endpoint", &server.url, "--model", "m", "Total revenue"];
        tieout_with_key(&[&["ask", "--data", folder.path()], &model[..]].concat(), key)
    };
    let echo = Server::always(json!({"action": "sql", "sql": TOTAL, "assumptions": ["You sent hunter."]}));
    for server in [&echo, &Server::start(|_| (403, json!({"error": "hunter is not welcome"})))] {
        let answer = ask(server, "hunter").to_string();
        assert!(answer.contains("[key]") && !answer.contains("hunter"), "{answer}");
    }
    assert_eq!(ask(&echo, "sales")["status"], "verified");
}
