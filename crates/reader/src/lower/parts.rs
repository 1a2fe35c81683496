//! Sorts the parts of the tree by what they are.

use std::rc::Rc;

use tieout_language::{Node, Referent, Sense};
use tieout_types::plan::{CalendarPart, Expression};
use tieout_types::profile::ColumnRole;
use tieout_types::{DataType, Grain, message};

use super::figures::Figure;
use super::{Lowered, Question, Stuck, stuck};

/// A name or a unit of time, as something to group by.
#[derive(Clone)]
pub struct Key<'a> {
    pub node: &'a Node,
    pub referent: Option<Rc<Referent>>,
    /// The word that made it a group: `by`, `each`, `per` or `every`.
    pub marker: Option<&'a Node>,
    /// It follows "which", "list" or a rank.
    pub is_asked: bool,
}

impl Key<'_> {
    pub fn is_marked(&self, class: &str) -> bool {
        self.marker.is_some_and(|marker| marker.is(class))
    }

    pub fn is_time(&self) -> bool {
        self.node.is_any(&["unit", "every"]) || self.node.rule == "on"
    }

    pub fn is_like(&self, other: &Self) -> bool {
        match (&self.referent, &other.referent) {
            (Some(own), Some(others)) => own.name == others.name && self.node.rule == other.node.rule,
            (None, None) => grain_of(self.node).is_some() && grain_of(self.node) == grain_of(other.node),
            _ => false,
        }
    }
}

#[derive(Clone)]
pub struct Rank<'a> {
    pub node: &'a Node,
    pub descending: bool,
    pub count: Option<u32>,
    pub is_nth: bool,
    /// It only puts in order, and leaves nothing out.
    pub is_sort: bool,
    pub by: Option<Figure<'a>>,
    /// The plural after "most", which is counted if something else is ranked.
    pub most: Option<Key<'a>>,
}

pub fn grain_of(node: &Node) -> Option<Grain> {
    Grain::ALL.into_iter().find(|grain| node.is(grain.name()))
}

impl<'a> Question<'a> {
    pub(super) fn gather(&mut self) -> Lowered<()> {
        let parts = &self.tree.parts;
        if let Some(last) =
            self.phrases.last().filter(|_| self.tree.tail.iter().any(|it| matches!(*it, "and" | "article")))
        {
            let is_cut_short =
                self.tree.tail.iter().rfind(|it| matches!(**it, "and" | "article" | "idle" | "have" | "be"));
            if is_cut_short.is_some_and(|it| matches!(*it, "and" | "article")) && !self.says("unknown") {
                return Err(Stuck::At(last.tokens.clone()));
            }
        }
        let mut count = None;
        for (at, node) in parts.iter().enumerate() {
            for modifier in node.all().into_iter().flat_map(|part| &part.modifiers) {
                self.modifier(modifier, node)?;
            }
            let is_between = |it: &&Node| it.is_any(&["test", "period", "flag", "number", "days"]);
            let before = parts[..at].iter().rfind(|it| !is_between(it));
            let next = parts.get(at + 1);
            match node.classes[0] {
                "number"
                    if count.is_none()
                        && next.is_some_and(|it| it.is_any(&["noun", "extreme", "label", "thing", "unit"]))
                        || count.is_none() && at > 0 && parts[at - 1].is_any(&["extreme", "first"]) =>
                {
                    count = Some(node);
                }
                "figure" | "measure" | "count" => self.gather_figures(node, parts[..at].last())?,
                "label" | "thing" | "key" => self.gather_noun(node, before, parts[..at].last())?,
                "date" if !node.is("happened") => self.gather_noun(node, before, parts[..at].last())?,
                "flag"
                    if before.is_some_and(|it| it.is("which") && node.lead.is_empty())
                        && next.is_none_or(|it| !it.is("entity")) =>
                {
                    self.gather_noun(node, before, None)?;
                }
                "group" => self.gather_group(node)?,
                "test" | "value" | "flag" | "date" | "limit" => self.gather_test(node, parts[..at].last(), false)?,
                "period" => self.gather_period(node, parts[..at].last())?,
                _ if node.is("days") => self.gather_test(node, None, false)?,
                _ if node.is("unit") => self.gather_noun(node, before, parts[..at].last())?,
                _ if node.is_any(&["extreme", "sorted"]) => self.gather_rank(node, next)?,
                // "By truck" and "by 5%" group nothing.
                _ if node.is("by") && next.is_some_and(|it| it.is_any(&["value", "share"])) => {}
                _ if node.is("each") && next.is_none_or(|it| it.is_any(&["share", "value"]) || !it.lead.is_empty()) => {
                    self.cues.push(node)
                }
                _ => self.cues.push(node),
            }
        }
        self.gather_count(count)
    }

    fn modifier(&mut self, node: &'a Node, head: &'a Node) -> Lowered<()> {
        match node.classes[0] {
            _ if node.is("every") => {
                self.groups.push(Key { node, referent: None, marker: Some(node), is_asked: false })
            }
            "period" => self.gather_period(node, None)?,
            "test" | "value" | "flag" | "date" => self.gather_test(node, Some(head), true)?,
            _ if node.is_any(&["on_average", "merged"]) => self.cues.push(node),
            _ if node.is("entity") => self.idle.push(node.tokens.clone()),
            _ if node.is("money") => {
                let codes = [
                    ("dollar", ["USD", "CAD", "AUD", "NZD", "SGD", "HKD"].as_slice()),
                    ("euro", &["EUR"]),
                    ("pound", &["GBP"]),
                ];
                let currency = self.catalog.definitions.currency.as_deref();
                if codes.iter().any(|(class, codes)| node.is(class) && currency.is_some_and(|it| !codes.contains(&it)))
                {
                    return stuck(node);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn gather_period(&mut self, node: &'a Node, before: Option<&Node>) -> Lowered<()> {
        let Some(Sense::Period(period)) = node.sense() else { return stuck(node) };
        // "From 3 March" may be that day or since then, and "to March" is no period on its own.
        let is_day = matches!(period, tieout_types::Period::Part(tieout_types::period::Part::Day { .. }, _));
        if node.follows(&["from"]) && is_day && self.assume(2) == 1 {
            self.periods.push((tieout_types::Period::Since(period.clone().into()), node));
            return Ok(());
        }
        let is_compared = self.says("compare") || !self.periods.is_empty();
        if node.follows(&["to"]) && !is_compared
            || before.is_some_and(|it| it.is("group") && it.has("yearly") && node.lead.is_empty())
        {
            return stuck(node);
        }
        self.periods.push((period.clone(), node));
        Ok(())
    }

    fn gather_figures(&mut self, node: &'a Node, before: Option<&'a Node>) -> Lowered<()> {
        // "What items do we sell" asks for no units sold.
        if before.is_some_and(|it| it.is("which"))
            && node.lead.is_empty()
            && node.tokens.len() > 2
            && self.written(node).contains(" do ")
        {
            return stuck(node);
        }
        let is_next_to = |it: &&Node| !node.follows(&["and", "comma"]) && it.is_any(&["extreme", "sorted"]);
        let ranks = before.filter(is_next_to).is_some() && self.rank.as_ref().is_some_and(|rank| rank.by.is_none());
        // In "average age and salary" the salary is an average too.
        let shared = self.figures.last().filter(|last| {
            before.is_some_and(|it| it.tokens == last.node.tokens)
                && node.follows(&["and", "comma"])
                && node.is("figure")
        });
        let shared = shared
            .and_then(|last| last.statistic)
            .filter(|_| node.referent().is_some_and(|it| it.metric.is_none() || self.catalog.drafted));
        for mut figure in self.figures_of(node)? {
            if let Some(statistic) = shared
                .filter(|it| figure.row.is_some() && (figure.adds_up || *it != tieout_types::plan::Statistic::Sum))
            {
                figure = self.with_statistic(figure, statistic)?;
            }
            if ranks && let Some(rank) = self.rank.as_mut() {
                rank.by = Some(figure.clone());
            }
            self.figures.push(figure);
        }
        Ok(())
    }

    fn gather_noun(&mut self, node: &'a Node, before: Option<&'a Node>, just_before: Option<&'a Node>) -> Lowered<()> {
        let is_near =
            !node.follows(&["with", "from", "to"]) && (!node.follows(&["preposition"]) || node.follows(&["of"]));
        let is_asked = node.is("asking")
            || is_near
                && before.is_some_and(|it| it.is_any(&["which", "list", "extreme", "sorted", "first"]))
                && !(before.is_some_and(|it| it.is("which")) && node.follows(&["verb", "have", "aux"]));
        let key = Key { node, referent: node.referent().cloned(), marker: None, is_asked };
        let counts = |it: &Node| {
            it.is("extreme") && (it.is("many") || it.classes.len() == 2 || it.is("sizing") && node.is("event"))
        };
        let is_counted = node.is("entity") || node.is("plural") && node.is("label");
        match &mut self.rank {
            Some(rank)
                if just_before.is_some_and(counts)
                    && is_counted
                    && is_near
                    && rank.by.is_none()
                    && !rank.node.is("sizing") =>
            {
                rank.most = Some(key)
            }
            _ => self.nouns.push(key),
        }
        Ok(())
    }

    fn gather_group(&mut self, node: &'a Node) -> Lowered<()> {
        let mut marker = None;
        let mut queue: Vec<&'a Node> = node.children.iter().rev().collect();
        while let Some(child) = queue.pop() {
            if child.is("group") && !child.children.is_empty() {
                queue.extend(child.children.iter().rev());
            } else if child.is_any(&["by", "each", "per", "wise", "effect_of", "affects"]) {
                marker = marker.filter(|_| !child.is("each")).or(Some(child));
                self.cues.extend(child.is_any(&["effect_of", "affects"]).then_some(child));
                if child.is("sorted") && self.rank.is_none() {
                    self.gather_rank(child, None)?;
                }
            } else if child
                .is_any(&["label", "thing", "figure", "measure", "count", "date", "flag", "unit", "key", "every"])
            {
                let marker = marker.or(Some(child).filter(|it| it.is("every"))).or(node.child("wise"));
                self.groups.push(Key { node: child, referent: child.referent().cloned(), marker, is_asked: false });
            }
        }
        Ok(())
    }

    fn gather_rank(&mut self, node: &'a Node, next: Option<&Node>) -> Lowered<()> {
        let is_sort = node.is("sorted");
        let descending = !node.is("low");
        match &mut self.rank {
            None => {
                self.rank = Some(Rank { node, descending, count: None, is_nth: false, is_sort, by: None, most: None })
            }
            Some(rank) if is_sort => {
                if node.is("direction") && !rank.is_sort && rank.descending != descending {
                    return stuck(node);
                }
                rank.descending = if node.is("direction") { descending } else { rank.descending };
            }
            // In "top 5 by lowest price" the second word says which end.
            Some(rank)
                if rank.is_sort
                    || rank.node.is("placed") && rank.by.is_none()
                    || rank.descending == descending
                        && rank.by.is_none()
                        && rank.most.is_none()
                        && rank.node.is_any(&["judging", "sizing", "selling"]) =>
            {
                if !node.is("placed") || rank.is_sort {
                    (rank.node, rank.descending) = (node, descending);
                }
                rank.is_sort = false;
            }
            Some(_) if node.is("placed") && next.is_some_and(|it| it.is("number")) && descending => {}
            Some(rank) if node.is("placed") && rank.descending == descending => {}
            Some(_) => return stuck(node),
        }
        Ok(())
    }

    fn gather_count(&mut self, count: Option<&'a Node>) -> Lowered<()> {
        let (first, ordinal) = (self.take("first"), self.take("ordinal"));
        if let (None, Some(node)) = (&self.rank, first) {
            return stuck(node);
        }
        let Some(node) = count.or(ordinal) else { return Ok(()) };
        let named = [("second", 2.0), ("third", 3.0)].into_iter().find(|(class, _)| node.is(class)).map(|it| it.1);
        let number = node.number().or(named).filter(|it| it.fract() == 0.0 && (1.0..1e6).contains(it));
        match (&mut self.rank, number) {
            (Some(rank), Some(number)) if node.rule != "percent" && (count.is_none() || ordinal.is_none()) => {
                (rank.count, rank.is_nth, rank.is_sort) = (Some(number as u32), ordinal.is_some(), false);
                Ok(())
            }
            // "China and Japan, those two countries"
            (None, Some(number))
                if self.tests.iter().any(|it| {
                    crate::draft::picked(&it.condition).is_some_and(|it| it.1.len() as f64 == number && number > 1.0)
                }) =>
            {
                Ok(())
            }
            _ => stuck(node),
        }
    }

    /// What the key is on a row. A thing whose names may repeat brings its id too.
    pub(super) fn key_values(&mut self, key: &Key<'a>) -> Lowered<Vec<Expression>> {
        let node = key.node;
        if key.is_time() {
            return Ok(vec![self.time_key(node)?]);
        }
        let Some(referent) = key.referent.clone() else { return stuck(node) };
        let Some(value) = referent.value.clone().filter(|it| !matches!(it, Expression::Metric(_))) else {
            return stuck(node);
        };
        if node.is("thing") {
            if node.is("event") && self.subjects.iter().all(|it| !it.is_like(key)) {
                return stuck(node);
            }
            let id = referent.key.clone().filter(|id| *id != value && matches!(value, Expression::Column(_)));
            return Ok([value].into_iter().chain(id).collect());
        }
        if node.is("date") {
            return Ok(vec![Expression::Bucket {
                of: self.date_of(&referent).into(),
                grain: Grain::Day,
                fiscal: false,
            }]);
        }
        let figure = if node.rule == "bands" {
            &node.children[node.children.iter().position(|it| it.is("figure")).unwrap_or(0)]
        } else {
            node
        };
        if !figure.is("figure") {
            return if node.is_any(&["measure", "count"]) { stuck(node) } else { Ok(vec![value]) };
        }
        let Some(value) = self.figures_of(figure)?.remove(0).row else { return stuck(node) };
        if let Some(edges) = self.take("edges") {
            return Ok(vec![Expression::Bands(value.into(), self.edges(edges)?)]);
        }
        if let Some(width) = node.child("number").and_then(Node::number) {
            return Ok(vec![Expression::Bins(value.into(), width)]);
        }
        let is_whole = referent.data_type != Some(DataType::Number);
        let is_few = referent.role == ColumnRole::Score
            || (1..=24).contains(&referent.distinct)
            || is_whole && (1..=100).contains(&referent.distinct) && node.rule != "bands";
        if is_few || referent.distinct == 0 && node.rule != "bands" {
            if node.rule == "bands" {
                self.assume(1);
            }
            return Ok(vec![value]);
        }
        let widths: &[f64] =
            if referent.role == ColumnRole::Amount { &[1e2, 1e3, 1e4, 5e4] } else { &[10.0, 5.0, 1e2, 1e4] };
        let mut options: Vec<_> = widths.iter().map(|width| Expression::Bins(value.clone().into(), *width)).collect();
        options.insert(1, value);
        Ok(vec![options.swap_remove(self.ask(options.len(), message!("reader.which_bands", of = referent.label())))])
    }

    fn time_key(&mut self, node: &'a Node) -> Lowered<Expression> {
        let unit = node.child("unit").unwrap_or(node);
        let date = node.child("date").and_then(Node::referent).map_or_else(|| self.date(), |it| self.date_of(it));
        let clock = self.context.vocabulary.referents.iter().find(|it| it.role == ColumnRole::TimeOfDay);
        let part = |part| Expression::Part(part, date.clone().into());
        Ok(match grain_of(unit) {
            Some(grain) => Expression::Bucket { of: date.into(), grain, fiscal: unit.has("fiscal") },
            None if unit.is("hour") => {
                if self.context.chart.key(&unit.tokens).starts_with("time") {
                    self.assume(1);
                }
                let clock = clock.filter(|_| node.rule != "on").and_then(|it| it.value.clone());
                Expression::Part(CalendarPart::Hour, clock.unwrap_or(date).into())
            }
            None if unit.is("weekday") => part(CalendarPart::Weekday),
            None if unit.is("day_of_month") => part(CalendarPart::DayOfMonth),
            None if unit.is("month_of_year") => part(CalendarPart::MonthOfYear),
            None => return stuck(node),
        })
    }
}
