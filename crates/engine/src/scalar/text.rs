//! Text functions. Positions count characters, from 1.

use tieout_sql::function::ScalarFunction;
use tieout_types::Value::{self, Boolean, Integer, Text};
use tieout_types::message;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::failure::{Result, bad_value, too_large};

const MAX_VALUE_BYTES: u64 = 50_000_000;
const MAX_COLUMN_BYTES: u64 = 800_000_000;

/// Counts the text that is computed for one column, so that too much is a refusal rather than a crash.
#[derive(Default)]
pub struct TextBudget(u64);

impl TextBudget {
    /// For one value of so many bytes.
    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        self.0 = self.0.saturating_add(bytes);
        if bytes > MAX_VALUE_BYTES || self.0 > MAX_COLUMN_BYTES {
            return Err(too_large(message!("engine.text_too_large")));
        }
        Ok(())
    }
}

/// Refuses to build `count` pieces of this many bytes if that is too much for one value.
pub fn check_size(count: u64, bytes: usize) -> Result<()> {
    TextBudget::default().spend(count.saturating_mul(bytes as u64))
}

pub fn call(function: ScalarFunction, arguments: &[Value]) -> Result<Option<Value>> {
    use ScalarFunction::*;
    let texts = || arguments.iter().filter_map(|value| if let Text(text) = value { Some(text.as_str()) } else { None });
    Ok(Some(match (function, arguments) {
        (Concat, _) => Text(texts().collect()),
        (ConcatSeparated, [Text(separator), ..]) => Text(texts().skip(1).collect::<Vec<_>>().join(separator)),
        (Length, [Text(text)]) => Integer(length(text)),
        (ByteLength, [Text(text)]) => Integer(text.len() as i64),
        (Lower, [Text(text)]) => Text(lower(text)),
        (Upper, [Text(text)]) => Text(text.chars().map(upper).collect()),
        (Initcap, [Text(text)]) => Text(capitalized(text)),
        (Reverse, [Text(text)]) => Text(reversed(text)),
        (StripAccents, [Text(text)]) => Text(text.nfd().filter(|&c| !is_combining_mark(c)).nfc().collect()),
        (Trim { start, end }, [Text(text), Text(characters)]) => {
            let text = if start { text.trim_start_matches(|c| characters.contains(c)) } else { text };
            Text(if end { text.trim_end_matches(|c| characters.contains(c)) } else { text }.to_owned())
        }
        (Substring, [Text(text), Integer(start)]) => Text(substring(text, *start, u32::MAX.into())),
        (Substring, [Text(text), Integer(start), Integer(count)]) => Text(substring(text, *start, *count)),
        (Left, [Text(text), Integer(count)]) => {
            Text(between(text, 0, if *count < 0 { length(text) + count } else { *count }))
        }
        (Right, [Text(text), Integer(count)]) => {
            Text(between(text, if *count < 0 { count.saturating_neg() } else { length(text) - count }, i64::MAX))
        }
        (PadLeft | PadRight, [Text(text), Integer(width), Text(filler)]) => {
            Text(padded(text, *width, filler, function == PadLeft)?)
        }
        (Repeat, [Text(text), Integer(count)]) => {
            check_size(*count.max(&0) as u64, text.len())?;
            Text(if text.is_empty() { String::new() } else { text.repeat(*count.max(&0) as usize) })
        }
        (Replace, [Text(text), Text(from), _]) if from.is_empty() => Text(text.clone()),
        (Replace, [Text(text), Text(from), Text(to)]) => {
            check_size(text.matches(from.as_str()).count() as u64, to.len())?;
            Text(text.replace(from.as_str(), to))
        }
        (Translate, [Text(text), Text(from), Text(to)]) => {
            let translated = |c| from.chars().position(|other| other == c).map_or(Some(c), |at| to.chars().nth(at));
            Text(text.chars().filter_map(translated).collect())
        }
        (SplitPart, [Text(text), Text(separator), Integer(nth)]) => Text(part(text, separator, *nth).to_owned()),
        (Position, [Text(text), Text(needle)]) => {
            Integer(text.find(needle.as_str()).map_or(0, |at| length(&text[..at]) + 1))
        }
        (Contains, [Text(text), Text(needle)]) => Boolean(text.contains(needle.as_str())),
        (StartsWith, [Text(text), Text(needle)]) => Boolean(text.starts_with(needle.as_str())),
        (EndsWith, [Text(text), Text(needle)]) => Boolean(text.ends_with(needle.as_str())),
        (CodePoint, [Text(text)]) => Integer(text.chars().next().map_or(0, |c| u32::from(c).into())),
        (Character, [Integer(code)]) => {
            let character = u32::try_from(*code).ok().and_then(char::from_u32);
            Text(character.ok_or_else(|| bad_value(message!("engine.not_a_character", code)))?.into())
        }
        (Levenshtein, [Text(a), Text(b)]) => Integer(strsim::levenshtein(a, b) as i64),
        _ => return Ok(None),
    }))
}

fn length(text: &str) -> i64 {
    text.chars().count() as i64
}

/// Character by character, so the length never changes.
pub fn lower(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.chars().filter_map(|c| c.to_lowercase().next()).collect()
}

fn upper(c: char) -> char {
    let mut upper = c.to_uppercase();
    match upper.len() {
        1 => upper.next().unwrap_or(c),
        _ if c == 'ß' => 'ẞ',
        _ => c,
    }
}

fn capitalized(text: &str) -> String {
    let mut in_word = false;
    let capitalize = |c: char| if std::mem::replace(&mut in_word, c.is_alphanumeric()) { c } else { upper(c) };
    lower(text).chars().map(capitalize).collect()
}

/// Accents stay on their letters.
fn reversed(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    characters.chunk_by(|_, &next| is_combining_mark(next)).rev().flatten().collect()
}

/// A negative start counts from the end, and a negative count takes the characters before the start.
fn substring(text: &str, start: i64, count: i64) -> String {
    let from = if start < 0 { length(text).saturating_add(start) } else { start - 1 };
    let to = from.saturating_add(count);
    between(text, from.min(to), from.max(to))
}

/// The characters from one offset up to another, as far as there are any.
fn between(text: &str, from: i64, to: i64) -> String {
    let [from, to] = [from, to].map(|offset| offset.clamp(0, text.len() as i64) as usize);
    if text.is_ascii() { text[from.min(to)..to].to_owned() } else { text.chars().take(to).skip(from).collect() }
}

fn padded(text: &str, width: i64, filler: &str, on_left: bool) -> Result<String> {
    let missing = width.saturating_sub(length(text));
    if missing <= 0 {
        return Ok(between(text, 0, width));
    }
    if filler.is_empty() {
        return Err(bad_value(message!("engine.empty_filler")));
    }
    check_size(missing as u64, 1)?;
    let padding: String = filler.chars().cycle().take(missing as usize).collect();
    Ok(if on_left { padding + text } else { text.to_owned() + &padding })
}

/// An empty separator parts every character from the next.
fn part<'a>(text: &'a str, separator: &str, nth: i64) -> &'a str {
    let parts: Vec<&str> = text.split(separator).filter(|part| !separator.is_empty() || !part.is_empty()).collect();
    let index = if nth < 0 { parts.len() as i64 + nth } else { nth - 1 };
    usize::try_from(index).ok().and_then(|index| parts.get(index).copied()).unwrap_or_default()
}
