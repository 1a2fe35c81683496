//! One part of the definitions, held as the fields of `semantic.yaml` so that one form serves every kind.

use serde_json::{Map, Value, json};
use tieout_catalog::names::{phrase, unquote, written};
use tieout_catalog::{Catalog, Definitions, same_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Metrics,
    Dimensions,
    Filters,
    Tables,
    Relationships,
    Saved,
    General,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub section: Section,
    /// Its position in the section, unless it is new.
    pub place: Option<usize>,
    /// Empty in a section that is a list.
    pub name: String,
    pub fields: Map<String, Value>,
}

impl Section {
    pub const ALL: [Self; 7] =
        [Self::Metrics, Self::Dimensions, Self::Filters, Self::Tables, Self::Relationships, Self::Saved, Self::General];

    fn key(self) -> &'static str {
        match self {
            Self::Metrics => "metrics",
            Self::Dimensions => "dimensions",
            Self::Filters => "filters",
            Self::Tables => "tables",
            Self::Relationships => "relationships",
            Self::Saved => "saved",
            Self::General => "",
        }
    }

    pub fn title(self) -> String {
        match self {
            Self::Metrics => t!("Metrics", "指标"),
            Self::Dimensions => t!("Dimensions", "维度"),
            Self::Filters => t!("Named filters", "命名筛选"),
            Self::Tables => t!("Tables", "表"),
            Self::Relationships => t!("Relationships", "关系"),
            Self::Saved => t!("Saved questions", "已保存的问题"),
            Self::General => t!("General", "通用"),
        }
    }

    pub fn explanation(self) -> String {
        match self {
            Self::Metrics => t!("The figures that can be asked for.", "可以提问的数字。"),
            Self::Dimensions => t!("What a figure can be split or filtered by.", "可用来拆分或筛选数字的角度。"),
            Self::Filters => t!("Conditions that have a name, such as \"overdue\".", "有名称的条件，例如“逾期”。"),
            Self::Tables => t!(
                "Each table's key and date, and which columns can be seen or edited.",
                "每张表的主键和日期，以及哪些列可见、可修改。"
            ),
            Self::Relationships => t!("Which column points at the rows of another table.", "哪一列指向另一张表的行。"),
            Self::Saved => t!("Answers that you approved with \"Save this answer\".", "你通过“保存此回答”认可的回答。"),
            Self::General => t!("What holds for the whole workspace.", "适用于整个工作区的设置。"),
        }
    }

    /// `None` where entries come from elsewhere.
    pub fn add_label(self) -> Option<String> {
        match self {
            Self::Metrics => Some(t!("Add a metric", "添加指标")),
            Self::Dimensions => Some(t!("Add a dimension", "添加维度")),
            Self::Filters => Some(t!("Add a filter", "添加筛选")),
            Self::Relationships => Some(t!("Add a relationship", "添加关系")),
            Self::Tables | Self::Saved | Self::General => None,
        }
    }

    /// Whether the user gives its entries their names.
    pub fn is_named(self) -> bool {
        matches!(self, Self::Metrics | Self::Dimensions | Self::Filters)
    }

    pub fn entries(self, definitions: &Definitions) -> Vec<Entry> {
        let entry = |(place, (name, fields)): (usize, (String, Value))| Entry {
            section: self,
            place: Some(place),
            name,
            fields: fields.as_object().cloned().unwrap_or_default(),
        };
        self.members(&json!(definitions)).into_iter().enumerate().map(entry).collect()
    }

    fn members(self, all: &Value) -> Vec<(String, Value)> {
        match &all[self.key()] {
            _ if self == Self::General => vec![(String::new(), all.clone())],
            Value::Object(named) => named.clone().into_iter().collect(),
            Value::Array(listed) => listed.iter().map(|fields| (String::new(), fields.clone())).collect(),
            _ => Vec::new(),
        }
    }
}

impl Entry {
    pub fn blank(section: Section, catalog: &Catalog) -> Self {
        let mut entry = Self { section, place: None, name: String::new(), fields: Map::new() };
        if let (Section::Metrics | Section::Filters, Some(table)) = (section, catalog.schema.tables.first()) {
            entry.set_text("table", &written(&table.name));
        }
        entry
    }

    /// A list comes with commas between its items.
    pub fn text(&self, field: &str) -> String {
        match self.fields.get(field) {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Array(_)) => self.list(field).join(", "),
            None | Some(Value::Null) => String::new(),
            Some(other) => other.to_string(),
        }
    }

    pub fn list(&self, field: &str) -> Vec<String> {
        let items = self.fields.get(field).and_then(Value::as_array).into_iter().flatten();
        items.filter_map(Value::as_str).map(str::to_owned).collect()
    }

    /// `None` leaves the field out.
    pub fn set(&mut self, field: &str, value: Option<Value>) {
        match value {
            Some(value) => self.fields.insert(field.to_owned(), value),
            None => self.fields.shift_remove(field),
        };
    }

    pub fn set_text(&mut self, field: &str, text: &str) {
        self.set(field, (!text.trim().is_empty()).then(|| text.into()));
    }

    pub fn title(&self) -> String {
        match self.section {
            Section::Relationships => format!("{} → {}", self.text("from"), self.text("to")),
            Section::Saved => self.text("question"),
            Section::General => t!("Currency, calendar and notes", "货币、日历和说明"),
            Section::Tables => unquote(&self.name),
            _ => phrase(&self.name),
        }
    }

    pub fn summary(&self) -> String {
        let fields: &[&str] = match self.section {
            Section::Tables => &["description", "key", "time"],
            Section::General => &["currency", "time_zone"],
            Section::Saved => &["also"],
            _ => &["name", "column", "formula", "sql", "having", "where"],
        };
        fields.iter().map(|field| self.text(field)).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" · ")
    }

    /// The name as the file has it: `net_revenue` for "net revenue".
    pub fn written_name(&self) -> String {
        if self.section.is_named() {
            self.name.split_whitespace().collect::<Vec<_>>().join("_")
        } else {
            self.name.clone()
        }
    }

    /// The definitions with this entry added or changed. The error is for the user.
    pub fn saved_in(&self, definitions: &Definitions) -> Result<Definitions, String> {
        let name = self.written_name();
        let mut others = self.section.entries(definitions).into_iter().filter(|other| other.place != self.place);
        if self.section.is_named() && name.is_empty() {
            return Err(t!("Give it a name.", "请填写名称。"));
        } else if self.section.is_named() && others.any(|other| same_name(&other.written_name(), &name)) {
            return Err(t!("That name is in use.", "该名称已被使用。"));
        }
        self.spliced(definitions, Some((name, Value::Object(self.fields.clone()))))
    }

    pub fn removed_from(&self, definitions: &Definitions) -> Result<Definitions, String> {
        self.spliced(definitions, None)
    }

    fn spliced(&self, definitions: &Definitions, member: Option<(String, Value)>) -> Result<Definitions, String> {
        let mut all = json!(definitions);
        let mut members = self.section.members(&all);
        let start = self.place.unwrap_or(usize::MAX).min(members.len());
        members.splice(start..members.len().min(start + 1), member);
        match self.section {
            Section::General => all = members.pop().map_or(all, |(_, fields)| fields),
            Section::Relationships | Section::Saved => {
                all[self.section.key()] = members.into_iter().map(|(_, fields)| fields).collect()
            }
            _ => all[self.section.key()] = Value::Object(members.into_iter().collect()),
        }
        serde_json::from_str(&all.to_string()).map_err(|_| t!("Fill in the fields above.", "请填写上面的字段。"))
    }
}
