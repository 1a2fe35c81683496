//! A small online shop for outdoor gear.

mod golden;
mod records;

use crate::{File, Sample};

pub fn sample() -> Sample {
    let shop = records::generate();
    let files = vec![
        File::csv("customers", &shop.customers),
        File::csv("order_items", &shop.items),
        File::csv("orders", &shop.orders),
        File::csv("products", &shop.products),
        crate::golden::file(golden::questions(&shop)),
    ];
    Sample { name: "shop", files }
}
