//! How the players move, and how they differ.

use playalike_learn::statistics::{MeanAndDeviation, grouped};
use playalike_tree::context_numbers::Verdict;
use playalike_tree::{MOVEMENT_FILES, Numbers, Persona};

use playalike_output::table::{Table, counted};

const MOST_ROWS: usize = 40;
/// In log odds. Less would hardly be seen.
const MARKED: f64 = 0.35;
const MOST_TRAITS: usize = 3;

pub fn movement(numbers: &Numbers) -> String {
    if numbers.movements.is_empty() {
        return "Its agents have no learned movement. They take the game's routes, and pause as they arrive.".into();
    }
    let each = numbers.movements.iter().zip(MOVEMENT_FILES).map(|(movement, [file, _])| {
        let learned = movement.networks.iter().filter(|it| it.verdict == Verdict::Learned);
        let parts =
            learned.map(|it| format!("“{}” from {}", it.context, counted(it.patterns, "decision")));
        format!(
            "The contexts in {file} learned which keys come next on the way to a target: {}.",
            Vec::from_iter(parts).join(", ")
        )
    });
    Vec::from_iter(each).join(" ")
        + " They also make the pauses above, along the route, so the Delays add none of their own."
}

/// Each tendency of a player's, with how far its log odds are from the crowd's.
fn tendencies<'a>(
    numbers: &'a Numbers,
    player: &'a String,
) -> impl Iterator<Item = (f64, &'a str)> {
    let known = numbers
        .movements
        .iter()
        .filter_map(|it| Some((it, it.players.binary_search(player).ok()?)));
    known.flat_map(|(movement, index)| {
        let traits = movement.personas.iter().skip(index * movement.tendencies.len());
        traits.zip(&movement.tendencies).map(|(&shift, name)| (shift.into(), &**name))
    })
}

/// None unless there are players to compare.
pub fn table(numbers: &Numbers) -> Option<Table> {
    let by_player =
        grouped(numbers.personas.iter().map(|persona| (&numbers.players[persona.player], persona)));
    let mean = |own: &[&Persona], of: &dyn Fn(&Persona) -> f32| {
        MeanAndDeviation::of(&Vec::from_iter(own.iter().map(|one| of(one).into()))).mean
    };
    let mut rows = Vec::from_iter(
        by_player.iter().map(|(name, own)| (name, own, mean(own, &|persona| persona.pace))),
    );
    rows.sort_by(|one, other| other.2.total_cmp(&one.2));
    let mut table =
        Table::new("How the players differ", ["traces", "pace", "compared with the average"]);
    for &(name, own, pace) in rows.iter().step_by(rows.len().div_ceil(MOST_ROWS).max(1)) {
        let shifts = tendencies(numbers, name);
        let mut marked = Vec::from_iter(shifts.filter(|(shift, _)| shift.abs() > MARKED));
        marked.sort_by(|one, other| other.0.abs().total_cmp(&one.0.abs()));
        let told = |&(shift, habit): &(f64, &str)| {
            format!("{} “{habit}”", if shift > 0.0 { "more" } else { "less" })
        };
        let traits = Vec::from_iter(marked.iter().take(MOST_TRAITS).map(told)).join("; ");
        let points = (100.0 * pace.exp_m1()).round();
        let pace = if points == 0.0 { "0%".into() } else { format!("{points:+}%") };
        table.row(*name, [own.len().to_string(), pace, traits]);
    }
    table.note = format!(
        "{} of {}, the quickest first. A player with little play is assumed to be near the average. Each agent draws one \
         trace's persona and keeps it; `playalike run --like` takes a name from here.",
        table.rows.len(),
        counted(rows.len(), "player")
    );
    (rows.len() > 1).then_some(table)
}
