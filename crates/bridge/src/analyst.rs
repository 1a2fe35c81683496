//! The page's half of a job: the same calls as `tieout_analyst::Analyst`, with the work done across the bridge.

use std::borrow::Cow;
use std::future::pending;
use std::pin::{Pin, pin};

use futures::FutureExt;
use futures::future::{Either, LocalBoxFuture, select, select_all};
use serde::de::DeserializeOwned;
use tieout_llm::Client;
use tieout_reader::Completion;
use tieout_types::{
    Answer, Ask, AskOptions, Catalog, Failure, FailureKind, GoldenOutcome, GoldenQuestion, Stage, Status,
};

use crate::call;
use crate::job::{FORGET, Input, Job, Need, Progress, RESUME, Reply, START, Task, Ticket};

/// The worker, for requests and replies that are already text.
#[async_trait::async_trait(?Send)]
pub trait Relay {
    async fn relay(&self, request: &str) -> Result<String, Failure>;
}

pub struct Analyst<'a> {
    pub catalog: &'a Catalog,
    pub worker: &'a dyn Relay,
    pub model: Option<&'a Client>,
    pub stage_began: &'a dyn Fn(Stage),
    pub options: AskOptions,
}

impl Analyst<'_> {
    /// Takes and gives the conversation as it is stored. One that cannot be read counts as none.
    pub async fn ask_until(
        &self,
        ask: Ask,
        conversation: serde_json::Value,
        stop: impl Future<Output = ()>,
    ) -> (Answer, serde_json::Value) {
        let (question, earlier) = (ask.question().to_owned(), conversation.clone());
        read_result(&self.work(Task::Ask(Box::new(ask), conversation), pin!(stop)).await).unwrap_or_else(|failure| {
            (
                Answer::said(
                    &question,
                    Status::Error(failure.kind),
                    tieout_messages::words(&failure.message, tieout_types::Language::of(&question)),
                ),
                earlier,
            )
        })
    }

    pub async fn evaluate(&self, question: &GoldenQuestion) -> Result<GoldenOutcome, Failure> {
        read_result(&self.work(Task::Evaluate(question.clone()), pin!(pending())).await)?
    }

    pub async fn complete_values(&self, text: &str) -> Result<Vec<Completion>, Failure> {
        read_result(&self.work(Task::CompleteValues(text.to_owned()), pin!(pending())).await)?
    }

    async fn work(&self, task: Task, mut stop: Pin<&mut dyn Future<Output = ()>>) -> String {
        let endpoint = self.model.map(|client| client.endpoint().clone());
        let key = endpoint.as_ref().and_then(|endpoint| Some(endpoint.key.as_ref()?.reveal().to_owned()));
        let job = Job { task, catalog: Cow::Borrowed(self.catalog), options: self.options, endpoint, key };
        let started = Started(call(START, &job));
        let mut meeting: Vec<(Ticket, LocalBoxFuture<Input>)> = Vec::new();
        let mut input = Input::Begin;
        loop {
            match call(RESUME, &(started.0, input)) {
                Progress::Done(result) => return result,
                Progress::Waits { new_needs, awaited, stage_begun } => {
                    stage_begun.into_iter().for_each(self.stage_began);
                    for (ticket, need) in new_needs {
                        let replying = self.meet(need).map(move |reply| Input::Reply(ticket, reply));
                        meeting.push((ticket, replying.boxed_local()));
                    }
                    meeting.retain(|(ticket, _)| awaited.contains(ticket));
                }
            }
            input = match select(stop.as_mut(), select_all(meeting.iter_mut().map(|(_, replying)| replying))).await {
                Either::Left(_) => Input::Stop,
                Either::Right(((reply, ..), _)) => reply,
            };
        }
    }

    async fn meet(&self, need: Need) -> Reply {
        let transport = || self.model.expect("only a job with a model needs one").transport();
        match need {
            Need::Worker(request) => Reply::Worker(self.worker.relay(&request).await),
            Need::Model(request) => Reply::Model(transport().send(&request).await),
            Need::Pause(duration) => transport().sleep(duration).map(|()| Reply::Pause).await,
        }
    }
}

/// A period is written as words, and one that was worked out to lie beyond the calendar's years cannot be read back.
fn read_result<T: DeserializeOwned>(json: &str) -> Result<T, Failure> {
    serde_json::from_str(json)
        .map_err(|error| Failure::new(FailureKind::Internal, format!("The answer cannot be shown: {error}")))
}

/// Frees the other side's job, however this side's ends.
struct Started(u64);

impl Drop for Started {
    fn drop(&mut self) {
        call::<()>(FORGET, &self.0);
    }
}
