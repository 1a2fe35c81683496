about:
  - [This is a WeChat Pay merchant's trade bill., 这是微信支付的商户交易账单。]
  - ["Sales are the amounts due for successful orders, before refunds and fees.", 销售额是成功订单的应结金额，未扣退款和手续费。]
names: [wechat, 微信]
recognise: ["${微信订单号}", "${交易状态}", "${#应结订单金额|订单金额|总金额}", "${#手续费}"]
nouns: [交易, 笔, transaction]
time: ${交易时间}
metrics:
  sales:
    sql: SUM(${#应结订单金额|订单金额|总金额})
    where: upper(${交易状态}) = 'SUCCESS'
  number_of_orders:
    sql: COUNT(*)
    where: upper(${交易状态}) = 'SUCCESS'
  average_order_value:
    formula: ${@sales} / ${@number_of_orders}
  refunds:
    sql: SUM(${#退款金额})
  fees:
    sql: SUM(${#手续费})
  net_earnings:
    formula: ${@sales} - ${@refunds|=0} - ${@fees}
  number_of_customers:
    sql: COUNT(DISTINCT ${用户标识})
    where: upper(${交易状态}) = 'SUCCESS'
  repeat_customers:
    per: ${用户标识}
    having: COUNT(*) > 1
    where: upper(${交易状态}) = 'SUCCESS'
  repeat_rate:
    formula: ${@repeat_customers} / ${@number_of_customers}
dimensions:
  product: ${商品名称}
