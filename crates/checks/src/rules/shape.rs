//! Shape: joins follow the declared relationships, and the SQL has none of the slips that silently lose rows.

use tieout_catalog::{DateRange, say};
use tieout_protocol::{Check, CheckName};

use super::{Review, outcome};
use crate::query::{Field, Hazard};
use crate::relations::Link;

impl Review<'_> {
    pub fn shape(&self) -> Check {
        let mut faults: Vec<String> = self.query.joins.iter().filter_map(|(a, b)| self.stray_join(a, b)).collect();
        faults.extend(self.query.hazards.iter().filter_map(|hazard| self.explain(hazard)));
        let all_clear = if self.query.joins.is_empty() || self.defined.relations.links.is_empty() {
            say!(
                self.language,
                "No rows are lost by a slip in how the query is written.",
                "没有因查询写法疏漏而丢失记录。"
            )
        } else {
            say!(
                self.language,
                "Tables are joined as declared, and no rows are lost by a slip.",
                "各表按声明的关系连接，也没有因写法疏漏而丢失记录。"
            )
        };
        outcome(CheckName::Shape, faults, all_clear)
    }

    fn stray_join(&self, a: &Field, b: &Field) -> Option<String> {
        let relations = &self.defined.relations;
        let is_between = |(x, y): &&(Field, Field)| [(x.scan, y.scan), (y.scan, x.scan)].contains(&(a.scan, b.scan));
        let alongside: Vec<&(Field, Field)> = self.query.joins.iter().filter(is_between).collect();
        if let Some(link) = relations.link(a, b).or(relations.link(b, a)) {
            let is_used = |other: &&Link| alongside.iter().any(|(x, y)| other.child.is(x) || other.child.is(y));
            let missing = relations
                .links
                .iter()
                .filter(|other| other.relationship == link.relationship)
                .find(|other| !is_used(other))?;
            let (first, second, column) = (&a.table, &b.table, &missing.child.column);
            return Some(say!(
                self.language,
                "The query pairs {first} with {second} without matching {column}, so it pairs rows that do not belong together.",
                "查询连接 {first} 和 {second} 时没有匹配 {column}，会把不相干的记录配在一起。"
            ));
        }
        let is_sound = !relations.knows(&a.table)
            || !relations.knows(&b.table)
            || relations.referent(a) == relations.referent(b)
            || a.data_type.is_temporal() && b.data_type.is_temporal()
            || alongside.iter().any(|(x, y)| relations.is_declared(x, y)) && self.names_column(a);
        let (first, second) = (format!("{}.{}", a.table, a.column), format!("{}.{}", b.table, b.column));
        (!is_sound).then(|| {
            say!(
                self.language,
                "The query pairs rows where {first} equals {second}, but no declared relationship links those two.",
                "查询按 {first} 等于 {second} 来连接记录，但定义中没有这两列之间的关系。"
            )
        })
    }

    fn explain(&self, hazard: &Hazard) -> Option<String> {
        Some(match hazard {
            Hazard::LostDay(field, day) => {
                let (column, day) =
                    (self.say.column(field), DateRange { first: Some(*day), last: Some(*day) }.in_words(self.language));
                say!(
                    self.language,
                    "{column} has a time of day, and the query stops at the midnight that starts {day}, so that day is lost. It should run until the next day begins.",
                    "{column}带有时刻，而查询止于{day}的零点，漏掉了这一天。应当一直算到次日零点之前。"
                )
            }
            Hazard::UndoneOuterJoin(field) => {
                // Dropping rows that have no parent is what a condition on the parent is for.
                let relations = &self.defined.relations;
                let mut pairs = self.query.joins.iter().flat_map(|(a, b)| [(a, b), (b, a)]);
                let is_lookup = pairs.any(|(child, parent)| {
                    parent.scan == field.scan
                        && child.scan < parent.scan
                        && (relations.link(child, parent).is_some()
                            || relations.links.is_empty() && !self.counts_or_sums(field.scan))
                });
                let (table, column) = (&field.table, self.say.column(field));
                (!is_lookup).then_some(())?;
                say!(
                    self.language,
                    "The query sets out to keep rows that have nothing in {table}, but its condition on {column} drops them again. The condition belongs in the join.",
                    "查询本想保留在 {table} 中没有对应记录的行，但对{column}的条件又把它们去掉了。该条件应写在连接中。"
                )
            }
            Hazard::CountedUnmatched(table) => say!(
                self.language,
                "The query counts 1 for a row that has nothing in {table}. It should count a column of {table}.",
                "在 {table} 中没有对应记录的行被计为 1。应当对 {table} 的某一列计数。"
            ),
            Hazard::Unjoined(a, b) => {
                let (first, second) = (&self.query.scans[*a].table, &self.query.scans[*b].table);
                (self.defined.relations.knows(first) && self.defined.relations.knows(second)).then_some(())?;
                say!(
                    self.language,
                    "The query pairs every row of {first} with every row of {second}.",
                    "查询把 {first} 的每一行与 {second} 的每一行都配在了一起。"
                )
            }
        })
    }

    fn counts_or_sums(&self, scan: usize) -> bool {
        self.query
            .measures
            .iter()
            .flat_map(|measure| &measure.arguments)
            .any(|argument| argument.fields().any(|field| field.scan == scan))
    }
}
