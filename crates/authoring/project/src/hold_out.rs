//! Setting whole groups of players aside, so that a model can be tested on people it never saw.

use std::collections::BTreeSet;

use playalike_scene::{Problem, Random};

use playalike_output::table::counted;

const OPTION: &str = "--hold-out";

/// Which groups of players to set aside. Those that are not named are drawn by the seed.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(untagged)]
pub enum HoldOut {
    /// So many groups.
    Count(usize),
    /// This share of the groups, between 0 and 1.
    Share(f64),
    /// The group, or the player without one, that has this name.
    Group(String),
}

impl std::str::FromStr for HoldOut {
    type Err = &'static str;

    /// Reads `4`, `25%` or a name.
    fn from_str(text: &str) -> Result<Self, &'static str> {
        let percent = text.strip_suffix('%').and_then(|number| number.parse::<f64>().ok());
        match (text.parse(), percent.map(|percent| percent / 100.0).or(text.parse().ok())) {
            (Ok(count @ 1..), _) => Ok(Self::Count(count)),
            (_, Some(share)) if share > 0.0 && share < 1.0 => Ok(Self::Share(share)),
            (_, Some(_)) => Err(
                "it must be a number of groups such as 4, a share such as 25%, or a group's name",
            ),
            (_, None) => Ok(Self::Group(text.into())),
        }
    }
}

/// The groups to set aside: those that are named, and then as many more as are asked for, at random.
pub fn choose(
    wanted: &[HoldOut],
    groups: &BTreeSet<String>,
    seed: u64,
) -> Result<BTreeSet<String>, Problem> {
    let (mut chosen, mut count) = (BTreeSet::new(), 0usize);
    for value in wanted {
        match value {
            HoldOut::Count(more) => count = count.saturating_add(*more),
            HoldOut::Share(share) if !(*share > 0.0 && *share < 1.0) => {
                return Err(Problem::new(OPTION.as_ref(), "a share must be between 0 and 1"));
            }
            HoldOut::Share(share) => {
                count =
                    count.saturating_add((share * groups.len() as f64).round().max(1.0) as usize)
            }
            HoldOut::Group(name) if groups.contains(name) => _ = chosen.insert(name.clone()),
            HoldOut::Group(name) => {
                let problem =
                    Problem::new(OPTION.as_ref(), format!("the recordings have no group `{name}`"));
                return Err(problem.suggest(name, groups.iter().map(String::as_str)));
            }
        }
    }
    // A group's rank depends on its name alone, so that new recordings move few from side to side.
    let rank =
        |name: &&String| Random(seed).fork(Random::digest(name.bytes().map(u64::from))).next_word();
    let mut others = Vec::from_iter(groups.difference(&chosen));
    others.sort_by_cached_key(rank);
    if count >= others.len() && !wanted.is_empty() {
        let groups = counted(groups.len(), "group");
        let cause = format!("this leaves nobody to learn from, as the recordings have {groups}");
        return Err(
            Problem::new(OPTION.as_ref(), cause).hint("hold out fewer, or record more players")
        );
    }
    let drawn = Vec::from_iter(others.into_iter().take(count).cloned());
    chosen.extend(drawn);
    Ok(chosen)
}

pub fn tell_of_held_out(groups: &BTreeSet<String>) -> Option<String> {
    const MOST_NAMED: usize = 8;
    let mut names = Vec::from_iter(groups.iter().take(MOST_NAMED).map(String::as_str));
    names.extend((groups.len() > MOST_NAMED).then_some("…"));
    let (count, names) = (counted(groups.len(), "group"), names.join("; "));
    (!groups.is_empty())
        .then(|| format!("Held out, to score and judge the model by: {count} ({names})."))
}

pub fn tell_of_teachers(left_out: usize) -> Option<String> {
    (left_out > 0).then(|| {
        let groups = counted(left_out, "group");
        format!("The model held people out, so this leaves out the {groups} that it learned from.")
    })
}

/// The options, as they would be typed again.
pub fn as_arguments(wanted: &[HoldOut], seed: u64) -> String {
    let spelled = |it: &HoldOut| match it {
        HoldOut::Count(count) => format!(" {OPTION} {count}"),
        HoldOut::Share(share) => format!(" {OPTION} {share}"),
        HoldOut::Group(name) => format!(" {OPTION}='{}'", name.replace('\'', r"'\''")),
    };
    wanted
        .iter()
        .map(spelled)
        .chain((!wanted.is_empty()).then(|| format!(" --seed {seed}")))
        .collect()
}
