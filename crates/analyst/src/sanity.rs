//! The Sanity check: there is a result, and it lies where its metric can.

use tieout_catalog::{Definitions, Language, Value, say};
use tieout_protocol::{Check, CheckName};

use crate::format::NOISE;
use crate::{Finding, format_cell};

/// `metrics` names, for each column, the metric that it is.
pub(crate) fn check(
    finding: &Finding,
    metrics: &[Option<String>],
    definitions: &Definitions,
    language: Language,
) -> Check {
    let mut faults = Vec::new();
    if finding.is_empty() {
        faults.push(say!(
            language,
            "No rows match. A filter or the period may be off, or the files may not reach that far.",
            "没有符合条件的记录。筛选条件或时间范围可能有误，也可能文件未涵盖这段时间。"
        ));
    }
    for (at, (column, metric)) in finding.columns.iter().zip(metrics).enumerate() {
        let label = &column.label;
        let show = |number| format_cell(&Value::Number(number), column.role, finding.currency.as_deref(), language);
        let numbers = || finding.rows.rows.iter().filter_map(|row| row[at].as_f64());
        if numbers().any(|number| !number.is_finite()) {
            faults.push(say!(language, "\"{label}\" is not a finite number.", "“{label}”不是有限的数字。"));
        }
        let Some(metric) = metric.as_ref().and_then(|name| definitions.metrics.get(name)) else { continue };
        if let Some((found, min)) = metric.min.and_then(|min| Some((numbers().find(|n| *n < min - NOISE)?, min))) {
            let (found, min) = (show(found), show(min));
            faults.push(say!(
                language,
                "\"{label}\" comes to {found}, though by its definition it is at least {min}.",
                "“{label}”为 {found}，但按定义不应低于 {min}。"
            ));
        }
        if let Some((found, max)) = metric.max.and_then(|max| Some((numbers().find(|n| *n > max + NOISE)?, max))) {
            let (found, max) = (show(found), show(max));
            faults.push(say!(
                language,
                "\"{label}\" comes to {found}, though by its definition it is at most {max}.",
                "“{label}”为 {found}，但按定义不应高于 {max}。"
            ));
        }
    }
    let all_clear =
        say!(language, "There is a result, and no figure is out of its range.", "有结果，且没有数字超出应有的范围。");
    Check::from_faults(CheckName::Sanity, faults, all_clear)
}
