//! Excel and OpenDocument workbooks. Their cells are written out as text, so that one set of rules reads every file.

mod formulas;

use std::error::Error;
use std::io::{self, Cursor, Read};

use calamine::{
    Data, Dimensions, ExcelDateTime, Range, Reader, SheetType, SheetVisible, Sheets, Style, Xlsx, XlsxError,
};
use chrono::{NaiveTime, SubsecRound};
use quick_xml::XmlVersion;
use quick_xml::events::Event;
use tieout_types::TableReading;
use tieout_types::{Progress, message};

use crate::cell::number;
use crate::header::{Row, SAMPLE_ROWS};
use crate::sheet::Sheet;
use crate::{ImportError, MAX_COLUMNS, MAX_UNPACKED_BYTES};
use formulas::Formulas;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// One for each visible sheet that has a filled cell.
pub fn read(
    bytes: &[u8],
    readings: &[TableReading],
    progress: &mut dyn FnMut(Progress),
) -> Result<Vec<Sheet>, ImportError> {
    if bytes.starts_with(ZIP) {
        check_unpacked_size(bytes)?;
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let listed = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned();
    let (visible, hidden): (Vec<_>, Vec<_>) = listed.partition(|sheet| sheet.visible == SheetVisible::Visible);
    let mut sheets = Vec::new();
    for (done, listed) in visible.iter().enumerate() {
        progress(Progress { done, total: visible.len() });
        let mut range = workbook.worksheet_range(&listed.name).map_err(unreadable)?;
        if range.width() > MAX_COLUMNS {
            return Err(ImportError::TooManyColumns);
        }
        let mut formulas = Formulas::default();
        if let Sheets::Xlsx(workbook) = &mut workbook {
            formulas = Formulas::read(workbook, bytes, &listed.name, &mut range).map_err(unreadable)?;
            restore_leading_zeros(workbook, &listed.name, &mut range).map_err(unreadable)?;
        }
        merged_regions(&mut workbook, bytes, &listed.name)?.iter().for_each(|region| fill_down(&mut range, region));
        let given = readings.iter().find(|reading| reading.sheet.as_ref() == Some(&listed.name));
        match to_sheet(&range, &listed.name, &given.cloned().unwrap_or_default()) {
            Err(ImportError::Empty) => {}
            Err(error) => return Err(error),
            Ok(mut sheet) => {
                listed.name.trim().clone_into(&mut sheet.name);
                formulas.mark(&mut sheet, range.start().map_or(0, |(_, column)| column));
                sheets.push(sheet);
            }
        }
    }
    let first = sheets.first_mut().ok_or(ImportError::Empty)?;
    first.notes.extend(hidden.iter().map(|sheet| message!("import.hidden_sheet", sheet = sheet.name)));
    Ok(sheets)
}

fn unreadable(cause: impl ToString) -> ImportError {
    ImportError::Workbook(cause.to_string())
}

/// Counts what really unpacks, since an archive can understate its sizes.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), ImportError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut allowance = MAX_UNPACKED_BYTES as u64;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(unreadable)?;
        let size = match entry.size() {
            declared if declared > allowance => declared,
            _ => io::copy(&mut entry.take(allowance + 1), &mut io::sink()).map_err(unreadable)?,
        };
        allowance = allowance.checked_sub(size).ok_or(ImportError::UnpacksTooLarge)?;
    }
    Ok(())
}

/// A postal code is often stored as 2134 and shown as 02134, through the format `00000`.
fn restore_leading_zeros(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    range: &mut Range<Data>,
) -> Result<(), XlsxError> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let width = |style: &Style| {
        let code = &style.number_format.as_ref()?.format_code;
        (code.len() > 1 && code.bytes().all(|byte| byte == b'0')).then_some(code.len())
    };
    let widths: Vec<Option<usize>> = cells.styles().iter().map(width).collect();
    if widths.iter().all(Option::is_none) {
        return Ok(());
    }
    while let Some((row, column, style)) = cells.next_style_id()? {
        if let (Some(width), Some(&Data::Float(value))) = (widths[style], range.get_value((row, column)))
            && (0.0..1e15).contains(&value)
            && value.fract() == 0.0
        {
            range.set_value((row, column), Data::String(format!("{value:0width$}")));
        }
    }
    Ok(())
}

fn merged_regions(workbook: &mut Workbook, bytes: &[u8], sheet: &str) -> Result<Vec<Dimensions>, ImportError> {
    match workbook {
        Sheets::Xlsx(workbook) => workbook.merge_cells_by_sheet_name(sheet).map_err(unreadable),
        Sheets::Xlsb(workbook) => workbook.merge_cells_by_sheet_name(sheet).map_err(unreadable),
        Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(sheet).map_err(unreadable),
        Sheets::Ods(_) => ods_merged_regions(bytes, sheet).map_err(unreadable),
    }
}

/// The first column of each region that spans rows. `calamine` does not report them for OpenDocument.
fn ods_merged_regions(bytes: &[u8], sheet: &str) -> Result<Vec<Dimensions>, Box<dyn Error>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let content = io::read_to_string(archive.by_name("content.xml")?)?;
    let mut reader = quick_xml::Reader::from_str(&content);
    let (mut regions, mut is_sought) = (Vec::new(), false);
    let (mut row, mut next_row, mut column) = (0_u32, 0_u32, 0_u32);
    loop {
        let tag = match reader.read_event()? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(regions),
            _ => continue,
        };
        let attribute = |name: &str| tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok();
        let count = |name| attribute(name).and_then(|count| count.parse::<u32>().ok()).unwrap_or(1);
        match tag.name().as_ref() {
            "table:table" => (is_sought, next_row) = (attribute("table:name").as_deref() == Some(sheet), 0),
            "table:table-row" => {
                (row, column) = (next_row, 0);
                next_row = row.saturating_add(count("table:number-rows-repeated"));
            }
            "table:table-cell" | "table:covered-table-cell" if is_sought => {
                if let spanned @ 2.. = count("table:number-rows-spanned") {
                    regions.push(Dimensions { start: (row, column), end: (row.saturating_add(spanned - 1), column) });
                }
                column = column.saturating_add(count("table:number-columns-repeated"));
            }
            _ => {}
        }
    }
}

/// A label merged over several rows belongs to each of them. An amount does not, or it would be counted again.
fn fill_down(range: &mut Range<Data>, region: &Dimensions) {
    let (Some(value), Some(start), Some(end)) = (range.get_value(region.start).cloned(), range.start(), range.end())
    else {
        return;
    };
    let (top, column) = region.start;
    let labels_rows = || {
        let above = (start.0..top).take(SAMPLE_ROWS).filter_map(|row| range.get_value((row, column)));
        let mut headings = above.filter_map(|cell| if let Data::String(text) = cell { Some(text) } else { None });
        match column == start.1 {
            true => !headings.any(|name| tieout_headers::is_measure(name)),
            false => headings.any(|name| {
                tieout_headers::is_identifier(name)
                    || tieout_headers::is_calendar_part(name)
                    || tieout_headers::listed("order ticket 订单", name)
            }),
        }
    };
    let is_amount = number::parse(&text(&value)).is_some_and(|written| written.form != number::Form::Code);
    if !is_amount || labels_rows() {
        (top + 1..=region.end.0.min(end.0)).for_each(|row| range.set_value((row, column), value.clone()));
    }
}

fn to_sheet(range: &Range<Data>, name: &str, given: &TableReading) -> Result<Sheet, ImportError> {
    let first_line = range.start().map_or(0, |(row, _)| row as usize) + 1;
    let to_row =
        |(line, cells): (usize, &[Data])| Row { line, empty_lines_before: 0, cells: cells.iter().map(text).collect() };
    let mut rows = (first_line..).zip(range.rows()).map(to_row);
    let sample: Vec<Row> = rows.by_ref().take(SAMPLE_ROWS).collect();
    let mut sheet = Sheet::begin(&sample, Some(name), given)?;
    rows.try_for_each(|row| sheet.push(&row))?;
    sheet.setting.point_by_default = true;
    for (place, column) in sheet.grid.columns.iter_mut().enumerate() {
        let is_stored_fraction = |&(_, &line): &(u32, &u32)| matches!(range.get((line as usize - first_line, place)), Some(Data::Float(value)) if value.fract() != 0.0);
        column.stored_fractions = (0..).zip(&sheet.grid.lines).filter(is_stored_fraction).map(|(row, _)| row).collect();
    }
    Ok(sheet)
}

fn text(cell: &Data) -> String {
    match cell {
        // A workbook keeps 15 digits, so the rest of a longer id are lost. This is how a spreadsheet shows that.
        Data::Float(value) if value.abs() >= 1e15 => format!("{value:.14E}").replace('E', "E+"),
        Data::DateTime(moment) => moment_text(moment),
        _ => cell.to_string(),
    }
}

fn moment_text(moment: &ExcelDateTime) -> String {
    let is_time_alone = moment.is_duration() || (0.0..1.0).contains(&moment.as_f64());
    match moment.as_datetime().map(|moment| moment.round_subsecs(3)) {
        _ if is_time_alone => {
            let seconds = (moment.as_f64().abs() * 86_400.0).round() as u64;
            let sign = if moment.as_f64() < 0.0 { "-" } else { "" };
            format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        Some(moment) if moment.time() == NaiveTime::MIN => moment.date().to_string(),
        Some(moment) => moment.to_string(),
        None => "#NUM!".into(),
    }
}
