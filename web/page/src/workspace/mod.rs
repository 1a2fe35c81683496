//! Opening, changing and closing a workspace. One is open at a time.

mod archive;
mod files;
mod record;
pub mod samples;
mod saving;
mod store;

use std::sync::Arc;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tieout_types::{Catalog, Failure, Worker};
use tokio::sync::MutexGuard;

use crate::app::{Screen, Tone, app};
use crate::browser::{download, today};
use crate::preferences::worded;
use crate::widgets::{button, field};
use crate::{ask, link};

pub use self::files::add_files;
pub use self::record::{Part, Record};
pub use self::saving::save;
pub use self::store::Summary;

pub type Sources = tieout_types::Sources<Part>;
pub type Step = tieout_types::SourceStep<Part>;

/// Follows the link in the address if there is one, and otherwise returns to the workspace last used.
pub fn start() {
    saving::report_interrupted_write();
    spawn_local(app().engine.warm_up());
    spawn_local(saving::refresh_list());
    Effect::new(|| {
        app().record.track();
        save();
    });
    window_event_listener(leptos::ev::hashchange, |_| {
        link::follow();
    });
    if !link::follow()
        && let Some(id) = saving::remembered()
    {
        open_stored(id);
    }
}

/// Changes the data or the definitions. After a failure everything is as it was.
pub async fn change(edit: impl FnOnce(&mut Sources)) -> Result<(), Failure> {
    let _lane = app().lane.lock().await;
    let _trial = Trial;
    let mut sources = app().record.read_untracked().sources.clone();
    edit(&mut sources);
    publish(app().engine.hold(&sources).await?).await
}

/// Waits for changes under way, and holds off others until the guard is dropped.
pub async fn up_to_date() -> MutexGuard<'static, ()> {
    let lane = app().lane.lock().await;
    // In a tab left open overnight, "today" has moved on.
    let is_stale = |catalog: &Catalog| catalog.definitions.as_of.is_none() && catalog.as_of != today();
    if app().description.get_untracked().is_some_and(|description| is_stale(&description.catalog)) {
        let sources = app().record.read_untracked().sources.clone();
        // A worker that cannot describe the data fails the question too, which says why.
        publish(sources).await.ok();
    }
    lane
}

/// The worker, for requests that change nothing.
pub fn worker() -> &'static dyn Worker {
    &*app().engine
}

pub fn open_stored(id: String) {
    link::forget();
    switch(
        async move {
            match store::read(&id).await.map_err(|error| error.to_string())? {
                Some((record, revision)) => open(record, revision).await,
                None => Ok(()),
            }
        }
        .boxed_local(),
    );
}

/// Goes back to the first screen.
pub fn close() {
    link::forget();
    switch(
        async {
            saving::remember(None);
            Ok(())
        }
        .boxed_local(),
    );
}

/// The open workspace's part of the settings.
pub fn workspace_settings() -> AnyView {
    let record = app().record;
    let rename = move |event| {
        let name = event_target_value(&event).trim().to_owned();
        if !name.is_empty() {
            record.write().name = name;
        }
    };
    let control = view! {
        <div class="with-button">
            <input type="text" value=record.read_untracked().name.clone() on:change=rename />
            {button("", t!("page.welcome.export"), move || export(&record.read_untracked()))}
        </div>
    };
    field(t!("page.workspace.this_workspace"), control.into_any())
}

fn export(record: &Record) {
    download(&format!("{}{}", record.name, archive::EXTENSION), &archive::pack(record));
}

pub fn export_stored(id: String) {
    spawn_local(async move {
        match store::read(&id).await {
            Ok(found) => found.iter().for_each(|(record, _)| export(record)),
            Err(error) => app().tell(Tone::Bad, error.to_string()),
        }
    });
}

pub fn delete_stored(id: String) {
    spawn_local(async move {
        if let Err(error) = store::delete(&id).await {
            app().tell(Tone::Bad, error.to_string());
        }
        saving::refresh_list().await;
    });
}

/// Closes the open workspace, once it is saved, and then runs what opens the next.
fn switch(opening: LocalBoxFuture<'static, Result<(), String>>) {
    let app = app();
    let question = t!("page.workspace.workspace_not_stored");
    if saving::would_lose_work() && window().confirm_with_message(&question) != Ok(true) {
        return;
    }
    let busy = Opening::begin();
    spawn_local(async move {
        app.stop_tasks();
        saving::end().await;
        app.stop_tasks();
        app.description.set(None);
        app.record.set(Record::default());
        app.turns.set(Vec::new());
        app.draft.set(String::new());
        app.evaluation.set(Default::default());
        app.screen.set(Screen::Ask);
        app.engine.return_to(Sources::default());
        app.spawn(async move {
            if let Err(message) = opening.await {
                app.tell(Tone::Bad, message);
            }
            drop(busy);
            if app.description.read_untracked().is_none() {
                saving::refresh_list().await;
                // Frees the memory of the tables that were open.
                app.engine.warm_up().await;
            }
        });
    });
}

async fn open(record: Record, revision: u64) -> Result<(), String> {
    let turns = ask::read_latest_turns(&record.turns).await;
    app().record.set(record);
    app().turns.set(turns);
    change(|_| ()).await.map_err(|failure| worded(&failure.message))?;
    saving::begin(revision).await;
    Ok(())
}

/// Makes the sources that the worker holds those of the workspace.
async fn publish(sources: Sources) -> Result<(), Failure> {
    let description = worker().describe().await?;
    app().record.update(|record| {
        record.data_version += u64::from(!sources.has_data_of(&record.sources));
        record.sources = sources;
    });
    app().description.set(Some(Arc::new(description)));
    Ok(())
}

/// However a change ends, even by being stopped, the worker goes back to what the workspace says.
struct Trial;

impl Drop for Trial {
    fn drop(&mut self) {
        let is_open = app().description.read_untracked().is_some();
        app().engine.return_to(if is_open {
            app().record.read_untracked().sources.clone()
        } else {
            Sources::default()
        });
    }
}

struct Opening;

impl Opening {
    fn begin() -> Self {
        *app().opening.write() += 1;
        Self
    }
}

impl Drop for Opening {
    fn drop(&mut self) {
        *app().opening.write() -= 1;
    }
}
