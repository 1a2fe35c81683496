//! Each known export gives the figures that were added up by hand from its rows, however its columns are arranged.

use serde_json::json;

use crate::{describe, figures, session};

/// Cases are apart by an empty line. Each is a line of `metric=figure`, and then a file.
const CASES: &str = include_str!("exports.txt");

#[test]
fn exports_are_recognised_with_columns_added_and_moved() {
    for case in CASES.split("\n\n") {
        let (expected, file) = case.split_once('\n').unwrap();
        let rearranged = file.lines().zip(0..).map(|(line, place)| {
            let added = if place == 0 { "Shelf" } else { "top" };
            line.rsplit(',').chain([added]).collect::<Vec<_>>().join(",") + "\n"
        });
        for file in [file.to_owned(), rearranged.collect()] {
            let mut session = session(None, [("export.csv", file.as_str())]);
            for (metric, figure) in expected.split(' ').filter_map(|pair| pair.split_once('=')) {
                assert_eq!(figures(&mut session, json!({"metrics": [metric]})), figure, "{metric} of\n{file}");
            }
            let definitions = describe(&mut session).catalog.definitions;
            let text = tieout_semantic::write_definitions(&definitions);
            assert_eq!(tieout_semantic::read_definitions(&text).unwrap(), definitions);
        }
    }
}
