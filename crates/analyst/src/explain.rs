//! Questions about the workspace and the last answer, rather than about figures.

use tieout_catalog::names::{phrase, split_column, unquote};
use tieout_catalog::{Language, Table, same_name, say};
use tieout_protocol::Failure;
use tieout_sql::{quote_name, quote_text};

use crate::analyst::Turn;
use crate::conversation::Work;
use crate::{Answer, Author, Inquiry, Recipe, Stage, Status, Step};

const NAMES_LISTED: usize = 20;

impl Turn<'_> {
    /// Each table with its rows and dates, and what can be asked of them.
    pub async fn overview(&self, question: &str) -> Result<Answer, Failure> {
        let language = self.language;
        let selects: Vec<_> = self.catalog.schema.tables.iter().map(|table| self.table_overview(table)).collect();
        let sql = format!("{} ORDER BY 1", selects.join(" UNION ALL "));
        let mut answer = self.run(Recipe::new(question, Inquiry::Sql(sql), Author::Reader)).await?;
        if let Some(finding) = &mut answer.finding {
            finding.reading = say!(language, "Each table, with its rows and dates", "每张表的行数与日期范围");
            let definitions = &self.catalog.definitions;
            let metrics = listed(definitions.metrics.keys(), language);
            finding
                .notes
                .extend(metrics.map(|names| say!(language, "You can ask for: {names}.", "可以查询：{names}。")));
            let dimensions = listed(definitions.dimensions.keys(), language);
            finding
                .notes
                .extend(dimensions.map(|names| say!(language, "You can split by: {names}.", "可以分组：{names}。")));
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
        let [name, rows, first, last] = self
            .language
            .pick(["table", "rows", "first day", "last day"], ["表", "行数", "起始日", "截止日"])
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
            let words = say!(
                language,
                "There is no answer to explain yet. Ask a question first.",
                "还没有可以解释的答案，请先提问。"
            );
            return Answer { choices: self.suggestions(), ..Answer::said(question, Status::Declined, words) };
        };
        let steps: Vec<_> = log.iter().map(|step| retell(step, language)).collect();
        let steps = steps.join(language.pick("; ", "；"));
        let sent = match requests {
            0 => say!(language, "Nothing was sent anywhere.", "没有向任何地方发送内容。"),
            _ => say!(
                language,
                "Requests to the model: {requests}, with no cell in any.",
                "向模型发送了 {requests} 次请求，均不含任何单元格。"
            ),
        };
        let words = say!(
            language,
            "The question was read as: {reading}. The steps: {steps}. {sent}",
            "问题被理解为：{reading}。步骤：{steps}。{sent}"
        );
        Answer::said(question, *status, words)
    }
}

fn retell(Step { stage, rows, milliseconds, .. }: &Step, language: Language) -> String {
    let action = match stage {
        Stage::Reading => language.pick("read it against your definitions", "对照定义读题"),
        Stage::AskingModel => language.pick("asked the model for a query", "请模型写查询"),
        Stage::Repairing => language.pick("had the model repair it", "请模型修正查询"),
        Stage::MatchingValues => language.pick("looked its values up in the data", "在数据中查找取值"),
        Stage::Running => language.pick("ran a query", "运行查询"),
        Stage::CrossChecking => language.pick("ran a second query to compare", "运行第二条查询核对"),
    };
    match rows {
        Some(1) => say!(language, "{action} (1 row, {milliseconds} ms)", "{action}（1 行，{milliseconds} 毫秒）"),
        Some(rows) => {
            say!(language, "{action} ({rows} rows, {milliseconds} ms)", "{action}（{rows} 行，{milliseconds} 毫秒）")
        }
        None => say!(language, "{action} ({milliseconds} ms)", "{action}（{milliseconds} 毫秒）"),
    }
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a String>, language: Language) -> Option<String> {
    let more = (names.len() > NAMES_LISTED).then(|| "…".to_owned());
    let names: Vec<_> = names.take(NAMES_LISTED).map(|name| phrase(name)).chain(more).collect();
    (!names.is_empty()).then(|| names.join(language.pick(", ", "、")))
}
