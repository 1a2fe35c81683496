//! Right queries must pass every check, and each wrong one must fail the check that its line names.

use tieout_checks::{QueryReview, check_plan, output_metrics, reading};
use tieout_types::{Catalog, Check, CheckName, Column, DataType, Definitions, Language, Schema, Table};

const DEFINED: &str = include_str!("defined.cases");
const UNDEFINED: &str = include_str!("undefined.cases");

#[test]
fn with_definitions() {
    run(DEFINED, &catalog(true));
}

#[test]
fn without_definitions() {
    run(UNDEFINED, &catalog(false));
}

#[test]
fn faults_are_said_in_plain_words() {
    let catalog = catalog(true);
    let details = |question: &str, sql: &str| -> Vec<String> {
        let checks = check_sql(&bind(sql, &catalog), question, &[], &catalog);
        checks.into_iter().filter(|check| check.passed == Some(false)).map(|check| check.detail).collect()
    };
    assert_eq!(
        details("Postage", "SELECT sum(postage) FROM orders WHERE status = 'D'"),
        ["The query keeps only rows where status is \"D\", which you did not ask for."]
    );
    assert_eq!(
        details("Revenue", "SELECT sum(quantity * price * (1 - discount)) FROM lines"),
        ["By its definition, net revenue counts only rows where status is not \"C\", but the query leaves that out."]
    );
    assert_eq!(
        details("各渠道的订单数", "SELECT count(*) FROM orders"),
        ["您要求按“渠道”分别列出，但查询没有这样拆分。"]
    );
}

#[test]
fn outputs_are_known_by_what_they_compute_and_not_by_their_alias() {
    let catalog = catalog(true);
    let sql = "SELECT sku, sum(quantity), sum(price) AS units_sold, sum(quantity) / count(DISTINCT order_id) FROM lines GROUP BY 1";
    let metrics = output_metrics(&bind(sql, &catalog), &catalog);
    assert_eq!(
        metrics.iter().map(Option::as_deref).collect::<Vec<_>>(),
        [None, Some("units_sold"), None, Some("basket_size")]
    );
}

#[test]
fn a_long_sum_is_read_back_plainly() {
    let catalog = catalog(false);
    let sql = format!("SELECT sum(postage{}) FROM orders", " + postage".repeat(60));
    let words = reading(&bind(&sql, &catalog), &catalog, Language::English);
    assert!(words.contains(&format!("(postage{})", " + postage".repeat(60))), "{words}");
}

#[test]
fn a_query_too_intricate_to_follow_is_not_checked() {
    let catalog = catalog(true);
    let steps: String = (1..=40).map(|step| format!(", t{step} AS (SELECT x + x AS x FROM t{})", step - 1)).collect();
    let plan = bind(&format!("WITH t0 AS (SELECT postage AS x FROM orders){steps} SELECT sum(x) FROM t40"), &catalog);
    assert!(check_sql(&plan, "Postage", &[], &catalog).iter().all(|check| check.passed.is_none()));
}

/// Pairs shuffled words with any query, which must not panic, and questions with other questions' right queries.
#[test]
fn another_questions_query_seldom_passes() {
    let catalog = catalog(true);
    let cases: Vec<Case> =
        read(DEFINED).into_iter().filter(|case| case.outcome == "ok" && case.earlier.is_empty()).collect();
    let (mut rng, mut passed) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..60 {
        let (asked, other) = (&cases[rng.usize(..cases.len())], &cases[rng.usize(..cases.len())]);
        let checks = judge(&Case { written: other.written.clone(), ..asked.clone() }, &catalog);
        passed +=
            usize::from(asked.question != other.question && checks.iter().all(|check| check.passed == Some(true)));

        let mut words: Vec<&str> = asked.question.split(' ').chain(other.question.split(' ')).collect();
        rng.shuffle(&mut words);
        let question = words[..rng.usize(..=words.len())].join(" ");
        let checks = judge(&Case { question, ..other.clone() }, &catalog);
        assert_eq!(checks.iter().filter(|check| check.name != CheckName::Meaning).count(), 4);
    }
    assert!(passed <= 1, "{passed} passed");
}

/// Each change gives another result on all but contrived data.
#[test]
fn a_right_query_with_one_part_changed_does_not_pass() {
    const BOUNDS: [(&str, &str); 6] = [
        ("over", ">"),
        ("in excess of", ">"),
        ("at or above", ">="),
        ("at least", ">="),
        ("under", "<"),
        ("no more than", "<="),
    ];
    const FUNCTIONS: [(&str, &str); 3] = [("total", "sum"), ("average", "avg"), ("median", "median")];
    const COLUMNS: [&str; 3] = ["quantity", "price", "discount"];
    let (catalog, mut rng) = (catalog(false), fastrand::Rng::with_seed(11));
    for _ in 0..12 {
        let ((words, sign), (figure, function)) = (BOUNDS[rng.usize(..6)], FUNCTIONS[rng.usize(..3)]);
        let (first, limit, other) = (rng.usize(..3), rng.u32(20..90), rng.u32(101..900));
        let [shown, tested, third] = [0, 1, 2].map(|step| COLUMNS[(first + step) % 3]);
        let question = format!("What is the {figure} {shown} of lines with a {tested} {words} {limit}?");
        let (select, condition) = (format!("{function}({shown})"), format!("{tested} {sign} {limit}"));
        let passes = |select: &str, condition: &str| {
            let plan = bind(&format!("SELECT {select} FROM lines WHERE {condition}"), &catalog);
            check_sql(&plan, &question, &[], &catalog).iter().all(|check| check.passed == Some(true))
        };
        assert!(passes(&select, &condition), "{question}");
        let functions = FUNCTIONS.iter().filter(|(_, own)| *own != function).map(|(_, own)| format!("{own}({shown})"));
        let selects = [
            format!("{function}({third})"),
            format!("{select} * 0.{other}"),
            format!("{select} * {limit}"),
            format!("{select} + 1"),
            format!("{select} / 100"),
            format!("{function}(least({shown}, {other}))"),
            format!("{function}({shown} * (flag = 'X')::INT)"),
            format!("{select} AS \"up from {other}\""),
        ];
        for select in functions.chain(selects) {
            assert!(!passes(&select, &condition), "{question} {select}");
        }
        let signs = ["<", "<=", "=", ">=", ">"].into_iter().filter(|own| *own != sign);
        let conditions = [
            format!("{tested} {sign} {other}"),
            format!("{third} {sign} {limit}"),
            format!("{condition} AND {shown} > 0"),
            format!("{condition} AND flag = 'X'"),
            format!("{condition} AND shipped_on IS NULL"),
            format!("{condition} AND {shown} > (SELECT avg({shown}) FROM lines)"),
            format!("{condition} AND {shown} = (SELECT max({shown}) FROM lines)"),
        ];
        for condition in signs.map(|sign| format!("{tested} {sign} {limit}")).chain(conditions) {
            assert!(!passes(&select, &condition), "{question} {condition}");
        }
    }
}

/// The same for the right queries of the cases, which are written in many ways.
#[test]
fn a_case_with_one_part_changed_does_not_pass() {
    const CHANGES: [(&str, &str); 13] = [
        ("sum(", "avg("),
        ("sum(", "max("),
        ("avg(", "sum("),
        (" DESC", " ASC"),
        (" = '", " <> '"),
        (" > ", " < "),
        (" AND ", " OR "),
        ("LIMIT ", "LIMIT 1"),
        ("2025", "2022"),
        ("(quantity)", "(discount)"),
        ("(DISTINCT c", "(c"),
        ("IS NULL", "IS NOT NULL"),
        ("FROM orders WHERE ", "FROM orders WHERE postage > 3 AND "),
    ];
    // These name no statistic, so a total answers them as fairly as an average does.
    const OPEN: [&str; 3] = ["Which plan has the highest churn?", "Churn by plan", "How does the fee vary by plan?"];
    let mut passed = Vec::new();
    for (file, catalog) in [(DEFINED, catalog(true)), (UNDEFINED, catalog(false))] {
        for case in read(file).into_iter().filter(|case| ["ok", "read"].contains(&case.outcome.as_str())) {
            let is_fair = |to: &str| to == "sum(" && OPEN.contains(&case.question.as_str());
            for (from, to) in CHANGES.iter().filter(|(from, to)| case.written.contains(from) && !is_fair(to)) {
                let changed = Case { written: case.written.replacen(from, to, 1), ..case.clone() };
                let runs = changed.written.starts_with('{')
                    || tieout_sql::check(&changed.written, &catalog.schema, catalog.as_of).is_ok();
                if runs && judge(&changed, &catalog).iter().all(|check| check.passed == Some(true)) {
                    passed.push(format!("{}: {}", changed.question, changed.written));
                }
            }
        }
    }
    assert!(passed.is_empty(), "{}", passed.join("\n"));
}

#[derive(Clone, Default)]
struct Case {
    question: String,
    earlier: Vec<String>,
    outcome: String,
    /// SQL, or a plan.
    written: String,
    reading: Option<String>,
}

fn run(file: &str, catalog: &Catalog) {
    let mut failures = Vec::new();
    for case in read(file) {
        let checks = judge(&case, catalog);
        let fails = |name| checks.iter().any(|check| check.name == name && check.passed == Some(false));
        let is_right = match case.outcome.as_str() {
            "ok" => checks.iter().all(|check| check.passed == Some(true)),
            "unread" => checks.iter().any(|check| check.passed.is_none()),
            "added" => fails(CheckName::NothingAdded),
            "dropped" => fails(CheckName::NothingDropped),
            "definitions" => fails(CheckName::Definitions),
            "doubt" => {
                checks.iter().all(|check| check.passed == Some(check.name != CheckName::Meaning))
                    && fails(CheckName::Meaning)
            }
            "read" => checks.iter().all(|check| check.passed == Some(true)) && checks.len() == 5,
            "shape" => fails(CheckName::Shape),
            other => panic!("no outcome is called {other}"),
        };
        let read_as = case
            .reading
            .as_ref()
            .map(|_| reading(&bind(&case.written, catalog), catalog, Language::of(&case.question)));
        if !is_right || read_as != case.reading {
            let failed = checks.iter().filter(|check| check.passed != Some(true));
            let details: Vec<_> = failed.map(|check| (check.name, &check.detail)).collect();
            failures.push(format!("? {}\n{} {}\n  {details:?} {read_as:?}", case.question, case.outcome, case.written));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn judge(case: &Case, catalog: &Catalog) -> Vec<Check> {
    match case.written.starts_with('{') {
        true => with_meaning(check_plan(
            &serde_json::from_str(&case.written).unwrap(),
            &case.question,
            &case.earlier,
            catalog,
        )),
        false => check_sql(&bind(&case.written, catalog), &case.question, &case.earlier, catalog),
    }
}

fn check_sql(plan: &tieout_sql::CheckedPlan, question: &str, earlier: &[String], catalog: &Catalog) -> Vec<Check> {
    with_meaning(tieout_checks::check_sql(plan, question, earlier, catalog))
}

/// The four checks, then Meaning if some of the query is the model's own reading.
fn with_meaning(QueryReview { mut checks, interpretations, .. }: QueryReview) -> Vec<Check> {
    let passed = Some(interpretations.iter().all(|it| !it.is_doubt));
    let detail = interpretations.into_iter().map(|it| it.words).collect::<Vec<_>>().join(" ");
    checks.extend((!detail.is_empty()).then_some(Check { name: CheckName::Meaning, passed, detail }));
    checks
}

fn read(file: &str) -> Vec<Case> {
    let (mut cases, mut shorthands, mut current) = (Vec::<Case>::new(), Vec::new(), Case::default());
    for (head, rest) in file.lines().filter_map(|line| line.split_once(' ')) {
        match head {
            "#" => {}
            "?" => current = Case { question: rest.into(), ..Case::default() },
            ">" => current.earlier.push(std::mem::replace(&mut current.question, rest.into())),
            "=" => cases.last_mut().unwrap().reading = Some(rest.into()),
            _ if head.starts_with('$') => shorthands.push((head, rest)),
            _ => {
                let written = shorthands.iter().fold(rest.to_owned(), |sql, (short, long)| sql.replace(short, long));
                cases.push(Case { outcome: head.into(), written, ..current.clone() });
            }
        }
    }
    cases
}

fn bind(sql: &str, catalog: &Catalog) -> tieout_sql::CheckedPlan {
    tieout_sql::check(sql, &catalog.schema, catalog.as_of).unwrap_or_else(|refusal| panic!("{sql}\n{refusal:?}"))
}

fn catalog(defined: bool) -> Catalog {
    let column = |name: &str| {
        let data_type = match name {
            "active" => DataType::Boolean,
            "month_end" => DataType::Date,
            "placed_at" => DataType::Timestamp,
            "price" | "list_price" | "discount" | "postage" | "owed" | "fee" | "fee_in_eur" => DataType::Number,
            "quantity" | "on_hand" | "days_behind" | "fitness_score" => DataType::Integer,
            _ if name.ends_with("id") => DataType::Integer,
            _ if name.ends_with("_on") => DataType::Date,
            _ => DataType::Text,
        };
        Column { name: name.into(), data_type }
    };
    let tables = [
        ("countries", "code name"),
        ("credit", "customer_id month_end owed days_behind"),
        ("customers", "id name country_code active city"),
        ("lines", "order_id sku quantity price discount flag shipped_on promised_on"),
        ("makers", "id name country_code city"),
        ("members", "id plan churn fee fee_in_eur fitness_score"),
        ("orders", "id customer_id placed_at status channel shipping source postage"),
        ("products", "sku name category list_price maker_id"),
        ("stock", "sku counted_on on_hand"),
    ];
    let table = |(name, columns): (&str, &str)| Table {
        name: name.into(),
        columns: columns.split(' ').map(column).collect(),
        has_denied_columns: false,
    };
    let definitions = if defined {
        tieout_semantic::read_definitions(include_str!("semantic.yaml")).unwrap()
    } else {
        Definitions::default()
    };
    Catalog {
        schema: Schema { tables: tables.map(table).into() },
        definitions,
        drafted: false,
        profiles: Vec::new(),
        unlisted: Default::default(),
        headers_in_doubt: Vec::new(),
        as_of: "2026-10-15".parse().unwrap(),
    }
}
