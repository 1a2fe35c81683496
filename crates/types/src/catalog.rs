//! A schema together with the definitions that describe it.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{Calendar, Definitions, Schema};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    pub schema: Schema,
    pub definitions: Definitions,
    /// The definitions were drafted from rows and nobody has accepted them, so no model may see them, nor anything
    /// derived from them.
    pub drafted: bool,
    /// One for each table of the schema.
    pub profiles: Vec<crate::profile::TableProfile>,
    /// The tables whose column names may be a first row of data. While there is one, no model is asked.
    pub headers_in_doubt: Vec<String>,
    /// What `unlisted_metrics` resolves. No model may see these either.
    pub unlisted: indexmap::IndexMap<String, crate::definitions::Metric>,
    /// "Today", for periods and `CURRENT_DATE`.
    pub as_of: NaiveDate,
}

impl Catalog {
    pub fn calendar(&self) -> Calendar {
        Calendar { as_of: self.as_of, fiscal_year_start: self.definitions.fiscal_year_start.unwrap_or(1) }
    }
}
