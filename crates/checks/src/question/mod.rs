//! A question as words, each with what the definitions and the lexicon know of it.

mod lexicon;
mod name;
mod turns;
mod word;

use std::ops::Range;

use tieout_language::Meaning;
use tieout_types::plan::Bound;
use tieout_types::words::{TokenKind, number_at, tokenize};
use tieout_types::{Catalog, Language, Period};

pub(crate) use self::lexicon::{Cue, stem};
pub(crate) use self::name::{Name, is_shortening};
pub(crate) use self::word::{Phrase, Standing, Word};

const MAX_WORDS: usize = 1_000;

/// The earlier questions, then this one.
pub(crate) struct Question {
    pub language: Language,
    pub words: Vec<Word>,
    pub phrases: Vec<Phrase>,
    /// Some of it was too long to read.
    pub is_cut: bool,
    /// The first of the earlier questions whose periods and values still bind.
    first_binding: usize,
    /// The year that the earlier questions were about.
    pub year_in_view: Option<i32>,
}

/// Whether the question says "not" of something.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Polarity {
    Plain,
    Negated,
    Unclear,
}

impl Question {
    pub fn read(question: &str, earlier: &[String], catalog: &Catalog) -> Self {
        let mut read = Self::empty(question);
        let question = question.trim().replace('\r', "");
        let (demands, background) = question.split_once("\n\n").unwrap_or((&question, ""));
        if !earlier.is_empty() {
            let inherited = turns::inherited(demands, earlier, catalog);
            read.first_binding = inherited.texts.len() - inherited.binding;
            read.year_in_view = inherited.year;
            for (turn, text) in inherited.texts.iter().enumerate() {
                read.add(text, Standing::Earlier(turn), catalog);
            }
        }
        read.add(demands, Standing::Demand, catalog);
        read.add(background, Standing::Background, catalog);
        read
    }

    fn empty(text: &str) -> Self {
        Self {
            language: Language::of(text),
            words: Vec::new(),
            phrases: Vec::new(),
            is_cut: false,
            first_binding: 0,
            year_in_view: None,
        }
    }

    fn add(&mut self, text: &str, standing: Standing, catalog: &Catalog) {
        let tokens = tokenize(text);
        if tokens.len() > MAX_WORDS {
            self.is_cut |= standing == Standing::Demand;
            return;
        }
        let base = self.words.len();
        let texts: Vec<String> = tokens.iter().map(|token| token.text.clone()).collect();
        let is_shouted =
            tokens.iter().filter(|token| text[token.span.clone()].starts_with(char::is_lowercase)).count() == 0;
        let mut sentence = self.words.last().map_or(0, |word| word.sentence + 1);
        let (mut starts_sentence, mut quoted) = (true, false);
        for (at, token) in tokens.iter().enumerate() {
            let written = &text[token.span.clone()];
            let pair = |first: usize| tokens.get(first..first + 2).map(|two| format!("{}{}", two[0].text, two[1].text));
            let is_han = token.kind == TokenKind::Han;
            self.words.push(Word {
                text: token.text.clone(),
                written: written.to_owned(),
                stem: stem(&token.text),
                kind: token.kind,
                pairs: at.checked_sub(1).into_iter().chain([at]).filter(|_| is_han).filter_map(pair).collect(),
                cues: Vec::new(),
                meanings: Vec::new(),
                stands_out: quoted || !starts_sentence && !is_shouted && written.starts_with(char::is_uppercase),
                sentence,
                standing,
            });
            let spaced = |neighbour: Option<char>| neighbour.is_none_or(|c| !c.is_ascii_alphanumeric());
            let (before, after) = (text[..token.span.start].chars().next_back(), text[token.span.end..].chars().next());
            if token.kind == TokenKind::Mark && "\"'`“”「」".contains(token.text.as_str()) {
                quoted = !quoted && spaced(before);
            }
            let ends_sentence = ".?!;:。".contains(token.text.as_str()) && spaced(after);
            sentence += usize::from(ends_sentence);
            starts_sentence = ends_sentence || starts_sentence && token.kind == TokenKind::Mark;
        }
        for at in 0..texts.len() {
            for (cue, length) in lexicon::cues_at(&texts[at..]) {
                self.words[base + at..base + at + length].iter_mut().for_each(|word| word.cues.push(cue));
            }
        }

        let mut covered = 0;
        for mention in tieout_language::mentions(text, catalog) {
            let start = tokens.iter().position(|token| token.span.end > mention.span.start).unwrap_or(tokens.len());
            let mut end = tokens.iter().position(|token| token.span.start >= mention.span.end).unwrap_or(tokens.len());
            let mut meanings = without_implied_counts(mention.meanings, &text[mention.span], catalog);
            if let Some((number, length)) = number_at(&tokens[start..]).filter(|_| meanings.is_empty()) {
                (meanings, end) = (vec![Meaning::Number(number)], start + length);
            }
            if start >= covered && start < end && !meanings.is_empty() {
                let written = text[tokens[start].span.start..tokens[end - 1].span.end].to_owned();
                self.add_phrase(Phrase { words: base + start..base + end, written, meanings, standing });
                covered = end;
            }
        }
        // The "no" of "no more than" or "no. of" denies nothing, and the "least" of "at least" ranks nothing.
        for word in self.words[base..].iter_mut().filter(|word| word.has(&[Cue::AtLeast, Cue::AtMost, Cue::Count])) {
            word.cues.retain(|cue| !matches!(cue, Cue::Negation | Cue::High | Cue::Low | Cue::Extreme));
        }
        self.settle_around_numbers(base);
        self.settle_spans(base);
        self.settle_inclusions(base);
        self.settle_comparatives(base);
    }

    /// The "than" of "more stock than" says what "more than" does.
    fn settle_comparatives(&mut self, first: usize) {
        const REACH: usize = 6;
        for at in first..self.words.len() {
            let is_bare = self.words[at].text == "than"
                && !self.words[at].has(&[Cue::Above, Cue::Below, Cue::After, Cue::Before, Cue::Negation]);
            let comparative =
                self.words[first..at].iter().rev().take(REACH).find(|word| word.has(&[Cue::More, Cue::Less]));
            let cue = comparative.map(|word| if word.has(&[Cue::More]) { Cue::Above } else { Cue::Below });
            self.words[at].cues.extend(cue.filter(|_| is_bare));
        }
    }

    /// The "over" of "over the last 3 months" compares nothing.
    fn settle_spans(&mut self, first: usize) {
        for at in first..self.words.len() {
            let next = self.words[at + 1..].iter().find(|word| !word.has(&[Cue::Article]));
            let is_span = next.and_then(Word::period).is_some_and(|period| !matches!(period, Period::Ago(..)));
            if is_span && self.words[at].text == "over" {
                self.words[at].cues = vec![Cue::Filler];
            }
        }
    }

    /// "Including those with no orders" leaves nothing out.
    fn settle_inclusions(&mut self, first: usize) {
        const REACH: usize = 6;
        for at in first..self.words.len() {
            let is_inclusion = self.words[at].has(&[Cue::Including])
                && !self.words[at].has(&[Cue::OwnPeriod])
                && !self.words[..at].last().is_some_and(Word::is_negation);
            let lacks = |word: &Word| word.is_negation() || ["none", "zero"].contains(&word.text.as_str());
            if let Some(length) = self.words[at..].iter().take(REACH).position(lacks).filter(|_| is_inclusion) {
                for at in [at, at + length] {
                    self.words[at].cues = vec![Cue::Unmatched, Cue::Filler];
                }
            }
        }
    }

    /// "5%" asks for no share, and "more than 5" for no comparison of two columns.
    fn settle_around_numbers(&mut self, first: usize) {
        for at in (first..self.words.len()).filter(|at| self.words[*at].is_number()).collect::<Vec<usize>>() {
            if let Some(unit) = self.words.get_mut(at + 1).filter(|unit| unit.has(&[Cue::Percent])) {
                unit.cues.retain(|cue| *cue != Cue::Ratio);
            }
            let is_bound = |word: &&mut Word| word.has(&[Cue::Above, Cue::Below, Cue::AtLeast, Cue::AtMost]);
            for word in self.words[at.saturating_sub(3).max(first)..at].iter_mut().filter(is_bound) {
                word.cues.retain(|cue| !matches!(cue, Cue::Relative | Cue::Change | Cue::Derived));
            }
        }
    }

    fn add_phrase(&mut self, phrase: Phrase) {
        for word in &mut self.words[phrase.words.clone()] {
            word.meanings.clone_from(&phrase.meanings);
            // "Last" in "last month" asks for no ranking, nor "average" in a metric's name for an average.
            if word.is_claimed() {
                word.cues.retain(|cue| matches!(cue, Cue::English | Cue::Foreign | Cue::OwnPeriod));
            }
            for meaning in &phrase.meanings {
                word.cues.extend(match meaning {
                    Meaning::Comparison => Some(Cue::Change),
                    Meaning::Grouping => Some(Cue::Split),
                    Meaning::Negation => Some(Cue::Negation),
                    Meaning::Share => Some(Cue::Ratio),
                    Meaning::Direction(_) => Some(Cue::Extreme),
                    _ => None,
                });
            }
        }
        self.phrases.push(phrase);
    }

    pub fn written(&self, words: Range<usize>) -> String {
        let separator = if self.words[words.start].kind == TokenKind::Han { "" } else { " " };
        self.words[words].iter().map(|word| word.written.as_str()).collect::<Vec<&str>>().join(separator)
    }

    /// Whether any of the cues is anywhere in the conversation.
    pub fn hints(&self, cues: &[Cue]) -> bool {
        self.words.iter().any(|word| word.has(cues))
    }

    /// The first word of this very question that has one of the cues.
    pub fn demands(&self, cues: &[Cue]) -> Option<&Word> {
        self.demanding_words().map(|(_, word)| word).find(|word| word.has(cues))
    }

    pub fn demanding_words(&self) -> impl Iterator<Item = (usize, &Word)> {
        self.words.iter().enumerate().filter(|(_, word)| word.standing == Standing::Demand)
    }

    pub fn demanding_phrases(&self) -> impl Iterator<Item = &Phrase> {
        self.phrases.iter().filter(|phrase| phrase.standing == Standing::Demand)
    }

    /// Those of this question, and those that a follow-up left standing.
    pub fn binding_phrases(&self) -> impl Iterator<Item = &Phrase> {
        self.phrases.iter().filter(|phrase| match phrase.standing {
            Standing::Earlier(turn) => turn >= self.first_binding,
            standing => standing == Standing::Demand,
        })
    }

    /// The noun of "how many different customers".
    pub fn counted_word(&self) -> Option<usize> {
        let (cue, _) = self.demanding_words().find(|(_, word)| word.has(&[Cue::Count]))?;
        let is_value = |word: &Word| matches!(word.meanings[..], [Meaning::Value { .. } | Meaning::Filter(_), ..]);
        let is_noun = |word: &Word| word.table().is_some() || word.names_dimension();
        let at = (cue..self.words.len())
            .find(|at| is_noun(&self.words[*at]) || !self.words[*at].is_small() && !is_value(&self.words[*at]))?;
        let at =
            self.phrases.iter().find(|phrase| phrase.words.contains(&at)).map_or(at, |phrase| phrase.words.end - 1);
        // In "customer orders" the first word only says whose.
        let is_last = self.words[at].text.ends_with('s')
            && !self.words.get(at + 1).is_some_and(|next| next.text.starts_with('\''));
        let is_direct = self.words[cue..at].iter().all(|word| word.has(&[Cue::Count]) || !word.has(&[Cue::English]));
        (is_last && is_direct).then_some(at)
    }

    pub fn meanings(&self) -> impl Iterator<Item = &Meaning> {
        self.phrases.iter().flat_map(|phrase| &phrase.meanings)
    }

    pub fn free_words(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| word.is_free())
    }

    pub fn words_before(&self, phrase: &Phrase, count: usize) -> &[Word] {
        &self.words[phrase.words.start.saturating_sub(count)..phrase.words.start]
    }

    /// Passing over any article.
    pub fn word_before(&self, at: usize) -> Option<&Word> {
        self.words[..at].iter().rfind(|word| !word.has(&[Cue::Article]))
    }

    /// "More than" before the number, or "or more" after it.
    pub fn bound_of(&self, number: &Phrase) -> Option<Bound> {
        let lead = self.words[..number.words.start].iter().rfind(|word| word.is_text() || !word.meanings.is_empty());
        if let Some([Meaning::Bound(bound)]) = lead.map(|word| &word.meanings[..]) {
            return Some(*bound);
        }
        let is_unit = |word: &&Word| word.kind == TokenKind::Mark && word.cues.is_empty();
        let before = self.words[..number.words.start].iter().rev().find(|word| !is_unit(word));
        let mut after = self.words[number.words.end..].iter().take(2);
        let range_start = self.words[..number.words.start].iter().rev().filter(|word| !is_unit(word)).take(3);
        match range_start.map(|word| word.text.as_str()).collect::<Vec<&str>>()[..] {
            ["between", ..] => return Some(Bound::AtLeast),
            ["and", _, "between"] => return Some(Bound::AtMost),
            _ => {}
        }
        let bounds = [
            (Cue::AtLeast, Bound::AtLeast),
            (Cue::AtMost, Bound::AtMost),
            (Cue::Above, Bound::Above),
            (Cue::Below, Bound::Below),
        ];
        let said_before = bounds.into_iter().find(|(cue, _)| before.is_some_and(|word| word.has(&[*cue])));
        said_before.map(|(_, bound)| bound).or_else(|| {
            let word = after.find(|word| word.has(&[Cue::OrMore, Cue::OrLess]))?;
            Some(if word.has(&[Cue::OrMore]) { Bound::AtLeast } else { Bound::AtMost })
        })
    }

    pub fn polarity(&self, words: &Range<usize>) -> Polarity {
        const MAX_REACH: usize = 6;
        let in_sentence = |word: &&Word| word.sentence == self.words[words.start].sentence;
        let before: Vec<&Word> = self.words[..words.start].iter().rev().take_while(in_sentence).collect();
        let Some(distance) = before.iter().position(|word| word.is_negation()) else {
            let is_trailed =
                self.words[words.end..].iter().take(3).filter(in_sentence).any(|word| word.has(&[Cue::LeftOut]));
            let is_lacked = before.first().is_some_and(|word| word.has(&[Cue::Absence]));
            return if is_trailed || is_lacked { Polarity::Unclear } else { Polarity::Plain };
        };
        // "Excluding phone in Peru" is about Peru.
        let moves_on = |pair: &[&Word]| {
            ["in", "for"].contains(&pair[0].text.as_str())
                && matches!(pair[1].meanings[..], [Meaning::Value { .. }, ..])
        };
        if before[..distance].windows(2).any(moves_on) {
            return Polarity::Plain;
        }
        // A negation reaches over small words and the names of things, but not into the next part of the sentence.
        let is_object = |word: &Word| !word.is_small() && word.table().is_none() && !word.names_dimension();
        let mut past_object = before[..distance].iter().rev().skip_while(|word| !is_object(word));
        let is_cut_off = past_object.any(|word| {
            word.has(&[Cue::Place, Cue::Split, Cue::Which]) || ["but", "with", ","].contains(&word.text.as_str())
        });
        if is_cut_off || distance > MAX_REACH { Polarity::Unclear } else { Polarity::Negated }
    }

    /// Whether only small words and the names of things part these words from an "or".
    pub fn is_beside_or(&self, words: &Range<usize>) -> bool {
        let is_or = |word: &Word| ["or", "或"].contains(&word.text.as_str());
        let stops = |word: &&Word| is_or(word) || word.is_unknown() || word.text == ",";
        let (before, after) =
            (self.words[..words.start].iter().rev().find(stops), self.words[words.end..].iter().find(stops));
        before.into_iter().chain(after).any(is_or)
    }

    /// Whether the phrase follows "by", "for each" or the like, alone or in a list.
    pub fn is_split_by(&self, phrase: &Phrase) -> bool {
        let joins_list = |word: &&Word| {
            word.has(&[Cue::And, Cue::Article])
                || word.meanings.iter().any(|meaning| matches!(meaning, Meaning::Dimension(_) | Meaning::Grain(_)))
        };
        let mut before = self.words[..phrase.words.start].iter().rev().skip_while(joins_list);
        before.next().is_some_and(|word| word.has(&[Cue::Split]))
            && !before.next().is_some_and(|word| word.has(&[Cue::Sorted]))
    }
}

/// A table's name also suggests the metric that counts its rows. Only a metric that lists the word is held to it, since
/// "how many customers ordered" is not the count of all customers.
fn without_implied_counts(mut meanings: Vec<Meaning>, written: &str, catalog: &Catalog) -> Vec<Meaning> {
    let stems = |text: &str| tokenize(text).iter().map(|token| stem(&token.text)).collect::<Vec<String>>();
    let lists_it = |name: &String| {
        let synonyms = catalog.definitions.metric(name).into_iter().flat_map(|(_, metric)| &metric.synonyms);
        synonyms.chain([name]).any(|own| stems(own) == stems(written))
    };
    if meanings.iter().any(|meaning| matches!(meaning, Meaning::Table(_))) {
        meanings.retain(|meaning| !matches!(meaning, Meaning::Metric(name) if !lists_it(name)));
    }
    meanings
}
