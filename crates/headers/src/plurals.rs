//! English nouns in the singular and the plural.

pub fn singular(phrase: &str) -> String {
    if let Some(stem) = phrase.strip_suffix("people") {
        return format!("{stem}person");
    }
    if let Some(stem) = phrase.strip_suffix("ies") {
        return format!("{stem}y");
    }
    let keeps_s = ["ss", "us", "is"].iter().any(|ending| phrase.ends_with(ending));
    let drops_es = ["sses", "xes", "ches", "shes", "tuses"].iter().any(|ending| phrase.ends_with(ending));
    phrase
        .strip_suffix(if drops_es { "es" } else { "s" })
        .filter(|stem| !keeps_s && stem.len() > 1)
        .unwrap_or(phrase)
        .to_owned()
}

pub fn plural(phrase: &str) -> String {
    let one = singular(phrase);
    match one.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        _ if one == "staff" => one,
        _ if one == "person" => "people".into(),
        _ if !one.ends_with(|letter: char| letter.is_ascii_alphabetic()) => one,
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|ending| one.ends_with(ending)) => format!("{one}es"),
        None => format!("{one}s"),
    }
}
