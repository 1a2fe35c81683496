//! No text panics the guard, and whatever it accepts is sound.

use fastrand::Rng;

use crate::{ACCEPTED, REFUSED, assert_sound, cases, check};

const ODDITIES: [&str; 20] = [
    "(",
    ")",
    ",",
    "'",
    "\"",
    "*",
    "NULL",
    "''",
    "()",
    "-1",
    "0",
    "1e308",
    "9223372036854775807",
    "::",
    ".",
    "é",
    "城",
    "\\",
    "\0",
    "--",
];

#[test]
fn mangled_queries_are_refused_or_bound_soundly() {
    let rounds = std::env::var("TIEOUT_ROUNDS").map_or(10_000, |rounds| rounds.parse().unwrap());
    let queries: Vec<&str> = cases(ACCEPTED).map(|[_, sql]| sql).chain(cases(REFUSED).map(|[_, _, sql]| sql)).collect();
    let summary = tieout_sql::functions::prompt_summary();
    let mut vocabulary: Vec<&str> = queries.iter().flat_map(|sql| pieces(sql)).filter(|piece| *piece != " ").collect();
    vocabulary.extend(ODDITIES.repeat(10).into_iter().chain(summary.split_whitespace()));

    let (mut rng, mut accepted) = (Rng::with_seed(1), 0);
    for _ in 0..rounds {
        let mut words = pieces(queries[rng.usize(..queries.len())]);
        for _ in 0..rng.usize(1..=3) {
            let (at, other) = (rng.usize(..words.len()), rng.usize(..words.len()));
            match rng.u8(..6) {
                0 => words[at] = "",
                1 => words.swap(at, other),
                2 => words.insert(at, words[other]),
                3 => words.insert(at, vocabulary[rng.usize(..vocabulary.len())]),
                _ => words[at] = vocabulary[rng.usize(..vocabulary.len())],
            }
        }
        let sql = words.concat();
        let outcome = check(&sql);
        assert_eq!(check(&tieout_sql::format(&sql)).is_ok(), outcome.is_ok(), "{sql}");
        if let Ok(plan) = outcome {
            assert_sound(&plan, &sql);
            accepted += 1;
        }
    }
    assert!(accepted > rounds / 100, "only {accepted} reached the end of the binder");
}

/// Words, and each character between them.
fn pieces(sql: &str) -> Vec<&str> {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let runs =
        sql.split_inclusive(is_gap).flat_map(|run| <[&str; 2]>::from(run.split_at(run.trim_end_matches(is_gap).len())));
    runs.filter(|piece| !piece.is_empty()).collect()
}
