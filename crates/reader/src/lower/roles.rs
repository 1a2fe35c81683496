//! Settles what each name is for: to be measured, grouped by, ranked or listed, or only to say what the rows are.

use tieout_language::ReferentKind;
use tieout_types::message;
use tieout_types::plan::{Bound, Expression, OrderKey, Statistic, WindowKind};
use tieout_types::profile::ColumnRole;

use super::figures::Figure;
use super::parts::{Key, Rank};
use super::{Lowered, Question, Stuck, stuck};

impl<'a> Question<'a> {
    pub(super) fn settle_roles(&mut self) -> Lowered<()> {
        self.is_follow_up = self.reads_as_follow_up();
        self.join_values()?;
        self.settle_comparatives();
        self.settle_groups()?;
        self.settle_versus()?;
        self.settle_most()?;
        self.settle_nouns()?;
        self.settle_figures()?;
        self.settle_both_ends()?;
        self.settle_rank()?;
        self.settle_per()
    }

    /// "Which is higher" and "high salary" put in order, and "who" and "when" name what.
    fn settle_comparatives(&mut self) {
        let is_level = self
            .figures
            .iter()
            .any(|it| it.referent.as_ref().is_some_and(|it| it.role == ColumnRole::Level && it.metric.is_some()));
        if let Some(latest) = self.rank.take_if(|rank| is_level && rank.node.is("dated") && rank.descending) {
            self.cues.push(latest.node);
        }
        let is_of_periods = self.periods.len() > 1;
        if let Some(node) = self.take("more").or_else(|| self.take("less")).or_else(|| self.take("degree")) {
            if is_of_periods {
                return self.cues.push(node);
            }
            let by = self.figures.iter().find(|it| it.node.tokens.start == node.tokens.end).cloned();
            if self.rank.as_ref().is_none_or(|rank| rank.node.is("placed")) {
                let (count, is_sort) = self.rank.as_ref().map_or((None, true), |rank| (rank.count, false));
                let descending = node.is_any(&["more", "high"]);
                self.rank = Some(Rank { node, descending, count, is_nth: false, is_sort, by, most: None });
                if node.is("degree") && count.is_none() {
                    let question = message!("reader.no_bound_said", words = self.written(node));
                    self.fork(1, (!self.catalog.drafted || self.figures.len() > 1).then_some(question));
                }
            } else {
                self.cues.push(node);
            }
        }
    }

    /// After "by", a figure is what to rank by or what to group by. After "per", it is what to divide by.
    fn settle_groups(&mut self) -> Lowered<()> {
        for key in std::mem::take(&mut self.groups) {
            let is_figure = key.node.is_any(&["figure", "measure", "count"]);
            let is_events = key.node.is("event") && key.node.is("plural") && key.is_marked("by");
            // "Requested by applicants" says whose the rows are.
            if key.node.is("thing")
                && key.node.is("plural")
                && key.is_marked("by")
                && self.catalog.schema.tables.len() == 1
                && self.rank.is_none()
                && !self.figures.is_empty()
            {
                self.idle.push(key.node.tokens.clone());
                continue;
            }
            if !is_figure && !is_events {
                self.groups.push(key);
                continue;
            }
            let figure = self.figures_of(key.node)?.remove(0);
            let is_unranked = self
                .rank
                .as_ref()
                .is_some_and(|rank| rank.by.is_none() && rank.most.is_none() && !rank.node.is("often"));
            let has_noun = self
                .nouns
                .iter()
                .any(|it| !it.node.is("thing") || it.referent.as_ref().is_some_and(|it| it.value.is_some()));
            let can_group =
                key.node.is("figure") && figure.row.as_ref().is_some_and(|it| !matches!(it, Expression::Metric(_)));
            let is_large = figure.adds_up
                && self.figures.is_empty()
                && has_noun
                && figure.referent.as_ref().is_none_or(|it| it.role == ColumnRole::Amount || it.metric.is_some());
            if key.is_marked("per") && (figure.adds_up || !can_group) {
                let Some(top) = self.figures.pop() else { return stuck(key.node) };
                let measure = self.quotient(top.base.as_ref().unwrap_or(&top.measure), &figure.measure);
                self.figures.push(Figure {
                    measure,
                    row: None,
                    adds_up: false,
                    base: None,
                    statistic: None,
                    counted: None,
                    ..top
                });
            } else if key.is_marked("by") && (is_unranked || !can_group || is_large) {
                let rank = self.rank.get_or_insert(Rank {
                    node: key.node,
                    descending: true,
                    count: None,
                    is_nth: false,
                    is_sort: true,
                    by: None,
                    most: None,
                });
                if rank.by.as_ref().is_some_and(|by| by.measure != figure.measure && !by.is_bare()) {
                    return stuck(key.node);
                }
                let said = rank.by.replace(figure.clone());
                self.figures.retain(|it| said.as_ref().is_none_or(|said| said.node.tokens != it.node.tokens));
                let place = if self.figures.iter().any(|it| it.measure == figure.measure) {
                    None
                } else {
                    Some(self.figures.iter().take_while(|it| it.node.tokens.start < key.node.tokens.start).count())
                };
                self.figures.splice(place.unwrap_or(0)..place.unwrap_or(0), place.map(|_| figure));
            } else {
                self.groups.push(key);
            }
        }
        Ok(())
    }

    /// "Children vs charges" sets the second against each value of the first.
    fn settle_versus(&mut self) -> Lowered<()> {
        let [first, second] = self.figures.as_slice() else { return Ok(()) };
        let is_alone =
            self.groups.is_empty() && self.nouns.is_empty() && self.periods.is_empty() && self.rank.is_none();
        if is_alone && first.node.is("score") && second.is_bare() && self.cue("compare").is_some() {
            self.assume(1);
            let first = self.figures.remove(0);
            self.groups.push(Key { node: first.node, referent: first.referent, marker: None, is_asked: false });
            self.figures[0] = self.with_statistic(self.figures[0].clone(), Statistic::Average)?;
        }
        Ok(())
    }

    /// In "the city with the most customers" they are counted. In "the most customers by city" too.
    fn settle_most(&mut self) -> Lowered<()> {
        let Some(key) = self.rank.as_mut().and_then(|rank| rank.most.take()) else { return Ok(()) };
        let has_other = self.nouns.iter().chain(&self.groups).any(|it| !it.is_like(&key)) || self.cue("who").is_some();
        let is_unmeasured = self.rank.as_ref().is_some_and(|rank| rank.by.is_none());
        match key.referent.clone().filter(|_| has_other && is_unmeasured) {
            Some(referent) => {
                let is_sold = referent.is_sort("goods")
                    && self.says("sell")
                    && !self.context.vocabulary.figures_for("pieces").is_empty();
                let figure =
                    if is_sold { self.main_figure("pieces", key.node)? } else { self.count(&referent, key.node)? };
                self.figures.push(figure.clone());
                self.rank.iter_mut().for_each(|rank| rank.by = Some(figure.clone()));
            }
            None => self.nouns.push(Key { is_asked: true, ..key }),
        }
        Ok(())
    }

    fn settle_nouns(&mut self) -> Lowered<()> {
        let nouns = std::mem::take(&mut self.nouns);
        let first_figure = self
            .figures
            .iter()
            .map(|it| it.node)
            .chain(self.limits.iter().map(|it| it.node))
            .map(|it| it.tokens.start)
            .min();
        let has_asked = nouns.iter().any(|it| it.is_asked);
        let is_grouped = |groups: &[Key], key: &Key| groups.iter().any(|it| it.is_like(key));
        for (at, key) in nouns.iter().cloned().enumerate() {
            let node = key.node;
            let is_first = first_figure.is_none_or(|first| node.tokens.start < first);
            let is_joined = node.follows(&["and", "comma", "or"]) && !node.follows(&["preposition"]);
            let is_after_subject = self.subjects.last().is_some_and(|last| {
                at > 0
                    && nouns[at - 1].is_like(last)
                    && (is_joined || node.lead.is_empty())
                    && !node.is("thing")
                    && !(node.is("entity") && node.is("plural"))
            });
            let next =
                self.tree.parts.iter().find(|it| it.tokens.start >= node.tokens.end && !it.is_any(&["test", "period"]));
            let joins_figure = is_joined && !is_first
                || next.is_some_and(|it| {
                    it.is_any(&["figure", "measure", "count"])
                        && it.follows(&["and", "comma"])
                        && !it.follows(&["owning"])
                });
            let is_counted = self
                .figures
                .iter()
                .any(|it| it.counted.as_ref().zip(key.referent.as_ref()).is_some_and(|(a, b)| a.name == b.name));
            let is_tested = self
                .tests
                .iter()
                .any(|it| it.referent.as_ref().zip(key.referent.as_ref()).is_some_and(|(a, b)| a.value == b.value));
            if node.follows(&["or"]) && !is_first {
                return stuck(node);
            } else if self.subjects.iter().any(|it| it.is_like(&key)) || is_counted && !key.is_asked {
                self.idle.push(node.tokens.clone());
            } else if is_grouped(&self.groups, &key) {
                if key.is_asked && self.rank.is_some() {
                    self.groups.retain(|it| !it.is_like(&key));
                    self.subjects.push(key);
                }
            } else if node.is("event") && joins_figure && !key.is_asked
                || node.is("entity") && node.is("plural") && is_joined && !is_first && !has_asked
            {
                let referent = key.referent.clone().ok_or(Stuck::Empty)?;
                let place = self.figures.iter().take_while(|it| it.node.tokens.start < node.tokens.start).count();
                self.figures.insert(place, self.count(&referent, node)?);
            } else if key.is_asked
                && !(node.is("entity") && self.subjects.iter().any(|it| !it.node.is("entity")))
                && (!node.is("thing") || self.subjects.is_empty())
                || is_after_subject
            {
                self.subjects.push(key);
            } else if node.is("entity") {
                // What the rows are, unless it turns out to be what is listed or ranked.
                if self.thing.as_ref().is_some_and(|thing| {
                    !thing.node.is("event")
                        && node.is("event")
                        && self.figures.is_empty()
                        && self.limits.is_empty()
                        && self.rank.is_none()
                }) && !self.says("from")
                {
                    self.subjects.extend(self.thing.take());
                }
                match &self.thing {
                    None => self.thing = Some(key),
                    Some(_) => self.idle.push(node.tokens.clone()),
                }
            } else if is_tested && (!is_first || has_asked || first_figure.is_none() && (at > 0 || nouns.len() > 1)) {
                continue;
            } else if key.is_time() && node.follows(&["preposition"]) && !node.is("plural") && self.rank.is_none() {
                // "For the year" does not say which.
                return stuck(node);
            } else if is_first && !has_asked
                || self.rank.is_some() && !has_asked && self.subjects.is_empty()
                || first_figure.is_none()
                || is_joined
            {
                self.subjects.push(key);
            } else if node.is("plural") || node.is("key") || node.follows(&["to", "from"]) && self.says("compare") {
                if self
                    .cue("breakdown")
                    .or(self.cue("compare"))
                    .or(self.cue("separately"))
                    .or(self.cue("between"))
                    .is_none()
                    && !node.is("key")
                {
                    self.assume(1);
                }
                self.take("between");
                if self.says("all") && self.cue("separately").is_none() && self.rank.is_none() {
                    self.forks.pop();
                } else {
                    self.groups.push(key);
                }
            } else {
                return stuck(node);
            }
        }
        let owner = self
            .rank
            .as_ref()
            .and_then(|rank| rank.by.as_ref())
            .and_then(|by| by.node.all().into_iter().flat_map(|it| &it.modifiers).find(|it| it.is("entity")));
        let is_ranked = self.rank.is_some() && self.subjects.is_empty();
        let thing_first =
            self.thing.as_ref().filter(|it| first_figure.is_none_or(|first| it.node.tokens.start < first));
        let is_tested = thing_first.is_some()
            && !self.limits.is_empty()
            && self.figures.iter().all(|it| !it.is_count())
            && self.groups.is_empty()
            && self.cue("share").is_none()
            && (self.figures.is_empty() || !self.says("average"));
        let is_listed = thing_first.is_some_and(|it| {
            !it.node.is("event")
                && (self.says("owning")
                    || !it.node.is("thing")
                        && !self.figures.is_empty()
                        && self.groups.is_empty()
                        && !self.figures.iter().any(Figure::is_count)
                        && self.figures[0].adds_up)
        });
        let is_in_plural = self.thing.as_ref().is_some_and(|it| {
            thing_first.is_some()
                || it.node.lead.is_empty()
                || self.rank.as_ref().is_some_and(|rank| rank.count.is_some() || rank.is_sort)
        });
        let is_spread = self.thing.as_ref().is_some_and(|it| !it.node.is("event") && self.cue("separately").is_some());
        let is_after_bound = !self.limits.is_empty()
            && self.figures.is_empty()
            && self.groups.is_empty()
            && self.cue("share").is_none()
            && self.thing.as_ref().is_some_and(|it| it.node.follows(&["mark"]));
        let is_other = self.is_follow_up
            && self.figures.is_empty()
            && self.tests.is_empty()
            && self.thing.as_ref().is_some_and(|it| !it.node.is("event"));
        if self.subjects.is_empty()
            && (is_ranked && is_in_plural || is_tested || is_listed || is_spread || is_after_bound || is_other)
        {
            self.subjects.extend(self.thing.take());
        } else if let Some(node) = owner.filter(|it| {
            is_ranked
                && self.groups.is_empty()
                && (!it.is("event") || self.rank.as_ref().is_some_and(|rank| rank.count.is_some()))
        }) {
            self.subjects.push(Key { node, referent: node.referent().cloned(), marker: None, is_asked: true });
        }
        if let Some(who) = self.cue("who").filter(|it| {
            self.subjects.is_empty() && it.tokens.start == self.tree.parts[0].tokens.start && !self.is_follow_up
        }) {
            let referents = &self.context.vocabulary.referents;
            let names = referents.iter().filter(|it| {
                it.role == ColumnRole::Label && !it.is_unique && it.kind == ReferentKind::Label && self.catalog.drafted
            });
            let Some(person) =
                referents.iter().find(|it| it.is_sort("person")).or(names.max_by_key(|it| it.distinct)).cloned()
            else {
                return stuck(who);
            };
            self.assume(1);
            self.subjects.push(Key { node: who, referent: Some(person), marker: None, is_asked: true });
        }
        Ok(())
    }

    /// Two figures need a word that joins them, and the same groups.
    fn settle_figures(&mut self) -> Lowered<()> {
        let mut figures: Vec<Figure<'a>> = Vec::new();
        for figure in std::mem::take(&mut self.figures) {
            let is_same = |it: &&mut Figure| {
                it.measure == figure.measure
                    || it.row.is_some() && it.row == figure.row && (it.is_bare() || figure.is_bare())
            };
            if let Some(same) = figures.iter_mut().find(is_same) {
                if same.is_bare() && !figure.is_bare() {
                    *same = figure;
                }
                continue;
            }
            if let Some(last) = figures.last().filter(|last| last.node.tokens != figure.node.tokens) {
                let between = last.node.tokens.end..figure.node.tokens.start;
                let says = |classes: &[&str]| {
                    self.phrases.iter().any(|it| {
                        between.contains(&it.tokens.start) && classes.iter().any(|class| it.classes.contains(class))
                    })
                };
                let is_ranked = |it: &Figure| {
                    self.rank
                        .as_ref()
                        .and_then(|rank| rank.by.as_ref())
                        .is_some_and(|by| by.node.tokens == it.node.tokens)
                };
                let is_regrouped = self.groups.iter().any(|it| between.contains(&it.node.tokens.start))
                    && self.groups.iter().any(|it| it.node.tokens.start > figure.node.tokens.start);
                let is_joined = says(&["and", "comma", "compare", "owning"])
                    || says(&["with"]) && !self.subjects.is_empty()
                    || is_ranked(&figure) && !self.subjects.is_empty();
                // "Days to close for complaints": a count's name may only say what the rows are.
                let counts_all = self.context.vocabulary.thing(&last.table).is_some_and(|it| {
                    it.metric.is_some() && figure.referent.as_ref().is_some_and(|own| own.metric == it.metric)
                });
                if !is_joined
                    && counts_all
                    && figure.node.is("plural")
                    && figure.node.follows(&["preposition"])
                    && !figure.node.follows(&["bound"])
                {
                    continue;
                }
                if !is_joined || says(&["or"]) || is_regrouped {
                    return stuck(figure.node);
                }
                if says(&["compare"]) || self.periods.len() < 2 {
                    self.take("compare");
                }
            }
            figures.push(figure);
        }
        self.figures = figures;
        if self.says("merged") && self.figures.len() > 1 {
            return stuck(self.figures[1].node);
        }
        let is_typical = self.take("on_average").is_some();
        let is_effect = self.take("effect_of").or(self.take("affects")).is_some();
        if is_effect {
            self.assume(1);
        }
        if is_typical || is_effect {
            if self.figures.is_empty() && is_typical {
                let rows = self.rows()?;
                self.figures.push(self.count(&rows, &self.tree.parts[0])?);
            }
            for at in 0..self.figures.len() {
                if self.figures[at].statistic.is_none() {
                    self.figures[at] = self.with_statistic(self.figures[at].clone(), Statistic::Average)?;
                }
            }
        }
        if let Some(by) = self.rank.as_mut().and_then(|rank| rank.by.as_mut())
            && let Some(same) =
                self.figures.iter().find(|it| it.node.tokens == by.node.tokens || by.is_bare() && it.row == by.row)
        {
            *by = same.clone();
        }
        Ok(())
    }

    /// "Which city has the highest and the lowest sales" picks two cities, and not two sales of each.
    fn settle_both_ends(&mut self) -> Lowered<()> {
        let is_end = |it: &Figure| matches!(it.statistic, Some(Statistic::Max | Statistic::Min));
        let [first, _] = self.figures.as_slice() else { return Ok(()) };
        let (node, operand) = (first.node, first.node.children.last());
        let Some(operand) = operand.filter(|_| self.figures.iter().all(is_end) && !self.subjects.is_empty()) else {
            return Ok(());
        };
        if !self.groups.is_empty() || self.rank.is_some() {
            return stuck(node);
        }
        let figure = self.figures_of(operand)?.remove(0);
        let is_at_end = |descending| {
            let order = vec![OrderKey { by: figure.measure.clone(), descending }];
            let place = Expression::Window { kind: WindowKind::Rank, of: None, per: Vec::new(), order };
            Expression::Is(place.into(), Bound::Exactly, Expression::Number(1.0).into())
        };
        self.draft.thresholds.push(Expression::Any(vec![is_at_end(true), is_at_end(false)]));
        self.figures = vec![Figure { row: None, ..figure }];
        Ok(())
    }

    /// Finds what a rank goes by where no figure follows its word.
    fn settle_rank(&mut self) -> Lowered<()> {
        let Some(mut rank) = self.rank.take() else { return Ok(()) };
        let node = rank.node;
        let vocabulary = self.context.vocabulary;
        let by_class = |test: &dyn Fn(&tieout_language::Referent) -> bool| {
            vocabulary.referents.iter().find(|it| it.kind == ReferentKind::Figure && test(it))
        };
        let is_implied = node.is_any(&["often", "aged", "dated"]);
        let ranked = self.subjects.first().and_then(|it| it.referent.clone());
        let rank_by = ranked.as_ref().and_then(|it| match &it.value {
            Some(Expression::Dimension(name)) => {
                vocabulary.named(self.catalog.definitions.dimension(name)?.1.rank_by.as_ref()?)
            }
            _ => None,
        });
        let limited = self.limits.iter().find_map(|it| it.figure.clone());
        let has_pieces = !vocabulary.figures_for("pieces").is_empty();
        let is_flagged = self.tests.iter().position(|it| {
            !node.is("placed") && it.node.tokens.start == node.tokens.end && it.node.is_any(&["flag", "happened"])
                || it.head.is_none() && it.node.tokens.start == node.tokens.end && !node.is("placed")
        });
        let by = if rank.by.is_some() && !node.is("dated") {
            rank.by.take()
        } else if let Some(figure) = self
            .figures
            .iter()
            .find(|it| !is_implied && (self.figures.len() == 1 || it.node.tokens.start < node.tokens.start))
        {
            // "The revenue of the top 4 products" may rank them by something else.
            if rank_by.is_some_and(|by| Some(&by.name) != figure.referent.as_ref().map(|it| &it.name))
                && !rank.is_sort
                && self.subjects[0].node.tokens.start > figure.node.tokens.start
            {
                return stuck(node);
            }
            Some(figure.clone())
        } else if let Some(count) = self.take("how_many").or_else(|| self.take("count_after")) {
            let rows = self.rows()?;
            Some(self.count(&rows, count)?)
        } else if self.is_follow_up && !is_implied || node.is("dated") {
            None
        } else if let Some(at) = is_flagged.filter(|_| {
            !node.is_any(&["often", "many", "placed"]) && self.tests[is_flagged.unwrap_or(0)].node.is("flag")
        }) {
            let test = self.tests.remove(at);
            let mut rate = self.rate(test.condition, test.referent.as_ref().ok_or(Stuck::Empty)?, test.node);
            if (self.assume(2) == 1) != self.subjects.iter().any(Key::is_time) {
                std::mem::swap(&mut rate.measure, &mut rate.beside[0]);
            }
            Some(rate)
        } else if node.is("aged") {
            Some(self.named(by_class(&|it| it.says("age")).ok_or(Stuck::At(node.tokens.clone()))?, node)?)
        } else if node.is("pricey") {
            match by_class(&|it| it.role == ColumnRole::UnitPrice || it.label().contains("price")) {
                Some(price) => Some(self.named(price, node)?),
                None => Some(self.main_figure("takings", node)?),
            }
        } else if let Some(metric) = rank_by.filter(|_| !node.is("often")) {
            Some(self.named(metric, node)?)
        } else if let Some(figure) = limited.filter(|_| !is_implied) {
            Some(figure)
        } else if node.is("often")
            || is_flagged.is_some()
            || node.is("many") && !self.says("sell") && !self.says("spend") && !self.says("verb")
        {
            let rows = self.rows()?;
            if self.thing.is_none() && self.catalog.schema.tables.len() > 1 && !self.says("sell") {
                self.assume(1);
            }
            Some(self.count(&rows, node)?)
        } else if node.is_any(&["selling", "popular"]) || self.says("sell") && !self.says("spend") {
            let rows = self.rows()?;
            let has_money = !vocabulary.figures_for("takings").is_empty();
            let mut ways = vec![("pieces", has_pieces), ("rows", true), ("takings", has_money)];
            ways.retain(|(_, is_there)| *is_there);
            if node.is("popular") && !ranked.as_ref().is_some_and(|it| it.is_sort("goods")) {
                ways.sort_by_key(|(way, _)| *way != "rows");
            }
            let is_plain = ways.len() == 1 || node.is("popular") && !has_pieces;
            let way = ways[if is_plain { 0 } else { self.assume(ways.len()) }].0;
            Some(if way == "rows" { self.count(&rows, node)? } else { self.main_figure(way, node)? })
        } else if rank.is_sort && self.subjects.iter().any(|it| !it.node.is("entity")) && self.groups.is_empty() {
            return stuck(node);
        } else if self.catalog.drafted || self.says("spend") || self.subjects.iter().any(|it| it.node.is("event")) {
            let rows = self.rows()?;
            let is_counted = node.is("many") && !self.says("spend") && !self.says("vague_noun")
                || node.is("sizing") && self.subjects.iter().all(|it| !it.node.is("entity"));
            let has_money = !vocabulary.figures_for("takings").is_empty();
            // "The top 10 rows" names no order.
            if self
                .subjects
                .iter()
                .any(|it| tieout_language::DICTIONARY.is(&self.context.chart.key(&it.node.tokens), "record"))
            {
                return stuck(node);
            }
            let by_rows = (self.assume(1 + usize::from(has_money)) == 0) == (is_counted || !has_money);
            Some(if by_rows { self.count(&rows, node)? } else { self.main_figure("takings", node)? })
        } else {
            let metrics: Vec<_> = vocabulary
                .referents
                .iter()
                .filter(|it| it.kind == ReferentKind::Figure && it.metric.is_some())
                .take(12)
                .collect();
            let chosen =
                metrics.get(self.ask(metrics.len(), message!("reader.which_figure_do_want"))).ok_or(Stuck::Empty)?;
            Some(self.named(chosen, node)?)
        };
        if let Some(by) = &by {
            if node.is("judging") && by.referent.as_ref().is_some_and(|it| it.says("unwelcome")) {
                rank.descending ^= self.ask(2, message!("reader.which_end_is_best")) == 0;
            }
            if self.figures.iter().all(|it| it.measure != by.measure) {
                self.figures.insert(0, by.clone());
            }
        }
        self.rank = Some(Rank { by, ..rank });
        Ok(())
    }

    /// "Per" divides by a count, or says what a sum is worked out for before it is averaged.
    fn settle_per(&mut self) -> Lowered<()> {
        let Some(first) =
            self.figures.iter().position(|it| it.base.is_some()).or((!self.figures.is_empty()).then_some(0))
        else {
            return Ok(());
        };
        let figure = self.figures[first].clone();
        let is_averaged = figure.base.is_some();
        let is_unit = |key: &Key| {
            key.is_marked("per")
                && (key.node.is("event")
                    || is_averaged && (key.node.is("entity") || key.is_time() || figure.row.is_none()))
                || is_averaged && key.is_marked("every") && self.rank.is_none() && self.cue("trend").is_none()
        };
        let owner = figure.node.all().into_iter().find_map(|it| {
            if it.rule == "size" { it.child("event") } else { it.modifiers.iter().find(|it| it.is("event")) }
        });
        let mut key = self.groups.iter().position(is_unit).map(|at| self.groups.remove(at));
        key = key.or(owner.filter(|_| is_averaged).map(|node| Key {
            node,
            referent: node.referent().cloned(),
            marker: None,
            is_asked: false,
        }));
        if key.is_none() && is_averaged && figure.row.is_none() {
            let place = self
                .groups
                .iter()
                .position(|it| it.is_time() || it.node.is("entity"))
                .or(self.groups.len().checked_sub(1));
            key = Some(place.map(|at| self.groups.remove(at)).ok_or(Stuck::At(figure.node.tokens.clone()))?);
            self.assume(1);
        }
        let Some(key) = key else {
            // A metric's own rows may be lines, where a person would think of orders.
            if is_averaged
                && (matches!(figure.row, Some(Expression::Metric(_)))
                    || !self.catalog.drafted && matches!(figure.base, Some(Expression::Metric(_))))
            {
                self.assume(1);
            }
            return Ok(());
        };
        let statistic = figure.statistic.filter(|_| is_averaged);
        let referent = key.referent.clone().filter(|_| !key.is_time());
        let base = figure.base.clone().unwrap_or(figure.measure.clone());
        if referent.as_ref().is_some_and(|it| it.is_unique && it.table == figure.table)
            && figure.row.is_some()
            && (is_averaged || !figure.adds_up)
        {
            self.idle.push(key.node.tokens.clone());
        } else if let Some(referent) = referent.filter(|_| {
            key.node.is("event")
                && matches!(statistic, None | Some(Statistic::Average))
                && (is_averaged || figure.adds_up)
        }) {
            let measure = self.quotient(&base, &self.count(&referent, key.node)?.measure);
            self.figures[first] = Figure {
                measure: measure.clone(),
                row: None,
                adds_up: false,
                base: None,
                counted: None,
                ..figure.clone()
            };
            if let Some(by) =
                self.rank.as_mut().and_then(|rank| rank.by.as_mut()).filter(|by| by.measure == figure.measure)
            {
                *by = self.figures[first].clone();
            }
        } else if let Some(statistic) = statistic.filter(|_| self.figures.len() == 1) {
            // With a column, "average sales per month" may also be the average sale in each month.
            if figure.row.is_some() && self.assume(2) == 1 {
                self.groups.push(key);
            } else {
                self.figures[0].measure = base;
                self.per = Some((key, statistic));
            }
        } else {
            return stuck(key.node);
        }
        Ok(())
    }
}
