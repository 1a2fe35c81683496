//! The bundled samples, with no model.

use serde_json::json;

use crate::support::*;

const SAMPLES: [&str; 4] = ["shop", "hr", "field-sales", "credit"];

#[test]
fn reference_queries_give_the_rows_that_plain_code_computed() {
    for sample in SAMPLES {
        let result = tieout(&["eval", "--sample", sample, "--gold"]);
        assert!(result["passed"].as_array().is_some_and(|passed| passed.len() >= 5), "{sample}: {result}");
    }
}

#[test]
fn the_reader_gets_no_golden_question_wrong() {
    for sample in SAMPLES {
        let run = &tieout(&["eval", "--sample", sample])["runs"][0];
        let score = &run["score"];
        assert_eq!((&score["wrong_but_verified"], &score["wrong"]), (&json!(0), &json!(0)), "{sample}: {run}");
        assert!(score["right"].as_u64() > Some(0));
    }
}

#[test]
fn every_suggested_question_is_answered_and_verified() {
    for sample in SAMPLES {
        let path = format!("{}/../../data/{sample}/semantic.yaml", env!("CARGO_MANIFEST_DIR"));
        let definitions = tieout_catalog::Definitions::from_yaml(&std::fs::read_to_string(path).unwrap()).unwrap();
        assert!(!definitions.suggested.is_empty());
        for question in &definitions.suggested {
            let answer = tieout(&["ask", "--sample", sample, question]);
            assert_eq!(answer["status"], "verified", "{question}: {answer}");
        }
    }
}
