//! Groups: the result is split by what was asked for, and by nothing else.

use tieout_language::Meaning;
use tieout_messages::say;
use tieout_sql::function::{AggregateFunction, ScalarFunction};
use tieout_types::{DateRange, Grain, Period};

use super::{Remark, Review};
use crate::query::{Field, Filter, Op, Term, Test};
use crate::question::{Cue, Name, Phrase, Word};

impl Review<'_> {
    pub fn added_groups(&self) -> Vec<Remark> {
        let unasked =
            self.query.groups.iter().filter(|group| !self.query.measures.is_empty() && !self.is_group_asked(group));
        let unasked: Vec<&Term> = unasked.collect();
        unasked.iter().map(|group| self.read_group(group, unasked.len())).collect()
    }

    pub fn dropped_dimension(&self, phrase: &Phrase) -> Option<String> {
        let names = phrase.dimensions();
        let is_it = |term: &Term| names.iter().any(|name| self.is_dimension(term, name));
        if names.is_empty()
            || !phrase.metrics().is_empty()
            || !phrase.values().is_empty()
            || self.query.shown().any(is_it)
        {
            return None;
        }
        // In "by customer size" the word only says whose size.
        let next = self.question.words.get(phrase.words.end);
        let is_qualifier = next.is_some_and(|next| next.is_text() && !next.is_small());
        // "Revenue per customer" may be one average.
        let is_divided =
            self.query.averages() && self.query.aggregates(|function| function == AggregateFunction::Count);
        if self.is_agent(phrase) {
            return None;
        }
        if self.question.is_split_by(phrase) && !is_divided && !(is_qualifier && phrase.table().is_some()) {
            let picks_one = |filter: &Filter| is_it(&filter.subject) && !filter.negated && filter.texts().len() == 1;
            return (!self.query.filters.iter().any(picks_one)).then(|| self.not_split(phrase));
        }
        let mut before = self.question.words[..phrase.words.start].iter().rev().filter(|word| !word.is_number());
        let is_ranked = before.next().is_some_and(|word| word.has(&[Cue::Top, Cue::Low]))
            && !is_qualifier
            && !self.query.groups.is_empty();
        let mut joined = self.query.joins.iter().flat_map(|(a, b)| [a, b]).map(|field| Term::Field(field.clone()));
        let is_used = self.query.parts().any(is_it)
            || joined.any(|term| is_it(&term))
            || phrase.table().is_some_and(|table| self.reads_table(table));
        (is_ranked || !is_used).then(|| self.lacks(&phrase.written))
    }

    /// "Orders placed by customers in Peru" says whose orders, and asks for no row for each customer.
    fn is_agent(&self, phrase: &Phrase) -> bool {
        let [verb, by] = self.question.words_before(phrase, 2) else { return false };
        let is_verb = verb.text.ends_with("ed")
            || ["made", "sold", "bought", "paid", "sent", "spent", "given"].contains(&verb.text.as_str());
        let is_figure = self.metrics.iter().any(|named| named.phrase.words.end + 1 == phrase.words.start);
        let goes_on =
            |next: &Word| ["in", "from", "with", "who", "whose", "that", "outside"].contains(&next.text.as_str());
        let narrows = |label: &Field| {
            let is_on_them = |field: &Field| self.defined.relations.leads_to(&label.table, &field.table);
            let mut own = self.query.restrictions().filter(|filter| !matches!(filter.test, Test::During(_)));
            Name::new(&label.column).is_identity() && own.any(|filter| filter.subject.fields().any(is_on_them))
        };
        let mut dimensions = phrase.dimensions().into_iter().filter_map(|name| self.defined.dimension(name));
        by.text == "by"
            && (is_verb || !is_figure)
            && phrase.written.ends_with('s')
            && self.question.words.get(phrase.words.end).is_some_and(goes_on)
            && dimensions.any(|dimension| dimension.term.as_field().is_some_and(narrows))
    }

    pub fn dropped_grain(&self, phrase: &Phrase) -> Option<Remark> {
        let [Meaning::Grain(grain)] = phrase.meanings[..] else { return None };
        let word = &self.question.words[phrase.words.end - 1];
        let is_asked = word.text.ends_with("ly") || phrase.words.len() > 1 || self.question.is_split_by(phrase);
        // A date inside `date_trunc('month', date)` is no split by day.
        let has_grain = |term: &Term| {
            term.grain() == Some(grain)
                || term.parts().any(|part| part.as_field().is_none() && part.grain() == Some(grain))
        };
        let is_calendar = |term: &Term| matches!(term, Term::Call(Op::Generated, _));
        let is_split = self.query.shown().any(has_grain) || self.query.splits.iter().any(is_calendar);
        // The data may come by the month already, or have a column called "year".
        let mut names = self.query.columns().chain(self.query.scans.iter().map(|scan| &scan.table));
        let is_in_names =
            names.any(|name| Name::new(name).suggests(word) || name.to_lowercase().contains(grain.name()));
        // The average of a metric's rows is not its average by the month.
        let is_of_totals = self.named_metrics().any(|metric| {
            metric.term.as_measure().is_some_and(|own| own.function == AggregateFunction::Sum) && !metric.is_level
        });
        let divides = self.query.uses(|op| *op == Op::Scalar(ScalarFunction::Divide));
        let is_rate = self.hints(&[Cue::Average]) && self.query.averages() && (divides || !is_of_totals);
        // "Monthly fees" may be a kind of fee, and "per year" the unit of a column.
        let may_be_unit = !self.query.splits.iter().any(|split| split.grain().is_some()) && word.text != grain.name()
            || self.question.words_before(phrase, 1).iter().any(|before| before.text == "per");
        (is_asked && !self.query.measures.is_empty() && !is_split && !is_in_names && !is_rate)
            .then(|| self.fault_unless(may_be_unit, self.not_split(phrase)))
    }

    fn not_split(&self, Phrase { written, .. }: &Phrase) -> String {
        say!(self.language, "checks.asked_result_but_query", written)
    }

    fn is_group_asked(&self, group: &Term) -> bool {
        if let Some(grain) = group.grain() {
            let is_named = |field: &Field| self.names_column(field) || self.follows_from_another(field);
            return self.is_grain_asked(grain) || group.as_field().is_some_and(is_named);
        }
        let picks_members =
            |filter: &Filter| matches!(filter.test, Test::Among(_)) && !filter.negated && filter.subject.is_like(group);
        let is_field_asked = |field: &Field| {
            // A subquery is grouped by what it is then joined on.
            let is_only_matched = self.query.is_joined_on(field)
                && !self.query.outputs.iter().any(|(_, term)| term.as_field() == Some(field));
            is_only_matched
                || self.names_column(field)
                || self.identifies_listed_thing(field)
                || self.follows_from_another(field)
                || (field.data_type.is_temporal() || group.as_field().is_none()) && self.hints(&[Cue::Clock])
                || field.data_type.is_temporal() && self.hints(&[Cue::Trend])
        };
        let is_free_choice =
            if self.query.is_metric_plan { self.hints(&[Cue::Why]) } else { group.fields().next().is_none() };
        is_free_choice
            || group.is_measured()
            || self.lists_dimension(group)
            || self.query.restrictions().any(picks_members)
            || self.labels_asked_condition(group)
            || group.fields().any(is_field_asked)
    }

    fn lists_dimension(&self, group: &Term) -> bool {
        let mut phrases = self.question.phrases.iter().filter(|phrase| !self.is_lumped(phrase.words.start));
        phrases.any(|phrase| phrase.dimensions().iter().any(|name| self.is_dimension(group, name)))
    }

    /// "From customers" and "how many customers" take them together.
    fn is_lumped(&self, at: usize) -> bool {
        let before = self.question.word_before(at);
        self.is_strict && before.is_some_and(|word| word.text == "from" || word.has(&[Cue::Count]))
    }

    /// "Weekend or weekday" as a CASE.
    fn labels_asked_condition(&self, group: &Term) -> bool {
        let is_on_it = |filter: &&Filter| filter.subject.fields().any(|field| group.fields().any(|own| own == field));
        matches!(group, Term::Call(Op::Case | Op::Compare(_) | Op::In, _))
            && self.query.filters.iter().filter(is_on_it).any(|filter| self.is_asked(filter))
    }

    fn is_grain_asked(&self, grain: Grain) -> bool {
        let named: Vec<Grain> = self.question.phrases.iter().filter_map(Phrase::grain).collect();
        let periods: Vec<&Phrase> = self.question.phrases.iter().filter(|phrase| phrase.period().is_some()).collect();
        let is_one_group = |DateRange { first, last }| {
            first.zip(last).is_some_and(|(first, last)| grain.start(first, 1) == grain.start(last, 1))
        };
        // "In each of the last six months".
        let is_one_by_one = |phrase: &Phrase| {
            let is_its_unit = !matches!(phrase.period(), Some(Period::Last(2.., unit)) if *unit != grain);
            is_its_unit && self.question.words_before(phrase, 3).iter().any(|word| word.has(&[Cue::Each]))
        };
        let is_left_open = periods.len() > 1 || self.hints(&[Cue::Trend, Cue::Change, Cue::Weekday]);
        // A year beside a month only tells one January from another.
        named.iter().any(|asked| *asked == grain || grain == Grain::Year)
            || named.is_empty() && is_left_open
            || periods.iter().any(|phrase| is_one_by_one(phrase) || self.range(phrase).is_some_and(is_one_group))
    }

    /// The name or id of a thing that the question asks about one by one.
    fn identifies_listed_thing(&self, field: &Field) -> bool {
        let is_identity =
            Name::new(&field.column).is_identity() || self.defined.relations.identified_table(field).is_some();
        // "By product type" lists no products.
        let says_whose = |at: usize| {
            let mut dimensions = self.question.phrases.iter().filter(|phrase| !phrase.dimensions().is_empty());
            dimensions.any(|phrase| phrase.words.contains(&at) && phrase.words.contains(&(at + 1)))
        };
        let is_listed = |table: &String| {
            self.question
                .words
                .iter()
                .enumerate()
                .any(|(at, word)| self.is_table_word(word, table) && !self.is_lumped(at) && !says_whose(at))
        };
        is_identity
            && (self.hints(&[Cue::Who]) || self.referred_tables(field).iter().chain([&field.table]).any(is_listed))
    }

    /// Another group is one row of the field's table, or of a table that leads to it, so the field splits nothing.
    fn follows_from_another(&self, field: &Field) -> bool {
        let relations = &self.defined.relations;
        let determines_it = |other: &&Field| {
            let is_own_identity =
                (other.scan, &other.table) == (field.scan, &field.table) && Name::new(&other.column).is_identity();
            is_own_identity
                || relations.identified_table(other).is_some_and(|table| relations.leads_to(&table, &field.table))
        };
        let mut others =
            self.query.groups.iter().filter_map(Term::as_field).filter(|other| *other != field).filter(determines_it);
        others.any(|other| {
            self.identifies_listed_thing(other)
                || self.names_column(other)
                || self.lists_dimension(&Term::Field(other.clone()))
        })
    }
}
