use playalike_agent::Model;
use playalike_game::{Runner, Setup};
use playalike_quest::{Habit, Map, PLANTED, QuestGame, TREES, vocabulary};
use playalike_scene::Seconds;
use playalike_scene::recording::{NameRole, Vocabulary};

const SETUP: Setup = Setup { map: 0, seed: 1, rate: Some(10) };

#[test]
fn the_tally_finds_the_habits_that_were_planted() {
    let (mut runner, _) = QuestGame::new().unwrap().with_synthetic_players(10, &SETUP);
    runner.play(Seconds(3000.0), drop).unwrap();
    for (habit, planted) in PLANTED {
        let (.., count) = runner.match_.habits().unwrap().counts[habit as usize];
        // A corpse can be gone before the player gets there.
        let slack = if habit == Habit::LootingOthersCorpses { 0.09 } else { 0.05 };
        assert!(
            count.chances > 300 && (count.rate() - planted).abs() < slack,
            "{habit:?}: {count:?}"
        );
    }
}

#[test]
fn the_whole_quest_tree_as_written_finishes_quests_and_has_none_of_the_habits() {
    let model = Model::from_bytes(&[("tree.xml", TREES[0].1.as_bytes())], &[]).unwrap();
    for rate in [10, 30] {
        let setup = Setup { rate: Some(rate), ..SETUP };
        let mut runner = Runner::new(&QuestGame::new().unwrap(), &setup).unwrap();
        (0..2).for_each(|_| _ = runner.add_agent(&model));
        runner.play(Seconds(300.0), drop).unwrap();
        let (scores, habits) = (runner.match_.outcomes().concat(), runner.match_.habits().unwrap());
        assert!(scores.len() == 2 && scores.iter().all(|&quests| quests >= 6.0));
        assert!(habits.counts[Habit::NotLooting as usize].2.chances > 20);
        assert!(habits.counted().all(|(.., count)| count.rate() < 0.05), "{habits:?}");
    }
}

#[test]
fn the_same_seed_gives_the_same_recording_in_the_games_own_words() {
    let record =
        || QuestGame::new().unwrap().record_synthetic_players(5, &SETUP, Seconds(120.0)).unwrap();
    let recording = record();
    assert_eq!(recording, record());
    let (used, known) = (Vocabulary::of([&recording]), vocabulary(&Map::shipped().unwrap()));
    for role in [NameRole::Kind, NameRole::Verb, NameRole::Attribute, NameRole::Control] {
        assert_eq!(used.names(role), known.names(role));
    }
}
