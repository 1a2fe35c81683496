//! No English sentence reaches someone who works in Chinese.

use std::net::TcpListener;
use std::process::Command;

use tieout_types::words::is_han;

use crate::support::{DEFINITIONS, Folder, SALES};

/// Names and SQL may be Latin, but three small words in a row are prose.
fn assert_fails_in_chinese(locale: &str, arguments: &[&str], cause: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tieout"));
    let output = command.args(arguments).env("LC_ALL", locale).env_remove("TIEOUT_API_KEY").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    let is_word = |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase());
    let has_prose = said.split(' ').collect::<Vec<_>>().windows(3).any(|words| words.iter().all(is_word));
    assert!(!output.status.success() && said.contains(cause), "{arguments:?}: {said}");
    assert!(said.contains(is_han) && !has_prose, "{arguments:?}: {said}");
}

fn assert_query_fails(files: &[(&str, &str)], sql: &str, cause: &str) {
    assert_fails_in_chinese("zh_CN.UTF-8", &["sql", "--data", Folder::with(files).path(), sql], cause);
}

#[test]
fn a_bad_file_is_explained() {
    for (text, cause) in [("", "是空的"), ("%PDF-1.7", "不是表格"), ("day,n\n01/02/2026,1\n03/04/2026,2\n", "日在前")]
    {
        assert_query_fails(&[("sales.csv", text)], "SELECT * FROM sales", cause);
    }
}

#[test]
fn bad_sql_is_explained() {
    for (sql, cause) in [
        ("DELETE FROM sales", "单条 SELECT"),
        ("SELECT amuont FROM sales", "是否想写"),
        ("SELECT region, sum(amount) FROM sales", "必须出现在 GROUP BY"),
        ("SELECT id FROM sales WHERE sum(amount) > 1", "聚合函数"),
        ("SELECT random()", "相同的结果"),
        ("SELECT CAST(region AS BIGINT) FROM sales", "无法转换"),
    ] {
        assert_query_fails(&[("sales.csv", SALES)], sql, cause);
    }
}

#[test]
fn bad_definitions_are_explained() {
    for (from, to, cause) in [("EUR", "euros", "货币代码"), ("{table: sales", "{table: sale", "没有名为 sale 的表")]
    {
        let definitions = DEFINITIONS.replace(from, to);
        assert_query_fails(&[("sales.csv", SALES), ("semantic.yaml", &definitions)], "SELECT 1", cause);
    }
}

#[test]
fn a_dead_endpoint_is_explained_in_the_language_of_the_question_or_else_the_locale() {
    let url = format!("http://{}/v1", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    assert_fails_in_chinese("zh_CN.UTF-8", &["doctor", "--endpoint", &url], "没有响应");
    let folder = Folder::sales();
    let ask =
        ["ask", "--data", folder.path(), "--planner", "model", "--endpoint", &url, "--model", "m", "收入是多少？"];
    assert_fails_in_chinese("C", &ask, "无法连接");
}
