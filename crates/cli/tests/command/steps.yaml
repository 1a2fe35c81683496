files:
  clients.csv: |
    id,name,region
    1,Ann,North
    2,Bob,South
    3,Cy,North
    4,Di,South
  orders.csv: |
    id,client_id,placed,channel,total,rush,sent
    1,1,2026-01-05 09:10:00,web,100,true,2026-01-07
    2,2,2026-01-06 14:00:00,shop,40,false,2026-01-07
    3,1,2026-02-02 09:30:00,web,60,false,2026-02-08
    4,3,2026-04-03 18:00:00,shop,200,true,
    5,1,2026-04-06 14:20:00,shop,20,false,2026-04-09
  items.csv: |
    order_id,qty,price
    1,2,30
    1,1,40
    2,4,10
    3,3,20
    4,1,200
    5,2,10
  stock.csv: |
    day,product,units
    2026-01-31,a,5
    2026-01-31,b,3
    2026-02-28,a,7
  semantic.yaml: |
    version: 1
    as_of: 2026-05-10
    tables:
      clients: {key: [id]}
      orders: {key: [id], time: placed}
      items: {time: orders.placed}
      stock: {time: day}
    relationships:
      - {from: orders.client_id, to: clients.id}
      - {from: items.order_id, to: orders.id}
    dimensions:
      client: {column: clients.name}
      region: {column: clients.region}
    metrics:
      sales: {table: orders, sql: sum(total)}
      on_hand: {table: stock, sql: sum(units), over_time: last}

cases:
  # Records.
  - plan:
      - from: orders
      - filter: {is: [{column: total}, at_least, {number: 40}]}
      - sort: [{by: {column: total}, descending: true}]
      - take: {count: 2}
      - select: [{column: id}, {column: clients.name}]
    rows: [[4, Cy], [1, Ann]]
  - plan:
      - from: orders
      - sort: [{by: {column: total}, descending: true}]
      - take: {count: 1, per: [{column: channel}]}
      - select: [{column: channel}, {column: id}]
    rows: [[shop, 4], [web, 1]]
  - plan:
      - from: clients
      - filter: {is: [{related: [clients, {count: orders}]}, exactly, {number: 0}]}
      - select: [{column: name}]
    rows: [[Di]]
  - plan:
      - filter: {any: [{empty: {column: orders.sent}}, {contains: [{dimension: client}, start, bo]}]}
      - aggregate: {by: [{dimension: client}]}
    rows: [[Bob], [Cy]]

  # Statistics of any column, each at its own table's grain.
  - plan:
      - aggregate:
          measures:
            - statistic: [median, {column: orders.total}]
            - statistic: [{percentile: 0.75}, {column: orders.total}]
            - statistic: [rate, {column: orders.rush}]
            - statistic: [sum, {multiply: [{column: items.qty}, {column: items.price}]}]
            - weighted_average: [{column: items.price}, {column: items.qty}]
            - statistic: [max, {elapsed: [days, {column: orders.sent}, today]}]
            - divide: [{where: [{metric: sales}, {column: orders.rush}]}, {metric: sales}]
    rows: [[60, 100, 0.4, 420, 32.308, 123, 0.714]]
  - plan:
      - filter: {is: [{column: items.price}, at_least, {number: 30}]}
      - aggregate: {measures: [{count: orders}]}
    rows: [[2]]
  - plan:
      - filter: {during: [{column: orders.sent}, January 2026]}
      - aggregate: {measures: [{metric: sales}]}
    rows: [[140]]
  - plan: [{aggregate: {measures: [{statistic: [sum, {column: stock.units}]}]}}]
    rows: [[7]]

  # Groups.
  - plan: [{aggregate: {by: [{part: [weekday, time]}], measures: [{metric: sales}]}}]
    rows: [[Monday, 180], [Tuesday, 40], [Friday, 200]]
  - plan: [{aggregate: {by: [{part: [hour, time]}], measures: [{count: orders}]}}]
    rows: [[9, 2], [14, 2], [18, 1]]
  - plan: [{aggregate: {by: [{bands: [{column: orders.total}, [50, 150]]}], measures: [{count: orders}]}}]
    rows: [["<50", 2], ["50–149", 2], ["150+", 1]]
  - plan: [{aggregate: {by: [{bins: [{column: orders.total}, 100]}], measures: [{count: orders}]}}]
    rows: [[0, 3], [100, 1], [200, 1]]
  - plan:
      - aggregate: {by: [{dimension: region}, {column: orders.channel}], measures: [{metric: sales}]}
      - share: {within: [{dimension: region}]}
      - sort: [{by: {metric: sales}, descending: true}]
      - take: {count: 1, per: [{dimension: region}]}
    rows: [[North, shop, 220, 0.579], [South, shop, 40, 1]]

  # Windows over rows.
  - plan:
      - from: orders
      - filter: {is: [{column: total}, above, {window: {kind: {whole: average}, of: {column: total}, per: [{column: channel}]}}]}
      - aggregate: {measures: [{metric: sales}, {count: orders}]}
    rows: [[300, 2]]
  - plan:
      - from: orders
      - derive: [{named: [first, {window: {kind: {whole: min}, of: time, per: [{column: client_id}]}}]}]
      - filter: {during: [time, April 2026]}
      - aggregate:
          by: [{bucket: {of: {field: first}, grain: month}}, {elapsed: [months, {field: first}, time]}]
          measures: [{statistic: [count_distinct, {column: client_id}]}]
    rows: [["2026-01-01", 3, 1], ["2026-04-01", 0, 1]]

  # Windows over groups. March has no rows, and still counts as a month.
  - plan:
      - aggregate: {by: [{named: [month, {bucket: {of: time, grain: month}}]}], measures: [{metric: sales}]}
      - derive:
          - window: {kind: {running: sum}, of: {metric: sales}, order: [{by: {field: month}}]}
          - window: {kind: {moving: [average, 3]}, of: {metric: sales}, order: [{by: {field: month}}]}
          - window: {kind: {previous: 1}, of: {metric: sales}, order: [{by: {field: month}}]}
    rows: [["2026-01-01", 140, 140, 140, null], ["2026-02-01", 60, 200, 100, 140], ["2026-04-01", 220, 420, 93.333, null]]
  - plan:
      - aggregate: {by: [{dimension: client}], measures: [{metric: sales}]}
      - filter: {is: [{metric: sales}, above, {window: {kind: {whole: average}, of: {metric: sales}}}]}
      - select: [{dimension: client}]
    rows: [[Cy], [Ann]]

  # An aggregate of an aggregate.
  - plan:
      - aggregate: {by: [{column: orders.client_id}], measures: [{count: orders}, {metric: sales}]}
      - aggregate:
          measures:
            - count_groups
            - statistic: [rate, {is: [{count: orders}, above, {number: 1}]}]
            - statistic: [average, {metric: sales}]
    rows: [[3, 0.333, 140]]
  - plan:
      - filter: {during: [{column: orders.sent}, February 2026]}
      - aggregate: {measures: [{statistic: [sum, {column: orders.total}]}]}
      - compare: previous_period
    rows: [[60, 140, -80, -0.571]]

  # What would count twice, add levels over dates or go unheeded.
  - plan: [{aggregate: {by: [{column: items.price}], measures: [{statistic: [sum, {column: orders.total}]}]}}]
    refused: counting twice
  - plan: [{aggregate: {measures: [{statistic: [sum, {add: [{column: items.price}, {column: orders.total}]}]}]}}]
    refused: cannot be summed
  - plan:
      - aggregate: {by: [{bucket: {of: time, grain: month}}], measures: [{metric: on_hand}]}
      - aggregate: {measures: [{statistic: [sum, {metric: on_hand}]}]}
    refused: cannot be summed
  - plan:
      - aggregate: {by: [{column: items.price}], measures: [{count: orders}]}
      - aggregate: {measures: [{statistic: [sum, {count: orders}]}]}
    refused: cannot be summed
  - plan: [{from: orders}, {sort: [{by: {column: total}}]}, {aggregate: {measures: [{metric: sales}]}}]
    refused: out of order
  - plan: [{from: orders}, {compare: previous_year}]
    refused: out of order
  - plan: [{filter: {column: orders.total}}, {aggregate: {measures: [{metric: sales}]}}]
    refused: not true or false
  - plan: [{aggregate: {by: [{part: [hour, {column: orders.sent}]}], measures: [{metric: sales}]}}]
    refused: no time of day
