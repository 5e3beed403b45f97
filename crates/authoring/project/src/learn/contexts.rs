use playalike_agent::{Error, Model};
use playalike_context::{Behavior, CONTEXTS_FILE};
use playalike_learn::contexts::Options;
use playalike_learn::training::ContextsTraining;
use playalike_output::{Monitor, Summary};
use playalike_report::{ContextsSection, Report};
use playalike_scene::recording::RecordingSource;

use super::job::{LearnOptions, Learned, Selection};
use crate::model_folder::{self, OldModel, REPORT_FILE};

/// Learns from recordings that have been checked. A study needs the other two results.
pub fn learn_contexts<'a>(
    behavior: &'a Behavior,
    recordings: &dyn RecordingSource,
    selection: &Selection,
    &LearnOptions { ref output, preset, seed, game, .. }: &LearnOptions<'_>,
    monitor: &Monitor,
) -> Result<(Learned, ContextsTraining<'a>, ContextsSection), Error> {
    let mut training =
        ContextsTraining::new(behavior, recordings, Options { preset, seed }, monitor)?;
    let learned = &mut training.learned;
    learned.numbers.trained_on.held_out = selection.held_out.iter().cloned().collect();
    for (name, contents) in game.map_or(Ok(Vec::new()), |game| game.model_files(recordings))? {
        learned.add_file(&name, contents);
    }
    if let Some(old) = output.as_deref().map(OldModel::of) {
        let scripts = behavior.scripts.iter().map(|it| (&*it.name, &it.tree.document.file));
        let sources = scripts.chain([(CONTEXTS_FILE, &behavior.file)]);
        for (name, _) in sources.filter(|(_, source)| old.holds_edited_file(source)) {
            learned.numbers.crc32.remove(name);
        }
    }
    let (section, mut files) = (ContextsSection::new(&training), training.learned.files());
    let report = Report::of_contexts(&section).skipping(selection.skipped);
    files.push((REPORT_FILE.into(), report.html()?.into()));
    output.iter().try_for_each(|it| model_folder::write(it, &files, &behavior.file, monitor))?;
    monitor.warn(section.warnings.iter().cloned());
    let named = Vec::from_iter(files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])));
    let model = output
        .as_ref()
        .map_or_else(|| Model::from_bytes(&named, &[]), |folder| Model::open(folder, &[]))?;
    let summary = Summary { text: section.to_string(), json: serde_json::json!(section) };
    Ok((Learned { model, files, summary }, training, section))
}
