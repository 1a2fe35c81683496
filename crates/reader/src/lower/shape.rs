//! Puts the settled parts into the plan: keys, measures, conditions, shares and the rank.

use tieout_language::ReferentKind;
use tieout_types::message;
use tieout_types::names::{split_column, written};
use tieout_types::plan::{Expression, OrderKey, ShareBase, Statistic, WindowKind};
use tieout_types::profile::ColumnRole;

use super::conditions::{Limit, Test};
use super::figures::Figure;
use super::parts::Key;
use super::{Lowered, Question, Stuck, all_of, of, stuck};
use crate::draft::{Ranking, add_new, is_bucket, picked};

impl<'a> Question<'a> {
    pub(super) fn shape(&mut self) -> Lowered<()> {
        self.settle_extreme()?;
        self.settle_bare_counts()?;
        let lists_records = self.lists_records();
        let counts_groups = self.place_limits(lists_records)?;
        if lists_records {
            self.place_time()?;
            self.place_tests()?;
            return self.list_records();
        }
        self.place_keys()?;
        self.place_time()?;
        let share = self.take("share");
        match counts_groups {
            Some(members) => self.count_groups(members, share.is_some())?,
            None if let Some(share) = share => self.place_share(share)?,
            None => self.place_measures()?,
        }
        self.place_tests()?;
        self.place_windows()?;
        self.place_rank()?;
        self.check_what_metrics_leave_out()?;
        self.idle.extend(
            self.thing.iter().filter(|_| self.figures.iter().all(|it| !it.is_count())).map(|it| it.node.tokens.clone()),
        );
        let is_bare = self.draft.measures.is_empty() && self.draft.keys.is_empty();
        if is_bare && !self.is_follow_up { Err(Stuck::Empty) } else { Ok(()) }
    }

    /// With nothing to rank, "the highest salary" is a figure.
    fn settle_extreme(&mut self) -> Lowered<()> {
        let Some(rank) = self.rank.clone().filter(|_| self.subjects.is_empty() && !self.is_follow_up) else {
            return Ok(());
        };
        let Some(by) = rank.by.clone() else { return Ok(()) };
        if by.row.is_none()
            && by.node.is("figure")
            && !by.is_count()
            && by.adds_up
            && rank.count.is_none()
            && !rank.is_sort
            && rank.node.tokens.end == by.node.tokens.start
            && self.groups.iter().any(|it| it.is_marked("by"))
        {
            self.ask(1, message!("reader.which_reading"));
        }
        let place = self.groups.iter().position(|it| it.is_marked("every")).or(self.groups.len().checked_sub(1));
        let is_said_first = rank.node.tokens.start < by.node.tokens.start && !rank.node.is("placed");
        let is_plain = by.is_bare()
            && rank.count.is_none()
            && !rank.is_sort
            && (is_said_first || self.groups.is_empty())
            && !self.groups.iter().any(|it| it.is_marked("every"));
        let is_takings = by.referent.as_ref().is_some_and(|it| {
            it.adds_up() && (it.metric.is_some() && !self.catalog.drafted || it.says("takings") && !it.says("minor"))
        });
        let is_extreme = is_plain
            && match (is_takings && place.is_some(), self.catalog.drafted) {
                (false, _) => true,
                (true, true) => self.assume(2) == 1,
                (true, false) => self.ask(2, message!("reader.which_reading")) == 1,
            };
        if is_extreme {
            let statistic = if rank.descending { Statistic::Max } else { Statistic::Min };
            let extreme = Figure { base: None, ..self.with_statistic(by.clone(), statistic)? };
            self.figures.iter_mut().filter(|it| it.measure == by.measure).for_each(|it| *it = extreme.clone());
            self.rank = None;
        } else if let Some(place) = place {
            let key = self.groups.remove(place);
            self.subjects.push(key);
        } else if let Some(thing) = self.context.vocabulary.thing(&by.table).filter(|_| by.is_bare()) {
            self.subjects.push(Key { node: by.node, referent: Some(thing.clone()), marker: None, is_asked: true });
        }
        Ok(())
    }

    /// What a question with no figure asks for: "how many", "by city", "attrition by role", "how much did we spend".
    fn settle_bare_counts(&mut self) -> Lowered<()> {
        let how_many = self
            .take("how_many")
            .or_else(|| self.take("count_after"))
            .or_else(|| self.take("total").filter(|_| self.tests.len() + self.subjects.len() > 0));
        let breakdown = self.cue("breakdown");
        // "The distribution of ages" groups by the figure.
        if let [figure] = self.figures.as_slice()
            && figure.is_bare()
            && breakdown.is_some()
            && self.subjects.is_empty()
            && self.rank.is_none()
            && figure.node.is("figure")
            && (self.groups.is_empty() && self.tests.is_empty()
                || figure.referent.as_ref().is_some_and(|it| it.role == ColumnRole::Score)
                    && self.says("breakdown")
                    && self.groups.is_empty())
        {
            let figure = self.figures.remove(0);
            self.groups.push(Key { node: figure.node, referent: figure.referent, marker: None, is_asked: false });
        }
        if !self.figures.is_empty() {
            if let Some(node) =
                how_many.filter(|it| it.follows(&["and", "comma"]) || self.figures[0].node.follows(&["and", "comma"]))
            {
                let rows = self.rows()?;
                self.figures.push(self.count(&rows, node)?);
                return Ok(());
            }
            return how_many
                .filter(|_| !self.figures[0].is_count() && !self.figures[0].node.is("counted"))
                .map_or(Ok(()), stuck);
        }
        let node = how_many.or(breakdown).or(self.tree.parts.first()).ok_or(Stuck::Empty)?;
        let is_sold =
            self.says("sell") && self.thing.is_none() && !self.context.vocabulary.figures_for("pieces").is_empty();
        let is_grouped = !self.groups.is_empty()
            || self.cue("trend").or(self.cue("change")).or(self.cue("cumulative")).is_some()
            || self.periods.len() > 1;
        let thing = self.thing.clone();
        let has_metric = thing
            .as_ref()
            .is_some_and(|it| it.node.is("event") && it.referent.as_ref().is_some_and(|it| it.metric.is_some()));
        let is_shown = thing.as_ref().is_some_and(|it| {
            self.cue("show").or(self.cue("list")).is_some_and(|show| show.tokens.start < it.node.tokens.start)
                || self.cue("detail").is_some()
                || self.says("detail")
        });
        let is_tallied = self.subjects.is_empty()
            && !is_shown
            && (has_metric && !self.catalog.drafted && self.limits.is_empty()
                || self.tests.is_empty() && self.limits.is_empty() && thing.is_some() && !self.periods.is_empty());
        let is_event_alone = thing.is_none()
            && self.subjects.is_empty()
            && self.limits.is_empty()
            && !self.is_follow_up
            && self.tests.iter().any(|it| it.node.is_any(&["flag", "happened"]))
            && self.cue("which").is_none_or(|it| {
                self.tests.iter().all(|test| {
                    test.referent.as_ref().is_none_or(|it| !matches!(it.value, Some(Expression::NamedFilter(_))))
                }) && !it.is("who")
            })
            && self.cue("list").is_none();
        if how_many.is_some() && is_sold && self.tests.iter().any(|it| it.node.is("value")) {
            let figure = self.main_figure("pieces", node)?;
            self.figures.push(figure);
        } else if how_many.is_none()
            && (self.cue("how_much").is_some() && !has_metric && (self.catalog.drafted || !self.says("spend"))
                || self.catalog.drafted
                    && self.says("spend")
                    && self.limits.is_empty()
                    && thing.is_none()
                    && (self.subjects.is_empty() || is_grouped))
        {
            let figure = self.main_figure("takings", node)?;
            self.figures.push(figure);
        } else if let Some(much) = self.cue("how_much") {
            return stuck(much);
        } else if self.is_follow_up && how_many.is_none() && !has_metric || self.is_follow_up && thing.is_none() {
        } else if how_many.is_some()
            || breakdown.is_some()
            || self.cue("share").is_some()
            || is_tallied
            || is_event_alone
            || is_grouped
                && (thing.is_some()
                    || !self.tests.is_empty() && self.subjects.is_empty()
                    || self.groups.iter().any(|it| !it.is_marked("each")) && self.cue("list").is_none())
        {
            // "Dealers by country" counts them.
            let entity = self.subjects.iter().position(|it| {
                it.node.is("entity")
                    && (is_grouped || self.cue("share").is_some() && !(self.tests.is_empty() && self.limits.is_empty()))
            });
            self.thing = self.thing.take().or(entity.map(|at| self.subjects.remove(at)));
            let (rows, node) = (self.rows()?, self.thing.as_ref().map_or(node, |it| it.node));
            let flag = self.tests.iter().position(|it| it.node.is("flag") && it.head.is_none());
            let figure = match flag.filter(|_| {
                how_many.is_none() && self.thing.is_none() && self.cue("share").is_none() && self.periods.is_empty()
            }) {
                Some(at) => {
                    let test = self.tests.remove(at);
                    let mut rate = self.rate(test.condition, &rows, test.node);
                    std::mem::swap(&mut rate.measure, &mut rate.beside[0]);
                    rate
                }
                None => self.count(&rows, node)?,
            };
            if how_many.is_none()
                && breakdown.is_none()
                && self.thing.is_none()
                && self.cue("share").is_none()
                && figure.beside.is_empty()
                && !self.tests.iter().any(|it| it.node.is("happened"))
            {
                if !self.catalog.drafted
                    || self.tests.iter().any(|it| it.node.is("value"))
                        && !self.context.vocabulary.figures_for("takings").is_empty()
                {
                    return Err(Stuck::Empty);
                }
                self.assume(1);
            }
            self.figures.push(figure);
        }
        Ok(())
    }

    /// Gives the members that are counted, if a bound is on them as groups.
    fn place_limits(&mut self, lists_records: bool) -> Lowered<Option<Key<'a>>> {
        let counted = self.figures.iter().find_map(|it| Some((it.counted.clone()?, it.node)));
        let members =
            counted.map(|(referent, node)| Key { node, referent: Some(referent), marker: None, is_asked: false });
        let mut counts_groups = None;
        for limit in std::mem::take(&mut self.limits) {
            let Some(figure) = self.limited_figure(&limit)? else { continue };
            let has_keys = !self.subjects.is_empty() || !self.groups.is_empty() || self.is_follow_up;
            let is_own_row =
                |key: &Key| key.referent.as_ref().is_some_and(|it| it.is_unique && it.table == figure.table);
            let is_defined = matches!(figure.measure, Expression::Metric(_)) && !self.catalog.drafted;
            let is_of_rows = limit.after.is_some_and(|it| it.is("event") || it.is("count") && it.has("event"))
                && figure.row.is_some()
                || lists_records
                || members.iter().chain(&self.subjects).any(is_own_row) && figure.row.is_some();
            let is_after_preposition = limit.node.follows(&["preposition"])
                && !limit.node.follows(&["with"])
                && limit.figure.is_some()
                && !limit.node.has("none");
            let is_on_members = members
                .as_ref()
                .is_some_and(|it| !it.node.has("event") && (!figure.is_bare() || figure.adds_up && self.says("spend")));
            let is_on_rows = match &figure.row {
                None => false,
                Some(_) if is_of_rows => true,
                Some(_) if !figure.is_bare() => !has_keys && !is_on_members && figure.statistic == Some(Statistic::Sum),
                Some(_) if is_on_members => self.assume(2) == 1,
                Some(_)
                    if !has_keys
                        || is_after_preposition
                        || !figure.adds_up && limit.node.rule != "mean" && !limit.node.has("average") =>
                {
                    true
                }
                Some(_)
                    if is_defined
                        || limit.figure.is_none()
                        || limit.node.has("average")
                            && self.figures.is_empty()
                            && !self.subjects[..].iter().any(|it| it.node.is("entity")) =>
                {
                    false
                }
                Some(_) => {
                    (self.assume(2) == 0)
                        == (self.subjects.is_empty() || self.figures.iter().any(|it| it.measure != figure.measure))
                }
            };
            if let Some(row) = figure.row.clone().filter(|_| is_on_rows) {
                if matches!(row, Expression::Metric(_)) {
                    return stuck(limit.node);
                }
                let condition = all_of(self.bounds(limit.node, &figure, row)?);
                if limit.node.has("average") || limit.node.has("median") {
                    self.draft.from = Some(written(&figure.table));
                }
                let test = Test { node: limit.node, condition, referent: figure.referent.clone(), head: None };
                match self.tests.last_mut().filter(|_| limit.node.follows(&["or"])) {
                    Some(last) => last.condition = Expression::Any(vec![last.condition.clone(), test.condition]),
                    None => self.tests.push(test),
                }
                continue;
            }
            // A test that every group must pass is no threshold.
            let is_universal = self.groups.iter().any(|it| it.is_marked("each") || it.is_marked("every"))
                && (!self.subjects.is_empty() || self.figures.is_empty())
                || self.says("universal")
                || self.phrases.iter().any(|it| it.classes.contains(&"all") && !it.classes.contains(&"some"))
                    && self.cue("which").or(self.cue("list")).or(self.cue("show")).is_none();
            let is_of_other =
                self.thing.as_ref().is_some_and(|it| limit.after.is_some_and(|after| after.tokens == it.node.tokens))
                    && self.subjects.is_empty();
            if is_universal
                || limit.node.follows(&["or"])
                || !has_keys && members.is_none()
                || is_of_other && members.is_none()
                || self.cue("change").or(self.cue("share").filter(|_| members.is_none())).is_some()
                || self.says("only") && !self.tests.is_empty()
            {
                return stuck(limit.node);
            }
            if figure
                .counted
                .as_ref()
                .zip(members.as_ref())
                .is_some_and(|(own, members)| Some(&own.name) == members.referent.as_ref().map(|it| &it.name))
                && !has_keys
            {
                return stuck(limit.node);
            }
            let bounds = self.bounds(limit.node, &figure, figure.measure.clone())?;
            self.draft.thresholds.extend(bounds);
            if self.subjects.is_empty() && (is_on_members || !has_keys) {
                counts_groups.clone_from(&members);
                add_new(&mut self.draft.measures, [figure.measure]);
            } else if self.figures.iter().all(|it| it.measure != figure.measure)
                && !(self.is_follow_up && limit.figure.is_none())
            {
                self.figures.push(Figure { statistic: figure.statistic.or(Some(Statistic::Sum)), ..figure });
            }
        }
        Ok(counts_groups)
    }

    /// What a bound is on where it names nothing: a person's age, an order's size, or the figure that is asked for.
    pub(super) fn limited_figure(&mut self, limit: &Limit<'a>) -> Lowered<Option<Figure<'a>>> {
        let (node, vocabulary) = (limit.node, self.context.vocabulary);
        if let Some(figure) = &limit.figure {
            return if node.rule == "none" && !figure.adds_up { stuck(node) } else { Ok(Some(figure.clone())) };
        }
        if node.rule == "none" {
            let own = self
                .subjects
                .first()
                .and_then(|it| it.referent.clone())
                .or(self.figures.first().and_then(|it| it.counted.clone()))
                .ok_or(Stuck::At(node.tokens.clone()))?;
            let links = self
                .catalog
                .definitions
                .relationships
                .iter()
                .filter(|it| split_column(&it.to[0]).0.as_ref() == Some(&own.table));
            let children: Vec<_> = links.filter_map(|it| vocabulary.thing(&split_column(&it.from[0]).0?)).collect();
            let chosen = if children.len() > 1 { self.assume(children.len()) } else { 0 };
            return children.get(chosen).map_or_else(|| stuck(node), |child| self.count(child, node)).map(Some);
        }
        let noun = limit
            .after
            .and_then(|it| it.all().into_iter().find(|it| it.is("entity")))
            .filter(|_| !node.follows(&["comma", "only"]));
        let age = vocabulary.referents.iter().find(|it| it.kind == ReferentKind::Figure && it.says("age"));
        let is_person = noun.is_some_and(|it| {
            it.referent().is_some_and(|it| it.is_sort("person"))
                || tieout_language::DICTIONARY.is(&self.context.chart.key(&it.tokens), "person")
        });
        if noun.is_some_and(|it| it.is("event")) && !self.catalog.drafted {
            return stuck(node);
        }
        if let Some(age) = age.filter(|_| {
            node.has("age")
                || is_person && !self.says("spend") && !node.has("money") && node.number().is_some_and(|it| it < 120.0)
        }) {
            return self.named(age, node).map(Some);
        }
        if let Some(last) = self.last_draft().filter(|_| self.is_follow_up && self.figures.is_empty()) {
            let measure = last.measures.first().cloned().ok_or(Stuck::Empty)?;
            let referent = if let Expression::Metric(name) = &measure { vocabulary.named(name).cloned() } else { None };
            let (row, statistic, counted, base) = (None, None, None, None);
            return Ok(Some(Figure {
                node,
                measure,
                row,
                table: String::new(),
                referent,
                statistic,
                adds_up: true,
                counted,
                base,
                beside: Vec::new(),
            }));
        }
        if noun.is_some_and(|it| it.is("event")) || self.says("spend") && self.figures.iter().all(Figure::is_count) {
            let figure = self.main_figure("takings", node)?;
            let is_own_row = noun
                .and_then(|it| it.referent())
                .is_none_or(|it| !it.is_sort("event") || it.is_unique && it.table == figure.table);
            return if is_own_row || !self.subjects.is_empty() { Ok(Some(figure)) } else { stuck(node) };
        }
        match self.figures.as_slice() {
            [figure, ..] if self.groups.len() + self.subjects.len() > 0 || figure.row.is_some() => {
                Ok(Some(figure.clone()))
            }
            _ => stuck(node),
        }
    }

    fn place_keys(&mut self) -> Lowered<()> {
        let mut keys: Vec<Key<'a>> = self.groups.iter().chain(&self.subjects).cloned().collect();
        keys.sort_by_key(|key| key.node.tokens.start);
        for key in keys {
            let values = match key.node.is("days") {
                true => vec![self.days_key(key.node)?],
                false => self.key_values(&key)?,
            };
            add_new(&mut self.draft.keys, values);
        }
        if self.draft.keys.iter().filter(|key| is_bucket(key)).count() > 1 && self.rank.is_none() {
            return Err(Stuck::Empty);
        }
        if self.periods.len() < 2
            && !self.draft.keys.is_empty()
            && self.cue("previous_year").or(self.cue("previous_period")).or(self.cue("preceding")).is_none()
        {
            self.take("compare");
            self.take("between");
        }
        if !self.draft.keys.is_empty() {
            self.take("each");
        }
        Ok(())
    }

    fn days_key(&mut self, node: &'a tieout_language::Node) -> Lowered<Expression> {
        let Expression::OneOf(weekday, _) = self.condition(node)? else { return stuck(node) };
        if !node.has("weekend") {
            return Ok(*weekday);
        }
        let is_weekend = Expression::OneOf(weekday, vec!["Saturday".into(), "Sunday".into()]);
        Ok(Expression::Named(self.written(node.child("weekend").unwrap_or(node)).into(), is_weekend.into()))
    }

    fn place_measures(&mut self) -> Lowered<()> {
        let figures = self.figures.clone();
        for (at, figure) in figures.iter().enumerate() {
            let mut measure = figure.measure.clone();
            let is_length =
                figure.referent.as_ref().is_some_and(|it| it.says("duration") || it.label().ends_with("times"));
            let is_unsaid = figure.is_bare()
                && (!figure.adds_up
                    || is_length && self.catalog.drafted && self.cue("how_much").is_none() && !self.says("how_many"))
                && (matches!(measure, Expression::Statistic(..)) || is_length);
            let is_never_summed = figure.referent.as_ref().is_none_or(|it| {
                matches!(it.role, ColumnRole::Rate | ColumnRole::Score) || it.says("age") || it.says("average")
            });
            let is_lone = self.draft.keys.is_empty() && self.tests.is_empty() && self.periods.is_empty();
            if let Some(row) = figure.row.clone().filter(|_| is_unsaid && !is_never_summed) {
                let mut options = [Statistic::Average, Statistic::Sum, Statistic::Max];
                if figure.adds_up
                    && !figure.referent.as_ref().is_some_and(|it| it.says("duration") || it.label().ends_with("times"))
                {
                    options.swap(0, 1);
                }
                let chosen = if is_lone && !figure.adds_up {
                    self.ask(3, message!("reader.which_figure_do_want"))
                } else {
                    self.assume(3)
                };
                measure = of(options[chosen], row);
            }
            // "Employees and female employees": a condition before the second figure is that figure's alone.
            let is_own = |test: &Test| {
                test.head.is_some_and(|head| head.tokens == figure.node.tokens)
                    || test.head.is_none()
                        && test.node.tokens.end == figure.node.tokens.start
                        && figure.node.lead.is_empty()
                    || at + 1 < figures.len()
                        && (figure.node.tokens.end..figures[at + 1].node.tokens.start).contains(&test.node.tokens.start)
                        && self.subjects.is_empty()
            };
            let own: Vec<_> = self
                .tests
                .iter()
                .filter(|it| figures.len() > 1 && figures[0].node.tokens != figures[1].node.tokens && is_own(it))
                .map(|it| it.condition.clone())
                .collect();
            let is_alone = !own.is_empty()
                && (at > 0
                    || if self.catalog.drafted {
                        self.assume(2)
                    } else {
                        self.ask(2, message!("reader.which_reading"))
                    } == 1);
            if is_alone {
                self.tests.retain(|test| !own.contains(&test.condition));
                measure = Expression::Where(measure.into(), all_of(own).into());
            }
            if let Some(by) =
                self.rank.as_mut().and_then(|rank| rank.by.as_mut()).filter(|by| by.measure == figure.measure)
            {
                by.measure = measure.clone();
            }
            add_new(
                &mut self.draft.measures,
                [measure].into_iter().chain(figure.beside.iter().filter(|_| self.draft.compare.is_none()).cloned()),
            );
        }
        if let Some((key, statistic)) = self.per.take() {
            let inner = self.key_values(&key)?;
            let outer: Vec<_> = self.draft.keys.iter().filter(|it| !inner.contains(it)).cloned().collect();
            add_new(&mut self.draft.keys, inner);
            let measure = of(statistic, self.draft.measures[0].clone());
            self.rank.iter_mut().flat_map(|rank| &mut rank.by).for_each(|by| by.measure = measure.clone());
            self.draft.regrouped = Some((outer, vec![measure]));
        }
        let is_tally =
            matches!(self.figures.as_slice(), [only] if only.counted.is_some()) && self.draft.keys.len() == 1;
        if is_tally
            && self.cue("breakdown").is_some()
            && self.catalog.drafted
            && self.draft.bucket().is_none()
            && self.draft.regrouped.is_none()
        {
            self.draft.share = Some(ShareBase::Total);
        }
        Ok(())
    }

    /// "How many customers ordered more than once", or what share of them.
    fn count_groups(&mut self, members: Key<'a>, is_share: bool) -> Lowered<()> {
        let referent = members.referent.clone().ok_or(Stuck::Empty)?;
        let member = referent
            .value
            .clone()
            .filter(|it| matches!(it, Expression::Dimension(_)) && referent.kind == ReferentKind::Thing)
            .or(referent.key.clone())
            .or(referent.value.clone());
        let Some(member) = member.filter(|_| self.figures.len() == 1) else { return stuck(members.node) };
        let outer = self.draft.keys.clone();
        if referent.has_empty_cells {
            self.draft.filters.push(super::negated(Expression::Empty(member.clone().into())));
        }
        add_new(&mut self.draft.keys, [member]);
        let mut measures = vec![Expression::CountGroups];
        if is_share {
            let passes = all_of(std::mem::take(&mut self.draft.thresholds));
            measures.splice(
                ..0,
                [of(Statistic::Rate, passes.clone()), Expression::Where(Expression::CountGroups.into(), passes.into())],
            );
        }
        self.rank.iter_mut().flat_map(|rank| &mut rank.by).for_each(|by| by.measure = measures[0].clone());
        self.draft.regrouped = Some((outer, measures));
        Ok(())
    }

    /// A share is of each group in the whole, or of the rows that meet a condition in each group.
    fn place_share(&mut self, cue: &'a tieout_language::Node) -> Lowered<()> {
        let is_of_change = self.draft.compare.is_some();
        if is_of_change
            && (cue.follows(&["preposition"])
                || self.tests.is_empty() && self.cue("breakdown").is_none() && self.draft.keys.iter().all(is_bucket)
                || self.rank.is_some())
            && self.tests.iter().all(|it| it.node.tokens.end != cue.tokens.start)
        {
            return self.place_measures();
        }
        if self.is_follow_up && self.figures.is_empty() {
            self.draft.share = Some(ShareBase::Total);
            return Ok(());
        }
        let is_grouped_by = |test: &Test| picked(&test.condition).is_some_and(|(of, ..)| self.draft.keys.contains(of));
        let mut candidates: Vec<usize> = (0..self.tests.len()).filter(|&at| !is_grouped_by(&self.tests[at])).collect();
        candidates.sort_by_key(|&at| self.tests[at].node.tokens.start);
        let is_said_of = |at: &usize| {
            self.tests[*at].node.follows(&["be", "have", "verb", "aux", "that"])
                && self.tests[*at].node.tokens.start > cue.tokens.start
        };
        let is_before_noun = |at: &usize| {
            self.tests[*at].head.is_some()
                || !self.tests[*at].node.follows(&["preposition"])
                || self.tests[*at].node.follows(&["of", "with"])
        };
        let is_each_group = !self.draft.keys.is_empty()
            && (cue.is("of_total")
                || self
                    .groups
                    .iter()
                    .chain(&self.subjects)
                    .any(|it| it.node.follows(&["verb"]) || it.marker.is_some_and(|it| it.follows(&["from"]))));
        let part: Vec<usize> = match candidates.iter().rposition(is_said_of) {
            _ if is_each_group => Vec::new(),
            Some(first) => vec![candidates[first]]
                .into_iter()
                .chain(candidates[first + 1..].iter().copied().filter(|at| self.tests[*at].node.follows(&["and"])))
                .collect(),
            None if self.draft.keys.is_empty() && candidates.len() == 1 => candidates.clone(),
            None => candidates.iter().copied().filter(is_before_noun).take(1).collect(),
        };
        let Some(figure) = self.figures.first().cloned().filter(|it| it.adds_up && !is_of_change) else {
            return stuck(cue);
        };
        if part.is_empty() {
            if self.draft.keys.is_empty()
                || figure.referent.as_ref().is_some_and(|it| it.says("unwelcome")) && !self.catalog.drafted
            {
                return stuck(cue);
            }
            self.place_measures()?;
            let within: Vec<_> = self
                .groups
                .iter()
                .filter(|it| {
                    !self.subjects.is_empty()
                        || self.groups.len() > 1
                            && it.is_marked("each")
                            && self.groups.iter().any(|it| !it.is_marked("each"))
                })
                .cloned()
                .collect();
            let mut keys = Vec::new();
            for key in within {
                keys.extend(self.key_values(&key)?);
            }
            if self.draft.keys.len() > 1
                && self.draft.bucket().is_none()
                && self.groups.len() + self.subjects.len() > 1
                && self.assume(2) == 1
            {
                keys = if keys.is_empty() { vec![self.draft.keys[0].clone()] } else { Vec::new() };
            }
            self.draft.share = Some(if keys.is_empty() { self.draft.usual_share() } else { ShareBase::Within(keys) });
            return Ok(());
        }
        if self.periods.iter().any(|(_, node)| node.follows(&["verb", "be"])) && !is_said_of(&part[0]) {
            return stuck(cue);
        }
        if candidates.len() > part.len() && !is_said_of(&part[0])
            || !self.draft.keys.is_empty() && !self.catalog.drafted
        {
            self.assume(1);
        }
        if self.draft.keys.is_empty()
            && self.tests.len() == 1
            && matches!(figure.measure, Expression::Metric(_))
            && !self.catalog.drafted
        {
            self.draft.share = Some(ShareBase::Unfiltered);
            return self.place_measures();
        }
        let condition = all_of(part.iter().map(|&at| self.tests[at].condition.clone()).collect());
        self.tests = std::mem::take(&mut self.tests)
            .into_iter()
            .enumerate()
            .filter(|(at, _)| !part.contains(at))
            .map(|(_, test)| test)
            .collect();
        let is_all_rows = figure.counted.as_ref().is_some_and(|it| it.is_unique) && self.catalog.drafted;
        let whole = if is_all_rows { Expression::Count(written(&figure.table)) } else { figure.measure.clone() };
        let some = Expression::Where(whole.clone().into(), condition.into());
        let share = Expression::Divide(some.clone().into(), whole.clone().into());
        self.rank.iter_mut().flat_map(|rank| &mut rank.by).for_each(|by| by.measure = share.clone());
        self.draft.measures = vec![share, some, whole];
        Ok(())
    }

    pub(super) fn place_tests(&mut self) -> Lowered<()> {
        let repeats = self
            .figures
            .iter()
            .filter_map(|it| it.counted.as_ref().or(it.referent.as_ref().filter(|it| it.is_count)))
            .chain(self.subjects.iter().filter(|it| it.node.is("entity")).filter_map(|it| it.referent.as_ref()));
        let is_distinct = |it: &std::rc::Rc<tieout_language::Referent>| {
            it.metric.as_ref().map_or(!it.is_unique, |name| {
                self.catalog.definitions.metrics[name]
                    .sql
                    .as_ref()
                    .is_none_or(|sql| sql.to_lowercase().contains("distinct"))
            })
        };
        let repeats = repeats.into_iter().any(is_distinct);
        for (at, test) in self.tests.iter().enumerate() {
            // A customer with one row that is not online is not a customer who never bought online.
            let is_denied = test.node.rule == "not"
                && (test.node.has("verb") || test.node.has("lacking") || test.node.follows(&["aux", "have"]));
            let is_alone =
                self.says("only") && test.node.follows(&["only"]) || test.node.rule == "list" && test.node.has("and");
            let is_ranked_alone = self.rank.as_ref().is_some_and(|it| !it.is_sort)
                && matches!(picked(&test.condition), Some((of, [_], false)) if self.draft.keys == std::slice::from_ref(of));
            let reaches_on = test.node.has("except")
                && self.tests.get(at + 1).is_some_and(|next| {
                    !next.node.follows(&["comma", "and", "that", "but"])
                        && next.node.tokens.start > test.node.tokens.start
                });
            if repeats && (is_denied || is_alone && !self.catalog.drafted) || is_ranked_alone || reaches_on {
                return stuck(test.node);
            }
        }
        add_new(&mut self.draft.filters, self.tests.iter().map(|test| test.condition.clone()));
        Ok(())
    }

    fn place_windows(&mut self) -> Lowered<()> {
        let (running, moving) = (self.take("cumulative"), self.take("window").or_else(|| self.take("moving")));
        let Some(cue) = running.or(moving) else { return Ok(()) };
        let (Some(time), Some(measure)) = (self.draft.bucket().cloned(), self.draft.measures.first().cloned()) else {
            let is_to_date =
                running.is_some() && self.periods.iter().all(|(it, _)| matches!(it, tieout_types::Period::This(_)));
            return if is_to_date && self.draft.keys.is_empty() { Ok(()) } else { stuck(cue) };
        };
        let kind = match moving.map(|it| it.number()) {
            None => WindowKind::Running(Statistic::Sum),
            Some(Some(count)) => WindowKind::Moving(Statistic::Average, count as u32),
            Some(None) => WindowKind::Moving(Statistic::Average, [3, 7][self.assume(2)]),
        };
        let per = self.draft.keys.iter().filter(|key| **key != time).cloned().collect();
        let order = vec![OrderKey { by: time, descending: false }];
        self.draft.derived.push(Expression::Window { kind, of: Some(measure.into()), per, order });
        Ok(())
    }

    fn place_rank(&mut self) -> Lowered<()> {
        let Some(rank) = self.rank.clone() else { return Ok(()) };
        let last = self
            .last_draft()
            .filter(|_| self.is_follow_up)
            .and_then(|last| last.rank.map(|it| it.by.by).or(last.measures.first().cloned()));
        let Some(mut by) = rank.by.as_ref().map(|it| it.measure.clone()).or(last) else { return stuck(rank.node) };
        let mut descending = rank.descending;
        let change = self
            .tree
            .parts
            .iter()
            .find(|it| it.is_any(&["change", "over_previous"]))
            .filter(|_| self.draft.explain.is_none());
        if let Some(change) = change {
            let is_in_percent =
                rank.node.is("fastest") || change.is("relative") || self.says("share") || self.says("percent");
            let is_rate =
                rank.by.as_ref().is_some_and(|it| it.referent.as_ref().is_some_and(|it| it.role == ColumnRole::Rate));
            if !change.is_any(&["drop", "rise"])
                || !descending
                || change.tokens.start < rank.node.tokens.start && rank.node.is("placed")
            {
                return stuck(change);
            }
            let is_relative =
                is_in_percent || !is_rate && self.ask(2, message!("reader.should_change_ranked_amount")) == 1;
            by = if let Expression::Change(of) | Expression::Growth(of) = by { *of } else { by };
            by = if is_relative { Expression::Growth(by.into()) } else { Expression::Change(by.into()) };
            descending = change.is("rise");
        } else if rank.node.is("fastest") || self.draft.compare.is_some() && !rank.is_sort && !self.is_follow_up {
            return stuck(rank.node);
        }
        let is_plural = self.says("several")
            || self
                .subjects
                .iter()
                .any(|it| it.node.is("plural") && !it.node.follows(&["of"]) && !self.says_before(it.node, "which of"))
            || self.subjects.iter().any(|it| it.node.is("plural"))
                && self
                    .phrases
                    .iter()
                    .any(|it| ["have", "are", "were"].contains(&self.context.chart.key(&it.tokens).as_str()));
        let mut per = Vec::new();
        for key in if self.subjects.is_empty() || rank.is_sort { Vec::new() } else { self.groups.clone() } {
            per.extend(self.key_values(&key)?);
        }
        let count = match rank.count {
            None if rank.is_sort || is_plural && per.is_empty() => None,
            None if is_plural => Some([1, 3, 5][self.assume(3)]),
            count => count.or(Some(1)),
        };
        if self.draft.bucket().is_some_and(|it| matches!(it, Expression::Bucket { grain, .. } if self.draft.keys.len() == 1 && self.is_within_one(*grain))) {
            return stuck(rank.node);
        }
        // Rows that have none are nobody's best.
        let unnamed = self
            .subjects
            .iter()
            .filter_map(|it| it.referent.as_ref())
            .filter(|it| it.has_empty_cells && it.kind == ReferentKind::Label && self.catalog.drafted);
        add_new(
            &mut self.draft.filters,
            unnamed.filter_map(|it| Some(super::negated(Expression::Empty(it.value.clone()?.into())))),
        );
        let ties = count == Some(1) && (self.catalog.drafted || !per.is_empty());
        self.draft.rank = Some(Ranking { by: OrderKey { by, descending }, count, per, ties, is_nth: rank.is_nth });
        Ok(())
    }

    fn says_before(&self, node: &tieout_language::Node, key: &str) -> bool {
        self.phrases.iter().any(|it| it.tokens.end <= node.tokens.start && self.context.chart.key(&it.tokens) == key)
    }

    /// A metric that leaves out cancelled orders has nothing to say of them.
    fn check_what_metrics_leave_out(&mut self) -> Lowered<()> {
        let (definitions, vocabulary) = (&self.catalog.definitions, self.context.vocabulary);
        for figure in self.figures.clone() {
            let Expression::Metric(name) = &figure.measure else { continue };
            let Some(condition) = definitions.metrics[name].condition.as_ref().map(|it| it.to_lowercase()) else {
                continue;
            };
            let mentions = |referent: &tieout_language::Referent| {
                let column = match &referent.value {
                    Some(Expression::Dimension(name)) => definitions.dimensions[name].column.clone(),
                    Some(Expression::Column(name)) => Some(name.clone()),
                    _ => None,
                };
                column.is_some_and(|column| condition.contains(&split_column(&column).1.to_lowercase()))
            };
            let is_left_out = |value: &String| {
                condition.contains(&format!("'{}'", value.to_lowercase()))
                    == (condition.contains("<>") || condition.contains("!=") || condition.contains("not "))
            };
            let clashes = |test: &&Test| {
                test.referent.as_ref().is_some_and(|it| mentions(it))
                    && picked(&test.condition)
                        .is_none_or(|(_, values, is_out)| !is_out && values.iter().any(is_left_out))
            };
            let clash = self.tests.iter().find(clashes);
            let is_split = self.catalog.drafted
                && self
                    .groups
                    .iter()
                    .chain(&self.subjects)
                    .any(|it| it.referent.as_ref().is_some_and(|it| mentions(it)));
            if clash.is_none() && !is_split {
                continue;
            }
            let is_open = definitions.model_sql != Some(false);
            let all = match (&figure.counted, &figure.row) {
                (Some(counted), _) if is_open && counted.is_unique => vocabulary
                    .thing(&figure.table)
                    .and_then(|it| it.metric.clone())
                    .filter(|own| own != name)
                    .map_or(Expression::Count(written(&figure.table)), Expression::Metric),
                (None, Some(row @ Expression::Column(_))) if self.catalog.drafted => of(Statistic::Sum, row.clone()),
                _ if clash.is_none() => continue,
                _ => {
                    return Err(Stuck::Refused(message!(
                        "reader.metric_leaves_out",
                        metric = tieout_types::names::phrase(name),
                        words = clash.map_or("", |it| self.written(it.node))
                    )));
                }
            };
            let draft = &mut self.draft;
            let uses = draft
                .measures
                .iter_mut()
                .chain(&mut draft.thresholds)
                .chain(draft.rank.iter_mut().map(|it| &mut it.by.by));
            uses.for_each(|used| replace(used, &figure.measure, &all));
        }
        Ok(())
    }
}

fn replace(expression: &mut Expression, old: &Expression, new: &Expression) {
    match expression == old {
        true => *expression = new.clone(),
        false => expression.operands_mut().into_iter().for_each(|operand| replace(operand, old, new)),
    }
}
