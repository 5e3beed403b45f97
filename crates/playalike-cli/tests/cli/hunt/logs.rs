use std::collections::BTreeMap;
use std::fmt::Write;

use playalike_scene::{Point, Pose, Random};

use super::{Frame, SIDE, Thing, WALL};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    Flat,
    Unity,
    Godot,
    Unreal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clock {
    Seconds,
    Milliseconds,
    SinceEpoch,
    TimeOfDay,
    Countdown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Facing {
    Absent,
    Degrees,
    Radians,
    Euler,
    Quaternion,
    Forward,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    EveryFrame,
    /// Things that stand still are logged on every fourth frame, and when they appear.
    Seldom,
    DespawnVerb,
    RemovedColumn,
}

#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    pub engine: Engine,
    pub clock: Clock,
    pub facing: Facing,
    pub presence: Presence,
    /// Whether an action is carried out before the states of its frame are logged.
    pub actions_first: bool,
    pub file_per_match: bool,
    pub has_nicknames: bool,
    pub loses_numbers: bool,
}

fn any<T: Copy>(choices: &[T], random: &mut Random) -> T {
    choices[random.below(choices.len())]
}

impl Conventions {
    pub const PLAIN: Self = Self {
        engine: Engine::Flat,
        clock: Clock::Seconds,
        facing: Facing::Absent,
        presence: Presence::EveryFrame,
        actions_first: false,
        file_per_match: false,
        has_nicknames: false,
        loses_numbers: false,
    };

    /// The engines take turns.
    pub fn random(turn: usize, random: &mut Random) -> Self {
        use {Clock::*, Engine::*, Facing::*, Presence::*};
        let engine = [Flat, Unity, Godot, Unreal][turn % 4];
        let facings = [Absent, Degrees, Radians, Euler, Quaternion, Forward];
        let [actions_first, file_per_match, has_nicknames, loses_numbers] =
            [(); 4].map(|()| random.unit() < 0.4);
        Self {
            engine,
            clock: any(&[Seconds, Milliseconds, SinceEpoch, TimeOfDay, Countdown], random),
            facing: any(&facings[..if engine == Flat { 3 } else { 6 }], random),
            presence: any(&[EveryFrame, EveryFrame, Seldom, DespawnVerb, RemovedColumn], random),
            actions_first,
            file_per_match,
            has_nicknames,
            loses_numbers,
        }
    }

    pub fn has_facing(&self) -> bool {
        self.facing != Facing::Absent
    }

    /// The true value of each setting that an import may ask for.
    pub fn answers(&self) -> [(&'static str, String); 4] {
        let is_in_millis = [Clock::Milliseconds, Clock::SinceEpoch].contains(&self.clock);
        [
            ("countdown", (self.clock == Clock::Countdown).to_string()),
            ("box_anchor", "center".into()),
            ("time_unit", if is_in_millis { "milliseconds" } else { "seconds" }.into()),
            ("actions_first", self.actions_first.to_string()),
        ]
    }

    fn time(&self, seconds: f64) -> String {
        let millis = (seconds * 1e3).round() as u64;
        match self.clock {
            Clock::Seconds => format!("{seconds:.4}"),
            Clock::Milliseconds => millis.to_string(),
            Clock::SinceEpoch => (1_798_000_000_000 + millis).to_string(),
            Clock::TimeOfDay => {
                format!("14:{:02}:{:02}:{:03}", millis / 60_000, millis / 1000 % 60, millis % 1000)
            }
            Clock::Countdown => format!("{:.4}", 900.0 - seconds),
        }
    }

    fn place_columns(&self) -> &'static str {
        match self.engine {
            Engine::Flat => "x,y",
            Engine::Unity => "position",
            Engine::Godot => "pos_x,pos_y,pos_z",
            Engine::Unreal => "location",
        }
    }

    /// None for a position that the game failed to read.
    fn place(&self, place: Option<Point>) -> String {
        let [x, y] = place.map_or(["NaN".into(), "-nan(ind)".into()], |it| {
            [it.x, it.y].map(|axis| format!("{axis:.3}"))
        });
        match self.engine {
            Engine::Flat => format!("{x},{y}"),
            Engine::Unity => format!("\"({x}, 0.50, {y})\""),
            Engine::Godot => format!("{x},0.5,{y}"),
            Engine::Unreal => format!("X={x} Y={y} Z=0.5"),
        }
    }

    fn facing_columns(&self) -> &'static str {
        match self.facing {
            Facing::Absent => "",
            Facing::Quaternion => ",rot_x,rot_y,rot_z,rot_w",
            Facing::Forward => ",forward_x,forward_y,forward_z",
            _ => ",rotation",
        }
    }

    fn facing(&self, degrees: f32) -> String {
        let (yaw, is_y_up) = match self.engine {
            Engine::Unity => ((90.0 - degrees).rem_euclid(360.0), true),
            Engine::Godot => (-90.0 - degrees, true),
            _ => (degrees, false),
        };
        let ((sine, cosine), (y, x)) =
            ((yaw.to_radians() / 2.0).sin_cos(), degrees.to_radians().sin_cos());
        match (self.facing, is_y_up) {
            (Facing::Absent, _) => String::new(),
            (Facing::Degrees, _) => format!(",{yaw:.1}"),
            (Facing::Radians, _) => format!(",{:.3}", yaw.to_radians()),
            (Facing::Euler, true) => format!(",\"(0.0, {yaw:.1}, 0.0)\""),
            (Facing::Euler, false) => format!(",P=0.0 Y={yaw:.1} R=0.0"),
            (Facing::Quaternion, true) => format!(",0,{sine:.4},0,{cosine:.4}"),
            (Facing::Quaternion, false) => format!(",0,0,{sine:.4},{cosine:.4}"),
            (Facing::Forward, true) => format!(",{x:.4},0,{y:.4}"),
            (Facing::Forward, false) => format!(",{x:.4},{y:.4},0"),
        }
    }

    pub fn wall(&self) -> String {
        let ([length, width], middle) = (WALL, SIDE / 2.0);
        match self.engine {
            Engine::Flat => {
                format!("pos_x,pos_y,size_x,size_y,angle\n{middle},{middle},{length},{width},30\n")
            }
            Engine::Unreal => format!(
                "loc_x,loc_y,loc_z,extent_x,extent_y,extent_z,yaw\n{middle},{middle},1,{},{},1,30\n",
                length / 2.0,
                width / 2.0
            ),
            _ => format!(
                "pos_x,pos_y,pos_z,size_x,size_y,size_z,rot_y\n{middle},1,{middle},{length},2,{width},-30\n"
            ),
        }
    }
}

/// Each file's name and text.
pub fn write_logs(
    matches: &[Vec<Frame>],
    how: &Conventions,
    random: &mut Random,
) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for (number, frames) in matches.iter().enumerate() {
        let (suffix, column, cell) = match how.file_per_match {
            true => (number.to_string(), "", String::new()),
            false => (String::new(), "session,", format!("{number},")),
        };
        let player = if how.has_nicknames {
            format!("Planted{}", ["Ann", "Ben", "Cyd"][number % 3])
        } else {
            "1".into()
        };
        let has_column = how.presence == Presence::RemovedColumn;
        let (mut states, mut actions) = (String::new(), String::new());
        let (mut known, mut last_place) = (Vec::<Thing>::new(), None);
        for (index, frame) in frames.iter().enumerate() {
            let start = format!("{cell}{}", how.time(frame.time));
            let mut row = |id: &str, kind, pose: Option<Pose>, is_removed: bool| {
                let (place, facing) = (
                    how.place(pose.map(|it| it.position)),
                    how.facing(pose.unwrap_or(frame.player).facing.0),
                );
                let removed = if has_column { format!(",{is_removed}") } else { String::new() };
                writeln!(states, "{start},{id},{kind},{place}{facing}{removed}").unwrap();
            };
            let is_on_change = has_column || how.presence == Presence::DespawnVerb;
            let is_lost = how.loses_numbers && index > 0 && random.unit() < 0.003;
            if !is_on_change || last_place != Some(frame.player.position) {
                row(&player, "player", Some(frame.player).filter(|_| !is_lost), false);
                last_place = Some(frame.player.position).filter(|_| !is_lost);
            }
            let things = if how.actions_first && frame.target.is_some() {
                &frames[index + 1].things
            } else {
                &frame.things
            };
            let is_among =
                |things: &[Thing], thing: &Thing| things.iter().any(|other| other.id == thing.id);
            let pose = |thing: &Thing| Some(Pose { position: thing.place, ..Pose::default() });
            for gone in known.iter().filter(|thing| is_on_change && !is_among(things, thing)) {
                match has_column {
                    true => row(&gone.id.to_string(), gone.kind, pose(gone), true),
                    false => writeln!(actions, "{start},{},despawn,", gone.id).unwrap(),
                }
            }
            let is_due = how.presence == Presence::EveryFrame
                || how.presence == Presence::Seldom && index % 4 == 0;
            for thing in things.iter().filter(|thing| is_due || !is_among(&known, thing)) {
                row(&thing.id.to_string(), thing.kind, pose(thing), false);
            }
            known.clone_from(things);
            if let Some(Thing { id, kind, .. }) = frame.target {
                let verb = if kind == "wolf" { "attack" } else { "gather" };
                writeln!(actions, "{start},{player},{verb},{id}").unwrap();
            }
        }
        let removed = if has_column { ",removed" } else { "" };
        let of_states = format!(
            "{column}time,entity,type,{}{}{removed}\n",
            how.place_columns(),
            how.facing_columns()
        );
        *files.entry(format!("states{suffix}.csv")).or_insert(of_states) += &states;
        *files
            .entry(format!("actions{suffix}.csv"))
            .or_insert(format!("{column}time,actor,action,target\n")) += &actions;
    }
    files
}
