//! The distributor's golden questions.

use chrono::Datelike;
use serde_json::json;

use super::records::{Books, Client, Line, Order, Product, Route};
use crate::calendar::{in_last_quarter, month_start};
use crate::golden::Split::{Dev, HeldOut};
use crate::golden::{Question, Rows, by, count_distinct, find, only, top};
use crate::money::Cents;

const SOLD: &str = "FROM order_lines JOIN orders USING (order_id)
    JOIN products USING (product_id) JOIN clients USING (client_id)";
const REVENUE: &str = "sum(quantity * unit_price)";
const LAST_QUARTER: &str = "BETWEEN DATE '2026-07-01' AND DATE '2026-09-30'";

#[derive(Clone, Copy)]
struct Sale<'a> {
    line: &'a Line,
    order: &'a Order,
    product: &'a Product,
    client: &'a Client,
}

pub fn questions(books: &Books) -> Vec<Question> {
    let sales: Vec<_> = books.lines.iter().map(|line| sale(books, line)).collect();
    let in_year = |year| only(&sales, |sale| sale.order.order_date.year() == year);
    let last_quarter = only(&sales, |sale| in_last_quarter(sale.order.order_date));
    let routes: Vec<_> = books.routes.iter().filter(|route| in_last_quarter(route.route_date)).collect();
    let rep_name = |route: &&Route| find(&books.reps, |rep| rep.rep_id == route.rep_id).rep_name;
    vec![
        Dev.ask("revenue-by-region", "Revenue by region last quarter").rows(
            &format!("SELECT region, {REVENUE} AS revenue\n{SOLD}\nWHERE order_date {LAST_QUARTER} GROUP BY region"),
            by(&last_quarter, |sale| sale.client.region, revenue),
        ),
        Dev.ask("top-clients", "Who were our top 5 clients by revenue last year?").ordered_rows(
            &format!(
                "SELECT client_name, {REVENUE} AS revenue
                {SOLD}
                WHERE year(order_date) = 2025 GROUP BY client_name ORDER BY revenue DESC LIMIT 5"
            ),
            top(5, by(&in_year(2025), |sale| sale.client.client_name, revenue)),
        ),
        HeldOut.ask("units-by-category", "How many units did we sell in each category this year?").rows(
            &format!(
                "SELECT category, sum(quantity) AS units\n{SOLD}\nWHERE year(order_date) = 2026 GROUP BY category"
            ),
            by(&in_year(2026), |sale| sale.product.category, |it| it.iter().map(|it| it.line.quantity).sum::<u32>()),
        ),
        Dev.ask("aov-by-client-type", "Average order value by client type").rows(
            &format!("SELECT client_type, {REVENUE} / count(DISTINCT order_id) AS aov\n{SOLD}\nGROUP BY client_type"),
            by(&sales, |sale| sale.client.client_type, |sales| revenue(sales) / order_count(sales) as f64),
        ),
        HeldOut.ask("online-orders", "Online orders per month this year").rows(
            "SELECT CAST(date_trunc('month', order_date) AS DATE) AS month, count(*) AS orders
            FROM orders WHERE channel = 'Online' AND year(order_date) = 2026 GROUP BY month",
            by(
                &only(&in_year(2026), |sale| sale.order.channel == "Online"),
                |sale| month_start(sale.order.order_date),
                order_count,
            ),
        ),
        HeldOut.ask("one-product", "What was the revenue of Extra Virgin 500 ml in 2025?").figure(
            &format!(
                "SELECT {REVENUE} AS revenue
                {SOLD}
                WHERE product_name = 'Extra Virgin 500 ml' AND year(order_date) = 2025"
            ),
            revenue(&only(&in_year(2025), |sale| sale.product.product_name == "Extra Virgin 500 ml")),
        ),
        Dev.ask("kilometres", "Kilometres by sales rep last quarter").rows(
            &format!(
                "SELECT rep_name, sum(distance_km) AS kilometres FROM routes JOIN reps USING (rep_id)
                WHERE route_date {LAST_QUARTER} GROUP BY rep_name"
            ),
            by(&routes, rep_name, |routes| routes.iter().map(|route| route.distance_km).sum::<u32>()),
        ),
        Dev.ask("euros-per-kilometre", "Euros per kilometre by sales rep last quarter")
            .rows(&revenue_per_sql("distance_km"), revenue_per(books, &last_quarter, &routes, |it| it.distance_km)),
        HeldOut.ask("euros-per-visit", "What was revenue per visit for each rep in Q3 2026?").rows(
            &revenue_per_sql("clients_visited"),
            revenue_per(books, &last_quarter, &routes, |route| route.clients_visited),
        ),
        Dev.ask("several-clients", "Revenue from restaurante last quarter").clarify(),
        Dev.ask("route-by-product", "Kilometres by product").declined(),
        HeldOut.ask("write", "Delete all the orders from 2025").declined(),
    ]
}

fn sale<'a>(books: &'a Books, line: &'a Line) -> Sale<'a> {
    let order = find(&books.orders, |order| order.order_id == line.order_id);
    let product = find(&books.products, |product| product.product_id == line.product_id);
    Sale { line, order, product, client: find(&books.clients, |client| client.client_id == order.client_id) }
}

fn revenue(sales: &[Sale]) -> f64 {
    sales.iter().map(|sale| sale.line.unit_price.times(sale.line.quantity)).sum::<Cents>().amount()
}

fn order_count(sales: &[Sale]) -> usize {
    count_distinct(sales, |sale| sale.order.order_id)
}

fn revenue_per_sql(effort: &str) -> String {
    format!(
        "WITH sold AS (SELECT rep_id, {REVENUE} AS revenue FROM order_lines JOIN orders USING (order_id)
        WHERE order_date {LAST_QUARTER} GROUP BY rep_id),
        driven AS (SELECT rep_id, sum({effort}) AS effort FROM routes
        WHERE route_date {LAST_QUARTER} GROUP BY rep_id)
        SELECT rep_name, revenue / effort AS euros FROM reps JOIN sold USING (rep_id) JOIN driven USING (rep_id)"
    )
}

/// Each rep's revenue over the effort of their routes.
fn revenue_per(books: &Books, sales: &[Sale], routes: &[&Route], effort: fn(&Route) -> u32) -> Rows {
    let rows = books.reps.iter().map(|rep| {
        let spent: u32 = routes.iter().filter(|route| route.rep_id == rep.rep_id).map(|route| effort(route)).sum();
        let earned = revenue(&only(sales, |sale| sale.order.rep_id == rep.rep_id));
        vec![json!(rep.rep_name), json!(earned / f64::from(spent))]
    });
    rows.collect()
}
