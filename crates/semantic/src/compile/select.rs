//! SQL text, laid out for a person to read.

use std::fmt;

use tieout_sql::quote_name;
use tieout_types::same_name;

const LINE_WIDTH: usize = 100;

#[derive(Default, Clone)]
pub struct Select {
    pub distinct: bool,
    pub items: Vec<String>,
    pub from: String,
    pub conditions: Vec<String>,
    /// How many of the first items it groups by.
    pub groups: usize,
    pub having: Vec<String>,
    pub qualify: Vec<String>,
    pub order: Vec<String>,
    pub limit: Option<u32>,
}

impl fmt::Display for Select {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.distinct { "SELECT DISTINCT" } else { "SELECT" })?;
        match self.items.join(", ") {
            line if line.len() < LINE_WIDTH && !line.contains('\n') => write!(formatter, " {line}")?,
            _ => write!(formatter, "\n{}", indent(&self.items.join(",\n")))?,
        }
        let groups: Vec<_> = (1..=self.groups).map(|position| position.to_string()).collect();
        for (keyword, clause) in [
            ("FROM", self.from.clone()),
            ("WHERE", self.conditions.join("\n  AND ")),
            ("GROUP BY", groups.join(", ")),
            ("HAVING", self.having.join("\n  AND ")),
            ("QUALIFY", self.qualify.join("\n  AND ")),
            ("ORDER BY", self.order.join(", ")),
            ("LIMIT", self.limit.map(|limit| limit.to_string()).unwrap_or_default()),
        ] {
            if !clause.is_empty() {
                write!(formatter, "\n{keyword} {clause}")?;
            }
        }
        Ok(())
    }
}

pub fn aliased(sql: impl fmt::Display, name: &str) -> String {
    match (sql.to_string(), quote_name(name)) {
        (sql, name) if sql == name => name,
        (sql, name) => format!("{sql} AS {name}"),
    }
}

/// In brackets, unless it is a bare column.
pub fn enclosed(sql: &str) -> String {
    if sql.contains(' ') { format!("({sql})") } else { sql.to_owned() }
}

pub fn bracketed(query: impl fmt::Display) -> String {
    format!("(\n{}\n)", indent(&query.to_string()))
}

/// A line break inside quotes is part of a name or a value, and is left as it is.
fn indent(sql: &str) -> String {
    let mut indented = String::from("  ");
    let mut quote = None;
    for c in sql.chars() {
        indented.push(c);
        match (c, quote) {
            ('\n', None) => indented += "  ",
            ('\'' | '"', None) => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ => {}
        }
    }
    indented
}

/// Hands out names that differ from each other.
#[derive(Default)]
pub struct Names(pub Vec<String>);

impl Names {
    pub fn fresh(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.iter().any(|taken| same_name(taken, &name)) {
            name.push('_');
        }
        self.0.push(name.clone());
        name
    }
}
