//! Completions for the question box.

use serde::{Deserialize, Serialize};
use tieout_language::Meaning;
use tieout_language::lexicon::{Cue, Phrase, Question, Sense, Vocabulary, WORDS, key, names_of};
use tieout_semantic::model::Model;
use tieout_types::words::{TokenKind, tokenize};
use tieout_types::{Catalog, Failure, Worker};

use crate::values::search;

const MAX_COMPLETIONS: usize = 8;
const MAX_TYPED_TOKENS: usize = 6;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub label: String,
    pub meaning: Meaning,
    /// The whole text with the completion in place.
    pub text: String,
}

/// Names that the end of the text could be the start of. Those that take more of it come first.
pub fn complete(text: &str, catalog: &Catalog) -> Vec<Completion> {
    let definitions = &catalog.definitions;
    let mut names: Vec<(Vec<String>, Meaning)> = Vec::new();
    names.extend(
        definitions
            .metrics
            .iter()
            .map(|(name, metric)| (names_of(name, &metric.synonyms), Meaning::Metric(name.clone()))),
    );
    names.extend(
        definitions
            .dimensions
            .iter()
            .map(|(name, own)| (names_of(name, &own.synonyms), Meaning::Dimension(name.clone()))),
    );
    names.extend(
        definitions
            .filters
            .iter()
            .map(|(name, filter)| (names_of(name, &filter.synonyms), Meaning::Filter(name.clone()))),
    );
    for (dimension, definition) in &definitions.dimensions {
        names.extend(definition.values.iter().map(|(value, synonyms)| {
            (
                [std::slice::from_ref(value), synonyms].concat(),
                Meaning::Value { dimension: dimension.clone(), value: value.clone() },
            )
        }));
    }
    let tokens = tokenize(text);
    let mut completions: Vec<Completion> = Vec::new();
    for start in tokens.len().saturating_sub(MAX_TYPED_TOKENS)..tokens.len() {
        let typed = key(&tokens[start..]) + if text.ends_with(' ') { " " } else { "" };
        let keyed = |name: &String| key(&tokenize(name));
        // A name that is already whole needs no completing, and its last word starts no other.
        let is_whole = names.iter().flat_map(|(names, _)| names).any(|name| keyed(name) == typed);
        for (names, meaning) in &names {
            let label = names.iter().find(|name| keyed(name).starts_with(&typed) && keyed(name) != typed);
            if let Some(label) = label.filter(|_| completions.iter().all(|known| known.meaning != *meaning)) {
                completions.push(completion(text, tokens[start].span.start, label, meaning.clone()));
            }
        }
        if is_whole || !completions.is_empty() {
            break;
        }
    }
    // After "by", a dimension is the likeliest.
    let follows_by = |start: usize| {
        tokens
            .iter()
            .rfind(|token| token.span.end <= start)
            .is_some_and(|token| WORDS.cues.get(&token.text).contains(&Sense::Cue(Cue::By)))
    };
    completions.sort_by_key(|found| {
        !(matches!(found.meaning, Meaning::Dimension(_)) && follows_by(found.text.len() - found.label.len()))
    });
    completions.truncate(MAX_COMPLETIONS);
    completions
}

/// Values in the data that hold the unknown words at the end of the text.
pub async fn complete_values(text: &str, catalog: &Catalog, worker: &dyn Worker) -> Result<Vec<Completion>, Failure> {
    let question = Question::new(text);
    let phrases = question.phrases(&Vocabulary::of(catalog), &[]);
    let is_open = |phrase: &&Phrase| {
        !phrase.must_be(|cue| cue != Cue::Beyond)
            && (phrase.senses.is_empty() || question.tokens[phrase.tokens.start].kind == TokenKind::Digits)
    };
    let Some(first) = phrases.iter().rev().take(MAX_TYPED_TOKENS).take_while(is_open).last() else {
        return Ok(Vec::new());
    };
    let start = question.span(&first.tokens).start;
    let typed = text[start..].trim();
    if typed.len() < 3 {
        return Ok(Vec::new());
    }
    let model = Model::of(catalog);
    let dimensions: Vec<_> =
        catalog.definitions.dimensions.keys().filter_map(|name| model.attribute(name).ok()).collect();
    let found = search(&model, worker, dimensions.iter().map(|dimension| (dimension, vec![typed.to_owned()]))).await?;
    let mut completions: Vec<Completion> = Vec::new();
    for (dimension, matches) in dimensions.iter().zip(found.into_iter().flatten()) {
        for value in [matches.same, matches.partial, matches.near].concat() {
            if value != typed && completions.iter().all(|known| known.label != value) {
                completions.push(completion(
                    text,
                    start,
                    &value,
                    Meaning::Value { dimension: dimension.name.into(), value: value.clone() },
                ));
            }
        }
    }
    completions.truncate(MAX_COMPLETIONS);
    Ok(completions)
}

/// The bytes of each phrase of the text, and whether it is understood. A value that needs a search is not yet.
pub fn understood(text: &str, catalog: &Catalog) -> Vec<(std::ops::Range<usize>, bool)> {
    let mentions = tieout_language::mentions(text, catalog).into_iter();
    mentions.map(|mention| (mention.span, !mention.meanings.is_empty())).collect()
}

fn completion(text: &str, start: usize, label: &str, meaning: Meaning) -> Completion {
    Completion { label: label.into(), meaning, text: format!("{}{label}", &text[..start]) }
}
