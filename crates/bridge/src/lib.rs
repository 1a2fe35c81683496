//! Lets the page use the reader, the SQL parser, the checks and YAML without holding their code.
//!
//! That code is in the engine's module, much of it for the guard. The page starts a second instance of the module
//! beside itself, which holds no rows, and calls it with JSON. Both sides link this crate, and each keeps its half.
//!
//! ```text
//! page ── calls, Analyst ──(name, JSON)──► serve ──► metrics, analyst, catalog
//!              ▲                             │
//!              └── what a job waits for: ◄───┘
//!                  the worker, the model, a pause
//! ```

mod analyst;
mod calls;
mod job;
pub mod messages;
mod needs;
mod runner;

use std::cell::OnceCell;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use analyst::{Analyst, Relay};
pub use calls::*;

/// Takes a call's name and arguments to `serve` in the other instance.
pub type Link = Box<dyn Fn(&str, &str) -> String>;

thread_local! {
    static LINK: OnceCell<Link> = const { OnceCell::new() };
}

/// Comes before any call.
pub fn link(link: Link) {
    LINK.with(|cell| drop(cell.set(link)));
}

/// The engine's half. `clock` gives milliseconds since any fixed moment.
pub fn serve(name: &str, arguments: &str, clock: fn() -> u64) -> String {
    calls::serve(name, arguments).unwrap_or_else(|| runner::serve(name, arguments, clock))
}

fn call<T: DeserializeOwned>(name: &str, arguments: &impl Serialize) -> T {
    decode(
        &LINK.with(|link| link.get().expect("the engine is there before a workspace opens")(name, &encode(arguments))),
    )
}

fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("what crosses has only text keys")
}

fn decode<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("both sides are of one release")
}
