//! From the play of a random tree, back to a tree that decides as it does.

use playalike_scene::Random;

use crate::world::{COLORS, KINDS, agreement, branch, choice, induced, model, play, tree};

/// Three to six branches, each with up to two checks, up to two filters and a key. A verb may recur.
fn random_tree(random: &mut Random) -> String {
    let count = 3 + random.below(4);
    let mut one = |is_last: bool| {
        let [verb, kind, other, color] = [
            ["attack", "take", "use", "mark"][random.below(4)],
            KINDS[random.below(4)],
            KINDS[random.below(4)],
            COLORS[random.below(3)],
        ];
        let mut some = |tests: &[String], odds: [f64; 2]| {
            let first = random.below(tests.len());
            let chosen =
                odds.iter().enumerate().take_while(|(_, odds)| !is_last && random.unit() < **odds);
            Vec::from_iter(chosen.map(|(index, _)| &*tests[(first + index) % tests.len()]))
                .join(" && ")
        };
        let amount = 20 + (kind.len() * 7 + verb.len() * 13 + color.len() * 5) % 45;
        let checks = [
            format!("self.health < {amount}"),
            "self.armed".into(),
            format!("self.gold >= {}", amount / 2),
            format!("any({other}, {other}.color == '{color}')"),
            format!("distance(self, nearest({other})) < {}", amount / 2),
            format!("!any({other}, {other}.open)"),
        ];
        let filters = [
            format!("it.color == '{color}'"),
            format!("it.size < {amount}"),
            "it.open".into(),
            format!("path(self, it) < {amount}"),
        ];
        let (check, keep) = (some(&checks, [0.8, 0.3]), some(&filters, [0.7, 0.2]));
        branch(verb, kind, [&check, &keep, ["", "", "it.size", "-it.size"][random.below(4)]])
    };
    tree(&Vec::from_iter((1..=count).map(|number| one(number == count))))
}

/// `SEEDS=N` tries more.
#[test]
fn the_induced_tree_decides_as_the_known_one_does() {
    let seeds = std::env::var("SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let agreement_on = |seed: u64| {
        let xml = random_tree(&mut Random(seed).fork(3));
        let known = model(&xml);
        let found = induced(&play(10, 300, |_, scene, _| choice(&known, scene))).xml;
        let agreement = agreement(&known, &model(&found));
        println!("seed {seed}: {agreement}");
        if agreement < 0.95 {
            println!("{xml}{found}");
        }
        agreement
    };
    let all = Vec::from_iter((0..seeds).map(agreement_on));
    let (mean, least) =
        (all.iter().sum::<f64>() / all.len() as f64, all.iter().copied().fold(1.0, f64::min));
    println!(
        "mean {mean:.3}, least {least}, under 95%: {}",
        all.iter().filter(|&&it| it < 0.95).count()
    );
    assert!(mean >= 0.95);
}
