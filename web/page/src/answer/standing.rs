//! Whether an answer is still what its question would get.

use leptos::prelude::*;
use tieout_types::calls::DescribePlan;
use tieout_types::{Answer, Catalog};

use crate::app::app;
use crate::workers::call;
use crate::workspace::Drift;

/// Under changed definitions, a plan stands if it still comes to the SQL that ran.
pub async fn still_stands(answer: &Answer, data_version: u64) -> bool {
    let drift = app().record.read_untracked().drift_since(data_version);
    let (Drift::Definitions, Some(finding), Some(description)) =
        (drift, &answer.finding, app().description.get_untracked())
    else {
        return drift == Drift::Nothing;
    };
    let catalog = Catalog { as_of: finding.as_of, ..description.catalog.clone() };
    let Some(plan) = finding.plan.clone().filter(|_| finding.currency == catalog.definitions.currency) else {
        return false;
    };
    let described = call(DescribePlan { plan, catalog, language: answer.language }).await;
    described.is_ok_and(|described| described.sql.as_ref() == Some(&finding.sql))
}
