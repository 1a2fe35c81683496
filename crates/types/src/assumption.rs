//! What an answer rests on that nobody has confirmed, and how a click settles it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::definitions::Standing;
use crate::{Choice, Definitions, Message};

/// It fails the `meaning` check.
#[derive(Debug, Clone, PartialEq)]
pub struct Assumption {
    /// A sentence that names it, in the answer's language.
    pub words: String,
    /// The one that confirms it, then the other readings, the likeliest first.
    pub choices: Vec<Choice>,
}

/// A change to one field of the definitions. It is stored, so its shape stays.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Amendment {
    /// The keys that lead to the field, as in `semantic.yaml`: `["words", "takings"]`.
    pub path: Vec<String>,
    /// Null removes the field.
    pub value: Value,
}

/// One thing that Tieout took a file to be or to mean.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conclusion {
    pub table: String,
    pub words: Message,
    pub standing: Standing,
    /// Each with its label. While it needs a look, the first confirms it. The others correct it.
    pub options: Vec<(Message, Vec<Amendment>)>,
}

impl Amendment {
    pub fn new(path: &[&str], value: impl Serialize) -> Self {
        Self { path: path.iter().map(|&key| key.to_owned()).collect(), value: serde_json::json!(value) }
    }

    /// `None` if the definitions have no such field, or if it would be all that an entry says.
    fn applied_to(&self, definitions: &Definitions) -> Option<Definitions> {
        let mut whole = serde_json::json!(definitions);
        let (last, above) = self.path.split_last()?;
        let (section, entries) = above.split_at(above.len().min(1));
        let mut place = &mut whole;
        for key in section {
            place = place.as_object_mut()?.entry(key).or_insert_with(|| Value::Object(Default::default()));
        }
        let fields = entries.iter().try_fold(place, |place, key| place.get_mut(key))?.as_object_mut()?;
        match &self.value {
            Value::Null => fields.shift_remove(last),
            value => fields.insert(last.clone(), value.clone()),
        };
        serde_json::from_value(whole).ok()
    }
}

impl Definitions {
    /// An amendment of something that is no longer defined is passed over.
    pub fn amended(self, amendments: &[Amendment]) -> Self {
        amendments.iter().fold(self, |definitions, amendment| amendment.applied_to(&definitions).unwrap_or(definitions))
    }
}
