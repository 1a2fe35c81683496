//! Writes changed definitions over the user's own text, so that their comments and layout outlast a form's change.

use indexmap::IndexMap;
use tieout_types::Definitions;

/// Like `to_yaml`, but each part that `earlier` already says is written as it is there.
pub fn rewrite_definitions(definitions: &Definitions, earlier: &str) -> String {
    let tidy = crate::write_definitions(definitions);
    let Ok(before) = crate::read_definitions(earlier) else { return tidy };
    let merged = merge(&format!("{}\n", earlier.trim_end()), &crate::write_definitions(&before), &tidy);
    // YAML has layouts that cannot be cut by their indentation.
    if crate::read_definitions(&merged).is_ok_and(|read| read == *definitions) { merged } else { tidy }
}

/// A key with all that is indented under it.
struct Block {
    /// The comments and empty lines above it.
    lead: String,
    head: String,
    body: String,
}

/// `before` and `after` are tidy texts, and `own` is the user's way of writing `before`.
fn merge(own: &str, before: &str, after: &str) -> String {
    let (Some((own_blocks, trailer)), Some((before_blocks, _)), Some((after_blocks, _))) =
        (blocks(own), blocks(before), blocks(after))
    else {
        return after.to_owned();
    };
    let margin = indentation(own).unwrap_or(0);
    let whole = |block: &Block| format!("{}{}", block.head, block.body);
    let mut merged = String::new();
    for (key, block) in &own_blocks {
        let text = match (before_blocks.get(key), after_blocks.get(key)) {
            (Some(_), None) => continue,
            (Some(old), Some(new)) if whole(old) == whole(new) => whole(block),
            (Some(old), Some(new))
                if !block.body.is_empty() && !new.body.is_empty() && blocks(&block.body).is_some() =>
            {
                format!("{}{}", block.head, merge(&block.body, &old.body, &new.body))
            }
            (_, Some(new)) => indented(&whole(new), margin),
            (None, None) => whole(block),
        };
        merged += &format!("{}{text}", block.lead);
    }
    for (_, new) in after_blocks.iter().filter(|(key, _)| !own_blocks.contains_key(*key)) {
        merged += &format!("{}{}", new.lead, indented(&whole(new), margin));
    }
    merged + &trailer
}

/// The blocks by key, and the comments after the last. `None` if the text is no plain mapping.
fn blocks(text: &str) -> Option<(IndexMap<String, Block>, String)> {
    let margin = indentation(text)?;
    let (mut blocks, mut lead) = (IndexMap::<String, Block>::new(), String::new());
    for line in text.split_inclusive('\n') {
        match indentation(line) {
            None => lead += line,
            Some(depth) if depth > margin || line.trim_start().starts_with("- ") => {
                blocks.last_mut()?.1.body += &(std::mem::take(&mut lead) + line);
            }
            Some(_) => {
                let key = line.trim().split_once(':').filter(|(key, _)| !key.starts_with('{'))?.0;
                let block = Block { lead: std::mem::take(&mut lead), head: line.to_owned(), body: String::new() };
                blocks.insert(key.trim_matches(['"', '\'']).to_owned(), block);
            }
        }
    }
    Some((blocks, lead))
}

/// Of the first line that is neither empty nor a comment.
fn indentation(text: &str) -> Option<usize> {
    let line = text.lines().find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'))?;
    Some(line.len() - line.trim_start().len())
}

fn indented(text: &str, margin: usize) -> String {
    let present = " ".repeat(indentation(text).unwrap_or(0));
    let moved = |line: &str| line.strip_prefix(&present).map_or(line.to_owned(), |rest| " ".repeat(margin) + rest);
    text.split_inclusive('\n').map(moved).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const OWN: &str = "# Ours.\nversion: 1\n\nmetrics:\n    # Agreed in May.\n    fees: {table: t, sql: sum(fee)}  # gross\n    visits:\n        table: t  # all of them\n        sql: count(*)\n    old: {table: t, sql: max(fee)}\n";

    #[test]
    fn unchanged_definitions_keep_their_text() {
        assert_eq!(rewrite_definitions(&crate::read_definitions(OWN).unwrap(), OWN), OWN);
    }

    #[test]
    fn a_change_keeps_the_comments_around_it() {
        let mut definitions = crate::read_definitions(OWN).unwrap();
        definitions.metrics["visits"].synonyms.push("calls".into());
        let renamed = definitions.metrics.shift_remove("old").unwrap();
        definitions.metrics.insert("top_fee".into(), renamed);
        definitions.currency = Some("EUR".into());
        let text = crate::rewrite_definitions(&definitions, OWN);
        assert_eq!(crate::read_definitions(&text).unwrap(), definitions);
        assert!(text.starts_with(&OWN[..OWN.find("    visits").unwrap()]), "{text}");
    }
}
