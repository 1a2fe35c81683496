//! Names as `semantic.yaml` writes them, which is as SQL does: `orders."Created at"`.

/// One name, without its quotes.
pub fn unquote(written: &str) -> String {
    let written = written.trim();
    match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.replace("\"\"", "\""),
        None => written.to_owned(),
    }
}

/// A name for a field that is not SQL, where only an awkward one needs quotes.
pub fn written(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_plain { name.to_owned() } else { format!("\"{}\"", name.replace('"', "\"\"")) }
}

/// The table, if one is written, and the column of `table.column`.
pub fn split_column(written: &str) -> (Option<String>, String) {
    let mut quoted = false;
    let dot = written.find(|c| {
        quoted ^= c == '"';
        c == '.' && !quoted
    });
    match dot {
        Some(dot) => (Some(unquote(&written[..dot])), unquote(&written[dot + 1..])),
        None => (None, unquote(written)),
    }
}

/// A name as a phrase: `net_revenue` is "net revenue".
pub fn phrase(name: &str) -> String {
    unquote(name).replace('_', " ")
}

/// As many of the valid names as suit a message, the nearest first.
pub fn nearest_names(name: &str, valid: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    const LISTED: usize = 40;
    let mut valid: Vec<String> = valid.into_iter().map(|name| name.as_ref().to_owned()).collect();
    valid.sort_by_cached_key(|candidate| strsim::levenshtein(&candidate.to_lowercase(), &name.to_lowercase()));
    valid.truncate(LISTED);
    valid
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_and_quotes_inside_quotes_belong_to_the_name() {
        assert_eq!(split_column("orders.id"), (Some("orders".into()), "id".into()));
        assert_eq!(split_column(r#""a.b"."No. ""1""""#), (Some("a.b".into()), r#"No. "1""#.into()));
        assert_eq!(split_column(r#""Order No.""#), (None, "Order No.".into()));
    }
}
