//! The way from one table to another along the declared relationships.

use tieout_types::definitions::Relationship;
use tieout_types::names::{split_column, unquote};
use tieout_types::{Definitions, message, same_name};

use super::Model;
use crate::error::{PlanErrorKind, Result};

const MAX_STEPS: usize = 8;
/// Bounds the search where nearly every table is related to every other.
const MAX_ROUTES_TRIED: usize = 20_000;

pub struct ForeignKey {
    pub name: Option<String>,
    pub child: String,
    pub parent: String,
    pub child_columns: Vec<String>,
    pub parent_columns: Vec<String>,
    /// It is a declared one, turned round.
    is_reversed: bool,
}

impl ForeignKey {
    /// Where a child's own key is what points at the parent, each has one of the other, so either leads to the other.
    pub fn all(definitions: &Definitions) -> Vec<Self> {
        let declared = || definitions.relationships.iter().filter_map(Self::of);
        let is_one_to_one = |link: &Self| {
            let key =
                definitions.table(&link.child).iter().flat_map(|it| &it.key).map(|it| unquote(it)).collect::<Vec<_>>();
            link.name.is_none() && key == link.child_columns
        };
        let reversed = declared().filter(is_one_to_one).map(|link| Self {
            name: None,
            child: link.parent,
            parent: link.child,
            child_columns: link.parent_columns,
            parent_columns: link.child_columns,
            is_reversed: true,
        });
        declared().chain(reversed).collect()
    }

    pub fn of(relationship: &Relationship) -> Option<Self> {
        let table = |side: &[String]| split_column(side.first()?).0;
        let columns = |side: &[String]| side.iter().map(|column| split_column(column).1).collect();
        Some(Self {
            name: relationship.name.as_deref().map(unquote),
            child: table(&relationship.from)?,
            parent: table(&relationship.to)?,
            child_columns: columns(&relationship.from),
            parent_columns: columns(&relationship.to),
            is_reversed: false,
        })
    }

    fn is_named(&self, name: &str) -> bool {
        self.name.as_ref().is_some_and(|own| same_name(own, name))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hop {
    link: usize,
    /// From parent to child, which repeats the parent's rows.
    pub down: bool,
}

/// Any steps down come first. Up and then down would pair rows that merely share a parent.
pub type JoinPath = Vec<Hop>;

pub fn goes_down(route: &[Hop]) -> bool {
    route.first().is_some_and(|step| step.down)
}

impl Model<'_> {
    pub fn link(&self, step: Hop) -> &ForeignKey {
        &self.links[step.link]
    }

    pub(super) fn arrival(&self, step: Hop) -> &str {
        if step.down { &self.link(step).child } else { &self.link(step).parent }
    }

    /// The table that a `via` entry makes a route start from: itself, or the child of the relationship so named.
    pub fn via_table(&self, via: &str) -> String {
        let via = unquote(via);
        self.links.iter().find(|link| link.is_named(&via)).map_or(via.clone(), |link| link.child.clone())
    }

    /// Prefers ancestors to the many side, and a route to its detours. Any other choice is the definitions' to make.
    pub fn route(&self, from: &str, to: &str, via: &[String]) -> Result<Option<JoinPath>> {
        let via: Vec<String> = via.iter().map(|stop| unquote(stop)).collect();
        let mut known = self.routes.borrow_mut();
        let route = known.entry((from.into(), to.into(), via));
        route.or_insert_with_key(|(.., via)| self.find_route(from, to, via)).clone()
    }

    fn find_route(&self, from: &str, to: &str, via: &[String]) -> Result<Option<JoinPath>> {
        let mut routes = self.all_routes(from, to, via);
        if routes.iter().any(|route| !goes_down(route)) {
            routes.retain(|route| !goes_down(route));
        }
        let is_declared = |route: &JoinPath| route.iter().all(|&step| !self.link(step).is_reversed);
        if routes.iter().any(is_declared) {
            routes.retain(is_declared);
        }
        let Some(shortest) = routes.iter().min_by_key(|route| route.len()) else { return Ok(None) };
        let is_detour = |route: &JoinPath| {
            route.len() > shortest.len() && shortest.iter().all(|&step| self.touches(from, route, self.arrival(step)))
        };
        if routes.iter().all(|route| route == shortest || is_detour(route)) {
            return Ok(Some(shortest.clone()));
        }
        Err(PlanErrorKind::Impossible.because(message!("semantic.there_more_than_one", from, to)))
    }

    fn all_routes(&self, from: &str, to: &str, via: &[String]) -> Vec<JoinPath> {
        let mut routes = vec![JoinPath::new()];
        let mut tried = 0;
        while let Some(route) =
            routes.get(tried).filter(|route| route.len() < MAX_STEPS && tried < MAX_ROUTES_TRIED).cloned()
        {
            let here = route.last().map_or(from, |&step| self.arrival(step));
            for (index, link) in
                self.links.iter().enumerate().filter(|(index, _)| route.iter().all(|step| step.link != *index))
            {
                for (down, start) in [(false, &link.child), (true, &link.parent)] {
                    let step = Hop { link: index, down };
                    // Only a relationship that is asked for by name, such as a manager's, leads to a table twice.
                    let fresh = || {
                        !self.touches(from, &route, self.arrival(step)) || via.iter().any(|stop| link.is_named(stop))
                    };
                    let may_go_down = !link.is_reversed && route.last().is_none_or(|last| last.down);
                    if same_name(start, here) && (!down || may_go_down) && fresh() {
                        routes.push([route.as_slice(), &[step]].concat());
                    }
                }
            }
            tried += 1;
        }
        routes.retain(|route| {
            same_name(route.last().map_or(from, |&step| self.arrival(step)), to)
                && via.iter().all(|stop| {
                    self.touches(from, route, stop) || route.iter().any(|&step| self.link(step).is_named(stop))
                })
        });
        routes
    }

    fn touches(&self, from: &str, route: &[Hop], table: &str) -> bool {
        same_name(from, table) || route.iter().any(|&step| same_name(self.arrival(step), table))
    }
}
