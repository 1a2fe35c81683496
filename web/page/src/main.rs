//! The page. It links no Polars, and holds no logic that the command line needs too.
//!
//! ```text
//! screens ──► App (signals) ──► Analyst ──► engine::Engine ──► Web Worker
//!                 │                └──────► model::Courier ──► the user's endpoint
//!                 └──► workspace::store ──► IndexedDB
//! ```

#[macro_use]
mod preferences;

mod answer;
mod app;
mod ask;
mod board;
mod browser;
mod data;
mod definitions;
mod engine;
mod evaluation;
mod link;
mod model;
mod picker;
mod release;
mod shell;
mod welcome;
mod widgets;
mod workspace;

use leptos::prelude::*;

#[cfg(test)]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

fn main() {
    console_error_panic_hook::set_once();
    if let Some(placeholder) = document().get_element_by_id("starting") {
        placeholder.remove();
    }
    mount_to_body(|| {
        app::start();
        shell::shell()
    });
}
