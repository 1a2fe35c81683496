//! PostgreSQL's date patterns, as in `to_char(day, 'YYYY-MM')`, written in terms of `strftime`.

use tieout_types::DataType::{Text, Timestamp};
use tieout_types::message;

use super::time::extract;
use crate::function::{DatePart, ScalarFunction};
use crate::refusal::{Result, excerpt};
use crate::{Expr, Refusal, coerce, operator};

/// Each pattern, before any that it starts with, and its `strftime` code with and without padding.
const CODES: [(&str, &str, &str); 19] = [
    ("YYYY", "%Y", "%Y"),
    ("IYYY", "%G", "%G"),
    ("YY", "%y", "%-y"),
    ("MONTH", "%B", "%B"),
    ("MON", "%b", "%b"),
    ("MM", "%m", "%-m"),
    ("DAY", "%A", "%A"),
    ("DY", "%a", "%a"),
    ("DDD", "%j", "%-j"),
    ("DD", "%d", "%-d"),
    ("ID", "%u", "%u"),
    ("IW", "%V", "%V"),
    ("HH24", "%H", "%-H"),
    ("HH12", "%I", "%-I"),
    ("HH", "%I", "%-I"),
    ("MI", "%M", "%-M"),
    ("SS", "%S", "%-S"),
    ("AM", "%p", "%p"),
    ("PM", "%p", "%p"),
];
/// PostgreSQL pads the full name of a month or a day to this width.
const NAME_WIDTH: i64 = 9;

enum Piece<'a> {
    Code {
        code: &'static str,
        written: &'a str,
        padded: bool,
    },
    Quarter,
    /// Counted from 1 on Sunday.
    Weekday,
    Text(&'a str),
}

pub(super) fn write(_: &str, arguments: Vec<Expr>) -> Result<Expr> {
    let moment = &arguments[0];
    let call = |function, arguments| Expr::call(function, arguments, Text);
    let formatted = |format: &str| call(ScalarFunction::FormatTime, vec![moment.clone(), Expr::text(format)]);
    // Plain codes and text gather in `format` until a piece needs more than strftime.
    let (mut parts, mut format) = (Vec::new(), String::new());
    for piece in pieces(arguments[1].as_text().unwrap_or_default())? {
        let part = match piece {
            Piece::Code { code: code @ ("%B" | "%b" | "%A" | "%a" | "%p"), written, padded } => {
                let mut name = formatted(code);
                if !written.contains(char::is_lowercase) {
                    name = call(ScalarFunction::Upper, vec![name]);
                } else if !written.contains(char::is_uppercase) {
                    name = call(ScalarFunction::Lower, vec![name]);
                }
                if padded && matches!(code, "%B" | "%A") {
                    name = call(ScalarFunction::PadRight, vec![name, Expr::integer(NAME_WIDTH), Expr::text(" ")]);
                }
                name
            }
            Piece::Code { code: "%V", padded: false, .. } => extract(DatePart::Week, moment.clone())?,
            Piece::Quarter => extract(DatePart::Quarter, moment.clone())?,
            Piece::Weekday => {
                let from_zero = extract(DatePart::DayOfWeek, moment.clone())?;
                operator::arithmetic(ScalarFunction::Add, from_zero, Expr::integer(1))?
            }
            plain => {
                format.push_str(&plain.format()?);
                continue;
            }
        };
        parts.extend((!format.is_empty()).then(|| formatted(&std::mem::take(&mut format))));
        parts.push(coerce::cast(part, Text)?);
    }
    parts.extend((!format.is_empty() || parts.is_empty()).then(|| formatted(&format)));
    Ok(if parts.len() == 1 { parts.remove(0) } else { call(ScalarFunction::Concat, parts) })
}

pub(super) fn read(_: &str, mut arguments: Vec<Expr>) -> Result<Expr> {
    let pieces = pieces(arguments[1].as_text().unwrap_or_default())?;
    arguments[1] = Expr::text(pieces.iter().map(Piece::format).collect::<Result<String>>()?);
    Ok(Expr::call(ScalarFunction::ParseTime { lenient: false }, arguments, Timestamp))
}

impl Piece<'_> {
    fn format(&self) -> Result<String> {
        match self {
            Self::Code { code, .. } => Ok((*code).to_owned()),
            Self::Text(text) => Ok(text.replace('%', "%%")),
            Self::Quarter | Self::Weekday => Err(Refusal::unsupported(message!("sql.reading_by_quarter"))),
        }
    }
}

fn pieces(pattern: &str) -> Result<Vec<Piece<'_>>> {
    const MAX_BYTES: usize = 80;
    let unknown = || {
        Refusal::unsupported(message!("sql.the_pattern", pattern = excerpt(pattern)))
            .advising(message!("sql.use_pattern_letters"))
    };
    let starts =
        |text: &str, prefix: &str| text.get(..prefix.len()).is_some_and(|head| head.eq_ignore_ascii_case(prefix));
    let (mut pieces, mut rest) =
        (Vec::new(), Some(pattern).filter(|pattern| pattern.len() <= MAX_BYTES).ok_or_else(unknown)?);
    while let Some(first) = rest.chars().next() {
        let padded = !starts(rest, "FM");
        let at = if padded { 0 } else { 2 };
        let (piece, length) = match CODES.iter().find(|(name, ..)| starts(&rest[at..], name)) {
            Some((name, with, without)) => {
                let end = at + name.len();
                (Piece::Code { code: if padded { with } else { without }, written: &rest[at..end], padded }, end)
            }
            None if first == '"' => {
                let text = rest[1..].split_once('"').ok_or_else(unknown)?.0;
                (Piece::Text(text), text.len() + 2)
            }
            None if starts(rest, "Q") => (Piece::Quarter, 1),
            None if starts(rest, "D") => (Piece::Weekday, 1),
            None if first.is_ascii_alphabetic() || first == '%' => return Err(unknown()),
            None => (Piece::Text(&rest[..first.len_utf8()]), first.len_utf8()),
        };
        pieces.push(piece);
        rest = &rest[length..];
    }
    Ok(pieces)
}
