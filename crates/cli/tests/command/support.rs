//! A small workspace on disk, a scripted endpoint, and a way to run the command.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

pub const SALES: &str = "\
id,day,client,region,amount,tax_code
1,2026-01-01,Café Nord,North,100,T-901
2,2026-01-20,Birch Hall,South,250,T-902
3,2026-01-31,Birch Lodge,South,50,T-903
4,2026-02-01,Café Nord,North,120,T-901
5,2026-02-14,Birch Hall,South,30,T-902
6,2026-02-28,Birch Lodge,South,40,T-903
";

pub const DEFINITIONS: &str = "\
version: 1
# The owner's private remark.
as_of: 2026-03-10
currency: EUR
tables:
  sales: {key: [id], time: day, allow: [id, day, client, region, amount], editable: [amount]}
dimensions:
  client: {column: sales.client}
  region: {column: sales.region}
metrics:
  revenue: {table: sales, sql: sum(amount), format: currency, min: 0}
  sale_count: {table: sales, sql: count(*), format: integer}
";

pub const TOTAL: &str = "SELECT SUM(amount) AS revenue FROM sales";

pub struct Folder(pub PathBuf);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let name = format!("tieout-{}-{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        let folder = Self(std::env::temp_dir().join(name));
        std::fs::create_dir_all(&folder.0).unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.0.join(name), text).unwrap());
        folder
    }

    pub fn sales() -> Self {
        Self::with(&[("sales.csv", SALES), ("semantic.yaml", DEFINITIONS)])
    }

    pub fn path(&self) -> &str {
        self.0.to_str().unwrap()
    }

    pub fn run(&self, command: &str, arguments: &[&str]) -> Value {
        tieout(&[&[command, "--data", self.path()], arguments].concat())
    }

    pub fn ask_model(&self, server: &Server, question: &str) -> Value {
        self.run("ask", &["--planner", "model", "--endpoint", &server.url, "--model", "scripted", question])
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.0);
    }
}

pub fn run(arguments: &[&str], key: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tieout"))
        .args(arguments)
        .env("TIEOUT_API_KEY", key)
        .env("LC_ALL", "C")
        .output()
        .unwrap()
}

pub fn tieout(arguments: &[&str]) -> Value {
    tieout_with_key(arguments, "")
}

/// Also holds the command to its contract: one JSON object, and exit 1 exactly when that is an error.
pub fn tieout_with_key(arguments: &[&str], key: &str) -> Value {
    let output = run(&[&["--json"], arguments].concat(), key);
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("not JSON: {output:?}"));
    assert_eq!(output.status.code(), Some(i32::from(printed.get("error").is_some())), "{printed}");
    printed
}

#[track_caller]
pub fn assert_has(value: &Value, part: &str) {
    assert!(value.as_str().is_some_and(|text| text.contains(part)), "no {part:?} in {value}");
}

pub fn check<'a>(answer: &'a Value, name: &str) -> &'a Value {
    let checks = answer["checks"].as_array().unwrap_or_else(|| panic!("no checks in {answer}"));
    checks.iter().find(|check| check["name"] == name).unwrap_or_else(|| panic!("no {name} in {answer}"))
}

#[derive(Debug, Clone)]
pub struct Seen {
    pub method: String,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Seen {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    pub fn is_second_query(&self) -> bool {
        self.body.contains("check another analyst's")
    }

    pub fn repairs(&self) -> usize {
        self.body.matches("That reply has faults").count()
    }
}

pub struct Server {
    pub origin: String,
    /// With `/v1`.
    pub url: String,
    server: Arc<tiny_http::Server>,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Server {
    pub fn start(reply: impl Fn(&Seen) -> (u16, Value) + Send + Sync + 'static) -> Self {
        Self::with_headers(&[], reply)
    }

    pub fn with_headers(
        headers: &'static [&'static str],
        reply: impl Fn(&Seen) -> (u16, Value) + Send + Sync + 'static,
    ) -> Self {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let origin = format!("http://{}", server.server_addr());
        let (seen, reply) = (Arc::new(Mutex::new(Vec::new())), Arc::new(reply));
        let (listener, record) = (server.clone(), seen.clone());
        std::thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                let pairs = request.headers().iter().map(|h| (h.field.to_string().to_lowercase(), h.value.to_string()));
                let (method, path) = (request.method().to_string(), request.url().to_owned());
                let mut seen = Seen { method, path, headers: pairs.collect(), body: String::new() };
                _ = request.as_reader().read_to_string(&mut seen.body);
                record.lock().unwrap().push(seen.clone());
                let reply = reply.clone();
                std::thread::spawn(move || {
                    let (status, body) = reply(&seen);
                    let mut response = tiny_http::Response::from_string(body.to_string()).with_status_code(status);
                    headers.iter().for_each(|header| response.add_header(header.parse::<tiny_http::Header>().unwrap()));
                    _ = request.respond(response);
                });
            }
        });
        Self { url: format!("{origin}/v1"), origin, server, seen }
    }

    /// A model whose reply is a function of the request.
    pub fn model(reply: impl Fn(&Seen) -> Value + Send + Sync + 'static) -> Self {
        Self::start(move |seen| (200, completion(&reply(seen).to_string())))
    }

    pub fn always(reply: Value) -> Self {
        Self::model(move |_| reply.clone())
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    /// The first request and its repairs.
    pub fn tries(&self) -> Vec<Seen> {
        self.seen().into_iter().filter(|seen| !seen.is_second_query()).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

pub fn completion(content: &str) -> Value {
    json!({"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}]})
}

pub fn sql(query: &str) -> Value {
    json!({"action": "sql", "sql": query})
}
