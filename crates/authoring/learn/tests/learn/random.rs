//! Seeded random trees of stock leaves, and synthetic players who pay them no heed.

use playalike_scene::Random;
use serde_json::json;

use crate::story::Story;

const JOBS: [(&str, &str); 3] = [("attack", "wolf"), ("pick", "herb"), ("loot", "wolf")];

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

fn job(random: &mut Random) -> String {
    let (verb, kind) = pick(random, &JOBS);
    let filter = pick(random, &["", r#"<Filter list="{all}" keep="!it.busy" into="{all}"/>"#]);
    let check = pick(random, &["", r#"<Check if="!target.busy"/>"#, r#"<Check if="!self.hurt"/>"#]);
    let flow = pick(random, &["Sequence", "ReactiveSequence"]);
    let after = pick(random, &["", "", r#"<Act verb="loot" target="{target}"/>"#]);
    format!(
        r#"<Sequence><Scan kinds="{kind}" into="{{all}}"/>{filter}<SetFromList list="{{all}}" into="{{target}}"/>
           <{flow}>{check}<MoveTo target="{{target}}"/><Act verb="{verb}" target="{{target}}"/></{flow}>{after}</Sequence>"#
    )
}

pub fn node(random: &mut Random, depth: usize) -> String {
    let (tag, ports, children) = match random.below(12) {
        _ if depth == 0 => return job(random),
        0 | 1 => return job(random),
        2 => return format!(r#"<{} if="self.hurt"/>"#, pick(random, &["Check", "WaitUntil"])),
        3 => {
            let decorators = [
                ("ForceSuccess", ""),
                ("Inverter", ""),
                ("KeepRunningUntilFailure", ""),
                ("Repeat", r#"num_cycles="-1""#),
                ("RetryUntilSuccessful", r#"num_attempts="-1""#),
                ("Timeout", r#"msec="900""#),
                ("ForceFailure", r#"_skipIf="self.hurt""#),
            ];
            let (tag, ports) = pick(random, &decorators);
            (tag, ports, 1)
        }
        4 => ("Parallel", r#"success_count="1""#, 2),
        _ => {
            let selectors = [
                "Fallback",
                "Fallback",
                "ReactiveFallback",
                "Sequence",
                "SequenceWithMemory",
                "WhileDoElse",
            ];
            (pick(random, &selectors), "", 2 + random.below(2))
        }
    };
    let children = String::from_iter((0..children).map(|_| node(random, depth - 1)));
    format!("<{tag} {ports}>{children}</{tag}>")
}

/// Wolves have the odd ids up to 5, and herbs the even ones up to 6. Now and then one is away for a step.
pub fn story(random: &mut Random, steps: usize) -> Story {
    let kind = |id: u32| if id % 2 == 1 { "wolf" } else { "herb" };
    let places = [(); 7].map(|()| [(); 2].map(|()| random.below(7) as i32));
    let mut story =
        (1..7).fold(Story::new(), |story, id| story.put(0, id, kind(id), places[id as usize]));
    let mut tick = 0;
    for _ in 0..steps {
        let (verb, wanted) = pick(random, &JOBS);
        let target = 2 * random.below(3) as u32 + if wanted == "wolf" { 1 } else { 2 };
        let (other, length) = (target % 6 + 1, 6 + random.below(12));
        story = story.set(tick + 1, 0, "hurt", random.below(3) == 0);
        story = story.set(tick + 1, 1 + random.below(6) as u32, "busy", random.below(2) == 0);
        if random.below(4) == 0 {
            story = story.add(tick + 2 + random.below(3), "remove", json!(other));
            story = story.put(tick + length, other, kind(other), places[other as usize]);
        }
        tick += length;
        story = story.put(tick, 0, "hero", places[target as usize]).act(tick, verb, target);
    }
    story
}
