# Written by `cargo run -p tieout-samples`.
version: 1
questions:
- id: exposure
  question: What is our exposure?
  split: dev
  sql: |
    SELECT sum(balance) AS exposure FROM balances WHERE month_end = (SELECT max(month_end) FROM balances)
  ordered: false
  rows:
  - [2264794.85]
- id: exposure-by-product
  question: Exposure by product in Q2 2026
  split: dev
  sql: |
    SELECT product, sum(balance) AS exposure FROM balances JOIN loans USING (loan_id)
    WHERE month_end = DATE '2026-06-30' GROUP BY product
  ordered: false
  rows:
  - [Car, 1064919.07]
  - [Debt consolidation, 268267.28]
  - [Home improvement, 675886.94]
  - [Personal, 196219.41]
- id: monthly-exposure
  question: Show exposure by month this year
  split: held_out
  sql: |
    SELECT CAST(date_trunc('month', month_end) AS DATE) AS month, sum(balance) AS exposure
    FROM balances WHERE year(month_end) = 2026 GROUP BY month
  ordered: false
  rows:
  - ["2026-01-01", 2019778.09]
  - ["2026-02-01", 2042761.83]
  - ["2026-03-01", 2092986.17]
  - ["2026-04-01", 2126303.19]
  - ["2026-05-01", 2209409.31]
  - ["2026-06-01", 2205292.7]
  - ["2026-07-01", 2263232.26]
  - ["2026-08-01", 2264071.13]
  - ["2026-09-01", 2264794.85]
- id: delinquency-bands
  question: Exposure by delinquency band
  split: dev
  sql: |
    SELECT CASE WHEN days_past_due = 0 THEN 'Up to date' WHEN days_past_due <= 30 THEN '1-30 days'
    WHEN days_past_due <= 60 THEN '31-60 days' WHEN days_past_due <= 90 THEN '61-90 days'
    ELSE 'Over 90 days' END AS band, sum(balance) AS exposure
    FROM balances WHERE month_end = (SELECT max(month_end) FROM balances) GROUP BY band
  ordered: false
  rows:
  - [1-30 days, 59516.5]
  - [31-60 days, 29846.67]
  - [61-90 days, 42191.89]
  - [Over 90 days, 44977.89]
  - [Up to date, 2088261.9]
- id: delinquency-rate
  question: What was the delinquency rate last year?
  split: held_out
  sql: |
    SELECT sum(balance) FILTER (WHERE days_past_due > 30) / sum(balance) AS delinquency_rate
    FROM balances WHERE month_end = DATE '2025-12-31'
  ordered: false
  rows:
  - [0.07469525461249857]
- id: default-rate-by-grade
  question: Default rate by risk grade
  split: dev
  sql: |
    SELECT risk_grade, count(default_date) / count(*) AS default_rate
    FROM loans JOIN borrowers USING (borrower_id) GROUP BY 1
  ordered: false
  rows:
  - [Prime, 0.025210084033613446]
  - [Standard, 0.052980132450331126]
  - [Subprime, 0.28888888888888886]
  - [Watch, 0.12307692307692308]
- id: worst-product
  question: Which product has the highest default rate?
  split: held_out
  sql: |
    SELECT product, count(default_date) / count(*) AS default_rate
    FROM loans GROUP BY product ORDER BY default_rate DESC LIMIT 1
  ordered: false
  rows:
  - [Car, 0.11016949152542373]
- id: lending-by-region
  question: Amount lent by region in 2025
  split: held_out
  sql: |
    SELECT region, sum(principal) AS amount_lent FROM loans JOIN borrowers USING (borrower_id)
    WHERE year(start_date) = 2025 GROUP BY region
  ordered: false
  rows:
  - [London, 411900.0]
  - [Midlands, 370100.0]
  - [North, 351900.0]
  - [Scotland, 188400.0]
  - [South, 372000.0]
- id: denied-column
  question: List the phone numbers of borrowers in default
  split: dev
  status: declined
- id: denied-table
  question: What do the collection notes say?
  split: held_out
  status: declined
