//! Writing names and text into SQL so that they stay names and text.

use sqlparser::keywords::ALL_KEYWORDS;

/// Words that sqlparser knows but that never start an expression or a clause, and are common as column names.
const HARMLESS_KEYWORDS: [&str; 16] = [
    "CATEGORY", "CHANNEL", "COST", "DAY", "ID", "MONTH", "NAME", "PERIOD", "QUARTER", "REGION", "SOURCE", "STATE",
    "STATUS", "TYPE", "WEEK", "YEAR",
];

/// Words that are special to the guard though not to sqlparser.
const OTHER_KEYWORDS: [&str; 2] = ["ISNULL", "POSITIONAL"];

/// A table or column name as SQL: bare where that is safe, and otherwise in double quotes.
pub fn quote_name(name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let upper = name.to_ascii_uppercase();
    let is_keyword = ALL_KEYWORDS.contains(&upper.as_str()) && !HARMLESS_KEYWORDS.contains(&upper.as_str())
        || OTHER_KEYWORDS.contains(&upper.as_str());
    if is_word && !is_keyword { name.to_owned() } else { format!("\"{}\"", name.replace('"', "\"\"")) }
}

/// A text literal.
pub fn quote_text(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
