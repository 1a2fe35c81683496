//! Questions about the workspace and the last answer, rather than about figures.

use tieout_messages::{label, say};
use tieout_sql::{quote_name, quote_text};
use tieout_types::names::{phrase, split_column, unquote};
use tieout_types::{
    Answer, Author, AuthoredQuery, Failure, Language, LogEntry, PlanOrSql, Stage, Status, Table, same_name,
};

use crate::analyst::Answering;
use crate::conversation::Work;

const NAMES_LISTED: usize = 20;

impl Answering<'_> {
    /// Each table with its rows and dates, and what can be asked of them.
    pub async fn overview(&self, question: &str) -> Result<Answer, Failure> {
        let language = self.language;
        let selects: Vec<_> = self.catalog.schema.tables.iter().map(|table| self.table_overview(table)).collect();
        let sql = format!("{} ORDER BY 1", selects.join(" UNION ALL "));
        let mut answer = self.run(AuthoredQuery::new(question, PlanOrSql::Sql(sql), Author::Reader)).await?;
        if let Some(finding) = &mut answer.finding {
            finding.reading = say!(language, "analyst.each_table_rows_dates");
            let definitions = &self.catalog.definitions;
            let metrics = listed(definitions.metrics.keys(), language);
            finding.notes.extend(metrics.map(|names| say!(language, "analyst.can_ask", names)));
            let dimensions = listed(definitions.dimensions.keys(), language);
            finding.notes.extend(dimensions.map(|names| say!(language, "analyst.can_split", names)));
        }
        Ok(Answer { choices: self.suggestions(), ..answer })
    }

    fn table_overview(&self, table: &Table) -> String {
        let mut definitions = self.catalog.definitions.tables.iter().flatten();
        let time =
            definitions.find(|(name, _)| same_name(&unquote(name), &table.name)).and_then(|(_, it)| it.time.as_ref());
        let own_time = time.map(|time| split_column(time)).and_then(|(owner, column)| {
            table
                .column(&column)
                .filter(|column| column.data_type.is_temporal() && owner.is_none_or(|it| same_name(&it, &table.name)))
        });
        let day =
            |end| own_time.map_or("NULL".to_owned(), |time| format!("CAST({end}({}) AS DATE)", quote_name(&time.name)));
        let [name, rows, first, last] = [
            label!(self.language, "analyst.heading_table"),
            label!(self.language, "analyst.heading_rows"),
            label!(self.language, "analyst.heading_first_day"),
            label!(self.language, "analyst.heading_last_day"),
        ]
        .map(quote_name);
        let (text, from) = (quote_text(&table.name), quote_name(&table.name));
        format!(
            "SELECT {text} AS {name}, count(*) AS {rows}, {} AS {first}, {} AS {last} FROM {from}",
            day("min"),
            day("max")
        )
    }

    /// Retells the log of the last answer, and stands or falls with it.
    pub fn how(&self, question: &str, work: Option<&Work>) -> Answer {
        let language = self.language;
        let Some(Work { reading, status, requests, log }) = work else {
            let words = say!(language, "analyst.there_no_answer_explain");
            return Answer { choices: self.suggestions(), ..Answer::said(question, Status::Declined, words) };
        };
        let steps: Vec<_> = log.iter().map(|step| retell(step, language)).collect();
        let steps = steps.join(label!(language, "analyst.separator"));
        let sent = match requests {
            0 => say!(language, "analyst.nothing_sent_anywhere"),
            _ => say!(language, "analyst.requests_model_no_cell", requests),
        };
        let words = say!(language, "analyst.question_read", reading, steps, sent);
        Answer::said(question, *status, words)
    }
}

fn retell(LogEntry { stage, rows, milliseconds, .. }: &LogEntry, language: Language) -> String {
    let action = match stage {
        Stage::Reading => label!(language, "analyst.read_against_definitions"),
        Stage::AskingModel => label!(language, "analyst.asked_model_query"),
        Stage::Repairing => label!(language, "analyst.had_model_repair"),
        Stage::MatchingValues => label!(language, "analyst.looked_values_up_data"),
        Stage::Running => label!(language, "analyst.ran_query"),
        Stage::CrossChecking => label!(language, "analyst.ran_second_query_compare"),
    };
    match rows {
        Some(1) => say!(language, "analyst.1_row_ms", action, milliseconds),
        Some(rows) => {
            say!(language, "analyst.rows_ms", action, rows, milliseconds)
        }
        None => say!(language, "analyst.action_milliseconds_ms", action, milliseconds),
    }
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a String>, language: Language) -> Option<String> {
    let more = (names.len() > NAMES_LISTED).then(|| "…".to_owned());
    let names: Vec<_> = names.take(NAMES_LISTED).map(|name| phrase(name)).chain(more).collect();
    (!names.is_empty()).then(|| names.join(label!(language, "common.comma")))
}
