//! The definitions as the text of `semantic.yaml`, with its errors by line.

use leptos::prelude::*;
use tieout_bridge::{place_problems, read_definitions};

use super::{adopt, current_text, form};
use crate::app::{Tone, app};
use crate::data::attempt;
use crate::preferences::worded;
use crate::widgets::button;
use crate::workspace;

pub fn editor() -> AnyView {
    let text = RwSignal::new(current_text());
    let read = Memo::new(move |_| read_definitions(&text.read()).map_err(|error| worded(&error.message())));
    let faults = move || match &*read.read() {
        Ok(definitions) => worded(&place_problems(&form::problems(definitions), &text.read()).message()),
        Err(error) => error.clone(),
    };
    let numbers =
        move || (1..=text.read().split('\n').count()).map(|line| line.to_string()).collect::<Vec<_>>().join("\n");
    // Text that can be read is saved even if it names a table that is still to be loaded.
    let save = move || match read.get_untracked() {
        Ok(definitions) => {
            let text = text.get_untracked();
            attempt(async move {
                workspace::change(|sources| adopt(sources, text, &definitions)).await?;
                app().tell(Tone::Good, t!("page.definitions.definitions_saved"));
                Ok(())
            });
        }
        Err(_) => app().tell(Tone::Bad, t!("page.definitions.nothing_saved")),
    };
    view! {
        <div class="yaml">
            <pre aria-hidden="true">{numbers}</pre>
            <textarea
                aria-label="semantic.yaml"
                spellcheck="false"
                wrap="off"
                prop:value=text.get_untracked()
                on:input=move |event| text.set(event_target_value(&event))
            />
        </div>
        <div class="yaml-foot stack">
            <p class="note bad preview" role="status">{faults}</p>
            <div class="row">{button("primary", t!("page.definitions.save"), save)}</div>
        </div>
    }
    .into_any()
}
