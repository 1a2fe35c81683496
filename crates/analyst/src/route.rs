//! Chooses who reads the question, the most trusted first: a saved question, the built-in reader, the model.

use tieout_catalog::say;
use tieout_metrics::{Next, Reading, Reply};
use tieout_protocol::{Check, CheckName, EditProposal, Failure, FailureKind};

use crate::analyst::Turn;
use crate::{Answer, Ask, Author, Choice, Conversation, Inquiry, Planner, Recipe, Stage, Status};

const LONGEST_QUESTION: usize = 2_000;

impl Turn<'_> {
    pub async fn route(&self, ask: &Ask, conversation: &Conversation) -> Result<Answer, Failure> {
        let question = ask.question().trim();
        let recipe = match ask {
            Ask::Typed(_) | Ask::Local(_) => {
                self.check_length(question)?;
                return self.read(question, matches!(ask, Ask::Typed(_)), conversation).await;
            }
            Ask::Plan { plan, .. } => Recipe::new(question, Inquiry::Plan(plan.clone()), Author::Reader),
            Ask::Sql { sql, .. } => Recipe::new(question, Inquiry::Sql(sql.clone()), Author::Editor),
            Ask::Recipe(recipe) => (**recipe).clone(),
        };
        self.run(recipe).await
    }

    fn check_length(&self, question: &str) -> Result<(), Failure> {
        let message = match question.chars().count() {
            1..=LONGEST_QUESTION => return Ok(()),
            0 => say!(self.language, "The question is empty. Type one first.", "问题是空的，请先输入问题。"),
            _ => say!(
                self.language,
                "A question is at most 2,000 characters. Shorten it.",
                "问题最多 2,000 个字符，请缩短。"
            ),
        };
        Err(Failure::new(FailureKind::Question, message))
    }

    async fn read(&self, question: &str, is_typed: bool, conversation: &Conversation) -> Result<Answer, Failure> {
        let model = self.model.filter(|_| is_typed && self.options.planner != Planner::Builtin);
        if let Some(client) = model.filter(|_| self.options.planner == Planner::Model) {
            return self.consult(client, question, &conversation.typed).await;
        }
        let reading = tieout_metrics::read(question, self.catalog, conversation.last_plan.as_ref(), self.worker);
        match self.step(Stage::Reading, question, reading).await? {
            Reading::Plan { plan, notes } => {
                self.run_plan(Recipe::new(question, Inquiry::Plan(plan.clone()), Author::Reader), plan, notes).await
            }
            Reading::Saved { index, stale } => self.run_saved(question, index, stale).await,
            Reading::Overview => self.overview(question).await,
            Reading::How => Ok(self.how(question, conversation.last_work.as_ref())),
            Reading::Edit(proposal) => self.propose_edit(question, proposal).await,
            Reading::Clarify(reply) => Ok(reply_with(question, Status::Clarify, reply)),
            Reading::Decline(reply) => Ok(reply_with(question, Status::Declined, reply)),
            Reading::Unread(reply) => match model {
                Some(client) => self.consult(client, question, &conversation.typed).await,
                None => Ok(Answer { needs_model: true, ..reply_with(question, Status::Declined, reply) }),
            },
        }
    }

    async fn run_saved(&self, question: &str, index: usize, stale: bool) -> Result<Answer, Failure> {
        let saved = &self.catalog.definitions.saved[index];
        let query =
            (saved.plan.clone()).map_or_else(|| Inquiry::Sql(saved.sql.clone().unwrap_or_default()), Inquiry::Plan);
        let mut answer = self.run(Recipe::new(question, query, Author::Owner)).await?;
        if let Some(finding) = answer.finding.as_mut().filter(|_| stale) {
            let detail = say!(
                self.language,
                "A definition under this saved question has changed since it was approved. Save the answer again.",
                "这个已保存问题所依赖的定义在批准之后有改动，请重新保存该答案。"
            );
            finding.checks.insert(0, Check { name: CheckName::Definitions, passed: Some(false), detail });
            answer.status = Status::Unverified;
        }
        Ok(answer)
    }

    /// Changes nothing: the answer carries the record before and after, for the user to confirm.
    pub async fn propose_edit(&self, question: &str, proposal: EditProposal) -> Result<Answer, Failure> {
        let (language, column) = (self.language, proposal.column.clone());
        let preview = match self.step(Stage::MatchingValues, &column, self.worker.preview_edit(proposal.clone())).await
        {
            Ok(preview) => preview,
            Err(failure)
                if matches!(failure.kind, FailureKind::Stopped | FailureKind::Timeout | FailureKind::Internal) =>
            {
                return Err(failure);
            }
            Err(failure) => return Ok(Answer::said(question, Status::Declined, failure.message)),
        };
        let words = match preview.matched {
            1 => say!(
                language,
                "Change {column} in this record? Nothing changes until you confirm it in the page.",
                "要修改这条记录的 {column} 吗？在页面中确认之前不会有任何改动。"
            ),
            count => say!(
                language,
                "{count} records match. Which one's {column} should change? Nothing changes until you confirm it in the page.",
                "有 {count} 条记录符合。要修改哪一条的 {column}？在页面中确认之前不会有任何改动。"
            ),
        };
        Ok(Answer { edit: Some(preview), ..Answer::said(question, Status::Clarify, words) })
    }

    /// Questions that work here, for after a refusal.
    pub fn suggestions(&self) -> Vec<Choice> {
        tieout_metrics::suggestions(self.catalog, self.language).into_iter().map(offer).collect()
    }
}

fn reply_with(question: &str, status: Status, reply: Reply) -> Answer {
    Answer { choices: reply.choices.into_iter().map(offer).collect(), ..Answer::said(question, status, reply.text) }
}

/// A choice may hold a cell, so it is never `Typed`.
pub(crate) fn offer(choice: tieout_metrics::Choice) -> Choice {
    let request = match choice.next {
        Next::Plan(plan) => Ask::Plan { question: String::new(), plan: *plan },
        Next::Wording(wording) => Ask::Local(wording),
    };
    Choice { label: choice.label, request }
}
