//! Which files are of one match, if no column says so.

use std::collections::BTreeSet;
use std::path::Path;

use playalike_privacy::words;
use playalike_scene::Problem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::SAMPLED_ROWS;
use super::findings::Findings;
use super::names::{role_of, without_endings};
use super::table::Table;
use crate::mapping::{Field, Mapping, Role, spelled};

/// The pieces of a file's name and folders.
type Name = Vec<String>;

/// Names, each under its rarest piece, so that those within another are soon found among thousands.
struct NameIndex<'a>(FxHashMap<&'a str, Vec<&'a Name>>);

impl<'a> NameIndex<'a> {
    fn of(names: impl Iterator<Item = &'a Name> + Clone) -> Self {
        let (mut counts, mut index) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        names.clone().flatten().for_each(|piece| *counts.entry(piece).or_insert(0) += 1);
        for name in names {
            index
                .entry(name.iter().min_by_key(|it| counts[it]).map_or("", String::as_str))
                .or_default()
                .push(name);
        }
        Self(index)
    }

    /// Those whose every piece is in `whole`.
    fn within(&self, whole: &Name) -> impl Iterator<Item = &'a Name> {
        let pieces = whole.iter().map(String::as_str).chain([""]);
        let candidates = pieces.filter_map(|piece| self.0.get(piece)).flatten().copied();
        candidates.filter(|name| name.iter().all(|piece| whole.contains(piece)))
    }
}

/// Whether files of states alone are a match each. None if they could as well be one for each player.
fn are_of_several_matches(tables: &[&Table]) -> Option<bool> {
    const MATCH_WORDS: [&str; 9] =
        ["session", "match", "run", "trial", "take", "game", "round", "participant", "subject"];
    let [first, second, ..] = tables else { return Some(false) };
    let ids = [first, second].map(|table| {
        FxHashSet::from_iter(
            table
                .sheet
                .sample(SAMPLED_ROWS)
                .filter_map(|row| table.id(&row, Field::Entity).map(String::from)),
        )
    });
    let names = [first, second]
        .map(|it| it.sheet.file.file_name().unwrap_or_default().to_string_lossy().to_lowercase());
    match names.each_ref().map(|it| it.replace(char::is_numeric, "")) {
        _ if first.sheet.header.cells != second.sheet.header.cells
            || first.sheet.file == second.sheet.file =>
        {
            Some(false)
        }
        _ if !ids[0].is_disjoint(&ids[1]) || names[0] == names[1] => Some(true),
        [one, other] if one != other => Some(false),
        [stem, _] => MATCH_WORDS.iter().any(|it| stem.contains(it)).then_some(true),
    }
}

/// What tells a file from the others: its folders below those that all share, and its own name,
/// without the words for what it holds.
fn distinction(file: &Path, shared: usize) -> Name {
    let path = without_endings(file);
    let names = Vec::from_iter(path.iter().skip(shared).map(|name| name.to_string_lossy()));
    let pieces = names.iter().flat_map(|name| name.split(|letter: char| !letter.is_alphanumeric()));
    let without_role =
        |piece| String::from_iter(words(piece).filter(|word| role_of(word).is_none()));
    pieces.map(without_role).filter(|piece| !piece.is_empty()).collect()
}

/// Files of actions or controls that each have their own states are a match each.
pub fn name_by_file(
    tables: &mut [Table],
    mapping: &mut Mapping,
    findings: &mut Findings,
) -> Result<(), Problem> {
    let is_unnamed = |table: &Table| table.is_timed() && !table.has(Field::Match);
    let files = Vec::from_iter(tables.iter().filter(|it| is_unnamed(it)).map(|it| &it.sheet.file));
    let is_shared = |depth: &usize| {
        let folder = |file: &Path| {
            file.parent().and_then(|it| it.iter().nth(*depth)).map(|it| it.to_owned())
        };
        files
            .first()
            .and_then(|first| folder(first))
            .is_some_and(|first| files.iter().all(|it| folder(it).as_ref() == Some(&first)))
    };
    let shared = (0..).take_while(is_shared).count();
    let own = Vec::from_iter(tables.iter().map(|table| distinction(&table.sheet.file, shared)));
    let of_roles = |roles: &[Role]| {
        let chosen =
            tables.iter().zip(&own).filter(|(it, _)| is_unnamed(it) && roles.contains(&it.role));
        BTreeSet::from_iter(chosen.map(|(_, own)| own))
    };
    let (states, doings) = (of_roles(&[Role::States]), of_roles(&[Role::Actions, Role::Controls]));
    let [of_states, of_doings] =
        [&states, &doings].map(|names| NameIndex::of(names.iter().copied()));
    // `day1_melee_actions` is of the match of `day1_states`, and `day1_wolf_states` of that of `day1_actions`.
    let has_longer_states =
        BTreeSet::from_iter(states.iter().flat_map(|name| of_doings.within(name)));
    let shorter = |&doing: &&Name| {
        let name = of_states.within(doing).min_by_key(|&name| (name != doing, name.len(), name));
        name.filter(|it| it.len() < doing.len())
            .cloned()
            .or((name.is_some() || has_longer_states.contains(doing)).then(|| doing.clone()))
    };
    let mut matches: BTreeSet<Name> = doings.iter().filter_map(shorter).collect();
    let unnamed_states =
        Vec::from_iter(tables.iter().filter(|it| it.role == Role::States && is_unnamed(it)));
    let are_apart = doings.is_empty() && states.len() > 1 && {
        let problem = unnamed_states[0]
            .fault("these files may be a match each, or one for each player of one match");
        let told = mapping.match_per_file.or_else(|| are_of_several_matches(&unnamed_states));
        told.ok_or(problem.hint("pass --set match_per_file=true, or match_per_file=false"))?
    };
    if matches.len() > 1 || are_apart || mapping.match_per_file == Some(true) {
        let known = NameIndex::of(matches.iter());
        // A match in which nobody acts has only states.
        let alone = Vec::from_iter(
            states
                .iter()
                .filter(|name| known.within(name).next().is_none())
                .map(|&name| name.clone()),
        );
        matches.extend(alone);
        let reason = match are_apart {
            true => "several files each have the same columns of states",
            false => "several files of actions or controls each have their own states",
        };
        if findings
            .settle("match_per_file", &mut mapping.match_per_file, || Ok((true, reason.into())))?
        {
            let matches = NameIndex::of(matches.iter());
            for (table, own) in tables.iter_mut().zip(&own).filter(|(it, _)| !it.has(Field::Match))
            {
                let fitting =
                    matches.within(own).filter(|name| table.is_timed() || !name.is_empty());
                let name = fitting.max_by_key(|&name| (name == own, name.len(), name));
                table.only_match =
                    name.map(|name| if name.is_empty() { "match".into() } else { name.join("-") });
            }
        }
    }
    let has_matches =
        tables.iter().any(|it| it.only_match.is_some() || it.is_timed() && it.has(Field::Match));
    match tables.iter().find(|table| has_matches && is_unnamed(table) && table.only_match.is_none())
    {
        Some(table) => {
            let cause = format!(
                "other tables are of several matches, and nothing tells to which these {} belong",
                spelled(table.role)
            );
            Err(table.fault(cause).hint(
                "give it a column `match`, or say in the mapping which of its columns that is",
            ))
        }
        None => Ok(()),
    }
}
