//! The phrases that a workspace's definitions give a meaning to.

use indexmap::IndexMap;
use tieout_types::definitions::{Dimension, Metric};
use tieout_types::names::{phrase, split_column, unquote};
use tieout_types::words::tokenize;
use tieout_types::{Catalog, same_name};

use super::{Candidate, Cue, Dictionary, Hint, Sense, WORDS, forms, is_plural, key};

pub struct Vocabulary {
    pub names: Dictionary,
}

/// A definition's name as a phrase, and its synonyms.
pub fn names_of(name: &str, synonyms: &[String]) -> Vec<String> {
    [phrase(name)].into_iter().chain(synonyms.iter().cloned()).collect()
}

impl Vocabulary {
    pub fn of(catalog: &Catalog) -> Self {
        let definitions = &catalog.definitions;
        let mut vocabulary = Self { names: Dictionary::default() };
        for (name, metric) in &definitions.metrics {
            vocabulary.add(&names_of(name, &metric.synonyms), &Sense::Metric(name.clone()));
        }
        for (name, dimension) in &definitions.dimensions {
            let mut names = names_of(name, &dimension.synonyms);
            names.extend(owned_names(dimension, catalog));
            let turned: Vec<_> =
                names.iter().filter_map(|name| name.split_once(' ')).filter(|(_, head)| !head.contains(' ')).collect();
            let turned = turned
                .iter()
                .flat_map(|(owner, head)| [format!("{head} of {owner}"), format!("{head} of the {owner}")]);
            names.extend(turned.collect::<Vec<_>>());
            vocabulary.add(&names, &Sense::Dimension(name.clone()));
            for (value, synonyms) in &dimension.values {
                let candidate = Candidate { dimension: name.clone(), value: value.clone(), exact: true };
                vocabulary.add(&[std::slice::from_ref(value), synonyms].concat(), &Sense::Values(vec![candidate]));
            }
        }
        for (name, filter) in &definitions.filters {
            vocabulary.add(&names_of(name, &filter.synonyms), &Sense::Filter(name.clone()));
        }
        for table in &catalog.schema.tables {
            vocabulary.add(&table_names(&table.name, catalog), &Sense::Table(table.name.clone()));
        }
        vocabulary.add_implied_metrics(catalog);
        vocabulary.add_implied_dimensions(catalog);
        vocabulary
    }

    /// A count's name also stands for the rows that it counts: "fees on AAPL trades", "fees on failed trades".
    pub fn with_counted_rows(mut self, catalog: &Catalog) -> Self {
        for (name, metric) in &catalog.definitions.metrics {
            let Some(table) = catalog.schema.tables.iter().find(|table| counts_rows_of(metric, &table.name)) else {
                continue;
            };
            let mut nouns = names_of(name, &metric.synonyms);
            nouns.retain(|noun| is_plural(noun) && !WORDS.hints(Hint::Counting, noun));
            match &metric.condition {
                None => {
                    self.add_joiners(name, metric, &table.name, catalog);
                    // "New accounts" and "signups" are every account only when they are counted by date.
                    nouns.retain(|noun| !noun.contains(' ') && !WORDS.hints_within(Hint::Joining, noun));
                    self.add(&nouns, &Sense::Table(table.name.clone()));
                }
                Some(condition) => {
                    if let Some(candidate) = tested_value(condition, &table.name, catalog) {
                        self.add(&nouns, &Sense::Values(vec![candidate]));
                    }
                }
            }
        }
        self
    }

    /// "How many people signed up" may be a count that is dated by joining, by any word for those who join.
    fn add_joiners(&mut self, name: &str, metric: &Metric, table: &str, catalog: &Catalog) {
        let time = metric.time.as_ref().or(catalog.definitions.table(table).and_then(|table| table.time.as_ref()));
        if !time.is_some_and(|time| WORDS.hints_within(Hint::Joining, time)) {
            return;
        }
        let nouns = member_nouns(table, catalog).into_iter().chain(WORDS.hinting(Hint::People).cloned());
        for key in nouns.flat_map(|noun| keys(&noun)).filter(|key| is_plural(key)) {
            if !self.names.get(&key).iter().any(|sense| matches!(sense, Sense::Metric(_))) {
                self.names.add(key, Sense::LikelyMetric(name.into()));
            }
        }
    }

    /// Phrases that no metric has as a name. One that says a metric in other words is as good as its name, unless it
    /// could also be short for another.
    fn add_implied_metrics(&mut self, catalog: &Catalog) {
        let mut implied: IndexMap<String, IndexMap<&String, bool>> = IndexMap::new();
        for (name, metric) in &catalog.definitions.metrics {
            let names = names_of(name, &metric.synonyms);
            let counted = catalog.schema.tables.iter().filter(|table| counts_rows_of(metric, &table.name));
            let counted = counted
                .flat_map(|table| table_names(&table.name, catalog))
                .map(|words| (words, metric.condition.is_none()));
            let reworded = names
                .iter()
                .flat_map(|name| [WORDS.reworded(name), with_other_nouns(name, catalog)].concat())
                .map(|words| (words, true));
            let shortened = names.iter().flat_map(|name| endings(name)).map(|words| (words, false));
            for (words, is_whole) in counted.chain(reworded).chain(shortened) {
                let is_whole = is_whole && !(name.starts_with("number_of_") && is_amount(&words));
                for key in keys(&words) {
                    *implied.entry(key).or_default().entry(name).or_default() |= is_whole;
                }
            }
        }
        for (key, metrics) in implied {
            let is_taken = self.names.get(&key).iter().any(|sense| matches!(sense, Sense::Metric(_)));
            let is_cue = !WORDS.cues.get(&key).is_empty();
            for (&name, &is_whole) in metrics.iter().filter(|_| !is_taken) {
                if is_whole && metrics.len() == 1 {
                    self.names.add(key.clone(), Sense::Metric(name.clone()));
                } else if !is_cue {
                    self.names.add(key.clone(), Sense::LikelyMetric(name.clone()));
                }
            }
        }
    }

    /// Other words for a dimension, where they are no name already.
    fn add_implied_dimensions(&mut self, catalog: &Catalog) {
        let mut implied = Vec::new();
        for (name, dimension) in &catalog.definitions.dimensions {
            let names = names_of(name, &dimension.synonyms);
            let reworded = names.iter().flat_map(|own| WORDS.reworded_dimension(own));
            // Both ends may be plural: "kinds of clients".
            let keys = reworded.flat_map(|words| keys(&words)).flat_map(|key| keys(&key));
            implied.extend(keys.filter(|key| self.names.get(key).is_empty()).map(|key| (key, name)));
        }
        for (key, name) in implied {
            self.names.add(key, Sense::Dimension(name.clone()));
        }
    }

    fn add(&mut self, names: &[String], sense: &Sense) {
        for key in names.iter().flat_map(|name| keys(name)) {
            self.names.add(key, sense.clone());
        }
    }
}

/// "Active clients" for "active customers", where a client is a customer.
pub fn with_other_nouns(name: &str, catalog: &Catalog) -> Vec<String> {
    let name = name.to_lowercase();
    let Some((before, noun)) = name.rsplit_once(' ').filter(|(_, noun)| is_plural(noun)) else { return Vec::new() };
    let dimensions = catalog.definitions.dimensions.iter().map(|(name, dimension)| names_of(name, &dimension.synonyms));
    let alike = dimensions.filter(|nouns| nouns.iter().any(|own| forms(noun).contains(&own.to_lowercase()))).flatten();
    let others = alike.filter(|other| other.is_ascii() && !forms(noun).contains(&other.to_lowercase()));
    others.map(|other| format!("{before} {other}")).collect()
}

/// The names of the dimensions that call each row of the table by its name.
fn member_nouns(table: &str, catalog: &Catalog) -> Vec<String> {
    let names_members = |dimension: &Dimension| {
        let (owner, column) = dimension.column.as_deref().map(split_column).unzip();
        let owner = owner.flatten().or(dimension.table.as_deref().map(unquote));
        owner.is_some_and(|owner| same_name(&owner, table))
            && dimension.via.is_empty()
            && (dimension.key.is_some() || column.is_some_and(|column| column.to_lowercase().contains("name")))
    };
    let dimensions = catalog.definitions.dimensions.iter().filter(|(_, dimension)| names_members(dimension));
    dimensions.flat_map(|(name, dimension)| names_of(name, &dimension.synonyms)).collect()
}

/// The value in a condition that is no more than `column = 'value'`, on a dimension of that table.
fn tested_value(condition: &str, table: &str, catalog: &Catalog) -> Option<Candidate> {
    let (tested, text) = condition.split_once('=')?;
    let value = text.trim().strip_prefix('\'')?.strip_suffix('\'').filter(|value| !value.contains('\''))?;
    let is_tested = |dimension: &Dimension| {
        dimension.via.is_empty()
            && dimension.column.as_deref().map(split_column).is_some_and(|(owner, column)| {
                owner.is_some_and(|owner| same_name(&owner, table)) && same_name(&column, &unquote(tested.trim()))
            })
    };
    let (name, _) = catalog.definitions.dimensions.iter().find(|(_, dimension)| is_tested(dimension))?;
    Some(Candidate { dimension: name.clone(), value: value.into(), exact: true })
}

/// "Total sales" does not ask how many rows `sales.csv` has.
fn is_amount(words: &str) -> bool {
    let last_word = forms(&words.rsplit(' ').next().unwrap_or_default().to_lowercase());
    last_word.iter().any(|form| {
        tieout_headers::is_money(form)
            || tieout_headers::has(form, &[tieout_headers::Sense::Quantity, tieout_headers::Sense::Level])
    })
}

fn table_names(table: &str, catalog: &Catalog) -> Vec<String> {
    names_of(table, catalog.definitions.table(table).map_or(&[], |table| &table.synonyms))
}

/// Where two dimensions reach one column by different tables, any word for the table may choose: "vendor country".
fn owned_names(dimension: &Dimension, catalog: &Catalog) -> Vec<String> {
    let dimensions = &catalog.definitions.dimensions;
    let [table] = dimension.via.as_slice() else { return Vec::new() };
    let is_owner = |name: &str, other: &Dimension| {
        let own_table = other.column.as_deref().and_then(|column| split_column(column).0);
        own_table.is_some_and(|own| same_name(&own, table))
            && forms(&table.to_lowercase()).contains(&name.to_lowercase())
    };
    let owners = dimensions
        .iter()
        .filter(|(name, other)| is_owner(name, other))
        .flat_map(|(name, other)| names_of(name, &other.synonyms));
    let twins = dimensions.iter().filter(|(_, other)| other.column.is_some() && other.column == dimension.column);
    let heads: Vec<_> = twins
        .flat_map(|(name, other)| names_of(name, &other.synonyms))
        .filter_map(|name| Some(name.rsplit(' ').next()?.to_owned()))
        .collect();
    owners.flat_map(|owner| heads.iter().map(move |head| format!("{owner} {head}"))).collect()
}

/// The phrase with its first or its last word in either number: "types of client", "client types".
fn keys(name: &str) -> Vec<String> {
    let key = key(&tokenize(name));
    let (first, rest) = key.split_at(key.find(' ').unwrap_or(key.len()));
    let (before, last) = key.split_at(key.rfind(' ').map_or(0, |space| space + 1));
    let firsts = forms(first).into_iter().map(|first| format!("{first}{rest}"));
    firsts.chain(forms(last).into_iter().map(|last| format!("{before}{last}"))).filter(|key| !key.is_empty()).collect()
}

/// What is left of a name without the words that narrow it: "revenue" of "net revenue", "工资" of "平均工资".
fn endings(name: &str) -> Vec<String> {
    let tokens = tokenize(name);
    let is_linked = tokens.iter().any(|token| {
        WORDS
            .cues
            .get(&token.text)
            .iter()
            .any(|sense| matches!(sense, Sense::Cue(cue) if cue.is_preposition() || *cue == Cue::Per))
    });
    let endings = (1..tokens.len()).filter(|_| !is_linked).map(|start| &name[tokens[start].span.start..]);
    endings.filter(|ending| ending.chars().count() > 1 && !WORDS.is_past(ending)).map(String::from).collect()
}

pub fn counts_rows_of(metric: &Metric, table: &str) -> bool {
    metric.table.as_ref().is_some_and(|own| same_name(&unquote(own), table))
        && metric.sql.as_ref().is_some_and(|sql| sql.replace(' ', "").eq_ignore_ascii_case("count(*)"))
}
