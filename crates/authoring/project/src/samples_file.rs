//! The modifiers' training samples, as `docs/reference/models.md` describes them.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use playalike_learn::{Replayed, Sample, TraceOrigin};
use playalike_scene::{EntityId, Seconds};
use playalike_tree::choice::Feature;
use playalike_tree::modifiers::Answer;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::json;

/// A feature, as its index in the trace's list.
#[derive(Serialize)]
#[serde(untagged)]
enum Reading {
    One(usize),
    Whole(usize, i32),
    Amount(usize, f32),
}

impl Reading {
    fn new(index: usize, amount: f32) -> Self {
        match amount as i32 {
            1 if amount == 1.0 => Self::One(index),
            whole if whole as f32 == amount => Self::Whole(index, whole),
            _ => Self::Amount(index, (amount * 1000.0).round() / 1000.0),
        }
    }
}

type Features = Vec<Reading>;

#[derive(Serialize)]
struct Line {
    modifier: usize,
    t: Seconds,
    intervened: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chosen: Option<EntityId>,
    context: Features,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    candidates: Vec<(EntityId, Features)>,
}

/// A gzip member for each trace, so that they compress in parallel.
pub fn encode(replayed: &Replayed<'_>) -> io::Result<Vec<u8>> {
    let mut samples = Vec::from_iter(replayed.by_site.iter().flat_map(|site| &site.kept));
    samples.sort_by_key(|sample| (sample.trace, sample.step, sample.time.0.to_bits()));
    let members = samples
        .par_chunk_by(|one, next| one.trace == next.trace)
        .map(|samples| encode_trace(&replayed.traces.infos()[samples[0].trace].origin, samples));
    Ok(members.collect::<io::Result<Vec<_>>>()?.concat())
}

fn encode_trace(origin: &TraceOrigin, samples: &[&Sample]) -> io::Result<Vec<u8>> {
    let (mut names, mut indices) = (Vec::new(), FxHashMap::default());
    let mut indexed = |features: &[(Feature, f32)]| -> Features {
        let mut index = |feature: Feature| {
            *indices.entry(feature).or_insert_with(|| {
                names.push(feature.to_string());
                names.len() - 1
            })
        };
        features.iter().map(|&(feature, amount)| Reading::new(index(feature), amount)).collect()
    };
    let milliseconds = |time: Seconds| Seconds((time.0 * 1000.0).round() / 1000.0);
    let mut lines = Vec::new();
    for sample in samples {
        let situation = &sample.situation;
        let line = Line {
            modifier: sample.site.index(),
            t: milliseconds(sample.excerpt.start + sample.time),
            intervened: sample.intervened(),
            after: matches!(sample.answer, Answer::After(_)).then(|| milliseconds(sample.pause())),
            chosen: situation.alternatives[sample.taken()].entity,
            context: indexed(situation.context()),
            candidates: situation
                .alternatives
                .iter()
                .filter_map(|one| Some((one.entity?, indexed(situation.features_of(one)))))
                .collect(),
        };
        serde_json::to_writer(&mut lines, &line)?;
        lines.push(b'\n');
    }
    let mut member = GzEncoder::new(Vec::new(), Compression::fast());
    let heading = json!({ "map": origin.map, "player": origin.player.name, "cues": names });
    member.write_all(format!("{heading}\n").as_bytes())?;
    member.write_all(&lines)?;
    member.finish()
}
