//! The rows that an aggregate is taken over, and the group that each falls in.

use chrono::NaiveDate;
use tieout_messages::say;
use tieout_sql::quote_text;
use tieout_types::names::phrase;
use tieout_types::plan::ValueFilter;
use tieout_types::{DataType, DateRange, Grain, Table};

use super::request::Request;
use super::select::{Select, bracketed};
use crate::error::{PlanError, PlanErrorKind, Result};
use crate::model::{Aggregate, Attribute, Route, Source, Step, expression, goes_down};

/// Which of a plan's figures some rows are for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Current,
    Earlier,
    /// The period without the plan's filters, of which they keep a share.
    Unfiltered,
}

pub struct Rows<'a> {
    pub source: Source<'a>,
    /// Time, then each dimension and its key.
    pub keys: Vec<String>,
    pub conditions: Vec<String>,
    /// A row can fall in several groups.
    pub overlaps: bool,
}

impl<'a> Rows<'a> {
    pub fn new(request: &Request<'a>, table: &'a Table) -> Self {
        Self { source: Source::new(request.model, table), keys: Vec::new(), conditions: Vec::new(), overlaps: false }
    }

    pub fn of(request: &Request<'a>, aggregate: &Aggregate<'a>, side: Side) -> Result<Self> {
        let mut rows = Self::new(request, aggregate.table);
        rows.add_time(request, aggregate, side)?;
        if aggregate.is_level && aggregate.time.is_some() {
            rows.keep_last_dates(request, aggregate, side)?;
        }
        if let Some(condition) = aggregate.condition {
            rows.conditions.push(expression::conjunct(&rows.source.fragment(&[], condition)?));
        }
        for attribute in &request.by {
            let route = reach(request, aggregate, attribute.name, attribute.table, &attribute.definition.via)?;
            rows.overlaps |= goes_down(&route);
            rows.add_keys(&route, attribute)?;
        }
        if side == Side::Unfiltered {
            return Ok(rows);
        }
        for (attribute, filter) in &request.filters {
            let route = reach(request, aggregate, attribute.name, attribute.table, &attribute.definition.via)?;
            if filter.exclude && goes_down(&route) && request.by.iter().all(|group| group.name != attribute.name) {
                return Err(excluded_on_many_side(request, aggregate, attribute.name));
            }
            rows.add_filter(&route, attribute, filter)?;
        }
        for &(name, filter, keep) in &request.named {
            let route = reach(request, aggregate, name, request.model.filter_table(filter)?, &[])?;
            if !keep && goes_down(&route) {
                return Err(excluded_on_many_side(request, aggregate, name));
            }
            rows.add_named(&route, &filter.condition, keep)?;
        }
        Ok(rows)
    }

    pub fn add_keys(&mut self, route: &[Step], attribute: &Attribute) -> Result<()> {
        self.keys.push(self.source.fragment(route, &attribute.sql)?.to_string());
        if let Some(key) = attribute.key {
            self.keys.push(self.source.column(route, &key.name)?.0);
        }
        Ok(())
    }

    pub fn add_filter(&mut self, route: &[Step], attribute: &Attribute, filter: &ValueFilter) -> Result<()> {
        let (sql, values, data_type) = match attribute.key.filter(|_| !filter.keys.is_empty()) {
            Some(key) => (self.source.column(route, &key.name)?.0, &filter.keys, Some(key.data_type)),
            None => {
                let sql = expression::operand(&self.source.fragment(route, &attribute.sql)?);
                (sql, &filter.values, attribute.column.map(|column| column.data_type))
            }
        };
        let is_number = |value: &str| {
            value.parse::<f64>().is_ok() && value.bytes().all(|c| c.is_ascii_digit() || b"-.".contains(&c))
        };
        let numeric = data_type.is_some_and(DataType::is_numeric) && values.iter().all(|value| is_number(value));
        let literals: Vec<_> =
            values.iter().map(|value| if numeric { value.clone() } else { quote_text(value) }).collect();
        let test = match (literals.as_slice(), filter.exclude) {
            ([literal], false) => format!("{sql} = {literal}"),
            ([literal], true) => format!("{sql} <> {literal}"),
            (_, false) => format!("{sql} IN ({})", literals.join(", ")),
            (_, true) => format!("{sql} NOT IN ({})", literals.join(", ")),
        };
        // A row with no value is not one of those left out.
        self.conditions.push(if filter.exclude { format!("({test} OR {sql} IS NULL)") } else { test });
        if !filter.exclude && attribute.column.is_some() {
            self.source.require(route);
        }
        Ok(())
    }

    pub fn add_named(&mut self, route: &[Step], condition: &str, keep: bool) -> Result<()> {
        let condition = self.source.fragment(route, condition)?;
        if keep {
            // A row whose parent is missing does not meet a condition on that parent, not even `IS NULL`.
            self.source.require(route);
            self.conditions.push(expression::conjunct(&condition));
        } else {
            let unmet = format!("{} IS NOT TRUE", expression::operand(&condition));
            self.conditions.push(match self.source.missing(route) {
                Some(missing) => format!("({unmet} OR {missing})"),
                None => unmet,
            });
        }
        Ok(())
    }

    /// Call it last, since every expression may add a join.
    pub fn select(self, items: Vec<String>) -> Select {
        Select { items, from: self.source.to_sql(), conditions: self.conditions, ..Select::default() }
    }

    fn add_time(&mut self, request: &Request<'a>, aggregate: &Aggregate<'a>, side: Side) -> Result<()> {
        let earlier = request.earlier.filter(|_| side == Side::Earlier);
        let range = earlier.map(|earlier| earlier.range).or(request.period).unwrap_or_default();
        if range == DateRange::default() && request.plan.grain.is_none() {
            return Ok(());
        }
        let time = self.time(request, aggregate)?;
        if let Some(condition) = within(&time, range) {
            self.conditions.push(condition);
            self.source.require(&time.route);
        }
        let year_start = if request.plan.fiscal { request.calendar.fiscal_year_start } else { 1 };
        let shift = earlier.and_then(|earlier| earlier.shift);
        self.keys.extend(request.plan.grain.map(|grain| bucket(&time, grain, year_start, shift)));
        Ok(())
    }

    /// The last date is the table's, whatever the filters: a loan that was repaid has no balance, not its old one.
    fn keep_last_dates(&mut self, request: &Request<'a>, aggregate: &Aggregate<'a>, side: Side) -> Result<()> {
        let mut all = Self::new(request, aggregate.table);
        all.add_time(request, aggregate, side)?;
        let last = format!("max({})", bucket(&all.time(request, aggregate)?, Grain::Day, 1, None));
        let day = bucket(&self.time(request, aggregate)?, Grain::Day, 1, None);
        self.conditions.push(match all.keys.pop() {
            Some(group) => format!("{day} IN {}", bracketed(format!("{}\nGROUP BY {group}", all.select(vec![last])))),
            None => format!("{day} = {}", bracketed(all.select(vec![last]))),
        });
        Ok(())
    }

    fn time(&mut self, request: &Request<'a>, aggregate: &Aggregate<'a>) -> Result<Time> {
        let Some(written) = aggregate.time else {
            let name = phrase(aggregate.name);
            return Err(PlanErrorKind::Impossible.because(say!(
                request.model.language,
                "semantic.definitions_give_no_date",
                name
            )));
        };
        let (sql, data_type, route) = self.source.named_column(written)?;
        if !data_type.is_temporal() {
            return Err(PlanErrorKind::Definitions.because(say!(
                request.model.language,
                "semantic.not_read_dates_no",
                written
            )));
        }
        Ok(Time { sql, is_date: data_type == DataType::Date, route })
    }
}

struct Time {
    sql: String,
    is_date: bool,
    route: Route,
}

pub fn date_literal(day: NaiveDate) -> String {
    format!("DATE '{day}'")
}

/// A timestamp's last day is included whole.
fn within(Time { sql, is_date, .. }: &Time, range: DateRange) -> Option<String> {
    let from = range.first.map(|first| format!("{sql} >= {}", date_literal(first)));
    let until = range.last.and_then(|last| last.succ_opt()).map(|next| format!("{sql} < {}", date_literal(next)));
    match (range.first.zip(range.last), from, until) {
        (Some((first, last)), ..) if *is_date => {
            Some(format!("{sql} BETWEEN {} AND {}", date_literal(first), date_literal(last)))
        }
        (_, Some(from), Some(until)) => Some(format!("{from} AND {until}")),
        (_, from, until) => from.or(until),
    }
}

/// The first day of the week, month, quarter or year that holds the time, once it is moved on by `shift`.
fn bucket(time: &Time, grain: Grain, year_start: u32, shift: Option<Grain>) -> String {
    let offset = grain.months().map_or(0, |months| (year_start - 1) % months);
    let (sql, name) = (&time.sql, grain.name());
    let start = match (grain, offset) {
        (Grain::Day, _) if time.is_date && shift.is_none() => return sql.clone(),
        (Grain::Day, _) => sql.clone(),
        (_, 0) => format!("date_trunc('{name}', {sql})"),
        _ => format!("date_trunc('{name}', {sql} - INTERVAL {offset} MONTH) + INTERVAL {offset} MONTH"),
    };
    match shift.map(|shift| (shift, shift.months())) {
        None => format!("CAST({start} AS DATE)"),
        Some((_, Some(months))) => format!("CAST({start} + INTERVAL {months} MONTH AS DATE)"),
        Some((Grain::Week, _)) => format!("CAST({start} AS DATE) + 7"),
        Some(_) => format!("CAST({start} AS DATE) + 1"),
    }
}

/// The route from an aggregate's table to that of a dimension or a named filter.
pub fn reach(request: &Request, aggregate: &Aggregate, name: &str, table: &Table, via: &[String]) -> Result<Route> {
    let language = request.model.language;
    let (metric, name) = (phrase(aggregate.name), phrase(name));
    let (own, other) = (&aggregate.table.name, &table.name);
    Err(PlanErrorKind::Impossible.because(match request.model.route(own, other, via)? {
        Some(route) if !goes_down(&route) || aggregate.only_counts() => return Ok(route),
        Some(_) => say!(language, "semantic.one_row_can_belong", own, name, metric),
        None => say!(language, "semantic.rows_have_no_cannot", own, name, metric),
    }))
}

fn excluded_on_many_side(request: &Request, aggregate: &Aggregate, name: &str) -> PlanError {
    let (table, name) = (&aggregate.table.name, phrase(name));
    PlanErrorKind::Impossible.because(say!(request.model.language, "semantic.one_row_can_belong_more", table, name))
}
