//! The fields that say what rows mean: which count, what they belong to, and what nobody has confirmed.

use leptos::prelude::*;
use serde_json::{Value, json};
use tieout_types::names::{phrase, written};

use super::current_catalog;
use super::fields::Fields;
use super::row_rules::{EFFECT, EFFECTS};
use crate::widgets::tick;

impl Fields {
    pub(super) fn row_rule(self) -> Vec<AnyView> {
        let effects = [t!("review.effect_leave_out"), t!("review.effect_subtract")];
        let standings = [
            ("confirmed", t!("review.standing_confirmed")),
            ("assumed", t!("review.standing_assumed")),
            ("suspected", t!("review.standing_suspected")),
            ("declined", t!("review.standing_declined")),
        ];
        vec![
            self.table(),
            self.condition(),
            self.choice(EFFECT, t!("review.effect"), EFFECTS.map(Value::from).into_iter().zip(effects).collect()),
            self.choice("standing", t!("review.standing"), standings.map(|(name, label)| (json!(name), label)).into()),
            self.words("of", t!("review.rule_of")),
            self.words("unless_by", t!("review.rule_unless_by")),
        ]
    }

    pub(super) fn table_meaning(self) -> AnyView {
        let columns = self.own_columns(&self.entry.read_untracked());
        let keys = columns.into_iter().map(|column| (json!(written(&column.name)), column.name)).collect();
        let has_parent = Memo::new(move |_| self.entry.read().value("parent.key").is_some());
        let parent = move || {
            has_parent.get().then(|| {
                untrack(|| {
                    [
                        self.text("parent.name", t!("review.parent_name")),
                        self.ticks("parent.repeated", t!("review.parent_repeated")),
                        self.ticks("parent.first_line", t!("review.parent_first_line")),
                        self.unconfirmed("parent.assumed", t!("review.parent_assumed")),
                    ]
                })
            })
        };
        view! {
            {self.unconfirmed("time_assumed", t!("review.time_assumed"))}
            {self.choice("parent.key", t!("review.parent_key"), keys)}
            {parent}
            <details><summary>{t!("review.spellings")}</summary>{self.ticks("merge_labels", t!("review.merge_labels"))}</details>
        }
        .into_any()
    }

    pub(super) fn metric_meaning(self) -> AnyView {
        let metrics = current_catalog().into_iter().flat_map(|catalog| catalog.definitions.metrics.into_keys());
        let over_time = vec![(json!("sum"), t!("review.over_time_sum")), (json!("last"), t!("review.over_time_last"))];
        view! {
            {self.unconfirmed("assumed", t!("review.metric_assumed"))}
            <details>
                <summary>{t!("review.more_about_rows")}</summary>
                <div class="stack">
                    {self.choice("over_time", t!("review.over_time"), over_time)}
                    {self.choice("by_line", t!("review.by_line"), metrics.map(|name| (json!(name), phrase(&name))).collect())}
                    {self.flag("all_rows", t!("review.all_rows"))}
                </div>
            </details>
        }
        .into_any()
    }

    pub(super) fn flag(self, name: &'static str, label: String) -> AnyView {
        let is_on = self.entry.read_untracked().value(name) == Some(&Value::Bool(true));
        tick(label, String::new(), is_on, move |on| self.entry.write().set(name, on.then_some(Value::Bool(true))))
    }

    /// Only a draft assumes, so the box is there only to be unticked.
    fn unconfirmed(self, name: &'static str, label: String) -> AnyView {
        let assumed = self.entry.read_untracked().value(name).filter(|value| **value != false).cloned();
        let ticked = |assumed: Value| {
            let set = move |on: bool| self.entry.write().set(name, on.then(|| assumed.clone()));
            tick(label, t!("review.untick_to_confirm"), true, set)
        };
        assumed.map(ticked).into_any()
    }
}
