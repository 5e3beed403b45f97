use playalike_learn::contexts::Learned;
use playalike_scene::{Random, Value};
use playalike_tree::Outcome;

use crate::booth::{Bot, INTERVAL, flip, numbers, record, teach};

/// The player starts drinking half a second after being hurt, and never otherwise.
fn drinker(script: &str) -> Learned {
    let file = format!(
        "[decisions]\ndrink = {{ shown_by = 'self.drinking', within = 0.5 }}\n[inputs]\nhurt = 'self.hurt'
        [[context]]\nname = 'calm'\nscript = {script}\n[[context.network]]\ninputs = ['hurt']\noutputs = ['drink']"
    );
    let moment = |tick| {
        let [hurt, drinking] = [tick % 20 >= 14, tick % 20 == 19].map(f64::from);
        [numbers(&[("hurt", hurt), ("drinking", drinking)]), numbers(&[])]
    };
    teach(&file, record(4000, INTERVAL, moment))
}

#[test]
fn a_network_decides_and_a_tree_acts_until_it_has_finished() {
    let mut bot = Bot::new(&drinker("'act.xml'"));
    let mut verb =
        |hurt, outcome| bot.tick(&[("hurt", hurt)], outcome).order.map(|order| order.verb.as_str());
    assert_eq!(verb(1.0, Outcome::Done), Some("drink"));
    assert_eq!([verb(0.0, Outcome::Running), verb(0.0, Outcome::Done)], [None; 2]);
    assert_eq!(verb(0.0, Outcome::Done), Some("rest"));
}

#[test]
fn a_decision_stands_while_the_games_routine_is_running() {
    let mut bot = Bot::new(&drinker("{ routine = 'recover' }"));
    let mut decision = |hurt, outcome| {
        assert_eq!(bot.tick(&[("hurt", hurt)], outcome).routine, Some("recover".into()));
        bot.agent.value(&bot.model, "drink".into())
    };
    let decisions = [
        decision(1.0, Outcome::Done),
        decision(0.0, Outcome::Running),
        decision(0.0, Outcome::Done),
    ];
    assert_eq!(decisions, [true, true, false].map(Value::Flag));
}

const WEAPON: &str = "[controls]\nweapon = [1, 2]\n[inputs]\nfar = 'self.far'
    [[context]]\nname = 'fight'\n[[context.network]]\ninputs = ['far']\noutputs = ['weapon']\ninstant = true";

fn marksman() -> Learned {
    let (mut random, mut weapon) = (Random(1), 1.0);
    let moment = |tick| {
        let far = (tick / 10 % 2) as f64;
        // The player takes three ticks to react.
        weapon = if tick % 10 == 3 { 1.0 + flip(&mut random, 0.1 + 0.6 * far) } else { weapon };
        [numbers(&[("far", far)]), numbers(&[("weapon", weapon)])]
    };
    teach(WEAPON, record(20_000, INTERVAL, moment))
}

#[test]
fn an_instant_network_chooses_once_for_each_situation() {
    let mut bot = Bot::new(&marksman());
    let mut second_weapon = [0; 2];
    for stay in 0..2000 {
        let weapons = [(); 5].map(|()| bot.press(&[("far", (stay % 2) as f64)], "weapon"));
        assert_eq!(weapons, [weapons[0]; 5]);
        second_weapon[stay % 2] += usize::from(weapons[0] == 2.0);
    }
    assert!(
        (50..170).contains(&second_weapon[0]) && (620..770).contains(&second_weapon[1]),
        "{second_weapon:?}"
    );
}

#[test]
fn an_edit_to_what_a_network_sees_sets_its_weights_aside_with_a_warning() {
    let mut learned = marksman();
    let original = String::from_utf8(learned.other_files[0].1.clone()).unwrap();
    let mut warnings_after = |old: &str, new: &str| {
        learned.other_files[0].1 = original.replace(old, new).into();
        String::from_iter(learned.load(&[]).unwrap().warnings.into_iter().map(|it| it.cause))
    };
    assert_eq!(warnings_after("'self.far'", "' self.far'  # how far"), "");
    for (old, new) in [("'self.far'", "'!self.far'"), ("[1, 2]", "[2, 1]"), ("0.1", "0.2")] {
        assert!(warnings_after(old, new).contains("has changed since it was learned"), "{new}");
    }
}

#[test]
fn a_sense_that_is_not_finite_in_play_reads_as_zero() {
    let learned = marksman();
    let [sound, broken] = [0.0, f64::NAN].map(|near| {
        let mut bot = Bot::new(&learned);
        (0..200)
            .map(|tick| bot.press(&[("far", if tick % 2 == 0 { near } else { 1.0 })], "weapon"))
            .collect::<Vec<_>>()
    });
    assert_eq!(sound, broken);
}

#[test]
fn an_instant_choice_that_was_not_learned_does_not_cost_the_context_its_aim() {
    let file = format!(
        "default_script = {{ routine = 'spray' }}\n{}\n[[context.network]]\ninputs = ['off']\noutputs = ['turn']",
        WEAPON.replace("[inputs]", "turn = 'axis'\n[inputs]\noff = 'self.off'")
    );
    let mut random = Random(1);
    let recording = record(1000, INTERVAL, |_| {
        let off = random.unit();
        [numbers(&[("far", 0.0), ("off", off)]), numbers(&[("weapon", 2.0), ("turn", off)])]
    });
    let mut bot = Bot::new(&teach(&file, recording));
    assert!(
        (bot.press(&[("off", 0.7)], "turn") - 0.7).abs() < 0.05 && bot.press(&[], "weapon") == 2.0
    );
}
