//! A metric's name that the sentence has pulled apart: "how many units did we ship", "gross and net revenue".

use tieout_catalog::Catalog;
use tieout_catalog::words::tokenize;

use crate::lexicon::{Cue, Phrase, Question, Sense, WORDS, forms, names_of};

/// Gives the noun the sense of the whole name, and silences the stray word.
pub fn join_split_names(question: &Question, phrases: &mut [Phrase], catalog: &Catalog) {
    let mut names: Vec<(&String, Vec<String>)> = Vec::new();
    for (name, metric) in &catalog.definitions.metrics {
        let words = names_of(name, &metric.synonyms)
            .into_iter()
            .map(|name| tokenize(&name).into_iter().map(|token| token.text).collect());
        names.extend(words.map(|words| (name, words)));
    }
    let has_auxiliary = phrases.iter().any(|phrase| phrase.has(Cue::Auxiliary));
    let metrics_named = |noun: &[String], stray: &str| {
        let fits = |word: &String| {
            word == stray || has_auxiliary && WORDS.is_past(word) && WORDS.stem(word) == WORDS.stem(stray)
        };
        let same = |own: &[String]| {
            own.len() == noun.len() && own.iter().zip(noun).all(|(own, word)| forms(own).contains(word))
        };
        let named = names.iter().filter(|(_, words)| {
            words.split_first().into_iter().chain(words.split_last()).any(|(word, rest)| fits(word) && same(rest))
        });
        let mut senses: Vec<_> = named.map(|(name, _)| Sense::Metric((*name).clone())).collect();
        senses.dedup();
        senses
    };
    for stray in 0..phrases.len() {
        let before = phrases[..stray].iter().rfind(|phrase| !phrase.must_be(Cue::is_silent));
        let is_governed = before.is_some_and(|phrase| {
            phrase.can_be(|cue| {
                cue.is_preposition() || cue.is_negation() || matches!(cue, Cue::By | Cue::Per | Cue::Each | Cue::But)
            })
        });
        if phrases[stray].tokens.len() > 1 || !is_loose(&phrases[stray]) {
            continue;
        }
        let word = question.key(&phrases[stray].tokens);
        for noun in (0..phrases.len()).filter(|&noun| noun != stray) {
            let words: Vec<_> = question.key(&phrases[noun].tokens).split(' ').map(String::from).collect();
            let between = &phrases[noun.min(stray) + 1..noun.max(stray)];
            let is_paired = matches!(between, [link] if link.can_be(|cue| matches!(cue, Cue::And | Cue::Compare)));
            let is_metric = phrases[noun].senses.iter().any(|sense| matches!(sense, Sense::Metric(_)));
            if is_paired && is_metric && words.len() > 1 {
                // The stray word takes the place of the noun's own first or last word.
                let shared = if stray < noun { &words[1..] } else { &words[..words.len() - 1] };
                if let senses @ [_, ..] = metrics_named(shared, &word).as_slice() {
                    phrases[stray].senses = senses.to_vec();
                    break;
                }
            }
            let is_listed = |index: Option<usize>| {
                index
                    .and_then(|index| phrases.get(index))
                    .is_some_and(|link| link.can_be(|cue| matches!(cue, Cue::And | Cue::Or)))
            };
            let is_noun = phrases[noun].senses.iter().any(|sense| !matches!(sense, Sense::Cue(_) | Sense::Values(_)));
            let crosses_groups =
                between.iter().any(|phrase| phrase.can_be(|cue| matches!(cue, Cue::And | Cue::Or))) && stray < noun;
            if is_noun
                && !is_governed
                && !crosses_groups
                && !is_listed(stray.checked_sub(1))
                && !is_listed(Some(stray + 1))
                && let senses @ [_, ..] = metrics_named(&words, &word).as_slice()
            {
                phrases[noun].senses = senses.to_vec();
                phrases[stray].senses = vec![Sense::Cue(Cue::Filler)];
                break;
            }
        }
    }
}

/// A word with no sense that the question could need it for.
fn is_loose(phrase: &Phrase) -> bool {
    phrase
        .senses
        .iter()
        .all(|sense| matches!(sense, Sense::Values(_) | Sense::LikelyMetric(_) | Sense::Cue(Cue::Verb | Cue::Trade)))
}
