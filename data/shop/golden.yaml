# Written by `cargo run -p tieout-samples`.
version: 1
questions:
- id: q3-net-revenue
  question: What was net revenue in Q3 2026?
  split: dev
  sql: |
    SELECT sum(quantity * unit_price - discount) AS net_revenue
    FROM order_items JOIN orders USING (order_id) JOIN products USING (sku)
    WHERE status <> 'cancelled' AND order_date BETWEEN DATE '2026-07-01' AND DATE '2026-09-30'
  ordered: false
  rows:
  - [7698.05]
- id: top-skus
  question: Top 5 SKUs by net revenue in the last 90 days
  split: dev
  sql: |
    SELECT sku, sum(quantity * unit_price - discount) AS net_revenue
    FROM order_items JOIN orders USING (order_id) JOIN products USING (sku)
    WHERE status <> 'cancelled' AND order_date BETWEEN DATE '2026-07-18' AND DATE '2026-10-15'
    GROUP BY sku ORDER BY net_revenue DESC LIMIT 5
  ordered: true
  rows:
  - [TRAIL-RUN, 833.0]
  - [POLES, 703.1]
  - [BOTTLE-750, 534.3]
  - [RAIN-SHELL, 503.1]
  - [HIKE-BOOT, 461.1]
- id: aov-by-channel
  question: What is the average order value by channel?
  split: dev
  sql: |
    SELECT channel, sum(quantity * unit_price - discount) / count(DISTINCT order_id) AS aov
    FROM order_items JOIN orders USING (order_id) JOIN products USING (sku)
    WHERE status <> 'cancelled'
    GROUP BY channel
  ordered: false
  rows:
  - [Instagram, 90.35961538461538]
  - [Marketplace, 94.29545454545455]
  - [Website, 108.4687969924812]
- id: monthly-revenue
  question: Show monthly revenue this year
  split: dev
  sql: |
    SELECT CAST(date_trunc('month', order_date) AS DATE) AS month, sum(quantity * unit_price - discount) AS net_revenue
    FROM order_items JOIN orders USING (order_id) JOIN products USING (sku)
    WHERE status <> 'cancelled' AND order_date >= DATE '2026-01-01'
    GROUP BY month
  ordered: false
  rows:
  - ["2026-01-01", 1895.1]
  - ["2026-02-01", 2461.8]
  - ["2026-03-01", 1422.8]
  - ["2026-04-01", 1980.9]
  - ["2026-05-01", 2453.5]
  - ["2026-06-01", 2583.5]
  - ["2026-07-01", 2600.95]
  - ["2026-08-01", 2809.3]
  - ["2026-09-01", 2287.8]
  - ["2026-10-01", 1500.1]
- id: repeat-rate
  question: What's our repeat-customer rate?
  split: dev
  sql: |
    SELECT count(*) FILTER (WHERE placed >= 2) / count(*) AS repeat_rate
    FROM (SELECT count(*) AS placed FROM orders WHERE status <> 'cancelled' GROUP BY customer_id)
  ordered: false
  rows:
  - [0.30319148936170215]
- id: low-stock
  question: Units in stock by product, for low stock products only
  split: dev
  sql: |
    SELECT product_name, stock FROM products WHERE stock <= reorder_level
  ordered: false
  rows:
  - [Stormline Rain Shell, 4]
  - [Swift Trail Runners, 6]
  - [Two-Person Tent, 2]
  - [Rechargeable Headlamp, 7]
  - [Wool Socks, 11]
- id: low-stock-recent-sales
  question: How many units of each low stock product sold in the last 90 days?
  split: held_out
  sql: |
    SELECT product_name, sum(quantity) AS units_sold
    FROM order_items JOIN orders USING (order_id) JOIN products USING (sku)
    WHERE status <> 'cancelled' AND stock <= reorder_level AND order_date >= DATE '2026-07-18'
    GROUP BY product_name
  ordered: false
  rows:
  - [Rechargeable Headlamp, 7]
  - [Stormline Rain Shell, 4]
  - [Swift Trail Runners, 7]
  - [Two-Person Tent, 1]
  - [Wool Socks, 7]
- id: return-rate-by-category
  question: Return rate by category
  split: held_out
  sql: |
    SELECT category, sum(returned_quantity) / sum(quantity) AS return_rate
    FROM order_items JOIN orders USING (order_id) JOIN products USING (sku)
    WHERE status <> 'cancelled'
    GROUP BY category
  ordered: false
  rows:
  - [Accessories, 0.02247191011235955]
  - [Apparel, 0.14864864864864866]
  - [Bags, 0.034482758620689655]
  - [Camping, 0.07936507936507936]
  - [Footwear, 0.27419354838709675]
- id: margin-by-category
  question: What was our margin in each category last quarter?
  split: held_out
  sql: |
    SELECT category, 1 - sum(quantity * cost) / sum(quantity * unit_price - discount) AS margin
    FROM order_items JOIN orders USING (order_id) JOIN products USING (sku)
    WHERE status <> 'cancelled' AND order_date BETWEEN DATE '2026-07-01' AND DATE '2026-09-30'
    GROUP BY category
  ordered: false
  rows:
  - [Accessories, 0.6232925139285613]
  - [Apparel, 0.5476205808487347]
  - [Bags, 0.5586579599189372]
  - [Camping, 0.4742268041237113]
  - [Footwear, 0.4458404678778714]
- id: marketplace-orders
  question: How many orders came from the marketplace in February?
  split: held_out
  sql: |
    SELECT count(*) AS orders FROM orders
    WHERE status <> 'cancelled' AND channel = 'Marketplace'
    AND order_date BETWEEN DATE '2026-02-01' AND DATE '2026-02-28'
  ordered: false
  rows:
  - [10]
- id: never-sold
  question: Which products have never been ordered?
  split: dev
  sql: |
    SELECT product_name FROM products WHERE sku NOT IN (SELECT sku FROM order_items)
  ordered: false
  rows:
  - [Alpine Snow Gaiters]
- id: weekend-revenue
  question: What was net revenue on weekends last quarter?
  split: held_out
  sql: |
    SELECT sum(quantity * unit_price - discount) AS net_revenue
    FROM order_items JOIN orders USING (order_id) JOIN products USING (sku)
    WHERE status <> 'cancelled' AND order_date BETWEEN DATE '2026-07-01' AND DATE '2026-09-30'
    AND isodow(order_date) >= 6
  ordered: false
  rows:
  - [1520.4]
- id: ambiguous-metric
  question: What were returns last quarter?
  split: dev
  status: clarify
- id: vague-period
  question: How many orders have we had lately?
  split: held_out
  status: clarify
- id: forecast
  question: What will revenue be next month?
  split: dev
  status: declined
- id: missing-data
  question: How much did we spend on advertising in September?
  split: held_out
  status: declined
