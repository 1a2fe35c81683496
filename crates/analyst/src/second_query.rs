//! Holds a model's SQL against the query that it wrote separately for the same question.

use tieout_catalog::say;
use tieout_protocol::{Check, CheckName, Failure, FailureKind, Query, Rows};

use crate::analyst::Turn;
use crate::compare::{Order, holds};
use crate::{SecondQuery, Stage, raw_rows};

const MOST_ROWS_COMPARED: usize = 100_000;

impl Turn<'_> {
    pub async fn cross_check(&self, sql: &str, rows: &Rows, second: &SecondQuery) -> Result<Check, Failure> {
        let language = self.language;
        let not_run = |reason| Ok(Check::not_run(CheckName::SecondQuery, reason));
        let second = match second {
            SecondQuery::Written(second) => second,
            SecondQuery::NotAsked => {
                return not_run(say!(language, "No second query was asked for.", "没有请求第二条查询来核对。"));
            }
            SecondQuery::Missing => {
                return not_run(say!(
                    language,
                    "The model gave no usable second query.",
                    "模型没有给出可用的第二条查询。"
                ));
            }
        };
        match self.agrees(sql, rows, second).await {
            Ok(Some(agrees)) => {
                let fault = say!(
                    language,
                    "A second query, written separately for the same question, gives another result.",
                    "针对同一问题另行编写的第二条查询得到了不同的结果。"
                );
                let all_clear = say!(language, "A second query gives the same result.", "第二条查询得到了相同的结果。");
                Ok(Check::from_faults(CheckName::SecondQuery, if agrees { vec![] } else { vec![fault] }, all_clear))
            }
            Ok(None) => not_run(say!(
                language,
                "The second query's result cannot be compared with this one.",
                "第二条查询的结果无法与本结果比较。"
            )),
            Err(failure) if failure.kind == FailureKind::Stopped => Err(failure),
            Err(failure) => not_run(say!(language, "The second query failed: {failure}", "第二条查询失败：{failure}")),
        }
    }

    async fn agrees(&self, sql: &str, rows: &Rows, second: &str) -> Result<Option<bool>, Failure> {
        if second == sql {
            return Ok(Some(true));
        }
        let second = tieout_sql::format(&self.spell_as_in_data(second).await?.sql);
        if second == sql {
            return Ok(Some(true));
        }
        let whole = async |sql: &str| {
            let query = self.worker.query(Query::unaudited(sql, MOST_ROWS_COMPARED));
            let rows = self.step(Stage::CrossChecking, sql, query).await?.rows;
            self.log_rows(rows.rows.len());
            Ok::<_, Failure>(rows)
        };
        let other = whole(&second).await?;
        let rows = if rows.truncated { &whole(sql).await? } else { rows };
        if rows.truncated || other.truncated {
            return Ok((rows.truncated != other.truncated).then_some(false));
        }
        let (first, second) = (raw_rows(&rows.rows), raw_rows(&other.rows));
        if holds(&second, &first, Order::Ignored) {
            return Ok(Some(true));
        }
        // Names alone do not vouch for the figures beside them.
        let has_figures = |rows: &Rows| rows.columns.iter().any(|column| column.data_type.is_numeric());
        let is_part = holds(&first, &second, Order::Ignored);
        Ok((!is_part || has_figures(&other) || !has_figures(rows)).then_some(is_part))
    }
}
