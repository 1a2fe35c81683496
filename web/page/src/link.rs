//! Following the link in the address, and making one for an answer.

use leptos::prelude::*;
use tieout_types::Answer;
use tieout_types::stored::Link;
use wasm_bindgen::JsValue;

use crate::app::{Tone, app};
use crate::workspace::samples;

/// Returns whether the address held a link, sound or not.
pub fn follow() -> bool {
    let hash = window().location().hash().unwrap_or_default();
    let Some(fragment) = hash.strip_prefix('#').filter(|fragment| !fragment.is_empty()) else { return false };
    let known = |link: Link| Some((samples::all().iter().find(|sample| sample.id == link.sample)?.id, link.request));
    match Link::parse(fragment).and_then(known) {
        Some((sample, request)) => samples::visit(sample, request),
        None => app().tell(Tone::Bad, t!("page.link.link_damaged_cut_short")),
    }
    true
}

/// Takes the link out of the address, so that a reload does not follow it again.
pub fn forget() {
    if let Ok(history) = window().history() {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&page_address())).ok();
    }
}

pub fn address(sample: &str, answer: &Answer) -> Option<String> {
    Some(format!("{}#{}", page_address(), Link::to(sample, answer)?.fragment()))
}

fn page_address() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().to_owned()
}
