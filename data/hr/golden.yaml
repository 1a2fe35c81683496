# Written by `cargo run -p tieout-samples`.
version: 1
questions:
- id: average-tenure
  question: 平均司龄是多少？
  split: dev
  sql: |
    SELECT avg((coalesce(离职日期, DATE '2026-10-15') - 入职日期) / 365.25) AS 平均司龄 FROM employees
  ordered: false
  rows:
  - [1.6455852156057496]
- id: headcount
  question: 每个部门有多少在职员工？
  split: dev
  sql: |
    SELECT 部门名称, count(*) AS 在职人数
    FROM employees JOIN departments USING (部门编号)
    WHERE 离职日期 IS NULL GROUP BY 部门名称
  ordered: false
  rows:
  - [人事部, 4]
  - [市场部, 5]
  - [研发部, 13]
  - [财务部, 5]
  - [销售部, 9]
- id: highest-level
  question: 哪个部门的平均职级最高？
  split: dev
  sql: |
    SELECT 部门名称, avg(职级) AS 平均职级
    FROM employees JOIN departments USING (部门编号)
    WHERE 离职日期 IS NULL GROUP BY 部门名称 ORDER BY 平均职级 DESC LIMIT 1
  ordered: false
  rows:
  - [研发部, 3.769230769230769]
- id: hires
  question: 从去年到今年，每年各部门的入职人数是多少？
  split: held_out
  sql: |
    SELECT CAST(date_trunc('year', 入职日期) AS DATE) AS 年份, 部门名称, count(*) AS 入职人数
    FROM employees JOIN departments USING (部门编号)
    WHERE 入职日期 >= DATE '2025-01-01' GROUP BY 年份, 部门名称
  ordered: false
  rows:
  - ["2025-01-01", 人事部, 1]
  - ["2025-01-01", 市场部, 2]
  - ["2025-01-01", 研发部, 6]
  - ["2025-01-01", 销售部, 4]
  - ["2026-01-01", 市场部, 1]
  - ["2026-01-01", 研发部, 2]
  - ["2026-01-01", 财务部, 2]
  - ["2026-01-01", 销售部, 3]
- id: salary-between
  question: 研发部从前年3月到去年5月的平均工资是多少？
  split: dev
  sql: |
    SELECT avg(工资) AS 平均工资
    FROM salaries JOIN employees USING (工号) JOIN departments USING (部门编号)
    WHERE 部门名称 = '研发部' AND 月份 BETWEEN DATE '2024-03-01' AND DATE '2025-05-31'
  ordered: false
  rows:
  - [22457.647058823528]
- id: which-paid-more
  question: 去年研发部和销售部的平均工资，哪个更高？
  split: held_out
  sql: |
    SELECT 部门名称, avg(工资) AS 平均工资
    FROM salaries JOIN employees USING (工号) JOIN departments USING (部门编号)
    WHERE 部门名称 IN ('研发部', '销售部') AND year(月份) = 2025 GROUP BY 部门名称
  ordered: false
  rows:
  - [研发部, 23083.51851851852]
  - [销售部, 13958.095238095239]
- id: salary-by-level
  question: 今年各职级的平均工资是多少？
  split: dev
  sql: |
    SELECT 职级, avg(工资) AS 平均工资
    FROM salaries JOIN employees USING (工号) JOIN departments USING (部门编号)
    WHERE year(月份) = 2026 GROUP BY 职级
  ordered: false
  rows:
  - [1, 10121.818181818182]
  - [2, 17263.91304347826]
  - [3, 15564.666666666666]
  - [4, 21600.0]
  - [5, 22595.0]
  - [6, 26296.666666666668]
  - [7, 37530.0]
- id: salary-by-tenure
  question: 上个月各司龄段的平均工资是多少？
  split: held_out
  sql: |
    SELECT CASE WHEN 司龄 < 1 THEN '1年以内' WHEN 司龄 < 2 THEN '1至2年' ELSE '2至3年' END AS 司龄段,
    avg(工资) AS 平均工资
    FROM salaries JOIN (SELECT 工号, (coalesce(离职日期, DATE '2026-10-15') - 入职日期) / 365.25 AS 司龄 FROM employees) AS tenures USING (工号)
    WHERE 月份 = (SELECT max(月份) FROM salaries) GROUP BY 司龄段
  ordered: false
  rows:
  - [1年以内, 14999.09090909091]
  - [1至2年, 20341.81818181818]
  - [2至3年, 19590.666666666668]
- id: largest-raises
  question: 今年涨薪金额最大的10名员工是谁？
  split: dev
  sql: |
    SELECT 姓名, january.工资 - december.工资 AS 涨薪金额
    FROM salaries AS january JOIN salaries AS december USING (工号) JOIN employees USING (工号)
    WHERE january.月份 = DATE '2026-01-01' AND december.月份 = DATE '2025-12-01'
    ORDER BY 涨薪金额 DESC LIMIT 10
  ordered: true
  rows:
  - [郭明轩, 3310]
  - [何一鸣, 2610]
  - [周佳宁, 2210]
  - [朱振华, 2050]
  - [孙天宇, 2020]
  - [黄晓雯, 1980]
  - [吴建平, 1860]
  - [黄子涵, 1690]
  - [陈建平, 1600]
  - [朱思远, 1340]
- id: unpaid-months
  question: 谁在哪个月在职却没有发工资？
  split: held_out
  sql: |
    SELECT 姓名, 月份
    FROM employees JOIN (SELECT DISTINCT 月份 FROM salaries) AS months
    ON 月份 >= date_trunc('month', 入职日期) AND 月份 <= coalesce(离职日期, 月份)
    WHERE NOT EXISTS (SELECT 1 FROM salaries WHERE salaries.工号 = employees.工号 AND salaries.月份 = months.月份)
  ordered: false
  rows:
  - [王明轩, "2026-04-01"]
- id: vague-period
  question: 最近的入职人数是多少？
  split: dev
  status: clarify
- id: forecast
  question: 预测明年的工资总额
  split: held_out
  status: declined
