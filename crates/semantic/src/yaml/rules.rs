//! The rules that definitions must meet whatever the data is.

use tieout_types::definitions::{Dimension, Metric, Relationship};
use tieout_types::names::{nearest_names, split_column, unquote};
use tieout_types::plan::Expression;
use tieout_types::{Argument, DefinitionProblem, Definitions, Message, message, same_name};

/// What is wrong with the definitions in themselves.
pub fn problems(definitions: &Definitions) -> Vec<DefinitionProblem> {
    let mut rules = Rules { definitions, problems: Vec::new() };
    rules.settings();
    for (index, relationship) in definitions.relationships.iter().enumerate() {
        rules.relationship(&index.to_string(), relationship);
    }
    for (name, dimension) in &definitions.dimensions {
        rules.dimension(name, dimension);
    }
    for (name, filter) in &definitions.filters {
        let complete = !filter.table.is_empty() && !filter.condition.is_empty();
        rules.require(complete, &["filters", name], message!("yaml.incomplete_filter"));
        rules.table(&["filters", name, "table"], Some(unquote(&filter.table)).filter(|_| complete));
    }
    for (name, metric) in &definitions.metrics {
        rules.metric(name, metric);
    }
    for (index, saved) in definitions.saved.iter().enumerate() {
        let complete = !saved.question.trim().is_empty() && saved.sql.is_some() != saved.plan.is_some();
        let message = message!("yaml.incomplete_saved");
        rules.require(complete, &["saved", &index.to_string()], message);
        let mut parts = saved.plan.iter().flat_map(|plan| plan.expressions());
        let finite = !parts.any(|part| matches!(part, Expression::Number(number) if !number.is_finite()));
        rules.require(finite, &["saved", &index.to_string(), "plan"], message!("yaml.threshold_value"));
    }
    rules.problems
}

fn unknown(kind: Message, name: &str, valid: impl IntoIterator<Item = impl AsRef<str>>) -> Message {
    match nearest_names(name, valid) {
        valid if valid.is_empty() => message!("yaml.none_defined", kind, name),
        valid => message!("yaml.unknown_name", kind, name, valid = Argument::list(valid)),
    }
}

struct Rules<'a> {
    definitions: &'a Definitions,
    problems: Vec<DefinitionProblem>,
}

impl Rules<'_> {
    fn require(&mut self, holds: bool, path: &[&str], message: Message) {
        if !holds {
            self.problems.push(DefinitionProblem::at(path, message));
        }
    }

    fn settings(&mut self) {
        let definitions = self.definitions;
        self.require(definitions.version == 1, &["version"], message!("yaml.version"));
        let month = definitions.fiscal_year_start.is_none_or(|month| (1..=12).contains(&month));
        self.require(month, &["fiscal_year_start"], message!("yaml.month"));
        let is_code = |code: &String| code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_uppercase());
        let message = message!("yaml.currency");
        self.require(definitions.currency.as_ref().is_none_or(is_code), &["currency"], message);
        for (name, table) in definitions.tables.iter().flatten() {
            let keyed = table.editable.is_empty() || !table.key.is_empty();
            self.require(keyed, &["tables", name, "editable"], message!("yaml.editable_needs_key"));
        }
        self.distinct("tables", definitions.tables.iter().flat_map(|tables| tables.keys()).collect());
        self.distinct("dimensions", definitions.dimensions.keys().collect());
        self.distinct("filters", definitions.filters.keys().collect());
        self.distinct("metrics", definitions.metrics.keys().collect());
    }

    fn distinct(&mut self, section: &str, names: Vec<&String>) {
        let mut seen = std::collections::HashSet::new();
        for name in names {
            let new = seen.insert(unquote(name).to_lowercase());
            self.require(new, &[section, name], message!("yaml.defined_twice"));
        }
    }

    /// Without a `tables` section any name may turn out to be a loaded file.
    fn table(&mut self, path: &[&str], name: Option<String>) {
        if let (Some(name), Some(tables)) = (name, &self.definitions.tables)
            && self.definitions.table(&name).is_none()
        {
            self.problems.push(DefinitionProblem::at(path, unknown(message!("yaml.kind_table"), &name, tables.keys())));
        }
    }

    fn relationship(&mut self, index: &str, relationship: &Relationship) {
        let paired = !relationship.from.is_empty() && relationship.from.len() == relationship.to.len();
        self.require(paired, &["relationships", index], message!("yaml.unpaired_columns"));
        for (side, columns) in [("from", &relationship.from), ("to", &relationship.to)] {
            let path = ["relationships", index, side];
            let tables: Vec<_> = columns.iter().map(|column| split_column(column).0).collect();
            let first = tables.first().cloned().flatten();
            let one_table =
                tables.iter().all(|table| table.as_ref().zip(first.as_ref()).is_some_and(|(a, b)| same_name(a, b)));
            self.require(one_table, &path, message!("yaml.one_table"));
            self.table(&path, first);
        }
    }

    fn dimension(&mut self, name: &str, dimension: &Dimension) {
        let definitions = self.definitions;
        let column_table = dimension.column.as_deref().and_then(|column| split_column(column).0);
        let placed = column_table.is_some() || dimension.table.is_some();
        let message = message!("yaml.incomplete_dimension");
        self.require(placed && dimension.column.is_some() != dimension.sql.is_some(), &["dimensions", name], message);
        self.table(&["dimensions", name, "column"], column_table);
        self.table(&["dimensions", name, "table"], dimension.table.as_deref().map(unquote));
        let mut stops: Vec<String> = Vec::new();
        for relationship in &definitions.relationships {
            let tables = relationship.from.iter().chain(&relationship.to).filter_map(|column| split_column(column).0);
            stops.extend(tables.chain(relationship.name.as_deref().map(unquote)));
        }
        stops.sort();
        stops.dedup();
        for stop in dimension.via.iter().filter(|via| !stops.iter().any(|stop| same_name(stop, &unquote(via)))) {
            let message = unknown(message!("yaml.kind_route"), stop, &stops);
            self.problems.push(DefinitionProblem::at(&["dimensions", name, "via"], message));
        }
        if let Some(metric) = dimension.rank_by.as_ref().filter(|metric| definitions.metric(metric).is_none()) {
            let message = unknown(message!("yaml.kind_metric"), metric, definitions.metrics.keys());
            self.problems.push(DefinitionProblem::at(&["dimensions", name, "rank_by"], message));
        }
    }

    fn metric(&mut self, name: &str, metric: &Metric) {
        let definitions = self.definitions;
        let fields = [&metric.table, &metric.sql, &metric.per, &metric.having, &metric.formula].map(Option::is_some);
        let one_form = match fields {
            [true, true, false, false, false] | [true, false, true, true, false] => true,
            [false, false, false, false, true] => metric.condition.is_none() && metric.time.is_none(),
            _ => false,
        };
        let message = message!("yaml.incomplete_metric");
        self.require(one_form, &["metrics", name], message);
        self.table(&["metrics", name, "table"], metric.table.as_deref().map(unquote));
        let ordered = metric.min.zip(metric.max).is_none_or(|(min, max)| min <= max);
        self.require(ordered, &["metrics", name, "min"], message!("yaml.min_above_max"));
        if let Some(other) = metric.by_line.as_ref().filter(|other| definitions.metric(other).is_none()) {
            let message = unknown(message!("yaml.kind_metric"), other, definitions.metrics.keys());
            self.problems.push(DefinitionProblem::at(&["metrics", name, "by_line"], message));
        }
        for dimension in metric.only_by.iter().flatten().filter(|name| definitions.dimension(name).is_none()) {
            let message = unknown(message!("yaml.kind_dimension"), dimension, definitions.dimensions.keys());
            self.problems.push(DefinitionProblem::at(&["metrics", name, "only_by"], message));
        }
    }
}
