//! From tables to recordings, in stages: their columns, their rows, the game's conventions, the
//! ticks, the names. A stage keeps a guess that the data confirms, and otherwise names the setting.

mod alike;
mod anonymize;
pub(crate) mod cells;
mod checks;
mod clock;
mod columns;
mod conventions;
mod durations;
mod facing;
mod file_matches;
mod findings;
mod ids;
mod interpreter;
mod key_presses;
mod limits;
mod log;
mod matches;
mod medians;
mod mesh;
pub(crate) mod names;
mod open;
mod outcomes;
mod players;
mod presence;
mod propose;
mod reader;
mod recording_builder;
mod removals;
mod scan;
mod shapes;
mod store;
mod survey;
mod table;
mod terrain;
mod ticks;
mod tiles;
mod timeline;
mod track_changes;
mod up_axis;
mod walls_check;

use std::path::Path;
use std::sync::Arc;

use playalike_output::Monitor;
use playalike_privacy::Pseudonyms;
use playalike_scene::Problem;
use playalike_scene::recording::{Recording, Source};
use playalike_sheet::Input;

pub use findings::Findings;
pub use open::{Contents, contents_of};
pub(crate) use table::excess_of_cells;

use crate::mapping::{Field, Mapping, UNNAMED_GAME};
use anonymize::Anonymizer;
use checks::Checker;
use clock::Clock;
use interpreter::Interpreter;
use recording_builder::RecordingBuilder;
use store::{Matches, Spill, Staged};

pub struct ImportJob<'a> {
    /// Of the players of whom the tables do not say.
    pub source: Source,
    pub pseudonyms: &'a Pseudonyms,
    /// Leaves out the rows that cannot be read, and counts them.
    pub skip_bad: bool,
    /// A folder for what does not fit in memory.
    pub scratch: &'a Path,
    pub monitor: &'a Monitor,
}

/// Takes the recordings, some at a time.
pub type Sink<'a> = dyn FnMut(Vec<Recording>, &mut Mapping) -> Result<(), Problem> + 'a;

impl ImportJob<'_> {
    /// The mapping is filled in as far as the work gets, even if it then fails.
    pub fn run(
        &self,
        inputs: Vec<Input>,
        mapping: &mut Mapping,
        sink: &mut Sink<'_>,
    ) -> Result<Findings, Problem> {
        let mut findings = Findings::default();
        let mut tables = open::tables(inputs, mapping, &mut findings, self.monitor)?;
        file_matches::name_by_file(&mut tables, mapping, &mut findings)?;
        let ids = survey::survey(&mut tables, mapping, &mut findings, self)?;
        let clock = Clock::propose(&tables, mapping, &mut findings)?;
        let main = up_axis::settle(&mut tables, mapping, &mut findings)?;
        let checker = Checker { tables: &tables, states: &tables[main], ids: &ids };

        let spill = Arc::new(Spill::new(self.scratch));
        let matches = reader::read(&tables, (&clock, &ids), spill.clone(), &mut findings, self)?;
        let converted = self.convert(matches, checker, (mapping, &mut findings));
        // What could not be read back may have looked like any other fault.
        let (staged, anonymizer) = spill.check().and(converted)?;

        let mut redaction = anonymizer.finish(mapping)?;
        self.monitor.progress("Writing recordings", staged.batch_count(), |progress| {
            staged.into_batches().try_for_each(|batch| {
                let mut batch = batch?;
                redaction.iter_mut().try_for_each(|it| it.apply(&mut batch))?;
                sink(batch, mapping).inspect(|()| progress())
            })
        })??;
        redaction.into_iter().for_each(|it| it.report(&mut findings));
        Ok(findings)
    }

    /// Personal text can be told only from all the recordings together, so they are not final yet.
    fn convert<'a>(
        &'a self,
        matches: Matches,
        checker: Checker<'a>,
        (mapping, findings): (&mut Mapping, &mut Findings),
    ) -> Result<(Staged, Anonymizer<'a>), Problem> {
        let states = checker.states;
        let mut interpreter = Interpreter::new(checker, self.source, &matches.labels);
        let pseudonyms = Some(self.pseudonyms).filter(|_| mapping.keep_names != Some(true));
        let anonymizer = Anonymizer::new(
            checker.ids,
            pseudonyms,
            names::names_accounts(states.heading(Field::Entity)),
        );
        let (mut builder, mut staged) =
            (RecordingBuilder::new(&states.sheet.file, anonymizer), Staged::new(self.scratch));
        self.monitor.progress("Making recordings", matches.steps(), |progress| {
            if let Some(sample) = matches.sample() {
                let counted = findings.left_out.clone();
                interpreter.interpret(sample, mapping, findings)?;
                findings.left_out = counted;
            }
            matches.into_batches().try_for_each(|(logs, steps)| {
                staged.make_room();
                let (logs, conventions) = interpreter.interpret(logs, mapping, findings)?;
                if logs.iter().any(|log| log.game.is_none()) {
                    mapping.game.get_or_insert_with(|| UNNAMED_GAME.into());
                }
                staged.add(builder.recordings(
                    &logs,
                    (mapping, conventions),
                    findings,
                    (progress, steps),
                )?);
                Ok(())
            })
        })??;
        builder.check(&checker, mapping, findings)?;
        interpreter.finish(&builder.terrains_used, findings);
        Ok((staged, builder.anonymizer))
    }
}
