use std::io::Read;
use std::path::Path;

use playalike_kitchen::{Item, Key, Kitchen, Layout, embedded_trials, layouts, read_trials};
use playalike_scene::recording::Source;

fn item(item: Option<Item>) -> String {
    match item {
        None => String::new(),
        Some(Item::Onion) => "onion".into(),
        Some(Item::Dish) => "dish".into(),
        Some(Item::Soup { onions, cooked }) => format!("soup:{onions}:{cooked}"),
    }
}

/// The state as the original game's log has it, from `x0` on.
fn state(kitchen: &Kitchen) -> String {
    let cooks = kitchen.cooks.map(|cook| {
        let (cell, heading) = (cook.cell, Key::Go(cook.heading).letter());
        format!("{},{},{heading},{}", cell.x, cell.y, item(cook.held))
    });
    let stations = kitchen
        .layout
        .stations()
        .iter()
        .zip(&kitchen.contents)
        .filter(|(_, content)| content.is_some());
    let mut objects: Vec<_> = stations
        .map(|((cell, _), &content)| format!("{}:{}:{}", cell.x, cell.y, item(content)))
        .collect();
    objects.sort();
    format!("{},{}", cooks.join(","), objects.join(" "))
}

fn after(rows: &str, first: &str, second: &str) -> Kitchen {
    let layouts =
        Layout::parse_all(Path::new("layouts.json"), &format!("{{\"test\": {rows}}}")).unwrap();
    let table = format!("layout,pair,keys0,keys1\ntest,1,{first},{second:-<0$}", first.len());
    let mut kitchen = Kitchen::new(&layouts[0]);
    for &keys in &read_trials(Path::new("keys.csv"), &table, &layouts).unwrap()[0].keys {
        kitchen.step(keys);
    }
    kitchen
}

#[test]
fn a_soup_takes_three_onions_twenty_ticks_and_a_dish() {
    let booth = r#"["XPXX", "O1S2", "XDXX"]"#;
    let cook = |wait: usize| after(booth, &format!("WINIWINIWINISIN{}IEI", "-".repeat(wait)), "");
    assert_eq!((cook(16).score, &*state(&cook(16))), (20, "1,1,E,,3,1,N,,"));
    assert_eq!((cook(15).score, &*state(&cook(15))), (0, "1,1,E,dish,3,1,N,,1:0:soup:3:22"));
}

#[test]
fn cooks_who_would_meet_or_swap_only_turn() {
    assert_eq!(state(&after(r#"["1 2"]"#, "E", "W")), "0,0,E,,2,0,W,,");
    assert_eq!(state(&after(r#"["12 "]"#, "E", "W")), "0,0,E,,1,0,W,,");
    assert_eq!(state(&after(r#"["12 "]"#, "E", "E")), "1,0,E,,2,0,E,,");
}

#[test]
fn the_first_cook_interacts_before_the_second() {
    assert_eq!(state(&after(r#"["O1X2"]"#, "WIEI", "W--I")), "1,0,E,,3,0,W,onion,");
}

#[test]
fn the_embedded_trials_hold_9889_effective_actions() {
    let trials = embedded_trials().unwrap();
    let actions: usize =
        trials.iter().map(|trial| trial.record(Source::Person).action_count()).sum();
    assert_eq!((layouts().unwrap().len(), trials.len(), actions), (5, 51, 9889));
}

#[test]
#[ignore = "needs the original game's log in ../shared"]
fn the_keys_reproduce_every_logged_state() {
    let file =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/kitchen/states.csv.gz");
    let mut log = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(file).unwrap())
        .read_to_string(&mut log)
        .unwrap();
    let mut rows = log.lines().skip(1);
    for trial in embedded_trials().unwrap() {
        let mut kitchen = Kitchen::new(&trial.layout);
        for tick in 0..=trial.keys.len() {
            let (before, score) = (state(&kitchen), kitchen.score);
            let pressed = trial.keys.get(tick).map_or(",,".into(), |&keys| {
                kitchen.step(keys);
                format!(
                    "{},{},{}",
                    keys[0].letter(),
                    keys[1].letter(),
                    (kitchen.score - score) / 20
                )
            });
            assert_eq!(
                rows.next(),
                Some(&*format!("{},{},{tick},{pressed},{before}", trial.layout.name(), trial.pair))
            );
        }
    }
    assert_eq!(rows.next(), None);
}
