//! Scores a planner on a workspace's golden questions.

use serde::{Deserialize, Serialize};
use tieout_llm::Usage;
use tieout_protocol::{Failure, FailureKind, Query, Worker};

use crate::compare::{Order, holds};
use crate::{Analyst, Answer, Ask, Conversation, Status, raw_rows};

const MOST_ROWS: usize = 50_000;
const LARGEST_FILE: usize = 2_000_000;

/// `golden.yaml`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Golden {
    version: u32,
    pub questions: Vec<GoldenQuestion>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GoldenQuestion {
    pub id: String,
    pub question: String,
    #[serde(default)]
    pub split: Split,
    /// The reference query. A question has this or `status`.
    pub sql: Option<String>,
    #[serde(default)]
    pub ordered: bool,
    /// What the reference query should give, worked out some other way. Only the command uses them.
    #[serde(skip_serializing)]
    pub rows: Option<Vec<Vec<serde_json::Value>>>,
    /// `clarify` or `declined`.
    pub status: Option<Status>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    #[default]
    Dev,
    HeldOut,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub id: String,
    pub split: Split,
    pub verdict: Verdict,
    pub milliseconds: u64,
    pub answer: Answer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    WrongButVerified,
    /// Wrong, and shown as needing a look.
    Wrong,
    Unanswered,
    Right,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Score {
    pub wrong_but_verified: usize,
    pub wrong: usize,
    pub unanswered: usize,
    pub right: usize,
    pub milliseconds: u64,
    pub tokens: Usage,
}

/// Asks the question on its own. Saved questions take no part, since they would answer for the model.
pub async fn evaluate(analyst: &Analyst<'_>, golden: &GoldenQuestion) -> Result<Outcome, Failure> {
    let reference = golden.reference(analyst.worker).await?;
    let mut catalog = analyst.catalog.clone();
    catalog.definitions.saved.clear();
    let options = crate::Options { max_rows: MOST_ROWS, ..analyst.options };
    let started = analyst.observer.milliseconds();
    let analyst = Analyst { catalog: &catalog, options, ..*analyst };
    let answer = analyst.ask(Ask::Typed(golden.question.clone()), &mut Conversation::default()).await;
    let verdict = match (&answer.finding, reference) {
        (None, _) if golden.status == Some(answer.status) => Verdict::Right,
        (None, _) => Verdict::Unanswered,
        (Some(found), Some(wanted)) if holds(&raw_rows(&found.rows.rows), &wanted, golden.order()) => Verdict::Right,
        _ if answer.status == Status::Verified => Verdict::WrongButVerified,
        _ => Verdict::Wrong,
    };
    let milliseconds = analyst.observer.milliseconds().saturating_sub(started);
    Ok(Outcome { id: golden.id.clone(), split: golden.split, verdict, milliseconds, answer })
}

impl Golden {
    pub fn from_yaml(text: &str) -> Result<Self, Failure> {
        let invalid = |message: String| Failure::new(FailureKind::Definitions, format!("golden.yaml: {message}"));
        if text.len() > LARGEST_FILE {
            return Err(invalid("it is over the limit of 2 MB. Split the questions over several files.".into()));
        }
        let golden: Self = serde_saphyr::from_str(text).map_err(|error| invalid(error.to_string()))?;
        if golden.version != 1 {
            return Err(invalid(format!("version {} is unknown. This Tieout reads version 1.", golden.version)));
        }
        for GoldenQuestion { id, sql, status, .. } in &golden.questions {
            if !matches!((sql, status), (Some(_), None) | (None, Some(Status::Clarify | Status::Declined))) {
                return Err(invalid(format!("\"{id}\" needs either `sql`, or a `status` of clarify or declined.")));
            }
        }
        Ok(golden)
    }
}

impl GoldenQuestion {
    /// Whether the reference query gives the stated rows; `None` when there is nothing to compare.
    pub async fn ties_out(&self, worker: &dyn Worker) -> Result<Option<bool>, Failure> {
        let reference = self.reference(worker).await?;
        Ok(reference.zip(self.rows.as_ref()).map(|(got, wanted)| {
            holds(&got, wanted, self.order()) && got.first().map(Vec::len) == wanted.first().map(Vec::len)
        }))
    }

    async fn reference(&self, worker: &dyn Worker) -> Result<Option<Vec<Vec<serde_json::Value>>>, Failure> {
        let Some(sql) = &self.sql else { return Ok(None) };
        let failed = |kind, cause: &str| Failure::new(kind, format!("The reference query of \"{}\": {cause}", self.id));
        let result = worker.query(Query::unaudited(sql, MOST_ROWS)).await.map_err(|f| failed(f.kind, &f.message))?;
        if result.rows.truncated {
            return Err(failed(FailureKind::TooLarge, "it gives over 50,000 rows. Ask something narrower."));
        }
        Ok(Some(raw_rows(&result.rows.rows)))
    }

    fn order(&self) -> Order {
        if self.ordered { Order::Matters } else { Order::Ignored }
    }
}

impl Score {
    pub fn of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        let mut score = Self::default();
        for outcome in outcomes {
            *match outcome.verdict {
                Verdict::WrongButVerified => &mut score.wrong_but_verified,
                Verdict::Wrong => &mut score.wrong,
                Verdict::Unanswered => &mut score.unanswered,
                Verdict::Right => &mut score.right,
            } += 1;
            score.milliseconds += outcome.milliseconds;
            score.tokens = [score.tokens, outcome.answer.usage()].into_iter().sum();
        }
        score
    }
}
