//! The analyst behind messages, as the page's worker runs it. It keeps nothing that a later call needs.

mod dispatch;
mod host;
mod previews;
mod source_rows;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use tieout_llm::Client;
use tieout_types::calls::{FromAnalyst, Packed, ToAnalyst};
use tieout_types::endpoint::{ApiKey, Endpoint};

use self::host::Host;

pub struct AnalystService {
    host: Rc<Host>,
    /// Kept between calls, since it learns what the endpoint accepts.
    client: Option<Rc<Client>>,
    running: Option<LocalBoxFuture<'static, ()>>,
    /// Dropping it stops the running question.
    stop: Option<oneshot::Sender<()>>,
}

impl AnalystService {
    /// `clock` gives milliseconds since any fixed moment.
    pub fn new(post: impl Fn(FromAnalyst) + 'static, clock: fn() -> u64) -> Self {
        Self { host: Rc::new(Host::new(Box::new(post), clock)), client: None, running: None, stop: None }
    }

    /// Works until the call is done or needs something. Only a message can change that, so there is no executor.
    pub fn receive(&mut self, message: ToAnalyst) {
        match message {
            ToAnalyst::Begin { request, endpoint, key } => {
                let key = key.and_then(|key| ApiKey::new(&key).ok().flatten());
                let client = endpoint.and_then(|endpoint| self.client_of(Endpoint { key, ..endpoint }));
                let (host, (stop, stopped)) = (self.host.clone(), oneshot::channel());
                self.stop = Some(stop);
                self.running = Some(Box::pin(async move {
                    let reply = async {
                        dispatch::dispatch(request.unpack()?, &host, client.as_deref(), stopped.map(drop)).await
                    }
                    .await;
                    host.post(FromAnalyst::Done(Packed::new(&reply)));
                }));
            }
            ToAnalyst::Met(ticket, supply) => self.host.deliver(ticket, supply),
            ToAnalyst::Stop => self.stop = None,
        }
        self.running.take_if(|running| running.now_or_never().is_some());
    }

    fn client_of(&mut self, endpoint: Endpoint) -> Option<Rc<Client>> {
        if self.client.as_ref().is_none_or(|client| *client.endpoint() != endpoint) {
            self.client = Client::new(endpoint, self.host.clone()).ok().map(Rc::new);
        }
        self.client.clone()
    }
}
