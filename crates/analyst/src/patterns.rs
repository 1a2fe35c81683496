//! A model that cannot see the data hedges with wildcards, and `%male%` then takes in "Female".

use tieout_checks::Pattern;
use tieout_messages::say;
use tieout_sql::{quote_name, quote_text};
use tieout_types::{Check, CheckName, Failure, Query, Value, same_name};

use crate::analyst::Answering;

const MATCHES_READ: usize = 50;

impl Answering<'_> {
    /// Fails the Values check if a pattern's text is a value of its column, and the pattern takes in another too.
    pub async fn check_patterns(&self, patterns: &[Pattern], checks: &mut [Check]) -> Result<(), Failure> {
        let is_clear = |check: &&mut Check| check.name == CheckName::Values && check.passed == Some(true);
        let Some(check) = checks.iter_mut().find(is_clear) else { return Ok(()) };
        for pattern in patterns {
            let Some(other) = self.stray_match(pattern).await? else { continue };
            let Pattern { text, column, .. } = pattern;
            check.passed = Some(false);
            check.detail = say!(self.language, "analyst.query_takes_every_also", column, text, other);
            break;
        }
        Ok(())
    }

    async fn stray_match(&self, pattern: &Pattern) -> Result<Option<String>, Failure> {
        let (table, column) = (quote_name(&pattern.table), quote_name(&pattern.column));
        let (like, sought) =
            (if pattern.ignores_case { "ILIKE" } else { "LIKE" }, quote_text(&pattern.with_wildcards()));
        let sql = format!(
            "SELECT cell FROM (SELECT DISTINCT CAST({column} AS VARCHAR) AS cell FROM {table}) \
             WHERE cell {like} {sought} ORDER BY length(cell), cell"
        );
        let rows = self.worker.query(Query::unaudited(sql, MATCHES_READ)).await?.rows.rows;
        let cells =
            rows.into_iter().flatten().filter_map(|cell| if let Value::Text(text) = cell { Some(text) } else { None });
        let is_it = |cell: &str| same_name(cell.trim(), pattern.text.trim());
        // A cell may list several values, the one that is sought among them.
        let (own, others): (Vec<String>, Vec<String>) = cells.partition(|cell| cell.split([',', ';', '|']).any(is_it));
        Ok(others.into_iter().next().filter(|_| !own.is_empty()))
    }
}
