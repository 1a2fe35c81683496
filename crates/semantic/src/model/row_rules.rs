//! The rules about which rows count, and which of them a sum takes off.

use tieout_types::definitions::{RowRule, lists};
use tieout_types::names::{split_column, unquote};
use tieout_types::{Table, same_name};

use super::{JoinPath, Model, goes_down};

#[derive(Clone, PartialEq)]
pub struct BoundRule<'a> {
    pub table: &'a Table,
    /// As the definitions write the table's name.
    pub table_key: &'a str,
    pub name: &'a str,
    pub rule: &'a RowRule,
    pub subtracts: bool,
    /// To its table, from that of the figure.
    pub route: JoinPath,
}

impl<'a> Model<'a> {
    /// Every rule that is written for the table.
    pub fn rules_of(&self, table: &'a Table) -> Vec<BoundRule<'a>> {
        let mut tables = self.definitions.tables.iter().flatten();
        let Some((table_key, own)) = tables.find(|(key, _)| same_name(&unquote(key), &table.name)) else {
            return Vec::new();
        };
        let rules = [(&own.leave_out, false), (&own.subtract, true)].into_iter().flat_map(|(rules, subtracts)| {
            rules.iter().map(move |(name, rule)| BoundRule {
                table,
                table_key,
                name,
                rule,
                subtracts,
                route: Vec::new(),
            })
        });
        rules.collect()
    }

    /// Those that hold for the table's rows under a figure of these columns, its ancestors' rules too.
    pub fn rules_for(&self, table: &'a Table, columns: &[(&Table, &str)], is_count: bool) -> Vec<BoundRule<'a>> {
        let bind = |rule: BoundRule<'a>| {
            let is_read = |written: &String| {
                let (owner, column) = split_column(written);
                let is_owner = |table: &Table| same_name(owner.as_deref().unwrap_or(&rule.table.name), &table.name);
                column == "*" && is_count && is_owner(table)
                    || columns.iter().any(|(table, own)| is_owner(table) && same_name(own, &column))
            };
            let holds = rule.rule.of.is_empty() && rule.table.name == table.name || rule.rule.of.iter().any(is_read);
            if !holds {
                return None;
            }
            let route = self.route(&table.name, &rule.table.name, &[]).ok()?.filter(|route| !goes_down(route))?;
            Some(BoundRule { route, ..rule })
        };
        self.schema.tables.iter().flat_map(|owner| self.rules_of(owner)).filter_map(bind).collect()
    }

    /// Whether asking for rows by this column of the rule's table, or splitting by it, lifts the rule.
    pub fn lifts(&self, rule: &BoundRule<'a>, column: &str, is_filter: bool) -> bool {
        let is_in_condition = || self.columns_in(rule.table, &rule.rule.condition).iter().any(|own| own.name == column);
        lists(&rule.rule.unless_by, column) || is_filter && is_in_condition()
    }
}
