//! Chooses who reads the question.

use tieout_protocol::{Failure, FailureKind};

use crate::analyst::Turn;
use crate::{Answer, Ask, Conversation};

impl Turn<'_> {
    pub async fn route(&self, _ask: &Ask, _conversation: &Conversation) -> Result<Answer, Failure> {
        Err(Failure::new(FailureKind::Question, "No route can answer this."))
    }
}
