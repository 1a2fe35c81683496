version: 1
as_of: 2026-10-15
notes: Revenue means net revenue. Always leave out orders whose source is sandbox.
tables:
  orders: {key: [id], time: placed_at}
  lines:
    description: One row per product in an order. flag is X for a damaged line.
    synonyms: [order lines]
    key: [order_id, sku]
    time: orders.placed_at
  customers: {key: [id]}
  makers: {key: [id]}
  countries: {key: [code]}
  products: {key: [sku]}
  stock: {key: [sku, counted_on], time: counted_on}
  credit: {key: [customer_id, month_end], time: month_end}
relationships:
  - {from: credit.customer_id, to: customers.id}
  - {from: lines.order_id, to: orders.id}
  - {from: lines.sku, to: products.sku}
  - {from: orders.customer_id, to: customers.id}
  - {from: customers.country_code, to: countries.code}
  - {from: products.maker_id, to: makers.id}
  - {from: makers.country_code, to: countries.code}
  - {from: stock.sku, to: products.sku}
dimensions:
  channel: {column: orders.channel, synonyms: [渠道], values: {web: [online, 线上], store: [门店], phone: []}}
  status: {column: orders.status, values: {D: [delivered], O: [open], C: [cancelled]}}
  customer: {column: customers.name, key: customers.id, synonyms: [客户]}
  customer_country: {column: countries.name, via: [customers], synonyms: [country, 国家]}
  maker_country: {column: countries.name, via: [makers]}
  product: {column: products.name, synonyms: [产品]}
  category: {column: products.category, synonyms: [品类]}
  price_band: {table: products, sql: "CASE WHEN list_price < 50 THEN 'Budget' ELSE 'Premium' END"}
filters:
  rush: {table: orders, where: "shipping = 'express'", synonyms: [rushed]}
  behind: {table: credit, where: days_behind > 0, synonyms: [in arrears]}
metrics:
  credit_owed: {table: credit, sql: sum(owed), over_time: last}
  net_revenue:
    description: After discounts.
    synonyms: [revenue, sales, takings, 净收入, 销售额]
    table: lines
    sql: sum(quantity * price * (1 - discount))
    where: orders.status <> 'C'
    format: currency
  gross_revenue: {synonyms: [takings], table: lines, sql: sum(quantity * price), where: "orders.status <> 'C'"}
  units_sold: {synonyms: [units, 销量], table: lines, sql: sum(quantity)}
  units_shipped: {table: lines, sql: sum(quantity), time: shipped_on}
  postage: {table: orders, sql: sum(postage)}
  order_count: {synonyms: [orders, number of orders, 订单数], table: orders, sql: count(*)}
  cancellations: {table: orders, sql: count(*), where: "status = 'C'"}
  buyers: {table: orders, sql: count(DISTINCT customer_id)}
  accounts: {table: customers, sql: count(*)}
  repeat_buyers: {table: orders, per: customer_id, having: count(*) >= 2}
  repeat_rate: {formula: repeat_buyers / buyers, format: percent}
  basket_size: {formula: units_sold / order_count}
  discount_rate: {formula: (gross_revenue - net_revenue) / gross_revenue, format: percent}
  inventory: {table: stock, sql: sum(on_hand), over_time: last, only_by: [product, category]}
