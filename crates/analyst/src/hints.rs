//! Points out to a model which words of the question are defined terms. A small one cannot find them itself, but
//! copies well, so they are given as fields of a plan, in the order that its reply's grammar demands.

use serde_json::{Value, json};
use tieout_language::Meaning;
use tieout_types::Catalog;

const FIELDS: [&str; 7] = ["metrics", "by", "grain", "period", "filters", "only", "rank"];
const LISTS: [&str; 4] = ["metrics", "by", "filters", "only"];

/// Found from the words and the definitions alone.
pub(crate) fn hints(question: &str, catalog: &Catalog) -> Vec<String> {
    let (mut found, mut doubts) = (Vec::new(), Vec::new());
    for mention in tieout_language::mentions(question, catalog) {
        let words = &question[mention.span];
        let fields: Vec<_> = mention.meanings.iter().filter_map(|meaning| field(meaning, words)).collect();
        match fields.as_slice() {
            [only] if !found.contains(only) => found.push(only.clone()),
            [] | [_] => {}
            several => {
                let meanings: Vec<_> = several.iter().map(|(field, value)| format!("{field} {value}")).collect();
                doubts.push(format!("{} may mean {}", json!(words), meanings.join(" or ")));
            }
        }
    }
    let hint = |name: &str| {
        let values: Vec<_> = found.iter().filter(|(field, _)| *field == name).map(|(_, value)| value).collect();
        match values.as_slice() {
            [_, ..] if LISTS.contains(&name) => Some(format!("\"{name}\":{}", json!(values))),
            [value] => Some(format!("\"{name}\":{value}")),
            _ => None,
        }
    };
    FIELDS.into_iter().filter_map(hint).chain(doubts).collect()
}

fn field(meaning: &Meaning, words: &str) -> Option<(&'static str, Value)> {
    Some(match meaning {
        Meaning::Metric(name) => ("metrics", json!(name)),
        Meaning::Dimension(name) => ("by", json!(name)),
        Meaning::Grain(grain) => ("grain", json!(grain)),
        Meaning::Period(_) => ("period", json!(words)),
        Meaning::Value { dimension, value } => ("filters", json!({"dimension": dimension, "values": [value]})),
        Meaning::Filter(name) => ("only", json!(name)),
        Meaning::Direction(end) => ("rank", json!(end)),
        _ => return None,
    })
}
