//! What Tieout took a file to be, for the user to confirm or correct.

use leptos::prelude::*;
use tieout_types::definitions::{Format, Metric};
use tieout_types::names::{phrase, unquote};
use tieout_types::profile::ColumnRole;
use tieout_types::{Amendment, Catalog, Conclusion, Language, Message, same_name};

use super::attempt;
use crate::app::{Screen, app};
use crate::definitions;
use crate::preferences::{language, worded};
use crate::widgets::{button, select};

/// Any other can be typed among the definitions.
const USUAL_CURRENCIES: [&str; 12] =
    ["USD", "EUR", "GBP", "CNY", "AUD", "BRL", "CAD", "CHF", "HKD", "INR", "JPY", "SGD"];

/// One card for all the tables that have come since the last question.
pub fn meaning_card(is_wanted: impl Fn(&str) -> bool + Send + Sync + 'static) -> AnyView {
    let conclusions = Memo::new(move |_| {
        let description = app().description.get();
        let all = description.iter().flat_map(|description| &description.conclusions);
        all.filter(|conclusion| is_wanted(&conclusion.table)).cloned().collect::<Vec<_>>()
    });
    let card = move || {
        let conclusions = Some(conclusions.get()).filter(|all| !all.is_empty())?;
        let tables: Vec<_> = conclusions.chunk_by(|a, b| a.table == b.table).collect();
        let of_table = |own: &&[Conclusion]| {
            let name = (tables.len() > 1).then(|| view! { <h3>{own[0].table.clone()}</h3> });
            view! { {name}{points(own.iter())}{main_amount(&own[0].table)} }
        };
        let open = conclusions.iter().filter(|conclusion| conclusion.standing.needs_a_look());
        let confirming: Vec<_> = open.filter_map(|it| it.options.first()).flat_map(|(_, all)| all.clone()).collect();
        let confirm =
            (!confirming.is_empty()).then(|| button("primary", t!("review.all_right"), move || keep(&confirming)));
        Some(view! {
            <section class="meaning card stack" aria-label=t!("review.taken_to_be")>
                <h2>{t!("review.taken_to_be")}</h2>
                {tables.iter().map(of_table).collect_view()}
                {currency()}
                <div class="row">
                    {confirm}
                    {button("quiet", t!("review.change_more"), || app().screen.set(Screen::Definitions))}
                </div>
            </section>
        })
    };
    card.into_any()
}

pub fn points<'a>(conclusions: impl Iterator<Item = &'a Conclusion>) -> AnyView {
    let point = |Conclusion { words, standing, options, .. }: &Conclusion| {
        let option = |(label, amendments): &(Message, Vec<Amendment>)| {
            let amendments = amendments.clone();
            button("chip", worded(label), move || keep(&amendments))
        };
        let (is_open, chips) =
            (standing.needs_a_look(), view! { <div class="row">{options.iter().map(option).collect_view()}</div> });
        let options = match is_open {
            _ if options.is_empty() => ().into_any(),
            true => chips.into_any(),
            false => {
                view! { <details><summary class="hint">{t!("review.correct")}</summary>{chips}</details> }.into_any()
            }
        };
        let mark = is_open.then(|| view! { " "<span class="badge unverified">{t!("review.assumed")}</span> });
        view! { <li><p>{worded(words)}{mark}</p>{options}</li> }
    };
    view! { <ul class="conclusions plain">{conclusions.map(point).collect_view()}</ul> }.into_any()
}

/// The table's first metric that is money, unless it is among the points as an assumption.
fn main_amount(table: &str) -> Option<AnyView> {
    let description = app().description.get()?;
    let is_own = |metric: &Metric| metric.table.as_ref().is_some_and(|own| same_name(&unquote(own), table));
    let mut metrics = description.catalog.definitions.metrics.iter();
    let (name, metric) = metrics.find(|(_, metric)| metric.format == Some(Format::Currency) && is_own(metric))?;
    let words = metric.description.as_ref().filter(|it| !description.catalog.drafted || Language::of(it) == language());
    let what = words.or(metric.sql.as_ref()).filter(|_| metric.assumed.is_none())?;
    Some(view! { <p>{t!("review.main_amount", name = phrase(name), what)}</p> }.into_any())
}

/// Few files say theirs. A file that has several in a column is left to say so itself.
fn currency() -> Option<AnyView> {
    let description = app().description.get()?;
    let Catalog { definitions, profiles, .. } = &description.catalog;
    let is_mixed =
        profiles.iter().flat_map(|it| &it.columns).any(|it| it.role == ColumnRole::Currency && it.distinct > 1);
    definitions.metrics.values().find(|metric| metric.format == Some(Format::Currency) && !is_mixed)?;
    let mut codes = USUAL_CURRENCIES.map(String::from).to_vec();
    codes.extend(definitions.currency.clone().filter(|present| !codes.contains(present)));
    let options =
        [(None, t!("page.picker.none"))].into_iter().chain(codes.into_iter().map(|it| (Some(it.clone()), it)));
    let choose = |code: Option<String>| keep(&[Amendment::new(&["currency"], code)]);
    let select = select(options.collect(), definitions.currency.clone(), choose);
    Some(view! { <label class="row">{t!("review.currency")}{select}</label> }.into_any())
}

fn keep(amendments: &[Amendment]) {
    attempt(definitions::keep_amendments(amendments.to_vec()));
}
