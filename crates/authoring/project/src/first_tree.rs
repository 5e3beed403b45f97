//! A first tree and a palette, or else first contexts, for a game of the user's own.

use std::path::{Path, PathBuf};

use playalike_agent::{Error, Model};
use playalike_context::CONTEXTS_FILE;
use playalike_learn::{Traces, starting_contexts, with_palette};
use playalike_output::files::{self, NamedFile};
use playalike_output::table::{counted, percent};
use playalike_output::{Monitor, Summary};
use playalike_scene::Problem;
use playalike_scene::recording::{NameRole, Vocabulary};
use playalike_tree::{MOVEMENT_FILES, Settings, TREE_FILE, Tree, palette};
use serde_json::json;

use crate::hold_out::{self, HoldOut};
use crate::recording_set::{Reading, RecordingSet};
use crate::starting_files;
use crate::vetting::Checks;

pub const PALETTE_FILE: &str = "palette.xml";

/// How to [`induce`].
#[derive(Clone)]
pub struct InduceOptions {
    /// The groups of players to keep out of the tree. Give `learn` the same, with the same seed.
    pub hold_out: Vec<HoldOut>,
    /// Seeds the choice of held-out play. The default is 1.
    pub seed: u64,
    /// What to accept in the recordings.
    pub checks: Checks,
}

impl Default for InduceOptions {
    fn default() -> Self {
        Self { hold_out: Vec::new(), seed: 1, checks: Checks::default() }
    }
}

/// What [`induce`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Induced {
    /// As written, and ready to learn.
    pub behavior: Model,
    /// Each file's name and contents. Give them to `learn` as [`beside`](crate::LearnOptions::beside).
    pub files: Vec<(String, Vec<u8>)>,
    /// How well it fits the recordings, and what they leave open.
    pub summary: Summary,
}

/// Writes a readable tree from recordings alone or, if they hold only controls, contexts.
pub fn induce(
    mut recordings: RecordingSet,
    options: InduceOptions,
    monitor: &Monitor,
) -> Result<Induced, Error> {
    let (files, summary) = first_files(&mut recordings, None, &options, monitor)?;
    let named = Vec::from_iter(files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])));
    Ok(Induced { behavior: Model::from_bytes(&named, &[])?, files, summary })
}

/// The behavior's file comes first. The summary tells of the folder, if there is one. The recordings are left vetted.
fn first_files(
    everyone: &mut RecordingSet,
    folder: Option<&Path>,
    InduceOptions { hold_out, seed, checks }: &InduceOptions,
    monitor: &Monitor,
) -> Result<(Vec<NamedFile>, Summary), Error> {
    everyone.check_one_game()?;
    checks.remove_personal_text(everyone, None, monitor)?;
    checks.apply(everyone, None, monitor)?;
    let held_out = hold_out::choose(hold_out, &everyone.groups(), *seed)?;
    let mut recordings = everyone.clone();
    recordings.keep_players(|player| !held_out.contains(player.group()));
    let traces = Traces::new(&recordings, &Settings::default(), &mut Vec::new())?;
    let (files, mut summary) = match traces.infos() {
        [] => contexts(&recordings, folder)?,
        _ => tree(playalike_induce::induce(&traces, monitor)?, &recordings.vocabulary(), folder)?,
    };
    summary.add_sentence(hold_out::tell_of_held_out(&held_out));
    summary.json["held_out"] = json!(held_out);
    Ok((files, summary))
}

/// Writes the files, of which none may be there with other contents.
pub fn write(
    paths: &[PathBuf],
    folder: &Path,
    options: InduceOptions,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let mut everyone = RecordingSet::read(paths, Reading::default(), monitor)?;
    let (files, mut summary) = first_files(&mut everyone, Some(folder), &options, monitor)?;
    let planned = Vec::from_iter(files.into_iter().map(|(name, bytes)| (folder.join(name), bytes)));
    let sources = Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(" ");
    let (behavior, model) = (&planned[0].0, folder.join("model"));
    let hold_out = hold_out::as_arguments(&options.hold_out, options.seed);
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
    recordings: &RecordingSet,
    folder: Option<&Path>,
) -> Result<(Vec<NamedFile>, Summary), Problem> {
    let cause = "no player takes an action or works a control, so there is nothing to learn";
    let nothing = || Problem::new("the recordings".as_ref(), cause);
    let contexts = starting_contexts(recordings)?.ok_or_else(nothing)?;
    let place = folder.map(|it| format!(" Wrote {}", it.join(CONTEXTS_FILE).display()));
    let text = format!(
        "The recordings hold only controls, so they get contexts and no tree.{}\n",
        place.unwrap_or_default()
    );
    Ok((vec![(CONTEXTS_FILE.into(), contexts.into())], Summary { text, json: json!({}) }))
}

fn tree(
    induced: playalike_induce::Induced,
    vocabulary: &Vocabulary,
    folder: Option<&Path>,
) -> Result<(Vec<NamedFile>, Summary), Error> {
    let playalike_induce::Induced { xml, movement, branches, nodes, decisions, agreement, advice } =
        induced;
    let [file, palette_file, movement_file] = [TREE_FILE, PALETTE_FILE, MOVEMENT_FILES[0][0]]
        .map(|name| folder.unwrap_or("".as_ref()).join(name));
    let tree = with_palette(&Tree::read(&file, xml.as_bytes(), &[])?);
    let palette = palette::file(|port| match port {
        "verb" => vocabulary.names(NameRole::Verb),
        "kinds" => vocabulary.names(NameRole::Kind),
        "if" | "keep" | "lowest" | "value" => vocabulary.names(NameRole::Attribute),
        _ => Vec::new(),
    });
    let size = format!("{} in {}", counted(branches, "branch"), counted(nodes, "node"));
    let made = match folder {
        Some(_) => format!(
            "Wrote a tree of {size} to {}, and the nodes for Groot2 to {}",
            file.display(),
            palette_file.display()
        ),
        None => format!("Induced a tree of {size}."),
    };
    let mut text = format!(
        "{made}\n  Before it learns, it does what the player did at {} of the {} that it was induced from.\n",
        percent(agreement),
        counted(decisions, "decision"),
    );
    let mut planned = vec![(TREE_FILE.into(), tree.into()), (PALETTE_FILE.into(), palette.into())];
    if let Some(movement) = movement {
        text.extend(
            folder.map(|_| {
                format!("Wrote contexts for its movement to {}\n", movement_file.display())
            }),
        );
        planned.push((MOVEMENT_FILES[0][0].into(), movement.into()));
    }
    if !advice.is_empty() {
        text += "The recordings leave this open:\n";
        text.extend(advice.iter().map(|sentence| format!("  - {sentence}\n")));
    }
    let json = json!({ "branches": branches, "nodes": nodes, "decisions": decisions, "agreement": agreement, "advice": advice });
    Ok((planned, Summary { text, json }))
}
