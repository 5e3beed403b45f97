//! A first tree and a palette, or else first contexts, for a game of the user's own.

use std::path::{Path, PathBuf};

use playalike_agent::Error;
use playalike_context::CONTEXTS_FILE;
use playalike_induce::{Induced, induce};
use playalike_learn::{Traces, starting_contexts, with_palette};
use playalike_output::files::{self, Planned};
use playalike_output::table::{counted, percent};
use playalike_output::{Monitor, Summary};
use playalike_scene::Problem;
use playalike_scene::recording::{NameRole, RecordingSource, Vocabulary};
use playalike_tree::{MOVEMENT_FILES, Settings, TREE_FILE, Tree, palette};
use serde_json::json;

use crate::hold_out::{self, HoldOut};
use crate::recording_set::{Reading, RecordingSet};
use crate::starting_files;
use crate::vetting::Checks;

pub const PALETTE_FILE: &str = "palette.xml";

/// As for `learn`, which sets the same groups aside if it is given the same.
pub struct Options {
    pub checks: Checks,
    pub hold_out: Vec<HoldOut>,
    pub seed: u64,
}

/// Writes the files, of which none may be there with other contents.
pub fn write(
    paths: &[PathBuf],
    folder: &Path,
    Options { checks, hold_out, seed }: Options,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let mut recordings = RecordingSet::read(paths, Reading::default(), monitor)?;
    recordings.check_one_game()?;
    checks.remove_personal_text(&mut recordings, None, monitor)?;
    checks.apply(&mut recordings, None, monitor)?;
    let held_out = hold_out::choose(&hold_out, &recordings.groups(), seed)?;
    let everyone = recordings.clone();
    recordings.keep_players(|player| !held_out.contains(player.group()));
    let traces = Traces::new(&recordings, &Settings::default(), &mut Vec::new())?;
    let (behavior, (planned, mut summary)) = match traces.infos() {
        [] => (CONTEXTS_FILE, contexts(&recordings, &paths[0], folder)?),
        _ => (TREE_FILE, tree(induce(&traces, monitor)?, &recordings.vocabulary(), folder)?),
    };
    summary.add_sentence(hold_out::tell_of_held_out(&held_out));
    summary.json["held_out"] = json!(held_out);
    let sources = Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(" ");
    let [behavior, model] = [behavior, "model"].map(|name| folder.join(name));
    let hold_out = hold_out::as_arguments(&hold_out, seed);
    summary.text += &format!(
        "Next: playalike learn {} {sources}{hold_out} -o {}\n",
        behavior.display(),
        model.display()
    );
    let copies = starting_files::copies(&everyone, paths, folder, monitor)?;
    files::add(&planned)?;
    let mut written = Vec::from_iter(planned.into_iter().map(|(path, _)| path));
    if let Some(copies) = copies {
        written.extend(copies.paths());
        copies.commit()?;
        let copies = folder.join("recordings");
        summary.text += &format!(
            "To replay the copies in {}: playalike studio {}\n",
            copies.display(),
            folder.display()
        );
    }
    summary.json["files"] = written.iter().map(|path| path.to_string_lossy()).collect();
    Ok(summary)
}

fn contexts(
    recordings: &dyn RecordingSource,
    source: &Path,
    folder: &Path,
) -> Result<(Vec<Planned>, Summary), Problem> {
    let cause = "no player takes an action or works a control, so there is nothing to learn";
    let contexts = starting_contexts(recordings)?.ok_or_else(|| Problem::new(source, cause))?;
    let file = folder.join(CONTEXTS_FILE);
    let text = format!(
        "The recordings hold only controls, so they get contexts and no tree. Wrote {}\n",
        file.display()
    );
    Ok((vec![(file, contexts.into())], Summary { text, json: json!({}) }))
}

fn tree(
    induced: Induced,
    vocabulary: &Vocabulary,
    folder: &Path,
) -> Result<(Vec<Planned>, Summary), Error> {
    let Induced { xml, movement, branches, nodes, decisions, agreement, advice } = induced;
    let [file, palette_file, movement_file] =
        [TREE_FILE, PALETTE_FILE, MOVEMENT_FILES[0][0]].map(|name| folder.join(name));
    let tree = with_palette(&Tree::read(&file, xml.as_bytes(), &[])?);
    let palette = palette::file(|port| match port {
        "verb" => vocabulary.names(NameRole::Verb),
        "kinds" => vocabulary.names(NameRole::Kind),
        "if" | "keep" | "lowest" | "value" => vocabulary.names(NameRole::Attribute),
        _ => Vec::new(),
    });
    let mut text = format!(
        "Wrote a tree of {} in {} to {}, and the nodes for Groot2 to {}\n  \
         Before it learns, it does what the player did at {} of the {} that it was induced from.\n",
        counted(branches, "branch"),
        counted(nodes, "node"),
        file.display(),
        palette_file.display(),
        percent(agreement),
        counted(decisions, "decision"),
    );
    let mut planned = vec![(file, tree.into()), (palette_file, palette.into())];
    if let Some(movement) = movement {
        text += &format!("Wrote contexts for its movement to {}\n", movement_file.display());
        planned.push((movement_file, movement.into()));
    }
    if !advice.is_empty() {
        text += "The recordings leave this open:\n";
        text.extend(advice.iter().map(|sentence| format!("  - {sentence}\n")));
    }
    let json = json!({ "branches": branches, "nodes": nodes, "decisions": decisions, "agreement": agreement, "advice": advice });
    Ok((planned, Summary { text, json }))
}
