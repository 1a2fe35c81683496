//! Drafts definitions from the rows, so that a file can be asked about with no set-up.
//!
//! A draft is made of table and column names alone. It copies no cell, and calls nothing by a word that its header
//! does not use.

mod catalogue;
mod profile;
mod roles;
mod structure;

use tieout_types::definitions::TableDefinition;
use tieout_types::names::written;
use tieout_types::{ColumnChoice, Definitions, same_name};

use crate::tables::Tables;
use profile::Profile;

pub fn draft(tables: &Tables, choices: &[ColumnChoice]) -> Definitions {
    let mut profiles: Vec<Profile> = tables.iter().map(Profile::of).collect();
    structure::find_keys(&mut profiles);
    let links = structure::links(&profiles);
    let table = |(place, profile): (usize, &Profile)| {
        let chosen = choices.iter().filter(|choice| same_name(&choice.table, profile.name()));
        let chosen = chosen.filter(|choice| profile.table.position(&choice.column).is_some());
        let definition = TableDefinition {
            key: profile.key.iter().map(|&column| written(profile.columns[column].name)).collect(),
            time: structure::time(&profiles, &links, place),
            read: chosen.map(|choice| (written(&choice.column), choice.read.clone())).collect(),
            ..TableDefinition::default()
        };
        (written(profile.name()), definition)
    };
    let mut definitions = Definitions {
        version: 1,
        tables: Some(profiles.iter().enumerate().map(table).collect()),
        relationships: links.iter().map(|link| link.to_relationship(&profiles, &links)).collect(),
        ..Definitions::default()
    };
    catalogue::fill(&mut definitions, &profiles, &links);
    definitions
}
