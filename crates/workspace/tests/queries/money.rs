//! Figures with fixed decimals are exact. The expected ones are worked out in whole cents, and then written out.

use fastrand::Rng;
use tieout_types::Value;
use tieout_workspace::Session;

use crate::{query, session};

fn written(units: i64, places: u32) -> String {
    let (sign, one) = (if units < 0 { "-" } else { "" }, 10_i64.pow(places));
    format!("{sign}{}.{:02$}", units.abs() / one, units.abs() % one, places as usize)
}

fn exactly(units: i64, places: u32) -> Value {
    Value::Number(written(units, places).parse().unwrap())
}

fn values(session: &mut Session, sql: &str) -> Vec<Value> {
    query(session, sql, None).unwrap().rows.rows.concat()
}

#[test]
fn sums_products_and_differences_are_those_of_whole_cents() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..12 {
        let largest = 10_i64.pow(rng.u32(2..9));
        let rows = rng.usize(2..900);
        let line = |_| [rng.i64(1..10), rng.i64(-largest..largest), rng.i64(0..100)];
        let lines: Vec<[i64; 3]> = (0..rows).map(line).collect();
        let row = |(id, &[units, price, off]): (usize, &[i64; 3])| {
            let off = if off == 0 && id > 0 { String::new() } else { written(off, 2) };
            format!("{id},{units},{},{off}\n", written(price, 2))
        };
        let file = format!("id,units,price,off\n{}", lines.iter().enumerate().map(row).collect::<String>());
        let mut session = session(None, [("t.csv", file.as_str())]);
        let sum = |of: fn(&[i64; 3]) -> i64, places| exactly(lines.iter().map(of).sum(), places);
        let cases = [
            ("sum(price)", sum(|line| line[1], 2)),
            ("sum(units * price)", sum(|line| line[0] * line[1], 2)),
            ("sum(units * price * (1 - coalesce(off, 0)))", sum(|line| line[0] * line[1] * (100 - line[2]), 4)),
            ("sum(price) - sum(off)", sum(|line| line[1] - line[2], 2)),
            ("sum(CASE WHEN units > 4 THEN price ELSE -price END)", sum(|l| if l[0] > 4 { l[1] } else { -l[1] }, 2)),
            ("sum(price * units / 100)", sum(|line| line[0] * line[1], 4)),
        ];
        for (sql, expected) in cases {
            assert_eq!(values(&mut session, &format!("SELECT {sql} FROM t")), [expected], "{sql}");
        }
        let amounts = lines.iter().map(|line| exactly(line[0] * line[1] - line[2], 2));
        let sql = "SELECT units * price - coalesce(off, 0) FROM t ORDER BY id";
        assert_eq!(values(&mut session, sql), amounts.collect::<Vec<_>>());
        let regrouped = "SELECT sum(part) FROM (SELECT sum(price) AS part FROM t GROUP BY units)";
        assert_eq!(values(&mut session, regrouped), [sum(|line| line[1], 2)]);
        let running = (1..=lines.len()).map(|rows| exactly(lines[..rows].iter().map(|line| line[1]).sum(), 2));
        let sql = "SELECT sum(price) OVER (ORDER BY id) FROM t ORDER BY id";
        assert_eq!(values(&mut session, sql), running.collect::<Vec<_>>());
    }
}

#[test]
fn a_group_on_a_threshold_is_kept_and_ties_with_its_equal() {
    let mut session = session(None, [("t.csv", "client,fee\nAnn,64.10\nAnn,0.10\nAnn,35.80\nBo,100.00\nCy,99.99\n")]);
    let sql = "SELECT rank() OVER (ORDER BY sum(fee)) FROM t GROUP BY client HAVING sum(fee) >= 100";
    assert_eq!(values(&mut session, sql), [Value::Integer(1), Value::Integer(1)]);
    let middle = values(&mut session, "SELECT median(fee), avg(fee) FROM t WHERE fee < 64");
    assert_eq!(middle, [exactly(1795, 2), exactly(1795, 2)]);
}

#[test]
fn other_numbers_keep_what_a_plain_sum_loses() {
    let mut session = session(None, []);
    let sql = "SELECT sum(x), fsum(x), kahan_sum(x) FROM (VALUES (1e20), (1.0), (-1e20)) t(x)";
    assert_eq!(values(&mut session, sql), vec![Value::Number(1.0); 3]);
}
