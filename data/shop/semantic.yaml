version: 1
as_of: 2026-10-15
currency: USD
notes: |
  Revenue means net revenue: after discounts, on the day of the order, whether or not the goods came back.
  Cancelled orders count only where the question asks about cancellations.

tables:
  orders:
    description: One row per order.
    key: [order_id]
    time: order_date
  order_items:
    description: One row per product in an order.
    synonyms: [order lines, line items]
    key: [order_id, sku]
    time: orders.order_date
    columns:
      discount: Dollars off the whole line
      returned_quantity: Units of this line that came back
  products:
    description: The catalogue, with today's stock. No history.
    key: [sku]
    columns:
      cost: What one unit costs us
      reorder_level: Stock at or below this is low
  customers:
    description: Everyone with an account, whether or not they have ordered.
    key: [customer_id]
    time: signup_date

relationships:
  - {from: order_items.order_id, to: orders.order_id}
  - {from: order_items.sku, to: products.sku}
  - {from: orders.customer_id, to: customers.customer_id}

dimensions:
  channel:
    column: orders.channel
    synonyms: [sales channel]
    values: {Website: [web, site], Marketplace: [], Instagram: [social]}
  category:
    column: products.category
    synonyms: [product category]
    values: {Accessories: [], Apparel: [clothing, clothes], Bags: [], Camping: [], Footwear: []}
  product: {column: products.product_name, synonyms: [item], rank_by: net_revenue}
  SKU: {column: products.sku, rank_by: net_revenue}
  region:
    column: customers.region
    values: {Midwest: [], Northeast: [], South: [], West: []}
  customer: {column: customers.customer_name, key: customers.customer_id, synonyms: [buyer], rank_by: net_revenue}
  discount_code: {column: orders.discount_code, synonyms: [coupon, promo code]}
  status:
    column: orders.status
    synonyms: [order status]
    values: {delivered: [], shipped: [], cancelled: []}

filters:
  low_stock:
    description: Stock is at or below the reorder level.
    table: products
    where: stock <= reorder_level
    synonyms: [low on stock, running low, about to run out]

metrics:
  net_revenue:
    description: After discounts, without cancelled orders.
    synonyms: [revenue, sales, net sales]
    table: order_items
    sql: sum(quantity * unit_price - discount)
    where: orders.status <> 'cancelled'
    format: currency
    min: 0
  gross_revenue:
    description: Before discounts, without cancelled orders.
    synonyms: [gross sales]
    table: order_items
    sql: sum(quantity * unit_price)
    where: orders.status <> 'cancelled'
    format: currency
    min: 0
  order_count:
    description: Without cancelled orders.
    synonyms: [orders, number of orders]
    table: orders
    sql: count(*)
    where: status <> 'cancelled'
    format: integer
  average_order_value:
    description: Net revenue per order.
    synonyms: [AOV]
    formula: net_revenue / order_count
    format: currency
  units_sold:
    description: Without cancelled orders.
    synonyms: [units, quantity sold]
    table: order_items
    sql: sum(quantity)
    where: orders.status <> 'cancelled'
    format: integer
  discounts:
    synonyms: [discount amount]
    formula: gross_revenue - net_revenue
    format: currency
  discount_rate: {formula: discounts / gross_revenue, format: percent, min: 0, max: 1}
  cost_of_goods:
    description: At today's unit cost, without cancelled orders.
    synonyms: [COGS, cost of goods sold]
    table: order_items
    sql: sum(quantity * products.cost)
    where: orders.status <> 'cancelled'
    format: currency
  gross_profit:
    description: Net revenue less the cost of goods.
    synonyms: [profit]
    formula: net_revenue - cost_of_goods
    format: currency
  margin:
    description: Gross profit as a share of net revenue.
    synonyms: [gross margin, profit margin]
    formula: gross_profit / net_revenue
    format: percent
    max: 1
  units_returned:
    synonyms: [returns, returned units]
    table: order_items
    sql: sum(returned_quantity)
    format: integer
  refunds:
    description: What was paid for the units that came back.
    synonyms: [returns, returned revenue]
    table: order_items
    sql: sum(returned_quantity * (unit_price - discount / quantity))
    format: currency
  return_rate:
    description: Units returned as a share of units sold.
    formula: units_returned / units_sold
    format: percent
    min: 0
    max: 1
  orders_placed:
    description: Cancelled orders included.
    table: orders
    sql: count(*)
    format: integer
  cancelled_orders:
    synonyms: [cancellations]
    table: orders
    sql: count(*)
    where: status = 'cancelled'
    format: integer
  cancellation_rate: {formula: cancelled_orders / orders_placed, format: percent, min: 0, max: 1}
  active_customers:
    description: With an order that was not cancelled.
    synonyms: [paying customers]
    table: orders
    sql: count(DISTINCT customer_id)
    where: status <> 'cancelled'
    format: integer
  repeat_customers:
    description: With two or more orders in the period, cancelled ones aside.
    synonyms: [returning customers]
    table: orders
    per: customer_id
    having: count(*) >= 2
    where: status <> 'cancelled'
    format: integer
  repeat_customer_rate:
    description: The share of active customers who ordered twice or more.
    synonyms: [repeat rate, repeat purchase rate]
    formula: repeat_customers / active_customers
    format: percent
    min: 0
    max: 1
  signups:
    synonyms: [new accounts, registered customers]
    table: customers
    sql: count(*)
    format: integer
  units_in_stock:
    synonyms: [stock, stock on hand, inventory]
    table: products
    sql: sum(stock)
    format: integer
  stock_value:
    description: At cost.
    synonyms: [inventory value]
    table: products
    sql: sum(stock * cost)
    format: currency

saved:
  - question: Which products are about to run out?
    also: ["What should we reorder?", low stock with recent sales]
    sql: |
      WITH recent AS (
        SELECT sku, sum(quantity) AS units
        FROM order_items JOIN orders USING (order_id)
        WHERE status <> 'cancelled' AND order_date > CURRENT_DATE - 90 AND order_date <= CURRENT_DATE
        GROUP BY sku
      )
      SELECT product_name, stock, reorder_level, coalesce(units, 0) AS sold_in_90_days
      FROM products LEFT JOIN recent USING (sku)
      WHERE stock <= reorder_level
      ORDER BY stock
  - question: Which products have never sold?
    sql: |
      SELECT product_name, category, stock
      FROM products
      WHERE NOT EXISTS (SELECT 1 FROM order_items WHERE order_items.sku = products.sku)

suggested:
  - What was net revenue last quarter?
  - Top 5 SKUs in the last 90 days?
  - Which products are about to run out?
  - What's our repeat-customer rate?
  - Monthly net revenue this year
  - Why did revenue drop in March compared with February?
  - Return rate by category
  - Net revenue by quarter and channel in the last 4 quarters
