//! The limits, and why a file cannot be read.

use tieout_types::{Failure, FailureKind, MAX_FILE_BYTES};

pub const MAX_COLUMNS: usize = 2_000;
pub const MAX_CELLS: usize = 200_000_000;
pub const MAX_CELL_BYTES: usize = 1_000_000;
pub const MAX_UNPACKED_BYTES: usize = 400_000_000;

const MILLION: usize = 1_000_000;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error("It is empty. Export it again.")]
    Empty,
    #[error("It is {0}, not a table. Save it as CSV UTF-8 or as an Excel workbook (.xlsx).")]
    NotATable(&'static str),
    #[error("It cannot be opened as a workbook ({0}). Remove any password, and save it again as .xlsx or CSV.")]
    Workbook(String),
    #[error("A quotation mark on line {line} opens a cell that is never properly closed. Close or remove it.")]
    OpenQuote { line: usize },
    #[error(
        "Line {line} has {cells} cells where the table has {columns} columns. \
         Put quotation marks around a cell that holds the separator, or save the file again from a spreadsheet."
    )]
    TooManyCellsInRow { line: usize, cells: usize, columns: usize },
    #[error("A second table seems to start on line {line}. Save each table as a file or a sheet of its own.")]
    SecondTable { line: usize },
    #[error(
        "A second table seems to start in column {column}, beside the first. Save each table as a file or a sheet of its own."
    )]
    TableBeside { column: usize },
    #[error("It is over the limit of {} MB. Export fewer rows or columns.", MAX_FILE_BYTES / MILLION)]
    FileTooLarge,
    #[error("It unpacks to more than the limit of {} MB. Save it as CSV.", MAX_UNPACKED_BYTES / MILLION)]
    UnpacksTooLarge,
    #[error("It has more than the limit of {MAX_COLUMNS} columns. Export only those that you need.")]
    TooManyColumns,
    #[error("It has more than the limit of {} million cells. Export fewer rows or columns.", MAX_CELLS / MILLION)]
    TooManyCells,
    #[error("A cell on line {line} is over the limit of {} MB. Export without its column.", MAX_CELL_BYTES / MILLION)]
    CellTooLong { line: usize },
}

impl ImportError {
    pub fn in_file(&self, file_name: &str) -> Failure {
        let kind = match self {
            Self::FileTooLarge
            | Self::UnpacksTooLarge
            | Self::TooManyColumns
            | Self::TooManyCells
            | Self::CellTooLong { .. } => FailureKind::TooLarge,
            _ => FailureKind::File,
        };
        Failure::new(kind, format!("{file_name} was not loaded. {self}"))
    }
}
