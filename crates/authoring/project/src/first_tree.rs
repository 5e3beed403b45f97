//! A first tree and a palette, or else first contexts, for a game of the user's own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use askama::Template;
use playalike_context::CONTEXTS_FILE;
use playalike_learn::naming::spaced;
use playalike_learn::sketch::{Fact, Job, jobs};
use playalike_learn::{starting_contexts, with_palette};
use playalike_scene::recording::{NameRole, Vocabulary};
use playalike_scene::{Problem, Symbol};
use playalike_tree::{TREE_FILE, Tree, palette};

use crate::recording_set::{Reading, RecordingSet};
use crate::starting_files;
use crate::vetting::Checks;
use playalike_agent::Error;
use playalike_output::Monitor;
use playalike_output::files::Planned;
use playalike_output::table::counted;

pub const PALETTE_FILE: &str = "palette.xml";
/// More means that verbs or kinds hold ids or free text.
const MAX_JOBS: usize = 200;

#[derive(Template)]
#[template(path = "first-tree.xml")]
struct FirstTree {
    branches: Vec<Branch>,
}

struct Branch {
    id: String,
    name: String,
    times: String,
    verb: Symbol,
    kind: Option<Symbol>,
    check: String,
    keep: String,
}

mod filters {
    /// Escapes no more than it must, so that an expression stays readable.
    #[askama::filter_fn]
    pub fn attribute(text: &str, _: &dyn askama::Values) -> askama::Result<String> {
        Ok(text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"))
    }
}

pub fn plan(
    paths: &[PathBuf],
    folder: &Path,
    checks: Checks,
    monitor: &Monitor,
) -> Result<(Vec<Planned>, String), Error> {
    let mut recordings =
        RecordingSet::read(paths, Reading { skip_bad: false, hold_all: true }, monitor)?;
    recordings.check_one_game()?;
    checks.remove_personal_text(&mut recordings, None, monitor)?;
    checks.apply(&mut recordings, None, monitor)?;
    let recordings = recordings.into_recordings()?;
    let jobs = jobs(&recordings);
    let fault = |cause: String| Problem::new(&paths[0], cause);
    let sources = Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(" ");
    if jobs.is_empty() {
        let text = starting_contexts(&recordings)?.ok_or_else(|| {
            fault(
                "no player takes an action or works a control, so there is nothing to learn".into(),
            )
        })?;
        let (file, model) = (folder.join(CONTEXTS_FILE), folder.join("model"));
        let said = format!(
            "The recordings hold only controls, so they get contexts and no tree. Wrote {0}\nNext: playalike learn {0} {sources} -o {1}\n",
            file.display(),
            model.display(),
        );
        let mut planned = vec![(file, text.into())];
        let copied = starting_files::plan_copies(recordings, paths, folder, &mut planned)?;
        return Ok((planned, said + &copied));
    }
    if jobs.len() > MAX_JOBS {
        let problem = fault(format!(
            "the players' actions pair {} verbs and kinds, over the limit of {MAX_JOBS}",
            jobs.len()
        ));
        return Err(problem
            .hint("a verb or a kind should be one of a few fixed words, without an id in it")
            .into());
    }
    let mut names = jobs.iter().flat_map(|job| [job.verb].into_iter().chain(job.kind));
    if let Some(name) = names.find(|name| !can_be_written(name.as_str())) {
        let problem = fault(format!("a tree has no way to name the verb or kind `{name}`"));
        return Err(problem
            .hint("rename it, without braces, `;`, `,`, control characters or spaces at its ends")
            .into());
    }
    let mut ids = HashSet::new();
    let branches = jobs.iter().map(|job| branch(job, &mut ids)).collect();
    let file = folder.join(TREE_FILE);
    let text = FirstTree { branches }.render().map_err(|error| Problem::new(&file, error))?;
    let tree = with_palette(&Tree::read(&file, text.as_bytes(), &[])?);
    let vocabulary = Vocabulary::of(&recordings);
    let palette = palette::file(|port| match port {
        "verb" => vocabulary.names(NameRole::Verb),
        "kinds" => vocabulary.names(NameRole::Kind),
        "if" | "keep" | "lowest" | "value" => vocabulary.names(NameRole::Attribute),
        _ => Vec::new(),
    });
    let said = format!(
        "Wrote a tree of {} to {1}, and the nodes for Groot2 to {2}\nNext: playalike check {1} {sources}\nThen: playalike learn {1} {sources} -o {3}\n",
        counted(jobs.len(), "branch"),
        file.display(),
        folder.join(PALETTE_FILE).display(),
        folder.join("model").display(),
    );
    let mut planned = vec![(file, tree.into()), (folder.join(PALETTE_FILE), palette.into())];
    let copied = starting_files::plan_copies(recordings, paths, folder, &mut planned)?;
    Ok((planned, said + &copied))
}

/// A port takes braces for a variable, and `;` or `,` for a list.
fn can_be_written(name: &str) -> bool {
    let is_special = |letter: char| letter.is_control() || "{};,".contains(letter);
    !name.is_empty() && name.trim() == name && !name.contains(is_special)
}

fn branch(job: &Job, ids: &mut HashSet<String>) -> Branch {
    let words: Vec<Symbol> = [job.verb].into_iter().chain(job.kind).collect();
    let parts =
        words.iter().flat_map(|word| word.as_str().split(|letter: char| !letter.is_alphanumeric()));
    let stem: String = parts.flat_map(capitalized).collect();
    let is_type = |id: &String| palette::tickable().any(|known| known.name == id) || id == "Main";
    let mut numbered =
        [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
    let joined = |entity: &str, facts: &[Fact]| {
        let tests = facts.iter().map(|fact| format!("{entity}.{fact}"));
        // XML has no way to write most control characters.
        Vec::from_iter(tests.filter(|test| !test.contains(char::is_control))).join(" && ")
    };
    Branch {
        id: numbered
            .find(|id| !id.is_empty() && !is_type(id) && ids.insert(id.clone()))
            .unwrap_or_default(),
        name: Vec::from_iter(words.into_iter().map(spaced)).join(" "),
        times: counted(job.count, "time"),
        verb: job.verb,
        kind: job.kind,
        check: joined("self", &job.of_player),
        keep: joined("it", &job.of_target),
    }
}

fn capitalized(word: &str) -> impl Iterator<Item = char> {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1))
}
