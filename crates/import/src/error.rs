//! The limits, and why a file cannot be read.

use tieout_types::{Caution, Failure, FailureKind, MAX_FILE_BYTES, Message, message};

pub const MAX_COLUMNS: usize = 2_000;
pub const MAX_CELLS: usize = 200_000_000;
pub const MAX_CELL_BYTES: usize = 1_000_000;
pub const MAX_UNPACKED_BYTES: usize = 400_000_000;

const MILLION: usize = 1_000_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ImportError {
    Empty,
    NotATable(Message),
    Workbook(String),
    OpenQuote { line: usize },
    TooManyCellsInRow { line: usize, cells: usize, columns: usize },
    SecondTable { line: usize },
    TableBeside { column: usize },
    FileTooLarge,
    UnpacksTooLarge,
    TooManyColumns,
    TooManyCells,
    CellTooLong { line: usize },
    NoHeader { line: usize },
    UnknownEncoding(String),
    CellsFarApart { last_cell: String },
    InSheet { sheet: String, cause: Box<ImportError> },
}

impl ImportError {
    pub fn in_file(&self, file_name: &str) -> Failure {
        let kind = match self {
            Self::FileTooLarge
            | Self::UnpacksTooLarge
            | Self::TooManyColumns
            | Self::TooManyCells
            | Self::CellsFarApart { .. }
            | Self::CellTooLong { .. } => FailureKind::TooLarge,
            _ => FailureKind::File,
        };
        Failure::new(kind, message!("import.not_loaded", file_name, cause = self.message()))
    }

    /// For the tables of a workbook that is loaded without this sheet.
    pub fn leaving_out(self, sheet: &str) -> Caution {
        let message = Self::InSheet { sheet: sheet.to_owned(), cause: Box::new(self) }.message();
        Caution { column: None, message, needs_look: false }
    }

    pub fn message(&self) -> Message {
        match self {
            Self::InSheet { sheet, cause } => message!("import.sheet_not_read", sheet, cause = cause.message()),
            Self::CellsFarApart { last_cell } => message!("import.cells_far_apart", last_cell),
            Self::Empty => message!("import.empty"),
            Self::NoHeader { line } => message!("import.no_header_at", line, rows = crate::header::SAMPLE_ROWS),
            Self::UnknownEncoding(name) => message!("import.unknown_encoding", name),
            Self::NotATable(kind) => message!("import.not_a_table", kind = *kind),
            Self::Workbook(cause) => message!("import.broken_workbook", cause),
            Self::OpenQuote { line } => message!("import.open_quote", line),
            Self::TooManyCellsInRow { line, cells, columns } => message!("import.row_too_wide", line, cells, columns),
            Self::SecondTable { line } => message!("import.second_table", line),
            Self::TableBeside { column } => message!("import.table_beside", column),
            Self::FileTooLarge => message!("import.file_too_large", limit = MAX_FILE_BYTES / MILLION),
            Self::UnpacksTooLarge => message!("import.unpacks_too_large", limit = MAX_UNPACKED_BYTES / MILLION),
            Self::TooManyColumns => message!("import.too_many_columns", limit = MAX_COLUMNS),
            Self::TooManyCells => message!("import.too_many_cells", millions = MAX_CELLS / MILLION),
            Self::CellTooLong { line } => message!("import.cell_too_long", line, limit = MAX_CELL_BYTES / MILLION),
        }
    }
}
