//! `tieout match`

use serde_json::json;

use crate::support::{Folder, assert_has, run, tieout};

const INVOICES: &str = "\
Invoices for March

Invoice,Date,Client,Total
INV-0041,2026-03-13,<b>Alder</b>,100.10
INV-0042,2026-03-14,Birch,200.20
INV-0043,2026-03-15,Cedar,300.30
";
const BANK: &str = "Date,Text,Amount\n03/04/2026,inv 42,195.20\n04/04/2026,Invoice #41,100.10\n";

#[test]
fn two_files_are_tied_out_as_json_as_text_and_as_a_report() {
    let folder = Folder::with(&[("invoices.csv", INVOICES), ("bank.csv", BANK)]);
    let [left, right, report, rules] =
        ["invoices.csv", "bank.csv", "out.html", "rules.json"].map(|name| format!("{}/{name}", folder.path()));
    let command = ["match", "--left", &left, "--right", &right];
    let with = |more: &[&str]| tieout(&[&command, more].concat());

    let result = with(&["--dates", "day-first", "--report", &report]);
    let matches = json!([
        {"left": [1], "right": [2], "difference": 0.0, "rule": 1},
        {"left": [2], "right": [1], "difference": 5.0, "rule": 1},
    ]);
    assert_eq!([&result["matches"], &result["only_left"]], [&matches, &json!([3])]);
    assert_eq!([&result["left_total"], &result["right_total"]], [600.6, 295.3]);
    assert_eq!([&result["lines"]["left"], &result["notes"][1]], [&json!([4, 5, 6]), &json!(null)]);
    let html = std::fs::read_to_string(&report).unwrap();
    assert!(html.contains("&lt;b&gt;Alder") && !html.contains("<b>Alder"));

    let text = String::from_utf8(run(&command, "").stdout).unwrap();
    assert!(text.starts_with("2 matches, 1 with a difference.") && text.contains("--dates day-first"), "{text}");

    let mut changed = result["rules"].clone();
    changed["steps"][0]["reference"]["filters"] = json!([{"side": "left", "column": "Client", "words": ["birch"]}]);
    std::fs::write(&rules, changed.to_string()).unwrap();
    assert_eq!(with(&["--dates", "day-first", "--rules", &rules])["matches"], json!([matches[1]]));
    assert_has(&with(&["--left-amount", "Sum"])["error"]["message"], "has no column \"Sum\"");
}
