//! The shop's rows. Its story: the marketplace listing was down for all of March 2026, boots come back more often
//! than stoves, some good sellers are nearly out of stock, and one product has never sold.

use chrono::{Datelike, NaiveDate};
use fastrand::Rng;
use serde::Serialize;

use crate::calendar::{AS_OF, date, in_last_days, month_end, months_from};
use crate::money::Cents;
use crate::random::{chance, day_between, english_names, one_of, weighted};

const SEED: u64 = 16;
const OPENING_DAY: NaiveDate = date(2025, 10, 1);
const CUSTOMERS: usize = 212;
const CUSTOMERS_WHO_ORDER: usize = 198;
const ITEMS: usize = 412;

const CHANNELS: [&str; 3] = ["Website", "Marketplace", "Instagram"];
/// Orders in each channel, month by month from the opening day.
const MONTHLY_ORDERS: [[usize; 3]; 13] = [
    [8, 5, 2],
    [11, 8, 3],
    [13, 10, 4],
    [8, 8, 3],
    [10, 10, 4],
    [11, 0, 4],
    [11, 5, 4],
    [11, 8, 4],
    [12, 9, 5],
    [12, 9, 6],
    [13, 9, 6],
    [12, 9, 6],
    [7, 5, 3],
];

/// SKU, name, category, price and cost in cents, stock, reorder level, popularity.
type Listing = (&'static str, &'static str, &'static str, i64, i64, u32, u32, u32);
const CATALOGUE: [Listing; 30] = [
    ("RAIN-SHELL", "Stormline Rain Shell", "Apparel", 12900, 5800, 4, 10, 8),
    ("DOWN-VEST", "Ridge Down Vest", "Apparel", 9800, 4650, 26, 8, 4),
    ("FLEECE-ZIP", "Half-Zip Fleece", "Apparel", 6800, 2700, 41, 10, 7),
    ("MERINO-TEE", "Merino Tee", "Apparel", 4800, 2100, 58, 12, 8),
    ("TREK-PANT", "Switchback Trek Pants", "Apparel", 7900, 3400, 33, 8, 5),
    ("SUN-HOODIE", "Featherweight Sun Hoodie", "Apparel", 5600, 2250, 29, 8, 4),
    ("HIKE-BOOT", "Granite Hiking Boots", "Footwear", 15900, 8900, 22, 8, 5),
    ("TRAIL-RUN", "Swift Trail Runners", "Footwear", 11900, 6600, 6, 10, 7),
    ("RIVER-SANDAL", "River Sandals", "Footwear", 5900, 2900, 37, 8, 4),
    ("CAMP-SLIPPER", "Quilted Slippers", "Footwear", 3900, 1750, 24, 6, 3),
    ("APPROACH", "Scramble Approach Shoes", "Footwear", 10900, 6200, 18, 6, 2),
    ("SNOW-GAITER", "Alpine Snow Gaiters", "Footwear", 6400, 3300, 40, 5, 0),
    ("DAYPACK-22", "Daypack 22 L", "Bags", 7500, 3100, 35, 10, 8),
    ("TREKPACK-48", "Trekking Pack 48 L", "Bags", 16500, 7900, 14, 5, 3),
    ("HIP-PACK", "Hip Pack", "Bags", 3400, 1200, 52, 10, 6),
    ("DUFFEL-60", "Expedition Duffel 60 L", "Bags", 9500, 4300, 19, 5, 3),
    ("DRY-SACK", "Roll-Top Dry Sack", "Bags", 2200, 750, 66, 12, 5),
    ("PACK-CUBES", "Packing Cubes", "Bags", 2800, 950, 44, 10, 3),
    ("TENT-2P", "Two-Person Tent", "Camping", 22900, 13800, 2, 4, 2),
    ("SLEEP-BAG", "Three-Season Sleeping Quilt", "Camping", 14900, 8400, 16, 5, 3),
    ("SLEEP-PAD", "Insulated Sleeping Pad", "Camping", 8500, 4500, 21, 6, 4),
    ("STOVE", "Pocket Stove", "Camping", 4500, 2300, 31, 8, 6),
    ("COOK-SET", "Titanium Cook Set", "Camping", 6200, 3350, 23, 6, 3),
    ("HAMMOCK", "Travel Hammock", "Camping", 5400, 2400, 27, 6, 4),
    ("HEADLAMP", "Rechargeable Headlamp", "Accessories", 3800, 1400, 7, 15, 9),
    ("BOTTLE-750", "Steel Bottle 750 ml", "Accessories", 2600, 800, 84, 20, 10),
    ("WOOL-SOCKS", "Wool Socks", "Accessories", 1800, 550, 11, 25, 11),
    ("BEANIE", "Ribbed Beanie", "Accessories", 2400, 700, 47, 10, 4),
    ("POLES", "Carbon Walking Poles", "Accessories", 8900, 3900, 17, 5, 3),
    ("FIRST-AID", "First Aid Kit", "Accessories", 2900, 1150, 39, 10, 4),
];

pub struct Shop {
    pub products: Vec<Product>,
    pub customers: Vec<Customer>,
    pub orders: Vec<Order>,
    pub items: Vec<Item>,
}

#[derive(Serialize)]
pub struct Product {
    pub sku: &'static str,
    pub product_name: &'static str,
    pub category: &'static str,
    price: Cents,
    pub cost: Cents,
    pub stock: u32,
    pub reorder_level: u32,
    #[serde(skip)]
    popularity: u32,
}

#[derive(Serialize)]
pub struct Customer {
    pub customer_id: String,
    customer_name: String,
    region: &'static str,
    signup_date: NaiveDate,
}

#[derive(Serialize)]
pub struct Order {
    pub order_id: u32,
    pub order_date: NaiveDate,
    pub customer_id: String,
    pub channel: &'static str,
    pub status: &'static str,
    discount_code: Option<&'static str>,
    #[serde(skip)]
    discount_share: f64,
}

#[derive(Serialize)]
pub struct Item {
    pub order_id: u32,
    pub sku: &'static str,
    pub quantity: u32,
    pub unit_price: Cents,
    pub discount: Cents,
    pub returned_quantity: u32,
}

pub fn generate() -> Shop {
    let rng = &mut Rng::with_seed(SEED);
    let products = Vec::from(CATALOGUE.map(product));
    let orders = orders(rng);
    let customers = customers(rng, &orders);
    let items = items(rng, &orders, &products);
    Shop { products, customers, orders, items }
}

fn product((sku, product_name, category, price, cost, stock, reorder_level, popularity): Listing) -> Product {
    Product { sku, product_name, category, price: Cents(price), cost: Cents(cost), stock, reorder_level, popularity }
}

fn customer_id(index: usize) -> String {
    format!("C{:03}", index + 1)
}

fn orders(rng: &mut Rng) -> Vec<Order> {
    let placed = days_and_channels(rng);
    let mut from_newcomer: Vec<bool> = (0..placed.len()).map(|index| index < CUSTOMERS_WHO_ORDER).collect();
    // Nobody can come back in the first weeks.
    rng.shuffle(&mut from_newcomer[12..]);

    let mut orders = Vec::new();
    let mut known_customers = 0;
    for (order_id, ((order_date, channel), is_first)) in (1001..).zip(placed.into_iter().zip(from_newcomer)) {
        let customer = if is_first { known_customers } else { rng.usize(..known_customers) };
        known_customers += usize::from(is_first);
        let (discount_code, discount_share) = discount(rng, order_date, channel, is_first).unzip();
        orders.push(Order {
            order_id,
            order_date,
            customer_id: customer_id(customer),
            channel,
            status: status(rng, order_date),
            discount_code,
            discount_share: discount_share.unwrap_or_default(),
        });
    }
    orders
}

fn days_and_channels(rng: &mut Rng) -> Vec<(NaiveDate, &'static str)> {
    let mut placed = Vec::new();
    for (month, counts) in months_from(OPENING_DAY).zip(MONTHLY_ORDERS) {
        for (channel, count) in CHANNELS.into_iter().zip(counts) {
            placed.extend((0..count).map(|_| (day_between(rng, month, month_end(month).min(AS_OF)), channel)));
        }
    }
    placed.sort_by_key(|&(day, _)| day);
    placed.first_mut().expect("there are orders").0 = OPENING_DAY;
    placed.last_mut().expect("there are orders").0 = AS_OF;
    placed
}

fn status(rng: &mut Rng, order_date: NaiveDate) -> &'static str {
    if chance(rng, 5) {
        "cancelled"
    } else if in_last_days(5, order_date) {
        "shipped"
    } else {
        "delivered"
    }
}

fn discount(rng: &mut Rng, day: NaiveDate, channel: &str, is_first: bool) -> Option<(&'static str, f64)> {
    match (channel, day.month()) {
        ("Marketplace", _) => None,
        (_, 11) if day.day() >= 21 => Some(("BLACKFRIDAY", 0.25)),
        (_, 7) if chance(rng, 50) => Some(("SUMMER15", 0.15)),
        _ if is_first && chance(rng, 35) => Some(("WELCOME10", 0.10)),
        _ => None,
    }
}

fn customers(rng: &mut Rng, orders: &[Order]) -> Vec<Customer> {
    let names = english_names(rng, CUSTOMERS).into_iter().enumerate();
    names
        .map(|(index, customer_name)| {
            let customer_id = customer_id(index);
            let first_order = orders.iter().find(|order| order.customer_id == customer_id);
            let signup_date =
                first_order.map_or_else(|| day_between(rng, OPENING_DAY, AS_OF), |order| order.order_date);
            let region = one_of(rng, &[("West", 38), ("Northeast", 27), ("Midwest", 19), ("South", 16)]);
            Customer { customer_id, customer_name, region, signup_date }
        })
        .collect()
}

fn items(rng: &mut Rng, orders: &[Order], products: &[Product]) -> Vec<Item> {
    let mut basket_sizes = vec![1; orders.len()];
    let indices: Vec<usize> = (0..orders.len()).collect();
    for _ in orders.len()..ITEMS {
        // People browse on the website, and buy the one thing that they saw elsewhere.
        basket_sizes[*weighted(rng, &indices, |&index| if orders[index].channel == "Website" { 2 } else { 1 })] += 1;
    }
    let mut items = Vec::new();
    for (order, size) in orders.iter().zip(basket_sizes) {
        let mut basket = Vec::new();
        for _ in 0..size {
            let product =
                weighted(rng, products, |product| if basket.contains(&product.sku) { 0 } else { product.popularity });
            basket.push(product.sku);
            items.push(item(rng, order, product));
        }
    }
    items
}

fn item(rng: &mut Rng, order: &Order, product: &Product) -> Item {
    let quantity = if product.price < Cents(3000) { one_of(rng, &[(1, 5), (2, 3), (3, 2)]) } else { 1 };
    let return_percent = match product.category {
        "Footwear" => 22,
        "Apparel" => 13,
        _ => 4,
    };
    Item {
        order_id: order.order_id,
        sku: product.sku,
        quantity,
        unit_price: product.price,
        discount: product.price.times(quantity).times(order.discount_share),
        returned_quantity: u32::from(order.status == "delivered" && chance(rng, return_percent)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_have_their_stated_sizes() {
        let shop = generate();
        let sizes = [shop.orders.len(), shop.items.len(), shop.products.len(), shop.customers.len()];
        assert_eq!(sizes, [288, 412, 30, 212]);
    }

    #[test]
    fn exactly_one_product_never_sold() {
        let shop = generate();
        let unsold = shop.products.iter().filter(|product| shop.items.iter().all(|item| item.sku != product.sku));
        assert_eq!(unsold.count(), 1);
    }
}
