//! A metric's name that the sentence has pulled apart: "how many units did we ship", "gross and net revenue".

use std::ops::Range;

use tieout_types::Catalog;
use tieout_types::words::tokenize;

use crate::lexicon::{Cue, Hint, Phrase, Question, Sense, WORDS, forms, names_of, with_other_nouns};

/// "How many units do we have in stock" leaves two phrases astray.
const MOST_STRAY_PHRASES: usize = 3;

/// Gives the noun the sense of the whole name, and silences the stray words.
pub fn join_split_names(question: &Question, phrases: &mut [Phrase], catalog: &Catalog) {
    let mut names = Vec::new();
    for (name, metric) in &catalog.definitions.metrics {
        let words = |name: String| tokenize(&name).into_iter().map(|token| token.text).collect();
        let own = names_of(name, &metric.synonyms);
        let others: Vec<_> = own.iter().flat_map(|own| with_other_nouns(own, catalog)).collect();
        names.extend(own.into_iter().chain(others).map(|own| (name, words(own))));
    }
    let joiner = Joiner { question, names, has_auxiliary: phrases.iter().any(|phrase| phrase.has(Cue::Auxiliary)) };
    for noun in 0..phrases.len() {
        if phrases[noun].senses.iter().all(|sense| matches!(sense, Sense::Cue(_) | Sense::Period(_)))
            && !phrases[noun].senses.is_empty()
        {
            continue;
        }
        for partner in [noun.checked_sub(2), Some(noun + 2)].into_iter().flatten() {
            if let Some(senses) = joiner.paired(phrases, noun, partner) {
                phrases[partner].senses = senses;
            }
        }
        let count = phrases.len();
        let mut strays =
            (0..count).flat_map(|start| (start + 1..=count.min(start + MOST_STRAY_PHRASES)).map(move |end| start..end));
        if let Some((senses, stray)) = strays.find_map(|stray| Some((joiner.joined(phrases, noun, &stray)?, stray))) {
            phrases[noun].senses = senses;
            phrases[stray].iter_mut().for_each(|phrase| phrase.senses = vec![Sense::Cue(Cue::Stop)]);
        }
    }
    if !phrases.iter().flat_map(|phrase| &phrase.senses).any(|sense| matches!(sense, Sense::Metric(_))) {
        joiner.name_by_verb(phrases);
    }
}

struct Joiner<'a> {
    question: &'a Question<'a>,
    /// Each metric with the words of one of its names.
    names: Vec<(&'a String, Vec<String>)>,
    has_auxiliary: bool,
}

impl Joiner<'_> {
    /// "How much did we lend" asks for the amount lent, and "how many helmets did we sell" for the units sold.
    fn name_by_verb(&self, phrases: &mut [Phrase]) -> Option<()> {
        let asking = phrases.iter().position(|phrase| phrase.has(Cue::HowMuch) || phrase.has(Cue::HowMany))?;
        let is_value = |phrase: &Phrase| phrase.senses.iter().any(|sense| matches!(sense, Sense::Values(_)));
        let named = |verb: usize| {
            let (words, between) = (self.words(&phrases[verb..=verb]), &phrases[asking + 1..verb]);
            if phrases[asking].has(Cue::HowMuch) {
                let named =
                    WORDS.hinting(Hint::Sums).filter_map(|noun| self.metrics_named(std::slice::from_ref(noun), &words));
                return named.flatten().collect();
            }
            // The goods are what something is done to. In "how many guests booked", the guests do it.
            let is_of_goods = between.first().is_some_and(is_value)
                && between.last().is_some_and(|phrase| phrase.has(Cue::Stop))
                && between
                    .iter()
                    .all(|phrase| is_value(phrase) || phrase.can_be(|cue| cue.is_silent() || cue == Cue::Verb));
            let is_in_pieces = |metric: &String| {
                self.names.iter().any(|(own, name)| *own == metric && WORDS.is(Hint::Pieces, &name[0]))
            };
            let is_named = |name: &[String]| matches!(name, [_, done] if is_past_of(done, &words.join(" ")));
            let named =
                self.names.iter().filter(|(metric, name)| is_of_goods && is_named(name) && is_in_pieces(metric));
            named.map(|(metric, _)| Sense::Metric((*metric).clone())).collect::<Vec<_>>()
        };
        let verbs = (asking + 1..phrases.len()).filter(|&verb| is_loose(&phrases[verb]));
        let (verb, mut senses) = verbs.map(|verb| (verb, named(verb))).find(|(_, senses)| !senses.is_empty())?;
        senses.dedup();
        phrases[verb].senses = senses;
        for helper in phrases[asking + 1..verb].iter_mut().filter(|phrase| phrase.must_be(|cue| cue == Cue::Verb)) {
            helper.senses = vec![Sense::Cue(Cue::Stop)];
        }
        Some(())
    }

    /// In "gross and net revenue", the partner takes the place of one word of the noun.
    fn paired(&self, phrases: &[Phrase], noun: usize, partner: usize) -> Option<Vec<Sense>> {
        let words = self.words(&phrases[noun..=noun]);
        let is_paired = is_loose(phrases.get(partner)?)
            && phrases[noun.midpoint(partner)].can_be(|cue| matches!(cue, Cue::And | Cue::Compare));
        let shared = if partner < noun { words.split_first() } else { words.split_last() }?.1;
        self.metrics_named(shared, &self.words(&phrases[partner..=partner])).filter(|_| is_paired && !shared.is_empty())
    }

    fn joined(&self, phrases: &[Phrase], noun: usize, stray: &Range<usize>) -> Option<Vec<Sense>> {
        let is_free = if stray.len() == 1 {
            is_loose(&phrases[stray.start])
        } else {
            stray.start > noun && phrases[stray.start].can_be(Cue::is_preposition)
        };
        if !is_free || stray.contains(&noun) {
            return None;
        }
        // "Units by ship" and "orders not cancelled" use the word for something else, and so does a list of values.
        let before = phrases[..stray.start].iter().rfind(|phrase| !phrase.must_be(Cue::is_silent));
        let is_listing = |phrase: &Phrase| phrase.can_be(|cue| matches!(cue, Cue::And | Cue::Or));
        let governs = |cue: Cue| {
            cue.is_preposition() || cue.is_negation() || matches!(cue, Cue::By | Cue::Per | Cue::Each | Cue::But)
        };
        let is_taken = before.is_some_and(|before| before.can_be(governs) || is_listing(before));
        let is_listed =
            phrases.get(stray.end).is_some_and(is_listing) && phrases.get(stray.end + 1).is_some_and(is_loose);
        let crosses_list = phrases[noun.min(stray.end)..noun.max(stray.start)].iter().any(is_listing);
        // "How many customers placed orders" counts the customers, and not the orders placed.
        let has_own_subject = stray.start < noun && stray.start > 1 && phrases[stray.start - 2].has(Cue::HowMany);
        if is_taken || has_own_subject && phrases[stray.start].has(Cue::Verb) || is_listed || crosses_list {
            return None;
        }
        // The tickets that we "did open" are not the open tickets.
        let is_deed =
            self.has_auxiliary && stray.len() == 1 && stray.start > noun && phrases[stray.start - 1].has(Cue::Stop);
        let (noun, stray) = (self.words(&phrases[noun..=noun]), self.words(&phrases[stray.clone()]));
        if is_deed && !WORDS.is_past(&stray[0]) {
            return self.metrics_named_by(&noun, &stray, is_past_of);
        }
        // "On the lot" is the end of "cars on lot".
        let is_article = |word: &String| WORDS.cues.get(word).contains(&Sense::Cue(Cue::Article));
        let bare: Vec<_> = stray.iter().filter(|word| stray.len() == 1 || !is_article(word)).cloned().collect();
        self.metrics_named(&noun, &stray).or_else(|| self.metrics_named(&noun, &bare))
    }

    fn words(&self, phrases: &[Phrase]) -> Vec<String> {
        let tokens = phrases[0].tokens.start..phrases[phrases.len() - 1].tokens.end;
        self.question.key(&tokens).split(' ').map(String::from).collect()
    }

    /// The metrics with a name that is made of the two parts, in either order.
    fn metrics_named(&self, noun: &[String], stray: &[String]) -> Option<Vec<Sense>> {
        self.metrics_named_by(noun, stray, |own, word| own == word || self.has_auxiliary && is_past_of(own, word))
    }

    fn metrics_named_by(
        &self,
        noun: &[String],
        stray: &[String],
        is_same: impl Fn(&str, &str) -> bool,
    ) -> Option<Vec<Sense>> {
        let is_noun = |own: &[String]| {
            own.iter().zip(noun).all(|(own, word)| own.get(..1) == word.get(..1) && forms(own).contains(word))
        };
        let is_stray = |own: &[String]| own.iter().zip(stray).all(|(own, word)| is_same(own, word));
        let named = self.names.iter().filter(|(_, words)| {
            words.len() == noun.len() + stray.len()
                && (is_noun(words) && is_stray(&words[noun.len()..])
                    || is_noun(&words[stray.len()..]) && is_stray(words))
        });
        let mut senses: Vec<_> = named.map(|(name, _)| Sense::Metric((*name).clone())).collect();
        senses.dedup();
        Some(senses).filter(|senses| !senses.is_empty())
    }
}

fn is_past_of(past: &str, verb: &str) -> bool {
    WORDS.is_past(past) && WORDS.stem(past) == WORDS.stem(verb)
}

/// A word with no sense that the question could need it for.
fn is_loose(phrase: &Phrase) -> bool {
    phrase.senses.iter().all(|sense| {
        matches!(sense, Sense::Values(_) | Sense::LikelyMetric(_) | Sense::Cue(Cue::Verb | Cue::Trade | Cue::Joined))
    })
}
