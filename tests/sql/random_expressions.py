"""Templates for random expressions, by the type that they give.

`{int}` stands for another expression of that type, and the names in WORDS for one of their words.
"""

from random_tables import DATES, TEXTS

TYPES = ["int", "num", "text", "date", "ts", "bool"]

WORDS = {
    "small": ["0", "1", "2", "3"],
    "signed": ["-3", "-2", "-1", "0", "1", "2", "5"],
    "compare": ["=", "<>", "<", "<=", ">", ">="],
    "not": ["", "NOT "],
    "part": ["year", "quarter", "month", "week", "day", "hour", "minute"],
    "field": ["year", "quarter", "month", "week", "day", "dow", "isodow", "doy", "isoyear", "hour", "second"],
    "unit": ["DAY", "WEEK", "MONTH", "YEAR", "HOUR"],
    "pattern": ["'a%'", "'%b'", "'%b%'", "'_'", "'a_%'", "'%'", "'%a%b%'", "'ab'", "'%ë'"],
    "regex": ["'[a-c]+'", r"'\d'", "'^(a|b)(.*)'", r"'\w$'", r"'(\s)'"],
    "format": ["'%Y-%m'", "'%d %b %y'", "'%A %j'", "'%G-%V'", "'%-d/%-m %I:%M %p'"],
    "fraction": ["0", "0.25", "0.5", "0.75", "1"],
}

LITERALS = {
    "int": ["0", "1", "2", "3", "7", "(-2)"],
    "num": ["0.5::DOUBLE", "2::DOUBLE", "(-1.25)::DOUBLE", "0::DOUBLE"],
    "text": [f"'{text}'" for text in [*TEXTS, ""]],
    "date": [f"DATE '{date}'" for date in DATES],
    "ts": [f"TIMESTAMP '{date} 12:00:01'" for date in DATES],
    "bool": ["TRUE", "FALSE"],
}

# `{same}` has the type of the whole.
FOR_ANY_TYPE = [
    "COALESCE({same}, {same})",
    "NULLIF({same}, {same})",
    "GREATEST({same}, {same})",
    "LEAST({same}, {same}, {same})",
    "CASE WHEN {bool} THEN {same} ELSE {same} END",
    "CASE WHEN {bool} THEN {same} WHEN {bool} THEN {same} END",
    "CASE {int} WHEN 1 THEN {same} WHEN {int} THEN {same} ELSE {same} END",
]

# `{any}` is of one random type throughout a template.
SCALARS = {
    "int": [
        "({int} + {int})",
        "({int} - {int})",
        "({int} * {signed})",
        "({int} // NULLIF({int}, 0))",
        "({int} % NULLIF({int}, 0))",
        "(- {int})",
        "abs({int})",
        "sign({num})",
        "round({int} * 15, -1)",
        "length({text})",
        "levenshtein({text}, {text})",
        "CAST({int} * 0.5 AS BIGINT)",
        "CAST(100 * round({int} * 0.145, 2) AS BIGINT)",
        "CAST(100 * round({int} / 40, 2) AS BIGINT)",
        "CAST(10 * CAST({num} AS DECIMAL(18, 1)) AS BIGINT)",
        "EXTRACT(month FROM age({ts}, {date}))",
        "strpos({text}, {text})",
        "CAST({num} AS BIGINT)",
        "CAST({bool} AS BIGINT)",
        "TRY_CAST(split_part({text}, '-', 2) AS BIGINT)",
        "({date} - {date})",
        "EXTRACT({field} FROM {date})",
        "EXTRACT({field} FROM {ts})",
        "EXTRACT(day FROM {ts} - {ts})",
        "date_diff('{part}', {date}, {date})",
        "date_diff('{part}', {ts}, {ts})",
        "date_sub('{part}', {ts}, {ts})",
    ],
    "num": [
        "({num} + {num})",
        "({num} - {int})",
        "({num} * {num})",
        "({int} / NULLIF({int}, 0) * 0 + {num})",
        "({num} / 4)",
        "({num} % NULLIF({num}, 0))",
        "round({num})",
        "round({num} * 2, 0)",
        "floor({num})",
        "ceil({num})",
        "trunc({num})",
        "abs({num})",
        "CAST({int} AS DOUBLE)",
        "epoch({ts} - {ts})",
    ],
    "text": [
        "({text} || {text})",
        "concat({text}, {int}, {date})",
        "concat_ws('-', {text}, {text})",
        "upper({text})",
        "lower({text})",
        "reverse({text})",
        "trim({text}, 'ab')",
        "substring({text}, {signed}, {signed})",
        "substring({text}, {signed})",
        "left({text}, {signed})",
        "right({text}, {signed})",
        "lpad({text}, {signed}, '*-')",
        "rpad({text}, {small}, 'é')",
        "repeat({text}, {small})",
        "replace({text}, {text}, '+')",
        "translate({text}, 'abé', 'x')",
        "split_part({text}, 'b', {signed})",
        "regexp_extract({text}, {regex})",
        "regexp_replace({text}, {regex}, '<\\0>', 'g')",
        "strftime({ts}, {format})",
        "monthname({date})",
        "CAST({int} AS VARCHAR)",
        "CAST({ts} AS VARCHAR)",
        "CAST(age({ts}, {ts}) AS VARCHAR)",
        "CAST({ts} - {ts} AS VARCHAR)",
        "CAST(({ts} - {ts}) * {signed} + INTERVAL {small} {unit} AS VARCHAR)",
        "CAST(INTERVAL {small} {unit} * {num} AS VARCHAR)",
        "CAST({num} + 0.125 AS VARCHAR)",
    ],
    "date": [
        "({date} + {signed})",
        "CAST({ts} AS DATE)",
        "last_day({date})",
        "CAST(date_trunc('{part}', {date}) AS DATE)",
        "make_date(2024, 1 + {small}, 28)",
    ],
    "ts": [
        "({ts} + INTERVAL {small} {unit})",
        "({date} - INTERVAL {small} {unit})",
        "({ts} + INTERVAL 1 {unit} * {signed})",
        "date_trunc('{part}', {ts})",
        "CAST({date} AS TIMESTAMP)",
        "CAST(CAST({ts} AS VARCHAR) AS TIMESTAMP)",
        "try_strptime(strftime({ts}, '%d/%m/%y %I %p'), '%m/%d/%y %I %p')",
        "time_bucket(INTERVAL 2 {unit}, {ts})",
    ],
    "bool": [
        *["({any} {compare} {any})"] * 6,
        "({int} {compare} {num})",
        "({date} {compare} {ts})",
        "({ts} - {ts} {compare} INTERVAL 30 DAY)",
        *["({bool} AND {bool})", "({bool} OR {bool})"] * 2,
        "(({bool} AND {bool}) OR ({bool} AND {bool}))",
        "(NOT {bool})",
        "({bool} IS {not}TRUE)",
        "({any} IS {not}NULL)",
        "({any} IS {not}DISTINCT FROM {any})",
        "({any} {not}BETWEEN {any} AND {any})",
        "({any} {not}IN ({any}, {any}))",
        "({int} {not}IN (1, 2, {signed}))",
        "({text} {not}IN ('a', 'ab', NULL))",
        "({text} {not}LIKE {pattern})",
        "({text} ILIKE {pattern})",
        "({text} LIKE {text})",
        "contains({text}, {text})",
        "starts_with({text}, {text})",
        "regexp_matches({text}, {regex})",
    ],
}

# These are exact, so their results may be compared, grouped and sorted.
AGGREGATES_FOR_ANY_TYPE = ["min({same})", "max({same})", "quantile_disc({same}, {fraction})"]
AGGREGATES = {
    "int": ["count(*)", "count({any})", "count(DISTINCT {any})", "sum({int})", "sum(DISTINCT {int})"],
    "num": ["sum({num})", "median({num})", "quantile_cont({num}, {fraction})", "sum(DISTINCT {num})"],
    "bool": ["bool_and({bool})", "bool_or({bool})"],
}

# The last digits of these depend on the order of the rows, so they are only ever shown.
INEXACT_AGGREGATES = [
    "avg({int})",
    "avg({num})",
    "avg(DISTINCT {num})",
    "var_samp({num})",
    "var_pop({num})",
    "stddev_samp({num})",
    "covar_pop({num}, {num})",
]
