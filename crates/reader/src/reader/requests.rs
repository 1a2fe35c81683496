//! Whole questions that ask for something other than a plan: a saved answer, an edit, or what is never done.

use std::ops::Range;

use tieout_language::lexicon::{Cue, Phrase, Question, Sense, Vocabulary, WORDS, forms, key, names_of};
use tieout_messages::say;
use tieout_semantic::is_stale;
use tieout_types::names::{phrase, split_column, unquote};
use tieout_types::words::{TokenKind, tokenize};
use tieout_types::{Catalog, EditProposal, Language, same_name};

use crate::{Reading, Reply, suggestions};

pub fn saved(question: &Question, phrases: &[Phrase], vocabulary: &Vocabulary, catalog: &Catalog) -> Option<Reading> {
    let asked = gist(question, phrases);
    let is_asked = |wording: &String| {
        let other = Question::new(wording);
        let saved = gist(&other, &other.phrases(vocabulary, &[]));
        other.key(&(0..other.tokens.len())) == question.key(&(0..question.tokens.len()))
            || !saved.is_empty() && saved == asked
    };
    let mut all = catalog.definitions.saved.iter().enumerate();
    let (index, saved) = all.find(|(_, saved)| is_asked(&saved.question) || saved.also.iter().any(is_asked))?;
    Some(Reading::Saved { index, stale: is_stale(saved, catalog) })
}

/// The words that carry a question's meaning, without its manners.
fn gist(question: &Question, phrases: &[Phrase]) -> Vec<String> {
    let is_manners = |cue: Cue| cue.is_silent() || matches!(cue, Cue::Comma | Cue::List | Cue::Which | Cue::WhichMany);
    // In the middle of a question, a word such as "check" may be a value.
    let is_spoken = |phrase: &Phrase| !phrase.must_be(is_manners);
    let middle =
        phrases.iter().position(is_spoken).unwrap_or(0)..phrases.iter().rposition(is_spoken).map_or(0, |last| last + 1);
    let kept = phrases[middle].iter().filter(|phrase| is_spoken(phrase) || phrase.has(Cue::Filler));
    kept.map(|phrase| match phrase.senses.as_slice() {
        [Sense::Number(number)] => number.to_string(),
        _ => question.key(&phrase.tokens),
    })
    .collect()
}

/// "What data do I have?" and "How did you do that?", which mean that only on their own.
pub fn about_itself(phrases: &[Phrase]) -> Option<Reading> {
    let mut spoken = phrases.iter().filter(|phrase| !phrase.must_be(|cue| cue.is_silent() || cue == Cue::Comma));
    match (spoken.next()?, spoken.next()) {
        (only, None) if only.must_be(|cue| cue == Cue::Overview) => Some(Reading::Overview),
        (only, None) if only.must_be(|cue| cue == Cue::How) => Some(Reading::How),
        _ => None,
    }
}

/// Forecasts, writes and unrelated requests. A word that is also a column's may be none of these.
pub fn never_done(question: &Question, phrases: &[Phrase], catalog: &Catalog, language: Language) -> Option<Reading> {
    let columns = catalog.schema.tables.iter().flat_map(|table| &table.columns);
    let column_words: Vec<String> =
        columns.flat_map(|column| tokenize(&column.name)).map(|token| WORDS.stem(&token.text)).collect();
    let says = |phrase: &Phrase, cue| {
        phrase.must_be(|own| own == cue) && !column_words.contains(&WORDS.stem(&question.key(&phrase.tokens)))
    };
    let has = |cue| phrases.iter().any(|phrase| says(phrase, cue));
    let text = if has(Cue::Write) {
        say!(language, "reader.i_only_read_data")
    } else if has(Cue::Forecast) || has(Cue::Future) && phrases.iter().all(|phrase| !phrase.senses.is_empty()) {
        say!(language, "reader.i_dont_forecast_every")
    } else if has(Cue::Unrelated) {
        say!(language, "reader.i_only_answer_questions")
    } else {
        return None;
    };
    Some(Reading::Decline(Reply { text, choices: suggestions(catalog, language) }))
}

/// "Raise the price of X to 12.50", "set X's price to 12.50", "把X的价格改为12.50".
pub fn edit(question: &Question, phrases: &[Phrase], catalog: &Catalog, language: Language) -> Option<Reading> {
    let verb = phrases.iter().find(|phrase| !phrase.must_be(Cue::is_silent))?;
    let to = phrases.iter().rfind(|phrase| phrase.has(Cue::EditTo) || phrase.has(Cue::To) && verb.has(Cue::Edit))?;
    let middle = if verb.has(Cue::Edit) { verb.tokens.end } else { verb.tokens.start }..to.tokens.start;
    let value = question
        .text
        .get(question.span(&to.tokens).end..)?
        .trim()
        .trim_end_matches(['.', '!', '。'])
        .trim_matches(['"', '“', '”']);
    // "Change in revenue from March to April" is a question.
    let has_period = phrases
        .iter()
        .any(|phrase| middle.contains(&phrase.tokens.start) && matches!(phrase.senses.as_slice(), [Sense::Period(_)]));
    let may_be_question = verb.has(Cue::Change) || verb.has(Cue::Rise) || verb.has(Cue::Drop);
    if value.is_empty() || middle.is_empty() || may_be_question && has_period {
        return None;
    }
    let editable = editable_columns(catalog);
    let named = editable.iter().filter_map(|(table, column, names)| {
        let records = names.iter().filter_map(|name| record_around(question, &middle, name));
        Some((table, column, records.min_by_key(Range::len)?))
    });
    if let [(table, column, record)] = named.collect::<Vec<_>>().as_slice() {
        let (table, column) = ((*table).clone(), (*column).clone());
        return Some(Reading::Edit(EditProposal {
            table,
            column,
            record: question.written(record).into(),
            value: value.into(),
        }));
    }
    let names: Vec<_> = editable.iter().map(|(table, column, _)| format!("{table}.{column}")).collect();
    let text = match names.join(", ") {
        names if names.is_empty() => say!(language, "reader.no_column_open_edits"),
        names => say!(language, "reader.i_can_change_one", names),
    };
    (!may_be_question).then(|| Reading::Decline(Reply { text, choices: Vec::new() }))
}

/// Each with its table, and the phrases that name it: its own, and those of a dimension on it.
fn editable_columns(catalog: &Catalog) -> Vec<(String, String, Vec<String>)> {
    let mut columns = Vec::new();
    for (table, definition) in catalog.definitions.tables.iter().flatten() {
        for column in definition.editable.iter().map(|column| unquote(column)) {
            let mut names = vec![phrase(&column)];
            for (name, dimension) in &catalog.definitions.dimensions {
                let own = dimension.column.as_deref().map(split_column);
                if own.is_some_and(|(owner, own)| {
                    owner.is_some_and(|owner| same_name(&owner, &unquote(table))) && same_name(&own, &column)
                }) {
                    names.extend(names_of(name, &dimension.synonyms));
                }
            }
            columns.push((unquote(table), column, names));
        }
    }
    columns
}

/// What is left between the verb and "to" once the column's name is taken from either end.
fn record_around(question: &Question, middle: &Range<usize>, name: &str) -> Option<Range<usize>> {
    let is_glue = |index: usize| {
        let token = &question.tokens[index];
        let is_article_or_link = |sense: &Sense| matches!(sense, Sense::Cue(cue) if cue.is_preposition() || matches!(cue, Cue::Article | Cue::Punctuation));
        (token.kind != TokenKind::Word || question.written(&(index..index + 1)) == token.text)
            && WORDS.cues.get(&token.text).iter().any(is_article_or_link)
    };
    let is_punctuation =
        |index: usize| WORDS.cues.get(&question.tokens[index].text).contains(&Sense::Cue(Cue::Punctuation));
    let trimmed = |range: Range<usize>| {
        Some(range.clone().find(|&index| !is_glue(index))?..range.rev().find(|&index| !is_punctuation(index))? + 1)
    };
    let (middle, name) = (trimmed(middle.clone())?, tokenize(name));
    let is_name = |range: Range<usize>| forms(&key(&name)).contains(&question.key(&range));
    let (start, end) = (middle.start + name.len(), middle.end.checked_sub(name.len())?);
    if start >= middle.end {
        None
    } else if is_name(middle.start..start) {
        trimmed(start..middle.end)
    } else {
        trimmed(middle.start..end).filter(|_| is_name(end..middle.end))
    }
}
