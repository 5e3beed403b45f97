//! A log may have thousands of files with the same columns. A few of each sort are studied, and stand for the rest.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use playalike_scene::Problem;
use playalike_sheet::Sheet;

use super::findings::Findings;
use super::names::{role_of_sheet, title, verb_in};
use super::{propose, shapes};
use crate::mapping::{Mapping, Role, TableMapping};

const MOST_STUDIED: usize = 8;

/// Each table with its mapping. Those of the files that were studied are entered in `mapping`.
pub fn propose(
    sheets: Vec<Sheet>,
    mapping: &mut Mapping,
    findings: &mut Findings,
) -> Result<Vec<(Sheet, Arc<TableMapping>)>, Problem> {
    let (mut studied, mut others) = (Vec::new(), Vec::new());
    for mut sort in sorts(sheets, mapping) {
        sort.sort_by_key(|(_, sheet)| Reverse(sheet.input.size));
        shapes::lengthen(&mut sort, mapping, findings)?;
        let rest = sort.split_off(sort.len().min(MOST_STUDIED));
        others.extend(rest.into_iter().map(|(_, sheet)| (sheet, sort[0].1.clone())));
        studied.extend(sort);
    }
    studied.sort_by_key(|&(place, _)| place);
    let proposed = propose::propose(studied.into_iter().map(|it| it.1).collect(), mapping)?;
    mapping.tables = propose::merged(proposed.iter().map(|(_, table)| table));
    proposed
        .iter()
        .try_for_each(|(sheet, table)| propose::check(sheet, table, mapping, findings))?;
    let mut tables =
        Vec::from_iter(proposed.into_iter().map(|(sheet, table)| (sheet, Arc::new(table))));
    let count = tables.len();
    for (sheet, model) in others {
        let own =
            tables[..count].iter().filter(|(it, _)| it.file == model.file && it.part == model.part);
        tables.extend(Vec::from_iter(own.map(|(_, table)| (sheet.clone(), table.clone()))));
    }
    Ok(tables)
}

/// Each sheet comes with its place among all.
fn sorts(sheets: Vec<Sheet>, mapping: &Mapping) -> Vec<Vec<(usize, Sheet)>> {
    let mut listings = BTreeMap::<String, Vec<usize>>::new();
    for (index, table) in mapping.tables.iter().enumerate() {
        table
            .files
            .iter()
            .for_each(|file| listings.entry(file.to_lowercase()).or_default().push(index));
    }
    let (mut sorts, mut roles) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for (place, sheet) in sheets.into_iter().enumerate() {
        let headings = Vec::from_iter(sheet.header.cells.iter().map(String::from));
        let looks = (headings, role_of_sheet(&sheet), sheet.part.clone());
        let role = *roles.entry(looks.clone()).or_insert_with(|| propose::guess_role(&sheet));
        let verb = verb_in(&sheet).filter(|_| matches!(role, Some(Role::Actions | Role::Controls)));
        sorts
            .entry((looks, verb, listings.get(&title(&sheet).to_lowercase())))
            .or_default()
            .push((place, sheet));
    }
    sorts.into_values().collect()
}
