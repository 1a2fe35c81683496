//! A statement's opening and closing balances, where they are dated and stand among its amounts.

use tieout_headers::{Sense, listed, words};
use tieout_types::message;

use super::Totals;
use crate::cell::{Convention, Kind, number};
use crate::sheet::{Grid, RawColumn};

/// Without their spaces.
const OPENINGS: &str = "openingbalance beginningbalance startingbalance previousbalance balancebroughtforward \
    broughtforward balanceforward balancebf anfangssaldo alterkontostand soldeinitial saldoinicial saldoanterior 期初余额";
const CLOSINGS: &str = "closingbalance endingbalance finalbalance newbalance balancecarriedforward carriedforward \
    balancecf endsaldo schlusssaldo neuerkontostand soldefinal saldofinal 期末余额";
/// How near an end of the table a closing balance must be for the other rows to be searched.
const ROWS_AT_END: usize = 5;

/// Sets aside each pair of balances that the amounts between them lead from one to the other.
pub fn find(grid: &Grid, kinds: &[Kind], remarks: &[usize]) -> Totals {
    let mut totals = Totals::default();
    let rows = grid.lines.len();
    let of_kind = |sought| grid.columns.iter().zip(kinds).filter(move |&(_, &kind)| kind == sought).map(|pair| pair.0);
    let mut labels = of_kind(Kind::Text).filter(|column| {
        let mut ends = (0..rows.min(ROWS_AT_END)).chain(rows.saturating_sub(ROWS_AT_END)..rows);
        ends.any(|row| is_label(CLOSINGS, column.texts.get(row)))
    });
    let Some(labels) = labels.next() else { return totals };
    let is_amount = |column: &&RawColumn| {
        !tieout_headers::is_identifier(&column.name) && !tieout_headers::has(&column.name, &[Sense::Balance])
    };
    let amounts: Vec<&RawColumn> = of_kind(Kind::Number).filter(is_amount).collect();
    let is_row = |row: &usize| remarks.binary_search(row).is_err();
    let mut balances = labels.texts.rows_where(|text| is_label(OPENINGS, text) || is_label(CLOSINGS, text));
    balances.retain(|row| is_row(row) && amounts.iter().any(|column| number::parse(column.texts.get(*row)).is_some()));

    let is_closing = |row: usize| is_label(CLOSINGS, labels.texts.get(row));
    let agree = |upper: usize, lower: usize, convention| {
        let (opening, closing) = if is_closing(lower) { (upper, lower) } else { (lower, upper) };
        amounts.iter().all(|column| {
            let value = |row| Some(number::parse(column.texts.get(row))?.meaning.preferring(convention));
            let moved: f64 = (upper + 1..lower).filter(is_row).filter_map(value).sum();
            match (value(opening), value(closing)) {
                (Some(opening), Some(closing)) => (opening + moved - closing).abs() < 0.005,
                (opening, closing) => opening == closing,
            }
        })
    };
    let mut balances = balances.into_iter().peekable();
    while let Some(upper) = balances.next() {
        let is_partner = |&lower: &usize| {
            is_closing(upper) != is_closing(lower)
                && [Convention::First, Convention::Second].into_iter().any(|mark| agree(upper, lower, mark))
        };
        match balances.next_if(is_partner) {
            Some(lower) => {
                totals.rows.extend([(upper, message!("import.row_balance")), (lower, message!("import.row_balance"))])
            }
            None => totals.doubtful = Some(upper),
        }
    }
    totals
}

/// The label may be followed by a date.
fn is_label(list: &str, text: &str) -> bool {
    let mut words = words(text);
    words.retain(|word| !word.chars().all(char::is_numeric) && !listed("as at of on", word));
    listed(list, &words.concat())
}
