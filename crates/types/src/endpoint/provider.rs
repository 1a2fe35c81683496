//! The kinds of endpoint that Tieout can call.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    DeepSeek,
    OpenRouter,
    Ollama,
    LlamaCpp,
    LmStudio,
    /// Any server that speaks OpenAI's chat completions.
    #[default]
    Compatible,
}

impl Provider {
    pub const ALL: [Self; 9] = [
        Self::OpenAi,
        Self::Anthropic,
        Self::Gemini,
        Self::DeepSeek,
        Self::OpenRouter,
        Self::Ollama,
        Self::LlamaCpp,
        Self::LmStudio,
        Self::Compatible,
    ];

    /// As written in `--provider` and in stored settings.
    pub fn id(self) -> &'static str {
        self.names().0
    }

    pub fn label(self) -> &'static str {
        self.names().1
    }

    pub fn default_url(self) -> Option<&'static str> {
        self.names().2
    }

    fn names(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Self::OpenAi => ("openai", "OpenAI", Some("https://api.openai.com/v1")),
            Self::Anthropic => ("anthropic", "Anthropic", Some("https://api.anthropic.com/v1")),
            Self::Gemini => ("gemini", "Gemini", Some("https://generativelanguage.googleapis.com/v1beta/openai")),
            Self::DeepSeek => ("deepseek", "DeepSeek", Some("https://api.deepseek.com")),
            Self::OpenRouter => ("openrouter", "OpenRouter", Some("https://openrouter.ai/api/v1")),
            Self::Ollama => ("ollama", "Ollama", Some("http://localhost:11434")),
            Self::LlamaCpp => ("llamacpp", "llama.cpp", Some("http://localhost:8080/v1")),
            Self::LmStudio => ("lmstudio", "LM Studio", Some("http://localhost:1234/v1")),
            Self::Compatible => ("compatible", "OpenAI-compatible", None),
        }
    }

    /// Runs on the user's own hardware: slow, one request at a time, and often with a small model.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Ollama | Self::LlamaCpp | Self::LmStudio)
    }

    pub fn needs_key(self) -> bool {
        !self.is_local() && self != Self::Compatible
    }
}

impl std::str::FromStr for Provider {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|provider| provider.id() == id);
        known.ok_or_else(|| format!("Choose one of: {}.", Self::ALL.map(Self::id).join(", ")))
    }
}
