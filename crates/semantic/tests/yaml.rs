use tieout_messages::english;
use tieout_types::MAX_YAML_BYTES;

const TIDY: &str = r#"version: 1
as_of: "2026-10-15"
model_sql: false
tables:
  loans:
    key: [id]
    allow: []
  branches: {}
relationships:
- {from: loans.branch, to: branches.id}
dimensions:
  grade:
    column: loans."Risk grade"
    values:
      "1": [prime]
      "no": []
metrics:
  loan_count:
    synonyms: [loans, "a, b"]
    table: loans
    sql: count(*)
    only_by: []
saved:
- question: How did we do?
  plan:
    metrics: [loan_count]
    period: last quarter
    compare:
      with: Q1 last year
"#;

#[test]
fn a_tidy_file_is_written_back_as_it_was() {
    assert_eq!(tieout_semantic::write_definitions(&tieout_semantic::read_definitions(TIDY).unwrap()), TIDY);
}

#[test]
fn a_file_as_windows_saves_it_reads_the_same() {
    let saved = format!("\u{feff}{}", TIDY.replace('\n', "\r\n"));
    assert_eq!(tieout_semantic::read_definitions(&saved), tieout_semantic::read_definitions(TIDY));
}

#[test]
fn bare_keys_and_numbers_are_names() {
    let text =
        "version: 1\ntables:\n  t:\ndimensions:\n  d:\n    column: t.c\n    values: {1: [one], true: [], N: [no]}\n";
    let definitions = tieout_semantic::read_definitions(text).unwrap();
    assert!(definitions.table("T").is_some());
    assert_eq!(definitions.dimensions["d"].values.keys().collect::<Vec<_>>(), ["1", "true", "N"]);
    assert_eq!(definitions.dimensions["d"].values["N"], ["no"]);
}

#[test]
fn each_fault_is_named_with_its_line() {
    for (from, to, line, words) in [
        ("version: 1", "version: 2", 1, "version: 1"),
        ("    key: [id]", "    kee: [id]", 6, "kee"),
        ("to: branches.id", "to: branch.id", 10, "no table named branch. Use one of: branches, loans"),
        ("    table: loans", "    table: loan", 20, "no table named loan"),
        ("only_by: []", "only_by: [grad]", 22, "no dimension named grad"),
        ("    sql: count(*)\n", "", 18, "A metric needs"),
        ("last quarter", "lately", 27, "\"lately\" is not a period"),
        ("  branches: {}", "  loans: {}", 8, "duplicate"),
    ] {
        let error = tieout_semantic::read_definitions(&TIDY.replace(from, to)).unwrap_err();
        assert_eq!(error.problems[0].line, Some(line), "{error:?}");
        assert!(english(&error.message()).contains(words), "{error:?}");
    }
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let error = tieout_semantic::read_definitions(&"#".repeat(MAX_YAML_BYTES + 1)).unwrap_err();
    assert!(english(&error.message()).contains("1 MB"));
}
