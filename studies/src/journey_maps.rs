//! The paper's Figure 1: journeys from above.

use playalike_quest::{Map, NAMES};
use playalike_scene::Point;
use playalike_scene::recording::{Playback, Recording};

use crate::journeys::area_of;
use playalike_output::table::{counted, duration};

/// Around the journeys of one area, in the game's units.
const MARGIN: f32 = 6.0;

#[derive(askama::Template)]
#[template(path = "journeys.html")]
pub struct JourneyMaps {
    /// Each obstacle's points, as SVG takes them.
    pub obstacles: Vec<String>,
    /// The shortest and the longest in the first area, where all have the same quests.
    pub pair: Vec<JourneyMap>,
    pub all: Vec<JourneyMap>,
}

#[derive(Clone)]
pub struct JourneyMap {
    pub view_box: String,
    pub path: String,
    pub marks: Vec<Mark>,
    pub caption: String,
}

#[derive(Clone)]
pub struct Mark {
    pub at: Point,
    pub letter: char,
    /// The style sheet's.
    pub class: &'static str,
}

/// Where a player went, and what they did there.
type Course = (Vec<Point>, Vec<Mark>);

fn listed(points: &[Point]) -> String {
    points.iter().map(|point| format!("{:.1},{:.1} ", point.x, point.y)).collect()
}

impl JourneyMaps {
    pub fn new(journeys: &[Recording], map: &Map) -> Self {
        let followed: Vec<_> =
            journeys.iter().map(|journey| (area_of(journey, map), follow(journey))).collect();
        let view_box = |area: usize| {
            let points = || {
                followed.iter().filter(move |(own, _)| *own == area).flat_map(|(_, (path, _))| path)
            };
            let span = |axis: fn(&Point) -> f32| {
                let low = points().map(axis).fold(f32::MAX, f32::min);
                let high = points().map(axis).fold(f32::MIN, f32::max);
                (low - MARGIN, high - low + 2.0 * MARGIN)
            };
            let ((x, width), (y, height)) = (span(|point| point.x), span(|point| point.y));
            format!("{x:.0} {y:.0} {width:.0} {height:.0}")
        };
        let draw = |(journey, (area, (path, marks))): (&Recording, &(usize, Course))| JourneyMap {
            view_box: view_box(*area),
            path: listed(path),
            marks: marks.clone(),
            caption: format!(
                "{}: {} in {}",
                journey.header.players[0].name,
                counted(journey.action_count(), "action"),
                duration(journey.duration().0)
            ),
        };
        let all: Vec<JourneyMap> = journeys.iter().zip(&followed).map(draw).collect();
        let mut first_area: Vec<usize> =
            (0..all.len()).filter(|&index| followed[index].0 == 0).collect();
        first_area.sort_by_key(|&index| journeys[index].ticks.len());
        let ends = first_area.first().into_iter().chain(first_area.last());
        Self {
            obstacles: map.obstacles.iter().map(|obstacle| listed(&obstacle.points)).collect(),
            pair: ends.map(|&index| all[index].clone()).collect(),
            all,
        }
    }
}

/// A fight counts for a quest if that advances before the player's next action other than looting.
fn follow(journey: &Recording) -> Course {
    let player = journey.header.players[0].entity;
    let (mut playback, mut path, mut marks) =
        (Playback::new(&journey.ticks), Vec::new(), Vec::<Mark>::new());
    for (index, tick) in journey.ticks.iter().enumerate() {
        let scene = playback.settle(index);
        let Some(me) = scene.get(player) else { continue };
        path.extend(Some(me.pose.position).filter(|place| path.last() != Some(place)));
        for action in tick.actions.iter().filter(|action| action.actor == player) {
            let signs = [
                (NAMES.attack, 'F', "off-quest"),
                (NAMES.gather, 'G', "gathers"),
                (NAMES.interact, 'N', "talks"),
            ];
            let sign = signs.into_iter().find(|&(verb, ..)| verb == action.verb);
            let at = me.pose.position;
            marks.extend(sign.map(|(_, letter, class)| Mark { at, letter, class }));
        }
        let mut events = tick.events.iter();
        let advances =
            events.any(|event| event.actor == Some(player) && event.name == NAMES.quest_progress);
        if let Some(fight) = marks.last_mut().filter(|mark| advances && mark.letter == 'F') {
            fight.class = "for-quest";
        }
    }
    marks.extend(path.first().map(|&at| Mark { at, letter: 'N', class: "talks" }));
    (path, marks)
}
