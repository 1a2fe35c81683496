//! The part of a workspace that a model may see, written out for it.

use std::fmt::Write;

use tieout_sql::quote_name;
use tieout_types::definitions::{Dimension, Metric, OverTime, Relationship, TableDefinition};
use tieout_types::names::{split_column, unquote};
use tieout_types::{Catalog, Definitions, Schema, Table, same_name};

pub(super) struct Visible<'a> {
    schema: &'a Schema,
    /// Empty while they are a draft, since a draft is measured on rows.
    pub definitions: Definitions,
}

impl<'a> Visible<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        let definitions = if catalog.drafted { Definitions::default() } else { catalog.definitions.clone() };
        Self { schema: &catalog.schema, definitions }
    }

    pub fn has_metrics(&self) -> bool {
        !self.definitions.metrics.is_empty()
    }

    pub fn allows_sql(&self) -> bool {
        self.definitions.model_sql != Some(false)
    }

    /// Each table that has such columns, with them.
    pub fn editable(&self) -> Vec<(&str, Vec<&str>)> {
        let columns = |table: &'a Table| {
            let listed = self.definition_of(table).map_or(&[][..], |definition| &definition.editable);
            (table.name.as_str(), listed.iter().filter_map(|name| allowed_column(table, name)).collect::<Vec<_>>())
        };
        self.schema.tables.iter().map(columns).filter(|(_, columns)| !columns.is_empty()).collect()
    }

    pub fn describe(&self) -> String {
        let definitions = &self.definitions;
        let mut text = String::new();
        let mut section = |title: &str, lines: Vec<String>| {
            if !lines.is_empty() {
                _ = writeln!(text, "# {title}\n{}", lines.join("\n"));
            }
        };
        section("Tables", self.schema.tables.iter().map(|table| self.table(table)).collect());
        let relationships = definitions.relationships.iter().filter_map(|link| self.relationship(link));
        section("Joins (many to one)", relationships.collect());
        section("Metrics", definitions.metrics.iter().map(|(name, metric)| describe_metric(name, metric)).collect());
        let dimensions = definitions.dimensions.iter().map(|(name, dimension)| describe_dimension(name, dimension));
        section("Dimensions", dimensions.collect());
        let filters = definitions.filters.iter().map(|(name, filter)| {
            let heading = heading(name, &filter.synonyms, &filter.description);
            format!("{heading} = rows of {} where {}", filter.table, filter.condition)
        });
        section("Named filters", filters.collect());
        let notes = [
            definitions.currency.as_ref().map(|currency| format!("Amounts are in {currency}.")),
            definitions.fiscal_year_start.filter(|month| *month != 1).map(|month| {
                format!("The fiscal year starts in month {month}, where the question says \"fiscal\" or \"FY\". For a grain of fiscal quarters or years, add \"fiscal\":true.")
            }),
            definitions.notes.as_ref().map(|notes| notes.trim().to_owned()),
        ];
        section("Business rules", notes.into_iter().flatten().collect());
        text
    }

    fn table(&self, table: &Table) -> String {
        let columns = table.columns.iter().map(|c| format!("{} {}", quote_name(&c.name), c.data_type.sql_name()));
        let mut line = format!("{}({})", quote_name(&table.name), columns.collect::<Vec<_>>().join(", "));
        let Some(definition) = self.definition_of(table) else { return line };
        if !definition.synonyms.is_empty() {
            _ = write!(line, " Also called: {}.", definition.synonyms.join(", "));
        }
        if let Some(description) = &definition.description {
            _ = write!(line, " {}", description.trim());
        }
        if !definition.key.is_empty() && definition.key.iter().all(|name| allowed_column(table, name).is_some()) {
            _ = write!(line, " Key: {}.", definition.key.join(", "));
        }
        let is_allowed = |time: &&String| allowed_column(table, time).is_some() || self.allows(time);
        if let Some(time) = definition.time.as_ref().filter(is_allowed) {
            _ = write!(line, " Periods filter on {time}.");
        }
        if let Some(parent) = definition.parent.as_ref().filter(|it| allowed_column(table, &it.key).is_some()) {
            _ = write!(line, " Rows with the same {} are the lines of one {}.", parent.key, parent.name);
            for (columns, how) in
                [(&parent.repeated, "Repeated on each line"), (&parent.first_line, "On its first line only")]
            {
                let columns: Vec<_> =
                    columns.iter().filter_map(|name| allowed_column(table, name)).map(quote_name).collect();
                if !columns.is_empty() {
                    _ = write!(line, " {how}: {}.", columns.join(", "));
                }
            }
        }
        for (name, description) in &definition.columns {
            if allowed_column(table, name).is_some() {
                _ = write!(line, "\n  {name}: {}", description.trim());
            }
        }
        line
    }

    fn relationship(&self, link: &Relationship) -> Option<String> {
        let name = link.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let is_allowed = link.from.iter().chain(&link.to).all(|column| self.allows(column));
        is_allowed.then(|| format!("{} -> {}{name}", link.from.join(", "), link.to.join(", ")))
    }

    fn definition_of(&self, table: &Table) -> Option<&TableDefinition> {
        let mut tables = self.definitions.tables.iter().flatten();
        tables.find(|(name, _)| same_name(&unquote(name), &table.name)).map(|(_, definition)| definition)
    }

    /// Whether `table.column` is in the allowed schema.
    fn allows(&self, path: &str) -> bool {
        let (table, column) = split_column(path);
        table.and_then(|table| self.schema.table(&table)?.column(&column)).is_some()
    }
}

fn allowed_column<'a>(table: &'a Table, written: &str) -> Option<&'a str> {
    table.column(&unquote(written)).map(|column| column.name.as_str())
}

fn heading(name: &str, synonyms: &[String], description: &Option<String>) -> String {
    let also = (!synonyms.is_empty()).then(|| synonyms.join(", "));
    let about: Vec<&str> = [&also, description].into_iter().flatten().map(|text| text.trim()).collect();
    if about.is_empty() { name.to_owned() } else { format!("{name} ({})", about.join("; ")) }
}

fn describe_metric(name: &str, metric: &Metric) -> String {
    let mut line = heading(name, &metric.synonyms, &metric.description);
    let clauses = [
        (" = ", &metric.formula),
        (" = ", &metric.sql),
        (" = count of groups per ", &metric.per),
        (" from ", &metric.table),
        (" where ", &metric.condition),
        (" having ", &metric.having),
        ("; periods filter on ", &metric.time),
    ];
    for (lead, clause) in clauses {
        clause.iter().for_each(|clause| _ = write!(line, "{lead}{}", clause.trim()));
    }
    if metric.over_time == Some(OverTime::Last) {
        line.push_str("; a level: take the last date of each period, never add dates up");
    }
    if let Some(dimensions) = &metric.only_by {
        _ = write!(line, "; only by time or {}", dimensions.join(", "));
    }
    line
}

fn describe_dimension(name: &str, dimension: &Dimension) -> String {
    let mut line = heading(name, &dimension.synonyms, &dimension.description);
    for (lead, clause) in [(" = ", &dimension.column), (" = ", &dimension.sql), (" from ", &dimension.table)] {
        clause.iter().for_each(|clause| _ = write!(line, "{lead}{}", clause.trim()));
    }
    if !dimension.via.is_empty() {
        _ = write!(line, " via {}", dimension.via.join(", "));
    }
    let values: Vec<_> = dimension.values.iter().map(|(value, synonyms)| heading(value, synonyms, &None)).collect();
    if !values.is_empty() {
        _ = write!(line, "; values: {}", values.join(", "));
    }
    line
}
