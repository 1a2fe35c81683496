//! The worker and the network as a job sees them: it leaves a need for the page, and waits for the reply.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::task::Poll;
use std::time::Duration;

use tieout_types::endpoint::{HttpRequest, HttpResponse, Transport, TransportError};
use tieout_types::{Failure, Request, Response, Worker};

use crate::job::{Need, Reply, Ticket};
use crate::messages;

#[derive(Default)]
struct Needs {
    /// No ticket is used twice, so a reply can reach no other need.
    issued: Ticket,
    new: Vec<(Ticket, Need)>,
    open: BTreeMap<Ticket, Option<Reply>>,
}

thread_local! {
    static NEEDS: RefCell<Needs> = RefCell::default();
}

pub fn take_new() -> Vec<(Ticket, Need)> {
    NEEDS.with_borrow_mut(|needs| std::mem::take(&mut needs.new))
}

pub fn awaited() -> Vec<Ticket> {
    NEEDS.with_borrow(|needs| needs.open.iter().filter(|(_, reply)| reply.is_none()).map(|(&it, _)| it).collect())
}

pub fn deliver(ticket: Ticket, reply: Reply) {
    NEEDS.with_borrow_mut(|needs| {
        needs.open.entry(ticket).and_modify(|slot| *slot = Some(reply));
    });
}

/// Wakes nobody, since the page resumes the whole job with each reply.
async fn wait_for(need: Need) -> Reply {
    let open = NEEDS.with_borrow_mut(|needs| {
        needs.issued += 1;
        needs.new.push((needs.issued, need));
        needs.open.insert(needs.issued, None);
        Open(needs.issued)
    });
    let take_reply = |needs: &mut Needs| needs.open.get_mut(&open.0)?.take();
    poll_fn(|_| NEEDS.with_borrow_mut(take_reply).map_or(Poll::Pending, Poll::Ready)).await
}

/// Withdraws its need when the job no longer waits for it.
struct Open(Ticket);

impl Drop for Open {
    fn drop(&mut self) {
        NEEDS.with_borrow_mut(|needs| needs.open.remove(&self.0));
    }
}

pub struct Page;

#[async_trait::async_trait(?Send)]
impl Worker for Page {
    async fn send(&self, request: Request) -> Result<Response, Failure> {
        match wait_for(Need::Worker(messages::write_request(&request))).await {
            Reply::Worker(reply) => messages::read_reply(&reply?),
            _ => unreachable!("the page was asked for the worker's reply"),
        }
    }
}

#[async_trait::async_trait(?Send)]
impl Transport for Page {
    async fn send(&self, request: &HttpRequest) -> Result<HttpResponse, TransportError> {
        match wait_for(Need::Model(request.clone())).await {
            Reply::Model(response) => response,
            _ => unreachable!("the page was asked for the model's reply"),
        }
    }

    async fn sleep(&self, duration: Duration) {
        wait_for(Need::Pause(duration)).await;
    }
}
