//! From the ways through a chart to one outcome: a plan with what it assumes, a question back, or a refusal.

use std::ops::Range;
use std::rc::Rc;

use tieout_language::{DICTIONARY, Phrase, Referent, ReferentKind, Sense, parse};
use tieout_messages::{label, say, words};
use tieout_semantic::{Model, PlanErrorKind, PlanWords};
use tieout_types::{Ask, Assumption, Choice, Language, Period, Pipeline, PlanPart};

use crate::lookup::CloseValue;
use crate::lower::{Context, Fork, Stuck, lower};
use crate::outcome::{plan_choice, word_choice};
use crate::oversights::has_oversight;
use crate::values::correction;
use crate::{Reading, Reply, suggestions};

const MOST_PATHS: usize = 48;
const MOST_LEFT_OUT: usize = 3;
const MOST_CHOICES: usize = 8;
/// What each fork adds to the cost of a way, so that one which leaves nothing open is preferred.
const FORK: u32 = 12;
/// A way that costs this much more than the plainest, which gave no plan, needs a look.
const FAR_FETCHED: u32 = 28;

type Path = Vec<Rc<Phrase>>;

pub struct Judge<'a> {
    pub context: Context<'a>,
    pub model: &'a Model<'a>,
    /// As it was typed.
    pub question: &'a str,
    pub language: Language,
}

/// A way through the chart that comes to a plan.
struct Way {
    path: Path,
    cost: u32,
    plan: Pipeline,
    forks: Vec<Fork>,
    idle: Vec<Range<usize>>,
}

impl Judge<'_> {
    pub fn decide(&self, close: &[CloseValue]) -> Reading {
        let paths = self.context.chart.paths(MOST_PATHS);
        let Some((least, first)) = paths.first().cloned() else { return self.unread(&Stuck::Empty) };
        let (mut ways, mut fault): (Vec<Way>, Option<(u32, Stuck)>) = (Vec::new(), None);
        for (cost, path) in paths {
            let is_refused = matches!(fault, Some((own, Stuck::Refused(_))) if cost > own + 20);
            if ways.iter().any(|way| way.cost < cost)
                || is_refused
                || cost > least + if self.context.vocabulary.catalog.drafted { 150 } else { 50 }
            {
                break;
            }
            match self.way(path, cost) {
                Ok(way) => ways.push(way),
                Err(stuck @ Stuck::Refused(_))
                    if (cost <= least + 10 || ways.is_empty() && cost <= least + 45)
                        && !matches!(fault, Some((_, Stuck::Refused(_)))) =>
                {
                    fault = Some((cost, stuck))
                }
                Err(stuck) => drop(fault.get_or_insert((cost, stuck))),
            }
        }
        ways.sort_by_key(|way| way.cost);
        let path = ways.first().map_or(&first, |way| &way.path);
        if path.iter().any(|phrase| phrase.sense == Sense::Unknown) {
            return self.ask_about_unknown(path, ways.first(), close);
        }
        let Some(best) = ways.first() else {
            return match (self.unread(&fault.map_or(Stuck::Empty, |(_, stuck)| stuck)), self.without_stuck(&first)) {
                (Reading::Unread(reply), Some(choice)) => Reading::Open(Reply { choices: vec![choice], ..reply }),
                (reading, _) => reading,
            };
        };
        let mut rivals: Vec<&Way> = Vec::new();
        for way in ways.iter().filter(|way| way.cost == best.cost) {
            rivals.extend(Some(way).filter(|way| rivals.iter().all(|known| known.plan != way.plan)));
        }
        if rivals.len() > 1 {
            return self.ask_which_sense(&rivals);
        }
        if let Some((at, fork)) = best.forks.iter().enumerate().find(|(_, fork)| fork.question.is_some()) {
            let text = fork.question.as_ref().map(|it| words(it, self.language)).unwrap_or_default();
            return Reading::Clarify(Reply { text, choices: self.choices(&self.plans_at(best, at)) });
        }
        let is_far_fetched = self.context.vocabulary.catalog.drafted
            && (best.cost >= least + FAR_FETCHED || has_oversight(&best.path, &best.plan, self.context));
        Reading::Plan {
            plan: best.plan.clone(),
            notes: self.corrections(&best.path),
            assumptions: self.assumptions(best, is_far_fetched),
        }
    }

    fn way(&self, path: Path, cost: u32) -> Result<Way, Stuck> {
        let lowering = lower(&parse(&path, self.language), &path, self.context, &[])?;
        let (plan, forks, idle) = (lowering.plan, lowering.forks, lowering.idle);
        // Another option may fit where the first does not, and the user is asked anyway.
        if let Err(error) = self.model.compile(&plan, self.language) {
            let way = Way { path, cost, plan, forks, idle };
            let open = way.forks.iter().position(|fork| fork.question.is_some());
            return match open.and_then(|at| self.plans_at(&way, at).into_iter().next()) {
                Some(plan) => Ok(Way { plan, ..way }),
                None if error.kind == PlanErrorKind::Invalid => Err(Stuck::Empty),
                None => Err(Stuck::Refused(error.message)),
            };
        }
        Ok(Way {
            cost: cost + FORK * forks.iter().filter(|it| it.question.is_none()).count().min(1) as u32,
            path,
            plan,
            forks,
            idle,
        })
    }

    /// The plan for each option of a fork.
    fn plans_at(&self, way: &Way, fork: usize) -> Vec<Pipeline> {
        let (tree, mut plans) = (parse(&way.path, self.language), Vec::new());
        for option in 0..way.forks[fork].options {
            let taken = [vec![0; fork], vec![option]].concat();
            let plan = lower(&tree, &way.path, self.context, &taken).ok().map(|it| it.plan);
            plans.extend(plan.filter(|plan| !plans.contains(plan) && self.model.compile(plan, self.language).is_ok()));
        }
        plans.truncate(MOST_CHOICES);
        plans
    }

    /// The way that these tokens give when they are taken otherwise.
    fn with(&self, path: &[Rc<Phrase>], phrase: Phrase) -> Option<Way> {
        let (before, after) = (
            path.iter().filter(|it| it.tokens.end <= phrase.tokens.start),
            path.iter().filter(|it| it.tokens.start >= phrase.tokens.end),
        );
        self.way(before.cloned().chain([Rc::new(phrase.clone())]).chain(after.cloned()).collect(), 0).ok()
    }

    fn word_means(&self, tokens: &Range<usize>, referent: &Referent) -> Choice {
        let (words, meaning) = (self.context.chart.written(tokens), self.name_of(referent));
        word_choice(say!(self.language, "reader.word_means", words, meaning), self.question, &[(words, &referent.name)])
    }

    fn name_of(&self, referent: &Referent) -> String {
        match referent.kind {
            ReferentKind::Thing => say!(self.language, "reader.rows_of", table = referent.table),
            _ => referent.label().to_owned(),
        }
    }

    fn assumptions(&self, way: &Way, is_far_fetched: bool) -> Vec<Assumption> {
        let (chart, language) = (self.context.chart, self.language);
        let mut assumptions = Vec::new();
        let is_sure = |referent: &Referent| {
            way.path
                .iter()
                .any(|it| !it.is_assumed && matches!(&it.sense, Sense::Name(own) if own.name == referent.name))
        };
        for phrase in way.path.iter().filter(|it| it.is_assumed && !way.idle.contains(&it.tokens)) {
            let words = chart.written(&phrase.tokens);
            let confirm = || vec![plan_choice(say!(language, "reader.yes_that"), way.plan.clone())];
            let (meaning, choices) = match &phrase.sense {
                Sense::Name(referent) if is_sure(referent) => continue,
                Sense::Name(referent) => {
                    let others = chart.senses(&phrase.tokens).filter_map(|other| match &other.sense {
                        Sense::Name(own) if self.with(&way.path, (**other).clone())?.plan != way.plan => Some(own),
                        _ => None,
                    });
                    (
                        self.name_of(referent),
                        [referent]
                            .into_iter()
                            .chain(others.take(3))
                            .map(|it| self.word_means(&phrase.tokens, it))
                            .collect(),
                    )
                }
                Sense::Values(referent, values) => {
                    let leave_out = word_choice(
                        say!(language, "reader.leave_out", words = say!(language, "reader.words", words)),
                        self.question,
                        &[(words, "")],
                    );
                    (format!("{}: {}", referent.label(), values.join(", ")), [confirm(), vec![leave_out]].concat())
                }
                _ => (self.model.describe(&way.plan, language).to_string(), confirm()),
            };
            assumptions.push(Assumption { words: say!(language, "reader.took_as", words, meaning), choices });
        }
        if !way.forks.is_empty() || is_far_fetched && assumptions.is_empty() {
            let mut plans = vec![way.plan.clone()];
            for plan in (0..way.forks.len()).flat_map(|fork| self.plans_at(way, fork)) {
                plans.extend(Some(plan).filter(|plan| !plans.contains(plan)));
            }
            let mut choices = self.choices(&plans);
            choices[0].label = say!(language, "reader.yes_that");
            let reading = self.model.describe(&way.plan, language).to_string();
            assumptions.insert(0, Assumption { words: say!(language, "reader.assumed_reading", reading), choices });
        }
        assumptions
    }

    fn corrections(&self, path: &[Rc<Phrase>]) -> Vec<String> {
        let correction = |phrase: &Rc<Phrase>| {
            let Sense::Values(referent, values) = &phrase.sense else { return None };
            let declared = self.context.vocabulary.catalog.definitions.dimension(&referent.name);
            let is_declared = declared.is_some_and(|(_, it)| it.values.contains_key(&values[0]));
            correction(self.context.chart.written(&phrase.tokens), values, self.language).filter(|_| !is_declared)
        };
        path.iter().filter_map(correction).collect()
    }

    fn ask_which_sense(&self, rivals: &[&Way]) -> Reading {
        let differing = rivals[0].path.iter().find(|it| rivals[1].path.iter().all(|other| !Rc::ptr_eq(it, other)));
        let tokens = differing.map_or(0..1, |it| it.tokens.clone());
        let mut choices = self.choices(&rivals.iter().map(|way| way.plan.clone()).collect::<Vec<_>>());
        for (choice, way) in choices.iter_mut().zip(rivals) {
            if let Some(Sense::Name(referent)) = way.path.iter().find(|it| it.tokens == tokens).map(|it| &it.sense) {
                *choice = Choice { label: choice.label.clone(), ..self.word_means(&tokens, referent) };
            }
        }
        let words = self.context.chart.written(&tokens);
        Reading::Clarify(Reply { text: say!(self.language, "reader.can_mean_more_than", words), choices })
    }

    /// An unknown word may be part of a value, another name for something, or idle. The user knows which.
    fn ask_about_unknown(&self, path: &[Rc<Phrase>], without: Option<&Way>, close: &[CloseValue]) -> Reading {
        let (chart, language) = (self.context.chart, self.language);
        let runs = path.chunk_by(|a, b| (a.sense == Sense::Unknown) == (b.sense == Sense::Unknown));
        let runs: Vec<_> = runs
            .filter(|run| run[0].sense == Sense::Unknown)
            .map(|run| run[0].tokens.start..run[run.len() - 1].tokens.end)
            .collect();
        let written: Vec<_> = runs.iter().map(|run| chart.written(run)).collect();
        let quoted: Vec<_> = written.iter().take(6).map(|words| say!(language, "reader.words", words)).collect();
        let unknown = quoted.join(label!(language, "common.comma"));
        let as_value = |it: &CloseValue| {
            let sense = Sense::Values(it.referent.clone(), it.values.clone());
            let way = self.with(
                path,
                Phrase { tokens: it.tokens.clone(), sense, classes: vec!["value", "test"], cost: 0, is_assumed: false },
            )?;
            way.path.iter().all(|it| it.sense != Sense::Unknown).then_some(way.plan)
        };
        let mut plans: Vec<Pipeline> = Vec::new();
        for plan in close.iter().filter_map(as_value) {
            plans.extend(Some(plan).filter(|plan| !plans.contains(plan)));
        }
        let leave_out = without.map(|_| {
            word_choice(
                say!(language, "reader.leave_out", words = unknown),
                self.question,
                &written.iter().map(|it| (*it, "")).collect::<Vec<_>>(),
            )
        });
        let leave_out = leave_out.or_else(|| self.without_stuck(path));
        if !plans.is_empty() {
            let text = say!(language, "reader.nothing_data_called_just", written = chart.written(&close[0].tokens));
            let is_lower_case =
                written.iter().all(|it| !it.contains(char::is_uppercase)) && self.context.vocabulary.catalog.drafted;
            let mut choices = self.choices(&plans);
            let place = choices.len().min(2);
            choices.splice(place..place, leave_out.filter(|_| is_lower_case));
            return Reading::Clarify(Reply { text, choices });
        }
        let mut choices = Vec::new();
        for run in runs.iter().take(2) {
            choices.extend(self.names_for(path, run, without).into_iter().map(|it| {
                let mut choice = self.word_means(run, it);
                let others: Vec<_> =
                    runs.iter().filter(|other| *other != run).map(|other| (chart.written(other), "")).collect();
                if !others.is_empty() {
                    let rest = others
                        .iter()
                        .map(|(words, _)| say!(language, "reader.words", words))
                        .collect::<Vec<_>>()
                        .join(label!(language, "common.comma"));
                    choice.label = say!(language, "reader.and_leave_out", first = choice.label, words = rest);
                    choice.amendments.extend(word_choice(String::new(), "", &others).amendments);
                }
                choice
            }));
        }
        let is_sound = without.is_some_and(|way| way.forks.is_empty());
        let text = match (is_sound || choices.is_empty(), &leave_out) {
            (true, Some(_)) => say!(language, "reader.leave_out_question", unknown),
            (true, None) => {
                return Reading::Unread(Reply {
                    text: say!(language, "reader.i_found_nothing_definitions", unknown),
                    choices: suggestions(self.context.vocabulary.catalog, language),
                });
            }
            (false, _) => say!(language, "reader.which_of_these", unknown),
        };
        choices.truncate(MOST_CHOICES - 1);
        choices.splice(..0, leave_out);
        Reading::Open(Reply { text, choices })
    }

    /// What an unknown word could name and give a plan, the likeliest first.
    fn names_for(&self, path: &[Rc<Phrase>], run: &Range<usize>, without: Option<&Way>) -> Vec<&Rc<Referent>> {
        let (chart, vocabulary) = (self.context.chart, self.context.vocabulary);
        let key = chart.key(run);
        let is_used = |it: &Referent| {
            path.iter()
                .any(|phrase| matches!(&phrase.sense, Sense::Name(own) | Sense::Values(own, _) if own.name == it.name))
        };
        let before = path.iter().rfind(|it| it.tokens.end <= run.start && !it.classes.contains(&"article"));
        let follows =
            |classes: &[&str]| before.is_some_and(|it| classes.iter().any(|class| it.classes.contains(class)));
        let wanted = match () {
            () if follows(&["how_many", "distinct"]) => ReferentKind::Thing,
            () if follows(&["by", "each", "per", "which", "number"]) => ReferentKind::Label,
            () => ReferentKind::Figure,
        };
        let likeness = |it: &Referent| {
            it.phrases
                .iter()
                .flat_map(|it| it.split(' '))
                .map(|word| (strsim::jaro_winkler(word, &key) * 100.0) as u32)
                .max()
                .filter(|it| *it > 78)
        };
        let mut candidates: Vec<_> =
            vocabulary.referents.iter().filter(|it| !is_used(it) && !it.is_derived && !it.is_count).collect();
        candidates.sort_by_cached_key(|it| (std::cmp::Reverse(likeness(it)), it.kind != wanted, it.is_id()));
        let gives_plan = |it: &&Rc<Referent>| {
            let way = self.with(path, chart.name(run.clone(), (*it).clone(), 0, false));
            way.is_some_and(|way| without.is_none_or(|own| own.plan != way.plan))
        };
        candidates.into_iter().take(16).filter(gives_plan).take(MOST_CHOICES).collect()
    }

    /// Words with no place may be left out too, but only for this question.
    fn without_stuck(&self, path: &[Rc<Phrase>]) -> Option<Choice> {
        let (chart, language, mut path) = (self.context.chart, self.language, path.to_vec());
        let mut left_out: Vec<_> =
            path.iter().filter(|it| it.sense == Sense::Unknown).map(|it| it.tokens.clone()).collect();
        for _ in 0..=MOST_LEFT_OUT {
            let tokens = match self.way(path.clone(), 0) {
                Err(Stuck::At(tokens)) if !DICTIONARY.is(&chart.key(&tokens), "not") => tokens,
                Err(_) => return None,
                Ok(_) => {
                    left_out.sort_by_key(|tokens| tokens.start);
                    let quoted: Vec<_> =
                        left_out.iter().map(|it| say!(language, "reader.words", words = chart.written(it))).collect();
                    let mut rest = chart.text.to_owned();
                    left_out.iter().rev().for_each(|tokens| rest.replace_range(chart.span(tokens), ""));
                    let words = quoted.join(label!(language, "common.comma"));
                    return Some(Choice::new(say!(language, "reader.leave_out", words), Ask::Local(rest)));
                }
            };
            path.retain(|it| !tokens.contains(&it.tokens.start));
            left_out.retain(|it| it.end <= tokens.start || it.start >= tokens.end);
            left_out.push(tokens);
            path.first()?;
        }
        None
    }

    fn unread(&self, stuck: &Stuck) -> Reading {
        let (language, choices) = (self.language, suggestions(self.context.vocabulary.catalog, self.language));
        let text = match stuck {
            Stuck::At(tokens) => say!(language, "reader.i_cant_tell_how", stuck = self.context.chart.written(tokens)),
            Stuck::Empty => say!(language, "reader.i_cant_put_question"),
            Stuck::Refused(message) => return Reading::Decline(Reply { text: words(message, language), choices }),
        };
        Reading::Unread(Reply { text, choices })
    }

    /// Each labelled with the words that set it apart from the others.
    fn choices(&self, plans: &[Pipeline]) -> Vec<Choice> {
        let all: Vec<_> =
            plans.iter().take(MOST_CHOICES).map(|plan| self.model.describe(plan, self.language)).collect();
        let choice = |(plan, own): (&Pipeline, &PlanWords)| {
            let mut label = own.clone();
            label.parts.retain(|(_, part)| !all.iter().all(|other| other.parts.iter().any(|(_, it)| it == part)));
            if label.parts.iter().any(|(part, _)| matches!(part, PlanPart::Metric(_))) {
                label.parts.retain(|(part, _)| !matches!(part, PlanPart::Rank | PlanPart::Threshold(_)));
            }
            if let (Some(period), [(PlanPart::Period, days)]) = (plan.period(), label.parts.as_mut_slice())
                && matches!(period, Period::This(_) | Period::Last(..))
            {
                *days = format!("{} ({days})", period.in_words(self.language));
            }
            plan_choice(if label.parts.is_empty() { own } else { &label }.to_string(), plan.clone())
        };
        plans.iter().zip(&all).map(choice).collect()
    }
}
