//! Values and named filters: which belong together, which are negated, and which dimension a value is of.

use std::ops::RangeInclusive;

use tieout_language::lexicon::{Candidate, Cue, Hint, Sense, WORDS, names_of};
use tieout_semantic::model::expression::Additivity;
use tieout_semantic::model::goes_down;
use tieout_types::names::unquote;
use tieout_types::plan::ValueFilter;
use tieout_types::same_name;

use super::{Clause, Step};

const MAX_OPTIONS: usize = 12;

/// A filter whose dimension or value may still be open.
#[derive(Debug, Clone)]
pub struct OpenFilter {
    pub options: Vec<ValueFilter>,
    pub written: String,
    /// Otherwise the options are partial or near matches.
    pub exact: bool,
    /// Its values are joined by "and".
    pub says_and: bool,
    /// It may want a figure for each value, as "for A and for B" does.
    pub may_want_each: bool,
    /// The dimension that the definitions give the plain name to, if the question hints at no other.
    pub usual: Option<String>,
}

/// Values of one dimension that are listed together, or one named filter.
struct Run {
    places: Vec<usize>,
    dimensions: Vec<String>,
    /// With the dimension's name and the noun that it narrows.
    extent: RangeInclusive<usize>,
    is_named: bool,
    exclude: bool,
}

impl<'a> Clause<'a> {
    pub(super) fn filters(&mut self) -> Step {
        let mut runs: Vec<Run> = Vec::new();
        while let Some(&start) = self.unclaimed(|index| self.is_condition(index)).first() {
            let mut run = self.run_from(start);
            self.attach_name(&mut run);
            self.attach_part_of_name(&mut run);
            let narrows_noun =
                matches!(self.sense(start), Some(Sense::Filter(_))) && self.metric_at(start + 1).is_some();
            self.require(
                run.is_named || narrows_noun || run.places.iter().any(|&place| !self.items[place].weak),
                start,
            )?;
            self.attach_noun(&mut run, runs.last());
            self.attach_negation(&mut run, runs.last())?;
            self.link(&run, runs.last())?;
            match self.sense(start) {
                Some(Sense::Filter(name)) if run.exclude => self.draft.plan.except.push(name.clone()),
                Some(Sense::Filter(name)) => self.draft.plan.only.push(name.clone()),
                _ => self.add_filter(&mut run)?,
            }
            runs.push(run);
        }
        Ok(())
    }

    pub(super) fn candidates(&self, index: usize) -> &'a [Candidate] {
        if let Some(Sense::Values(candidates)) = self.sense(index) { candidates } else { &[] }
    }

    fn run_from(&mut self, start: usize) -> Run {
        let mut dimensions: Vec<String> = Vec::new();
        for candidate in self.candidates(start) {
            dimensions.extend(Some(&candidate.dimension).filter(|name| !dimensions.contains(name)).cloned());
        }
        let mut places = vec![start];
        loop {
            let last = places[places.len() - 1];
            // "AIR, RAIL or TRUCK", "in Asia and in Europe", "level 3 and level 4"
            let is_between = |index: usize| {
                self.passes(index, |cue| {
                    cue.is_conjunction() || cue.is_preposition() || matches!(cue, Cue::Compare | Cue::By)
                }) || self.is(index, &[Cue::Verb, Cue::Trade]) && self.is(index + 1, &[Cue::Compare])
                    || self.dimension_at(index).is_some_and(|name| dimensions.contains(name)) && !self.claimed[index]
            };
            let Some(next) = self.after(last, is_between) else { break };
            let is_link = |index| {
                self.passes(index, |cue| cue.is_conjunction() || cue == Cue::Compare)
                    || self.has(&[Cue::Compare]) && self.is(index, &[Cue::With])
            };
            let shared: Vec<_> = dimensions
                .iter()
                .filter(|name| self.candidates(next).iter().any(|found| found.dimension == **name))
                .cloned()
                .collect();
            if shared.is_empty() || !(last + 1..next).any(is_link) {
                break;
            }
            dimensions = shared;
            places.push(next);
        }
        let extent = start..=places[places.len() - 1];
        self.claim(extent.clone());
        let is_named = extent.clone().any(|index| self.dimension_at(index).is_some());
        Run { places, dimensions, extent, is_named, exclude: false }
    }

    /// "Segment BUILDING", "status is not open", "the furniture segment"
    fn attach_name(&mut self, run: &mut Run) {
        let (start, end) = (*run.extent.start(), *run.extent.end());
        let before = self.before(start, |index| {
            self.passes(index, |cue| cue.is_negation() || matches!(cue, Cue::Of | Cue::Preposition | Cue::Exactly))
        });
        let inner = run.extent.clone().find(|&index| self.dimension_at(index).is_some());
        for place in [Some(end + 1), before, inner].into_iter().flatten() {
            let Some(name) = self.dimension_at(place).filter(|name| run.dimensions.contains(name)) else { continue };
            // In "by customer in Europe" nothing says that Europe is a customer.
            if place + 1 < start && self.is(place + 1, &[Cue::Preposition]) && run.dimensions.len() > 1 {
                continue;
            }
            let is_subject = place < start && self.is(place.checked_sub(1), &[Cue::Which, Cue::WhichMany]);
            (run.dimensions, run.is_named) = (vec![name.clone()], true);
            if !self.claimed[place] && !is_subject {
                self.claim(
                    [place]
                        .into_iter()
                        .chain((place..start).filter(|&index| self.is(index, &[Cue::Exactly])))
                        .collect::<Vec<_>>(),
                );
                run.extent = place.min(*run.extent.start())..=place.max(*run.extent.end());
            }
        }
    }

    /// "Inactive accounts", where the dimension is the account status.
    fn attach_part_of_name(&mut self, run: &mut Run) {
        let place = run.extent.end() + 1;
        let has_metric = (0..place).any(|index| matches!(self.sense(index), Some(Sense::Metric(_))));
        let is_spare = |sense: &Sense| has_metric && matches!(sense, Sense::LikelyMetric(_));
        let Some(item) = self.items.get(place).filter(|item| item.sense.is_none_or(is_spare)) else { return };
        let word = WORDS.stem(&item.key);
        let has_word = |name: &String| {
            self.dimension_names(name)
                .iter()
                .any(|name| name.to_lowercase().split(' ').any(|own| WORDS.stem(own) == word))
        };
        if run.dimensions.iter().any(has_word) {
            run.dimensions.retain(has_word);
            run.extent = *run.extent.start()..=place;
            self.items[place].sense = None;
            self.claim([place]);
        }
    }

    /// "Customers in Europe", "urgent orders": the noun says whose value it is, and is otherwise idle.
    fn attach_noun(&mut self, run: &mut Run, previous: Option<&Run>) {
        let (start, end) = (*run.extent.start(), *run.extent.end());
        let is_link = |index| {
            self.passes(index, |cue| {
                cue.is_preposition() || cue.is_negation() || matches!(cue, Cue::Verb | Cue::Who | Cue::Which | Cue::By)
            })
        };
        let after = self.after(end, |index| self.is_condition(index) || self.is_period(index));
        let before = self.before(start, is_link);
        if self.is(end + 1, &[Cue::Those]) {
            self.claim([end + 1]);
            run.extent = start..=end + 1;
        }
        for place in [after, before].into_iter().flatten() {
            let Some(table) = self.table_at(place) else { continue };
            let fits = |name: &&String| match self.dimension_at(place).map(|noun| self.stops(noun)) {
                // "Senders in Spain" are in the country that is reached the way that senders are.
                Some(way @ [_, ..]) if self.stops(name).starts_with(way) => true,
                Some([_, ..]) if run.dimensions.len() > 1 => false,
                _ => self.describes(name, table),
            };
            let fitting: Vec<_> = run.dimensions.iter().filter(fits).cloned().collect();
            if fitting.is_empty() && !self.filter_describes(run.places[0], table) {
                continue;
            }
            run.dimensions = fitting;
            let lead = self
                .before(place.min(start), |index| self.is_condition(index) || self.is(index, &[Cue::All, Cue::Only]));
            let has_metric_before = (0..place).any(|index| self.metric_at(index).is_some());
            let is_table = matches!(self.sense(place), Some(Sense::Table(_)));
            let is_governed = self
                .passes(lead, |cue| cue.is_preposition() || cue.is_negation() || matches!(cue, Cue::By | Cue::Verb));
            let is_ranked = self.has(&[Cue::Top, Cue::Bottom, Cue::Most, Cue::Least, Cue::Best, Cue::Worst])
                && self.groups.is_empty()
                && !is_governed;
            let metric = self.after(place, |index| self.is_period(index) || is_table && self.cue(index).is_some());
            let stands_before_metric = place > end && self.metric_at(metric).is_some();
            let is_idle = (is_governed || has_metric_before || stands_before_metric) && (is_table || !is_ranked);
            if is_idle && !self.claimed[place] {
                let relative = (place + 1..start).filter(|&index| self.is(index, &[Cue::Who, Cue::Which]));
                self.claim(relative.chain([place]).collect::<Vec<_>>());
                if place == end + 1 || place < start && previous.is_none_or(|previous| *previous.extent.end() < place) {
                    run.extent = place.min(start)..=place.max(end);
                }
            }
            break;
        }
    }

    fn filter_describes(&self, place: usize, table: &str) -> bool {
        let Some(Sense::Filter(name)) = self.sense(place) else { return false };
        let own = self.model.filter(name).and_then(|(_, filter)| self.model.filter_table(filter));
        own.and_then(|own| self.model.route(table, &own.name, &[]))
            .is_ok_and(|route| route.is_some_and(|route| !goes_down(&route)))
    }

    fn attach_negation(&mut self, run: &mut Run, previous: Option<&Run>) -> Step {
        let (start, end) = (*run.extent.start(), *run.extent.end());
        let is_link = |index| {
            self.passes(index, |cue| {
                cue.is_preposition() || matches!(cue, Cue::By | Cue::Verb | Cue::Trade | Cue::Those | Cue::All)
            })
        };
        let before = self.before(start, is_link);
        // "All segments but machinery"
        let is_all_but = self.is(before, &[Cue::But]) && (0..start).any(|index| self.is(index, &[Cue::All, Cue::Each]));
        let mut cues: Vec<_> = run
            .extent
            .clone()
            .chain(before)
            .filter(|&index| self.passes(index, Cue::is_negation) && !self.claimed[index])
            .collect();
        cues.extend(before.filter(|_| is_all_but));
        self.require(cues.len() <= 1, start)?;
        cues.extend(Some(end + 1).filter(|&index| self.is(index, &[Cue::NotAfter])));
        run.exclude = !cues.is_empty();
        // 法国线上以外 may leave out only the rows that are both.
        let follows_closely = previous.is_some_and(|previous| *previous.extent.end() + 1 == start);
        self.require(
            !(follows_closely && self.is(end + 1, &[Cue::NotAfter]) && !self.items[start].key.is_ascii()),
            start,
        )?;
        // Orders that "have not shipped" are not all those with another status: some have been delivered since.
        let is_unreached = run.exclude && self.is(cues[0].checked_sub(1), &[Cue::Verb]) && !run.is_named;
        self.require(!(is_unreached && WORDS.is(Hint::Stage, &self.items[start].key)), start)?;
        if run.exclude {
            let anaphors = (cues[0]..start).filter(|&index| self.is(index, &[Cue::Those]));
            self.claim(anaphors.chain(cues).collect::<Vec<_>>());
        } else if let Some(previous) = previous.filter(|previous| previous.exclude) {
            let between = *previous.extent.end() + 1..start;
            let is_listed = !between.is_empty() && between.clone().all(|index| self.passes(index, Cue::is_conjunction));
            let is_parted = between
                .clone()
                .any(|index| self.is(index, &[Cue::Comma, Cue::Only, Cue::But]) || self.metric_at(index).is_some());
            // "Excluding urgent orders in Europe" may leave out less than it seems to.
            let is_and_list = is_listed && between.clone().any(|index| self.is(index, &[Cue::And, Cue::Or]));
            self.require(is_and_list || is_parted && !is_listed, run.places[0])?;
            run.exclude = is_and_list;
        }
        // "Shipped by truck", "placed by customers in Europe"
        let follows_verb = |index: usize| {
            index > 0 && (self.is(index - 1, &[Cue::Verb, Cue::Trade]) || WORDS.is_past(&self.items[index - 1].key))
        };
        let has_noun = run.extent.clone().any(|index| self.table_at(index).is_some() && !run.is_named);
        let by = (start.saturating_sub(1)..run.places[0])
            .filter(|&index| self.is(index, &[Cue::By]) && (!has_noun || follows_verb(index)));
        self.claim(by.collect::<Vec<_>>());
        Ok(())
    }

    /// Two conditions hold together. "And" between them may instead add their rows up, unless both are left out or
    /// each says what it is of.
    fn link(&mut self, run: &Run, previous: Option<&Run>) -> Step {
        let Some(previous) = previous else { return Ok(()) };
        let same = !run.dimensions.is_empty() && run.dimensions == previous.dimensions;
        self.require(!same || run.exclude && previous.exclude, run.places[0])?;
        let between = *previous.extent.end() + 1..*run.extent.start();
        if between
            .clone()
            .all(|index| self.passes(index, |cue| cue.is_conjunction() || cue.is_preposition() || cue.is_negation()))
        {
            let both_out = run.exclude && previous.exclude;
            let is_clear = |cue| both_out || cue == Cue::And && (run.is_named && previous.is_named || run.exclude);
            let links = between
                .clone()
                .filter(|&index| self.passes(index, |cue| matches!(cue, Cue::And | Cue::Or) && is_clear(cue)));
            self.claim(links.collect::<Vec<_>>());
        }
        Ok(())
    }

    fn add_filter(&mut self, run: &mut Run) -> Step {
        let (start, end) = (*run.extent.start(), *run.extent.end());
        let preposition = start.checked_sub(1).and_then(|index| self.cue(index));
        let hints = |name: &String, hint| self.dimension_names(name).iter().any(|name| WORDS.hints(hint, name));
        match preposition.filter(|_| !run.is_named) {
            Some(Cue::To) => run.dimensions.retain(|name| !hints(name, Hint::Origin)),
            Some(Cue::From) => run.dimensions.retain(|name| !hints(name, Hint::Destination)),
            _ => {}
        }
        let has_direction =
            run.dimensions.iter().any(|name| hints(name, Hint::Origin) || hints(name, Hint::Destination));
        let is_exact = |name: &String| {
            run.places
                .iter()
                .all(|&place| self.candidates(place).iter().any(|found| found.exact && found.dimension == *name))
        };
        let exact = run.dimensions.iter().any(is_exact);
        let mut dimensions: Vec<_> = run.dimensions.iter().filter(|name| !exact || is_exact(name)).cloned().collect();
        if dimensions.iter().any(|name| self.draft.plan.by.contains(name)) {
            dimensions.retain(|name| self.draft.plan.by.contains(name));
        }
        // A near match is worth asking about only where a value is expected.
        let is_expected = run.is_named
            || run.extent.clone().count() > run.places.len()
            || start == 0
            || run.exclude
            || preposition
                .is_some_and(|cue| cue.is_preposition() || matches!(cue, Cue::By | Cue::Only | Cue::FollowUp))
            || !self.items[start].written.is_ascii()
            || self.items[start].written.starts_with(char::is_uppercase);
        self.require(!dimensions.is_empty() && (exact || is_expected), run.places[0])?;
        let options = dimensions.iter().flat_map(|name| {
            self.value_lists(run, name).into_iter().map(|values| ValueFilter {
                dimension: name.clone(),
                values,
                exclude: run.exclude,
                keys: Vec::new(),
            })
        });
        let options: Vec<_> = options.take(MAX_OPTIONS).collect();
        let doubtful = run.places.iter().find(|&&place| self.candidates(place).iter().all(|found| !found.exact));
        let written = self.items[*doubtful.unwrap_or(&run.places[0])].written.to_owned();
        let usual = self.usual_dimension(&dimensions).filter(|_| !has_direction);
        self.compare_values(run, &dimensions, start..=end)?;
        let says_and = (start..=end).any(|index| self.is(index, &[Cue::And]));
        let is_itemized =
            (start..end).any(|index| self.is(index, &[Cue::And]) && self.passes(index + 1, Cue::is_preposition));
        // Sums are often wanted together, and rates and averages seldom.
        let is_rate = |name: &String| self.model.measure(name).is_ok_and(|measure| measure.nature == Additivity::Other);
        let lists_rates = says_and
            && self.groups.is_empty()
            && (0..self.items.len()).filter_map(|index| self.metric_at(index)).any(is_rate)
            && self.unclaimed(|index| self.is_group(index)).is_empty();
        let may_want_each = (is_itemized || lists_rates) && !run.exclude && !self.has(&[Cue::Total, Cue::Overall]);
        self.draft.filters.push(OpenFilter { options, written, exact, says_and, may_want_each, usual });
        Ok(())
    }

    /// One list, unless some words match several values.
    fn value_lists(&self, run: &Run, dimension: &str) -> Vec<Vec<String>> {
        let mut lists = vec![Vec::new()];
        for &place in &run.places {
            let own = self.candidates(place).iter().filter(|found| found.dimension == dimension);
            let (exact, near): (Vec<_>, Vec<_>) = own.partition(|found| found.exact);
            let choices: Vec<Vec<_>> =
                if exact.is_empty() { near.into_iter().map(|found| vec![found]).collect() } else { vec![exact] };
            let longer = lists.iter().flat_map(|list: &Vec<String>| {
                choices
                    .iter()
                    .map(move |choice| list.iter().chain(choice.iter().map(|found| &found.value)).cloned().collect())
            });
            lists = longer.take(MAX_OPTIONS).collect();
        }
        lists
    }

    pub(super) fn dimension_names(&self, name: &str) -> Vec<String> {
        self.catalog
            .definitions
            .dimension(name)
            .map_or_else(Vec::new, |(name, dimension)| names_of(name, &dimension.synonyms))
    }

    fn stops(&self, dimension: &str) -> &'a [String] {
        self.catalog.definitions.dimension(dimension).map_or(&[], |(_, dimension)| &dimension.via)
    }

    /// Where "country" means the customer's and the supplier's is "supplier country", so does the name of a country.
    fn usual_dimension(&self, dimensions: &[String]) -> Option<String> {
        // So is a member a member, and not the one who recommended a member.
        let is_direct = |name: &str, other: &str| {
            let [own, other] = [name, other].map(|name| self.model.attribute(name).ok());
            own.zip(other).is_some_and(|(own, other)| {
                (own.table, &own.sql) == (other.table, &other.sql)
                    && own.definition.via.is_empty()
                    && !other.definition.via.is_empty()
            })
        };
        let is_plainer = |name: &String, other: &String| {
            let others = self.dimension_names(other);
            self.dimension_names(name)
                .iter()
                .any(|own| !others.contains(own) && others.iter().any(|other| other.ends_with(own.as_str())))
        };
        let usual = dimensions.iter().find(|name| {
            dimensions.iter().all(|other| other == *name || is_plainer(name, other) || is_direct(name, other))
        })?;
        let mut others_stops = dimensions.iter().filter(|name| *name != usual).flat_map(|name| self.stops(name));
        let is_mentioned = |stop: &String| {
            (0..self.items.len()).any(|index| {
                self.table_at(index).is_some_and(|table| same_name(table, &unquote(stop)))
                    || self.dimension_at(index).is_some_and(|name| self.stops(name).contains(stop))
            })
        };
        (!others_stops.any(|stop| !self.stops(usual).contains(stop) && is_mentioned(stop))).then(|| usual.clone())
    }

    /// "Germany versus France" and "which is higher, A or B" show each value on its own.
    fn compare_values(&mut self, run: &Run, dimensions: &[String], extent: RangeInclusive<usize>) -> Step {
        if run.places.len() < 2 || run.exclude {
            return Ok(());
        }
        let is_versus = extent.clone().any(|index| self.is(index, &[Cue::Compare]));
        // "Is revenue higher in A or in B?" asks which too.
        let is_either = extent.clone().any(|index| self.is(index, &[Cue::Or])) && self.groups.is_empty();
        let is_comparative = !self.unclaimed(|index| self.is(index, &[Cue::More, Cue::Less])).is_empty();
        let has_choice = is_comparative && (is_either || self.has(&[Cue::Which, Cue::Who]));
        let each = extent.start().checked_sub(1).filter(|&index| self.is(index, &[Cue::Each]) && !self.claimed[index]);
        let cue = self.take(&[Cue::Compare, Cue::Separately]).or(each);
        if is_versus || has_choice || cue.is_some() {
            let usual = self.usual_dimension(dimensions);
            let dimension = usual.ok_or_else(|| self.stuck(run.places[0]))?;
            self.claim(each);
            if has_choice {
                self.take(&[Cue::Which, Cue::Who]);
                let repeated = self.unclaimed(|index| self.dimension_at(index) == Some(&dimension));
                self.claim(repeated);
            }
            if !self.draft.plan.by.contains(&dimension) {
                self.draft.plan.by.push(dimension);
                self.groups.push(run.places[0]);
            }
        }
        Ok(())
    }
}
