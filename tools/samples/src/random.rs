//! Draws that several generators share.

use std::collections::BTreeSet;

use chrono::{Days, NaiveDate};
use fastrand::Rng;

const GIVEN_NAMES: &str = "Aisha Alex Amara Ben Carla Chloe Daniel Dev Elena Emma Felix Grace Hana Ian Isla Jack Jonas \
    Kate Leo Lucia Marcus Maya Mei Nadia Noah Olivia Omar Priya Rosa Ruth Sam Sofia Theo Tom Yusuf Zoe";
const FAMILY_NAMES: &str = "Abbott Alvarez Bennett Brooks Chen Dalton Ellis Fischer Foster Gupta Hale Hughes Ito \
    Jensen Kaur Keller Lam Lowe Marsh Meyer Novak Okafor Olsen Park Quinn Reyes Rossi Shaw Silva Tran Walsh Young";

pub fn weighted<'a, T>(rng: &mut Rng, choices: &'a [T], weight: impl Fn(&T) -> u32) -> &'a T {
    let mut draw = rng.u32(..choices.iter().map(&weight).sum::<u32>());
    for choice in choices {
        match draw.checked_sub(weight(choice)) {
            Some(rest) => draw = rest,
            None => return choice,
        }
    }
    unreachable!("the draw is below the total weight")
}

/// One of the values, each given with its weight.
pub fn one_of<T: Copy>(rng: &mut Rng, choices: &[(T, u32)]) -> T {
    weighted(rng, choices, |choice| choice.1).0
}

pub fn chance(rng: &mut Rng, percent: u32) -> bool {
    rng.u32(..100) < percent
}

pub fn day_between(rng: &mut Rng, first: NaiveDate, last: NaiveDate) -> NaiveDate {
    first + Days::new(rng.u64(..=(last - first).num_days().unsigned_abs()))
}

/// Distinct names, each a word of `firsts` joined to a word of `seconds`.
pub fn names(rng: &mut Rng, count: usize, firsts: &str, joint: &str, seconds: &str) -> Vec<String> {
    let parts = [firsts, seconds].map(|words| words.split(' ').collect::<Vec<_>>());
    let mut seen = BTreeSet::new();
    std::iter::repeat_with(|| parts.each_ref().map(|words| words[rng.usize(..words.len())]).join(joint))
        .filter(|name| seen.insert(name.clone()))
        .take(count)
        .collect()
}

pub fn english_names(rng: &mut Rng, count: usize) -> Vec<String> {
    names(rng, count, GIVEN_NAMES, " ", FAMILY_NAMES)
}
