//! What a model of this game keeps about its teacher, beside the networks.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec3;
use playalike_scene::recording::{RecordingSource, Source};
use playalike_scene::{Problem, text};
use serde::{Deserialize, Serialize};

use crate::habits::{Evidence, Habits, WeaponHabit};
use crate::navigation::{Tracker, Trail};
use crate::senses::SELF;
use crate::{Statistics, Weapon, record};

const VERSION: u32 = 2;
const MAX_MEGABYTES: u64 = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Teacher {
    #[serde(rename = "playalike_quake_teacher")]
    version: u32,
    /// Whether every recording was of a real person.
    pub is_person: bool,
    pub statistics: Statistics,
    /// Of all the players together, and of each if there are several.
    pub habits: Habits,
    pub players: BTreeMap<String, Habits>,
    /// By map.
    pub trails: BTreeMap<String, Trail>,
}

#[derive(Deserialize)]
struct Format1 {
    is_person: bool,
    fastest_turn: f32,
    statistics: Statistics,
    trails: BTreeMap<String, Trail>,
}

impl Teacher {
    /// In a model's folder.
    pub const FILE: &str = "teacher.json";

    /// The same recordings give the same bytes in any order.
    pub fn of(recordings: &dyn RecordingSource) -> Result<Self, Problem> {
        let (mut trackers, mut players) =
            (BTreeMap::<String, Tracker>::new(), BTreeMap::<String, Evidence>::new());
        let (mut crowd, mut is_person) = (Evidence::default(), true);
        recordings.in_batches(&mut |batch| {
            for recording in batch {
                let tracker = trackers.entry(recording.header.map.to_string()).or_default();
                record::replay(recording, |frame| {
                    let position = frame.scene.get(SELF).map(|player| player.pose.position);
                    tracker.add(position.map(|at| Vec3::new(at.x, at.y, at.z)));
                });
                tracker.add(None);
                let evidence = Evidence::of(recording);
                crowd.join(&evidence);
                for player in &recording.header.players {
                    players.entry(player.name.clone()).or_default().join(&evidence);
                }
                is_person &= recording.header.players.iter().all(|it| it.source == Source::Person);
            }
            Ok(())
        })?;
        Ok(Self {
            version: VERSION,
            is_person,
            statistics: crowd.tally.statistics(),
            habits: crowd.habits(&crowd),
            players: players
                .iter()
                .filter(|_| players.len() > 1)
                .map(|(name, own)| (name.clone(), own.habits(&crowd)))
                .collect(),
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
        let teacher = match version {
            1 => serde_json::from_str(&text).map(Self::of_format_1),
            _ => serde_json::from_str(&text),
        };
        let teacher: Self = teacher.map_err(not_json)?;
        if let Some((map, _)) =
            teacher.trails.iter().find(|(_, trail)| trail.leaps.len() > Trail::MOST_LEAPS)
        {
            let cause =
                format!("the trail of `{map}` is over the limit of {} leaps", Trail::MOST_LEAPS);
            return Err(Problem::new(file, cause));
        }
        let is_sound = |habits: &Habits| {
            [habits.fastest_turn, habits.fastest_look]
                .iter()
                .all(|it| (0.0..=f32::MAX).contains(it))
        };
        if !is_sound(&teacher.habits) || !teacher.players.values().all(is_sound) {
            return Err(Problem::new(file, "`fastest_turn` and `fastest_look` must be 0 or more"));
        }
        Ok(teacher)
    }

    fn of_format_1(Format1 { is_person, fastest_turn, statistics, trails }: Format1) -> Self {
        let habit = |weapon: Weapon| {
            let share = *statistics.weapons.get(weapon.facts().word)? as f32;
            Some((weapon, WeaponHabit { share, range: None }))
        };
        let weapons = Weapon::ALL.into_iter().filter_map(habit).collect();
        let habits =
            Habits { fastest_turn, fastest_look: fastest_turn, weapons, ..Habits::default() };
        Self { version: VERSION, is_person, statistics, habits, players: BTreeMap::new(), trails }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Its keys are all text, which is all that JSON could object to.
        (serde_json::to_string(self).unwrap_or_default() + "\n").into()
    }
}
