//! The columns that play a part in a table of sales or a bank statement, as the SQL that `exports/` refers to.

use std::collections::HashMap;

use tieout_headers::{Sense, without_unit, words};
use tieout_sql::{quote_name, quote_text};
use tieout_types::profile::ColumnRole;
use tieout_types::{DataType, Definitions, Value};

use super::structure::Link;
use crate::profile::{ColumnFacts, TableFacts};

#[derive(Default)]
pub struct Slots {
    pub pieces: HashMap<&'static str, String>,
    /// Present while nothing says which figure is sales: the others that it may be.
    pub other_sales: Option<Vec<String>>,
}

impl Slots {
    pub fn of(tables: &[TableFacts], links: &[Link], place: usize, definitions: &Definitions, may_sell: bool) -> Self {
        let (table, mut slots) = (&tables[place], Self::default());
        let parents: Vec<_> =
            links.iter().filter(|link| link.child == place).map(|link| &tables[link.parent]).collect();
        if may_sell {
            slots.add_sales(table, &parents, definitions);
        }
        if table.has_dates() && quantity(table).is_none() {
            slots.add_statement(table);
        }
        slots
    }

    fn put(&mut self, name: &'static str, column: Option<&ColumnFacts>) {
        self.pieces.extend(column.map(|column| (name, column.sql())));
    }

    fn add_sales(&mut self, table: &TableFacts, parents: &[&TableFacts], definitions: &Definitions) {
        let is_elsewhere =
            |sense| parents.iter().any(|it| it.nouns.first().is_some_and(|noun| Sense::covers(sense, noun)));
        let named = |sense: Sense| {
            let is_name =
                |it: &&ColumnFacts| sense.covers(it.spelled.trim_end_matches(" name").trim_end_matches("名称"));
            (table.with_role(ColumnRole::Label).find(is_name), table.columns.iter().find(|it| it.identifies(sense)))
        };
        let (order, (customer_name, customer_id), product) =
            (named(Sense::Order).1, named(Sense::Customer), named(Sense::Product));
        self.put("order", order);
        self.put("own_order", order.filter(|_| !is_elsewhere(Sense::Order)));
        self.put("customer", customer_id.or(customer_name));
        self.put("own_customer", customer_id.or(customer_name).filter(|_| !is_elsewhere(Sense::Customer)));
        self.put(
            "profit",
            table.with_role(ColumnRole::Amount).find(|it| ["profit", "利润", "毛利"].contains(&it.spelled.as_str())),
        );
        let quantity = quantity(table);
        self.put("quantity", quantity);

        let price = |table| unit_price(table).map(|price| (table, price));
        let price = price(table).or_else(|| parents.iter().find_map(|parent| price(parent)));
        let product_of = quantity.zip(price).map(|(quantity, (owner, price))| match owner.name() == table.name() {
            true => format!("{} * {}", quantity.sql(), price.sql()),
            false => format!("{} * {}.{}", quantity.sql(), quote_name(owner.name()), price.sql()),
        });
        let parent = definitions.table(table.name()).and_then(|table| table.parent.as_ref());
        let is_parents = |column: &ColumnFacts| parent.is_some_and(|parent| parent.has(column.name));
        let is_trade = order.is_some()
            && (product.0.or(product.1).is_some() || table.nouns.iter().any(|it| it == "sale" || it == "order"))
            || table.nouns.first().is_some_and(|noun| ["sale", "order", "invoice"].contains(&noun.as_str()))
            || quantity.is_some()
                && (order.is_some() || parents.iter().copied().chain([table]).any(TableFacts::has_dates));
        let amounts = || table.with_role(ColumnRole::Amount).filter(|it| !it.says(Sense::SideAmount));
        let is_plain = |it: &&ColumnFacts| {
            words(&tieout_headers::spell_out(without_unit(it.name))).iter().all(|word| Sense::PlainAmount.covers(word))
        };
        let said: Vec<_> = amounts().filter(|it| it.says(Sense::Sales)).collect();
        let mut candidates =
            if said.is_empty() { amounts().filter(|_| is_trade).filter(is_plain).collect() } else { said.clone() };
        candidates.sort_by_key(|it| {
            (!["sales", "revenue"].contains(&it.spelled.as_str()), !is_parents(it), !it.says_word("net total"))
        });
        let own_price = price.filter(|(owner, _)| owner.name() == table.name()).map(|(_, price)| price);
        let ties = |amount: &ColumnFacts| quantity.zip(own_price).is_some_and(|(a, b)| is_product(amount, a, b));
        let sum = |sql: &String| format!("SUM({sql})");
        let (sales, is_known) = match (candidates.first(), &product_of) {
            (Some(best), _) => {
                let is_the_word = ["sales", "revenue"].contains(&best.spelled.as_str());
                let is_alone = candidates.len() == 1 && (!said.is_empty() || ties(best) || is_parents(best));
                (best.sql(), is_the_word || is_alone)
            }
            (None, Some(product)) if is_trade && price.is_some_and(|(_, price)| !price.says_word("cost")) => (
                product.clone(),
                !table.columns.iter().any(|it| it.says_word("discount") || it.spelled.contains("折扣")),
            ),
            _ => return,
        };
        if !is_known {
            let product = product_of.iter().filter(|_| !candidates.iter().any(|it| ties(it))).cloned();
            let discount =
                table.with_role(ColumnRole::Rate).find(|it| it.says_word("discount") || it.spelled.contains("折扣"));
            let discounted = product_of.iter().zip(discount).map(|(product, discount)| {
                format!("{product} * (1 - {}{})", discount.sql(), if discount.range().1 > 1.0 { " / 100" } else { "" })
            });
            let others = candidates.iter().map(|it| it.sql()).chain(product).chain(discounted);
            self.other_sales = Some(others.filter(|other| *other != sales).take(3).map(|it| sum(&it)).collect());
        }
        if candidates.first().is_some_and(|best| is_parents(best)) {
            let of_line = amounts().filter(is_plain).find(|it| !is_parents(it)).map(ColumnFacts::sql);
            self.pieces.extend(of_line.or(product_of).map(|sql| ("line_amount", sql)));
        }
        self.pieces.insert("sold_for", sales);
    }

    fn add_statement(&mut self, table: &TableFacts) {
        let is_memo =
            |it: &&ColumnFacts| it.data_type() == DataType::Text && it.says(Sense::Memo) && it.counts.distinct > 0;
        let mut memos: Vec<_> = table.columns.iter().filter(is_memo).collect();
        memos.sort_by_key(|it| {
            (
                !it.says_word("payee merchant counterparty name") && !it.spelled.contains("对方"),
                it.says_word("category notes reference"),
            )
        });
        self.put("payee", memos.first().copied().filter(|it| !it.says_word("category notes")));
        let texts: Vec<String> = memos.iter().take(4).map(|column| column.sql()).collect();
        match texts.as_slice() {
            [] => {}
            [only] => _ = self.pieces.insert("memo", format!("lower({only})")),
            _ => _ = self.pieces.insert("memo", format!("lower(concat_ws(' ', {}))", texts.join(", "))),
        }
        let side = |sense: Sense, other: Sense| {
            let is_figure =
                |it: &&ColumnFacts| matches!(it.role, ColumnRole::Amount | ColumnRole::Measure { adds_up: true });
            table
                .columns
                .iter()
                .filter(is_figure)
                .find(|it| it.says(sense) && !it.says(other) && it.spelled.split(' ').count() <= 3)
        };
        if let Some((debit, credit)) = side(Sense::Debit, Sense::Credit).zip(side(Sense::Credit, Sense::Debit)) {
            let is_set = |number: Option<f64>| number.is_some_and(|number| number != 0.0);
            let both =
                debit.numbers().into_iter().zip(credit.numbers()).filter(|&(a, b)| is_set(a) && is_set(b)).count();
            if both * 10 <= debit.sample.len() {
                self.put(if debit.range().1 > 0.0 { "debit" } else { "negative_debit" }, Some(debit));
                return self.put("credit", Some(credit));
            }
        }
        let Some(amount) = main_amount(table) else { return };
        let numbers = amount.numbers();
        let negative: Vec<usize> = (0..numbers.len()).filter(|&row| numbers[row].is_some_and(|it| it < 0.0)).collect();
        let says_payment = |&row: &usize| {
            memos
                .iter()
                .any(|it| matches!(it.sample.get(row), Value::Text(text) if text.to_lowercase().contains("payment")))
        };
        let has_balance = table.with_role(ColumnRole::Level).next().is_some();
        if let Some(direction) = table.with_role(ColumnRole::Direction).next().filter(|_| negative.is_empty()) {
            self.pieces.extend(is_any_of(direction, |it| Sense::MoneyOut.covers(it)).map(|sql| ("is_debit", sql)));
            self.pieces.extend(is_any_of(direction, |it| Sense::MoneyIn.covers(it)).map(|sql| ("is_credit", sql)));
            self.put("unsigned", Some(amount));
        } else if negative.len() * 2 < numbers.len()
            && negative.iter().any(says_payment)
            && !table.columns.iter().any(|it| it.says(Sense::Customer))
            && !has_balance
        {
            self.put("charged", Some(amount));
        } else if !negative.is_empty() && (has_balance || negative.len() * 3 > numbers.len() && !memos.is_empty()) {
            self.put("signed", Some(amount));
        }
    }
}

pub fn quantity<'t, 'a>(table: &'t TableFacts<'a>) -> Option<&'t ColumnFacts<'a>> {
    let is_sold =
        |it: &&ColumnFacts| it.says(Sense::Sold) && !it.says(Sense::Level) && !it.says_word("returned reorder");
    table.with_role(ColumnRole::Quantity).filter(is_sold).min_by_key(|column| !column.says_word("sold"))
}

fn unit_price<'t, 'a>(table: &'t TableFacts<'a>) -> Option<&'t ColumnFacts<'a>> {
    table
        .with_role(ColumnRole::UnitPrice)
        .min_by_key(|it| (it.says_word("cost") || it.spelled.contains("成本"), it.says_word("list compare")))
}

/// The amount that a direction or a sign is about.
pub fn main_amount<'t, 'a>(table: &'t TableFacts<'a>) -> Option<&'t ColumnFacts<'a>> {
    let amounts =
        table.with_role(ColumnRole::Amount).filter(|it| !it.says(Sense::Balance) && !it.says(Sense::SideAmount));
    amounts.filter(|it| !it.says(Sense::Sales)).min_by_key(|it| !it.says(Sense::Takings))
}

/// The condition that a row has one of the column's values that pass the test, if any does.
pub fn is_any_of(column: &ColumnFacts, test: impl Fn(&str) -> bool) -> Option<String> {
    let labels = column.counts.listed.iter().zip(column.counts.folded()).filter(|(_, folded)| test(folded));
    let values: Vec<String> = labels.map(|((label, _), _)| quote_text(&label.trim().to_lowercase())).collect();
    (!values.is_empty()).then(|| format!("lower(trim({})) IN ({})", column.sql(), values.join(", ")))
}

fn is_product(amount: &ColumnFacts, a: &ColumnFacts, b: &ColumnFacts) -> bool {
    let rows = amount.numbers().into_iter().zip(a.numbers()).zip(b.numbers());
    let ties: Vec<bool> = rows.filter_map(|((amount, a), b)| Some((amount? - a? * b?).abs() < 0.011)).collect();
    !ties.is_empty() && ties.iter().filter(|&&ties| ties).count() * 10 >= ties.len() * 9
}
