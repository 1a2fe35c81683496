//! A last look at a plan beside its question, for what the lowering may have lost on the way.

use std::rc::Rc;

use tieout_language::{DICTIONARY, Phrase, Referent, ReferentKind, Sense};
use tieout_types::Pipeline;
use tieout_types::plan::{Expression, Statistic};
use tieout_types::words::Token;

use crate::lower::Context;

/// Whether the plan may answer another question, and so needs a look.
pub fn has_oversight(path: &[Rc<Phrase>], plan: &Pipeline, context: Context) -> bool {
    let look = Look { path, context };
    look.takes_a_figure_for_a_value()
        || match plan.aggregate() {
            Some((keys, [])) => look.loses_a_figure(plan) || look.lists_a_flag(keys),
            Some(([], [only])) if look.counts_unasked(only) => true,
            Some((keys, measures)) => {
                look.gives_no_amount(measures) || look.names_no_one(keys) || look.counts_each_alone(keys, measures)
            }
            None => look.asks_for_a_value(),
        }
}

struct Look<'a> {
    path: &'a [Rc<Phrase>],
    context: Context<'a>,
}

impl Look<'_> {
    /// "Price" is somebody's surname, and also the name of a column of figures.
    fn takes_a_figure_for_a_value(&self) -> bool {
        let chart = self.context.chart;
        self.path.iter().filter(|phrase| matches!(phrase.sense, Sense::Values(..))).any(|phrase| {
            let is_named_so = |it: &Rc<Referent>| {
                it.kind == ReferentKind::Figure && it.label().eq_ignore_ascii_case(chart.written(&phrase.tokens))
            };
            self.context.vocabulary.referents.iter().any(is_named_so)
        })
    }

    /// Nobody asks to be told that a flag can be true or false.
    fn lists_a_flag(&self, keys: &[Expression]) -> bool {
        let mut flags = self.path.iter().filter_map(|it| named(it)).filter(|it| it.kind == ReferentKind::Flag);
        keys.len() == 1 && flags.any(|flag| flag.value.iter().flat_map(Expression::parts).any(|it| *it == keys[0]))
    }

    /// One count of different values, where nothing asks for a count or two separate phrases went into it.
    fn counts_unasked(&self, measure: &Expression) -> bool {
        let Expression::Statistic(Statistic::CountDistinct, of) = measure.unnamed() else { return false };
        let names = self.path.iter().filter_map(|it| named(it)).filter(|it| it.value.as_ref() == Some(&**of));
        let is_counting = |token: &Token| DICTIONARY.is(&token.text, "counting");
        let is_asked = self.says("how_many")
            || self.says("distinct")
            || self.says("count_after")
            || self.context.chart.tokens.iter().any(is_counting);
        !is_asked || names.count() > 1
    }

    /// The plan lists values, and a figure that the question names is nowhere in it.
    fn loses_a_figure(&self, plan: &Pipeline) -> bool {
        let is_lost = |value: &Expression| plan.expressions().all(|used| used != value);
        let mut figures = self.path.iter().filter_map(|it| named(it)).filter(|it| it.kind == ReferentKind::Figure);
        figures.any(|figure| figure.value.as_ref().is_some_and(is_lost))
    }

    /// "How much" is asked, and the plan counts rows, or pieces that nobody spoke of.
    fn gives_no_amount(&self, measures: &[Expression]) -> bool {
        let says_pieces = self.context.chart.tokens.iter().any(|token| DICTIONARY.is(&token.text, "pieces"));
        let is_unasked_pieces =
            |measure| !says_pieces && self.metric(measure).is_some_and(|metric| metric.says("pieces"));
        (self.says("how_much") || self.says("total_after"))
            && !self.says("how_many")
            && measures.iter().all(|measure| self.is_count(measure) || is_unasked_pieces(measure))
    }

    /// "Which" is asked, and the plan gives one figure.
    fn names_no_one(&self, keys: &[Expression]) -> bool {
        keys.is_empty() && self.context.chart.tokens.first().is_some_and(|token| token.text == "which")
    }

    /// Every group is one row.
    fn counts_each_alone(&self, keys: &[Expression], measures: &[Expression]) -> bool {
        let mut unique = self.context.vocabulary.referents.iter().filter(|it| it.is_unique);
        let counts_own_rows = |key: &Referent| {
            measures.iter().all(|it| self.is_count(it) && self.metric(it).is_none_or(|it| it.table == key.table))
        };
        self.says("extreme")
            && unique
                .any(|it| it.value.as_ref().is_some_and(|own| keys == std::slice::from_ref(own)) && counts_own_rows(it))
    }

    /// "The value of" some rows is no list of them.
    fn asks_for_a_value(&self) -> bool {
        let mut pairs = self.context.chart.tokens.windows(2);
        !["list", "extreme"].into_iter().any(|class| self.says(class))
            && pairs.any(|pair| DICTIONARY.is(&pair[0].text, "worth") && DICTIONARY.is(&pair[1].text, "of"))
            && !self.path.iter().any(|phrase| matches!(phrase.sense, Sense::Number(_)))
    }

    fn is_count(&self, measure: &Expression) -> bool {
        matches!(
            measure.unnamed(),
            Expression::Count(_) | Expression::Statistic(Statistic::Count | Statistic::CountDistinct, _)
        ) || self.metric(measure).is_some_and(|metric| metric.is_count && !metric.says("pieces"))
    }

    fn metric(&self, measure: &Expression) -> Option<&Rc<Referent>> {
        let Expression::Metric(name) = measure.unnamed() else { return None };
        self.context.vocabulary.referents.iter().find(|it| it.metric.as_ref() == Some(name))
    }

    fn says(&self, class: &str) -> bool {
        self.path.iter().any(|phrase| phrase.classes.contains(&class))
    }
}

fn named(phrase: &Phrase) -> Option<&Rc<Referent>> {
    if let Sense::Name(referent) = &phrase.sense { Some(referent) } else { None }
}
