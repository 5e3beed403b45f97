use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use playalike_scene::Symbol;
use playalike_scene::expr::VarId;
use playalike_scene::recording::{NameRole, Recording, Source, Vocabulary, is_recording};
use playalike_tree::{Kind, Model, NodeId, Tree};
use serde_json::{Value, json};

use crate::console::{Console, Failure, Outcome};
use crate::inputs::{self, Spelling};
use crate::table::counted;

#[derive(clap::Args)]
pub struct Arguments {
    /// Trees, models, recordings and folders of recordings. Trees are checked against the recordings
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    spelling: Spelling,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let holds_recordings =
        |path: &PathBuf| is_recording(path) || path.is_dir() && !inputs::is_model(path);
    let (recording_paths, behaviors): (Vec<_>, Vec<_>) =
        arguments.files.iter().cloned().partition(holds_recordings);
    let mut problems = Vec::new();
    let recordings = inputs::recordings_of_any_game(&recording_paths, console).unwrap_or_else(
        |Failure(found)| {
            problems = found;
            Vec::new()
        },
    );
    let (mut text, mut described) = (String::new(), Vec::new());
    for path in &behaviors {
        let check = |model: Model| {
            if !recordings.is_empty() {
                arguments.spelling.check_against(&model.tree, &recordings, console)?;
            }
            Ok(describe_model(path, &model))
        };
        match inputs::model(path, console).and_then(check) {
            Ok(outcome) => {
                text += &outcome.text;
                described.push(outcome.json);
            }
            Err(Failure(found)) => problems.extend(found),
        }
    }
    if !problems.is_empty() {
        return Err(Failure(problems));
    }
    let mut json = json!({ "behaviors": described, "recordings": null });
    if !recordings.is_empty() {
        let outcome = describe_recordings(&recordings);
        text += &outcome.text;
        json["recordings"] = outcome.json;
    }
    Ok(Outcome { text, json })
}

fn listed(names: &[&str]) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

fn describe_model(path: &Path, model: &Model) -> Outcome {
    let tree = &model.tree;
    let verbs: Vec<&str> =
        tree.info(NodeId::ROOT).annotations.verbs.iter().copied().map(Symbol::as_str).collect();
    let nodes = counted(tree.nodes().len(), "node");
    let mut text = match &model.trained_on {
        None => format!("{}: a tree of {nodes}\n", path.display()),
        Some(data) => format!(
            "{}: a model of {nodes} and {}, learned from {} of {}\n",
            path.display(),
            counted(tree.sites().len(), "modifier"),
            counted(data.traces, "trace"),
            data.game,
        ),
    };
    text += &format!("  actions: {}\n", listed(&verbs));
    let calls = tree.nodes().filter(|&node| matches!(tree.kind(node), Kind::SubTree));
    let subtrees: Vec<Outcome> = calls.map(|call| describe_call(tree, call)).collect();
    let mut seen = BTreeSet::new();
    text.extend(subtrees.iter().map(|subtree| &*subtree.text).filter(|&line| seen.insert(line)));
    let json = json!({
        "file": path.to_string_lossy(),
        "nodes": tree.nodes().len(),
        "actions": verbs,
        "modifiers": tree.sites().len(),
        "trained_on": model.trained_on,
        "subtrees": subtrees.into_iter().map(|subtree| subtree.json).collect::<Value>(),
    });
    Outcome { text, json }
}

fn describe_call(tree: &Tree, call: NodeId) -> Outcome {
    let info = tree.info(call);
    let id = tree.document.element(info.element).value("ID").unwrap_or_default();
    let names = |variables: &[VarId]| {
        variables.iter().map(|&variable| tree.variable_name(variable).as_str()).collect::<Vec<_>>()
    };
    let verbs: Vec<&str> = info.annotations.verbs.iter().copied().map(Symbol::as_str).collect();
    let (consumes, produces) =
        (names(&info.annotations.consumed), names(&info.annotations.produced));
    Outcome {
        text: format!(
            "  subtree {id}: performs {}; consumes {}; produces {}\n",
            listed(&verbs),
            listed(&consumes),
            listed(&produces)
        ),
        json: json!({ "id": id, "line": info.line, "actions": verbs, "consumes": consumes, "produces": produces }),
    }
}

fn describe_recordings(recordings: &[Recording]) -> Outcome {
    let headers = || recordings.iter().map(|recording| &recording.header);
    let distinct = |names: &mut dyn Iterator<Item = Symbol>| {
        Vec::from_iter(names.map(Symbol::as_str).collect::<BTreeSet<_>>())
    };
    let (games, maps) = (
        distinct(&mut headers().map(|header| header.game)),
        distinct(&mut headers().map(|header| header.map)),
    );
    let players = || headers().flat_map(|header| &header.players);
    let (traces, people) =
        (players().count(), players().filter(|player| player.source == Source::Person).count());
    let groups = players().map(|player| player.group()).collect::<BTreeSet<_>>().len();
    let ticks: usize = recordings.iter().map(|recording| recording.ticks.len()).sum();
    let actions: usize = recordings.iter().map(Recording::action_count).sum();
    let seconds: f64 = recordings.iter().map(|recording| recording.duration().0).sum();
    let vocabulary = Vocabulary::of(recordings);
    let [kinds, attributes, verbs] =
        [NameRole::Kind, NameRole::Attribute, NameRole::Verb].map(|role| vocabulary.names(role));
    let text = format!(
        "{} of {}: {:.1} minutes, {}, {}\n  {} in {}: {people} of people, {} synthetic\n  maps: {}\n  kinds: {}\n  attributes: {}\n  verbs: {}\n",
        counted(recordings.len(), "recording"),
        listed(&games),
        seconds / 60.0,
        counted(ticks, "tick"),
        counted(actions, "action"),
        counted(traces, "trace"),
        counted(groups, "group"),
        traces - people,
        listed(&maps),
        listed(&kinds),
        listed(&attributes),
        listed(&verbs),
    );
    let json = json!({
        "count": recordings.len(), "games": games, "maps": maps, "seconds": seconds, "ticks": ticks, "actions": actions,
        "traces": traces, "traces_of_people": people, "groups": groups, "kinds": kinds, "attributes": attributes, "verbs": verbs,
    });
    Outcome { text, json }
}
