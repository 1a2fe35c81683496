//! Which table a file's rows belong to, and how its columns are to be read.

use std::collections::HashMap;

use chrono::Datelike;
use tieout_import::{Extent, ImportError, ImportOptions, Sheet, TimeZone};
use tieout_types::definitions::ReadChoice;
use tieout_types::names::unquote;
use tieout_types::{
    Argument, DataType, Definitions, Failure, FailureKind, Merge, MergeRule, Placement, Progress, Recognition,
    Response, SourceFile, TableReading, message, same_name,
};
use wildmatch::WildMatch;

use super::update::{StackedRows, not_added};
use super::{Session, key_of};
use crate::tables::LoadedTable;

/// A file is a later export of a table if they share this percentage of their columns.
const LEAST_LIKENESS: usize = 60;

impl Session {
    /// A file `was_accepted` if the workspace has taken it before.
    pub(super) fn load(
        &mut self,
        file: SourceFile,
        placements: &[Placement],
        readings: &[TableReading],
        was_accepted: bool,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Response, Failure> {
        let file_name = file.name.clone();
        // The first release stored no readings.
        let first_release = [TableReading { is_from_first_release: true, ..TableReading::default() }];
        let readings = if was_accepted && readings.is_empty() { &first_release } else { readings };
        let sheets = tieout_import::open(file, Extent::Everything, &self.locale, readings, progress)
            .map_err(|error| error.in_file(&file_name))?;
        let (is_alone, is_archive) = (sheets.len() == 1, tieout_import::extension(&file_name) == "zip");
        let (mut loaded, mut receipts, mut unread) = (self.loaded.clone(), Vec::new(), Vec::new());
        let mut decided = Vec::new();
        // An archive's files with the same columns, whose names differ only in a number or a month, are one table.
        let mut series_starts: HashMap<_, String> = HashMap::new();
        for sheet in sheets {
            let given = placements.iter().find(|placement| placement.incoming == sheet.name);
            let mut placement = match given {
                Some(placement) => placement.clone(),
                None => self.placement(&file_name, &sheet, is_alone, was_accepted)?,
            };
            if given.is_none() && !was_accepted && is_archive && placement.merge == Merge::Replace {
                let series = (without_numbering(&sheet.name), sheet.column_names());
                if let Some(first) = series_starts.get(&series).filter(|table| loaded.get(table).is_some()) {
                    (placement.table, placement.merge) = (first.clone(), Merge::Combine(MergeRule::default()));
                }
                series_starts.entry(series).or_insert(placement.table.clone());
            }
            let earlier = loaded.get(&placement.table).filter(|_| placement.merge != Merge::Replace);
            let options = ImportOptions { was_accepted, ..self.options(&placement.table, earlier)? };
            let mut table = match sheet.into_table(&placement.table, &options) {
                Ok(imported) => LoadedTable::from(imported),
                Err(error) if is_alone => return Err(error.in_file(&file_name)),
                Err(error) => {
                    unread.push((placement.incoming, error));
                    continue;
                }
            };
            if let Some(earlier) = earlier {
                let refuse = |cause| not_added(&file_name, earlier.name(), cause);
                let stack = StackedRows::of(earlier, table).map_err(refuse)?;
                if given.is_none() && matches!(placement.merge, Merge::Combine(_)) {
                    let proposal = self.propose(earlier, &stack);
                    if proposal.is_unclear() {
                        return Err(refuse(message!("updates.cannot_tell", count = proposal.overlap.missing.len())));
                    }
                    placement.merge = Merge::Combine(proposal.rule);
                    decided.push(placement.clone());
                }
                table = stack.merge(&placement.merge)?;
            }
            receipts.push(table.receipt.clone());
            loaded.insert(table);
        }
        if let Some((sheet, error)) = unread.first().cloned().filter(|_| receipts.is_empty()) {
            return Err(ImportError::InSheet { sheet, cause: Box::new(error) }.in_file(&file_name));
        }
        for caution in unread.into_iter().map(|(sheet, error)| error.leaving_out(&sheet)) {
            for receipt in &mut receipts {
                receipt.notes.push(caution.message.clone());
                receipt.cautions.push(caution.clone());
                let table =
                    loaded.get(&receipt.table).map(|table| LoadedTable { receipt: receipt.clone(), ..table.clone() });
                table.into_iter().for_each(|table| loaded.insert(table));
            }
        }
        self.loaded = loaded;
        Ok(self.changed(Response::Loaded(receipts, decided)))
    }

    /// Whoever lists a table's allowed columns has seen their names.
    pub(super) fn headers_in_doubt(&self) -> Vec<String> {
        let is_listed = |name: &str| {
            let defined = self.definitions.as_ref().and_then(|definitions| definitions.table(name));
            defined.is_some_and(|table| table.allow.is_some())
        };
        let is_in_doubt = |name: &String| self.loaded.get(name).is_some_and(|table| table.receipt.is_header_in_doubt);
        let allowed = self.schema().tables.into_iter().map(|table| table.name);
        allowed.filter(|name| is_in_doubt(name) && !is_listed(name)).collect()
    }

    /// Where a table goes when the user was not asked. The rule for combining is still to be filled in.
    fn placement(&self, file: &str, sheet: &Sheet, is_alone: bool, was_accepted: bool) -> Result<Placement, Failure> {
        let incoming = sheet.name.clone();
        let mut table = self.sourced_by(file, &incoming).filter(|_| is_alone).unwrap_or_else(|| incoming.clone());
        let mut merge = Merge::Replace;
        if let Some(earlier) = self.loaded.get(&table).filter(|earlier| earlier.files != [file]) {
            let key = key_of(self.definitions.as_ref(), &table);
            let is_alike = is_alone && likeness(&sheet.column_names(), earlier) >= LEAST_LIKENESS;
            if was_accepted && !key.is_empty() {
                merge = Merge::Append { key };
            } else if is_alike || !key.is_empty() {
                merge = Merge::Combine(MergeRule::default());
            } else if !is_alone {
                table = format!("{}_{table}", tieout_import::stem(file));
            } else {
                let earlier = Argument::list(&earlier.files);
                let message = message!("workspace.same_table", earlier, file, table);
                return Err(Failure::new(FailureKind::File, message));
            }
        }
        Ok(Placement { incoming, table, merge })
    }

    /// The table that the file is named after or, failing that, the one with the longest `source` that fits.
    fn sourced_by(&self, file: &str, stem: &str) -> Option<String> {
        let tables = self.definitions.as_ref()?.tables.as_ref()?;
        let fit = |name: &str, source: Option<&str>| match source {
            _ if same_name(name, stem) => Some(usize::MAX),
            Some(source) if WildMatch::new_case_insensitive(source).matches(file) => Some(source.len()),
            _ => None,
        };
        let named = tables.iter().map(|(name, table)| (unquote(name), table.source.as_deref()));
        named.filter_map(|(name, source)| Some((fit(&name, source)?, name))).max().map(|(_, name)| name)
    }

    pub(super) fn options(&self, table: &str, earlier: Option<&LoadedTable>) -> Result<ImportOptions, Failure> {
        let chosen = self.choices.iter().filter(|choice| same_name(&choice.table, table));
        let chosen = chosen.rev().map(|choice| (choice.column.clone(), choice.read.clone()));
        let defined = self.definitions.as_ref().and_then(|definitions| definitions.table(table));
        let defined =
            defined.iter().flat_map(|table| &table.read).map(|(column, read)| (unquote(column), read.clone()));
        // This week's postal codes stay text even if none of them starts with a zero.
        let as_text = earlier.iter().flat_map(|table| {
            let columns = table.receipt.columns.iter();
            columns.filter(|column| column.data_type == DataType::Text && column.empty_cells < table.height())
        });
        let as_text =
            as_text.map(|column| (column.name.clone(), ReadChoice { data_type: DataType::Text, format: None }));
        Ok(ImportOptions {
            read: chosen.chain(defined).chain(as_text).collect(),
            time_zone: time_zone(self.definitions.as_ref())?,
            date_orders: earlier.map(|table| table.date_orders.clone()).unwrap_or_default(),
            // Until a setup names today, it is 1970.
            this_year: Some(self.as_of.year()).filter(|&year| year >= 2000),
            joins_first_release: earlier.is_some_and(|table| table.receipt.reading.is_from_first_release),
            is_appended: earlier.is_some(),
            was_accepted: false,
        })
    }

    /// For each table of the file, the loaded table that it is most like, if it is like any.
    pub(super) fn recognise(&self, file: SourceFile) -> Result<Vec<Recognition>, Failure> {
        let file_name = file.name.clone();
        let sheets = tieout_import::open(file, Extent::Headers, &self.locale, &[], &mut |_| {})
            .map_err(|error| error.in_file(&file_name))?;
        let recognise = |sheet: &Sheet| {
            let columns = sheet.column_names();
            let sourced = self.sourced_by(&file_name, &sheet.name).filter(|_| sheets.len() == 1);
            let is_named = |table: &LoadedTable| same_name(table.name(), sourced.as_ref().unwrap_or(&sheet.name));
            // Definitions say for themselves which files are one table.
            let is_alike = |table: &LoadedTable| sourced.is_none() && likeness(&columns, table) >= LEAST_LIKENESS;
            let fitting = self.loaded.iter().filter(|table| is_named(table) || is_alike(table));
            let table = fitting.max_by_key(|table| (is_named(table), likeness(&columns, table)))?;
            let has = |name: &String| columns.iter().any(|column| same_name(column, name));
            let old_columns = table.receipt.columns.iter().map(|column| column.name.clone());
            Some(Recognition {
                incoming: sheet.name.clone(),
                table: table.name().to_owned(),
                added_columns: columns.iter().filter(|column| table.position(column).is_none()).cloned().collect(),
                missing_columns: old_columns.filter(|column| !has(column)).collect(),
            })
        };
        Ok(sheets.iter().filter_map(recognise).collect())
    }
}

fn without_numbering(name: &str) -> String {
    let words = name.split(|it: char| !it.is_alphabetic()).map(str::to_lowercase);
    words.filter(|word| tieout_import::month_named(word).is_none()).collect()
}

/// The percentage of their columns that both have.
fn likeness(columns: &[String], table: &LoadedTable) -> usize {
    let shared = columns.iter().filter(|column| table.position(column).is_some()).count();
    100 * shared / (columns.len() + table.receipt.columns.len() - shared).max(1)
}

pub fn time_zone(definitions: Option<&Definitions>) -> Result<Option<TimeZone>, Failure> {
    let parse = |name: &str| {
        let message = message!("workspace.unknown_time_zone", name);
        name.parse().map_err(|_| Failure::new(FailureKind::Definitions, message))
    };
    definitions.and_then(|definitions| definitions.time_zone.as_deref()).map(parse).transpose()
}
