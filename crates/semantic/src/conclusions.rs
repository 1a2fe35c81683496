//! What the definitions take a table to mean, in words, with the amendments that confirm or correct each point. An
//! answer's assumptions and the card about a new file are both made of these.

use tieout_types::definitions::{Parent, Standing};
use tieout_types::names::{phrase, split_column, unquote, written};
use tieout_types::{Amendment, Argument, Conclusion, Language, Message, Table, message, same_name};

use crate::Model;
use crate::model::BoundRule;

/// One text for each language.
pub fn bilingual(english: &str, chinese: &str) -> Message {
    message!("meaning.bilingual", english, chinese)
}

impl BoundRule<'_> {
    /// "cancelled"
    pub fn label(&self) -> Message {
        let names = || [self.name].into_iter().chain(self.rule.synonyms.iter().map(String::as_str));
        let name = |language| phrase(names().find(|name| Language::of(name) == language).unwrap_or(self.name));
        bilingual(&name(Language::English), &name(Language::Chinese))
    }

    pub fn with_standing(&self, standing: Standing) -> Vec<Amendment> {
        let section = if self.subtracts { "subtract" } else { "leave_out" };
        vec![Amendment::new(&["tables", self.table_key, section, self.name, "standing"], standing)]
    }

    /// `is_applied` says whether the figure at hand follows it.
    pub fn conclusion(&self, is_applied: bool) -> Conclusion {
        let (name, standing) = (self.label(), self.rule.standing);
        let words = match (self.subtracts, is_applied) {
            (false, true) => message!("meaning.rows_left_out", name),
            (false, false) => message!("meaning.rows_counted", name),
            (true, true) => message!("meaning.rows_subtracted", name),
            (true, false) => message!("meaning.rows_added", name),
        };
        let (apply, decline) = match self.subtracts {
            false => (message!("meaning.leave_out", name), message!("meaning.count_them", name)),
            true => (message!("meaning.subtract", name), message!("meaning.add_them", name)),
        };
        let mut options =
            vec![(apply, self.with_standing(Standing::Confirmed)), (decline, self.with_standing(Standing::Declined))];
        options.rotate_left(usize::from(!is_applied));
        if !standing.needs_a_look() {
            options.remove(0);
        }
        Conclusion { table: self.table.name.clone(), words, standing, options }
    }
}

impl<'a> Model<'a> {
    pub fn time_conclusion(&self, table: &Table) -> Option<Conclusion> {
        let (key, definition) = self.table_entry(table)?;
        let date = split_column(definition.time.as_ref()?).1;
        let confirmed = Amendment::new(&["tables", key, "time_assumed"], false);
        let mut options = Vec::new();
        options.extend(definition.time_assumed.then(|| (message!("meaning.use_date", date), vec![confirmed.clone()])));
        let others = table.columns.iter().filter(|it| it.data_type.is_temporal() && !same_name(&it.name, &date));
        options.extend(others.take(MOST_OTHER_READINGS).map(|other| {
            let amendment = Amendment::new(&["tables", key, "time"], written(&other.name));
            (message!("meaning.use_date", date = other.name), vec![amendment, confirmed.clone()])
        }));
        let (words, standing) = (message!("meaning.periods_go_by", date), standing(definition.time_assumed));
        Some(Conclusion { table: table.name.clone(), words, standing, options })
    }

    pub fn parent_conclusion(&self, table: &'a Table) -> Option<Conclusion> {
        let (key, definition) = self.table_entry(table)?;
        let Parent { name: parent, repeated, first_line, assumed, .. } = definition.parent.as_ref()?;
        let is_figure = |name: &&String| self.column(table, &unquote(name)).is_ok_and(|it| it.data_type.is_numeric());
        let figures = repeated.iter().chain(first_line).filter(is_figure).take(MOST_OTHER_READINGS);
        let columns = Argument::list(figures.map(|name| unquote(name)));
        let mut options = Vec::new();
        if *assumed {
            let confirmed = Amendment::new(&["tables", key, "parent", "assumed"], false);
            options.push((message!("meaning.count_once", parent), vec![confirmed]));
        }
        if repeated.iter().any(|name| is_figure(&name)) {
            let removed = Amendment::new(&["tables", key, "parent"], ());
            options.push((message!("meaning.count_each_line"), vec![removed]));
        }
        let words = message!("meaning.rows_are_lines", parent, columns);
        Some(Conclusion { table: table.name.clone(), words, standing: standing(*assumed), options })
    }

    /// For a metric whose meaning nobody has confirmed.
    pub fn metric_conclusion(&self, name: &str) -> Option<Conclusion> {
        let (key, metric) = self.definitions.metric(name)?;
        let (others, name) = (metric.assumed.as_ref()?, phrase(key));
        let in_words = |sql: &str| {
            let summed = sql.strip_prefix("SUM(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(sql);
            summed.replace('"', "").replace(" * ", " × ")
        };
        let (sql, confirmed) = (metric.sql.as_ref()?, Amendment::new(&["metrics", key, "assumed"], ()));
        let option = |sql: &String| {
            let label = message!("meaning.metric_is", name, what = in_words(sql));
            (label, vec![Amendment::new(&["metrics", key, "sql"], sql), confirmed.clone()])
        };
        Some(Conclusion {
            table: unquote(metric.table.as_ref()?),
            words: message!("meaning.metric_taken_as", name, what = in_words(sql)),
            standing: Standing::Assumed,
            options: [sql].into_iter().chain(others).map(option).collect(),
        })
    }

    fn table_entry(&self, table: &Table) -> Option<(&'a String, &'a tieout_types::definitions::TableDefinition)> {
        self.definitions.tables.iter().flatten().find(|(key, _)| same_name(&unquote(key), &table.name))
    }
}

const MOST_OTHER_READINGS: usize = 4;

fn standing(is_assumed: bool) -> Standing {
    if is_assumed { Standing::Assumed } else { Standing::Confirmed }
}
