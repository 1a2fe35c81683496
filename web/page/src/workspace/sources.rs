//! Everything that the worker's tables follow from. It is stored, so a field is never renamed or removed.

use serde::{Deserialize, Serialize};
use tieout_types::{ColumnChoice, Edit, Merge, Placement, Request, Response, SourceFile, same_name};
use web_sys::Blob;

use super::Part;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sources {
    /// The text of `semantic.yaml`. Without it the definitions are a draft.
    pub definitions: Option<String>,
    pub choices: Vec<ColumnChoice>,
    pub steps: Vec<Step>,
    pub journal: Vec<Edit>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Load {
        name: String,
        file: Part,
        placements: Vec<Placement>,
        /// The tables that it went into, once it has been loaded.
        tables: Vec<String>,
    },
    Remove(String),
}

impl Sources {
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| match step {
            Step::Load { name, .. } => Some(name.as_str()),
            Step::Remove(_) => None,
        })
    }

    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut Part> {
        self.steps.iter_mut().filter_map(|step| match step {
            Step::Load { file, .. } => Some(file),
            Step::Remove(_) => None,
        })
    }

    /// Drops each file that no table holds a row of any more, so that weekly exports do not pile up.
    pub fn forget_replaced_files(&mut self) {
        let mut kept: Vec<Step> = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let is_needed = match step {
                Step::Load { tables, .. } => {
                    let later = &self.steps[index + 1..];
                    tables.iter().any(|table| !later.iter().any(|step| step.discards(table)))
                }
                Step::Remove(table) => kept.iter().any(|step| step.fills(table)),
            };
            if is_needed {
                kept.push(step.clone());
            }
        }
        self.steps = kept;
    }
}

impl Step {
    pub fn load(name: String, contents: Blob, placements: Vec<Placement>) -> Self {
        Self::Load { name, file: Part::new(contents), placements, tables: Vec::new() }
    }

    pub fn request(&self) -> Request {
        let source = |name: &String| SourceFile { name: name.clone(), bytes: Vec::new() };
        match self {
            Self::Load { name, placements, tables, .. } if tables.is_empty() => {
                Request::Place(source(name), placements.clone())
            }
            Self::Load { name, placements, .. } => Request::Restore(source(name), placements.clone()),
            Self::Remove(table) => Request::Remove(table.clone()),
        }
    }

    pub fn blob(&self) -> Option<&Blob> {
        match self {
            Self::Load { file, .. } => file.blob.as_ref(),
            Self::Remove(_) => None,
        }
    }

    pub fn bytes(&self) -> f64 {
        self.blob().map_or(0.0, Blob::size)
    }

    pub fn with_outcome(&self, response: &Response) -> Self {
        let mut step = self.clone();
        if let (Self::Load { tables, .. }, Response::Loaded(receipts)) = (&mut step, response) {
            *tables = receipts.iter().map(|receipt| receipt.table.clone()).collect();
        }
        step
    }

    fn fills(&self, table: &str) -> bool {
        matches!(self, Self::Load { tables, .. } if tables.iter().any(|own| same_name(own, table)))
    }

    fn discards(&self, table: &str) -> bool {
        match self {
            Self::Load { placements, .. } => {
                placements.iter().any(|placed| placed.merge == Merge::Replace && same_name(&placed.table, table))
            }
            Self::Remove(removed) => same_name(removed, table),
        }
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn step(name: &str, tables: &[&str], merge: Option<Merge>) -> Step {
        let placed = |merge| Placement { incoming: name.into(), table: tables[0].into(), merge };
        Step::Load {
            name: name.into(),
            file: Part::new(crate::browser::blob(b"", "")),
            placements: merge.map(placed).into_iter().collect(),
            tables: tables.iter().map(|table| table.to_string()).collect(),
        }
    }

    fn after_forgetting(steps: Vec<Step>) -> Sources {
        let mut sources = Sources { steps, ..Sources::default() };
        sources.forget_replaced_files();
        sources
    }

    #[wasm_bindgen_test]
    fn a_replacement_frees_the_file_and_all_that_was_appended_to_it() {
        let sources = after_forgetting(vec![
            step("week1.csv", &["orders"], None),
            step("week2.csv", &["orders"], Some(Merge::Append { key: Vec::new() })),
            step("clients.csv", &["clients"], None),
            step("week3.csv", &["orders"], Some(Merge::Replace)),
        ]);
        assert_eq!(sources.file_names().collect::<Vec<_>>(), ["clients.csv", "week3.csv"]);
    }

    #[wasm_bindgen_test]
    fn a_workbook_stays_while_one_of_its_sheets_is_in_use() {
        let steps = vec![step("book.xlsx", &["a", "b"], None), Step::Remove("a".into())];
        assert_eq!(after_forgetting(steps.clone()).steps, steps);
        assert_eq!(after_forgetting([steps, vec![Step::Remove("b".into())]].concat()).steps, []);
    }
}
