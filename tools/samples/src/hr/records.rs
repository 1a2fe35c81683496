//! The company's rows. Everyone gets a raise of their own each January, and one month's pay was never entered.

use chrono::{Datelike, Days, NaiveDate};
use fastrand::Rng;
use serde::Serialize;

use crate::calendar::{AS_OF, date, is_weekend, month_start, months_from};
use crate::random::{chance, day_between, names};

const SEED: u64 = 1;
const FOUNDED: NaiveDate = date(2023, 11, 1);
const LAST_HIRE: NaiveDate = date(2026, 9, 15);
const UNPAID_MONTH: NaiveDate = date(2026, 4, 1);

const FAMILY_NAMES: &str = "王 李 张 刘 陈 杨 黄 赵 周 吴 徐 孙 朱 胡 郭 何 林 罗 郑 梁";
const GIVEN_NAMES: &str =
    "子涵 雨桐 浩然 思远 嘉怡 俊杰 晓雯 文博 若琳 志强 雅静 明轩 海燕 天宇 佳宁 建平 梦洁 一鸣 婉清 振华";

/// Name, people ever hired, their lowest and highest level, and the monthly pay at level 1.
const DEPARTMENTS: [(&str, usize, u32, u32, u32); 5] = [
    ("研发部", 14, 2, 7, 12_000),
    ("销售部", 10, 1, 6, 8_500),
    ("市场部", 6, 1, 5, 8_000),
    ("财务部", 5, 2, 6, 7_500),
    ("人事部", 5, 1, 5, 7_000),
];

pub struct Company {
    pub departments: Vec<Department>,
    pub employees: Vec<Employee>,
    pub salaries: Vec<Salary>,
}

#[derive(Serialize)]
pub struct Department {
    #[serde(rename = "部门编号")]
    pub id: String,
    #[serde(rename = "部门名称")]
    pub name: &'static str,
}

#[derive(Serialize)]
pub struct Employee {
    #[serde(rename = "工号")]
    pub id: String,
    #[serde(rename = "姓名")]
    pub name: String,
    #[serde(rename = "部门编号")]
    pub department_id: String,
    #[serde(rename = "职级")]
    pub level: u32,
    #[serde(rename = "入职日期")]
    pub hired: NaiveDate,
    #[serde(rename = "离职日期")]
    pub left: Option<NaiveDate>,
    #[serde(skip)]
    starting_pay: u32,
}

#[derive(Serialize)]
pub struct Salary {
    #[serde(rename = "工号")]
    pub employee_id: String,
    #[serde(rename = "月份")]
    pub month: NaiveDate,
    #[serde(rename = "工资")]
    pub pay: u32,
}

impl Employee {
    /// The first day of each finished month in which they worked.
    pub fn months_employed(&self) -> impl Iterator<Item = NaiveDate> {
        months_from(self.hired).take_while(|&month| month < month_start(AS_OF) && month <= self.left.unwrap_or(AS_OF))
    }
}

pub fn generate() -> Company {
    let rng = &mut Rng::with_seed(SEED);
    let departments = DEPARTMENTS.iter().enumerate();
    let departments: Vec<_> =
        departments.map(|(index, &(name, ..))| Department { id: format!("D{}", index + 1), name }).collect();
    let employees = employees(rng, &departments);
    let mut salaries: Vec<_> = employees.iter().flat_map(|employee| salaries(rng, employee)).collect();
    salaries.sort_by_key(|salary| salary.month);
    let in_unpaid_month = salaries.iter().enumerate().filter(|(_, salary)| salary.month == UNPAID_MONTH);
    let forgotten = rng.choice(in_unpaid_month.map(|(index, _)| index).collect::<Vec<_>>());
    salaries.remove(forgotten.expect("people were paid that month"));
    Company { departments, employees, salaries }
}

fn employees(rng: &mut Rng, departments: &[Department]) -> Vec<Employee> {
    let total = DEPARTMENTS.iter().map(|department| department.1).sum();
    let mut names = names(rng, total, FAMILY_NAMES, "", GIVEN_NAMES);
    let mut employees = Vec::new();
    for (department, (_, size, lowest, highest, base_pay)) in departments.iter().zip(DEPARTMENTS) {
        for position in 0..size {
            let is_head = position == 0;
            let hired = if is_head { FOUNDED } else { working_day(rng, FOUNDED, LAST_HIRE) };
            let level = if is_head { highest } else { rng.u32(lowest..highest) };
            let settled = hired + Days::new(200);
            let leaves = !is_head && settled < LAST_HIRE && chance(rng, 20);
            employees.push(Employee {
                id: String::new(),
                name: names.pop().expect("there is a name for everyone"),
                department_id: department.id.clone(),
                level,
                hired,
                left: leaves.then(|| working_day(rng, settled, AS_OF)),
                starting_pay: base_pay * (100 + 28 * (level - 1) + rng.u32(..15)) / 10_000 * 100,
            });
        }
    }
    employees.sort_by_key(|employee| employee.hired);
    for (number, employee) in (1..).zip(&mut employees) {
        employee.id = format!("E{number:03}");
    }
    employees
}

fn working_day(rng: &mut Rng, first: NaiveDate, last: NaiveDate) -> NaiveDate {
    std::iter::repeat_with(|| day_between(rng, first, last)).find(|&day| !is_weekend(day)).expect("draws never end")
}

fn salaries(rng: &mut Rng, employee: &Employee) -> Vec<Salary> {
    let mut pay = employee.starting_pay;
    let salary = |month: NaiveDate| {
        if month.month() == 1 && month > employee.hired {
            pay += pay * rng.u32(20..140) / 10_000 * 10;
        }
        Salary { employee_id: employee.id.clone(), month, pay }
    };
    employee.months_employed().map(salary).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_one_month_of_pay_is_missing() {
        let company = generate();
        let owed: usize = company.employees.iter().map(|employee| employee.months_employed().count()).sum();
        assert_eq!(owed - company.salaries.len(), 1);
    }
}
