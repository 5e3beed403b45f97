//! What the recordings say for each branch.

use std::collections::BTreeSet;

use playalike_output::table::{counted, percent, thousands};

use crate::Induction;
use crate::search::{Access, explaining};

pub fn of_branch(Induction { table, list, players, .. }: &Induction, place: usize) -> String {
    let rows = || 0..table.rows.len();
    let taken = Vec::from_iter(rows().filter(|&row| explaining(list, row) == Some(place)));
    let takers = BTreeSet::from_iter(taken.iter().map(|&row| &players[table.decisions[row].trace]));
    let everyone = BTreeSet::from_iter(players).len();
    let mut text = format!(
        "Seen {}, from {} of {}.",
        counted(taken.len(), "time"),
        takers.len(),
        counted(everyone, "player")
    );
    let is_its_turn = |&row: &usize| {
        list.iter().position(|it| it.standings[row].access == Access::Open) == Some(place)
    };
    let turns = rows().filter(is_its_turn).count();
    let picks = taken
        .iter()
        .filter(|row| is_its_turn(row))
        .filter_map(|&row| list[place].standings[row].pick);
    let (followed, same) =
        (picks.clone().count(), picks.filter(|pick| pick.is_accepted && pick.rank == 0).count());
    let share = |part: usize, whole: usize| percent(part as f64 / whole as f64);
    if turns == 0 {
        return text + " Branches above it always came first, so it is here for the exceptions.";
    }
    text += &format!(
        " Where the tree would do it, players did in {} of {} cases",
        share(followed, turns),
        thousands(turns)
    );
    if same < followed {
        text += &format!(", and {} of those took the same target", share(same, followed));
    }
    text + "."
}
