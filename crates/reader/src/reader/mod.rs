//! The built-in reader. It answers only when every word of the question has a place in one plan.
//!
//! ```text
//! question ──lexicon──► phrases ──senses──► ways to read it ──verdict──► a plan, a question back, or a refusal
//!                          ▲  └── words left over ──lookup──► values in the data ─┐
//!                          └──────────────────────────────────────────────────────┘
//! ```

mod clause;
mod follow_up;
mod lookup;
mod options;
mod requests;
mod senses;
mod verdict;

use tieout_language::join_split_names;
use tieout_language::lexicon::{Cue, Phrase, Question, Sense, Vocabulary, WORDS};
use tieout_messages::{label, say};
use tieout_semantic::model::Model;
use tieout_types::{Catalog, Failure, Language, MetricPlan, Worker};

use crate::{Choice, Next, Reading, Reply, match_values, suggestions};
use clause::Stuck;
use senses::Way;
use verdict::Judge;

/// No plan takes more to say, and the ways to read a question multiply with its length.
const MAX_TOKENS: usize = 120;

/// `last` is the plan of the answer before, which a follow-up changes.
pub async fn read(
    text: &str,
    catalog: &Catalog,
    last: Option<&MetricPlan>,
    worker: &dyn Worker,
) -> Result<Reading, Failure> {
    let (question, language) = (Question::new(text), Language::of(text));
    let vocabulary = Vocabulary::of(catalog).with_counted_rows(catalog);
    let mut phrases = question.phrases(&vocabulary, &[]);
    let request = requests::saved(&question, &phrases, &vocabulary, catalog)
        .or_else(|| requests::about_itself(&phrases))
        .or_else(|| requests::edit(&question, &phrases, catalog, language));
    if let Some(reading) = request {
        return Ok(reading);
    }
    let reader = Reader {
        question: &question,
        vocabulary: &vocabulary,
        model: Model::of(catalog),
        judge: Judge { catalog, last, language },
    };
    let mut reading = reader.attempt(phrases.clone());
    // The data is searched only when the definitions' own words do not settle it.
    let is_doubtful = |phrase: &Phrase| {
        let key = question.key(&phrase.tokens);
        let is_one_word = !question.written(&phrase.tokens).contains(' ')
            || key.split_once(' ').is_some_and(|(first, _)| WORDS.cues.get(first).contains(&Sense::Cue(Cue::Article)));
        phrase.can_be(Cue::may_be_value) && is_one_word || WORDS.is_ordinary(&key)
    };
    let is_named_number = |pair: &[Phrase]| {
        pair[0].senses.iter().any(|sense| matches!(sense, Sense::Dimension(_)))
            && pair[1].senses.iter().any(|sense| matches!(sense, Sense::Number(_)))
    };
    let is_settled = matches!(reading, Reading::Plan { .. })
        && !phrases.iter().any(is_doubtful)
        && !phrases.windows(2).any(is_named_number);
    if !is_settled && question.tokens.len() <= MAX_TOKENS {
        let found = lookup::values_in(&question, &phrases, &reader.model, worker).await?;
        phrases = question.phrases(&vocabulary, &found);
        reading = match (reader.attempt(phrases.clone()), reading) {
            (Reading::Unread(_), first @ (Reading::Clarify(_) | Reading::Decline(_))) => first,
            (second, _) => second,
        };
    }
    match reading {
        Reading::Plan { plan, notes } => Ok(match match_values(&plan, catalog, worker, language).await? {
            Reading::Plan { plan, notes: more } => {
                Reading::Plan { plan, notes: if notes.is_empty() { more } else { notes } }
            }
            reading => reading,
        }),
        Reading::Unread(_) => Ok(requests::never_done(&question, &phrases, catalog, language).unwrap_or(reading)),
        reading => Ok(reading),
    }
}

struct Reader<'a> {
    question: &'a Question<'a>,
    vocabulary: &'a Vocabulary,
    model: Model<'a>,
    judge: Judge<'a>,
}

impl Reader<'_> {
    fn attempt(&self, mut phrases: Vec<Phrase>) -> Reading {
        let Judge { catalog, last, .. } = self.judge;
        if self.question.tokens.len() > MAX_TOKENS {
            return self.unread(&[], Stuck(String::new()));
        }
        join_split_names(self.question, &mut phrases, catalog);
        let differing = |a: &Way, b: &Way| {
            let mut places = (0..phrases.len()).filter(|&index| a.choices[index] != b.choices[index]);
            let is_named = |index: &usize| !matches!(phrases[*index].senses[a.choices[*index]], Sense::Cue(_));
            let place = places.clone().find(is_named).or(places.next())?;
            Some(self.question.written(&phrases[place].tokens).to_owned())
        };
        match senses::ways(self.question, &phrases, catalog, &self.model, last) {
            Ok(ways) => {
                self.judge.decide(&ways, differing).unwrap_or_else(|| self.unread(&phrases, Stuck(String::new())))
            }
            Err(stuck) => self.unread(&phrases, stuck),
        }
    }

    fn unread(&self, phrases: &[Phrase], Stuck(stuck): Stuck) -> Reading {
        let language = self.judge.language;
        let is_unknown = |phrase: &Phrase| phrase.senses.is_empty();
        let runs = phrases.chunk_by(|a, b| is_unknown(a) == is_unknown(b)).filter(|run| is_unknown(&run[0]));
        let unknown = runs.map(|run| self.question.written(&(run[0].tokens.start..run[run.len() - 1].tokens.end)));
        let unknown: Vec<_> = unknown.take(4).map(|words| say!(language, "reader.words", words)).collect();
        let unknown = unknown.join(label!(language, "common.comma"));
        let text = if !unknown.is_empty() {
            say!(language, "reader.i_found_nothing_definitions", unknown)
        } else if let Some(things) = self.uncounted(phrases, &stuck) {
            say!(language, "reader.no_metric_counts", things)
        } else if !stuck.is_empty() {
            say!(language, "reader.i_cant_tell_how", stuck)
        } else {
            say!(language, "reader.i_cant_put_question")
        };
        let choices = self.respelled(phrases).into_iter().chain(suggestions(self.judge.catalog, language)).collect();
        Reading::Unread(Reply { text, choices })
    }

    /// What "how many" asks about, where the question names no metric.
    fn uncounted(&self, phrases: &[Phrase], stuck: &str) -> Option<&str> {
        let written = |phrase: &Phrase| self.question.written(&phrase.tokens);
        let is_metric = |sense: &Sense| matches!(sense, Sense::Metric(_) | Sense::LikelyMetric(_));
        let pair = phrases.windows(2).find(|pair| pair[0].has(Cue::HowMany) && written(&pair[0]) == stuck)?;
        let is_dimension = pair[1].senses.iter().any(|sense| matches!(sense, Sense::Dimension(_)));
        (is_dimension && !phrases.iter().flat_map(|phrase| &phrase.senses).any(is_metric)).then(|| written(&pair[1]))
    }

    /// The question again, if each unknown word is a slip away from a name.
    fn respelled(&self, phrases: &[Phrase]) -> Option<Choice> {
        let mut text = self.question.text.to_owned();
        for phrase in phrases.iter().rev().filter(|phrase| phrase.senses.is_empty()) {
            text.replace_range(
                self.question.span(&phrase.tokens),
                self.vocabulary.names.nearest(&self.question.key(&phrase.tokens))?,
            );
        }
        (text != self.question.text).then(|| Choice { label: text.clone(), next: Next::Wording(text) })
    }
}
