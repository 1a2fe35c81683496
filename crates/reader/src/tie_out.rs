//! Questions that take two tables tied out, such as "Which payouts have not reached the bank?". No plan answers them,
//! so the reply offers the tables. The words are in `words/tie_out.txt`.

use std::sync::LazyLock;

use tieout_headers::{HeaderSense, has, singular};
use tieout_messages::say;
use tieout_types::words::{TokenKind, tokenize};
use tieout_types::{Ask, Catalog, Choice, Language, Table, same_name};

use crate::{Reading, Reply};

const MOST_CHOICES: usize = 4;

type Terms = Vec<String>;

/// Each line's class and phrases.
static LINES: LazyLock<Vec<(&str, Vec<Terms>)>> = LazyLock::new(|| {
    let lines = include_str!("../words/tie_out.txt").lines().filter(|line| !line.starts_with('#'));
    let entries = lines.filter_map(|line| line.split_once(": "));
    entries.map(|(class, phrases)| (class, phrases.split(", ").map(terms).collect())).collect()
});

/// For a question that was not read as a plan. The choices of a question back stay on offer.
pub fn offer(question: &str, catalog: &Catalog, otherwise: &Reading) -> Option<Reading> {
    let (language, tables, mut asked) = (Language::of(question), &catalog.schema.tables, terms(question));
    asked.retain(|term| !lines("idle").flatten().any(|idle| idle[0] == *term));
    let says = |class| lines(class).flatten().any(|phrase| place(&asked, phrase).is_some());
    let mut named: Vec<_> = tables.iter().filter_map(|table| Some((mention(&asked, table)?, table))).collect();
    named.sort_by_key(|(place, _)| *place);
    let is_pair = named.windows(2).any(|pair| pair[0].0 != pair[1].0);
    let is_outright = says("ties") || (says("compares") && says("files"));
    if is_outright && tables.len() < 2 {
        let text = say!(language, "matching.needs_second_table");
        return Some(Reading::Decline(Reply { text, choices: Vec::new() }));
    }

    let place_of = |table: &Table| named.iter().find(|(_, own)| own.name == table.name).map(|(place, _)| *place);
    let all = tables.iter().flat_map(|left| tables.iter().map(move |right| (left, right)));
    let mut pairs: Vec<_> = all
        .filter(|&(left, right)| match (place_of(left), place_of(right)) {
            _ if left.name == right.name => false,
            (Some(first), Some(second)) if first != second => {
                let has_money = moved(left).or(moved(right)).is_some();
                let is_asked =
                    (has_money && (says("lacks") || says("unpaid"))) || (says("compares") && are_alike(left, right));
                first < second && (is_outright || is_asked)
            }
            _ if is_pair => false,
            (Some(_), None) => is_outright || (says("unpaid") && moved(right).is_some()),
            (None, None) if says("unpaid") && moved(left).is_none() && moved(right).is_some() => true,
            (first, second) => is_outright && first == second && left.name < right.name,
        })
        .collect();
    pairs.sort_by_key(|&(left, right)| {
        (says("compares") && !are_alike(left, right), moved(right).unwrap_or(usize::MAX))
    });
    let choice = |(left, right): (&Table, &Table)| {
        let (left, right) = (left.name.clone(), right.name.clone());
        let label = say!(language, "matching.tie_out_these", left, right);
        Choice::new(label, Ask::Match { question: question.to_owned(), left, right })
    };
    let mut choices: Vec<_> = pairs.into_iter().take(MOST_CHOICES).map(choice).collect();
    if choices.is_empty() {
        return None;
    }
    if let Reading::Clarify(reply) = otherwise {
        choices.extend(reply.choices.iter().take(MOST_CHOICES).cloned());
    }
    Some(Reading::Clarify(Reply { text: say!(language, "matching.takes_two_tables"), choices }))
}

fn lines(class: &'static str) -> impl Iterator<Item = &'static Vec<Terms>> {
    LINES.iter().filter(move |(own, _)| *own == class).map(|(_, phrases)| phrases)
}

fn terms(text: &str) -> Terms {
    let tokens = tokenize(&text.replace("n't", " not").replace("n’t", " not"));
    tokens.iter().filter(|token| token.kind != TokenKind::Mark).map(|token| singular(&token.text)).collect()
}

fn place(terms: &[String], phrase: &[String]) -> Option<usize> {
    terms.windows(phrase.len().max(1)).position(|own| own == phrase)
}

/// Where the question names the table: in whole, by a word of its name, or by another word for what it holds.
fn mention(asked: &[String], table: &Table) -> Option<usize> {
    let name = terms(&table.name);
    let is_telling =
        |term: &&String| term.len() > 3 && !HeaderSense::FileWord.covers(term) && term.parse::<u64>().is_err();
    let by_word = || name.iter().filter(is_telling).filter_map(|term| asked.iter().position(|own| own == term)).min();
    let kindred = lines("moved").chain(lines("named")).filter(|line| goes_by(table, line)).flatten();
    place(asked, &name).or_else(by_word).or_else(|| kindred.filter_map(|phrase| place(asked, phrase)).min())
}

fn goes_by(table: &Table, line: &[Terms]) -> bool {
    // A bank names its export after the account.
    let has_balance =
        table.columns.iter().any(|column| has(&column.name, &[HeaderSense::Balance]) && terms(&column.name).len() < 3);
    let is_in = |name: &Terms, line: &[Terms]| line.iter().any(|phrase| place(name, phrase).is_some());
    let name = terms(&table.name);
    let is_unnamed = !lines("moved").chain(lines("named")).any(|line| is_in(&name, line));
    is_in(&name, line) || (is_unnamed && has_balance && is_in(&terms("bank"), line))
}

/// Its place among the kinds of money that moved.
fn moved(table: &Table) -> Option<usize> {
    lines("moved").position(|line| goes_by(table, line))
}

/// Whether they share most columns, as two versions of a report do.
fn are_alike(left: &Table, right: &Table) -> bool {
    let shared = left.columns.iter().filter(|own| right.columns.iter().any(|other| same_name(&own.name, &other.name)));
    shared.count() * 3 >= left.columns.len().max(right.columns.len()) * 2
}
