//! Queries built to exhaust the stack, the memory or the clock.

use tieout_sql::RefusalKind;

use crate::check;

fn wrapped(times: usize, before: &str, core: &str, after: &str) -> String {
    format!("{}{core}{}", before.repeat(times), after.repeat(times))
}

fn chained(times: usize, link: impl Fn(usize, usize) -> String) -> String {
    (1..=times).map(|step| link(step - 1, step)).collect()
}

#[test]
fn what_is_too_large_is_refused() {
    for sql in [
        format!("SELECT '{}'", "x".repeat(100_000)),
        format!("SELECT {}", wrapped(20_000, "(", "1", ")")),
        format!("SELECT {}", wrapped(5_000, "- ", "1", "")),
        format!("SELECT {} FROM people", wrapped(40_000, "", "id", "+1")),
        format!("SELECT {} FROM people", wrapped(1_900, "", "id", "+1")),
        format!("SELECT {}", wrapped(1_900, "", "1", "::INT")),
        format!("SELECT {}", wrapped(20_000, "", "1::INT", "[]")),
        format!("SELECT {} FROM people", wrapped(30, "nullif(", "id", ", 0)")),
        wrapped(3_000, "SELECT * FROM (", "SELECT 1", ")"),
        wrapped(5_000, "", "SELECT 1", " UNION SELECT 1"),
        format!("SELECT 1 FROM people{}", chained(1_000, |_, n| format!(", people p{n}"))),
        format!("SELECT 1 FROM people{}", chained(3_000, |_, n| format!(" JOIN people p{n} ON true"))),
        format!("SELECT 1 FROM {}", wrapped(5_000, "(", "people", ")")),
        format!("SELECT id AS a0{} FROM people", chained(60, |m, n| format!(", a{m} + a{m} AS a{n}"))),
        format!(
            "WITH t0 AS (SELECT 1){} FROM t60",
            chained(60, |m, n| format!(", t{n} AS (SELECT 1 FROM t{m} a, t{m} b)"))
        ),
        format!("WITH t0 AS (SELECT 1){} FROM t999", chained(999, |m, n| format!(", t{n} AS (FROM t{m})"))),
        format!("SELECT 'xx' AS a0{}", chained(60, |m, n| format!(", a{m} || a{m} AS a{n}"))),
        format!("SELECT 1 FROM people GROUP BY CUBE (id{})", chained(30, |_, n| format!(", id + {n}"))),
    ] {
        assert_eq!(check(&sql).err().map(|refusal| refusal.kind), Some(RefusalKind::TooLarge), "{}", &sql[..60]);
    }
}

#[test]
fn what_is_merely_long_is_accepted() {
    for sql in [
        format!("SELECT id FROM people WHERE id IN (0{})", chained(10_000, |_, n| format!(",{n}"))),
        format!("SELECT id = 0{} FROM people", chained(900, |_, n| format!(" OR id = {n}"))),
        format!("SELECT CASE{} END FROM people", chained(900, |_, n| format!(" WHEN id = {n} THEN 'v{n}'"))),
        wrapped(100, "", "SELECT 1", " UNION ALL SELECT 1"),
        wrapped(15, "SELECT * FROM (", "SELECT 1", ")"),
        format!("WITH t0 AS (SELECT 1){} FROM t50", chained(50, |m, n| format!(", t{n} AS (FROM t{m})"))),
    ] {
        assert_eq!(check(&sql).err(), None, "{}", &sql[..60]);
    }
}
