//! What the other crates say to one another: values, schemas, definitions, plans, answers, faults and the workers'
//! messages.

mod answer;
mod authored_query;
mod catalog;
mod check;
mod data;
pub mod definitions;
mod edit;
pub mod endpoint;
mod evaluation;
mod failure;
mod language;
mod message;
pub mod names;
mod options;
pub mod period;
pub mod plan;
mod problem;
mod query;
mod schema;
mod sources;
pub mod stored;
mod value;
pub mod words;
mod worker;

pub use answer::*;
pub use authored_query::{Author, AuthoredQuery, ModelWork, PlanOrSql, SecondQuery};
pub use catalog::Catalog;
pub use check::{Check, CheckName};
pub use data::*;
pub use definitions::{Definitions, MAX_YAML_BYTES};
pub use edit::{Edit, EditCandidate, EditPreview, EditProposal, StaleEdit};
pub use evaluation::{Golden, GoldenOutcome, GoldenQuestion, Score, Split, Verdict};
pub use failure::{Failure, FailureKind};
pub use language::Language;
pub use message::{Argument, Message, ToArgument};
pub use options::{AskOptions, Planner};
pub use period::{Calendar, DateRange, Grain, Period};
pub use plan::MetricPlan;
pub use problem::{DefinitionProblem, DefinitionsError};
pub use query::{Audit, DEFAULT_MAX_ROWS, Matches, Query, QueryResult, Rows, ValueSearch};
pub use schema::{Column, Schema, Table, same_name};
pub use sources::{SourceStep, Sources};
pub use value::{DataType, Interval, Value};
pub use worker::{Request, Response, Worker};
