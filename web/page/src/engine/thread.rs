//! One Web Worker, from its start to its end. web/worker/src/main.rs describes the messages.

use std::time::Duration;

use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use futures::{FutureExt, StreamExt};
use js_sys::Array;
use tieout_types::{Failure, FailureKind, message};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessageEvent, Worker};

use crate::browser::explain;
use crate::release::Program;

/// Dropping it ends the worker, which is the only way to interrupt Polars.
pub struct Thread {
    worker: Worker,
    events: UnboundedReceiver<Result<JsValue, Failure>>,
    sound: bool,
    _listeners: [Closure<dyn Fn(JsValue)>; 2],
}

impl Thread {
    pub fn start(program: &Program) -> Result<Self, Failure> {
        let worker = Worker::new(&program.script).map_err(|error| crash(&explain(&error)))?;
        let (messages, events) = unbounded();
        let errors = messages.clone();
        let on_message = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| {
            messages.unbounded_send(Ok(event.unchecked_into::<MessageEvent>().data())).ok();
        });
        let on_error = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| {
            event.unchecked_ref::<web_sys::Event>().prevent_default();
            errors.unbounded_send(Err(crash(&explain(&event)))).ok();
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        worker.post_message(&program.module).map_err(|error| crash(&explain(&error)))?;
        Ok(Self { worker, events, sound: true, _listeners: [on_message, on_error] })
    }

    /// False once it has timed out or crashed, even between calls.
    pub fn is_sound(&mut self) -> bool {
        self.sound &= self.events.next().now_or_never().is_none();
        self.sound
    }

    /// Reports the share of the file that has been read.
    pub async fn call(
        &mut self,
        request: &str,
        file: Option<&Blob>,
        limit: Duration,
        report: &dyn Fn(f64),
    ) -> Result<String, Failure> {
        self.sound = false;
        let message = Array::of2(&request.into(), &file.cloned().into());
        self.worker.post_message(&message).map_err(|error| crash(&explain(&error)))?;
        let mut deadline = gloo_timers::future::sleep(limit).fuse();
        loop {
            let event = futures::select_biased! {
                event = self.events.select_next_some() => event?,
                () = deadline => return Err(timeout(limit)),
            };
            match event.as_string() {
                None => report(event.as_f64().unwrap_or_default()),
                Some(reply) => {
                    self.sound = true;
                    return Ok(reply);
                }
            }
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

fn timeout(limit: Duration) -> Failure {
    let seconds = limit.as_secs();
    let message = message!("page.engine.took_more_than_seconds", seconds);
    Failure::new(FailureKind::Timeout, message)
}

fn crash(cause: &str) -> Failure {
    // A failed allocation aborts without a panic, which WebAssembly reports as reaching `unreachable`.
    let trapped = cause.contains("RuntimeError") && cause.contains("unreachable");
    if trapped || cause.contains("capacity overflow") {
        let message = message!("page.engine.needs_more_memory_than");
        return Failure::new(FailureKind::TooLarge, message);
    }
    let message = message!("page.engine.tieouts_engine_failed_through", cause);
    Failure::new(FailureKind::Internal, message)
}
