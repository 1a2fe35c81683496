//! Numbers in digits, in words, or in both: "1,200", "twenty five", "1.5 million", "三十万".

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Token, TokenKind};

static NUMERALS: LazyLock<HashMap<&str, (&str, f64)>> = LazyLock::new(|| {
    let lines = include_str!("numerals.txt").lines().filter(|line| !line.starts_with('#'));
    let entries = lines.filter_map(|line| line.split_once(' ')).flat_map(|(role, words)| {
        let pairs = words.split(' ').filter_map(|pair| pair.split_once('='));
        pairs.map(move |(word, value)| (word, (role, value.parse().expect("a numeral's value is a number"))))
    });
    entries.collect()
});

/// The number that the tokens start with, and how many of them it takes.
pub fn number_at(tokens: &[Token]) -> Option<(f64, usize)> {
    // Finished terms, each with its multiplier: 2,300 is [(2000, 1000), (300, 100)].
    let mut terms: Vec<(f64, f64)> = Vec::new();
    let mut pending: Option<f64> = None;
    let mut length = 0;
    for (index, token) in tokens.iter().enumerate() {
        let previous = index.checked_sub(1).map(|index| &tokens[index]);
        let touches_digits =
            previous.is_some_and(|digits| digits.kind == TokenKind::Digits && digits.span.end == token.span.start);
        let is_tens =
            pending.is_some_and(|tens| tens >= 20.0 && tens % 10.0 == 0.0) && tokens[0].kind == TokenKind::Word;
        match NUMERALS.get(token.text.as_str()) {
            None if index == 0 && token.kind == TokenKind::Digits => pending = token.text.replace(',', "").parse().ok(),
            None if is_tens && token.text == "-" => continue,
            Some(&("add", value)) if is_tens && value < 10.0 => pending = pending.map(|tens| tens + value),
            Some(&("add", value)) if pending.is_none_or(|zero| zero == 0.0 && !terms.is_empty()) => {
                pending = Some(value)
            }
            Some(&(role, scale)) if role == "times" || role == "suffix" && touches_digits => {
                let smaller = terms.iter().position(|&(_, multiplier)| multiplier <= scale).unwrap_or(terms.len());
                let below: f64 = terms.drain(smaller..).map(|(term, _)| term).sum();
                let count = below + pending.take().unwrap_or(if index == 0 || below == 0.0 { 1.0 } else { 0.0 });
                terms.push((count * scale, scale));
            }
            _ => break,
        }
        length = index + 1;
    }
    // 一万五 is 15,000 in speech and 10,005 by the rule, so it is not read at all.
    let clipped = length >= 2
        && pending.is_some()
        && tokens[length - 1].kind == TokenKind::Han
        && NUMERALS.get(tokens[length - 2].text.as_str()).is_some_and(|&(_, scale)| scale >= 100.0);
    if length == 0 || clipped {
        return None;
    }
    let value = terms.iter().map(|(term, _)| term).sum::<f64>() + pending.unwrap_or(0.0);
    // Fifteen digits, so that 1.1 million is 1,100,000 and not the float beside it.
    let rounded = format!("{value:.14e}").parse::<f64>().ok().filter(|value| value.is_finite())?;
    Some((rounded, length))
}

/// A number as Rust writes it, with a comma before each three digits of its whole part.
pub fn group_digits(number: &str) -> String {
    let mut text = number.to_owned();
    let mut at = text.find('.').unwrap_or(text.len());
    while at > 3 + usize::from(number.starts_with('-')) {
        at -= 3;
        text.insert(at, ',');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::tokenize;

    #[test]
    fn groups_only_the_whole_part() {
        let grouped = ["999", "-999", "1000", "-1234567.8912", "0.12345"].map(group_digits);
        assert_eq!(grouped, ["999", "-999", "1,000", "-1,234,567.8912", "0.12345"]);
    }

    #[test]
    fn reads_digits_words_and_both() {
        for (text, expected) in [
            ("1,200.5 units", Some((1200.5, 1))),
            ("twenty-five", Some((25.0, 3))),
            ("two hundred fifty thousand", Some((250_000.0, 4))),
            ("1.1 million", Some((1_100_000.0, 2))),
            ("10k", Some((10_000.0, 2))),
            ("10 m", Some((10.0, 1))),
            ("five six", Some((5.0, 1))),
            ("十二个", Some((12.0, 2))),
            ("三十万", Some((300_000.0, 3))),
            ("一百零五", Some((105.0, 4))),
            ("一万五千", Some((15_000.0, 4))),
            ("一万五", None),
            ("revenue", None),
        ] {
            assert_eq!(number_at(&tokenize(text)), expected, "{text}");
        }
    }
}
