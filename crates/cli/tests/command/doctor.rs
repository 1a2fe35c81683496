//! `tieout doctor` tells the causes apart, and gives the fix.

use serde_json::{Value, json};

use crate::support::*;

const OPEN: &[&str] = &["Access-Control-Allow-Origin: *", "Access-Control-Allow-Headers: authorization,content-type"];

fn provider(seen: &Seen) -> (u16, Value) {
    let models = json!({"data": [{"id": "new"}, {"id": "old", "shutdown_date": "2020-01-14"}]});
    match seen.method.as_str() {
        "OPTIONS" => (204, Value::Null),
        _ if seen.headers.get("authorization").is_none_or(|key| key != "Bearer good") => (401, json!({"error": "no"})),
        "GET" => (200, models),
        _ if seen.json()["model"] == "new" => (200, completion(&sql("SELECT 1").to_string())),
        _ => (404, json!({"error": {"code": "model_not_found", "message": "The model does not exist"}})),
    }
}

fn doctor(url: &str, key: &str, more: &[&str]) -> Value {
    tieout_with_key(&[&["doctor", "--endpoint", url], more].concat(), key)
}

#[test]
fn a_working_endpoint_is_connected_from_a_page_too() {
    let server = Server::with_headers(OPEN, provider);
    let found = doctor(&server.url, "good", &["--model", "new", "--page", "https://tieout.example/app/"]);
    assert_has(&found["message"], "Connected");
    assert_eq!(found["models"], json!(["new", "old"]));
}

#[test]
fn keys_and_models_are_told_apart() {
    let server = Server::start(provider);
    for (key, model, kind, advice) in [
        ("", "new", "key", "none was given"),
        ("bad", "new", "key", "rejected the key"),
        ("good", "nwe", "missing_model", "Choose one of: new, old."),
        ("good", "old", "missing_model", "retired on 2020-01-14. Choose one of: new."),
    ] {
        let error = &doctor(&server.url, key, &["--model", model])["error"];
        assert_eq!(error["kind"], kind);
        assert_has(&error["message"], advice);
    }
}

#[test]
fn cors_is_answered_with_the_value_for_this_page() {
    let server = Server::start(|_| (200, json!({"models": []})));
    let error =
        &doctor(&server.origin, "", &["--provider", "ollama", "--page", "https://tieout.example/app/"])["error"];
    assert_eq!(error["kind"], "cors");
    assert_has(&error["message"], "OLLAMA_ORIGINS=https://tieout.example ");
}

#[test]
fn a_dead_server_is_not_blamed_on_cors() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let found = doctor(&format!("http://{closed}"), "", &["--provider", "ollama", "--page", "https://tieout.example"]);
    assert_eq!(found["error"]["kind"], "unreachable");
    assert_has(&found["error"]["message"], "ollama serve");
    let found = doctor(&format!("http://{closed}"), "", &["--page", "http://tieout.example"]);
    assert_has(&found["error"]["message"], "over https");
}

#[test]
fn an_empty_or_senseless_reply_is_no_connection() {
    for reply in ["", "Hello!", "{}"] {
        let server = Server::start(move |seen| match seen.method.as_str() {
            "GET" => (200, json!({"data": [{"id": "m"}]})),
            _ => (200, completion(reply)),
        });
        assert_has(&doctor(&server.url, "", &["--model", "m"])["error"]["message"], "not with the JSON");
    }
}

#[test]
fn each_providers_word_for_retirement_is_read() {
    for (field, day) in [("retires_at", "2020-01-14T00:00:00Z"), ("expiration_date", "2020-01-14")] {
        let server = Server::start(move |_| (200, json!({"data": [{"id": "m", field: day}]})));
        assert_has(&doctor(&server.url, "", &["--model", "m"])["error"]["message"], "retired on 2020-01-14");
    }
}
