mod formats;
mod guesses;
mod limits;
mod meshes;
mod nested;
mod outcomes;
mod personal_text;
mod shapes;
mod size;
mod spreadsheets;
mod telemetry;
mod terrain;
mod there_and_back;

use playalike_import::{Findings, ImportJob, Input, Mapping};
use playalike_privacy::Pseudonyms;
use playalike_scene::recording::{Playback, Recording, Source};
use playalike_scene::{Entity, EntityId, Symbol};

/// A hero walks along x to a wolf, and attacks it.
const STATES: &str = "time,id,kind,x,y,hp,angry
0,1,hero,0,0,10,
0,7,wolf,1.5,2,3.25,false
0.1,1,hero,0.5,0,10,
0.1,7,wolf,1.5,2,3.25,false
0.2,1,hero,1,0,10,
0.2,7,wolf,1.5,2,0,true
";
const ACTIONS: &str = "time,actor,verb,target\n0.1,1,attack,7\n";

/// The recordings and the warnings, or the error.
fn read_with(
    tables: &[(&str, &str)],
    settings: &[&str],
) -> Result<(Vec<Recording>, String), String> {
    let mut mapping = Mapping::default();
    settings
        .iter()
        .try_for_each(|setting| mapping.set(setting))
        .map_err(|problem| problem.to_string())?;
    read_by(tables, &mut mapping)
}

fn read_by(
    tables: &[(&str, &str)],
    mapping: &mut Mapping,
) -> Result<(Vec<Recording>, String), String> {
    let files = Vec::from_iter(tables.iter().map(|&(name, text)| (name, text.as_bytes())));
    let (recordings, findings) = import(&files, mapping, false)?;
    Ok((recordings, findings.warnings.iter().map(|warning| format!("{warning}\n")).collect()))
}

fn import(
    files: &[(&str, &[u8])],
    mapping: &mut Mapping,
    skip_bad: bool,
) -> Result<(Vec<Recording>, Findings), String> {
    let inputs = files.iter().map(|&(name, bytes)| Input::of_bytes(name.as_ref(), bytes)).collect();
    let (pseudonyms, scratch, monitor) =
        (&Pseudonyms::with_key(1), &std::env::temp_dir(), &Default::default());
    let (job, mut recordings) =
        (ImportJob { source: Source::Script, pseudonyms, skip_bad, scratch, monitor }, Vec::new());
    let findings = job.run(inputs, mapping, &mut |batch, _| {
        recordings.extend(batch);
        Ok(())
    });
    Ok((recordings, findings.map_err(|problem| problem.to_string())?))
}

fn read(states: &str, actions: &str) -> Result<Recording, String> {
    Ok(read_with(&[("states.csv", states), ("actions.csv", actions)], &[])?.0.remove(0))
}

fn entity(recording: &Recording, tick: usize, id: EntityId) -> Option<Entity> {
    Playback::new(&recording.ticks).seek(tick).get(id).cloned()
}

fn named(text: &str) -> EntityId {
    EntityId(Symbol::new(text).to_bits())
}

fn written(recording: &Recording) -> String {
    let mut text = Vec::new();
    recording.write(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}
