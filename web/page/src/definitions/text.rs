//! The definitions as the text of `semantic.yaml`, with its errors by line.

use leptos::prelude::*;
use tieout_types::calls::ReadDefinitions;
use tieout_types::{Failure, FailureKind, message};

use super::{adopt, current_text, fields};
use crate::app::{Tone, app};
use crate::data::attempt;
use crate::preferences::worded;
use crate::widgets::button;
use crate::workers::call;
use crate::workspace;

pub fn editor() -> AnyView {
    let text = LocalResource::new(current_text);
    let body = move || match text.get()? {
        Ok(text) => Some(untrack(|| editor_of(text))),
        Err(failure) => Some(crate::data::warning(worded(&failure.message), None)),
    };
    body.into_any()
}

fn editor_of(text: String) -> AnyView {
    let text = RwSignal::new(text);
    let read = |text| call(ReadDefinitions { text, schema: fields::whole_schema() });
    let outcome = LocalResource::new(move || read(text.get()));
    let faults =
        move || Some(worded(&outcome.get()?.map_or_else(|failure| failure.message, |(_, error)| error.message())));
    let numbers =
        move || (1..=text.read().split('\n').count()).map(|line| line.to_string()).collect::<Vec<_>>().join("\n");
    // Text that can be read is saved even if it names a table that is still to be loaded.
    let save = move || {
        let text = text.get_untracked();
        attempt(async move {
            let Some(definitions) = read(text.clone()).await?.0 else {
                return Err(Failure::new(FailureKind::Definitions, message!("page.definitions.nothing_saved")));
            };
            workspace::change(|sources| adopt(sources, text, &definitions)).await?;
            app().tell(Tone::Good, t!("page.definitions.definitions_saved"));
            Ok(())
        });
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
