//! Small synthetic traces. The player is entity 0, starts at the origin and walks one unit a tick,
//! at ten ticks a second. A target is in range from half a unit away.

use std::path::Path;

use playalike_learn::{Learned, Options, Reason, Replayed, Sample, TraceResult, Traces, adapt};
use playalike_scene::recording::Recording;
use playalike_tree::modifiers::Modifier;
use playalike_tree::{Preset, Tree};
use serde_json::{Value, json};

pub fn tree(body: &str) -> Tree {
    parse(&format!(
        "<root BTCPP_format=\"4\"><BehaviorTree ID=\"Main\">{body}</BehaviorTree></root>"
    ))
}

pub fn parse(text: &str) -> Tree {
    Tree::read(Path::new("tree.xml"), text.as_bytes(), &[]).unwrap()
}

/// Nodes that pick the nearest entity of a kind, walk to it and act on it.
pub fn go_and(verb: &str, kind: &str) -> String {
    format!(
        r#"<Scan kinds="{kind}" into="{{found}}"/><SetFromList name="nearest {kind}" list="{{found}}" into="{{target}}"/>
           <MoveTo target="{{target}}"/><Act name="{verb}" verb="{verb}" target="{{target}}"/>"#
    )
}

#[derive(Clone)]
pub struct Story {
    pub header: Value,
    ticks: Vec<Value>,
}

impl Story {
    pub fn new() -> Self {
        let header = json!({
            "playalike_recording": 1, "game": "story", "map": "field", "terrain": "open", "speed": 10, "reach": 0.5,
            "players": [{ "entity": 0, "name": "synthetic", "source": "script" }],
        });
        Self { header, ticks: Vec::new() }.put(0, 0, "hero", [0, 0])
    }

    pub fn add(mut self, tick: usize, key: &str, entry: Value) -> Self {
        while self.ticks.len() <= tick {
            self.ticks.push(json!({ "t": self.ticks.len() as f64 / 10.0, "set": [], "actions": [], "remove": [] }));
        }
        self.ticks[tick][key].as_array_mut().unwrap().push(entry);
        self
    }

    pub fn put(self, tick: usize, id: u32, kind: &str, position: [i32; 2]) -> Self {
        self.add(tick, "set", json!({ "id": id, "kind": kind, "pos": position }))
    }

    pub fn set(self, tick: usize, id: u32, attribute: &str, value: bool) -> Self {
        self.add(tick, "set", json!({ "id": id, "attrs": { attribute: value } }))
    }

    pub fn act(self, tick: usize, verb: &str, target: u32) -> Self {
        self.add(tick, "actions", json!({ "actor": 0, "verb": verb, "target": target }))
    }

    pub fn recording(&self) -> Recording {
        let text: String =
            [&self.header].into_iter().chain(&self.ticks).map(|line| format!("{line}\n")).collect();
        Recording::read(Path::new("story.jsonl"), text.as_bytes(), &mut Vec::new()).unwrap()
    }

    /// With the samples, step by step.
    pub fn adapt(&self, tree: &Tree, options: &Options) -> (TraceResult, Learned, Vec<Sample>) {
        let recordings = [self.recording()];
        let traces = Traces::new(&recordings, &tree.settings, &mut Vec::new()).unwrap();
        let adaptations = adapt(tree, &traces, options, &|| ()).unwrap();
        let replayed =
            Replayed::new(tree, options.preset, &traces, &[&adaptations[0]], &|| ()).unwrap();
        let mut samples =
            Vec::from_iter(replayed.by_site.iter().flat_map(|site| site.kept.clone()));
        samples.sort_by_key(|sample| sample.step);
        (replayed.results[0].clone(), replayed.fit(), samples)
    }

    pub fn learn(&self, tree: &Tree, preset: Preset) -> Learned {
        self.adapt(tree, &Options::new(preset)).1
    }

    /// For each step, the modifiers that fired and the names of the nodes below them.
    pub fn explain_with(&self, tree: &Tree, options: &Options) -> Vec<Result<String, Reason>> {
        let tell = |step: &playalike_learn::Explained| {
            let name = |node| tree.info(node).name.as_deref().unwrap_or("?");
            let firings = step
                .firings
                .iter()
                .map(|firing| format!("{} above {}", firing.modifier.name(), name(firing.node)));
            firings.chain(step.is_late.then(|| "late".into())).collect::<Vec<_>>().join(", ")
        };
        self.adapt(tree, options)
            .0
            .steps
            .iter()
            .map(|step| step.as_ref().map(tell).map_err(|why| why.reason))
            .collect()
    }

    pub fn explain(&self, tree: &Tree) -> Vec<String> {
        self.explain_with(tree, &Options::new(Preset::Default))
            .into_iter()
            .map(Result::unwrap)
            .collect()
    }

    /// Under both presets, this modifier alone explains the last action, and the other four
    /// together do not.
    pub fn assert_only(&self, modifier: Modifier, above: &str, tree: &Tree) {
        for preset in [Preset::Default, Preset::Paper] {
            let last = |modifiers: Vec<Modifier>| {
                self.explain_with(tree, &Options { preset, modifiers }).pop().unwrap()
            };
            let expected = Ok(format!("{} above {above}", modifier.name()));
            assert_eq!(last(Modifier::ALL.into()), expected, "{preset:?}");
            assert_eq!(last(vec![modifier]), expected, "{preset:?}");
            let others =
                last(Modifier::ALL.into_iter().filter(|&other| other != modifier).collect());
            assert!(others.is_err(), "{preset:?}: {others:?}");
        }
    }
}
