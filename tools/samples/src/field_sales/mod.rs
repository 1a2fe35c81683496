//! An olive-oil distributor in Andalusia, whose sales reps drive from client to client.

mod golden;
mod records;

use crate::{File, Sample};

pub fn sample() -> Sample {
    let books = records::generate();
    let files = vec![
        File::csv("clients", &books.clients),
        File::csv("order_lines", &books.lines),
        File::csv("orders", &books.orders),
        File::csv("products", &books.products),
        File::csv("reps", &books.reps),
        File::csv("routes", &books.routes),
        crate::golden::file(golden::questions(&books)),
    ];
    Sample { name: "field-sales", files }
}
