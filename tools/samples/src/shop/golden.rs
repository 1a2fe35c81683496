//! The shop's golden questions.

use chrono::Datelike;
use serde_json::json;

use super::records::{Item, Order, Product, Shop};
use crate::calendar::{in_last_days, in_last_quarter, is_weekend, month_start};
use crate::golden::Split::{Dev, HeldOut};
use crate::golden::{Question, Rows, by, count_distinct, find, only, per, share, top};
use crate::money::Cents;

const SOLD: &str = "FROM order_items JOIN orders USING (order_id) JOIN products USING (sku)
    WHERE status <> 'cancelled'";
const NET: &str = "sum(quantity * unit_price - discount)";
const LAST_QUARTER: &str = "order_date BETWEEN DATE '2026-07-01' AND DATE '2026-09-30'";

/// An item of an order that was not cancelled.
#[derive(Clone, Copy)]
struct Sale<'a> {
    item: &'a Item,
    order: &'a Order,
    product: &'a Product,
}

pub fn questions(shop: &Shop) -> Vec<Question> {
    let sales = sales(shop);
    let last_quarter = only(&sales, |sale| in_last_quarter(sale.order.order_date));
    let last_90_days = only(&sales, |sale| in_last_days(90, sale.order.order_date));
    let this_year = only(&sales, |sale| sale.order.order_date.year() == 2026);
    let orders_per_customer = per(&sales, |sale| &sale.order.customer_id, order_count);
    vec![
        Dev.ask("q3-net-revenue", "What was net revenue in Q3 2026?")
            .figure(&format!("SELECT {NET} AS net_revenue\n{SOLD} AND {LAST_QUARTER}"), net_revenue(&last_quarter)),
        Dev.ask("top-skus", "Top 5 SKUs by net revenue in the last 90 days").ordered_rows(
            &format!(
                "SELECT sku, {NET} AS net_revenue
                {SOLD} AND order_date BETWEEN DATE '2026-07-18' AND DATE '2026-10-15'
                GROUP BY sku ORDER BY net_revenue DESC LIMIT 5"
            ),
            top(5, by(&last_90_days, |sale| sale.item.sku, net_revenue)),
        ),
        Dev.ask("aov-by-channel", "What is the average order value by channel?").rows(
            &format!("SELECT channel, {NET} / count(DISTINCT order_id) AS aov\n{SOLD}\nGROUP BY channel"),
            by(&sales, |sale| sale.order.channel, |sales| net_revenue(sales) / order_count(sales) as f64),
        ),
        Dev.ask("monthly-revenue", "Show monthly revenue this year").rows(
            &format!(
                "SELECT CAST(date_trunc('month', order_date) AS DATE) AS month, {NET} AS net_revenue
                {SOLD} AND order_date >= DATE '2026-01-01'
                GROUP BY month"
            ),
            by(&this_year, |sale| month_start(sale.order.order_date), net_revenue),
        ),
        Dev.ask("repeat-rate", "What's our repeat-customer rate?").figure(
            "SELECT count(*) FILTER (WHERE placed >= 2) / count(*) AS repeat_rate
            FROM (SELECT count(*) AS placed FROM orders WHERE status <> 'cancelled' GROUP BY customer_id)",
            share(&orders_per_customer, |&(_, count)| count >= 2),
        ),
        Dev.ask("low-stock", "Units in stock by product, for low stock products only").rows(
            "SELECT product_name, stock FROM products WHERE stock <= reorder_level",
            low_stock(shop).map(|product| vec![json!(product.product_name), json!(product.stock)]).collect(),
        ),
        HeldOut
            .ask("low-stock-recent-sales", "How many units of each low stock product sold in the last 90 days?")
            .rows(
                &format!(
                    "SELECT product_name, sum(quantity) AS units_sold
                {SOLD} AND stock <= reorder_level AND order_date >= DATE '2026-07-18'
                GROUP BY product_name"
                ),
                by(&only(&last_90_days, |sale| is_low(sale.product)), |sale| sale.product.product_name, units),
            ),
        HeldOut.ask("return-rate-by-category", "Return rate by category").rows(
            &format!(
                "SELECT category, sum(returned_quantity) / sum(quantity) AS return_rate\n{SOLD}\nGROUP BY category"
            ),
            by(&sales, |sale| sale.product.category, return_rate),
        ),
        HeldOut.ask("margin-by-category", "What was our margin in each category last quarter?").rows(
            &format!(
                "SELECT category, 1 - sum(quantity * cost) / {NET} AS margin
                {SOLD} AND {LAST_QUARTER}
                GROUP BY category"
            ),
            by(&last_quarter, |sale| sale.product.category, margin),
        ),
        HeldOut.ask("marketplace-orders", "How many orders came from the marketplace in February?").figure(
            "SELECT count(*) AS orders FROM orders
            WHERE status <> 'cancelled' AND channel = 'Marketplace'
            AND order_date BETWEEN DATE '2026-02-01' AND DATE '2026-02-28'",
            order_count(&in_channel(&in_month(&this_year, 2), "Marketplace")),
        ),
        Dev.ask("never-sold", "Which products have never been ordered?")
            .rows("SELECT product_name FROM products WHERE sku NOT IN (SELECT sku FROM order_items)", unsold(shop)),
        HeldOut.ask("weekend-revenue", "What was net revenue on weekends last quarter?").figure(
            &format!("SELECT {NET} AS net_revenue\n{SOLD} AND {LAST_QUARTER}\nAND isodow(order_date) >= 6"),
            net_revenue(&only(&last_quarter, |sale| is_weekend(sale.order.order_date))),
        ),
        Dev.ask("ambiguous-metric", "What were returns last quarter?").clarify(),
        HeldOut.ask("vague-period", "How many orders have we had lately?").clarify(),
        Dev.ask("forecast", "What will revenue be next month?").declined(),
        HeldOut.ask("missing-data", "How much did we spend on advertising in September?").declined(),
    ]
}

fn sales(shop: &Shop) -> Vec<Sale<'_>> {
    let all = shop.items.iter().map(|item| Sale {
        item,
        order: find(&shop.orders, |order| order.order_id == item.order_id),
        product: find(&shop.products, |product| product.sku == item.sku),
    });
    all.filter(|sale| sale.order.status != "cancelled").collect()
}

fn in_month<'a>(sales: &[Sale<'a>], month: u32) -> Vec<Sale<'a>> {
    only(sales, |sale| sale.order.order_date.month() == month)
}

fn in_channel<'a>(sales: &[Sale<'a>], channel: &str) -> Vec<Sale<'a>> {
    only(sales, |sale| sale.order.channel == channel)
}

fn net_revenue(sales: &[Sale]) -> f64 {
    sales.iter().map(|Sale { item, .. }| item.unit_price.times(item.quantity) - item.discount).sum::<Cents>().amount()
}

fn order_count(sales: &[Sale]) -> usize {
    count_distinct(sales, |sale| sale.order.order_id)
}

fn units(sales: &[Sale]) -> u32 {
    sales.iter().map(|sale| sale.item.quantity).sum()
}

fn return_rate(sales: &[Sale]) -> f64 {
    f64::from(sales.iter().map(|sale| sale.item.returned_quantity).sum::<u32>()) / f64::from(units(sales))
}

fn margin(sales: &[Sale]) -> f64 {
    let cost: Cents = sales.iter().map(|sale| sale.product.cost.times(sale.item.quantity)).sum();
    (net_revenue(sales) - cost.amount()) / net_revenue(sales)
}

fn is_low(product: &Product) -> bool {
    product.stock <= product.reorder_level
}

fn low_stock(shop: &Shop) -> impl Iterator<Item = &Product> {
    shop.products.iter().filter(|product| is_low(product))
}

fn unsold(shop: &Shop) -> Rows {
    let never_ordered = |product: &&Product| shop.items.iter().all(|item| item.sku != product.sku);
    shop.products.iter().filter(never_ordered).map(|product| vec![json!(product.product_name)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marketplace_accounts_for_the_drop_in_march() {
        let shop = crate::shop::records::generate();
        let sales = sales(&shop);
        let change = |sales: &[Sale]| net_revenue(&in_month(sales, 3)) - net_revenue(&in_month(sales, 2));
        assert!(change(&sales) < -0.25 * net_revenue(&in_month(&sales, 2)));
        let explained = change(&in_channel(&sales, "Marketplace")) / change(&sales);
        assert!((0.75..1.1).contains(&explained), "{explained}");
    }
}
