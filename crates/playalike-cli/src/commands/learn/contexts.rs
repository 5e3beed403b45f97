use playalike_context::{Behavior, CONTEXTS_FILE};
use playalike_learn::contexts::Options;
use playalike_scene::recording::Recording;
use serde_json::json;

use super::Arguments;
use crate::console::{Console, Failure, Outcome};
use crate::lesson::ContextsLesson;
use crate::model_folder::{self, OldModel};
use crate::report::{ContextsSection, Report};

pub fn run(
    arguments: &Arguments,
    behavior: &Behavior,
    recordings: &[Recording],
    console: &Console,
) -> Result<Outcome, Failure> {
    let options = Options { preset: arguments.preset(), seed: arguments.seed };
    let mut lesson = ContextsLesson::new(behavior, recordings, options, console)?;
    let old = OldModel::of(&arguments.output);
    let scripts = behavior.scripts.iter().map(|script| (&*script.name, &script.tree.document.file));
    for (name, _) in scripts
        .chain([(CONTEXTS_FILE, &behavior.file)])
        .filter(|(_, source)| old.holds_work(source))
    {
        lesson.learned.numbers.crc32.remove(name);
    }
    let section = ContextsSection::new(&lesson);
    console.warn(section.warnings.iter().cloned());
    model_folder::write(
        &arguments.output,
        lesson.learned.files(),
        &Report::of_contexts(&section),
        &arguments.behavior,
        console,
    )?;
    Ok(Outcome { text: section.to_string(), json: json!(section) })
}
