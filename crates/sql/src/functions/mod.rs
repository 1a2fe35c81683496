//! The functions that a query may call. One table drives binding, the manual and what a model is told.

mod parameter;
mod table;
pub(crate) mod text;
pub(crate) mod time;
mod to_char;

use tieout_types::DataType;

use self::parameter::Parameter;
use self::table::GROUPS;
use crate::function::{AggregateFunction, Math, ScalarFunction, WindowFunction};
use crate::refusal::{Result, excerpt, near_matches};
use crate::{Expr, Refusal, RefusalKind, decimal};

/// One way to call a function. The first whose parameters fit the arguments is taken.
pub(crate) struct Function {
    /// Separated by spaces.
    names: &'static str,
    /// `name: type` or `name: type = default`, separated by commas; `name: type...` repeats. See [`parameter`].
    parameters: &'static str,
    /// `None` for the type of the first argument, or where the body decides.
    result: Option<DataType>,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub(crate) enum Body {
    Scalar(ScalarFunction),
    /// Built from the name that was called and the arguments.
    Built(fn(&str, Vec<Expr>) -> Result<Expr>),
    /// An expression over the parameters.
    Sql(&'static str),
    Today,
    Aggregate(AggregateFunction),
    /// An expression over aggregates of the parameters.
    AggregateSql(&'static str),
    Quantile {
        discrete: bool,
    },
    Grouping,
    Window(WindowFunction),
}

/// What to write in place of functions that models often try.
const ALTERNATIVES: [(&str, &str); 7] = [
    ("array_agg list array_to_string list_aggregate", "There are no lists; use string_agg(value, ', ')."),
    ("string_split str_split split string_to_array", "Use it inside unnest() or len(), or use split_part()."),
    ("generate_series range", "Use it in FROM, or as unnest(generate_series(...))."),
    ("random uuid gen_random_uuid", "A query must give the same answer each time."),
    ("date_format format_date", "Use strftime(moment, '%Y-%m-%d')."),
    ("str_to_date parse_date", "Use strptime(text, '%d/%m/%Y')."),
    ("timestampdiff timestamp_diff months_between", "Use date_diff('day', start, end)."),
];

/// The functions by group, in as few tokens as a model needs.
pub fn prompt_summary() -> String {
    let line = |(group, functions): &(&str, &[Function])| {
        let mut names: Vec<&str> = functions.iter().filter_map(|function| function.names().next()).collect();
        names.dedup();
        format!("{group}: {}", names.join(" "))
    };
    GROUPS.iter().map(line).collect::<Vec<String>>().join("\n")
}

/// The manual's list of functions, in Markdown.
pub fn reference() -> String {
    let mut text = String::new();
    for (group, functions) in GROUPS {
        let mut entries: Vec<String> = functions.iter().map(Function::entry).collect();
        entries.dedup();
        text.push_str(&format!("### {group}\n\n{}\n\n", entries.join(",\n")));
    }
    text.trim_end().to_owned()
}

pub(crate) fn overloads(name: &str) -> impl Iterator<Item = &'static Function> {
    all().filter(move |function| function.names().any(|own| own == name))
}

/// The overload that fits, and the arguments cast to its parameters, defaults included.
pub(crate) fn choose(name: &str, arguments: &[Expr]) -> Result<(&'static Function, Vec<Expr>)> {
    let mut cause = None;
    for function in overloads(name) {
        match parameter::fit(&function.parameters(), arguments) {
            Ok(Some(fitted)) => return Ok((function, fitted)),
            Ok(None) => {}
            Err(refusal) => cause = cause.or(Some(refusal)),
        }
    }
    let given: Vec<&str> = arguments.iter().map(|argument| argument.data_type.sql_name()).collect();
    let mut forms: Vec<String> = overloads(name).map(|function| function.signature(name, true)).collect();
    forms.dedup();
    let message = format!("{name}({}) does not fit. It takes {}.", excerpt(given.join(", ")), forms.join(" or "));
    let refusal = Refusal::mistyped(message);
    Err(cause.into_iter().fold(refusal, |refusal, cause| refusal.advising(cause.message)))
}

pub(crate) fn unknown(name: &str) -> Refusal {
    let refusal = Refusal::new(RefusalKind::UnknownFunction, format!("There is no function {}.", excerpt(name)));
    if let Some((_, advice)) = ALTERNATIVES.iter().find(|(names, _)| names.split(' ').any(|known| known == name)) {
        return refusal.advising(*advice);
    }
    let mut names: Vec<String> = all().flat_map(Function::names).map(str::to_owned).collect();
    names.sort();
    names.dedup();
    refusal.offering(name, near_matches(name, &names))
}

/// `WITHIN GROUP (ORDER BY value)` gives these their first argument.
pub(crate) fn takes_value_from_order(name: &str) -> bool {
    matches!(name, "percentile_cont" | "percentile_disc" | "mode")
}

pub(crate) fn takes_within_group(name: &str) -> bool {
    takes_value_from_order(name) || matches!(name, "string_agg" | "listagg")
}

fn all() -> impl Iterator<Item = &'static Function> {
    GROUPS.iter().flat_map(|(_, functions)| functions.iter())
}

impl Function {
    pub fn is_aggregate(&self) -> bool {
        matches!(self.body, Body::Aggregate(_) | Body::AggregateSql(_) | Body::Quantile { .. })
    }

    pub fn starts_with_date_part(&self) -> bool {
        self.parameter_names().next() == Some("part")
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &'static str> {
        self.parameters().into_iter().map(|parameter| parameter.name)
    }

    pub fn result_type(&self, arguments: &[Expr]) -> DataType {
        self.result.or(arguments.first().map(|first| first.data_type)).unwrap_or(DataType::Null)
    }

    /// The result's scale, if the function keeps a DECIMAL one. The arguments are as written, before any cast.
    pub fn result_scale(&self, arguments: &[Expr]) -> Option<i64> {
        use AggregateFunction::{ArgMax, ArgMin, First, Last, Max, Min, Mode, Sum};
        use ScalarFunction::{Abs, Coalesce, Greatest, Least};
        use WindowFunction::{FirstValue, Lag, LastValue, Lead, NthValue};
        match self.body {
            Body::Scalar(Abs | Coalesce | Greatest | Least) | Body::Window(Lag | Lead) => {
                decimal::shared_scale(arguments)
            }
            Body::Aggregate(Sum | Min | Max | First | Last | ArgMin | ArgMax | Mode)
            | Body::Quantile { discrete: true }
            | Body::Window(FirstValue | LastValue | NthValue) => decimal::shared_scale(arguments.first()),
            Body::Scalar(ScalarFunction::Math(Math::Floor | Math::Ceiling)) => {
                decimal::shared_scale(arguments).and(Some(0))
            }
            _ => None,
        }
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.names.split(' ')
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.parameters.split(", ").filter(|text| !text.is_empty()).map(Parameter::parse).collect()
    }

    fn signature(&self, name: &str, typed: bool) -> String {
        let parameters: Vec<String> = self.parameters().iter().map(|parameter| parameter.written(typed)).collect();
        format!("{name}({})", parameters.join(", "))
    }

    fn entry(&self) -> String {
        let names: Vec<&str> = self.names().collect();
        let others = if names.len() > 1 { format!(" (also `{}`)", names[1..].join("`, `")) } else { String::new() };
        format!("`{}`{others}", self.signature(names[0], false))
    }
}
