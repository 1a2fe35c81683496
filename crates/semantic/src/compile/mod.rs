//! From a metric plan to SQL that a person can read and DuckDB can run.
//!
//! ```text
//! MetricPlan ──request──► resolved names ──rows──► each aggregate's rows ──totals──► groups ──► formulas, order
//! ```

mod columns;
mod drill;
mod members;
mod request;
mod rows;
mod select;
mod totals;

pub use columns::capitalized;
pub use columns::{ColumnKind, OutputColumn};
pub use drill::{Drill, Tally, drill};
pub use members::values_sql;
pub use request::earlier;
use tieout_messages::say;
use tieout_sql::quote_name;
use tieout_types::names::phrase;
use tieout_types::plan::{Bound, End, Movement};
use tieout_types::{Calendar, Catalog, DataType, DateRange, Language, MetricPlan};

use crate::error::{PlanErrorKind, Result};
use crate::model::expression::{Nature, operand};
use crate::model::{Measure, Model};
use request::Request;
use rows::Side;
use select::{aliased, bracketed};
use totals::Totals;

#[derive(Debug, Clone, PartialEq)]
pub struct Compiled {
    pub sql: String,
    /// One for each column of the result: time, then dimensions, then each metric with its share and comparison.
    pub columns: Vec<OutputColumn>,
    pub notes: Vec<String>,
    pub period: Option<DateRange>,
    /// The days that the period is compared with.
    pub earlier: Option<DateRange>,
    /// A row can count in several groups, so the groups need not add up to the total.
    pub overlaps: bool,
    /// The change of each group is its contribution to the change in the whole ratio.
    pub shares_out_ratio: bool,
}

pub fn compile(plan: &MetricPlan, catalog: &Catalog, language: Language) -> Result<Compiled> {
    compile_with(&Model::of(catalog, language), plan, catalog.calendar())
}

pub fn compile_with(model: &Model, plan: &MetricPlan, calendar: Calendar) -> Result<Compiled> {
    let request = Request::new(model, plan, calendar)?;
    let columns = columns::columns(&request);
    let keys: Vec<_> =
        columns.iter().filter(|column| column.kind.metric().is_none()).map(|key| key.name.clone()).collect();
    let (sql, overlaps) = if request.measures.is_empty() {
        (members::listing(&request, &keys)?.to_string(), false)
    } else {
        let mut sides = vec![Side::Current];
        sides.extend(request.earlier.map(|_| Side::Earlier));
        sides.extend((plan.share && request.by.is_empty() && request.is_filtered()).then_some(Side::Unfiltered));
        let figures = Figures { totals: Totals::new(&request, &sides, &keys)?, request: &request };
        (figures.to_sql(&columns)?, figures.totals.overlaps)
    };
    let earlier = request.earlier.map(|earlier| earlier.range);
    Ok(Compiled {
        sql,
        columns,
        notes: notes(&request, overlaps)?,
        period: request.period,
        earlier,
        overlaps,
        shares_out_ratio: request.quotient.is_some(),
    })
}

/// The last step: what is computed from the totals, which groups are kept, and their order.
struct Figures<'a> {
    request: &'a Request<'a>,
    totals: Totals<'a>,
}

impl Figures<'_> {
    fn to_sql(&self, columns: &[OutputColumn]) -> Result<String> {
        let (request, plan) = (self.request, self.request.plan);
        let mut select = self.totals.select.clone();
        select.items = self.totals.keys.iter().zip(columns).map(|(key, column)| aliased(key, &column.name)).collect();
        for column in columns {
            if let Some(metric) = column.kind.metric() {
                let figure = self.figure(&request.measures[request.position(metric)?], &column.kind)?;
                select.items.push(aliased(figure, &column.name));
            }
        }
        // A share is of all groups, so it is taken before any is left out.
        let windowed = request.measures.iter().any(|measure| plan.share && self.groups_add_up(measure));
        for threshold in &plan.thresholds {
            let value = operand(&self.value(&request.measures[request.position(&threshold.metric)?], Side::Current)?);
            let sign = match threshold.is {
                Bound::Above => ">",
                Bound::AtLeast => ">=",
                Bound::Below => "<",
                Bound::AtMost => "<=",
                Bound::Exactly => "=",
            };
            let clause = match self.totals.with {
                _ if windowed => &mut select.qualify,
                Some(_) => &mut select.conditions,
                None => &mut select.having,
            };
            clause.push(format!("{value} {sign} {}", threshold.value));
        }
        select.order = self.order(columns)?;
        select.limit = plan.rank.as_ref().and_then(|rank| rank.count);
        Ok(self.totals.with.iter().map(|with| format!("{with}\n")).collect::<String>() + &select.to_string())
    }

    fn figure(&self, measure: &Measure, kind: &ColumnKind) -> Result<String> {
        let current = self.value(measure, Side::Current)?;
        let (now, before) = (operand(&current), self.value(measure, Side::Earlier)?);
        Ok(match kind {
            ColumnKind::Share { .. } => format!("{now} / nullif({}, 0)", self.total(measure)?),
            ColumnKind::Earlier { .. } => before.to_string(),
            ColumnKind::Change { .. } if let Some(sides) = &self.request.quotient => self.contribution(sides)?,
            ColumnKind::Change { .. } => format!("{now} - {}", operand(&before)),
            ColumnKind::RelativeChange { .. } => format!("({now} - {}) / nullif(abs({before}), 0)", operand(&before)),
            _ => current.to_string(),
        })
    }

    /// What a group added to the numerator, beyond what its growth in the denominator would have added at the old
    /// ratio, over the new denominator. Summed over the groups, that is the new ratio less the old.
    fn contribution(&self, [top, bottom]: &[Measure; 2]) -> Result<String> {
        let value = |measure, side| self.value(measure, side).map(|sql| operand(&sql));
        let (top, top_before) = (value(top, Side::Current)?, value(top, Side::Earlier)?);
        let (bottom, bottom_before) = (value(bottom, Side::Current)?, value(bottom, Side::Earlier)?);
        let old_ratio = format!("sum({top_before}) OVER () / nullif(sum({bottom_before}) OVER (), 0)");
        Ok(format!(
            "({top} - {top_before}\n  - ({bottom} - {bottom_before}) * ({old_ratio})\n) / nullif(sum({bottom}) OVER (), 0)"
        ))
    }

    fn value(&self, measure: &Measure, side: Side) -> Result<sqlparser::ast::Expr> {
        measure.sql(&|aggregate| self.totals.value(aggregate, side, measure.as_aggregate().is_none()))
    }

    fn groups_add_up(&self, measure: &Measure) -> bool {
        let by_time = self.request.by.is_empty();
        let barred = by_time && (self.request.is_filtered() || measure.aggregates().iter().any(|part| part.is_level));
        measure.nature == Nature::Additive && !self.totals.overlaps && !barred
    }

    /// What a share is taken of. With both a grain and dimensions, that is the total of each time group.
    fn total(&self, measure: &Measure) -> Result<String> {
        let (request, plan) = (self.request, self.request.plan);
        if request.by.is_empty() && request.is_filtered() {
            return Ok(self.value(measure, Side::Unfiltered)?.to_string());
        }
        if self.groups_add_up(measure) {
            let within =
                plan.grain.filter(|_| !request.by.is_empty()).map(|_| format!("PARTITION BY {}", self.totals.keys[0]));
            return Ok(format!("sum({}) OVER ({})", self.value(measure, Side::Current)?, within.unwrap_or_default()));
        }
        if plan.grain.is_some() {
            let name = phrase(measure.name);
            return Err(PlanErrorKind::Impossible.because(say!(
                request.model.language,
                "semantic.these_groups_do_not",
                name
            )));
        }
        let whole = MetricPlan {
            metrics: vec![measure.name.into()],
            period: plan.period.clone(),
            filters: plan.filters.clone(),
            only: plan.only.clone(),
            except: plan.except.clone(),
            ..MetricPlan::default()
        };
        Ok(bracketed(compile_with(request.model, &whole, request.calendar)?.sql))
    }

    /// The keys come last, so that ties always fall the same way.
    fn order(&self, columns: &[OutputColumn]) -> Result<Vec<String>> {
        let (request, plan) = (self.request, self.request.plan);
        let metric_column = |name: &str| columns.iter().find(|column| column.kind.metric() == Some(name));
        let change = columns.iter().find(|column| matches!(column.kind, ColumnKind::Change { .. }));
        // Bands, levels and dates have an order of their own.
        let by_name = matches!(request.by.as_slice(), [only] if only.column.is_some_and(|column| column.data_type == DataType::Text));
        let first = match (&plan.rank, plan.explain) {
            (Some(rank), _) => {
                let metric = request.model.metric(&rank.metric)?.0;
                let ranked = columns
                    .iter()
                    .find(|column| column.kind.metric() == Some(metric) && column.kind.is_ranked_in(plan));
                ranked.map(|column| (column, rank.end == End::Top))
            }
            (None, Some(movement)) if request.is_grouped() => change.map(|column| (column, movement != Movement::Drop)),
            _ if by_name && plan.grain.is_none() => {
                metric_column(request.measures[0].name).map(|column| (column, true))
            }
            _ => None,
        };
        let keys = columns[..self.totals.keys.len()].iter().map(|column| (column, false));
        let term = |(column, descending): (&OutputColumn, bool)| {
            format!("{}{}", quote_name(&column.name), if descending { " DESC" } else { "" })
        };
        Ok(first.into_iter().chain(keys).map(term).collect())
    }
}

fn notes(request: &Request, overlaps: bool) -> Result<Vec<String>> {
    let language = request.model.language;
    let mut notes = Vec::new();
    if overlaps {
        notes.push(say!(language, "semantic.groups_overlap_whatever_belongs"));
    }
    if let Some(unit) = request.plan.grain.map(|grain| grain.in_words(language))
        && members::wants_empty_groups(request)?
    {
        notes.push(say!(language, "semantic.without_any_rows_does", unit));
    }
    Ok(notes)
}
