//! Where in the question a query's text was asked for: as it is, inflected, abbreviated, or as a code.

use std::ops::Range;

use tieout_language::Meaning;
use tieout_types::same_name;
use tieout_types::words::{Token, TokenKind, tokenize};

use super::Review;
use crate::query::Term;
use crate::question::{Cue, Name, Word, is_shortening, stem};

/// A value, then a form of it that no rule gives.
const IRREGULAR: &str = "buy:bought sell:sold pay:paid send:sent france:french spain:spanish netherlands:dutch \
    switzerland:swiss greece:greek poland:polish ireland:irish sweden:swedish denmark:danish norway:norwegian uk:british";
/// What turns a place into its people: Asian, Chinese, Iraqi.
const ENDINGS: [&str; 6] = ["n", "an", "ian", "vian", "ese", "i"];

impl Review<'_> {
    /// The words that ask for this text as a value of the subject.
    pub fn places_of(&self, text: &str, subject: &Term) -> Vec<Range<usize>> {
        let dimensions = self.dimensions(subject);
        let is_value = |meaning: &Meaning| {
            matches!(meaning, Meaning::Value { dimension, value }
                if same_name(value, text) && dimensions.iter().any(|own| same_name(own.name, dimension)))
        };
        let listed = self.question.phrases.iter().filter(|phrase| phrase.meanings.iter().any(is_value));
        let mut places: Vec<Range<usize>> = listed.map(|phrase| phrase.words.clone()).collect();
        places.extend(self.spelled(text));
        if places.is_empty() && !self.has_listed_values(subject) {
            places = self.abbreviated(text, subject);
        }
        if places.is_empty() {
            places = self.explained(text, subject);
        }
        places
    }

    /// The text's own words, in order. A leading number may be left out, as in `1-URGENT`, and so may the number that
    /// tells apart things of one long name.
    pub fn spelled(&self, text: &str) -> Vec<Range<usize>> {
        let tokens: Vec<Token> = tokenize(text).into_iter().filter(|token| token.kind != TokenKind::Mark).collect();
        let words = &self.question.words;
        let mut places = self.runs(&tokens);
        match &tokens[..] {
            _ if !places.is_empty() => {}
            [first, rest @ ..] if first.kind == TokenKind::Digits => places = self.runs(rest),
            [_, _, ..] if text.starts_with('@') => places = self.runs(&tokens[..1]),
            [name @ .., last] if last.kind == TokenKind::Digits && name.len() >= 2 => {
                places = self.runs(name);
                places.retain(|place| words.get(place.end).is_none_or(|next| next.kind != TokenKind::Digits));
            }
            // "Brands 12 and 13", or "the plated and brushed steel parts".
            [first, _, ..] if first.kind != TokenKind::Han => {
                let apart: Vec<Vec<Range<usize>>> = tokens.chunks(1).map(|token| self.runs(token)).collect();
                places = if apart.iter().any(Vec::is_empty) { Vec::new() } else { apart.concat() };
            }
            _ => {}
        }
        // A word of a metric's name asks for the metric, and for no filter.
        let is_metric = |word: &Word| matches!(word.meanings[..], [Meaning::Metric(_), ..]) && !word.stands_out;
        places.retain(|place| !words[place.clone()].iter().all(is_metric));
        places
    }

    /// Where the question has these words one after another, punctuation aside.
    fn runs(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        let words = &self.question.words;
        let run_from = |start: usize| {
            let mut rest = (start..words.len()).filter(|at| *at == start || words[*at].kind != TokenKind::Mark);
            let mut end = None;
            for token in tokens {
                end = Some(rest.next().filter(|at| is_spelling(&words[*at], token, tokens.len() == 1))? + 1);
            }
            Some(start..end?)
        };
        (0..words.len()).filter_map(run_from).collect()
    }

    /// `CA` for California, `NY` for New York, `R` for returned, and `UNITED STATES` for US.
    fn abbreviated(&self, text: &str, subject: &Term) -> Vec<Range<usize>> {
        let words = &self.question.words;
        let code = text.to_lowercase();
        let initials =
            |names: &mut dyn Iterator<Item = &str>| names.filter_map(|name| name.chars().next()).collect::<String>();
        let own_initials = initials(&mut code.split_whitespace());
        let is_code = (1..=3).contains(&text.len()) && text.chars().all(|c| c.is_ascii_uppercase());
        let may_be_initial = |word: &Word| {
            code.len() == 1
                && (!self.is_strict || subject.fields().any(|field| Name::new(&field.column).suggests(word)))
        };
        let place = |at: usize| {
            let word = &words[at];
            let run = words[at..].iter().take_while(|word| word.stands_out && word.is_text()).count();
            let run_initials = initials(&mut words[at..at + run].iter().map(|word| word.text.as_str()));
            if is_code && run > 1 && code.starts_with(&run_initials) {
                return Some(at..at + run);
            }
            let shortens = is_code
                && word.is_unknown()
                && (word.stands_out && code.len() > 1 || may_be_initial(word))
                && is_shortening(&code, &word.text);
            let expands = own_initials.len() > 1
                && word.text.len() <= 3
                && word.stands_out
                && word.text.starts_with(&own_initials);
            (shortens || expands).then_some(at..at + 1)
        };
        (0..words.len()).filter_map(place).collect()
    }

    /// A description or note that gives the text as the code for one of the question's words.
    fn explained(&self, text: &str, subject: &Term) -> Vec<Range<usize>> {
        let has_text = |sentence: &&str| {
            sentence.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').any(|word| word == text)
        };
        let sentences: Vec<Name> = self.prose(subject).filter(has_text).map(Name::new).collect();
        let explained = |(_, word): &(usize, &Word)| {
            word.is_unknown()
                && !subject.fields().any(|field| Name::new(&field.table).suggests(word))
                && sentences.iter().any(|sentence| sentence.has(word))
        };
        self.question.words.iter().enumerate().filter(explained).map(|(at, _)| at..at + 1).collect()
    }

    /// The sentences of the notes, and of the descriptions of the term's columns and their tables.
    fn prose(&self, term: &Term) -> impl Iterator<Item = &str> {
        let definitions = &self.defined.catalog.definitions;
        let tables: Vec<_> = term
            .fields()
            .filter_map(|field| {
                Some((definitions.table(&field.table)?.description.as_deref(), self.defined.description(field)))
            })
            .collect();
        let texts =
            tables.into_iter().flat_map(|(table, column)| [table, column]).chain([definitions.notes.as_deref()]);
        texts.flatten().flat_map(|text| text.split(['.', ';', '\n', '。', '；']))
    }
}

fn is_spelling(word: &Word, token: &Token, is_alone: bool) -> bool {
    if let Some(number) = word.as_number() {
        return token.text.replace(',', "").parse() == Ok(number);
    }
    if token.text.len() <= 2 && word.has(&[Cue::English, Cue::Filler]) && word.kind == TokenKind::Word {
        return word.text == token.text && (word.stands_out || !is_alone);
    }
    let own = stem(&token.text);
    // Canada and Canadian, success and successful.
    let shared = word.text.chars().zip(token.text.chars()).take_while(|(a, b)| a == b).count();
    let shorter = word.text.chars().count().min(token.text.chars().count());
    let is_derived = |ending: &&str| {
        word.text
            .strip_suffix(ending)
            .is_some_and(|root| root.len() >= 4 && token.text.starts_with(root) && token.text.len() <= root.len() + 1)
    };
    let is_irregular = |pair: &str| pair.split_once(':') == Some((&token.text, &word.text));
    word.stem == own
        || shared >= 5 && shared + 1 >= shorter
        || ENDINGS.iter().any(is_derived)
        || IRREGULAR.split(' ').any(is_irregular)
}
