//! Kills, read from the lines that announce them. Some mods leave the score at zero.

use crate::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kill {
    pub victim: Slot,
    pub killer: Slot,
}

/// A line such as "A was railed by B" or "A ate B's rocket". The longest name that fits wins.
pub fn read<'a>(line: &str, names: impl Iterator<Item = (Slot, &'a str)> + Clone) -> Option<Kill> {
    let line = line.trim_end_matches('\n');
    let deaths = names.clone().filter_map(|(slot, name)| Some((slot, line.strip_prefix(name)?)));
    let (victim, how) =
        deaths.filter(|(_, how)| how.starts_with(' ')).min_by_key(|(_, how)| how.len())?;
    // What could end in the killer's name.
    let owners = how.match_indices("'s ").map(|(end, _)| &how[..end]);
    let leads = Vec::from_iter([how].into_iter().chain(how.strip_suffix('.')).chain(owners));
    let is_blamed = |name: &str| {
        leads.iter().any(|lead| lead.strip_suffix(name).is_some_and(|rest| rest.ends_with(' ')))
    };
    let (killer, _) = names
        .filter(|&(slot, name)| slot != victim && is_blamed(name))
        .max_by_key(|(_, name)| name.len())?;
    Some(Kill { victim, killer })
}
