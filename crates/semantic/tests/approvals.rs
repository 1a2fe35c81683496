//! Approvals end when the first release ended them, and at no other time.

use tieout_semantic::{approval, is_stale, read_definitions, write_definitions};
use tieout_types::definitions::{Approval, SavedQuestion};
use tieout_types::names::unquote;
use tieout_types::{Catalog, Schema, Table};

const YAML: &str = include_str!("../../../tests/fixtures/release-1/approvals.yaml");
const LAPSES: &str = include_str!("../../../tests/fixtures/release-1/lapses.txt");

fn catalog(yaml: &str) -> Catalog {
    let definitions = read_definitions(yaml).unwrap();
    let table = |(name, _): (&String, _)| Table { name: unquote(name), columns: Vec::new(), has_denied_columns: false };
    let schema = Schema { tables: definitions.tables.iter().flatten().map(table).collect() };
    Catalog {
        schema,
        as_of: definitions.as_of.unwrap(),
        definitions,
        drafted: false,
        profiles: Vec::new(),
        unlisted: Default::default(),
        headers_in_doubt: Vec::new(),
    }
}

fn lapsed(saved: &[SavedQuestion], yaml: &str) -> Vec<usize> {
    let catalog = catalog(yaml);
    (1..).zip(saved).filter(|(_, saved)| is_stale(saved, &catalog)).map(|(number, _)| number).collect()
}

/// Each change, the definitions after it, and the approvals that it ended.
fn changes() -> impl Iterator<Item = (&'static str, String, Vec<usize>)> {
    LAPSES.lines().skip(1).map(|line| {
        let (change, ended) = line.rsplit_once(" =>").unwrap();
        let (from, to) = change.split_once(" => ").unwrap();
        let ended = ended.split_whitespace().map(|number| number.parse().unwrap()).collect();
        (change, YAML.replacen(from, &to.replace("\\n", "\n"), 1), ended)
    })
}

/// As they come back from the file.
fn approved_again() -> Vec<SavedQuestion> {
    let catalog = catalog(YAML);
    let mut definitions = catalog.definitions.clone();
    definitions.saved.iter_mut().for_each(|saved| saved.approved = Some(approval(saved, &catalog)));
    read_definitions(&write_definitions(&definitions)).unwrap().saved
}

#[test]
fn the_first_releases_digests_hold_until_a_definition_under_them_changes() {
    let saved = catalog(YAML).definitions.saved;
    assert_eq!(lapsed(&saved, YAML), [0; 0]);
    for (change, yaml, ended) in changes() {
        assert_eq!(lapsed(&saved, &yaml), ended, "{change}");
    }
}

#[test]
fn a_new_approval_ends_with_the_same_changes() {
    let saved = approved_again();
    assert_eq!(lapsed(&saved, YAML), [0; 0]);
    for (change, yaml, mut ended) in changes() {
        // A new one also watches the joins that offer its plan another way: here, to a country through the makers.
        if ["from: lines.product_id", "from: makers", "makers:"].iter().any(|start| change.starts_with(start)) {
            ended.insert(0, 5);
        }
        assert_eq!(lapsed(&saved, &yaml), ended, "{change}");
    }
}

#[test]
fn no_approval_hangs_on_a_synonym() {
    let mut catalog = catalog(YAML);
    catalog.definitions.metrics.values_mut().for_each(|metric| metric.synonyms.clear());
    catalog.definitions.dimensions.values_mut().for_each(|dimension| dimension.synonyms.clear());
    let is_short = |saved: &&SavedQuestion| saved.question.len() < 50;
    for saved in catalog.definitions.saved.iter().filter(is_short).chain(&approved_again()) {
        assert!(!is_stale(saved, &catalog), "{}", saved.question);
    }
}

#[test]
fn an_approval_does_not_pass_to_another_plan() {
    for mut saved in [catalog(YAML).definitions.saved, approved_again()] {
        saved[0].approved = saved[1].approved.clone();
        assert_eq!(lapsed(&saved, YAML), [1]);
    }
}

#[test]
fn a_digest_that_looks_like_a_number_comes_back_from_the_file() {
    let mut definitions = catalog(YAML).definitions;
    for digest in ["1234567890123456", "0034567890123456", "12345678901234e5", "1e34567890123456", "0b01010101010101"] {
        definitions.saved[0].approved = Some(Approval::Bare(digest.into()));
        assert_eq!(read_definitions(&write_definitions(&definitions)).unwrap(), definitions, "{digest}");
    }
}
