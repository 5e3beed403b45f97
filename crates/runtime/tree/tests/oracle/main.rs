//! Compares the order of ticks and halts with BehaviorTree.CPP's own.

mod generate;

use std::io::{Seek, Write};
use std::process::Command;
use std::sync::{Arc, Mutex};

use playalike_scene::{EntityId, Level, Pose, Scene, Seconds, Terrain, Value, View};
use playalike_tree::{AgentInspector, Input, Leaf, LeafType, Outcome, Scratch, Status, Tree, Turn};

const TICKS: usize = 12;

struct Probe(Arc<Mutex<Vec<String>>>);

fn label_and_results(turn: &Turn<'_, '_>) -> (&'static str, &'static [u8]) {
    let Value::Symbol(script) = turn.input("script") else { panic!("a probe has no script") };
    script.as_str().split_once('-').map(|(label, results)| (label, results.as_bytes())).unwrap()
}

impl Leaf for Probe {
    fn tick(&self, turn: &mut Turn<'_, '_>) -> Status {
        let (label, results) = label_and_results(turn);
        self.0.lock().unwrap().push(label.into());
        let next = &mut turn.state()[0];
        let result = results[usize::from(*next)];
        *next = (*next + 1) % results.len() as u8;
        if result == b'R' { Status::Running } else { (result == b'S').into() }
    }

    fn halt(&self, turn: &mut Turn<'_, '_>) {
        self.0.lock().unwrap().push(format!("halt-{}", label_and_results(turn).0));
    }
}

fn story(xml: &str) -> String {
    let words = Arc::default();
    let leaves = ["Probe", "Test"]
        .map(|name| LeafType::new(name, Probe(Arc::clone(&words))).input("script").state(1));
    let tree =
        Tree::read("tree.xml".as_ref(), xml.replace(" name=", " script=").as_bytes(), &leaves)
            .unwrap();
    let (level, scene) = (Level::new("void".into(), Terrain::Open, 1.0), Scene::default());
    let view = View { level: &level, scene: &scene, actor: EntityId(0), pose: Pose::default() };
    let mut memory = tree.new_memory();
    for _ in 0..TICKS {
        let input = Input { view, elapsed: Seconds(0.01), outcome: Outcome::Done };
        let status = tree.tick_once(&mut memory, input, &mut Scratch::default()).status;
        let variables = AgentInspector { tree: &tree, block: &memory }.variables();
        let values = ["a", "b"].map(|name| {
            variables.iter().find(|(known, _)| known.as_str() == name).unwrap().1.number().unwrap()
                as i32
        });
        words
            .lock()
            .unwrap()
            .push(format!("=> {} {values:?} |", format!("{status:?}").to_uppercase()));
    }
    words.lock().unwrap().join(" ")
}

/// `ORACLE` may name another program that does what `oracle.py` does, such as one built on a newer release.
#[test]
#[ignore = "needs behaviortreepy in target/oracle, as .ci/install leaves it"]
fn generated_trees_tick_and_halt_in_the_same_order() {
    let here = env!("CARGO_MANIFEST_DIR");
    let (mut oracle, is_old) = match std::env::var_os("ORACLE") {
        Some(program) => (Command::new(program), false),
        None => {
            let mut python = Command::new(format!("{here}/../../../target/oracle/bin/python"));
            python.arg(format!("{here}/tests/oracle/oracle.py"));
            (python, true)
        }
    };
    let count = std::env::var("TREES").map_or(10_000, |count| count.parse().unwrap());
    let trees: Vec<String> = (0..count).map(|seed| generate::tree(seed, is_old)).collect();
    let mut file = tempfile::tempfile().unwrap();
    trees.iter().for_each(|tree| writeln!(file, "{tree}").unwrap());
    file.rewind().unwrap();
    let output = oracle.args(["tick", &TICKS.to_string()]).stdin(file).output().unwrap();
    let theirs = String::from_utf8(output.stdout).unwrap();
    assert_eq!(theirs.lines().count(), trees.len(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut differing: Vec<_> =
        trees.iter().zip(theirs.lines()).filter(|(tree, theirs)| story(tree) != *theirs).collect();
    differing.sort_by_key(|(tree, _)| tree.len());
    let shortest = differing
        .iter()
        .take(4)
        .map(|(tree, theirs)| format!("{tree}\nours:   {}\ntheirs: {theirs}\n\n", story(tree)));
    assert!(
        differing.is_empty(),
        "{} of {count} differ\n{}",
        differing.len(),
        shortest.collect::<String>()
    );
    assert!(theirs.matches("halt-").count() > trees.len() / 5, "the trees hardly ever halt a leaf");
}
