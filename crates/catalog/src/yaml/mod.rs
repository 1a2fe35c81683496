//! Reading and writing `semantic.yaml`.

mod keep;
mod lines;
mod rules;
mod tidy;

use serde_saphyr::UserMessageFormatter;

use crate::{Definitions, DefinitionsError, Problem};

pub const MAX_YAML_BYTES: usize = 1 << 20;

impl Definitions {
    /// Checks all that the text alone can show. Column names and SQL need the schema: see `tieout_metrics::validate`.
    pub fn from_yaml(text: &str) -> Result<Self, DefinitionsError> {
        let fail = |line, message| DefinitionsError { problems: vec![Problem { path: Vec::new(), line, message }] };
        if text.len() > MAX_YAML_BYTES {
            return Err(fail(None, "The definitions are larger than the limit of 1 MB. Remove some.".into()));
        }
        let text = text.trim_start_matches('\u{feff}');
        let definitions: Self = serde_saphyr::from_str(text).map_err(|error| {
            let message = error.without_snippet().render_with_formatter(&UserMessageFormatter);
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            fail(error.location().map(|location| location.line()), cause.to_owned())
        })?;
        match definitions.problems() {
            problems if problems.is_empty() => Ok(definitions),
            problems => Err(DefinitionsError::in_text(problems, text)),
        }
    }

    /// Leaves out whatever is at its default.
    pub fn to_yaml(&self) -> String {
        tidy::to_yaml(self)
    }
}

impl DefinitionsError {
    /// Gives each problem its line in the text that the definitions were read from.
    pub fn in_text(mut problems: Vec<Problem>, text: &str) -> Self {
        let outline = lines::Outline::of(text.trim_start_matches('\u{feff}'));
        for problem in &mut problems {
            problem.line = outline.line_of(&problem.path);
        }
        problems.sort_by_key(|problem| problem.line);
        Self { problems }
    }
}
