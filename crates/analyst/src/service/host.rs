//! The tables, the network and the clock as a call sees them: it tells the page what it needs, and waits.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::Duration;

use futures::channel::oneshot;
use tieout_types::calls::{FromAnalyst, Need, Supply, Ticket};
use tieout_types::endpoint::{HttpRequest, HttpResponse, Transport, TransportError};
use tieout_types::{Failure, Request, Response, Stage, Worker};

use crate::ProgressObserver;

pub struct Host {
    post: Box<dyn Fn(FromAnalyst)>,
    clock: fn() -> u64,
    /// No ticket is used twice, so a late supply can reach no other need.
    issued: Cell<Ticket>,
    waiting: RefCell<BTreeMap<Ticket, oneshot::Sender<Supply>>>,
}

impl Host {
    pub fn new(post: Box<dyn Fn(FromAnalyst)>, clock: fn() -> u64) -> Self {
        Self { post, clock, issued: Cell::default(), waiting: RefCell::default() }
    }

    pub fn post(&self, message: FromAnalyst) {
        (self.post)(message);
    }

    pub fn deliver(&self, ticket: Ticket, supply: Supply) {
        if let Some(waiter) = self.waiting.borrow_mut().remove(&ticket) {
            waiter.send(supply).ok();
        }
    }

    async fn wait_for(&self, need: Need) -> Supply {
        let (ticket, (sender, supply)) = (self.issued.replace(self.issued.get() + 1), oneshot::channel());
        self.waiting.borrow_mut().insert(ticket, sender);
        let _open = OpenNeed(self, ticket);
        self.post(FromAnalyst::Needs(ticket, need));
        supply.await.expect("a need is kept until it is met or given up")
    }
}

/// Withdraws its need when the call no longer waits for it.
struct OpenNeed<'a>(&'a Host, Ticket);

impl Drop for OpenNeed<'_> {
    fn drop(&mut self) {
        if self.0.waiting.borrow_mut().remove(&self.1).is_some() {
            self.0.post(FromAnalyst::GaveUp(self.1));
        }
    }
}

#[async_trait::async_trait(?Send)]
impl Worker for Host {
    async fn send(&self, request: Request) -> Result<Response, Failure> {
        let Supply::Tables(reply) = self.wait_for(Need::Tables(request.into())).await else {
            unreachable!("another supply")
        };
        reply.unpack()
    }
}

#[async_trait::async_trait(?Send)]
impl Transport for Host {
    async fn send(&self, request: &HttpRequest) -> Result<HttpResponse, TransportError> {
        let need = Need::Model(request.clone());
        let Supply::Model(response) = self.wait_for(need).await else { unreachable!("another supply") };
        response
    }

    async fn sleep(&self, duration: Duration) {
        self.wait_for(Need::Pause(duration)).await;
    }
}

impl ProgressObserver for Host {
    fn milliseconds(&self) -> u64 {
        (self.clock)()
    }

    fn stage_began(&self, stage: Stage) {
        self.post(FromAnalyst::StageBegan(stage));
    }
}
