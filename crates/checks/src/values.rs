//! Where in the question a query's text, number or column was asked for.

use std::ops::Range;

use tieout_catalog::names::unquote;
use tieout_catalog::same_name;
use tieout_catalog::words::{Token, TokenKind, tokenize};
use tieout_metrics::Meaning;

use crate::Review;
use crate::query::{Field, Filter, Op, Term};
use crate::question::{Cue, Name, Word, is_shortening, stem};

/// What a yes-or-no column holds.
const FLAGS: [&str; 8] = ["yes", "no", "y", "n", "true", "false", "是", "否"];

impl Review<'_> {
    /// The words that ask for this text as a value of the subject.
    pub fn places_of(&self, text: &str, subject: &Term) -> Vec<Range<usize>> {
        let dimensions = self.defined.dimensions_of(subject, self.query);
        let is_value = |meaning: &Meaning| {
            matches!(meaning, Meaning::Value { dimension, value }
                if same_name(value, text) && dimensions.iter().any(|own| same_name(own.name, dimension)))
        };
        let listed = self.question.phrases.iter().filter(|phrase| phrase.meanings.iter().any(is_value));
        let mut places: Vec<Range<usize>> = listed.map(|phrase| phrase.words.clone()).collect();
        places.extend(self.spelled(text));
        if places.is_empty() && dimensions.iter().all(|dimension| dimension.definition.values.is_empty()) {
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
        let find = |tokens: &[Token]| -> Vec<Range<usize>> {
            let end_of = |start: usize| {
                let mut rest = (start..words.len()).filter(|at| *at == start || words[*at].kind != TokenKind::Mark);
                tokens.iter().try_fold(start, |_, token| {
                    rest.next().filter(|at| is_spelling(&words[*at], token, tokens.len() == 1)).map(|at| at + 1)
                })
            };
            (0..words.len()).filter_map(|start| Some(start..end_of(start).filter(|end| *end > start)?)).collect()
        };
        let mut places = find(&tokens);
        if let (Some(domain), [name, ..]) = (text.strip_prefix('@'), &tokens[..])
            && domain.contains('.')
        {
            places.extend(find(std::slice::from_ref(name)));
        }
        match &tokens[..] {
            _ if !places.is_empty() => {}
            [first, rest @ ..] if first.kind == TokenKind::Digits => places = find(rest),
            [name @ .., last] if last.kind == TokenKind::Digits && name.len() >= 2 => {
                places = find(name);
                places.retain(|place| words.get(place.end).is_none_or(|next| next.kind != TokenKind::Digits));
            }
            // "Brands 12 and 13", or "the plated and brushed steel parts".
            [_, _, ..]
                if tokens.iter().all(|token| !find(std::slice::from_ref(token)).is_empty())
                    && tokens[0].kind != TokenKind::Han =>
            {
                places = tokens.iter().flat_map(|token| find(std::slice::from_ref(token))).collect();
            }
            _ => {}
        }
        // A word of a metric's name asks for the metric, and for no filter.
        places.retain(|place| {
            !words[place.clone()]
                .iter()
                .all(|word| matches!(word.meanings[..], [Meaning::Metric(_), ..]) && !word.stands_out)
        });
        places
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
                && (!self.is_strict() || subject.fields().any(|field| Name::new(&field.column).suggests(word)))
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
        let explained =
            |(_, word): &(usize, &Word)| word.is_unknown() && sentences.iter().any(|sentence| sentence.has(word));
        self.question.words.iter().enumerate().filter(explained).map(|(at, _)| at..at + 1).collect()
    }

    /// The sentences of the notes, and of the descriptions of the term's columns and their tables.
    fn prose(&self, term: &Term) -> impl Iterator<Item = &str> {
        let definitions = &self.defined.catalog.definitions;
        let tables: Vec<_> = term
            .fields()
            .filter_map(|field| {
                Some((definitions.table(&field.table)?.description.as_deref(), self.description(field)))
            })
            .collect();
        let texts =
            tables.into_iter().flat_map(|(table, column)| [table, column]).chain([definitions.notes.as_deref()]);
        texts.flatten().flat_map(|text| text.split(['.', ';', '\n', '。', '；']))
    }

    fn description(&self, field: &Field) -> Option<&str> {
        let columns = &self.defined.catalog.definitions.table(&field.table)?.columns;
        columns.iter().find(|(name, _)| same_name(&unquote(name), &field.column)).map(|(_, text)| text.as_str())
    }

    /// A note such as "Always leave out orders with status test" stands behind the filter.
    pub fn is_house_rule(&self, filter: &Filter) -> bool {
        let notes = self.defined.catalog.definitions.notes.as_deref().unwrap_or_default().to_lowercase();
        let rules = ["always", "never", "exclude", "ignore", "leave out", "only", "排除", "不计", "始终"];
        let mut sentences =
            notes.split(['.', ';', '\n', '。']).filter(|sentence| rules.iter().any(|rule| sentence.contains(rule)));
        let texts = filter.texts();
        sentences.any(|sentence| {
            let has = |text: &str| {
                format!(" {} ", sentence.replace(|c: char| c.is_ascii_punctuation() && c != '_', " "))
                    .contains(&format!(" {} ", text.to_lowercase()))
            };
            if texts.is_empty() {
                filter.subject.fields().any(|field| has(&field.column))
            } else {
                texts.iter().all(|text| text.len() > 1 && has(text))
            }
        })
    }

    /// Whether the conversation refers to the term by one of its columns, or as a metric or dimension.
    pub fn names(&self, term: &Term) -> bool {
        let dimensions = self.defined.dimensions_of(term, self.query);
        let mut named = self.question.phrases.iter().flat_map(|phrase| phrase.dimensions());
        named.any(|name| dimensions.iter().any(|dimension| same_name(dimension.name, name)))
            || term.parts().any(|part| matches!(part, Term::Call(Op::Metric(_), _) | Term::Measure(_)))
            || term.fields().any(|field| self.names_column(field))
    }

    pub fn names_column(&self, field: &Field) -> bool {
        let name = Name::of_column(&field.column, &field.table);
        let description = Name::new(self.description(field).unwrap_or_default());
        // Where the definitions account for most words, a chance likeness to a small word or to the table is no naming.
        let (is_strict, table) = (self.is_strict(), Name::new(&field.table));
        let is_slight = |word: &Word| is_strict && (!word.is_unknown() || table.suggests(word));
        self.question.free_words().any(|word| {
            if is_slight(word) {
                name.has(word)
            } else {
                name.evokes(word) || word.is_unknown() && description.has(word)
            }
        })
    }

    pub fn names_table(&self, table: &str) -> bool {
        let name = Name::new(table);
        let as_dimension = |dimension: &str| {
            self.defined.dimension(dimension).is_some_and(|dimension| {
                dimension.term.fields().any(|field| same_name(&field.table, table))
                    && stem(&dimension.name.to_lowercase()) == stem(&table.to_lowercase())
            })
        };
        self.question.free_words().any(|word| name.evokes(word))
            || self.question.phrases.iter().any(|phrase| {
                phrase.table().is_some_and(|named| same_name(&unquote(named), table))
                    || phrase.dimensions().into_iter().any(as_dimension)
            })
    }

    /// Whether the conversation gives this number, perhaps as a percentage or in thousands.
    pub fn gives(&self, number: f64) -> bool {
        self.question.numbers().into_iter().any(|given| is_same_amount(given, number))
    }

    /// A yes or no in a column that the question names.
    pub fn is_named_flag(&self, text: &str, subject: &Term) -> bool {
        let is_day = |text: &str| {
            text.to_lowercase().ends_with("day")
                || text.len() == 3 && ["sat", "sun"].contains(&text.to_lowercase().as_str())
        };
        FLAGS.contains(&text.to_lowercase().as_str())
            && self
                .defined
                .dimensions_of(subject, self.query)
                .iter()
                .all(|dimension| dimension.definition.values.is_empty())
            && subject.fields().any(|field| self.names_column(field))
            || is_day(text)
                && self.question.words.iter().any(|word| {
                    word.has(&[Cue::Weekday]) && (word.text.starts_with("week") || word.kind == TokenKind::Han)
                })
    }
}

/// `given` is the question's number.
pub(crate) fn is_same_amount(given: f64, used: f64) -> bool {
    [given, given / 100.0].into_iter().any(|given| (given - used.abs()).abs() <= 1e-9 * given)
}

fn is_spelling(word: &Word, token: &Token, is_alone: bool) -> bool {
    const IRREGULAR: [(&str, &str); 4] = [("buy", "bought"), ("sell", "sold"), ("pay", "paid"), ("send", "sent")];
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
    word.stem == own || shared >= 5 && shared + 1 >= shorter || IRREGULAR.contains(&(own.as_str(), word.text.as_str()))
}
