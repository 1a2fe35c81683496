//! What is computed beside a plan's result: a pivot table's totals, and the counts under a rate.

use std::collections::HashMap;

use tieout_messages::{NOISE, say};
use tieout_types::definitions::Format;
use tieout_types::{DisplayRole, Failure, Finding, MOST_PIVOT_MEMBERS, Pipeline, PivotTotals, Query, Value};

use crate::analyst::Answering;

const MOST_RATES_COUNTED: usize = 1_000;

impl Answering<'_> {
    pub async fn add_companions(&self, finding: &mut Finding, plan: &Pipeline) -> Result<(), Failure> {
        if !finding.rows.truncated && !finding.is_empty() {
            finding.totals = self.totals(finding, plan).await?;
            if finding.is_retention() {
                finding.notes.push(say!(self.language, "sentence.last_month_of_cohort"));
            }
            finding.counts = self.counts(finding, plan).await?;
        }
        Ok(())
    }

    async fn totals(&self, finding: &Finding, plan: &Pipeline) -> Result<Option<PivotTotals>, Failure> {
        let Some((_, figure)) = finding.pivot_columns() else { return Ok(None) };
        let Some(subtotals) = self.semantic.subtotals(plan) else { return Ok(None) };
        let mut results = Vec::new();
        for sql in &subtotals.sql {
            let result = self.worker.query(Query::unaudited(sql, MOST_PIVOT_MEMBERS)).await?.rows;
            if result.truncated {
                return Ok(None);
            }
            results.push(result.rows);
        }
        let sum = |rows: &[Vec<Value>]| rows.iter().filter_map(|row| row.last()?.as_f64()).sum::<f64>();
        let cells = || finding.rows.rows.iter().filter_map(|row| row[figure].as_f64());
        let (all, size) = (cells().sum::<f64>(), cells().map(f64::abs).sum::<f64>());
        let ties_out = |rows: &Vec<Vec<Value>>| (sum(rows) - all).abs() <= NOISE * size.max(1.0);
        if subtotals.adds_up && !results.iter().all(ties_out) {
            return Ok(None);
        }
        let whole = results.pop().and_then(|mut rows| rows.pop()?.pop()).unwrap_or(Value::Null);
        Ok(Some(PivotTotals { by_key: results, whole, counts_once: subtotals.counts_once }))
    }

    /// Empty unless each rate is the quotient of its two counts.
    async fn counts(&self, finding: &Finding, plan: &Pipeline) -> Result<Vec<Option<[f64; 2]>>, Failure> {
        let rows = &finding.rows.rows;
        let is_rate = |&(_, format): &(usize, Format)| format == Format::Percent && rows.len() <= MOST_RATES_COUNTED;
        let Some((rate, _)) = finding.measures().next().filter(is_rate) else { return Ok(Vec::new()) };
        // The question may have asked for the counts itself.
        let has_counts =
            finding.columns.iter().filter(|it| it.role == DisplayRole::Measure(Format::Integer)).count() > 1;
        let Some(sql) = self.semantic.counts_under(plan).filter(|_| !has_counts) else { return Ok(Vec::new()) };
        let counted = self.worker.query(Query::unaudited(sql, self.options.max_rows)).await?.rows.rows;
        let group = |row: &[Value]| format!("{:?}", row.get(..rate));
        let counted: HashMap<String, &[Value]> = counted.iter().map(|row| (group(row), row.as_slice())).collect();
        let of_row = |row: &Vec<Value>| {
            let Some(shown) = row[rate].as_f64() else { return Some(None) };
            let [some, all] = counted.get(&group(row))?.get(rate..)? else { return None };
            let (some, all) = (some.as_f64().unwrap_or(0.0), all.as_f64()?);
            let is_quotient = some.fract() == 0.0 && (0.0..=all).contains(&some) && (some / all - shown).abs() <= NOISE;
            is_quotient.then_some(Some([some, all]))
        };
        Ok(rows.iter().map(of_row).collect::<Option<_>>().unwrap_or_default())
    }
}
