//! What a model of this game keeps about its teacher, beside the networks.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec3;
use playalike_scene::recording::{RecordingSource, Source};
use playalike_scene::{Problem, text};
use serde::{Deserialize, Serialize};

use crate::navigation::{Tracker, Trail};
use crate::senses::SELF;
use crate::tally::quantile;
use crate::{Statistics, Tally, record};

const VERSION: u32 = 1;
const MAX_MEGABYTES: u64 = 8;
/// Of a teacher's frames, those with the fastest turns are taken for teleporters and glitches.
const HONEST_SHARE: f64 = 0.999;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Teacher {
    #[serde(rename = "playalike_quake_teacher")]
    version: u32,
    /// Whether every recording was of a real person.
    pub is_person: bool,
    /// Degrees a second, over one frame.
    pub fastest_turn: f32,
    pub statistics: Statistics,
    /// By map.
    pub trails: BTreeMap<String, Trail>,
}

impl Teacher {
    /// In a model's folder.
    pub const FILE: &str = "teacher.json";

    /// The same recordings give the same bytes in any order.
    pub fn of(recordings: &dyn RecordingSource) -> Result<Self, Problem> {
        let (mut trackers, mut turns) = (BTreeMap::<String, Tracker>::new(), Vec::new());
        let (mut tally, mut is_person) = (Tally::default(), true);
        recordings.in_batches(&mut |batch| {
            for recording in batch {
                let tracker = trackers.entry(recording.header.map.to_string()).or_default();
                record::replay(recording, |frame| {
                    let position = frame.scene.get(SELF).map(|player| player.pose.position);
                    tracker.add(position.map(|at| Vec3::new(at.x, at.y, at.z)));
                    turns.extend(position.map(|_| frame.keys.turn.abs()));
                });
                tracker.add(None);
                tally.add_recording(recording);
                is_person &= recording.header.players.iter().all(|it| it.source == Source::Person);
            }
            Ok(())
        })?;
        Ok(Self {
            version: VERSION,
            is_person,
            fastest_turn: quantile(&turns, HONEST_SHARE).unwrap_or(0.0).floor() as f32,
            statistics: tally.statistics(),
            trails: trackers.into_iter().map(|(map, tracker)| (map, tracker.finish())).collect(),
        })
    }

    pub fn read(file: &Path) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct Stamp {
            playalike_quake_teacher: u32,
        }
        let text = text::read(file, MAX_MEGABYTES)?;
        let not_json = |error| Problem::in_json(file, 1, &error).hint("learn the model again");
        let Stamp { playalike_quake_teacher: version } =
            serde_json::from_str(&text).map_err(not_json)?;
        if !(1..=VERSION).contains(&version) {
            return Err(Problem::of_version(file, "teacher", version.into(), VERSION));
        }
        let teacher: Self = serde_json::from_str(&text).map_err(not_json)?;
        if let Some((map, _)) =
            teacher.trails.iter().find(|(_, trail)| trail.leaps.len() > Trail::MOST_LEAPS)
        {
            let cause =
                format!("the trail of `{map}` is over the limit of {} leaps", Trail::MOST_LEAPS);
            return Err(Problem::new(file, cause));
        }
        if !(0.0..=f32::MAX).contains(&teacher.fastest_turn) {
            return Err(Problem::new(file, "`fastest_turn` must be 0 or more"));
        }
        Ok(teacher)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Its keys are all text, which is all that JSON could object to.
        (serde_json::to_string(self).unwrap_or_default() + "\n").into()
    }
}
