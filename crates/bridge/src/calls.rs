//! The calls that are answered at once.

use std::borrow::Borrow;

use tieout_reader::{Completion, Next};
use tieout_semantic::{Drill, PlanWords};
use tieout_types::definitions::SavedQuestion;
use tieout_types::{
    Ask, Catalog, DefinitionProblem, Definitions, DefinitionsError, Failure, Golden, Language, Pipeline, Schema, Value,
};

use crate::{call, decode, encode};

/// Makes each function a call across the bridge. Its body runs on the other side.
macro_rules! across {
    ($($(#[$doc:meta])* pub fn $name:ident($($argument:ident: &$type:ty),+ $(,)?) -> $output:ty $body:block)+) => {
        $($(#[$doc])* pub fn $name($($argument: &$type),+) -> $output {
            call(stringify!($name), &($($argument,)+))
        })+

        pub(crate) fn serve(name: &str, arguments: &str) -> Option<String> {
            $(if name == stringify!($name) {
                fn run($($argument: &$type),+) -> $output $body
                let ($($argument,)+): ($(<$type as ToOwned>::Owned,)+) = decode(arguments);
                return Some(encode(&run($($argument.borrow()),+)));
            })+
            None
        }
    };
}

across! {
    pub fn read_definitions(text: &str) -> Result<Definitions, DefinitionsError> {
        tieout_semantic::read_definitions(text)
    }

    pub fn write_definitions(definitions: &Definitions) -> String {
        tieout_semantic::write_definitions(&definitions)
    }

    /// Keeps the comments and layout of the earlier text.
    pub fn rewrite_definitions(definitions: &Definitions, earlier: &str) -> String {
        tieout_semantic::rewrite_definitions(&definitions, earlier)
    }

    pub fn validate(definitions: &Definitions, schema: &Schema) -> Vec<DefinitionProblem> {
        tieout_semantic::validate(definitions, schema)
    }

    /// Gives each problem its line.
    pub fn place_problems(problems: &[DefinitionProblem], text: &str) -> DefinitionsError {
        tieout_semantic::place_problems(problems.to_vec(), text)
    }

    pub fn read_golden(text: &str) -> Result<Golden, Failure> {
        tieout_analyst::read_golden(text)
    }

    pub fn plan_sql(plan: &Pipeline, catalog: &Catalog, language: &Language) -> Result<String, String> {
        tieout_semantic::compile(plan, catalog, *language).map(|compiled| compiled.sql).map_err(|error| tieout_messages::words(&error.message, *language))
    }

    pub fn describe(plan: &Pipeline, catalog: &Catalog, language: &Language) -> PlanWords {
        tieout_semantic::describe(plan, catalog, *language)
    }

    pub fn drill(plan: &Pipeline, catalog: &Catalog, row: &[Value], column: &usize) -> Result<Vec<Drill>, tieout_types::Message> {
        tieout_semantic::drill(plan, catalog, row, *column).map_err(|error| error.message)
    }

    /// Questions that work with no model.
    pub fn suggestions(catalog: &Catalog, language: &Language) -> Vec<Ask> {
        let request = |choice: tieout_reader::Choice| match choice.next {
            Next::Plan(plan) => Ask::Plan { question: choice.label, plan: plan.steps() },
            Next::Wording(words) => Ask::Local(words),
        };
        tieout_reader::suggestions(catalog, *language).into_iter().map(request).collect()
    }

    pub fn complete(text: &str, catalog: &Catalog) -> Vec<Completion> {
        tieout_reader::complete(text, catalog)
    }

    pub fn approval(saved: &SavedQuestion, catalog: &Catalog) -> tieout_types::definitions::Approval {
        tieout_semantic::approval(saved, catalog)
    }

    pub fn is_stale(saved: &SavedQuestion, catalog: &Catalog) -> bool {
        tieout_semantic::is_stale(saved, catalog)
    }

    pub fn quote_name(name: &str) -> String {
        tieout_sql::quote_name(name)
    }

    pub fn quote_text(text: &str) -> String {
        tieout_sql::quote_text(text)
    }
}
