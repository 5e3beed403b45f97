//! Draws the clips. Each of a person has one of an agent on the same map and, where the recording is
//! long enough, at the same time into the match, so that only the play can tell them apart.

use playalike_agent::AnyModel;
use playalike_learn::statistics::grouped;
use playalike_scene::recording::{Header, Playback, Player, Recording, Tick};
use playalike_scene::{Problem, Random, Seconds, Symbol};
use serde_json::{Value, json};

use super::opinion::Side;
use crate::project::Project;
use crate::replay::{contexts, scenery};

pub const LENGTH: Seconds = Seconds(15.0);
const PAIRS: usize = 6;
/// A draw may find a recording too short, or its player gone.
const MOST_DRAWS: usize = 60;

pub struct Clip {
    pub side: Side,
    pub file: String,
    pub player: String,
    pub map: Symbol,
    /// Into the recording.
    pub start: Seconds,
    pub context: Symbol,
    /// What the page gets.
    pub shown: Value,
}

pub fn shuffled(
    project: &Project,
    files: [Vec<String>; 2],
    model: Option<&AnyModel>,
    mut random: Random,
) -> Result<Vec<Clip>, Problem> {
    let placed = |file: String| {
        let header = project.path(&file).and_then(|path| Header::open(&path)).ok()?;
        Some(((header.game, header.map), file))
    };
    let [people, agents] = files.map(|files| grouped(files.into_iter().filter_map(placed)));
    let places = Vec::from_iter(
        people.iter().filter_map(|(place, people)| Some([people, agents.get(place)?])),
    );
    let mut clips = Vec::<Clip>::new();
    for _ in 0..MOST_DRAWS {
        let Some(&[people, agents]) =
            places.get(random.below(places.len())).filter(|_| clips.len() < 2 * PAIRS)
        else {
            break;
        };
        let mut draw = |side, files: &[String], start| {
            let file = &files[random.below(files.len())];
            let recording = Recording::open(&project.path(file)?, &mut Vec::new())?;
            let player = &recording.header.players[random.below(recording.header.players.len())];
            let latest = recording.duration() - LENGTH;
            let start = Option::filter(start, |&start| start <= latest)
                .unwrap_or(Seconds((random.unit() * latest.0).floor()));
            let clip = cut(project, &recording, player, start, model)
                .filter(|_| latest.0 >= 0.0)
                .map(|(context, shown)| Clip {
                    side,
                    file: file.clone(),
                    player: player.name.clone(),
                    map: recording.header.map,
                    start,
                    context,
                    shown,
                });
            // A rater who met the same play twice would know it for a recording's.
            Ok::<_, Problem>(clip.filter(|clip| !clips.iter().any(|other| clip.overlaps(other))))
        };
        let Some(person) = draw(Side::Person, people, None)? else { continue };
        let Some(agent) = draw(Side::Agent, agents, Some(person.start))? else { continue };
        clips.extend([person, agent]);
    }
    if clips.is_empty() {
        let cause = format!(
            "a blind test needs {} s of a person's play, and as much of an agent's on the same map",
            LENGTH.0
        );
        return Err(Problem::new(&project.folder, cause));
    }
    (1..clips.len()).for_each(|last| clips.swap(last, random.below(last + 1)));
    Ok(clips)
}

impl Clip {
    fn overlaps(&self, other: &Self) -> bool {
        (&self.file, &self.player) == (&other.file, &other.player)
            && (self.start - other.start).0.abs() < LENGTH.0
    }
}

/// Its context and what the page gets, if the player is there at both ends.
fn cut(
    project: &Project,
    recording: &Recording,
    player: &Player,
    start: Seconds,
    model: Option<&AnyModel>,
) -> Option<(Symbol, Value)> {
    let tick_at = |time: Seconds| {
        recording
            .ticks
            .partition_point(|tick| tick.time.reached_by(recording.ticks[0].time + time))
            .checked_sub(1)
    };
    let (first, last) = (tick_at(start)?, tick_at(start + LENGTH)?);
    let mut playback = Playback::new(&recording.ticks);
    if [first, last].into_iter().any(|tick| playback.settle(tick).get(player.entity).is_none()) {
        return None;
    }
    let excerpt = recording.excerpt(first..=last);
    let origin = excerpt.ticks[0].time;
    // Only the scene: an agent's events and controls may differ from a person's in form alone.
    let bare = |tick: &Tick| Tick {
        time: tick.time - origin,
        remove: tick.remove.clone(),
        set: tick.set.clone(),
        ..Tick::default()
    };
    let shown = json!({
        "game": recording.header.game,
        "player": player.entity,
        "scenery": scenery::of(project, &excerpt, player.entity),
        "ticks": Vec::from_iter(excerpt.ticks.iter().map(bare)),
    });
    Some((context(&excerpt, player, model), shown))
}

/// The context that the behavior is longest in or, if it has no contexts, the verb that the player
/// spends longest on the way to.
fn context(clip: &Recording, player: &Player, model: Option<&AnyModel>) -> Symbol {
    let weighed = match model {
        Some(model @ AnyModel::Contexts(_)) => {
            let stretches = contexts::followed(model, clip, player.entity).into_iter();
            grouped(stretches.map(|stretch| (stretch.context, (stretch.end - stretch.start).0)))
        }
        _ => {
            let mut since = clip.ticks[0].time;
            let own = clip.ticks.iter().flat_map(|tick| {
                let actions = tick.actions.iter().filter(|action| action.actor == player.entity);
                actions.map(|action| (action.verb, tick.time))
            });
            grouped(own.map(|(verb, time)| (verb, (time - std::mem::replace(&mut since, time)).0)))
        }
    };
    let totals = weighed.into_iter().map(|(name, weights)| (name, weights.iter().sum::<f64>()));
    totals
        .max_by(|one, other| one.1.total_cmp(&other.1))
        .map_or("no action".into(), |(name, _)| name)
}
