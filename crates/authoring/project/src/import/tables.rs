//! Importing a game's own logs by a mapping.

use std::path::Path;

use playalike_import::{Findings, ImportJob, MAPPING_FILE, Mapping, Sink};
use playalike_learn::estimate_physics;
use playalike_output::table::{counted, duration};
use playalike_output::{Monitor, Summary, files};
use playalike_privacy::Pseudonyms;
use playalike_report::is_titled;
use playalike_report::preview::{Preview, TITLE};
use playalike_scene::recording::Recording;
use playalike_scene::{Problem, Terrain};
use serde_json::json;

use super::destination::{Destination, Totals};
use super::job::ImportOptions;
use super::logs::{Logs, read_mapping};
use crate::recording_set::RecordingSet;

const MOST_NAMED_FILES: usize = 10;
const PREVIEW_FILE: &str = "preview.html";

pub struct TableImport<'a> {
    pub options: &'a ImportOptions<'a>,
    pub pseudonyms: &'a Pseudonyms,
    pub monitor: &'a Monitor,
}

impl TableImport<'_> {
    /// With the options' settings, and those of the recordings that the folder has already.
    pub fn mapping(&self, logs: &Logs) -> Result<Mapping, Problem> {
        let mut mapping = logs.mapping.clone();
        self.options.settings.iter().try_for_each(|assignment| mapping.set(assignment))?;
        if self.options.keep_names {
            mapping.keep_names = Some(true);
        }
        if let Some(file) =
            self.options.output.as_ref().map(|it| it.join(MAPPING_FILE)).filter(|it| it.is_file())
        {
            mapping.follow(&read_mapping(&file)?, &file)?;
        }
        Ok(mapping)
    }

    /// The mapping is filled in as far as the import gets, even if that fails.
    pub fn convert(
        &self,
        logs: Logs,
        mapping: &mut Mapping,
        scratch: &Path,
        take: &mut Sink<'_>,
    ) -> Result<Findings, Problem> {
        let Self { options, pseudonyms, monitor } = *self;
        let job = ImportJob {
            source: options.played_by,
            pseudonyms,
            skip_bad: options.skip_bad,
            scratch,
            monitor,
        };
        let mut estimates = Vec::new();
        let mut findings = job.run(logs.inputs, mapping, &mut |mut recordings, mapping| {
            estimates.extend(fill_in_physics(&mut recordings, mapping, &logs.source));
            take(recordings, mapping)
        })?;
        monitor.warn(findings.warnings.drain(..).chain(estimates));
        for (file, is_named) in logs.unread.iter().zip((0..).map(|it| it < MOST_NAMED_FILES)) {
            let what = if is_named { file.display().to_string() } else { "other files".into() };
            findings.leave_out(1, format!("{what}, in which no table was found"));
        }
        Ok(findings)
    }

    pub fn import(&self, logs: Logs) -> Result<(RecordingSet, Summary), Problem> {
        let (mut mapping, mut destination, mut preview) =
            (self.mapping(&logs)?, Destination::new(self.options)?, Preview::default());
        let findings = self.convert(
            logs,
            &mut mapping,
            &destination.scratch(),
            &mut |recordings, mapping| {
                recordings
                    .iter()
                    .filter(|_| self.options.output.is_some())
                    .for_each(|it| preview.add(it));
                destination.add(recordings, mapping.match_per_file == Some(true))
            },
        )?;
        let details = describe(&destination.totals, &findings, &mapping);
        let (recordings, mut summary) = destination.finish(details)?;
        if let Some(folder) = &self.options.output {
            let [mapping_file, preview_file] =
                [MAPPING_FILE, PREVIEW_FILE].map(|name| folder.join(name));
            if !mapping_file.exists() {
                files::replace(&mapping_file, mapping.to_string().as_bytes())?;
            }
            summary.text += &format!(
                "The folder's mapping is in {}. To change it, edit a copy and name that among the files.\n",
                mapping_file.display()
            );
            if !preview_file.exists()
                || std::fs::read(&preview_file).is_ok_and(|old| is_titled(&old, TITLE))
            {
                files::replace(&preview_file, preview.html()?.as_bytes())?;
                summary.text += &format!(
                    "Open {} to see whether the maps look right.\n",
                    preview_file.display()
                );
                summary.json["preview"] = json!(preview_file.to_string_lossy());
            }
        }
        Ok((recordings, summary))
    }
}

fn describe(
    &Totals { actions, players, synthetic, duration: seconds, .. }: &Totals,
    findings: &Findings,
    mapping: &Mapping,
) -> Summary {
    let text = format!(
        ", {} of {}{} in {}\n{}{}",
        counted(actions, "action"),
        counted(players, "player"),
        if synthetic > 0 { format!(" ({synthetic} synthetic)") } else { String::new() },
        duration(seconds.0),
        mapping.summary(),
        findings.summary(mapping),
    );
    Summary {
        text,
        json: json!({ "mapping": mapping, "guesses": findings.guesses, "left_out": findings.left_out }),
    }
}

/// One estimate from a batch of matches is better than one from each, and is warned of once.
fn fill_in_physics(
    recordings: &mut [Recording],
    mapping: &mut Mapping,
    source: &Path,
) -> Vec<Problem> {
    let lacks_reach = |recording: &Recording| {
        recording.header.reach.is_none()
            && !matches!(recording.header.terrain, Some(Terrain::Grid(_)))
    };
    let lacking = [
        mapping.speed.is_none()
            && recordings.iter().any(|recording| recording.header.speed.is_none()),
        mapping.reach.is_none() && recordings.iter().any(lacks_reach),
    ];
    let estimates = if lacking.contains(&true) { estimate_physics(recordings) } else { [None; 2] };
    let [speed, reach] = [0, 1].map(|index| estimates[index].filter(|_| lacking[index]));
    (mapping.speed, mapping.reach) = (mapping.speed.or(speed), mapping.reach.or(reach));
    for header in recordings.iter_mut().map(|recording| &mut recording.header) {
        (header.speed, header.reach) =
            (header.speed.or(mapping.speed), header.reach.or(mapping.reach));
    }
    let warn = |(key, value): (&str, Option<f32>)| {
        let cause =
            format!("the players' `{key}` is not given, so {} is estimated from the play", value?);
        Some(
            Problem::new(source, cause)
                .hint(format!("give the game's true value with --set {key}=N")),
        )
    };
    [("speed", speed), ("reach", reach)].into_iter().filter_map(warn).collect()
}
