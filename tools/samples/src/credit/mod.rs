//! A consumer lender's loan book, with personal data that its definitions deny.

mod golden;
mod records;

use crate::{File, Sample};

pub fn sample() -> Sample {
    let book = records::generate();
    let files = vec![
        File::csv("balances", &book.balances),
        File::csv("borrowers", &book.borrowers),
        File::csv("collection_notes", &book.notes),
        File::csv("loans", &book.loans),
        crate::golden::file(golden::questions(&book)),
    ];
    Sample { name: "credit", files }
}
