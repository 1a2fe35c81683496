//! The engine's half of a job: it runs until it needs something, and is then put aside.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use serde::Deserialize;
use tieout_analyst::{Analyst, Conversation, ProgressObserver};
use tieout_llm::Client;
use tieout_types::Stage;
use tieout_types::endpoint::{ApiKey, Endpoint};

use crate::job::{FORGET, Input, Job, Progress, RESUME, START, Task};
use crate::needs::{self, Page};
use crate::{decode, encode};

thread_local! {
    static JOBS: RefCell<BTreeMap<u64, LocalBoxFuture<'static, String>>> = RefCell::default();
    /// Kept between jobs, since it learns what the endpoint accepts.
    static CLIENT: RefCell<Option<Rc<Client>>> = RefCell::default();
    // Jobs run one at a time, so these two belong to the one that is being resumed.
    static IS_STOPPED: Cell<bool> = Cell::default();
    static STAGE_BEGUN: Cell<Option<Stage>> = Cell::default();
}

pub fn serve(name: &str, arguments: &str, clock: fn() -> u64) -> String {
    JOBS.with_borrow_mut(|jobs| match name {
        START => {
            let id = jobs.last_key_value().map_or(0, |(id, _)| id + 1);
            jobs.insert(id, run(decode(arguments), Clock(clock)).boxed_local());
            encode(&id)
        }
        RESUME => {
            let (id, input): (u64, Input) = decode(arguments);
            IS_STOPPED.set(matches!(input, Input::Stop));
            if let Input::Reply(ticket, reply) = input {
                needs::deliver(ticket, reply);
            }
            let result = jobs.get_mut(&id).expect("a job is kept until it is forgotten").now_or_never();
            let waits = Progress::Waits {
                new_needs: needs::take_new(),
                awaited: needs::awaited(),
                stage_begun: STAGE_BEGUN.take(),
            };
            encode(&result.map_or(waits, Progress::Done))
        }
        FORGET => {
            jobs.remove(&decode(arguments));
            encode(&())
        }
        _ => unreachable!("the page has no call named {name}"),
    })
}

async fn run(Job { task, catalog, options, endpoint, key }: Job<'static>, clock: Clock) -> String {
    let key = key.and_then(|key| ApiKey::new(&key).ok().flatten());
    let client = endpoint.and_then(|endpoint| client_of(Endpoint { key, ..endpoint }));
    let analyst = Analyst { catalog: &catalog, worker: &Page, model: client.as_deref(), observer: &clock, options };
    match task {
        Task::Ask(ask, stored) => {
            let mut conversation = Conversation::deserialize(stored).unwrap_or_default();
            let stop = poll_fn(|_| if IS_STOPPED.get() { Poll::Ready(()) } else { Poll::Pending });
            let answer = analyst.ask_until(*ask, &mut conversation, stop).await;
            encode(&(answer, conversation))
        }
        Task::Evaluate(question) => encode(&tieout_analyst::evaluate(&analyst, &question).await),
        Task::CompleteValues(text) => encode(&tieout_reader::complete_values(&text, &catalog, &Page).await),
    }
}

fn client_of(endpoint: Endpoint) -> Option<Rc<Client>> {
    CLIENT.with_borrow_mut(|client| {
        if client.as_ref().is_none_or(|client| *client.endpoint() != endpoint) {
            *client = Client::new(endpoint, Rc::new(Page)).ok().map(Rc::new);
        }
        client.clone()
    })
}

struct Clock(fn() -> u64);

impl ProgressObserver for Clock {
    fn milliseconds(&self) -> u64 {
        self.0()
    }

    fn stage_began(&self, stage: Stage) {
        STAGE_BEGUN.set(Some(stage));
    }
}
