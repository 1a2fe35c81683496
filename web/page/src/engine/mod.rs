//! The page's side of the worker. The worker is disposable: what it holds follows from a workspace's `Sources`, so a
//! new one can always be brought to the same state.

mod thread;

use std::cell::RefCell;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use leptos::prelude::*;
use tieout_bridge::Relay;
use tieout_bridge::messages::{read_reply, write_request};
use tieout_types::{Definitions, Failure, FailureKind, Request, Response, Setup, Worker};
use tokio::sync::Mutex;
use web_sys::Blob;

use self::thread::Thread;
use crate::browser::today;
use crate::release::{self, Program};
use crate::workspace::{Sources, Step};

/// Reading a large file may take longer than a query may.
const LOAD_LIMIT: Duration = Duration::from_secs(600);

type Download = Shared<LocalBoxFuture<'static, Result<Program, String>>>;

pub struct Engine {
    /// The share of the engine that has been downloaded.
    pub downloaded: RwSignal<f64>,
    program: RefCell<Option<Download>>,
    wanted: RefCell<Sources>,
    /// The latest text of the definitions, and what it says.
    read: RefCell<(Option<String>, Option<Definitions>)>,
    /// A call takes the worker out and puts it back when it is answered. So a call that is dropped, as by Stop, drops
    /// the worker with it, and no reply can reach another call.
    idle: Mutex<Option<Loaded>>,
    loading: RwSignal<Option<Loading>>,
    time_limit: Signal<Duration>,
}

#[derive(Clone, PartialEq)]
pub struct Loading {
    pub file: String,
    /// The share of all the bytes to read.
    pub done: f64,
}

/// A worker, with what it has been given so far.
struct Loaded {
    thread: Thread,
    setup: Option<Setup>,
    holds: Sources,
}

#[async_trait::async_trait(?Send)]
impl Worker for Engine {
    async fn send(&self, request: Request) -> Result<Response, Failure> {
        self.send_with_file(request, None).await
    }
}

#[async_trait::async_trait(?Send)]
impl Relay for Engine {
    async fn relay(&self, request: &str) -> Result<String, Failure> {
        self.call(request, None, self.time_limit.get_untracked()).await
    }
}

impl Engine {
    pub fn new(loading: RwSignal<Option<Loading>>, time_limit: Signal<Duration>) -> Self {
        Self {
            downloaded: RwSignal::new(0.0),
            program: RefCell::default(),
            wanted: RefCell::default(),
            read: RefCell::default(),
            idle: Mutex::new(None),
            loading,
            time_limit,
        }
    }

    /// For requests that change nothing, such as `Recognise`. Changes go through `hold`.
    pub async fn send_with_file(&self, request: Request, file: Option<&Blob>) -> Result<Response, Failure> {
        let limit = if matches!(request, Request::Query(_)) { self.time_limit.get_untracked() } else { LOAD_LIMIT };
        read_reply(&self.call(&write_request(&request), file, limit).await?)
    }

    /// Makes these the sources that requests are answered from, and returns them without the files that later ones
    /// replaced. After a failure the earlier sources still hold.
    pub async fn hold(&self, sources: &Sources) -> Result<Sources, Failure> {
        let mut idle = self.idle.lock().await;
        let mut loaded = self.bring_to(&mut idle, sources).await?;
        loaded.holds.forget_replaced_files();
        let held = loaded.holds.clone();
        self.wanted.replace(held.clone());
        *idle = Some(loaded);
        Ok(held)
    }

    /// Like `hold` for sources that were held before, and so need no trial.
    pub fn return_to(&self, sources: Sources) {
        self.wanted.replace(sources);
    }

    /// Gets a worker ready ahead of the next request, which will report any failure.
    pub async fn warm_up(&self) {
        self.send(Request::Schema).await.ok();
    }

    async fn call(&self, request: &str, file: Option<&Blob>, limit: Duration) -> Result<String, Failure> {
        let mut idle = self.idle.lock().await;
        let wanted = self.wanted.borrow().clone();
        let mut loaded = self.bring_to(&mut idle, &wanted).await?;
        let reply = loaded.thread.call(request, file, limit, &|_| ()).await;
        *idle = loaded.thread.is_sound().then_some(loaded);
        reply
    }

    async fn bring_to(&self, idle: &mut Option<Loaded>, sources: &Sources) -> Result<Loaded, Failure> {
        let program = self.program().await?;
        let setup = self.setup_of(sources)?;
        let mut loaded = match idle.take_if(|loaded| loaded.thread.is_sound() && loaded.can_become(sources, &setup)) {
            Some(loaded) => loaded,
            None => {
                // First, so that two workers never hold the tables at once.
                *idle = None;
                Loaded { thread: Thread::start(&program)?, setup: None, holds: Sources::default() }
            }
        };
        match self.replay(&mut loaded, sources, setup).await {
            Ok(()) => Ok(loaded),
            Err(failure) => {
                *idle = loaded.thread.is_sound().then_some(loaded);
                Err(failure)
            }
        }
    }

    /// Every request needs this, so the same text is read only once.
    fn setup_of(&self, sources: &Sources) -> Result<Setup, Failure> {
        let mut read = self.read.borrow_mut();
        if read.0 != sources.definitions {
            let definitions = sources.definitions.as_deref().map(tieout_bridge::read_definitions).transpose();
            let definitions = definitions.map_err(|error| Failure::new(FailureKind::Definitions, error.message()))?;
            *read = (sources.definitions.clone(), definitions);
        }
        let as_of = read.1.as_ref().and_then(|definitions| definitions.as_of).unwrap_or_else(today);
        Ok(Setup { definitions: read.1.clone(), as_of })
    }

    async fn replay(&self, loaded: &mut Loaded, sources: &Sources, setup: Setup) -> Result<(), Failure> {
        let Loaded { thread, holds, .. } = loaded;
        if loaded.setup.as_ref() != Some(&setup) {
            change(thread, &Request::Define(Box::new(setup.clone())), None, &|_| ()).await?;
            loaded.setup = Some(setup);
        }
        holds.definitions.clone_from(&sources.definitions);
        if holds.choices != sources.choices {
            change(thread, &Request::Choose(sources.choices.clone()), None, &|_| ()).await?;
            holds.choices.clone_from(&sources.choices);
        }
        let steps = &sources.steps[holds.steps.len()..];
        let meter = Meter { loading: self.loading, total: steps.iter().map(bytes).sum() };
        let mut bytes_read = 0.0;
        for step in steps {
            let report = |share: f64| meter.show(step, bytes_read + bytes(step) * share);
            meter.show(step, bytes_read);
            let response =
                change(thread, &step.request(), step.file().and_then(|part| part.blob.as_ref()), &report).await?;
            holds.steps.push(step.with_outcome(&response));
            bytes_read += bytes(step);
        }
        if holds.journal != sources.journal {
            change(thread, &Request::Journal(sources.journal.clone()), None, &|_| ()).await?;
            holds.journal.clone_from(&sources.journal);
        }
        Ok(())
    }

    /// Downloaded once, or again after a failure.
    async fn program(&self) -> Result<Program, Failure> {
        let downloaded = self.downloaded;
        let download = || release::download_engine(move |share| downloaded.set(share)).boxed_local().shared();
        let program = self.program.borrow_mut().get_or_insert_with(download).clone();
        program.await.map_err(|message| {
            self.program.take();
            Failure::new(FailureKind::Internal, message)
        })
    }
}

impl Loaded {
    /// Tables stay as they were read, so anything that would read them otherwise needs a new worker.
    fn can_become(&self, sources: &Sources, setup: &Setup) -> bool {
        let reads_alike = self.holds.choices == sources.choices
            && self.setup.as_ref().is_some_and(|own| reading_rules(own) == reading_rules(setup));
        self.holds.steps.is_empty() || (reads_alike && sources.steps.starts_with(&self.holds.steps))
    }
}

fn bytes(step: &Step) -> f64 {
    step.file().and_then(|part| part.blob.as_ref()).map_or(0.0, Blob::size)
}

async fn change(
    thread: &mut Thread,
    request: &Request,
    file: Option<&Blob>,
    report: &dyn Fn(f64),
) -> Result<Response, Failure> {
    read_reply(&thread.call(&write_request(request), file, LOAD_LIMIT, report).await?)
}

/// The parts of the definitions that a load depends on.
fn reading_rules(setup: &Setup) -> Option<impl PartialEq> {
    setup.definitions.as_ref().map(|definitions| {
        let tables = definitions.tables.iter().flatten();
        let rules: Vec<_> = tables.map(|(name, table)| (name, &table.source, &table.key, &table.read)).collect();
        (&definitions.time_zone, rules)
    })
}

/// Shows progress for as long as it lives, however the reading ends.
struct Meter {
    loading: RwSignal<Option<Loading>>,
    total: f64,
}

impl Meter {
    fn show(&self, step: &Step, bytes_read: f64) {
        if let Step::Load { name, .. } = step {
            self.loading.set(Some(Loading { file: name.clone(), done: bytes_read / self.total.max(1.0) }));
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.loading.maybe_update(|loading| loading.take().is_some());
    }
}
