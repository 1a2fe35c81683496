//! The last check: each figure in the sentence is read back and held against its cell.

use tieout_messages::say;
use tieout_types::{Check, CheckName, Finding, Language, Sentence, SentencePart};

use super::has_only_known_figures;

pub(crate) fn check_figures(sentence: &Sentence, question: &str, finding: &Finding, language: Language) -> Check {
    let labels = finding.columns.iter().map(|column| column.label.as_str());
    let names = finding.rows.columns.iter().map(|column| column.name.as_str());
    let known: Vec<&str> = labels.chain(names).chain([question, &finding.reading]).collect();
    let untied = sentence.0.iter().filter_map(|piece| match piece {
        SentencePart::Words(text) => (!has_only_known_figures(text, &known)).then_some(text),
        SentencePart::Cell { text, row, column } => {
            let cell = finding.rows.rows.get(*row).and_then(|row| row.get(*column));
            (!cell.is_some_and(|cell| cell.as_f64().is_none_or(|number| reads_as(text, number)))).then_some(text)
        }
        SentencePart::Computed(_) => None,
    });
    Check::from_faults(
        CheckName::Figures,
        untied.map(|text| say!(language, "analyst.does_not_tie_result", text)).collect(),
        say!(language, "analyst.every_figure_sentence_ties"),
    )
}

/// Whether the text is this number, to the last digit that it shows.
fn reads_as(text: &str, number: f64) -> bool {
    let digits: String = text.chars().filter(|c| c.is_ascii_digit() || matches!(c, '.' | '-')).collect();
    let is_in_hundredths = ["%", "pts", "百分点"].iter().any(|unit| text.ends_with(unit));
    let exact = if is_in_hundredths { number * 100.0 } else { number };
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let slack = 0.5 / 10f64.powi(places as i32) + 1e-7 + exact.abs() * 1e-14;
    digits.parse().is_ok_and(|shown: f64| (shown - exact).abs() <= slack)
}

#[cfg(test)]
mod tests {
    use tieout_types::Value;
    use tieout_types::definitions::Format;

    use super::*;
    use tieout_messages::format_cell;
    use tieout_types::DisplayRole;

    #[test]
    fn a_figure_that_is_off_does_not_read_as_its_cell() {
        assert!(reads_as("$1,234.57", 1234.567));
        assert!(!reads_as("$1,234.58", 1234.567));
        assert!(!reads_as("25%", 25.0));
        assert!(!reads_as("12", -12.0));
        assert!(!reads_as("inf", f64::INFINITY));
    }

    #[test]
    fn every_format_of_any_number_reads_back() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5_000 {
            let number = (random.f64() - 0.5) * 10f64.powi(random.i32(-12..18));
            let format = [Format::Currency, Format::Percent, Format::Integer, Format::Number][random.usize(..4)];
            let role =
                [DisplayRole::Label, DisplayRole::Measure(format), DisplayRole::Change(format)][random.usize(..3)];
            let language = if random.bool() { Language::English } else { Language::Chinese };
            let text = format_cell(&Value::Number(number), role, Some("CHF"), language);
            assert!(reads_as(&text, number), "{text} for {number}");
        }
    }
}
