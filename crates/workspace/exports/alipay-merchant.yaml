about:
  - [This is an Alipay merchant's bill., 这是支付宝的商户账单。]
  - ["Sales are what you received for trades, before refunds and fees.", 销售额是交易的商家实收，未扣退款和服务费。]
names: [alipay, 支付宝]
recognise: ["${支付宝交易号}", "${业务类型}", "${#商家实收|订单金额}"]
nouns: [交易, 笔, transaction]
time: ${完成时间|创建时间}
let:
  is_refund: ["${业务类型} LIKE '%退款%'"]
metrics:
  sales:
    sql: SUM(${#商家实收|订单金额})
    where: NOT ${@is_refund}
  number_of_orders:
    sql: COUNT(*)
    where: NOT ${@is_refund}
  average_order_value:
    formula: ${@sales} / ${@number_of_orders}
  refunds:
    sql: SUM(abs(${#商家实收|订单金额}))
    where: ${@is_refund}
  fees:
    sql: abs(SUM(${#服务费}))
  net_earnings:
    formula: ${@sales} - ${@refunds} - ${@fees}
dimensions:
  product: ${商品名称}
