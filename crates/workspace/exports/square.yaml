# Both the items and the transactions report.
about:
  - [This is a Square report of items or transactions., 这是 Square 的商品或交易报表。]
  - ["Sales are net sales: gross sales less discounts and refunds, without tax or tips. Gross sales are not reduced by refunds.", 销售额即净销售额：销售总额减去优惠和退款，不含税和小费。销售总额不扣退款。]
  - ["The report of items has no fees or tips. In Australia, Square's gross sales include GST.", 商品报表没有手续费和小费。在澳大利亚，Square 的销售总额含 GST。]
names: [square]
recognise: ["${#Gross Sales}", "${#Net Sales}", "${Transaction ID}", "${Event Type|Payment ID|Device Name}"]
nouns: [line, 明细]
time: ${Date}
ids:
  transaction: ${Transaction ID}
  customer: ${Customer ID|Customer Name}
let:
  is_refund: ["lower(${Event Type}) = 'refund'", "${#Gross Sales} < 0"]
  is_sale: ["lower(${Event Type}) <> 'refund'", "${#Gross Sales} >= 0"]
leave_out:
  voided:
    where: lower(${Transaction Status}) IN ('voided', 'canceled', 'cancelled', 'failed')
    unless_by: ["${Transaction Status}"]
    synonyms: [已作废]
metrics:
  sales:
    description: gross sales less discounts and refunds, without tax
    sql: SUM(${#Net Sales})
  gross_sales:
    description: before discounts and refunds, without tax
    sql: SUM(${#Gross Sales})
    where: ${@is_sale}
  number_of_transactions:
    sql: COUNT(DISTINCT ${Transaction ID})
    where: ${@is_sale}
  average_order_value:
    description: net sales before refunds, for each sale
    sql: SUM(${#Net Sales}) / COUNT(DISTINCT ${Transaction ID})
    where: ${@is_sale}
  units_sold:
    sql: SUM(${#Qty})
  refunds:
    sql: SUM(-${#Net Sales})
    where: ${@is_refund}
  number_of_refunds:
    sql: COUNT(DISTINCT ${Transaction ID})
    where: ${@is_refund}
  refund_rate:
    description: refunds for each sale, by count
    formula: ${@number_of_refunds} / ${@number_of_transactions}
  discounts:
    sql: SUM(-${#Discounts})
    where: ${@is_sale}
  tax:
    sql: SUM(${#Tax})
  tips:
    sql: SUM(${#Tip})
  fees:
    sql: SUM(-${#Fees})
  net_earnings:
    description: all that was collected, less fees
    sql: SUM(${#Net Total})
  number_of_customers:
    sql: COUNT(DISTINCT ${Customer ID|Customer Name})
    where: ${@is_sale}
  repeat_customers:
    per: ${Customer ID|Customer Name}
    having: COUNT(DISTINCT ${Transaction ID}) > 1
    where: ${@is_sale}
  repeat_rate:
    formula: ${@repeat_customers} / ${@number_of_customers}
dimensions:
  product: ${Item}
  category: ${Category}
  customer: ${Customer Name|Customer ID}
