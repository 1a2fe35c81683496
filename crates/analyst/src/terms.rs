//! Points out to a model which words of the question are defined terms. A small one cannot find them itself.

use tieout_catalog::Catalog;
use tieout_catalog::plan::End;
use tieout_metrics::Meaning;

/// Found from the words and the definitions alone.
pub(crate) fn terms<'a>(question: &'a str, catalog: &Catalog) -> Vec<(&'a str, String)> {
    let term = |mention: tieout_metrics::Mention| {
        let meanings: Vec<_> = mention.meanings.iter().filter_map(in_words).collect();
        (!meanings.is_empty()).then(|| (&question[mention.span], meanings.join(" or ")))
    };
    tieout_metrics::mentions(question, catalog).into_iter().filter_map(term).collect()
}

fn in_words(meaning: &Meaning) -> Option<String> {
    Some(match meaning {
        Meaning::Metric(name) => format!("metric {name}"),
        Meaning::Dimension(name) => format!("dimension {name}"),
        Meaning::Value { dimension, .. } => format!("a value of {dimension}"),
        Meaning::Filter(name) => format!("named filter {name}"),
        Meaning::Period(_) => "a period".to_owned(),
        Meaning::Grain(grain) => format!("grain {}", grain.name()),
        Meaning::Direction(End::Top) => "rank top".to_owned(),
        Meaning::Direction(End::Bottom) => "rank bottom".to_owned(),
        _ => return None,
    })
}
