//! Where the user's model is.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Endpoint {
    pub provider: Provider,
    pub base_url: String,
    pub model: String,
    /// Never serialized with the rest: whoever stores a key does so on purpose.
    #[serde(skip)]
    pub key: Option<Key>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    #[default]
    Compatible,
}

#[derive(Clone, PartialEq)]
pub struct Key(String);

impl Key {
    /// `None` for a blank. A pasted key is trimmed, and refused if a header could not carry it.
    pub fn new(text: &str) -> Result<Option<Self>, &'static str> {
        let text = text.trim();
        if !text.chars().all(|c| c.is_ascii_graphic()) {
            return Err("The key holds a space or a character that no key has. Copy it again from your provider.");
        }
        Ok((!text.is_empty()).then(|| Self(text.to_owned())))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Debug for Key {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Key(hidden)")
    }
}
