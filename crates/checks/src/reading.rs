//! A whole query in one line: "Net revenue, 1 Jul to 30 Sep 2026 (by ordered at), by channel, where country is …".

use tieout_catalog::names::phrase;
use tieout_catalog::say;
use tieout_sql::function::DatePart;

use crate::distinct;
use crate::query::{Filter, Force, Term, Test};
use crate::wording::Wording;

pub(crate) fn describe(say: Wording) -> String {
    let Wording { query, defined, language } = say;
    let is_group = |term: &Term| !query.measures.is_empty() && query.groups.iter().any(|group| group.is_like(term));
    let shown: Vec<&(String, Term)> =
        query.outputs.iter().filter(|(_, term)| !is_group(term) && term.as_value().is_none()).collect();
    let metrics: Vec<_> = shown.iter().filter_map(|(alias, term)| defined.metric_of(term, alias)).collect();

    // A metric's own conditions go without saying, and one figure's own are said beside it.
    let is_said = |filter: &Filter| {
        let is_in_period = matches!(filter.test, Test::During(_))
            || matches!(filter.test, Test::PartAmong(DatePart::Month | DatePart::Quarter, _))
                && !query.periods.is_empty();
        !is_in_period && !metrics.iter().any(|metric| metric.conditions().any(|condition| condition.is_like(filter)))
    };
    let measures = || shown.iter().flat_map(|(_, term)| term.measures());
    let is_partial = |filter: &Filter| {
        measures().any(|measure| measure.filters.contains(filter))
            && !measures().all(|measure| measure.filters.iter().any(|own| own.is_like(filter)))
    };
    let describe_output = |(alias, term): &&(String, Term)| {
        let metric = defined.metric_of(term, alias);
        let name = metric.map_or_else(|| say.term(term), |metric| phrase(metric.name));
        let meaning = metric
            .and_then(|metric| metric.definition.description.as_deref())
            .map(|text| recased(text.trim().trim_end_matches(['.', '。']), false));
        let own =
            term.measures().flat_map(|measure| &measure.filters).filter(|filter| is_said(filter) && is_partial(filter));
        let own = say.list(&distinct(own.map(|filter| say.filter(filter))));
        let own = (!own.is_empty()).then(|| say!(language, "counting rows where {own}", "计入{own}的记录"));
        match meaning.into_iter().chain(own).collect::<Vec<String>>().join(language.pick("; ", "；")) {
            aside if aside.is_empty() => name,
            aside => say!(language, "{name} ({aside})", "{name}（{aside}）"),
        }
    };
    let mut what = say.list(&distinct(shown.iter().map(describe_output)));
    if query.measures.is_empty() && !query.scans.is_empty() {
        let tables = say.list(&distinct(query.scans.iter().map(|scan| phrase(&scan.table))));
        what = say!(language, "{what} from {tables}", "{tables}中的{what}");
    }

    let periods = say.list(&distinct(query.periods.iter().map(|days| say.days(days))));
    let groups = say.list(&distinct(query.groups.iter().filter(|group| is_group(group)).map(|group| say.term(group))));
    let conditions = |force: Force| {
        distinct(
            query
                .filters
                .iter()
                .filter(|filter| filter.force == force && is_said(filter) && !is_partial(filter))
                .map(|filter| say.filter(filter)),
        )
    };
    let mut all = conditions(Force::Firm);
    all.extend(Some(conditions(Force::Alternative).join(language.pick(" or ", "或"))).filter(|any| !any.is_empty()));
    let conditions = say.list(&all);

    let mut parts = vec![what, periods];
    parts.extend((!groups.is_empty()).then(|| say!(language, "by {groups}", "按{groups}")));
    parts.extend((!conditions.is_empty()).then(|| say!(language, "where {conditions}", "条件：{conditions}")));
    parts.extend(distinct(query.cuts.iter().map(|cut| say.cut(cut))));
    parts.retain(|part| !part.is_empty());
    match parts.join(language.pick(", ", "，")) {
        line if line.is_empty() => language.pick("A constant, read from no table", "一个常量，未读取任何表").to_owned(),
        line => recased(&line, true),
    }
}

/// With its first letter in upper or lower case. An abbreviation is left as it is.
fn recased(text: &str, upper: bool) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) if upper => first.to_uppercase().chain(letters).collect(),
        Some(first) if !letters.as_str().starts_with(char::is_uppercase) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => text.to_owned(),
    }
}
