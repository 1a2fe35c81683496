//! Tries each way of taking the phrases, and keeps those under which every word finds its place.

use tieout_language::lexicon::{Candidate, Cue, Hint, Phrase, Question, Sense, WORDS};
use tieout_semantic::model::Model;
use tieout_types::words::TokenKind;
use tieout_types::{Catalog, MetricPlan};

use super::clause::{Clause, Draft, Item, Stuck};

const MAX_WAYS: usize = 2_000;

/// One way to read the question.
pub struct Way {
    pub draft: Draft,
    /// The sense of each phrase.
    pub choices: Vec<usize>,
    /// How many phrases it takes in a less usual sense.
    pub strain: usize,
}

pub fn ways(
    question: &Question,
    phrases: &[Phrase],
    catalog: &Catalog,
    model: &Model,
    last: Option<&MetricPlan>,
) -> Result<Vec<Way>, Stuck> {
    let count = phrases.iter().try_fold(1_usize, |count, phrase| count.checked_mul(phrase.senses.len().max(1)));
    let count = count.filter(|count| *count <= MAX_WAYS).ok_or_else(|| Stuck(String::new()))?;
    let blank: Vec<_> = (0..phrases.len()).map(|index| item(question, phrases, index)).collect();
    let (mut ways, mut first_failure) = (Vec::new(), None);
    for mut number in 0..count {
        let mut choices = Vec::new();
        for senses in phrases.iter().map(|phrase| phrase.senses.len().max(1)) {
            choices.push(number % senses);
            number /= senses;
        }
        let senses = phrases.iter().zip(&choices).map(|(phrase, &choice)| phrase.senses.get(choice));
        let items = blank.iter().zip(senses).map(|(item, sense)| Item { sense, ..item.clone() }).collect();
        match Clause::read(items, catalog, model, last) {
            Ok(draft) => {
                let strains = choices.iter().enumerate().map(|(index, &choice)| strain(phrases, index, choice));
                let strain = strains.sum::<usize>() + usize::from(draft.likely.is_some());
                ways.push(Way { draft, choices, strain });
            }
            Err(stuck) => drop(first_failure.get_or_insert(stuck)),
        }
    }
    first_failure.filter(|_| ways.is_empty()).map_or(Ok(ways), Err)
}

/// The definitions' own names come first, then the words that shape a question, and then values found in the data.
fn strain(phrases: &[Phrase], index: usize, choice: usize) -> usize {
    let (phrase, previous) = (&phrases[index], phrases[..index].last());
    let has = |test: fn(&Sense) -> bool| phrase.senses.iter().any(test);
    let is_named = has(|sense| matches!(sense, Sense::Metric(_) | Sense::Dimension(_) | Sense::Filter(_)));
    let is_grain = phrase.can_be(|cue| matches!(cue, Cue::Every(_)));
    // In "how many check payments" a value is expected. In "check the payments" nothing says which it is.
    let expects_value = previous.is_some_and(|previous| {
        previous.can_be(|cue| cue.is_preposition() || cue.is_negation() || matches!(cue, Cue::HowMany | Cue::Only))
            || previous.can_be(|cue| matches!(cue, Cue::Total | Cue::Article)) && !is_grain
    });
    // A verb is seldom right before a metric's name, and a value often is: 卖出成交额.
    let narrows_metric = phrase.can_be(|cue| cue == Cue::Trade)
        && phrases.get(index + 1).is_some_and(|next| next.senses.iter().any(|sense| matches!(sense, Sense::Metric(_))));
    let expects_value = expects_value || narrows_metric;
    let shapes = has(|sense| matches!(sense, Sense::Period(_)))
        || phrase.can_be(|cue| !cue.may_be_value())
        || is_grain && !expects_value;
    // In "by model year 2023" the year is as likely a value as a period.
    let follows_its_name = |candidates: &[Candidate]| {
        let is_its_name = |found: &Candidate| {
            previous.is_some_and(|previous| previous.senses.contains(&Sense::Dimension(found.dimension.clone())))
        };
        has(|sense| matches!(sense, Sense::Period(_))) && candidates.iter().any(is_its_name)
    };
    match phrase.senses.get(choice) {
        Some(Sense::Table(_)) => 1,
        Some(Sense::LikelyMetric(_)) => 1,
        Some(Sense::Values(candidates)) if candidates.iter().all(|candidate| !candidate.exact) => 4,
        Some(Sense::Values(candidates)) => usize::from((is_named || shapes) && !follows_its_name(candidates)),
        Some(Sense::Cue(cue)) if has(|sense| matches!(sense, Sense::Values(_))) => {
            usize::from(expects_value && cue.may_be_value())
        }
        Some(Sense::Cue(cue)) if is_named || cue.is_silent() && phrase.senses.len() > 1 => 1,
        // 最近一周 has the form of a period, but may be seven days or the week before this one.
        Some(Sense::Period(_)) if phrase.has(Cue::Vague) => 1,
        // "Previous month" is last month only when there is no other period for it to come before.
        Some(Sense::Period(_)) if phrase.can_be(|cue| matches!(cue, Cue::Preceding(_))) => 1,
        _ => 0,
    }
}

fn item<'a>(question: &Question<'a>, phrases: &[Phrase], index: usize) -> Item<'a> {
    let (phrase, previous) = (&phrases[index], index.checked_sub(1).map(|index| &phrases[index]));
    let (written, span) = (question.written(&phrase.tokens), question.span(&phrase.tokens));
    let is_small = phrase.can_be(|cue| {
        cue.is_glue() && cue != Cue::Filler
            || matches!(cue, Cue::Degree | Cue::More | Cue::Less | Cue::All | Cue::Total)
    });
    let is_letter = written.len() == 1 && !written.starts_with(char::is_uppercase);
    let is_number = phrase.senses.iter().any(|sense| matches!(sense, Sense::Number(_)));
    // "With failed trades" may ask for that metric too, while "on failed trades" can only narrow.
    let is_governed = previous.is_some_and(|previous| {
        previous.can_be(|cue| matches!(cue, Cue::Preposition | Cue::From | Cue::Of | Cue::Not | Cue::Without))
    });
    let is_metric = phrase.tokens.len() > 1 && phrase.senses.iter().any(|sense| matches!(sense, Sense::Metric(_)));
    let before = &question.text[..span.start];
    Item {
        sense: None,
        written,
        key: question.key(&phrase.tokens),
        is_owned: previous.is_some_and(|previous| WORDS.is(Hint::Owning, &question.key(&previous.tokens))),
        weak: is_small || is_letter || is_number || is_metric && !is_governed,
        after_minus: before.strip_suffix(['-', '−']).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric)),
        is_adjacent: previous.is_some_and(|previous| !previous.must_be(Cue::is_silent)),
        follows_word: question.tokens[phrase.tokens.start].kind != TokenKind::Han
            && previous.is_some_and(|previous| !previous.must_be(Cue::is_silent)),
    }
}
