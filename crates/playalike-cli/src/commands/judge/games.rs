//! What our own games add to the judge's general statistics.

use playalike_judge::{OwnStatistic, Unit};
use playalike_kitchen::teamwork::Teamwork;
use playalike_scene::recording::{Playback, Recording};
use playalike_scene::{EntityId, Level, Terrain};

/// None, for any other game.
pub fn own_statistics(recording: &Recording) -> Vec<OwnStatistic> {
    match recording.header.game.as_str() {
        playalike_kitchen::GAME => kitchen(recording),
        playalike_quest::GAME => quest(recording),
        playalike_quake::record::GAME => quake(recording),
        _ => Vec::new(),
    }
}

fn statistic(player: EntityId, (name, unit, value): (&str, Unit, f64)) -> OwnStatistic {
    OwnStatistic { player, name: name.into(), unit, value }
}

fn players(recording: &Recording) -> impl Iterator<Item = EntityId> {
    recording.header.players.iter().map(|player| player.entity)
}

fn kitchen(recording: &Recording) -> Vec<OwnStatistic> {
    let rate = |times: usize| times as f64 * 60.0 / recording.duration().0;
    let of_cook = |cook| {
        let teamwork = Teamwork::of(recording, cook);
        let empty_handed = teamwork.empty_handed_ticks as f64 / recording.ticks.len() as f64;
        [
            ("The pair's score", Unit::PerMinute, rate(teamwork.points)),
            ("Collisions with the partner", Unit::PerMinute, rate(teamwork.collisions)),
            ("Items taken over from the partner", Unit::PerMinute, rate(teamwork.hand_overs)),
            ("Items put down on a counter", Unit::PerMinute, rate(teamwork.put_down)),
            ("Time spent empty-handed", Unit::Share, empty_handed),
        ]
        .map(|measured| statistic(cook, measured))
    };
    players(recording).flat_map(of_cook).collect()
}

fn quest(recording: &Recording) -> Vec<OwnStatistic> {
    let header = &recording.header;
    let terrain = header.terrain.clone().unwrap_or(Terrain::Open);
    let level = Level::new(header.map, terrain, header.reach.unwrap_or_default());
    let mut tallies =
        Vec::from_iter(players(recording).map(|id| (id, playalike_quest::Tally::default())));
    let mut playback = Playback::new(&recording.ticks);
    for (index, tick) in recording.ticks.iter().enumerate() {
        let scene = playback.settle(index);
        for (player, tally) in &mut tallies {
            tally.observe([*player].into_iter(), &level, scene, &tick.actions, &tick.events);
        }
    }
    let of_player = |(player, tally): (EntityId, playalike_quest::Tally)| {
        let journeys = tally.journeys as f64 * 60.0 / recording.duration().0;
        let habits = tally.habits.into_iter().filter(|(_, count)| count.occasions > 0);
        habits
            .map(|(habit, count)| (habit.describe(), Unit::Share, count.rate()))
            .chain([("Journeys between quest givers", Unit::PerMinute, journeys)])
            .map(move |measured| statistic(player, measured))
    };
    tallies.into_iter().flat_map(of_player).collect()
}

fn quake(recording: &Recording) -> Vec<OwnStatistic> {
    let style = playalike_quake::Tally::of([recording]).statistics();
    let rate = |times: usize| Some(times as f64 * 60.0 / style.seconds_alive);
    let measured = [
        ("Kills", Unit::PerMinute, rate(style.kills)),
        ("Deaths", Unit::PerMinute, rate(style.deaths)),
        ("Pickups", Unit::PerMinute, rate(style.pickups)),
        ("Time spent stuck", Unit::Share, style.stuck_share),
        ("Fighting range", Unit::Number, style.fighting_range),
        ("Aim error", Unit::Degrees, style.aim_error),
        ("Strafing with an enemy in sight", Unit::Share, style.strafing),
        ("Retreating at low health", Unit::Share, style.retreating),
    ];
    let known = measured.into_iter().filter_map(|(name, unit, value)| Some((name, unit, value?)));
    known.map(|measured| statistic(playalike_quake::senses::SELF, measured)).collect()
}
