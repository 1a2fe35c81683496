//! The fields of each kind of entry, and the controls that set them.

use leptos::prelude::*;
use serde_json::{Value, json};
use tieout_types::calls::{AddCondition, ColumnTest, ListCalculations};
use tieout_types::names::{unquote, written};
use tieout_types::{Column, Receipt, Schema, same_name};

use super::entry::{Entry, MEANING, Section};
use crate::app::app;
use crate::data::attempt;
use crate::preferences::worded;
use crate::widgets::{button, field, select};
use crate::workers::call;

/// The entry being changed, and the tables that it may refer to: all their columns, denied ones too.
#[derive(Clone, Copy)]
pub struct Fields {
    pub entry: RwSignal<Entry>,
    pub schema: StoredValue<Schema>,
    /// A comparison has been filled in, and not yet added to the condition.
    pub has_unadded_test: StoredValue<bool>,
}

impl Fields {
    pub fn of_section(self) -> Vec<AnyView> {
        let synonyms = || self.words("synonyms", t!("page.definitions.other_names_commas_between"));
        let description = || self.text("description", t!("page.definitions.description"));
        let section = self.entry.read_untracked().section;
        match section {
            Section::Metrics => self.metric().into_iter().chain([synonyms(), description()]).collect(),
            Section::Dimensions if self.has("sql") => {
                vec![self.table(), self.text("sql", t!("page.definitions.expression")), synonyms(), description()]
            }
            Section::Dimensions => {
                vec![
                    self.choice("column", t!("page.data.column"), self.all_columns(|_| true)),
                    synonyms(),
                    description(),
                ]
            }
            Section::Filters => vec![self.table(), self.condition(), synonyms(), description()],
            Section::RowRules => self.row_rule().into_iter().chain([synonyms()]).collect(),
            Section::Tables => vec![
                self.ticks("allow", t!("page.definitions.columns_can_seen")),
                self.ticks("key", t!("page.definitions.key_what_tells_one")),
                self.ticks("editable", t!("page.definitions.columns_can_edited")),
                self.time(),
                self.table_meaning(),
                synonyms(),
                description(),
            ],
            Section::Relationships => vec![
                self.choice("from", t!("page.definitions.this_column"), self.all_columns(|_| true)),
                self.choice("to", t!("page.definitions.points_one_row"), self.all_columns(|_| true)),
                self.text("name", t!("page.definitions.name_if_there_two")),
            ],
            Section::Words => vec![self.text(MEANING, t!("review.word_stands_for"))],
            Section::Saved => vec![
                self.text("question", t!("page.definitions.wording")),
                self.words("also", t!("page.definitions.other_wordings_commas_between")),
            ],
            Section::General => vec![
                self.text("currency", t!("page.definitions.currency_code_such_eur")),
                self.choice(
                    "fiscal_year_start",
                    t!("page.definitions.first_month_fiscal_year"),
                    (1..=12).map(|month| (json!(month), month.to_string())).collect(),
                ),
                self.text("time_zone", t!("page.definitions.time_zone_such_europe")),
                self.text("as_of", t!("page.definitions.today_if_not_real")),
                self.choice(
                    "model_sql",
                    t!("page.definitions.model_may_write_sql"),
                    vec![(json!(true), t!("page.definitions.yes")), (json!(false), t!("page.definitions.no"))],
                ),
                self.flag("unlisted_metrics", t!("review.unlisted_metrics")),
                self.prose("notes", t!("page.definitions.business_rules_model")),
            ],
        }
    }

    fn metric(self) -> Vec<AnyView> {
        let is_formula = RwSignal::new(self.has("formula"));
        let kinds =
            vec![(false, t!("page.definitions.from_tables_rows")), (true, t!("page.definitions.from_other_metrics"))];
        let switch = move |to_formula| {
            let stale: &[&str] = if to_formula {
                &["table", "sql", "where", "time", "per", "having", "over_time", "all_rows", "by_line"]
            } else {
                &["formula"]
            };
            self.entry.update(|entry| stale.iter().for_each(|name| entry.set(name, None)));
            is_formula.set(to_formula);
        };
        let body = move || match is_formula.get() {
            true => vec![self.text("formula", t!("page.definitions.formula_such_profit_revenue"))],
            false if self.has("per") => vec![
                self.table(),
                self.text("per", t!("page.definitions.count_values")),
                self.text("having", t!("page.definitions.whose_rows_meet")),
                self.condition(),
            ],
            false => untrack(|| vec![self.table(), self.calculation(), self.condition(), self.metric_meaning()]),
        };
        let formats = [
            ("number", t!("page.data.number")),
            ("integer", t!("page.data.whole_number")),
            ("currency", t!("page.definitions.money")),
            ("percent", t!("page.definitions.percentage")),
        ];
        vec![
            field(t!("page.definitions.computed"), select(kinds, is_formula.get_untracked(), switch)),
            body.into_any(),
            self.choice(
                "format",
                t!("page.definitions.shown_as"),
                formats.map(|(name, label)| (json!(name), label)).into(),
            ),
        ]
    }

    fn has(self, name: &str) -> bool {
        !self.entry.read_untracked().text(name).is_empty()
    }

    /// Those of the table that the entry is, or is on.
    pub(super) fn own_columns(self, entry: &Entry) -> Vec<Column> {
        let table = unquote(&if entry.section == Section::Tables { entry.name.clone() } else { entry.text("table") });
        self.schema.read_value().table(&table).map(|table| table.columns.clone()).unwrap_or_default()
    }

    /// Changes only when another table is picked.
    fn watched_columns(self) -> Memo<Vec<Column>> {
        Memo::new(move |_| self.own_columns(&self.entry.read()))
    }

    fn all_columns(self, fits: fn(&Column) -> bool) -> Vec<(Value, String)> {
        let schema = self.schema.read_value();
        let columns = schema.tables.iter().flat_map(|table| table.columns.iter().map(move |column| (table, column)));
        let option = |(table, column): (&tieout_types::Table, &Column)| {
            (
                json!(format!("{}.{}", written(&table.name), written(&column.name))),
                format!("{}: {}", table.name, column.name),
            )
        };
        columns.filter(|(_, column)| fits(column)).map(option).collect()
    }

    pub(super) fn table(self) -> AnyView {
        let tables = self
            .schema
            .read_value()
            .tables
            .iter()
            .map(|table| (json!(written(&table.name)), table.name.clone()))
            .collect();
        self.choice("table", t!("page.definitions.table"), tables)
    }

    fn time(self) -> AnyView {
        self.choice(
            "time",
            t!("page.definitions.date_periods_use"),
            self.all_columns(|column| column.data_type.is_temporal()),
        )
    }

    pub(super) fn text(self, name: &'static str, label: String) -> AnyView {
        let value = Memo::new(move |_| self.entry.read().text(name));
        let typed = move |event| self.entry.write().set_text(name, &event_target_value(&event));
        field(label, view! { <input type="text" prop:value=value on:input=typed /> }.into_any())
    }

    fn prose(self, name: &'static str, label: String) -> AnyView {
        let typed = move |event| self.entry.write().set_text(name, &event_target_value(&event));
        field(
            label,
            view! { <textarea rows="4" prop:value=self.entry.read_untracked().text(name) on:input=typed /> }.into_any(),
        )
    }

    pub(super) fn words(self, name: &'static str, label: String) -> AnyView {
        let typed = move |event| {
            let text = event_target_value(&event);
            let words = text.split([',', '，', '、']).map(str::trim).filter(|word| !word.is_empty());
            self.entry.write().set(name, Some(words.collect()));
        };
        field(
            label,
            view! { <input type="text" value=self.entry.read_untracked().text(name) on:input=typed /> }.into_any(),
        )
    }

    /// A value that the file has and the list lacks, such as a key of two columns, is offered too.
    pub(super) fn choice(self, name: &'static str, label: String, options: Vec<(Value, String)>) -> AnyView {
        let entry = self.entry.read_untracked();
        let (text, value) = (entry.text(name), entry.value(name).cloned());
        let mut options: Vec<_> = options.into_iter().map(|(value, label)| (Some(value), label)).collect();
        let listed = options
            .iter()
            .map(|(option, _)| option)
            .find(|&option| *option == value || *option == Some(json!(text)))
            .cloned();
        let chosen = listed.clone().unwrap_or(value);
        options.insert(0, (None, String::new()));
        if listed.is_none() && chosen.is_some() {
            options.push((chosen.clone(), text));
        }
        field(label, select(options, chosen, move |value| self.entry.write().set(name, value)))
    }

    /// A table without `allow` allows every column.
    pub(super) fn ticks(self, name: &'static str, label: String) -> AnyView {
        let entry = self.entry.get_untracked();
        let all: Vec<String> = self.own_columns(&entry).into_iter().map(|column| column.name).collect();
        let is_all = name == "allow" && entry.fields.get(name).is_none_or(Value::is_null);
        let ticked = StoredValue::new(if is_all {
            all.clone()
        } else {
            entry.list(name).iter().map(|column| unquote(column)).collect()
        });
        let tick = |column: String| {
            let (is_on, own) = (ticked.read_value().iter().any(|other| same_name(other, &column)), column.clone());
            let changed = move |event| {
                ticked.update_value(|ticked| {
                    ticked.retain(|other| !same_name(other, &own));
                    ticked.extend(event_target_checked(&event).then(|| own.clone()));
                });
                self.entry.write().set(name, Some(ticked.read_value().iter().map(|column| written(column)).collect()));
            };
            view! { <label class="tick"><input type="checkbox" prop:checked=is_on on:change=changed />{column}</label> }
        };
        view! { <fieldset><legend>{label}</legend><div class="row ticks">{all.into_iter().map(tick).collect_view()}</div></fieldset> }.into_any()
    }

    /// Picking writes the SQL, which can then be changed by hand.
    fn calculation(self) -> AnyView {
        let columns = self.watched_columns();
        let calculations = LocalResource::new(move || call(ListCalculations { columns: columns.get() }));
        let picker = move || {
            let found = calculations.get().and_then(Result::ok).into_iter().flatten();
            let options =
                std::iter::once(Default::default()).chain(found.map(|(sql, name)| (sql, worded(&name)))).collect();
            select(options, self.entry.read_untracked().text("sql"), move |sql| {
                self.entry.write().set_text("sql", &sql)
            })
        };
        view! { <div class="pair">{field(t!("page.definitions.calculation"), picker.into_any())} {self.text("sql", t!("page.definitions.as_sql"))}</div> }.into_any()
    }

    /// Adds one comparison at a time to the condition, which can then be changed by hand.
    pub(super) fn condition(self) -> AnyView {
        let columns = self.watched_columns();
        let (column, operator, value) = (RwSignal::new(0), RwSignal::new(ColumnTest::Is), RwSignal::new(String::new()));
        let column_picker = move || {
            column.set(0);
            select(columns.get().into_iter().map(|column| column.name).enumerate().collect(), 0, move |place| {
                column.set(place)
            })
        };
        let operators = vec![
            (ColumnTest::Is, t!("page.definitions.is")),
            (ColumnTest::IsNot, t!("page.definitions.is_not")),
            (ColumnTest::Above, t!("page.definitions.is_above")),
            (ColumnTest::AtLeast, t!("page.definitions.is_at_least")),
            (ColumnTest::Below, t!("page.definitions.is_below")),
            (ColumnTest::AtMost, t!("page.definitions.is_at_most")),
            (ColumnTest::Empty, t!("page.definitions.is_empty")),
            (ColumnTest::Filled, t!("page.definitions.is_filled")),
        ];
        let add = move || {
            let Some(column) = columns.read_untracked().get(column.get_untracked()).cloned() else { return };
            let (test, value) = (operator.get_untracked(), value.get_untracked());
            self.has_unadded_test.set_value(false);
            let earlier = self.entry.read_untracked().text("where");
            attempt(async move {
                let joined = call(AddCondition { earlier, column, test, value }).await?;
                self.entry.try_update(|entry| entry.set_text("where", &joined));
                Ok(())
            });
        };
        let note_test = move || {
            let needs_no_value = matches!(operator.get_untracked(), ColumnTest::Empty | ColumnTest::Filled);
            self.has_unadded_test.set_value(needs_no_value || !value.read_untracked().is_empty());
        };
        let typed = move |event| {
            value.set(event_target_value(&event));
            note_test();
        };
        let pick = move |picked| {
            operator.set(picked);
            note_test();
        };
        let value_input = view! { <input type="text" size="10" on:input=typed /> };
        view! {
            <fieldset class="stack">
                <legend>{t!("page.definitions.only_rows_where")}</legend>
                <div class="row ends">
                    {field(t!("page.data.column"), column_picker.into_any())}
                    {field(t!("page.definitions.test"), select(operators, ColumnTest::Is, pick))}
                    {field(t!("page.definitions.value"), value_input.into_any())}
                    {button("", t!("page.definitions.add"), add)}
                </div>
                {self.text("where", t!("page.definitions.condition"))}
            </fieldset>
        }
        .into_any()
    }
}

/// Every loaded table with all its columns.
pub fn whole_schema() -> Schema {
    let description = app().description.get_untracked();
    Schema {
        tables: description.iter().flat_map(|description| &description.receipts).map(Receipt::to_schema).collect(),
    }
}
