//! The parameters in the function table, and which arguments fit them.
//!
//! | Type | Takes |
//! | --- | --- |
//! | `int`, `num`, `bool`, `date`, `ts`, `span` | that type, a narrower one, or a text literal that reads as one |
//! | `text` | text, or a whole number, date or timestamp, as text |
//! | `const` | a text literal |
//! | `N` | `int` or `num`, unchanged |
//! | `T` | any type that all the `T` arguments can take |
//! | `any` | anything, unchanged |

use tieout_types::DataType::{self, Boolean, Date, Integer, Interval, Null, Number, Text, Timestamp};

use crate::refusal::Result;
use crate::{Expr, coerce};

pub(super) struct Parameter {
    pub name: &'static str,
    kind: &'static str,
    default: Option<&'static str>,
    repeats: bool,
}

/// The arguments as the parameters need them, or `None` if they do not fit.
pub(super) fn fit(parameters: &[Parameter], arguments: &[Expr]) -> Result<Option<Vec<Expr>>> {
    let mut pairs: Vec<(&Parameter, Expr)> = Vec::new();
    for at in 0..parameters.len().max(arguments.len()) {
        let parameter = parameters.get(at).or(parameters.last().filter(|last| last.repeats));
        let argument = arguments.get(at).cloned().or_else(|| parameter?.default_value());
        let Some(pair) = parameter.zip(argument) else { return Ok(None) };
        pairs.push(pair);
    }
    let shared = pairs.iter().filter(|(parameter, _)| parameter.kind == "T").map(|(_, argument)| argument);
    let shared = coerce::common_type(shared)?;
    let mut fitted = Vec::new();
    for (parameter, argument) in pairs {
        let Some(to) = parameter.target(&argument, shared) else { return Ok(None) };
        fitted.push(coerce::cast(argument, to)?);
    }
    Ok(Some(fitted))
}

impl Parameter {
    pub fn parse(text: &'static str) -> Self {
        let (text, default) = text.split_once(" = ").map_or((text, None), |(text, default)| (text, Some(default)));
        let (name, kind) = text.split_once(": ").unwrap_or((text, text));
        Self { name, kind: kind.trim_end_matches("..."), default, repeats: kind.ends_with("...") }
    }

    pub fn written(&self, typed: bool) -> String {
        let type_name = match self.kind {
            "int" => " BIGINT",
            "num" | "N" => " DOUBLE",
            "bool" => " BOOLEAN",
            "date" => " DATE",
            "ts" => " TIMESTAMP",
            "span" => " INTERVAL",
            "text" => " VARCHAR",
            "const" => " in quotes",
            _ => "",
        };
        let text = format!("{}{}", self.name, if typed { type_name } else { "" });
        match (self.default, self.repeats) {
            (Some(_), _) => format!("[{text}]"),
            (None, true) => format!("{text}, ..."),
            (None, false) => text,
        }
    }

    fn default_value(&self) -> Option<Expr> {
        Some(match self.default? {
            "NULL" => Expr::null(Null),
            default => default.parse().map_or_else(|_| Expr::text(default.trim_matches('\'')), Expr::integer),
        })
    }

    fn target(&self, argument: &Expr, shared: DataType) -> Option<DataType> {
        let from = argument.data_type;
        let (to, also): (DataType, &[DataType]) = match self.kind {
            "any" => (if from == Null { Integer } else { from }, &[]),
            "T" => return Some(shared),
            "const" => return argument.as_text().map(|_| Text),
            "N" => (if from == Integer || from == Null { Integer } else { Number }, &[]),
            "int" => (Integer, &[]),
            "num" => (Number, &[Integer]),
            "bool" => (Boolean, &[]),
            "date" => (Date, &[Timestamp]),
            "ts" => (Timestamp, &[Date]),
            "span" => (Interval, &[]),
            _ => (Text, &[Integer, Date, Timestamp]),
        };
        (from == to || from == Null || also.contains(&from) || argument.as_text().is_some()).then_some(to)
    }
}
