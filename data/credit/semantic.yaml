version: 1
as_of: 2026-10-15
currency: GBP
notes: |
  A loan is in default once it is more than 90 days past due. The default rate of a period is that of the loans made in it.
  Balances are snapshots: take the last month end of a period, and never add them over dates.

# collection_notes is not listed, so it is denied. So are the columns of borrowers that `allow` leaves out.
tables:
  borrowers:
    key: [borrower_id]
    allow: [borrower_id, region, employment, risk_grade]
  loans:
    description: One row per loan ever made.
    key: [loan_id]
    time: start_date
    columns:
      interest_rate: Yearly, as a fraction
      default_date: Empty unless the loan has defaulted
  balances:
    description: One row per open loan at each month end. Repaid and written-off loans drop out.
    key: [loan_id, month_end]
    time: month_end

relationships:
  - {from: loans.borrower_id, to: borrowers.borrower_id}
  - {from: balances.loan_id, to: loans.loan_id}

dimensions:
  risk_grade:
    column: borrowers.risk_grade
    synonyms: [grade, rating]
    values: {Prime: [], Standard: [], Watch: [], Subprime: []}
  product:
    column: loans.product
    synonyms: [loan type]
    values: {Car: [auto], Debt consolidation: [], Home improvement: [], Personal: []}
  delinquency_band:
    table: balances
    sql: >-
      CASE WHEN days_past_due = 0 THEN 'Up to date' WHEN days_past_due <= 30 THEN '1-30 days'
      WHEN days_past_due <= 60 THEN '31-60 days' WHEN days_past_due <= 90 THEN '61-90 days'
      ELSE 'Over 90 days' END
    synonyms: [band, arrears band, bucket]
  region: {column: borrowers.region}
  employment: {column: borrowers.employment, synonyms: [employment status]}

filters:
  past_due:
    description: At least a day behind.
    table: balances
    where: days_past_due > 0
    synonyms: [overdue, in arrears]

metrics:
  exposure:
    description: Principal still owed at the last month end.
    synonyms: [outstanding balance, balance, loan book]
    table: balances
    sql: sum(balance)
    over_time: last
    format: currency
    min: 0
  delinquent_exposure:
    description: More than 30 days past due at the last month end.
    table: balances
    sql: sum(balance)
    where: days_past_due > 30
    over_time: last
    format: currency
  delinquency_rate:
    description: The share of exposure that is more than 30 days past due.
    synonyms: [arrears rate]
    formula: delinquent_exposure / exposure
    format: percent
    min: 0
    max: 1
  open_loans:
    description: At the last month end.
    synonyms: [active loans]
    table: balances
    sql: count(*)
    over_time: last
    format: integer
  loans_made: {synonyms: [loans, number of loans, new loans], table: loans, sql: count(*), format: integer}
  amount_lent: {synonyms: [lending, originations], table: loans, sql: sum(principal), format: currency}
  average_loan: {synonyms: [average loan size], formula: amount_lent / loans_made, format: currency}
  average_interest_rate:
    description: Weighted by the amount lent.
    synonyms: [interest rate]
    table: loans
    sql: sum(principal * interest_rate) / sum(principal)
    format: percent
  defaulted_loans:
    description: Counted in the period in which they were made.
    table: loans
    sql: count(*)
    where: default_date IS NOT NULL
    format: integer
  default_rate:
    description: The share of loans made that have since defaulted.
    formula: defaulted_loans / loans_made
    format: percent
    min: 0
    max: 1
  borrower_count: {synonyms: [borrowers, number of borrowers], table: borrowers, sql: count(*), format: integer}

suggested:
  - What is our exposure?
  - Default rate by risk grade
  - Exposure by delinquency band
  - Monthly exposure in the last 12 months
  - Delinquency rate by product last quarter
  - Amount lent by quarter and product in 2025
