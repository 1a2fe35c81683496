//! What a workspace offers to pick from.

use std::collections::HashSet;

use tieout_types::names::{phrase, split_column, unquote, written};
use tieout_types::plan::Expression;
use tieout_types::profile::ColumnRole;
use tieout_types::{Calendar, Catalog, DataType, Pipeline, Table, same_name};

const FIRST_COLUMNS: usize = 8;

#[derive(Clone)]
pub struct Subject {
    pub expression: Expression,
    pub label: String,
    pub kind: SubjectKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SubjectKind {
    Text,
    Number,
    /// A number that people rarely compare: an id, a code or a year.
    Code,
    Amount,
    Date,
    Flag,
    NamedFilter,
    /// Worked out by the plan that the picker was opened with.
    Computed,
}

pub struct Subjects {
    pub calendar: Calendar,
    /// Empty in a closed catalogue, as are the columns.
    pub tables: Vec<String>,
    pub metrics: Vec<Subject>,
    pub columns: Vec<Subject>,
    /// The dimensions, then each column that is not one of them.
    pub attributes: Vec<Subject>,
    pub named_filters: Vec<Subject>,
    pub has_defined_date: bool,
    /// Whatever else the opened plan holds.
    computed: Vec<Subject>,
}

impl Subjects {
    pub fn of(catalog: &Catalog, computed: Vec<(Expression, String)>) -> Self {
        let definitions = &catalog.definitions;
        let tables = if definitions.model_sql == Some(false) { &[][..] } else { &catalog.schema.tables };
        let named = |wrap: fn(String) -> Expression, name: &String, kind| Subject {
            expression: wrap(name.clone()),
            label: phrase(name),
            kind,
        };
        let mut taken = HashSet::new();
        let mut attributes = Vec::new();
        let all: Vec<_> = catalog.schema.tables.iter().flat_map(|table| columns(catalog, table)).collect();
        let kinds: std::collections::HashMap<_, _> = all.iter().map(|it| (identity(&it.expression), it.kind)).collect();
        for (name, dimension) in &definitions.dimensions {
            let column = dimension.column.as_deref().map(|column| match split_column(column) {
                (None, column) => key(&unquote(dimension.table.as_deref().unwrap_or_default()), &column),
                (Some(table), column) => key(&table, &column),
            });
            let kind = column.as_ref().and_then(|column| kinds.get(column)).copied().unwrap_or(SubjectKind::Text);
            let kind = if kind.is_number() { SubjectKind::Code } else { kind };
            attributes.push(named(Expression::Dimension, name, kind));
            taken.extend(column);
        }
        let columns = if tables.is_empty() { Vec::new() } else { all };
        attributes.extend(columns.iter().filter(|column| !taken.contains(&identity(&column.expression))).cloned());
        let has_time = definitions.tables.iter().flatten().any(|(_, table)| table.time.is_some());
        let computed =
            computed.into_iter().map(|(expression, label)| Subject { expression, label, kind: SubjectKind::Computed });
        Self {
            calendar: catalog.calendar(),
            tables: tables.iter().map(|table| written(&table.name)).collect(),
            metrics: definitions.metrics.keys().map(|it| named(Expression::Metric, it, SubjectKind::Number)).collect(),
            named_filters: (definitions.filters.keys())
                .map(|name| named(Expression::NamedFilter, name, SubjectKind::NamedFilter))
                .collect(),
            has_defined_date: has_time || definitions.metrics.values().any(|metric| metric.time.is_some()),
            columns,
            attributes,
            computed: computed.collect(),
        }
    }

    /// However the plan spells it.
    pub fn find(&self, expression: &Expression) -> Subject {
        let lists = [&self.attributes, &self.metrics, &self.named_filters, &self.columns, &self.computed];
        let exact = lists.into_iter().flatten().find(|subject| subject.expression == *expression);
        let is_column = |subject: &&Subject| match (expression, &subject.expression) {
            (Expression::Column(name), Expression::Column(own)) => {
                let ((table, name), (own_table, own)) = (split_column(name), split_column(own));
                same_name(&name, &own) && table.zip(own_table).is_none_or(|(a, b)| same_name(&a, &b))
            }
            _ => false,
        };
        let found = exact.or_else(|| self.columns.iter().find(is_column));
        let (label, kind) = match (found, expression) {
            (Some(found), _) => (found.label.clone(), found.kind),
            // It need not be listed to be valid.
            (None, Expression::Metric(name) | Expression::Dimension(name)) => (phrase(name), SubjectKind::Text),
            (None, _) => (t!("picker.as_asked"), SubjectKind::Computed),
        };
        Subject { expression: expression.clone(), label, kind }
    }

    /// What a list of the table's records starts with.
    pub fn first_columns(&self, table: &str) -> Vec<Expression> {
        let is_own = |column: &&Subject| matches!(&column.expression, Expression::Column(name) if split_column(name).0 == Some(unquote(table)));
        self.columns.iter().filter(is_own).take(FIRST_COLUMNS).map(|column| column.expression.clone()).collect()
    }
}

impl SubjectKind {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Number | Self::Code | Self::Amount)
    }
}

/// The parts of a plan that the form may have to name, and that are no names themselves.
pub fn computed_parts(plan: &Pipeline) -> Vec<Expression> {
    let mut parts = Vec::new();
    for expression in plan
        .steps
        .iter()
        .filter(|_| plan.flat().is_none_or(|flat| flat.rank_change.is_some()))
        .flat_map(|step| step.expressions())
    {
        for part in [expression].into_iter().chain(expression.operands()) {
            let is_name = matches!(part, Expression::Metric(_) | Expression::Dimension(_) | Expression::Column(_));
            if !is_name && !parts.contains(part) {
                parts.push(part.clone());
            }
        }
    }
    parts
}

fn columns(catalog: &Catalog, table: &Table) -> Vec<Subject> {
    let profile = catalog.profiles.iter().find(|profile| profile.table == table.name);
    let subject = |(at, column): (usize, &tieout_types::Column)| {
        let role = profile.and_then(|it| it.columns.get(at)).filter(|it| it.name == column.name).map(|it| &it.role);
        let kind = match (column.data_type, role) {
            (DataType::Boolean, _) => SubjectKind::Flag,
            (data_type, _) if data_type.is_temporal() => SubjectKind::Date,
            (data_type, _) if !data_type.is_numeric() => SubjectKind::Text,
            (_, Some(ColumnRole::Id { .. } | ColumnRole::CalendarPart | ColumnRole::Flag { .. })) => SubjectKind::Code,
            (_, Some(ColumnRole::Amount)) => SubjectKind::Amount,
            _ => SubjectKind::Number,
        };
        let name = column.name.replace('_', " ");
        let label = if catalog.schema.tables.len() > 1 { format!("{name} ({})", table.name) } else { name };
        Subject {
            expression: Expression::Column(format!("{}.{}", written(&table.name), written(&column.name))),
            label,
            kind,
        }
    };
    table.columns.iter().enumerate().map(subject).collect()
}

fn identity(column: &Expression) -> String {
    let Expression::Column(name) = column else { return String::new() };
    let (table, column) = split_column(name);
    key(&table.unwrap_or_default(), &column)
}

fn key(table: &str, column: &str) -> String {
    format!("{table}\n{column}").to_lowercase()
}
