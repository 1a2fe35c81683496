//! Questions that work on a workspace.

use tieout_messages::say;
use tieout_semantic::Model;
use tieout_semantic::compile::capitalized;
use tieout_types::names::phrase;
use tieout_types::{Ask, Catalog, Choice, Grain, Language, MetricPlan};

use crate::outcome::plan_choice;

const MAX_SUGGESTIONS: usize = 8;

/// Those that the definitions suggest or, failing that, saved questions and plain plans over the first metrics.
pub fn suggestions(catalog: &Catalog, language: Language) -> Vec<Choice> {
    let definitions = &catalog.definitions;
    let wording = |question: &String| Choice::new(question.clone(), Ask::Local(question.clone()));
    if !definitions.suggested.is_empty() {
        return definitions.suggested.iter().take(MAX_SUGGESTIONS).map(wording).collect();
    }
    let mut choices: Vec<_> = definitions.saved.iter().take(2).map(|saved| wording(&saved.question)).collect();
    let model = Model::of(catalog);
    for metric in definitions.metrics.keys().take(2) {
        let (total, name) =
            (MetricPlan { metrics: vec![metric.clone()], ..MetricPlan::default() }, capitalized(&phrase(metric)));
        let works = |(_, plan): &(String, MetricPlan)| model.compile(&plan.steps(), language).is_ok();
        let monthly =
            (say!(language, "reader.name_month", name), MetricPlan { grain: Some(Grain::Month), ..total.clone() });
        let split = definitions.dimensions.keys().map(|dimension| {
            let by = phrase(dimension);
            (say!(language, "reader.name_by_by", name, by), MetricPlan { by: vec![dimension.clone()], ..total.clone() })
        });
        let plans =
            [(name.clone(), total.clone()), monthly].into_iter().filter(works).chain(split.filter(works).take(1));
        choices.extend(plans.map(|(label, plan)| plan_choice(label, plan.steps())));
    }
    choices
}
