//! The company's golden questions.

use chrono::{Datelike, NaiveDate};
use serde_json::json;

use super::records::{Company, Employee};
use crate::calendar::{AS_OF, date};
use crate::golden::Split::{Dev, HeldOut};
use crate::golden::{Question, Rows, by, find, mean, only, per, top};

const STAFF: &str = "FROM employees JOIN departments USING (部门编号)";
const PAYROLL: &str = "FROM salaries JOIN employees USING (工号) JOIN departments USING (部门编号)";
const TENURE: &str = "(coalesce(离职日期, DATE '2026-10-15') - 入职日期) / 365.25";

#[derive(Clone, Copy)]
struct Person<'a> {
    employee: &'a Employee,
    department: &'static str,
}

#[derive(Clone, Copy)]
struct Payment<'a> {
    to: Person<'a>,
    month: NaiveDate,
    pay: u32,
}

pub fn questions(company: &Company) -> Vec<Question> {
    let (people, payments) = people_and_payments(company);
    let active = only(&people, |person| person.employee.left.is_none());
    let paid = |first, last| only(&payments, |payment| (first..=last).contains(&payment.month));
    let in_departments =
        |payments: &[_], names: &[&str]| only(payments, |it: &Payment| names.contains(&it.to.department));
    vec![
        Dev.ask("average-tenure", "平均司龄是多少？")
            .figure(&format!("SELECT avg({TENURE}) AS 平均司龄 FROM employees"), mean(&people, tenure)),
        Dev.ask("headcount", "每个部门有多少在职员工？").rows(
            &format!("SELECT 部门名称, count(*) AS 在职人数\n{STAFF}\nWHERE 离职日期 IS NULL GROUP BY 部门名称"),
            by(&active, |person| person.department, <[_]>::len),
        ),
        Dev.ask("highest-level", "哪个部门的平均职级最高？").rows(
            &format!(
                "SELECT 部门名称, avg(职级) AS 平均职级
                {STAFF}
                WHERE 离职日期 IS NULL GROUP BY 部门名称 ORDER BY 平均职级 DESC LIMIT 1"
            ),
            top(1, by(&active, |person| person.department, |people| mean(people, |it| it.employee.level.into()))),
        ),
        HeldOut.ask("hires", "从去年到今年，每年各部门的入职人数是多少？").rows(
            &format!(
                "SELECT CAST(date_trunc('year', 入职日期) AS DATE) AS 年份, 部门名称, count(*) AS 入职人数
                {STAFF}
                WHERE 入职日期 >= DATE '2025-01-01' GROUP BY 年份, 部门名称"
            ),
            hires(&people),
        ),
        Dev.ask("salary-between", "研发部从前年3月到去年5月的平均工资是多少？").figure(
            &format!(
                "SELECT avg(工资) AS 平均工资
                {PAYROLL}
                WHERE 部门名称 = '研发部' AND 月份 BETWEEN DATE '2024-03-01' AND DATE '2025-05-31'"
            ),
            average_pay(&in_departments(&paid(date(2024, 3, 1), date(2025, 5, 31)), &["研发部"])),
        ),
        HeldOut.ask("which-paid-more", "去年研发部和销售部的平均工资，哪个更高？").rows(
            &format!(
                "SELECT 部门名称, avg(工资) AS 平均工资
                {PAYROLL}
                WHERE 部门名称 IN ('研发部', '销售部') AND year(月份) = 2025 GROUP BY 部门名称"
            ),
            by(
                &in_departments(&paid(date(2025, 1, 1), date(2025, 12, 31)), &["研发部", "销售部"]),
                |payment| payment.to.department,
                average_pay,
            ),
        ),
        Dev.ask("salary-by-level", "今年各职级的平均工资是多少？").rows(
            &format!("SELECT 职级, avg(工资) AS 平均工资\n{PAYROLL}\nWHERE year(月份) = 2026 GROUP BY 职级"),
            by(&paid(date(2026, 1, 1), AS_OF), |payment| payment.to.employee.level, average_pay),
        ),
        HeldOut.ask("salary-by-tenure", "上个月各司龄段的平均工资是多少？").rows(
            &format!(
                "SELECT CASE WHEN 司龄 < 1 THEN '1年以内' WHEN 司龄 < 2 THEN '1至2年' ELSE '2至3年' END AS 司龄段,
                avg(工资) AS 平均工资
                FROM salaries JOIN (SELECT 工号, {TENURE} AS 司龄 FROM employees) AS tenures USING (工号)
                WHERE 月份 = (SELECT max(月份) FROM salaries) GROUP BY 司龄段"
            ),
            by(
                &paid(date(2026, 9, 1), date(2026, 9, 30)),
                |payment| ["1年以内", "1至2年", "2至3年"][tenure(&payment.to) as usize],
                average_pay,
            ),
        ),
        Dev.ask("largest-raises", "今年涨薪金额最大的10名员工是谁？").ordered_rows(
            "SELECT 姓名, january.工资 - december.工资 AS 涨薪金额
            FROM salaries AS january JOIN salaries AS december USING (工号) JOIN employees USING (工号)
            WHERE january.月份 = DATE '2026-01-01' AND december.月份 = DATE '2025-12-01'
            ORDER BY 涨薪金额 DESC LIMIT 10",
            top(10, raises(&paid(date(2025, 12, 1), date(2026, 1, 1)))),
        ),
        HeldOut.ask("unpaid-months", "谁在哪个月在职却没有发工资？").rows(
            "SELECT 姓名, 月份
            FROM employees JOIN (SELECT DISTINCT 月份 FROM salaries) AS months
            ON 月份 >= date_trunc('month', 入职日期) AND 月份 <= coalesce(离职日期, 月份)
            WHERE NOT EXISTS (SELECT 1 FROM salaries WHERE salaries.工号 = employees.工号 AND salaries.月份 = months.月份)",
            unpaid_months(company),
        ),
        Dev.ask("vague-period", "最近的入职人数是多少？").clarify(),
        HeldOut.ask("forecast", "预测明年的工资总额").declined(),
    ]
}

fn people_and_payments(company: &Company) -> (Vec<Person<'_>>, Vec<Payment<'_>>) {
    let people = company.employees.iter().map(|employee| Person {
        employee,
        department: find(&company.departments, |department| department.id == employee.department_id).name,
    });
    let people: Vec<_> = people.collect();
    let payments = company.salaries.iter().map(|salary| Payment {
        to: *find(&people, |person| person.employee.id == salary.employee_id),
        month: salary.month,
        pay: salary.pay,
    });
    let payments = payments.collect();
    (people, payments)
}

fn tenure(Person { employee, .. }: &Person) -> f64 {
    (employee.left.unwrap_or(AS_OF) - employee.hired).num_days() as f64 / 365.25
}

fn average_pay(payments: &[Payment]) -> f64 {
    mean(payments, |payment| payment.pay.into())
}

fn hires(people: &[Person]) -> Rows {
    let recent = only(people, |person| person.employee.hired.year() >= 2025);
    let counts = per(&recent, |person| (date(person.employee.hired.year(), 1, 1), person.department), <[_]>::len);
    counts.into_iter().map(|((year, department), count)| vec![json!(year), json!(department), json!(count)]).collect()
}

/// For those who were paid in both of two months.
fn raises(payments: &[Payment]) -> Rows {
    let raise = |payments: &[Payment]| payments.get(1).map(|later| later.pay - payments[0].pay);
    let raises = per(payments, |payment| &payment.to.employee.name, raise);
    raises.into_iter().filter_map(|(name, raise)| Some(vec![json!(name), json!(raise?)])).collect()
}

fn unpaid_months(company: &Company) -> Rows {
    let mut rows = Rows::new();
    for employee in &company.employees {
        let was_paid = |month| company.salaries.iter().any(|it| it.employee_id == employee.id && it.month == month);
        let unpaid = employee.months_employed().filter(|&month| !was_paid(month));
        rows.extend(unpaid.map(|month| vec![json!(employee.name), json!(month)]));
    }
    rows
}
