//! Laying a query out for reading.

use sqlparser::tokenizer::{Location, Token, Whitespace};

use crate::parse::{is_word, tokenize};

const CLAUSES: [&str; 12] = [
    "SELECT",
    "FROM",
    "WHERE",
    "GROUP",
    "HAVING",
    "WINDOW",
    "QUALIFY",
    "ORDER",
    "LIMIT",
    "UNION",
    "INTERSECT",
    "EXCEPT",
];
const JOIN_WORDS: [&str; 10] = ["JOIN", "INNER", "LEFT", "RIGHT", "FULL", "OUTER", "CROSS", "NATURAL", "SEMI", "ANTI"];
const INDENT: &str = "  ";

/// The query with one clause to a line. Only spacing changes, and a query that has several lines keeps them.
pub fn format(sql: &str) -> String {
    let sql = sql.trim();
    let (Ok(tokens), false) = (tokenize(sql), sql.contains(['\n', '\r'])) else { return sql.to_owned() };
    let characters: Vec<char> = sql.chars().collect();
    let index = |location: Location| (location.column as usize).saturating_sub(1).min(characters.len());
    let is_space = |token: &Token| matches!(token, Token::Whitespace(Whitespace::Space | Whitespace::Tab));
    let tokens: Vec<_> = tokens.into_iter().filter(|token| !is_space(&token.token)).collect();

    let mut text = String::new();
    // For each open parenthesis, whether it holds a query.
    let mut open: Vec<bool> = Vec::new();
    let (mut in_between, mut in_condition, mut written) = (false, false, 0);
    for (at, current) in tokens.iter().enumerate() {
        let token = &current.token;
        let previous = at.checked_sub(1).map_or(&Token::EOF, |before| &tokens[before].token);
        let next = tokens.get(at + 1).map_or(&Token::EOF, |next| &next.token);
        let closes_query = *token == Token::RParen && open.pop() == Some(true);
        let in_query = open.last().is_none_or(|holds_query| *holds_query) && *previous != Token::Period;
        let starts_clause = in_query && starts_clause(previous, token, next);
        let starts_condition = in_query && in_condition && is_word(token, "AND") && !in_between;

        let (start, end) = (index(current.span.start), index(current.span.end));
        if at > 0 && (starts_clause || closes_query || starts_condition) {
            let depth = open.iter().filter(|holds_query| **holds_query).count() + usize::from(starts_condition);
            text.push('\n');
            text.push_str(&INDENT.repeat(depth));
        } else if start > written {
            text.push(' ');
        }
        text.extend(&characters[start..end.max(start)]);
        written = end;

        if starts_clause {
            in_condition = is_word(token, "WHERE") || is_word(token, "HAVING");
        }
        in_between = is_word(token, "BETWEEN") || in_between && !is_word(token, "AND");
        if *token == Token::LParen {
            open.push(is_word(next, "SELECT") || is_word(next, "WITH"));
        }
    }
    text
}

fn starts_clause(previous: &Token, token: &Token, next: &Token) -> bool {
    let among = |token, words: &[&str]| words.iter().any(|word| is_word(token, word));
    if among(token, &JOIN_WORDS) {
        return !among(previous, &JOIN_WORDS) && (is_word(token, "JOIN") || among(next, &JOIN_WORDS));
    }
    among(token, &CLAUSES) && !among(previous, &["DISTINCT", "WITHIN", "AS"])
}
