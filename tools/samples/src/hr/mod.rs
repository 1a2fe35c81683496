//! The staff and payroll of a young company, in Chinese.

mod golden;
mod records;

use crate::{File, Sample};

pub fn sample() -> Sample {
    let company = records::generate();
    let files = vec![
        File::csv("departments", &company.departments),
        File::csv("employees", &company.employees),
        File::csv("salaries", &company.salaries),
        crate::golden::file(golden::questions(&company)),
    ];
    Sample { name: "hr", files }
}
