//! A result by two keys: its pivot table, as figures or as shares, or else the plain list.

use leptos::prelude::*;
use tieout_report::Pivot;
use web_sys::{Element, MouseEvent};

use super::chart::{cell_under, switch};
use super::sources::OpenedFigure;
use super::{Card, table};
use crate::preferences::language;

pub(super) fn pivot_or_table(card: &Card) -> AnyView {
    let Some(pivot) = Pivot::of(card.finding(), card.answer.language) else { return table::table(card) };
    let shares = pivot.shares();
    let mut labels: Vec<_> = shares.iter().map(|share| share.title(language())).collect();
    labels.push(tieout_messages::label!(language(), "board.list"));
    let (place, card) =
        (RwSignal::new(shares.iter().position(|it| *it == pivot.usual_share()).unwrap_or(0)), card.clone());
    let body = move || {
        let Some(&share) = shares.get(place.get()) else { return untrack(|| table::table(&card)) };
        let is_live = card.finding().plan.is_some();
        let html = Pivot::of(card.finding(), card.answer.language).map(|pivot| pivot.html(share, is_live));
        let card = card.clone();
        let open = move |event| {
            cell_under(&event).into_iter().for_each(|cell| card.open(cell));
            total_under(&event).into_iter().for_each(|total| card.opened.set(Some(total)));
        };
        view! { <div inner_html=html.unwrap_or_default() on:click=open></div> }.into_any()
    };
    let forms = switch(
        t!("board.table_form"),
        labels,
        Memo::new(move |_| Some(place.get())),
        Box::new(move |at| place.set(at)),
    );
    view! { <div><div class="chart-tools">{forms}</div>{body}</div> }.into_any()
}

fn total_under(event: &MouseEvent) -> Option<OpenedFigure> {
    let part: Element = event_target(event);
    let index = |name| part.get_attribute(name)?.parse().ok();
    part.has_attribute("data-total").then(|| OpenedFigure::PivotTotal(index("data-key").zip(index("data-member"))))
}
