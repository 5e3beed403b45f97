//! What the recordings say for each branch.

use std::collections::BTreeSet;

use playalike_output::table::{counted, percent, thousands};

use crate::Induction;
use crate::search::{Access, explaining};

fn taken(Induction { table, list, .. }: &Induction, place: usize) -> Vec<usize> {
    (0..table.rows.len()).filter(|&row| explaining(list, row) == Some(place)).collect()
}

/// What holds wherever the branch is put.
pub fn uses(induction @ Induction { table, players, .. }: &Induction, place: usize) -> String {
    let taken = taken(induction, place);
    let takers = BTreeSet::from_iter(taken.iter().map(|&row| &players[table.decisions[row].trace]));
    let everyone = counted(BTreeSet::from_iter(players).len(), "player");
    format!("Seen {}, from {} of {everyone} studied.", counted(taken.len(), "time"), takers.len())
}

pub fn of_branch(induction @ Induction { table, list, .. }: &Induction, place: usize) -> String {
    let (rows, taken, mut text) =
        (|| 0..table.rows.len(), taken(induction, place), uses(induction, place));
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
