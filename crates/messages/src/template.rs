//! Fills a message's arguments into its template.
//!
//! | In a template | Gives |
//! | --- | --- |
//! | `{name}` | the argument; a list with commas between its items |
//! | `{name:and}`, `{name:or}` | a list with that word before its last item |
//! | `{name:and_each}`, `{name:or_each}` | a list with that word between all its items |
//! | `{name:lines}` | a list with one item to a line |
//! | `{name\|row\|rows}` | the first word if the argument is 1 or a list of one, and else the second |

use tieout_types::{Argument, Language, Message};

use crate::{label, template};

pub fn words(message: &Message, language: Language) -> String {
    let mut parts = template(&message.code, language).split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}').and_then(|(slot, rest)| Some((fill(slot, message, language)?, rest))) {
            Some((filled, rest)) => text.extend([&filled, rest]),
            None => text.extend(["{", part]),
        }
    }
    text
}

/// What a model is told is English, whoever is asking.
pub fn english(message: &Message) -> String {
    words(message, Language::English)
}

/// `None` for braces that name no argument, which are then plain text.
fn fill(slot: &str, message: &Message, language: Language) -> Option<String> {
    let (name, form) = slot.split_at(slot.find([':', '|']).unwrap_or(slot.len()));
    let (_, argument) = message.arguments.iter().find(|(own, _)| own == name)?;
    let (comma, and, or) =
        (label!(language, "common.comma"), label!(language, "common.and"), label!(language, "common.or"));
    Some(match form {
        "" => written(argument, comma, comma, language),
        ":and" => written(argument, comma, and, language),
        ":or" => written(argument, comma, or, language),
        ":and_each" => written(argument, and, and, language),
        ":or_each" => written(argument, or, or, language),
        ":lines" => written(argument, "\n", "\n", language),
        _ => {
            let (one, several) = form[1..].split_once('|')?;
            if is_one(argument) { one } else { several }.to_owned()
        }
    })
}

fn written(argument: &Argument, between: &str, before_last: &str, language: Language) -> String {
    match argument {
        Argument::Text(text) => text.clone(),
        Argument::Message(message) => words(message, language),
        Argument::List(items) => {
            let items: Vec<_> = items.iter().map(|item| written(item, between, before_last, language)).collect();
            match items.as_slice() {
                [first @ .., last] if !first.is_empty() => [&first.join(between), before_last, last].concat(),
                _ => items.concat(),
            }
        }
    }
}

fn is_one(argument: &Argument) -> bool {
    match argument {
        Argument::Text(text) => text == "1",
        Argument::Message(_) => true,
        Argument::List(items) => items.len() == 1,
    }
}
