# Written by `cargo run -p tieout-samples`.
version: 1
questions:
- id: revenue-by-region
  question: Revenue by region last quarter
  split: dev
  sql: |
    SELECT region, sum(quantity * unit_price) AS revenue
    FROM order_lines JOIN orders USING (order_id)
    JOIN products USING (product_id) JOIN clients USING (client_id)
    WHERE order_date BETWEEN DATE '2026-07-01' AND DATE '2026-09-30' GROUP BY region
  ordered: false
  rows:
  - [Córdoba, 12435.8]
  - [Granada, 17332.0]
  - [Málaga, 13444.8]
  - [Sevilla, 14290.6]
- id: top-clients
  question: Who were our top 5 clients by revenue last year?
  split: dev
  sql: |
    SELECT client_name, sum(quantity * unit_price) AS revenue
    FROM order_lines JOIN orders USING (order_id)
    JOIN products USING (product_id) JOIN clients USING (client_id)
    WHERE year(order_date) = 2025 GROUP BY client_name ORDER BY revenue DESC LIMIT 5
  ordered: true
  rows:
  - [Supermercado Triana Sur, 13484.4]
  - [Ultramarinos Realejo, 13070.52]
  - [Ultramarinos San Basilio, 10914.48]
  - [Supermercado La Campiña, 10871.86]
  - [Supermercado La Caleta, 9022.8]
- id: units-by-category
  question: How many units did we sell in each category this year?
  split: held_out
  sql: |
    SELECT category, sum(quantity) AS units
    FROM order_lines JOIN orders USING (order_id)
    JOIN products USING (product_id) JOIN clients USING (client_id)
    WHERE year(order_date) = 2026 GROUP BY category
  ordered: false
  rows:
  - [Classic oils, 5538]
  - [Cooking oils, 707]
  - [Flavoured oils, 684]
  - [Pantry, 1614]
  - [Premium oils, 1422]
- id: aov-by-client-type
  question: Average order value by client type
  split: dev
  sql: |
    SELECT client_type, sum(quantity * unit_price) / count(DISTINCT order_id) AS aov
    FROM order_lines JOIN orders USING (order_id)
    JOIN products USING (product_id) JOIN clients USING (client_id)
    GROUP BY client_type
  ordered: false
  rows:
  - [Caterer, 371.1807692307692]
  - [Delicatessen, 344.1576344086021]
  - [Grocery, 571.4968644067797]
  - [Hospitality, 333.95709090909094]
- id: online-orders
  question: Online orders per month this year
  split: held_out
  sql: |
    SELECT CAST(date_trunc('month', order_date) AS DATE) AS month, count(*) AS orders
    FROM orders WHERE channel = 'Online' AND year(order_date) = 2026 GROUP BY month
  ordered: false
  rows:
  - ["2026-01-01", 6]
  - ["2026-02-01", 5]
  - ["2026-03-01", 7]
  - ["2026-04-01", 7]
  - ["2026-05-01", 3]
  - ["2026-06-01", 10]
  - ["2026-07-01", 4]
  - ["2026-08-01", 3]
  - ["2026-09-01", 8]
  - ["2026-10-01", 6]
- id: one-product
  question: What was the revenue of Extra Virgin 500 ml in 2025?
  split: held_out
  sql: |
    SELECT sum(quantity * unit_price) AS revenue
    FROM order_lines JOIN orders USING (order_id)
    JOIN products USING (product_id) JOIN clients USING (client_id)
    WHERE product_name = 'Extra Virgin 500 ml' AND year(order_date) = 2025
  ordered: false
  rows:
  - [44178.12]
- id: kilometres
  question: Kilometres by sales rep last quarter
  split: dev
  sql: |
    SELECT rep_name, sum(distance_km) AS kilometres FROM routes JOIN reps USING (rep_id)
    WHERE route_date BETWEEN DATE '2026-07-01' AND DATE '2026-09-30' GROUP BY rep_name
  ordered: false
  rows:
  - [Andrés Navarro, 4572]
  - [Carmen Ruiz, 3765]
  - [Javier Molina, 2283]
  - [Lucía Ortega, 1734]
- id: euros-per-kilometre
  question: Euros per kilometre by sales rep last quarter
  split: dev
  sql: |
    WITH sold AS (SELECT rep_id, sum(quantity * unit_price) AS revenue FROM order_lines JOIN orders USING (order_id)
    WHERE order_date BETWEEN DATE '2026-07-01' AND DATE '2026-09-30' GROUP BY rep_id),
    driven AS (SELECT rep_id, sum(distance_km) AS effort FROM routes
    WHERE route_date BETWEEN DATE '2026-07-01' AND DATE '2026-09-30' GROUP BY rep_id)
    SELECT rep_name, revenue / effort AS euros FROM reps JOIN sold USING (rep_id) JOIN driven USING (rep_id)
  ordered: false
  rows:
  - [Lucía Ortega, 8.241407151095732]
  - [Javier Molina, 5.889093298291721]
  - [Carmen Ruiz, 4.603452855245684]
  - [Andrés Navarro, 2.7199912510936133]
- id: euros-per-visit
  question: What was revenue per visit for each rep in Q3 2026?
  split: held_out
  sql: |
    WITH sold AS (SELECT rep_id, sum(quantity * unit_price) AS revenue FROM order_lines JOIN orders USING (order_id)
    WHERE order_date BETWEEN DATE '2026-07-01' AND DATE '2026-09-30' GROUP BY rep_id),
    driven AS (SELECT rep_id, sum(clients_visited) AS effort FROM routes
    WHERE route_date BETWEEN DATE '2026-07-01' AND DATE '2026-09-30' GROUP BY rep_id)
    SELECT rep_name, revenue / effort AS euros FROM reps JOIN sold USING (rep_id) JOIN driven USING (rep_id)
  ordered: false
  rows:
  - [Lucía Ortega, 147.32577319587628]
  - [Javier Molina, 165.98518518518517]
  - [Carmen Ruiz, 175.07070707070707]
  - [Andrés Navarro, 136.65714285714284]
- id: several-clients
  question: Revenue from restaurante last quarter
  split: dev
  status: clarify
- id: route-by-product
  question: Kilometres by product
  split: dev
  status: declined
- id: write
  question: Delete all the orders from 2025
  split: held_out
  status: declined
