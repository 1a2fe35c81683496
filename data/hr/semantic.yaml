version: 1
as_of: 2026-10-15
currency: CNY
notes: |
  离职日期为空的员工是在职员工。司龄按入职到今天的天数除以 365.25 计算，已离职的算到离职当天。
  入职和离职的当月都发整月工资，本月工资尚未发放。每年 1 月调薪，涨薪金额是 1 月工资减去上年 12 月工资。

tables:
  departments:
    description: 每个部门一行。
    key: [部门编号]
  employees:
    description: 每名员工一行，含已离职的。
    synonyms: [花名册]
    key: [工号]
    columns:
      职级: 1 至 7，数字越大级别越高
      离职日期: 在职员工为空
  salaries:
    description: 每名员工每月一行。
    synonyms: [工资表]
    key: [工号, 月份]
    time: 月份
    columns:
      月份: 当月的第一天
      工资: 税前月薪，单位为元

relationships:
  - {from: employees.部门编号, to: departments.部门编号}
  - {from: salaries.工号, to: employees.工号}

dimensions:
  部门:
    column: departments.部门名称
    synonyms: [department]
    values: {研发部: [研发, R&D], 销售部: [销售], 市场部: [市场], 财务部: [财务], 人事部: [人事, 人力资源部]}
  职级: {column: employees.职级, synonyms: [级别, level]}
  员工: {column: employees.姓名, key: employees.工号, synonyms: [姓名, employee]}
  司龄段:
    table: employees
    sql: >-
      CASE floor((coalesce(离职日期, CURRENT_DATE) - 入职日期) / 365.25)
      WHEN 0 THEN '1年以内' WHEN 1 THEN '1至2年' WHEN 2 THEN '2至3年' ELSE '3年以上' END
    synonyms: [工龄段, tenure band]

filters:
  在职: {table: employees, where: 离职日期 IS NULL, synonyms: [未离职]}
  已离职: {table: employees, where: 离职日期 IS NOT NULL}

metrics:
  在职人数:
    description: 今天仍在职的员工。
    synonyms: [在职员工, 在职员工数, 员工人数, 人数, headcount]
    table: employees
    sql: count(*)
    where: 离职日期 IS NULL
    format: integer
  入职人数:
    synonyms: [新员工, 招聘人数, hires]
    table: employees
    sql: count(*)
    time: 入职日期
    format: integer
  离职人数:
    synonyms: [leavers]
    table: employees
    sql: count(*)
    where: 离职日期 IS NOT NULL
    time: 离职日期
    format: integer
  平均司龄:
    description: 单位为年，已离职的算到离职当天。
    synonyms: [平均工龄, 平均在职年限, average tenure]
    table: employees
    sql: avg((coalesce(离职日期, CURRENT_DATE) - 入职日期) / 365.25)
    format: number
    min: 0
  平均职级:
    description: 只算在职员工。
    synonyms: [平均级别, average level]
    table: employees
    sql: avg(职级)
    where: 离职日期 IS NULL
    format: number
    min: 1
    max: 7
  平均工资:
    description: 每人每月，税前。
    synonyms: [平均薪资, 平均月薪, 人均工资, average salary]
    table: salaries
    sql: avg(工资)
    format: currency
    min: 0
  工资总额:
    description: 税前。
    synonyms: [总工资, 薪资总额, 人力成本, payroll]
    table: salaries
    sql: sum(工资)
    format: currency
    min: 0
  最高工资: {synonyms: [最高月薪, highest salary], table: salaries, sql: max(工资), format: currency}

saved:
  - question: 今年涨薪金额最大的10名员工是谁？
    also: [涨薪最多的员工]
    sql: |
      SELECT 姓名, january.工资 - december.工资 AS 涨薪金额
      FROM salaries AS january
      JOIN salaries AS december ON december.工号 = january.工号
      JOIN employees ON employees.工号 = january.工号
      WHERE january.月份 = date_trunc('year', CURRENT_DATE)
        AND december.月份 = date_trunc('year', CURRENT_DATE) - INTERVAL 1 MONTH
      ORDER BY 涨薪金额 DESC
      LIMIT 10
  - question: 谁在哪个月在职却没有发工资？
    also: [有没有漏发工资？]
    sql: |
      WITH months AS (SELECT DISTINCT 月份 FROM salaries)
      SELECT 姓名, 月份
      FROM employees
      JOIN months ON 月份 >= date_trunc('month', 入职日期) AND 月份 <= coalesce(离职日期, 月份)
      WHERE NOT EXISTS (SELECT 1 FROM salaries WHERE salaries.工号 = employees.工号 AND salaries.月份 = months.月份)
      ORDER BY 月份, 姓名

suggested:
  - 每个部门有多少在职员工？
  - 哪个部门的平均职级最高？
  - 今年各职级的平均工资是多少？
  - 今年每月的工资总额
  - 上个月各司龄段的平均工资是多少？
  - 今年涨薪金额最大的10名员工是谁？
  - 谁在哪个月在职却没有发工资？
