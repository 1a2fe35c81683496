//! The user's settings that belong to no workspace, and the language of the interface.

use std::time::Duration;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use tieout_types::{Language, Message};

use crate::app::app;
use crate::browser::WebStorage;
use crate::widgets::{dialog, field, select, tick};

/// Formats a message in the interface's language. The screens are drawn again when that changes.
macro_rules! t {
    ($($message:tt)+) => {
        tieout_messages::say!($crate::preferences::language(), $($message)+)
    };
}

const NAME: &str = "preferences";

/// A missing field takes its default, so settings from any release load.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub language: Language,
    pub theme: Theme,
    pub store_nothing: bool,
    pub cross_check: bool,
    pub time_limit_seconds: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    System,
    Light,
    Dark,
}

impl Default for Preferences {
    fn default() -> Self {
        let chinese = window().navigator().language().is_some_and(|tag| tag.starts_with("zh"));
        Self {
            language: if chinese { Language::Chinese } else { Language::English },
            theme: Theme::System,
            store_nothing: false,
            cross_check: true,
            time_limit_seconds: 30,
        }
    }
}

impl Preferences {
    pub fn load() -> Self {
        WebStorage::Browser.get(NAME).unwrap_or_default()
    }

    pub fn time_limit(&self) -> Duration {
        Duration::from_secs(self.time_limit_seconds)
    }
}

pub fn worded(message: &Message) -> String {
    tieout_messages::words(message, language())
}

pub fn language() -> Language {
    app().preferences.read_untracked().language
}

pub fn stores_nothing() -> bool {
    app().preferences.read_untracked().store_nothing
}

pub fn change(edit: impl FnOnce(&mut Preferences)) {
    app().preferences.update(edit);
    WebStorage::Browser.put(NAME, &*app().preferences.read_untracked());
}

/// Keeps the document's language and theme in step with the settings.
pub fn apply() {
    Effect::new(|| {
        let Preferences { language, theme, .. } = app().preferences.get();
        let theme = match theme {
            Theme::System => "system",
            Theme::Light => "light",
            Theme::Dark => "dark",
        };
        if let Some(root) = document().document_element() {
            root.set_attribute("lang", language.tag()).ok();
            root.set_attribute("data-theme", theme).ok();
        }
    });
}

pub fn preferences_dialog(open: RwSignal<bool>) -> AnyView {
    dialog(t!("page.preferences.settings"), open, || {
        let now = app().preferences.get_untracked();
        let languages = vec![(Language::English, "English".into()), (Language::Chinese, "中文".into())];
        let themes = vec![
            (Theme::System, t!("page.preferences.as_the_system")),
            (Theme::Light, t!("page.preferences.light")),
            (Theme::Dark, t!("page.preferences.dark")),
        ];
        let limits =
            [2, 10, 30, 120, 600].map(|seconds| (seconds, t!("page.preferences.seconds_seconds", seconds))).into();
        let language = select(languages, now.language, |language| change(|all| all.language = language));
        let theme = select(themes, now.theme, |theme| change(|all| all.theme = theme));
        let limit = select(limits, now.time_limit_seconds, |seconds| change(|all| all.time_limit_seconds = seconds));
        let cross_check = tick(
            t!("page.preferences.cross_check_models_sql"),
            t!("page.preferences.asks_model_second_independent"),
            now.cross_check,
            |on| change(|all| all.cross_check = on),
        );
        let store_nothing = tick(
            t!("page.preferences.store_nothing_browser"),
            t!("page.preferences.from_now_files_answers"),
            now.store_nothing,
            |on| {
                change(|all| all.store_nothing = on);
                crate::model::store_settings();
                crate::workspace::save();
            },
        );
        view! {
            <div class="pair">{field(t!("page.preferences.language"), language)} {field(t!("page.preferences.appearance"), theme)}</div>
            {field(t!("page.preferences.stop_query_after"), limit)}
            {cross_check}
            {store_nothing}
            {app().description.read_untracked().is_some().then(crate::workspace::workspace_settings)}
        }
        .into_any()
    })
}
