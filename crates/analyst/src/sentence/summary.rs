//! A model's own sentence. It was written blind, so it is used only if it says nothing that needs the data.

use std::collections::HashSet;

use tieout_types::words::is_han;
use tieout_types::{Finding, Language, Sentence, Value, same_name};

use super::Writer;

const LONGEST: usize = 400;
/// Words that claim nothing. Any other must come from the question or from a column's name.
const NEUTRAL: &str = "the a an of in on at by for from to with and is are was were has have had there it its their \
                       your you our we this that which came comes totals total totalled totaled amounts amounted \
                       value stands during across per between number count placed made recorded sold";
const NEUTRAL_HAN: &str = "的是为共有总计合个在和与了达中";
/// A question may ask whether something rose or is so. Only the data can say that it did.
const CLAIMS: &str = "not no never none only all every up down rose rise risen rising fell fall fallen falling grew \
                      grow grown growing drop dropped increase increased decrease decreased decline declined higher \
                      lower more less fewer better worse above below over under than yes true false double doubled \
                      half halved because due improved profitable good bad same equal exceeded exceeds beat";
const CLAIMS_HAN: &str = "不没未无升降涨跌增减超比更倍半因";

/// `None` when the sentence must be withheld.
pub(crate) fn fill_summary(summary: &str, question: &str, finding: &Finding, language: Language) -> Option<Sentence> {
    let [row] = finding.rows.rows.as_slice() else { return None };
    let mut writer = Writer::new(finding, language);
    let mut parts = summary.trim().trim_end_matches(['.', '。']).split('{');
    let mut prose = parts.next()?.to_owned();
    let mut filled = HashSet::new();
    writer.words(&prose);
    for part in parts {
        let (name, after) = part.split_once('}')?;
        let column = finding.rows.columns.iter().position(|column| same_name(&column.name, name.trim()))?;
        writer.cell(0, column).words(after);
        filled.insert(column);
        prose = format!("{prose} {after}");
    }
    // With two values of a kind, a blind writer can attach each to the other's words.
    let figures = filled.iter().filter(|&&column| row[column].data_type().is_numeric()).count();
    let is_plain = figures <= 1 && filled.len() - figures <= 1 && filled.iter().all(|&at| row[at] != Value::Null);
    let names = finding.rows.columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(" ");
    let is_usable = !filled.is_empty() && filled.len() == row.len() && summary.len() <= LONGEST && is_plain;
    (is_usable && !finding.rows.truncated && claims_nothing(&prose, question, &names)).then(|| writer.finish())
}

/// Whether every figure in a model's text is one that the model was given or wrote into its query.
pub(crate) fn has_only_known_figures(text: &str, known: &[&str]) -> bool {
    let known: HashSet<String> = known.iter().flat_map(|text| figures(text)).collect();
    figures(text).all(|figure| known.contains(&figure))
}

fn figures(text: &str) -> impl Iterator<Item = String> {
    let runs = text.split(|c: char| !c.is_numeric() && !matches!(c, ',' | '.'));
    runs.map(|run| run.replace(',', "").trim_matches('.').trim_start_matches('0').to_owned())
        .filter(|run| !run.is_empty())
}

fn claims_nothing(prose: &str, question: &str, column_names: &str) -> bool {
    // A sign beside a placeholder would give its figure a unit, or turn it round.
    let has_plain_signs =
        prose.chars().all(|c| c.is_alphanumeric() || " ,:'’-，：、".contains(c)) && !prose.contains("- ");
    let asked = words(question);
    let known: HashSet<_> =
        [words(column_names), words(NEUTRAL), words(NEUTRAL_HAN), asked.clone()].concat().into_iter().collect();
    let claims = [words(CLAIMS), words(CLAIMS_HAN)].concat();
    let used = words(prose);
    let is_known = |word: &String| known.contains(word) && !claims.contains(word);
    // A figure from the question keeps the word before it, so that it is not passed off as the answer.
    let keeps_its_place = |(at, word): (usize, &String)| {
        !word.contains(char::is_numeric) || at > 0 && asked.windows(2).any(|pair| pair == &used[at - 1..=at])
    };
    has_plain_signs && used.iter().all(is_known) && used.iter().enumerate().all(keeps_its_place)
}

/// In lower case and without a plural's s. Each Han character is a word.
fn words(text: &str) -> Vec<String> {
    let spaced: String = text.chars().flat_map(|c| if is_han(c) { vec![' ', c, ' '] } else { vec![c] }).collect();
    let lower = spaced.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric()).map(|word| word.strip_suffix('s').unwrap_or(word));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
