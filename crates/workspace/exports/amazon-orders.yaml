about:
  - ["This is Amazon's report of all orders, with a row for each item.", 这是亚马逊的全部订单报告，每件商品一行。]
  - ["Sales are item prices, each of which is for its whole line, before promotions. Cancelled orders are left out.", 销售额是商品价格（已是整行的金额），未扣促销。已取消的订单不计入。]
  - ["It has no fees or refunds.", 其中没有费用和退款。]
names: [amazon]
recognise: ["${amazon-order-id}", "${purchase-date}", "${#item-price}"]
nouns: [item, line, 明细]
time: ${purchase-date}
ids:
  order: ${amazon-order-id}
amounts: ["${#item-price}", "${#shipping-price}", "${#gift-wrap-price}"]
leave_out:
  cancelled:
    where: lower(${item-status|=''}) = 'cancelled' OR lower(${order-status|=''}) = 'cancelled'
    unless_by: ["${order-status}", "${item-status}"]
    synonyms: [已取消]
metrics:
  sales:
    synonyms: [product sales]
    description: item prices, before promotions
    sql: SUM(${#item-price})
  number_of_orders:
    sql: COUNT(DISTINCT ${amazon-order-id})
  average_order_value:
    formula: ${@sales} / ${@number_of_orders}
  units_sold:
    sql: SUM(${#quantity|quantity-purchased})
  discounts:
    sql: SUM(abs(${#item-promotion-discount}))
  tax:
    sql: SUM(${#item-tax})
  shipping:
    sql: SUM(${#shipping-price})
dimensions:
  product: ${product-name|sku}
  state: ${ship-state}
  country: ${ship-country}
  city: ${ship-city}
