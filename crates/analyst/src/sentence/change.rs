//! The sentence for a change between two periods. It says where the change came from, and claims no cause.

use tieout_messages::NOISE;
use tieout_types::definitions::Format;
use tieout_types::plan::Movement;
use tieout_types::{DisplayRole, Finding, Language, Sentence};

use super::Writer;

const PARTS_NAMED: usize = 3;

pub(crate) struct Change {
    pub label: String,
    pub format: Format,
    pub now: f64,
    pub before: f64,
    pub period: String,
    pub earlier: String,
    /// What the question took for granted.
    pub assumed: Movement,
}

pub(crate) fn explain_change(change: &Change, finding: &Finding, language: Language) -> Sentence {
    let mut writer = Writer::new(finding, language);
    let difference = change.now - change.before;
    let direction = if difference.abs() <= NOISE * change.now.abs().max(1.0) { 0.0 } else { difference.signum() };
    writer.phrase(&change.label);
    match change.assumed {
        Movement::Drop if direction >= 0.0 => writer.say(" did not drop. It", "没有下降，而是"),
        Movement::Rise if direction <= 0.0 => writer.say(" did not rise. It", "没有上升，而是"),
        _ => &mut writer,
    };
    match direction {
        0.0 => writer.say(" stayed level", "持平"),
        1.0 => writer.say(" rose", "上升"),
        _ => writer.say(" fell", "下降"),
    };
    let [before, now] =
        [change.before, change.now].map(|figure| writer.figure(figure, DisplayRole::Measure(change.format)));
    writer.say(" from ", "：从").figure_in(before, &change.earlier);
    writer.say(" to ", "到").figure_in(now, &change.period);
    if direction != 0.0 {
        writer.say(", a change of ", "，变动 ").computed(difference, DisplayRole::Change(change.format));
    }
    if finding.explains_change && direction != 0.0 {
        writer.largest_parts(direction);
    }
    writer.finish()
}

impl Writer<'_> {
    fn largest_parts(&mut self, direction: f64) {
        let names = self.columns(|role| role == DisplayRole::Label);
        let changes = self.columns(|role| matches!(role, DisplayRole::Change(_)));
        let (Some(&dimension), Some(&change)) = (names.first(), changes.first()) else { return };
        let pull = |row: usize| self.number(row, change).unwrap_or(0.0) * direction;
        let mut rows: Vec<usize> = (0..self.finding.rows.rows.len()).filter(|&row| pull(row) > NOISE).collect();
        rows.sort_by(|&a, &b| pull(b).total_cmp(&pull(a)));
        rows.truncate(PARTS_NAMED);
        self.say(". By ", "。按").label(dimension).say(", it came most from ", "看，主要来自").list(
            &rows,
            |writer, row| {
                writer.row_name(row, &names).say(" (", "（").cell(row, change).say(")", "）");
            },
        );
    }
}
