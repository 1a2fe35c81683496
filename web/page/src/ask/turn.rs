//! One question, from being asked to being answered and kept.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::{AbortHandle, Abortable, FusedFuture};
use leptos::prelude::*;
use tieout_types::endpoint::Exchange;
use tieout_types::stored::StoredTurn;
use tieout_types::{Answer, Ask, FailureKind, Stage, Status};

use super::{analyst, consent};
use crate::app::app;
use crate::browser::{blob, blob_text, new_id};
use crate::workspace::{self, Part};

/// Earlier turns stay in storage until they are asked for, so a long conversation does not slow the page.
const SHOWN: usize = 20;

#[derive(Clone)]
pub struct Turn {
    pub id: String,
    pub question: String,
    pub state: ArcRwSignal<State>,
}

#[derive(Clone)]
pub enum State {
    Working {
        stage: Option<Stage>,
        stop: AbortHandle,
    },
    /// Nothing has been sent. The user sees the request first.
    Held {
        request: Arc<Exchange>,
        approval: String,
    },
    Finished {
        answer: Arc<Answer>,
        data_version: u64,
    },
}

/// Puts a question to the open workspace, at the end of the conversation.
pub fn ask(request: Ask) {
    let state = ArcRwSignal::new(State::Working { stage: None, stop: AbortHandle::new_pair().0 });
    let turn = Turn { id: new_id(), question: request.question().to_owned(), state };
    app().turns.update(|turns| {
        let surplus = turns.len().saturating_sub(SHOWN - 1);
        turns.drain(..turns.iter().take(surplus).take_while(|turn| turn.stopper().is_none()).count());
        turns.push(turn.clone());
    });
    app().screen.set(crate::app::Screen::Ask);
    turn.start(request);
}

impl Turn {
    pub fn start(&self, request: Ask) {
        let (stop, registration) = AbortHandle::new_pair();
        self.state.set(State::Working { stage: None, stop });
        let turn = self.clone();
        app().spawn(async move {
            let ending = Ending(turn.clone());
            turn.work(request, Abortable::new(std::future::pending::<()>(), registration).map(drop)).await;
            drop(ending);
            // A stop, a timeout or a crash may have ended the worker.
            app().engine.warm_up().await;
        });
    }

    pub fn give_up(&self, words: String) {
        self.finish(Answer::said(&self.question, Status::Error(FailureKind::Stopped), words));
    }

    pub fn stopper(&self) -> Option<AbortHandle> {
        match &*self.state.read_untracked() {
            State::Working { stop, .. } => Some(stop.clone()),
            _ => None,
        }
    }

    async fn work(&self, request: Ask, mut stop: impl FusedFuture<Output = ()> + Unpin) {
        let _lane = futures::select_biased! {
            () = &mut stop => return self.give_up(t!("page.ask.stopped")),
            lane = workspace::up_to_date().fuse() => lane,
        };
        let Some(description) = app().description.get_untracked() else { return };
        let client = crate::model::client();
        let approval = client.as_ref().map(|client| consent::digest(client.endpoint(), &description.catalog));
        let record = app().record;
        let send = approval.is_some() && approval == record.read_untracked().approved;
        let conversation = record.read_untracked().conversation.clone();
        let show_stage = |now| {
            if let State::Working { stage, .. } = &mut *self.state.write() {
                *stage = Some(now);
            }
        };
        let mut analyst = analyst(&description.catalog, client.as_deref());
        analyst.stage_began = &show_stage;
        analyst.options.send = send;
        let (mut answer, conversation) = analyst.ask_until(request, conversation, stop).await;
        if let (Some(request), Some(approval)) = (answer.pending.take(), approval) {
            return self.state.set(State::Held { request: Arc::new(request), approval });
        }
        record.write().conversation = conversation;
        self.finish(answer);
    }

    fn finish(&self, answer: Answer) {
        let data_version = app().record.read_untracked().data_version;
        let json = StoredTurn::write(&answer, data_version).into_bytes();
        app().record.write().turns.push(Part { id: self.id.clone(), blob: Some(blob(&json, "application/json")) });
        self.state.set(State::Finished { answer: Arc::new(answer), data_version });
    }

    pub async fn read(part: &Part) -> Option<Self> {
        let json = blob_text(part.blob.as_ref()?).await.ok()?;
        let StoredTurn { question, data_version, answer } = StoredTurn::read(&json)?;
        let answer = answer.unwrap_or_else(|| {
            let words = t!("page.ask.another_release_tieout_gave");
            Answer::said(&question, Status::Error(FailureKind::Internal), words)
        });
        let state = ArcRwSignal::new(State::Finished { answer: Arc::new(answer), data_version });
        Some(Self { id: part.id.clone(), question, state })
    }
}

/// Leaves no turn spinning when its task is dropped, as by cancelling a load.
struct Ending(Turn);

impl Drop for Ending {
    fn drop(&mut self) {
        if self.0.stopper().is_some() {
            app().turns.write().retain(|turn| turn.id != self.0.id);
        }
    }
}

pub async fn read_latest_turns(parts: &[Part]) -> Vec<Turn> {
    let latest = &parts[parts.len().saturating_sub(SHOWN)..];
    futures::future::join_all(latest.iter().map(Turn::read)).await.into_iter().flatten().collect()
}
