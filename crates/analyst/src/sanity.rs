//! The Sanity check: there is a result, and it lies where its metric can.

use tieout_messages::{NOISE, format_cell, say};
use tieout_types::{Check, CheckName, Definitions, Finding, Language, Value};

/// `metrics` names, for each column, the metric that it is.
pub(crate) fn check(
    finding: &Finding,
    metrics: &[Option<String>],
    definitions: &Definitions,
    language: Language,
) -> Check {
    let mut faults = Vec::new();
    if finding.is_empty() {
        faults.push(say!(language, "analyst.no_rows_match"));
    }
    for (at, (column, metric)) in finding.columns.iter().zip(metrics).enumerate() {
        let label = &column.label;
        let show = |number| format_cell(&Value::Number(number), column.role, finding.currency.as_deref(), language);
        let numbers = || finding.rows.rows.iter().filter_map(|row| row[at].as_f64());
        if numbers().any(|number| !number.is_finite()) {
            faults.push(say!(language, "analyst.not_finite_number", label));
        }
        let Some(metric) = metric.as_ref().and_then(|name| definitions.metrics.get(name)) else { continue };
        if let Some((found, min)) = metric.min.and_then(|min| Some((numbers().find(|n| *n < min - NOISE)?, min))) {
            let (found, min) = (show(found), show(min));
            faults.push(say!(language, "analyst.comes_though_definition_least", label, found, min));
        }
        if let Some((found, max)) = metric.max.and_then(|max| Some((numbers().find(|n| *n > max + NOISE)?, max))) {
            let (found, max) = (show(found), show(max));
            faults.push(say!(language, "analyst.comes_though_definition_most", label, found, max));
        }
    }
    let all_clear = say!(language, "analyst.there_result_no_figure");
    Check::from_faults(CheckName::Sanity, faults, all_clear)
}
