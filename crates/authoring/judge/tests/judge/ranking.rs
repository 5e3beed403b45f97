use playalike_judge::{JudgeInput, OwnStatistic, Unit};
use playalike_scene::recording::{Recording, Source};

use crate::field::{AGENTS, Crowd, PEOPLE};

/// Two that give agents away for certain. People do not differ in the first, in which agents differ by a trifle.
fn statistics(recording: &Recording) -> Vec<OwnStatistic> {
    let player = &recording.header.players[0];
    let is_agent = f64::from(player.source == Source::Agent);
    let quirk = f64::from(player.name.bytes().last().unwrap() - b'0') / 50.0;
    let values = [("A trifle", 0.0002 * is_agent), ("A gulf", 0.1 + quirk + 0.6 * is_agent)];
    let statistic = |(name, value): (&str, f64)| OwnStatistic {
        player: player.entity,
        name: name.into(),
        unit: Unit::Share,
        value,
    };
    values.map(statistic).into()
}

#[test]
fn the_largest_real_difference_is_the_first_giveaway_and_a_trifle_is_the_last() {
    let (people, agents) = (PEOPLE.play(), Crowd { rests: (0.0, 0.0), ..AGENTS }.play());
    let case =
        JudgeInput { own_statistics: Some(&statistics), ..JudgeInput::new(&people, &agents) };
    let statistics = case.compare().unwrap().statistics();
    let giveaways =
        Vec::from_iter(statistics.iter().filter(|it| it.is_giveaway()).map(|it| &*it.name));
    assert_eq!(
        [giveaways[0], giveaways[giveaways.len() - 1]],
        ["A gulf", "A trifle"],
        "{giveaways:?}"
    );
}
