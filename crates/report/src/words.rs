//! What the page and the report call a status, a route and a check.

use tieout_analyst::{Route, Status};
use tieout_catalog::Language;
use tieout_protocol::{Check, CheckName};

pub fn status_title(status: Status, language: Language) -> &'static str {
    match status {
        Status::Verified => language.pick("Verified", "已核验"),
        Status::Unverified => language.pick("Needs a look", "需要复核"),
        Status::Clarify => language.pick("Needs your choice", "需要确认"),
        Status::Declined => language.pick("Not answered", "未作答"),
        Status::Error(_) => language.pick("Could not answer", "无法作答"),
    }
}

pub fn route_title(route: Route, language: Language) -> &'static str {
    match route {
        Route::Saved => language.pick("saved question", "已保存的问题"),
        Route::Metrics => language.pick("from metrics", "按指标计算"),
        Route::Sql => language.pick("from SQL", "按 SQL 计算"),
    }
}

pub fn check_title(name: CheckName, language: Language) -> &'static str {
    match name {
        CheckName::NothingAdded => language.pick("Nothing added", "没有多加条件"),
        CheckName::NothingDropped => language.pick("Nothing dropped", "没有遗漏条件"),
        CheckName::Definitions => language.pick("Definitions", "符合定义"),
        CheckName::Shape => language.pick("Shape", "查询结构"),
        CheckName::DoubleCounting => language.pick("Double counting", "重复计算"),
        CheckName::Values => language.pick("Values", "筛选值"),
        CheckName::Coverage => language.pick("Coverage", "期间完整"),
        CheckName::Import => language.pick("Import", "文件读取"),
        CheckName::Sanity => language.pick("Sanity", "结果合理"),
        CheckName::SecondQuery => language.pick("Second query", "第二条查询"),
        CheckName::Figures => language.pick("Figures", "数字出处"),
    }
}

/// A class name for styles, a mark, and the same in words.
pub fn check_outcome(check: &Check, language: Language) -> (&'static str, &'static str, &'static str) {
    match check.passed {
        Some(true) => ("passed", "✓", language.pick("passed", "通过")),
        Some(false) => ("failed", "✕", language.pick("failed", "未通过")),
        None => ("not-run", "–", language.pick("not run", "未执行")),
    }
}
