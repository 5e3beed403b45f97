use playalike::Model;
use playalike_quest::{Cast, Habit, Map, PLANTED, Session, TREES, Tally, vocabulary};
use playalike_scene::recording::{NameRole, Source, Vocabulary};
use playalike_scene::{Random, Seconds};

fn session(cast: Cast<'_>, players: usize, rate: u16) -> Session {
    Session::of(cast, players, Map::shipped().unwrap().into(), rate, Random(1))
}

#[test]
fn the_tally_finds_the_habits_that_were_planted() {
    let tally = session(Cast::Synthetic, 10, 10).play(Seconds(3000.0), drop);
    for (habit, planted) in PLANTED {
        let count = tally.of(habit);
        // A corpse can be gone before the player gets there.
        let slack = if habit == Habit::LootingOthersCorpses { 0.09 } else { 0.05 };
        assert!(
            count.occasions > 300 && (count.rate() - planted).abs() < slack,
            "{habit:?}: {count:?}"
        );
    }
}

#[test]
fn the_whole_quest_tree_as_written_finishes_quests_and_has_none_of_the_habits() {
    let model = Model::from_bytes(&[("tree.xml", TREES[0].1.as_bytes())], &[]).unwrap();
    for rate in [10, 30] {
        let mut session = session(Cast::Agents(&model), 2, rate);
        let tally: Tally = session.play(Seconds(300.0), drop);
        assert!(session.players.keys().all(|&agent| session.world.quests_turned_in(agent) >= 6));
        assert!(tally.of(Habit::NotLooting).occasions > 20);
        assert!(tally.habits.values().all(|count| count.rate() < 0.05), "{tally:?}");
    }
}

#[test]
fn the_same_seed_gives_the_same_recording_in_the_games_own_words() {
    let record =
        || session(Cast::Synthetic, 5, 10).record(Seconds(120.0), "synthetic ", Source::Script).0;
    let recording = record();
    assert_eq!(recording, record());
    let (used, known) = (Vocabulary::of([&recording]), vocabulary(&Map::shipped().unwrap()));
    for role in [NameRole::Kind, NameRole::Verb, NameRole::Attribute, NameRole::Control] {
        assert_eq!(used.names(role), known.names(role));
    }
}
