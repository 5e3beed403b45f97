//! What says nothing of how the agents play must not give them away.

use playalike_judge::{Judgement, Verdict};
use playalike_scene::recording::Recording;

use crate::field::{AGENTS, Crowd, PEOPLE, compare, judge, named};

fn assert_passes(judgement: &Judgement) {
    assert_eq!(judgement.verdict, Verdict::NotDistinguished, "{:?}", judgement.reasons);
    assert!(judgement.detector.as_ref().unwrap().auc.value < 0.6, "{:?}", judgement.detector);
}

#[test]
fn playing_mostly_on_another_map_is_no_giveaway() {
    let in_swamp = |crowd| Crowd { map: "swamp", rests: (0.7, 0.9), ..crowd };
    let (many, few) = (|crowd| Crowd { size: 20, ..crowd }, |crowd| Crowd { size: 5, ..crowd });
    let people = [many(PEOPLE).play(), few(in_swamp(PEOPLE)).play()].concat();
    let agents = [few(AGENTS).play(), many(in_swamp(AGENTS)).play()].concat();
    assert_passes(&judge(&people, &agents));
}

#[test]
fn agents_with_a_new_name_on_every_map_count_as_no_more_evidence() {
    let on_maps = |crowd| ["bog", "dune", "fell"].map(|map| Crowd { map, ..crowd }.play()).concat();
    let people = on_maps(Crowd { size: 4, ..PEOPLE });
    let mut agents = on_maps(Crowd { size: 4, rests: (0.0, 0.0), ..AGENTS });
    for header in agents.iter_mut().map(|recording| &mut recording.header) {
        header.players[0].name += header.map.as_str();
    }
    // Four groups a side can be dealt out in 70 ways, of which two part them as the truth does.
    let p = compare(&people, &agents).statistics()[0].p;
    assert!((p - 2.0 / 70.0).abs() < 0.015, "{p}");
}

#[test]
fn a_map_that_one_side_played_is_left_out_and_named() {
    let odd = Crowd { map: "moon", rests: (0.0, 0.0), ..AGENTS };
    let judgement = judge(&PEOPLE.play(), &[AGENTS.play(), odd.play()].concat());
    assert_passes(&judgement);
    assert_eq!(judgement.data_used.maps_left_out, ["moon".into()]);
}

#[test]
fn people_tire_late_in_a_match_which_the_agents_shorter_ones_never_reach() {
    let people = Crowd { seconds: 300, gives_up: 120, ..PEOPLE };
    assert_passes(&judge(&people.play(), &AGENTS.play()));
}

#[test]
fn the_rate_of_ticks_changes_no_statistic() {
    let [slow, fast] = [1, 6].map(|ticks_a_decision| {
        compare(&PEOPLE.play(), &Crowd { ticks_a_decision, ..AGENTS }.play()).statistics()
    });
    assert_eq!(slow.len(), fast.len());
    for statistic in &slow {
        let other = named(&fast, &statistic.name);
        assert!(
            (statistic.agents - other.agents).abs() <= 0.02 * statistic.agents.abs() + 0.01,
            "{other:?}"
        );
    }
}

#[test]
fn controls_that_one_side_did_not_record_are_left_out_and_named() {
    let judgement = judge(&PEOPLE.play(), &Crowd { has_controls: false, ..AGENTS }.play());
    assert_passes(&judgement);
    assert_eq!(judgement.data_used.controls_left_out, ["key".into()]);
}

#[test]
fn a_player_with_many_matches_weighs_as_much_as_any_other() {
    let (people, agents) = (PEOPLE.play(), AGENTS.play());
    let keen = [people.clone(), vec![people[7].clone(); 9]].concat();
    let [once, often] = [people, keen].map(|people| {
        named(&compare(&people, &agents).statistics(), "Time spent standing still").people
    });
    assert!((once - often).abs() < 1e-9);
}

#[test]
fn from_a_match_that_they_played_together_each_side_takes_its_own() {
    let together = |(mut person, agent): (Recording, Recording)| {
        let partner = playalike_scene::EntityId(2);
        for (tick, other) in person.ticks.iter_mut().zip(agent.ticks) {
            let mut moved = other.set;
            moved.edit(|it| it.id = partner);
            tick.set = tick.set.iter().chain(&moved).map(Into::into).collect();
        }
        person.header.players.extend(agent.header.players);
        person.header.players[1].entity = partner;
        person
    };
    let matches = Vec::from_iter(PEOPLE.play().into_iter().zip(AGENTS.play()).map(together));
    let data_used = compare(&matches, &matches).data_used;
    assert_eq!((data_used.people.traces, data_used.people.synthetic_traces), (8, 0));
    assert_eq!((data_used.agents.traces, data_used.agents.synthetic_traces), (8, 8));
}

#[test]
fn neither_threads_nor_the_order_of_files_change_anything_and_parts_match_the_whole() {
    let (mut people, mut agents) = ([PEOPLE.play(), PEOPLE.play()].concat(), AGENTS.play());
    let on_threads = |threads, people: &[Recording], agents: &[Recording]| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| judge(people, agents))
    };
    let whole = on_threads(1, &people, &agents);
    people.reverse();
    agents.rotate_left(3);
    assert_eq!(whole, on_threads(3, &people, &agents));

    let parts = compare(&people, &agents);
    assert_eq!((whole.detector, whole.spread), (parts.detector(), parts.spread()));
    assert_eq!((whole.statistics, whole.copying), (parts.statistics(), parts.copying()));
}
