//! The modifiers' training samples, as `docs/models.md` describes them.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use playalike_learn::{Replayed, Sample, Trace};
use playalike_scene::{EntityId, Seconds};
use playalike_tree::choice::Cue;
use playalike_tree::modifiers::Answer;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::json;

/// Each cue as its index in the trace's list, with its amount.
type Cues = Vec<(usize, f32)>;

#[derive(Serialize)]
struct Line {
    modifier: usize,
    t: Seconds,
    intervened: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chosen: Option<EntityId>,
    context: Cues,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    candidates: Vec<(EntityId, Cues)>,
}

/// A gzip member for each trace, so that they compress in parallel.
pub fn encode(replayed: &Replayed<'_>) -> io::Result<Vec<u8>> {
    let members =
        replayed.traces.par_iter().map(|(trace, result)| encode_trace(trace, &result.samples));
    Ok(members.collect::<io::Result<Vec<_>>>()?.concat())
}

fn encode_trace(trace: &Trace<'_>, samples: &[Sample]) -> io::Result<Vec<u8>> {
    let (mut names, mut indices) = (Vec::new(), FxHashMap::default());
    let mut indexed = |cues: &[(Cue, f32)]| -> Cues {
        let mut index = |cue: Cue| {
            *indices.entry(cue).or_insert_with(|| {
                names.push(cue.to_string());
                names.len() - 1
            })
        };
        cues.iter().map(|&(cue, amount)| (index(cue), (amount * 1000.0).round() / 1000.0)).collect()
    };
    let milliseconds = |time: Seconds| Seconds((time.0 * 1000.0).round() / 1000.0);
    let mut lines = Vec::new();
    for sample in samples {
        let situation = &sample.situation;
        let line = Line {
            modifier: sample.site.index(),
            t: milliseconds(trace.steps[sample.step].start + sample.time),
            intervened: sample.intervened(),
            after: matches!(sample.answer, Answer::After(_)).then(|| milliseconds(sample.pause())),
            chosen: situation.alternatives[sample.taken()].entity,
            context: indexed(situation.context()),
            candidates: situation
                .alternatives
                .iter()
                .filter_map(|one| Some((one.entity?, indexed(situation.cues_of(one)))))
                .collect(),
        };
        serde_json::to_writer(&mut lines, &line)?;
        lines.push(b'\n');
    }
    let mut member = GzEncoder::new(Vec::new(), Compression::new(2));
    let heading =
        json!({ "map": trace.recording.header.map, "player": trace.player.name, "cues": names });
    member.write_all(format!("{heading}\n").as_bytes())?;
    member.write_all(&lines)?;
    member.finish()
}
