//! Both halves in one thread, with a worker and a model that are scripted.

use std::cell::RefCell;
use std::future::pending;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use futures::executor::block_on;
use futures::future::{join, poll_fn};
use serde_json::json;
use tieout_bridge::{Analyst, Relay, messages};
use tieout_llm::Client;
use tieout_types::endpoint::{ApiKey, Endpoint, HttpRequest, HttpResponse, Transport, TransportError};
use tieout_types::{
    Answer, Ask, AskOptions, Catalog, Column, DataType, Failure, FailureKind, QueryResult, Request, Response, Rows,
    Schema, Stage, Status, Table, Value,
};

const DEFINITIONS: &str = "version: 1
metrics:
  weight: {table: parcels, sql: SUM(kilos)}
  parcel_count: {table: parcels, sql: COUNT(*)}
";
const UNREAD: &str = "Which parcels look odd?";

fn catalog() -> Catalog {
    tieout_bridge::link(Box::new(|name, arguments| tieout_bridge::serve(name, arguments, || 0)));
    let columns = vec![Column { name: "kilos".into(), data_type: DataType::Integer }];
    Catalog {
        schema: Schema { tables: vec![Table { name: "parcels".into(), columns, has_denied_columns: false }] },
        definitions: tieout_bridge::read_definitions(DEFINITIONS).unwrap(),
        drafted: false,
        as_of: "2026-03-01".parse().unwrap(),
    }
}

/// Lets other work run before it answers: more than a double holds for a sum, and 7 for a count.
struct SlowWorker;

#[async_trait::async_trait(?Send)]
impl Relay for SlowWorker {
    async fn relay(&self, request: &str) -> Result<String, Failure> {
        let mut has_waited = false;
        poll_fn(|context| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        let Request::Query(query) = messages::read_request(request)? else {
            return Ok(messages::write_reply(&Ok(Response::Found(Vec::new()))));
        };
        let figure = if query.sql.to_uppercase().contains("SUM") { i64::MAX } else { 7 };
        let columns = vec![Column { name: "figure".into(), data_type: DataType::Integer }];
        let rows = Rows { columns, rows: vec![vec![Value::Integer(figure)]], truncated: false };
        let result = QueryResult { rows, checks: Vec::new(), notes: Vec::new(), files: Vec::new() };
        Ok(messages::write_reply(&Ok(Response::Queried(result))))
    }
}

/// Is busy once, and then never answers.
#[derive(Default)]
struct StuckModel {
    requests: RefCell<Vec<HttpRequest>>,
    pauses: RefCell<Vec<Duration>>,
}

#[async_trait::async_trait(?Send)]
impl Transport for StuckModel {
    async fn send(&self, request: &HttpRequest) -> Result<HttpResponse, TransportError> {
        self.requests.borrow_mut().push(request.clone());
        let is_first = self.requests.borrow().len() == 1;
        if is_first { Ok(HttpResponse { status: 503, body: "{}".into() }) } else { pending().await }
    }

    async fn sleep(&self, duration: Duration) {
        self.pauses.borrow_mut().push(duration);
    }
}

fn analyst(catalog: &Catalog) -> Analyst<'_> {
    Analyst { catalog, worker: &SlowWorker, model: None, stage_began: &|_| (), options: AskOptions::default() }
}

fn figure(answer: &Answer) -> &Value {
    &answer.finding.as_ref().unwrap().rows.rows[0][0]
}

#[test]
fn questions_that_overlap_each_get_their_own_rows() {
    let catalog = catalog();
    let analyst = analyst(&catalog);
    let ask = |question: &str| analyst.ask_until(Ask::Typed(question.into()), json!(null), pending());
    let ((weight, _), (count, _)) = block_on(join(ask("weight"), ask("parcel count")));
    assert_eq!((figure(&weight), figure(&count)), (&Value::Integer(i64::MAX), &Value::Integer(7)));
}

#[test]
fn the_conversation_goes_on_from_its_stored_form_and_starts_anew_from_an_unknown_one() {
    let catalog = catalog();
    let ask = |stored| block_on(analyst(&catalog).ask_until(Ask::Typed("weight".into()), stored, pending()));
    let (first, stored) = ask(json!({"asked": "many"}));
    assert_eq!((first.id, ask(stored).0.id), (1, 2));
}

#[test]
fn a_stop_keeps_the_record_of_what_was_sent_and_the_key_goes_only_in_a_header() {
    let (catalog, model, stages) = (catalog(), Rc::new(StuckModel::default()), RefCell::new(Vec::new()));
    let key = ApiKey::new("secret-key-1").unwrap();
    let endpoint =
        Endpoint { base_url: "http://127.0.0.1:9/v1".into(), model: "any".into(), key, ..Endpoint::default() };
    let client = Client::new(endpoint, model.clone()).unwrap();
    let stage_began = |stage| stages.borrow_mut().push(stage);
    let analyst = Analyst { model: Some(&client), stage_began: &stage_began, ..analyst(&catalog) };
    let stop = poll_fn(|context| {
        context.waker().wake_by_ref();
        if model.requests.borrow().len() == 3 { Poll::Ready(()) } else { Poll::Pending }
    });
    let (answer, _) = block_on(analyst.ask_until(Ask::Typed(UNREAD.into()), json!(null), stop));
    // The query twice, and the second query while that was waiting.
    assert_eq!((answer.status, answer.exchanges.len()), (Status::Error(FailureKind::Stopped), 3));
    assert!(answer.exchanges[1].body.contains(UNREAD) && !json!(answer).to_string().contains("secret"));
    assert!(model.requests.borrow()[1].headers.iter().any(|(_, value)| value == "Bearer secret-key-1"));
    assert_eq!(*model.pauses.borrow(), [Duration::from_secs(1)]);
    assert_eq!(stages.borrow().last(), Some(&Stage::AskingModel));
}

#[test]
fn a_number_that_json_cannot_carry_is_a_fault_of_the_file() {
    catalog();
    let saved = "saved:\n  - question: heavy\n    plan: {metrics: [weight], thresholds: [{metric: weight, is: above, value: .inf}]}";
    let error = tieout_bridge::read_definitions(&format!("{DEFINITIONS}{saved}")).unwrap_err();
    assert_eq!(error.problems[0].path, ["saved", "0", "plan"]);
}
