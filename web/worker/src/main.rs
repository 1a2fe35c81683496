//! The Web Worker: one `Session`, behind messages.
//!
//! The page sends `[request, blob]`, where the blob holds the bytes of the request's file if it has one. It gets back
//! any number of `Event::Progress`, then one `Event::Finished`. A panic surfaces as the worker's `error` event.

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use tieout_engine::Session;
use tieout_protocol::{Event, Failure, FailureKind, Request, Response};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent};

fn main() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    let mut session = Session::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        post(&Event::Finished(handle(&mut session, &event.data().unchecked_into())));
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
}

fn handle(session: &mut Session, message: &Array) -> Result<Response, Failure> {
    let mut request: Request = serde_wasm_bindgen::from_value(message.get(0))
        .map_err(|error| Failure::new(FailureKind::Internal, format!("The worker got a bad request: {error}")))?;
    if let Some(file) = request.file_mut() {
        file.bytes = read(&message.get(1).unchecked_into()).map_err(|_| {
            let message =
                format!("The browser could not read {}. Check that it is a file, and add it again.", file.name);
            Failure::new(FailureKind::File, message)
        })?;
    }
    session.handle_with_progress(request, &mut |progress| post(&Event::Progress(progress)))
}

/// In slices, so that a large file is never held twice.
fn read(blob: &Blob) -> Result<Vec<u8>, JsValue> {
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

fn post(event: &Event) {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true);
    let message = event.serialize(&serializer).expect("every event has a JavaScript form");
    scope().post_message(&message).expect("plain data can be posted");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
