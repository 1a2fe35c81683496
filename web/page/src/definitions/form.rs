//! The dialog in which one entry is added, changed or deleted.

use leptos::prelude::*;
use tieout_types::{Catalog, DefinitionProblem, Definitions};

use super::entry::{Entry, Section};
use super::fields::{Fields, whole_schema};
use super::{amend, current_catalog, preview};
use crate::data::attempt;
use crate::preferences::worded;
use crate::widgets::{button, dialog, field};

pub fn form_dialog(entry: Entry) -> AnyView {
    let title = entry.section.add_label().filter(|_| entry.place.is_none()).unwrap_or_else(|| entry.title());
    let open = RwSignal::new(true);
    dialog(title, open, move || current_catalog().map(|catalog| form(entry.clone(), catalog, open)).into_any())
}

fn form(original: Entry, catalog: Catalog, open: RwSignal<bool>) -> AnyView {
    let section = original.section;
    let schema = StoredValue::new(if section == Section::Tables { whole_schema() } else { catalog.schema.clone() });
    let (entry, catalog) = (RwSignal::new(original.clone()), StoredValue::new(catalog));
    let outcome = Memo::new(move |_| {
        catalog.with_value(|catalog| checked(entry.read().saved_in(&catalog.definitions)?, catalog))
    });
    let refusal = RwSignal::new(None);
    let finish = move |outcome: Result<Catalog, String>| match outcome {
        Ok(changed) => attempt(async move {
            amend(|definitions| *definitions = changed.definitions).await?;
            open.try_set(false);
            Ok(())
        }),
        Err(problems) => refusal.set(Some(problems)),
    };
    Effect::new(move || {
        entry.track();
        refusal.set(None);
    });
    let name = section.is_named().then(|| {
        let typed = move |event| entry.write().name = event_target_value(&event);
        field(
            t!("page.definitions.name"),
            view! { <input type="text" value=original.title() on:input=typed /> }.into_any(),
        )
    });
    let can_delete = original.place.is_some() && !matches!(section, Section::General | Section::Tables);
    let delete =
        move || finish(catalog.with_value(|catalog| checked(original.removed_from(&catalog.definitions)?, catalog)));
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        finish(outcome.get_untracked());
    };
    view! {
        <form class="stack" on:submit=submit>
            {name}
            {Fields { entry, schema }.of_section()}
            {preview::preview(entry, outcome)}
            {move || refusal.get().map(|problems| view! { <p class="note bad" role="alert">{problems}</p> })}
            <div class="row spread">
                <button type="submit" class="primary">{t!("page.definitions.save")}</button>
                {can_delete.then(|| button("quiet danger", t!("page.definitions.delete"), delete))}
            </div>
        </form>
    }
    .into_any()
}

/// Refuses a change that brings a problem of its own. Those that were there before do not hold up other changes.
fn checked(definitions: Definitions, catalog: &Catalog) -> Result<Catalog, String> {
    let earlier = problems(&catalog.definitions);
    let new: Vec<String> = problems(&definitions)
        .iter()
        .filter(|problem| !earlier.contains(problem))
        .map(|problem| worded(&problem.with_place()))
        .collect();
    if new.is_empty() { Ok(Catalog { definitions, ..catalog.clone() }) } else { Err(new.join("\n")) }
}

/// What would be wrong with these definitions, given the loaded tables and the columns that they allow.
pub fn problems(definitions: &Definitions) -> Vec<DefinitionProblem> {
    tieout_bridge::validate(definitions, &whole_schema().allowed_by(definitions))
}
