use playalike_context::Behavior;
use playalike_learn::contexts::Options;
use playalike_scene::recording::Recording;
use serde_json::json;

use super::Arguments;
use crate::console::{Console, Failure, Outcome};
use crate::lesson::ContextsLesson;
use crate::model_folder;
use crate::report::{ContextsSection, Report};

pub fn run(
    arguments: &Arguments,
    behavior: &Behavior,
    recordings: &[Recording],
    console: &Console,
) -> Result<Outcome, Failure> {
    let options = Options { preset: arguments.preset(), seed: arguments.seed };
    let lesson = ContextsLesson::new(behavior, recordings, options, console)?;
    let section = ContextsSection::new(&lesson);
    console.warn(section.warnings.iter().cloned());
    model_folder::write(
        &arguments.output,
        lesson.learned.files,
        &Report::of_contexts(&section),
        &arguments.behavior,
        console,
    )?;
    Ok(Outcome { text: section.to_string(), json: json!(section) })
}
