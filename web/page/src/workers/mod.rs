//! The page's side of its workers. Each is disposable: Stop, the time limit or a crash ends it, and the next call
//! starts another from the same module.

mod analyst;
mod tables;
mod thread;

use std::cell::RefCell;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use leptos::prelude::*;
use tieout_types::{Failure, FailureKind};

pub use self::analyst::{Job, call, warm_up};
pub use self::tables::{LOAD_LIMIT, TablesWorker};
use crate::release::{self, Program};

type Download = Shared<LocalBoxFuture<'static, Result<Program, String>>>;

#[derive(Default)]
pub struct Workers {
    /// The share of the module that has been downloaded.
    pub downloaded: RwSignal<f64>,
    program: RefCell<Option<Download>>,
    analysts: analyst::Pool,
}

impl Workers {
    /// Downloaded once, or again after a failure.
    async fn program(&self) -> Result<Program, Failure> {
        let downloaded = self.downloaded;
        let download = || release::download_engine(move |share| downloaded.set(share)).boxed_local().shared();
        let program = self.program.borrow_mut().get_or_insert_with(download).clone();
        program.await.map_err(|message| {
            self.program.take();
            Failure::new(FailureKind::Internal, tieout_types::Message::verbatim(message))
        })
    }
}
