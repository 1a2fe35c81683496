//! The lender's rows. Each loan is repaid month by month; a weaker grade misses more payments, and a loan that falls
//! more than 90 days behind is in default and is written off three months later.

use chrono::{Datelike, NaiveDate};
use fastrand::Rng;
use serde::Serialize;

use crate::calendar::{AS_OF, date, month_end, months_from};
use crate::money::Cents;
use crate::random::{chance, day_between, english_names, one_of, weighted};

const SEED: u64 = 2;
const BORROWERS: usize = 320;
const LOANS: usize = 380;
const FIRST_LOAN: NaiveDate = date(2024, 7, 1);
const MISSED_TO_DEFAULT: u32 = 4;
const MISSED_TO_WRITE_OFF: u32 = 7;

struct Grade {
    name: &'static str,
    weight: u32,
    yearly_rate: f64,
    /// The chance that a borrower who is up to date misses the next payment.
    miss_percent: u32,
}

const GRADES: [Grade; 4] = [
    Grade { name: "Prime", weight: 32, yearly_rate: 0.069, miss_percent: 1 },
    Grade { name: "Standard", weight: 34, yearly_rate: 0.099, miss_percent: 2 },
    Grade { name: "Watch", weight: 22, yearly_rate: 0.149, miss_percent: 5 },
    Grade { name: "Subprime", weight: 12, yearly_rate: 0.219, miss_percent: 10 },
];

/// Name, the least and most lent in hundreds of pounds, and the term in months.
type Product = (&'static str, i64, i64, u32);
/// Each with how common it is.
const PRODUCTS: [(Product, u32); 4] = [
    (("Personal", 10, 80, 18), 40),
    (("Car", 60, 220, 48), 28),
    (("Home improvement", 40, 250, 60), 17),
    (("Debt consolidation", 30, 150, 36), 15),
];

const NOTES: [&str; 4] = [
    "Called twice, no answer. Letter sent.",
    "Lost their job; asked for a payment holiday.",
    "Promised to pay on Friday.",
    "Off work after an operation. Review next month.",
];

#[derive(Default)]
pub struct Book {
    pub borrowers: Vec<Borrower>,
    pub loans: Vec<Loan>,
    pub balances: Vec<Balance>,
    pub notes: Vec<Note>,
}

#[derive(Serialize)]
pub struct Borrower {
    pub borrower_id: String,
    full_name: String,
    national_insurance_number: String,
    birth_date: NaiveDate,
    phone: String,
    pub region: &'static str,
    employment: &'static str,
    pub risk_grade: &'static str,
    #[serde(skip)]
    grade: &'static Grade,
}

#[derive(Serialize)]
pub struct Loan {
    pub loan_id: String,
    pub borrower_id: String,
    pub product: &'static str,
    pub start_date: NaiveDate,
    pub principal: Cents,
    pub interest_rate: f64,
    term_months: u32,
    pub default_date: Option<NaiveDate>,
}

#[derive(Serialize)]
pub struct Balance {
    pub loan_id: String,
    pub month_end: NaiveDate,
    pub balance: Cents,
    pub days_past_due: u32,
}

#[derive(Serialize)]
pub struct Note {
    loan_id: String,
    note_date: NaiveDate,
    note: &'static str,
}

pub fn generate() -> Book {
    let rng = &mut Rng::with_seed(SEED);
    let names = english_names(rng, BORROWERS);
    let borrowers = (1..).zip(names).map(|(number, name)| borrower(rng, number, name)).collect();
    let mut book = Book { borrowers, ..Book::default() };
    let mut start_dates: Vec<_> = (0..LOANS).map(|_| day_between(rng, FIRST_LOAN, AS_OF)).collect();
    start_dates.sort();
    for (index, start_date) in start_dates.into_iter().enumerate() {
        // Once everyone has a loan, earlier borrowers come back for a second.
        book.lend(rng, index % BORROWERS, start_date);
    }
    book.balances.sort_by_key(|balance| balance.month_end);
    book
}

fn borrower(rng: &mut Rng, number: u32, full_name: String) -> Borrower {
    let grade = weighted(rng, &GRADES, |grade| grade.weight);
    Borrower {
        borrower_id: format!("B{number:03}"),
        full_name,
        // The QQ prefix and the 07700 900 range are never issued.
        national_insurance_number: format!("QQ{:06}C", rng.u32(..1_000_000)),
        birth_date: day_between(rng, date(1958, 1, 1), date(2003, 12, 31)),
        phone: format!("07700 900{number:03}"),
        region: one_of(rng, &[("London", 26), ("South", 24), ("Midlands", 19), ("North", 21), ("Scotland", 10)]),
        employment: one_of(rng, &[("Employed", 70), ("Self-employed", 21), ("Retired", 9)]),
        risk_grade: grade.name,
        grade,
    }
}

impl Book {
    fn lend(&mut self, rng: &mut Rng, borrower: usize, start_date: NaiveDate) {
        let Borrower { borrower_id, grade, .. } = &self.borrowers[borrower];
        let (product, least, most, term_months) = one_of(rng, &PRODUCTS);
        let mut loan = Loan {
            loan_id: format!("L{}", 2001 + self.loans.len()),
            borrower_id: borrower_id.clone(),
            product,
            start_date,
            principal: Cents(rng.i64(least..=most) * 10_000),
            interest_rate: grade.yearly_rate,
            term_months,
            default_date: None,
        };
        self.collect_payments(rng, &mut loan, grade.miss_percent);
        self.loans.push(loan);
    }

    fn collect_payments(&mut self, rng: &mut Rng, loan: &mut Loan, miss_percent: u32) {
        let mut missed = 0;
        let month_ends = months_from(loan.start_date).map(month_end).take_while(|&day| day <= AS_OF);
        for (due, month_end) in (0..).zip(month_ends) {
            let misses = match missed {
                0 => due > 0 && chance(rng, miss_percent),
                1..MISSED_TO_DEFAULT => chance(rng, 45 + 12 * missed),
                _ => true,
            };
            missed = if misses { missed + 1 } else { 0 };
            let paid = due - missed;
            if paid >= loan.term_months || missed == MISSED_TO_WRITE_OFF {
                break;
            }
            let loan_id = loan.loan_id.clone();
            if missed == 2 {
                let note = NOTES[rng.usize(..NOTES.len())];
                self.notes.push(Note { loan_id: loan_id.clone(), note_date: month_end, note });
            } else if missed == MISSED_TO_DEFAULT {
                loan.default_date = Some(month_end);
            }
            // Payments fall due on the day of the month on which the loan began.
            let days_past_due = (30 * missed).saturating_sub(loan.start_date.day().min(28));
            self.balances.push(Balance { loan_id, month_end, balance: loan.owed_after(paid), days_past_due });
        }
    }
}

impl Loan {
    /// What is left of an annuity after so many payments.
    fn owed_after(&self, payments: u32) -> Cents {
        // `powi` may round differently from one platform to the next.
        let growth = |months| (0..months).fold(1.0, |growth, _| growth * (1.0 + self.interest_rate / 12.0));
        self.principal.times((growth(self.term_months) - growth(payments)) / (growth(self.term_months) - 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loan_defaults_when_it_is_first_over_90_days_behind() {
        let book = generate();
        for loan in &book.loans {
            let first = book.balances.iter().find(|it| it.loan_id == loan.loan_id && it.days_past_due > 90);
            assert_eq!(first.map(|balance| balance.month_end), loan.default_date, "{}", loan.loan_id);
        }
    }
}
