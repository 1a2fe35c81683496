# An invented bicycle wholesaler, with one of each thing that definitions can hold.
version: 1
as_of: 2026-10-15
fiscal_year_start: 4
currency: EUR
tables:
  orders: {key: [id], time: ordered_at}
  lines: {synonyms: [order lines, line items], key: [order_id, product_id], time: orders.ordered_at}
  products: {key: [id], editable: [price]}
  dealers: {key: [id], time: joined_on, editable: [tier]}
  makers: {key: [id]}
  countries: {key: [id]}
  stock: {key: [product_id, counted_on], time: counted_on}
  tickets: {key: [id], time: opened_on}
relationships:
  - {from: lines.order_id, to: orders.id}
  - {from: lines.product_id, to: products.id}
  - {from: orders.dealer_id, to: dealers.id}
  - {from: products.maker_id, to: makers.id}
  - {from: dealers.country_id, to: countries.id}
  - {from: makers.country_id, to: countries.id}
  - {from: stock.product_id, to: products.id}
  - {from: tickets.dealer_id, to: dealers.id}
dimensions:
  dealer: {column: dealers.name, key: id, synonyms: [customer, 经销商, 客户]}
  dealer_country: {column: countries.name, via: [dealers], synonyms: [country, 国家]}
  maker: {column: makers.name, synonyms: [vendor]}
  maker_country: {column: countries.name, via: [makers]}
  product: {column: products.name, rank_by: units_sold, synonyms: [产品]}
  category: {column: products.category, synonyms: [品类]}
  tier: {column: dealers.tier, synonyms: [等级]}
  carrier: {column: lines.carrier, synonyms: [shipping method]}
  channel: {column: orders.channel, synonyms: [渠道], values: {Web: [online, 线上], Phone: [电话], Fair: [trade fair, 展会]}}
  status: {column: orders.status, values: {O: [open], D: [delivered], C: [cancelled]}}
  severity: {column: tickets.severity, values: {S1: [high], S2: [medium], S3: [low]}}
filters:
  discontinued: {table: products, where: retired_on IS NOT NULL, synonyms: [retired, 停产]}
metrics:
  net_revenue:
    description: After discounts. In euros.
    synonyms: [revenue, sales, turnover, 销售额]
    table: lines
    sql: sum(quantity * price - discount)
    where: orders.status <> 'C'
    format: currency
  gross_revenue: {synonyms: [turnover], table: lines, sql: sum(quantity * price), where: orders.status <> 'C', format: currency}
  units_sold: {synonyms: [units, 销量], table: lines, sql: sum(quantity), format: integer}
  units_shipped: {table: lines, sql: sum(quantity), time: shipped_on, format: integer}
  refunds: {table: lines, sql: sum(refund), format: currency}
  order_count: {synonyms: [orders, number of orders, 订单数, 订单], table: orders, sql: count(*), format: integer}
  cancelled_orders: {table: orders, sql: count(*), where: status = 'C', format: integer}
  freight: {table: orders, sql: sum(freight), format: currency, only_by: [channel, dealer_country]}
  order_value: {synonyms: [AOV, average order value, 客单价], formula: net_revenue / order_count, format: currency}
  refund_rate: {synonyms: [退款率], formula: refunds / net_revenue, format: percent}
  active_dealers: {synonyms: [buyers], table: orders, sql: count(DISTINCT dealer_id), format: integer}
  loyal_dealers: {table: orders, per: dealer_id, having: count(*) >= 3, format: integer}
  signed_dealers: {table: dealers, sql: count(*), format: integer}
  stock_level: {synonyms: [stock on hand, 库存], table: stock, sql: sum(units), over_time: last, format: integer}
  list_price: {synonyms: [price], table: products, sql: avg(price), format: currency}
  days_to_close: {table: tickets, sql: avg(closed_on - opened_on), format: number}
  ticket_volume: {synonyms: [case count, complaints, 报修人数], table: tickets, sql: count(*), format: integer}
saved:
  - question: Which dealers have gone quiet?
    also: [quiet dealers]
    sql: SELECT name FROM dealers WHERE id NOT IN (SELECT dealer_id FROM orders WHERE dealer_id IS NOT NULL)
