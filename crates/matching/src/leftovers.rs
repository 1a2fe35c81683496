//! What can be said about the rows that found no partner. Nothing here makes a match.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use tieout_types::Failure;

use crate::matcher::Matcher;
use crate::{MatchRules, MatchedRows, NearMiss, NearMissKind, RowGroup, Side, Sides, columns};

const SAME_AMOUNT_DAYS: i32 = 45;
const CLOSE_AMOUNT_DAYS: i32 = 7;
/// Within so few days, amounts a twentieth apart may be one payment less a fee.
const FEE_DAYS: i32 = 2;
/// Among more rows than this, a close amount is chance.
const MOST_NEIGHBOURS: usize = 200;

/// The open rows that the other table ends too early for, going by how long nearly all matches took.
pub fn too_recent(matcher: &Matcher) -> RowGroup {
    let last_day = |side: Side, rows: &[usize]| rows.iter().filter_map(|&row| matcher.days[side][row]).max();
    let first_day = |side: Side, rows: &[usize]| rows.iter().filter_map(|&row| matcher.days[side][row]).min();
    Sides::each(|side| {
        let other = side.other();
        if matcher.open_rows(side).next().is_none() {
            return Vec::new();
        }
        let wait = |rows: &MatchedRows| Some(last_day(other, &rows[other])? - first_day(side, &rows[side])?);
        let mut waits: Vec<i32> = matcher.matches.iter().filter_map(|found| wait(&found.rows)).collect();
        waits.sort_unstable();
        let Some((wait, end)) = waits.get(waits.len() * 19 / 20).zip(matcher.days[other].iter().flatten().max()) else {
            return Vec::new();
        };
        matcher.open_rows(side).filter(|&row| matcher.days[side][row].is_some_and(|day| day + wait > *end)).collect()
    })
}

/// Open rows with just one open row on the other side that nearly fits.
pub fn near_misses(matcher: &Matcher) -> Vec<NearMiss> {
    let (amounts, days) = (&matcher.amounts, &matcher.days);
    let mut by_size = HashMap::<i64, RowGroup>::default();
    for side in Side::BOTH {
        for row in matcher.open_rows(side).filter(|&row| amounts[side][row] != 0) {
            by_size.entry(amounts[side][row].abs()).or_default()[side].push(row);
        }
    }
    let mut dated: Vec<(i32, usize)> =
        matcher.open_rows(Side::Right).filter_map(|row| Some((days.right[row]?, row))).collect();
    dated.sort_unstable();
    let same_size = |left: usize| {
        let rows = by_size.get(&amounts.left[left].abs())?;
        let ([_], &[right]) = (rows.left.as_slice(), rows.right.as_slice()) else { return None };
        let is_near =
            days.left[left].zip(days.right[right]).is_none_or(|(one, other)| (one - other).abs() <= SAME_AMOUNT_DAYS);
        let kind = if amounts.left[left] == amounts.right[right] {
            NearMissKind::SameAmount
        } else {
            NearMissKind::OppositeSign
        };
        is_near.then_some(NearMiss { rows: Sides::new(left, right), kind })
    };
    let close = |left: usize| {
        let day = days.left[left]?;
        let from = |day: i32| dated.partition_point(|&(own, _)| own < day);
        let near = Some(&dated[from(day - CLOSE_AMOUNT_DAYS)..from(day + CLOSE_AMOUNT_DAYS + 1)]);
        let near = near.filter(|near| near.len() <= MOST_NEIGHBOURS)?;
        let mut close = near.iter().filter(|&&(own, right)| {
            let (one, other) = (amounts.left[left], amounts.right[right]);
            is_close(one, other)
                || one != other && (own - day).abs() <= FEE_DAYS && (one - other).abs() <= one.abs() / 20
        });
        let (&(_, right), None) = (close.next()?, close.next()) else { return None };
        Some(NearMiss { rows: Sides::new(left, right), kind: NearMissKind::CloseAmount })
    };
    let found = matcher.open_rows(Side::Left).filter_map(|left| same_size(left).or_else(|| close(left)));
    found.filter(|near| !matcher.keeps_apart(&[near.rows.left], &[near.rows.right])).collect()
}

/// Within one in a hundred, or with two neighbouring digits swapped.
fn is_close(one: i64, other: i64) -> bool {
    let gap = (one - other).abs();
    let is_swapped = || {
        let (mut digits, wanted) = (one.to_string().into_bytes(), other.to_string().into_bytes());
        let first = digits.iter().zip(&wanted).position(|(own, wanted)| own != wanted);
        first.filter(|at| at + 1 < digits.len()).is_some_and(|at| {
            digits.swap(at, at + 1);
            digits == wanted
        })
    };
    gap != 0 && (gap <= one.abs() / 100 || (gap % 9 == 0 && is_swapped()))
}

/// Rows with the same amount, references and name, a day apart at most, of which the other side has fewer.
pub fn duplicates(matcher: &Matcher, rules: &MatchRules, side: Side) -> Result<Vec<Vec<usize>>, Failure> {
    let names = rules.steps.iter().flat_map(|rule| rule.columns(side));
    let columns = names.map(|name| columns::named(matcher.tables[side], name)).collect::<Result<Vec<_>, _>>()?;
    let crowded = matcher.ambiguous.iter().filter(|rows| rows[side].len() > rows[side.other()].len());
    let mut is_spare = matcher.is_open[side].clone();
    crowded.flat_map(|rows| &rows[side]).for_each(|&row| is_spare[row] = true);
    let (amounts, days) = (&matcher.amounts[side], &matcher.days[side]);
    let likeness = |row: usize| {
        let mut hasher = FixedState::default().build_hasher();
        hasher.write_i64(amounts[row]);
        columns.iter().for_each(|column| column.text(row).hash(&mut hasher));
        hasher.finish()
    };
    let spare = (0..amounts.len()).filter(|&row| is_spare[row] && (amounts[row] != 0 || rules.amounts.is_none()));
    let (wanted_amounts, wanted): (HashSet<i64>, HashSet<u64>) = spare.map(|row| (amounts[row], likeness(row))).unzip();
    let rows = (0..amounts.len())
        .filter(|&row| wanted_amounts.contains(&amounts[row]))
        .map(|row| (likeness(row), days[row], row));
    let mut rows: Vec<_> = rows.filter(|(likeness, ..)| wanted.contains(likeness)).collect();
    rows.sort_unstable_by_key(|&(likeness, day, _)| (likeness, day));
    let alike =
        rows.chunk_by(|one, next| one.0 == next.0 && one.1.zip(next.1).is_none_or(|(day, next)| next - day <= 1));
    // A long run is a price that many pay.
    let alike = alike.filter(|own| (2..=4).contains(&own.len()) && own.iter().any(|own| is_spare[own.2]));
    let mut groups: Vec<Vec<usize>> = alike.map(|own| own.iter().map(|own| own.2).collect()).collect();
    groups.iter_mut().for_each(|rows| rows.sort_unstable());
    groups.sort_unstable();
    Ok(groups)
}
