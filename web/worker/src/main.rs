//! The engine's module. One instance is the Web Worker, a `Session` behind messages. Another serves the page's calls.
//!
//! The page sends the worker `[request, blob]`: the request as JSON, and the bytes of its file if it has one. It gets
//! back any number of shares read so far, as numbers, then the reply as JSON. A panic surfaces as an exception, which
//! in the worker is its `error` event.

use js_sys::{Array, Date, Uint8Array};
use tieout_bridge::messages;
use tieout_types::{Failure, FailureKind, Progress, Request, Response, message};
use tieout_workspace::Session;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent};

fn main() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

#[wasm_bindgen]
pub fn serve(name: &str, json: &str) -> String {
    tieout_bridge::serve(name, json, || Date::now() as u64)
}

#[wasm_bindgen]
pub fn listen() {
    let mut session = Session::in_locale(&scope().navigator().language().unwrap_or_default());
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        post(&messages::write_reply(&handle(&mut session, &event.data().unchecked_into())).into());
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
}

fn handle(session: &mut Session, message: &Array) -> Result<Response, Failure> {
    let mut request = messages::read_request(&message.get(0).as_string().unwrap_or_default())?;
    let read = if matches!(request, Request::Recognise(_)) { read_headers } else { read_all };
    if let Some(file) = request.file_mut() {
        file.bytes = read(&message.get(1).unchecked_into()).map_err(|_| {
            let message = message!("common.file_unreadable", name = file.name);
            Failure::new(FailureKind::File, message)
        })?;
    }
    let mut report = |Progress { done, total }| post(&(done as f64 / total.max(1) as f64).into());
    session.handle_with_progress(request, &mut report)
}

fn read_headers(blob: &Blob) -> Result<Vec<u8>, JsValue> {
    let first = |bytes: usize| read_all(&blob.slice_with_f64_and_f64(0.0, bytes as f64)?);
    first(tieout_import::bytes_for_headers(&first(64)?))
}

/// In slices, so that a large file is never held twice.
fn read_all(blob: &Blob) -> Result<Vec<u8>, JsValue> {
    const SLICE: usize = 16 << 20;
    let reader = FileReaderSync::new()?;
    let mut bytes = vec![0; blob.size() as usize];
    for (index, slice) in bytes.chunks_mut(SLICE).enumerate() {
        let start = index * SLICE;
        let part = blob.slice_with_f64_and_f64(start as f64, (start + slice.len()) as f64)?;
        let buffer = reader.read_as_array_buffer(&part)?;
        Uint8Array::new(&buffer).copy_to(slice);
    }
    Ok(bytes)
}

fn post(message: &JsValue) {
    scope().post_message(message).expect("plain data can be posted");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
