version: 1
as_of: 2026-10-15
currency: EUR
model_sql: false
notes: |
  Revenue is without VAT, at the price charged on the day of the order.
  A route serves several clients and no product in particular, so kilometres and visits belong to a sales rep alone.

tables:
  orders:
    description: One row per order.
    key: [order_id]
    time: order_date
  order_lines:
    description: One row per product in an order.
    key: [order_id, product_id]
    time: orders.order_date
  products:
    description: The price list.
    key: [product_id]
    columns: {price: Today's list price of one unit}
    editable: [price]
  clients: {key: [client_id]}
  reps: {key: [rep_id]}
  routes:
    description: One row per day that a sales rep spent on the road.
    key: [route_date, rep_id]
    time: route_date

relationships:
  - {from: order_lines.order_id, to: orders.order_id}
  - {from: order_lines.product_id, to: products.product_id}
  - {from: orders.client_id, to: clients.client_id}
  - {from: orders.rep_id, to: reps.rep_id}
  - {from: routes.rep_id, to: reps.rep_id}

dimensions:
  product: {column: products.product_name, rank_by: revenue}
  category: {column: products.category, synonyms: [product category, range]}
  client: {column: clients.client_name, synonyms: [customer, account], rank_by: revenue}
  sales_rep: {column: reps.rep_name, synonyms: [rep, salesperson], rank_by: revenue}
  region:
    column: clients.region
    synonyms: [province]
    values: {Córdoba: [], Granada: [], Málaga: [], Sevilla: [Seville]}
  channel:
    column: orders.channel
    values: {In person: [face to face], Online: [web], Phone: [telephone]}
  client_type:
    column: clients.client_type
    synonyms: [customer type, type of client]
    values: {Caterer: [], Delicatessen: [deli], Grocery: [grocer], Hospitality: [horeca]}

metrics:
  revenue:
    description: Without VAT.
    synonyms: [sales, turnover]
    table: order_lines
    sql: sum(quantity * unit_price)
    format: currency
    min: 0
  units: {synonyms: [units sold, quantity], table: order_lines, sql: sum(quantity), format: integer}
  order_count: {synonyms: [orders, number of orders], table: orders, sql: count(*), format: integer}
  average_order_value: {synonyms: [AOV], formula: revenue / order_count, format: currency}
  active_clients:
    description: With an order in the period.
    table: orders
    sql: count(DISTINCT client_id)
    format: integer
  list_price:
    description: Today's price of one unit, averaged where a group has several products.
    synonyms: [price]
    table: products
    sql: avg(price)
    format: currency
  kilometres:
    synonyms: [kilometers, km, distance]
    table: routes
    sql: sum(distance_km)
    format: integer
    only_by: [sales_rep]
  visits:
    synonyms: [client visits]
    table: routes
    sql: sum(clients_visited)
    format: integer
    only_by: [sales_rep]
  euros_per_kilometre:
    description: Revenue from all channels over kilometres driven.
    synonyms: [revenue per kilometre, revenue per km, euros per km]
    formula: revenue / kilometres
    format: currency
    only_by: [sales_rep]
  euros_per_visit:
    description: Revenue from all channels over visits made.
    synonyms: [revenue per visit]
    formula: revenue / visits
    format: currency
    only_by: [sales_rep]

suggested:
  - Revenue by region last quarter
  - Euros per kilometre by sales rep this year
  - Top 5 clients by revenue this year
  - Monthly revenue in the last 12 months
  - Revenue by channel last quarter compared with a year earlier
  - Share of revenue by category
  - List price by product
