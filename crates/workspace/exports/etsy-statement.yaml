about:
  - [This is Etsy's monthly statement., 这是 Etsy 的月结单。]
  - ["Sales are what buyers paid. Fees are Etsy's fees, with advertising and the tax on them.", 销售额是买家支付的金额。手续费是 Etsy 的各项费用，含广告费及其税款。]
  - ["A deposit's amount is only in its title, so deposits are in no figure.", 提现金额只写在标题里，因此不计入任何数字。]
names: [etsy]
recognise: ["${Type}", "${Title}", "${#Amount}", "${#Fees & Taxes}", "${#Net}"]
nouns: [transaction, 交易]
time: ${Date}
metrics:
  sales:
    sql: SUM(${#Amount})
    where: lower(${Type}) = 'sale'
  number_of_sales:
    sql: COUNT(*)
    where: lower(${Type}) = 'sale'
  average_order_value:
    formula: ${@sales} / ${@number_of_sales}
  refunds:
    sql: SUM(-${#Amount})
    where: lower(${Type}) = 'refund'
  fees:
    sql: SUM(-${#Net})
    where: lower(${Type}) IN ('fee', 'marketing', 'vat')
  tax:
    sql: SUM(-${#Net})
    where: lower(${Type}) = 'tax'
  net_earnings:
    sql: SUM(${#Net})
    where: lower(${Type}) <> 'deposit'
