//! Writes definitions as a person would: no defaults, and short lists on one line.

use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::{FlowMap, FlowSeq};
use tieout_types::Definitions;

/// Fields whose keys are the user's names, so that an empty entry still says something.
const NAMED: [&str; 7] = ["tables", "dimensions", "filters", "metrics", "columns", "read", "values"];
/// Fields that mean one thing when empty or false, and another when absent.
const KEPT: [&str; 4] = ["tables", "allow", "only_by", "model_sql"];
const SHORT_LIST_CHARS: usize = 100;

/// Leaves out whatever is at its default.
pub fn write_definitions(definitions: &Definitions) -> String {
    let mut value = serde_json::to_value(definitions).expect("definitions have only text keys");
    drop_defaults(&mut value);
    serde_saphyr::to_string(&Tidy(&value)).expect("YAML can hold any JSON value")
}

fn drop_defaults(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_defaults),
        Value::Object(fields) => fields.retain(|name, field| {
            match field {
                Value::Object(_) if name == "words" => {}
                Value::Object(entries) if NAMED.contains(&name.as_str()) => {
                    entries.values_mut().for_each(drop_defaults)
                }
                Value::Array(sides) if matches!(name.as_str(), "from" | "to") && sides.len() == 1 => {
                    *field = sides.remove(0);
                }
                _ => drop_defaults(field),
            }
            let empty = match &*field {
                Value::Array(items) => items.is_empty(),
                Value::Object(entries) => entries.is_empty(),
                other => *other == Value::Bool(false),
            };
            !field.is_null() && (!empty || KEPT.contains(&name.as_str()) || name == "assumed" && field.is_array())
        }),
        _ => {}
    }
}

struct Tidy<'a>(&'a Value);

impl Serialize for Tidy<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let short = || self.0.to_string().chars().count() <= SHORT_LIST_CHARS;
        match self.0 {
            Value::Array(items) if items.iter().all(Value::is_string) && short() => {
                FlowSeq(items).serialize(serializer)
            }
            Value::Array(items) => serializer.collect_seq(items.iter().map(Tidy)),
            Value::Object(fields) if fields.get("from").is_some_and(Value::is_string) && short() => {
                FlowMap(fields).serialize(serializer)
            }
            Value::Object(fields) => serializer.collect_map(fields.iter().map(|(name, field)| (name, Tidy(field)))),
            scalar => scalar.serialize(serializer),
        }
    }
}
