use std::collections::BTreeSet;
use std::path::Path;

use playalike_context::{Behavior, CONTEXTS_FILE};
use playalike_learn::contexts::Options;
use playalike_quake::Teacher;
use playalike_scene::recording::Library;
use serde_json::json;

use super::Arguments;
use crate::console::{Console, Failure, Outcome};
use crate::lesson::ContextsLesson;
use crate::model_folder::{self, OldModel};
use crate::report::{ContextsSection, Report};
use crate::shelf::Shelf;

pub fn run(
    arguments: &Arguments,
    behavior: &Behavior,
    recordings: &Shelf,
    held_out: &BTreeSet<String>,
    console: &Console,
) -> Result<Outcome, Failure> {
    let options = Options { preset: arguments.preset(), seed: arguments.seed };
    let section = learn_into(
        &arguments.output,
        behavior,
        (recordings, recordings.skipped),
        held_out,
        options,
        console,
    )?;
    console.warn(section.warnings.iter().cloned());
    Ok(Outcome { text: section.to_string(), json: json!(section) })
}

/// Writes the model with its report, which tells of the recordings that were `skipped`.
pub fn learn_into(
    folder: &Path,
    behavior: &Behavior,
    (recordings, skipped): (&dyn Library, usize),
    held_out: &BTreeSet<String>,
    options: Options,
    console: &Console,
) -> Result<ContextsSection, Failure> {
    let mut lesson = ContextsLesson::new(behavior, recordings, options, console)?;
    lesson.learned.numbers.trained_on.held_out = held_out.iter().cloned().collect();
    if lesson.learned.numbers.trained_on.game.as_str() == playalike_quake::record::GAME {
        lesson.learned.add_file(Teacher::FILE, Teacher::of(recordings)?.to_bytes());
    }
    let old = OldModel::of(folder);
    let scripts = behavior.scripts.iter().map(|script| (&*script.name, &script.tree.document.file));
    for (name, _) in scripts
        .chain([(CONTEXTS_FILE, &behavior.file)])
        .filter(|(_, source)| old.holds_work(source))
    {
        lesson.learned.numbers.crc32.remove(name);
    }
    let section = ContextsSection::new(&lesson);
    model_folder::write(
        folder,
        lesson.learned.files(),
        &Report::of_contexts(&section).skipping(skipped),
        &behavior.file,
        console,
    )?;
    Ok(section)
}
