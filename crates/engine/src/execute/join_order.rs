//! Treats nested filters and inner joins as one set of relations and conditions. Each relation is filtered on its own,
//! and then the pair that promises the fewest rows is joined, until one frame is left.

use std::collections::BTreeSet;

use tieout_sql::plan::JoinKind;
use tieout_sql::{ColumnId, Expr, Plan};

use super::conditions::{self, Link};
use super::subquery::Domain;
use super::{Executor, Frame};
use crate::failure::Result;

impl Executor<'_> {
    /// The rows of a plan that meet the conditions.
    pub(super) fn filtered(&self, plan: &Plan, outer: Vec<Expr>, domain: Option<&Domain>) -> Result<Frame> {
        let (mut relations, mut conditions) = (Vec::new(), Vec::new());
        flatten(plan, &mut relations, &mut conditions);
        conditions.extend(outer);
        let alone = relations.len() == 1 && domain.is_none();
        let mut frames = Vec::new();
        for relation in relations {
            let domain = domain.filter(|domain| domain.is_used_by(relation));
            let own = if alone { std::mem::take(&mut conditions) } else { take_own(&mut conditions, relation, domain) };
            frames.push(self.operator(relation, own, domain)?);
        }
        if let Some(domain) = domain.filter(|domain| !frames.iter().any(|frame| frame.has(domain.id))) {
            let rows = domain.frame.clone();
            let own = take_ready(&mut conditions, &rows);
            frames.insert(0, self.filter(rows, own)?);
        }
        while let Some((left, right)) = best_pair(&frames, &conditions, domain) {
            let (right, left_frame) = (frames.remove(right), frames.remove(left));
            let columns_of_both = left_frame.clone().beside(right.clone());
            let on = take_ready(&mut conditions, &columns_of_both);
            frames.insert(left, self.join(left_frame, right, JoinKind::Inner, on, domain.map(|domain| domain.id))?);
        }
        self.filter(frames.remove(0), conditions)
    }
}

fn flatten<'a>(plan: &'a Plan, relations: &mut Vec<&'a Plan>, conditions: &mut Vec<Expr>) {
    match plan {
        Plan::Filter { input, condition } => {
            flatten(input, relations, conditions);
            conditions.extend(conditions::split(condition));
        }
        Plan::Join { left, right, kind: JoinKind::Inner, on } if !is_lateral(left, right) => {
            flatten(left, relations, conditions);
            flatten(right, relations, conditions);
            conditions.extend(on.iter().flat_map(conditions::split));
        }
        relation => relations.push(relation),
    }
}

pub fn is_lateral(left: &Plan, right: &Plan) -> bool {
    let outer = right.outer_columns();
    !outer.is_empty() && left.columns().iter().any(|id| outer.contains(id))
}

/// Takes out the conditions on one relation alone, and adds what the others imply for it.
pub fn take_own(conditions: &mut Vec<Expr>, relation: &Plan, domain: Option<&Domain>) -> Vec<Expr> {
    let columns: BTreeSet<ColumnId> = relation.columns().into_iter().collect();
    let has = |id: &ColumnId| columns.contains(id) || domain.is_some_and(|domain| domain.frame.has(*id));
    let is_own = |condition: &mut Expr| !is_correlated(condition) && condition.free_columns().iter().all(has);
    let mut own: Vec<Expr> = conditions.extract_if(.., is_own).collect();
    own.extend(conditions.iter().filter_map(|condition| conditions::implied(condition, has)));
    own
}

fn take_ready(conditions: &mut Vec<Expr>, frame: &Frame) -> Vec<Expr> {
    conditions
        .extract_if(.., |condition| !is_correlated(condition) && frame.has_all(&condition.free_columns()))
        .collect()
}

/// Such a condition costs more the more rows ask it, so it waits until the joins have left as few as they will.
fn is_correlated(condition: &Expr) -> bool {
    condition.descendants().into_iter().filter_map(Expr::subquery).any(|plan| !plan.outer_columns().is_empty())
}

/// The positions of the two frames to join next, the lower first. Pairs with a key go before any cross product.
fn best_pair(frames: &[Frame], conditions: &[Expr], domain: Option<&Domain>) -> Option<(usize, usize)> {
    let pairs = (0..frames.len()).flat_map(|right| (0..right).map(move |left| (left, right)));
    pairs.min_by_key(|&(left, right)| {
        let (left, right) = (&frames[left], &frames[right]);
        let links = conditions.iter().filter_map(|condition| Link::between(condition, left, right));
        let keys = links.filter(Link::is_key).map(|link| distinct_keys(&link, left, right));
        let shared_domain = domain.filter(|domain| left.has(domain.id) && right.has(domain.id));
        let distinct = keys.chain(shared_domain.map(|domain| domain.frame.height())).max();
        let product = left.height() as u64 * right.height() as u64;
        (distinct.is_none(), product / distinct.unwrap_or(1).max(1) as u64)
    })
}

/// How many values a key takes before any filter: one in so many pairs of rows is expected to match.
fn distinct_keys(link: &Link, left: &Frame, right: &Frame) -> usize {
    let at_most = |expr: &Expr, frame: &Frame| {
        let slot = expr.uncast().as_column().and_then(|id| frame.slot(id).ok());
        slot.map_or(frame.height(), |slot| slot.source.distinct_at_most())
    };
    at_most(link.left, left).min(at_most(link.right, right))
}
