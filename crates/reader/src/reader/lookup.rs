//! Finds the words of a question among the values of the dimensions.

use std::ops::Range;

use tieout_language::lexicon::{Candidate, Cue, Phrase, Question, Sense, WORDS, forms, is_plural};
use tieout_semantic::model::Model;
use tieout_types::words::TokenKind;
use tieout_types::{Failure, Worker};

use crate::values::search;

const MAX_VALUE_TOKENS: usize = 16;
const MAX_SEARCHED: usize = 240;

/// Phrases that are values in the data, or that come close to some.
pub async fn values_in(
    question: &Question<'_>,
    phrases: &[Phrase],
    model: &Model<'_>,
    worker: &dyn Worker,
) -> Result<Vec<Phrase>, Failure> {
    let mut searched: Vec<(Range<usize>, String, bool)> = Vec::new();
    for (tokens, may_guess) in stretches(question, phrases) {
        let written = question.written(&tokens);
        searched.push((tokens.clone(), written.to_owned(), may_guess));
        // Exports often write "credit card" as `credit_card`.
        if may_guess && written.contains(' ') {
            searched.push((tokens.clone(), written.replace(' ', "_"), false));
        }
        let (before, last) =
            written.split_at(question.tokens[tokens.end - 1].span.start - question.span(&tokens).start);
        if (may_guess || WORDS.is_ordinary(last)) && is_plural(last) {
            let singulars = forms(&last.to_lowercase()).into_iter().filter(|form| form.len() < last.len());
            searched.extend(singulars.map(|singular| (tokens.clone(), format!("{before}{singular}"), false)));
        }
    }
    // A number counts as a value only beside its dimension's name, so columns of ids need not be read.
    let is_named = |name: &str| phrases.iter().any(|phrase| phrase.senses.contains(&Sense::Dimension(name.into())));
    let mut dimensions: Vec<_> =
        model.definitions.dimensions.keys().filter_map(|name| model.attribute(name).ok()).collect();
    dimensions.retain(|dimension| {
        is_named(dimension.name) || !dimension.column.is_some_and(|column| column.data_type.is_numeric())
    });
    let words: Vec<_> = searched.iter().map(|(_, words, _)| words.clone()).collect();
    let found = search(model, worker, dimensions.iter().map(|dimension| (dimension, words.clone()))).await?;
    let phrase = |(index, (tokens, _, may_guess)): (usize, &(Range<usize>, String, bool))| {
        let mut candidates = Vec::new();
        for (dimension, matches) in
            dimensions.iter().zip(&found).filter_map(|(dimension, all)| Some((dimension, all.get(index)?)))
        {
            let candidate =
                |value: &String, exact| Candidate { dimension: dimension.name.into(), value: value.clone(), exact };
            candidates.extend(matches.same.iter().map(|value| candidate(value, true)));
            let close = matches.partial.iter().chain(&matches.near).filter(|_| *may_guess && matches.same.is_empty());
            candidates.extend(close.map(|value| candidate(value, false)));
        }
        (!candidates.is_empty()).then(|| Phrase { tokens: tokens.clone(), senses: vec![Sense::Values(candidates)] })
    };
    Ok(searched.iter().enumerate().filter_map(phrase).collect())
}

/// The runs of tokens that could be a value, shortest first, each with whether a close match is of interest.
fn stretches(question: &Question, phrases: &[Phrase]) -> Vec<(Range<usize>, bool)> {
    let of_token = |index: usize| phrases.iter().find(|phrase| phrase.tokens.contains(&index));
    let is_unknown = |index: usize| {
        of_token(index).is_some_and(|phrase| phrase.senses.iter().all(|sense| matches!(sense, Sense::LikelyMetric(_))))
    };
    let is_glue = |index: usize| of_token(index).is_some_and(|phrase| phrase.must_be(Cue::is_glue));
    let is_mark = |index: usize| question.tokens[index].kind == TokenKind::Mark;
    let count = question.tokens.len();
    let has_unknown = (0..count).any(is_unknown);
    let all = (1..=MAX_VALUE_TOKENS.min(count))
        .flat_map(|length| (0..=count - length).map(move |start| start..start + length));
    let kept = all.filter_map(|tokens| {
        let touches_unknown = tokens.clone().any(is_unknown);
        let ends = [tokens.start, tokens.end - 1];
        // A few characters out of an unknown Chinese word are close to all sorts of values.
        let is_cut = |inside: usize, outside: Option<usize>| {
            is_unknown(inside)
                && outside.is_some_and(|outside| {
                    outside < count && is_unknown(outside) && question.tokens[outside].kind == TokenKind::Han
                })
        };
        let is_whole = !is_cut(ends[0], ends[0].checked_sub(1)) && !is_cut(ends[1], Some(tokens.end));
        let is_worth_it = touches_unknown || tokens.len() <= if has_unknown { 2 } else { 4 };
        let is_strange = |index: usize| is_unknown(index) && !WORDS.is_ordinary(&question.tokens[index].text);
        let may_guess =
            tokens.clone().any(is_strange) && is_whole && !ends.into_iter().any(|end| is_glue(end) || is_mark(end));
        (is_worth_it && !tokens.clone().all(is_mark) && !(is_mark(ends[0]) && is_glue(ends[0])))
            .then_some((tokens, may_guess))
    });
    kept.take(MAX_SEARCHED).collect()
}
