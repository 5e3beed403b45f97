//! What a game's controls mean, to judge by what players did while they held them.

use playalike_context::Key;
use playalike_scene::{Point, Symbol, Value};
use playalike_tree::movement::Ground;

use super::survey::{Level, LevelUse, MOST_WORDS, Survey};

/// A key for a direction goes that way on average by this much, where 1 is always.
const STEADY_HEADING: f32 = 0.6;
/// Of the steps, this share must keep to the axes for there to be no other ways. Players who can go along a diagonal may seldom do so.
const ALL_BUT_SLIPS: f64 = 0.998;
/// The same for the axes and the diagonals.
const NEARLY_ALL: f64 = 0.97;
const MOST: f64 = 0.8;
pub const MOST_CONTROLS: usize = 12;

/// What the table `[steering]` says, and the controls that are left.
pub struct Keymap {
    pub directions: Option<usize>,
    pub keys: Option<[Key; 4]>,
    pub is_stick: bool,
    pub act_key: Option<Key>,
    pub on_contact: Vec<Symbol>,
    pub others: Vec<Symbol>,
    /// Those that are too many, or whose names steering needs.
    pub left_out: Vec<Symbol>,
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

impl Survey {
    pub fn keymap(&self, ground: Ground) -> Keymap {
        let keys = self.direction_keys();
        let is_key = |name: Symbol| keys.iter().flatten().any(|key| key.control == name);
        let is_stick = self.controls.iter().any(|(&name, values)| is_key(name) && values.is_analog);
        let [steps, straight, diagonal] = self.steps;
        let directions = match () {
            _ if ground == Ground::Grid || share(straight, steps) > ALL_BUT_SLIPS => Some(4),
            _ if share(straight + diagonal, steps) > NEARLY_ALL => Some(8),
            _ => None,
        };
        let actions = self.verbs.values().map(|usage| usage.times).sum();
        let acts = |(_, usage): &(_, &LevelUse)| {
            share(usage.acting, usage.presses) > 0.5
                && share(usage.acting, actions) > 0.5
                && share(usage.moving, usage.held) < 0.5
        };
        let act_key = self.levels.iter().filter(acts).max_by(|one, other| {
            share(one.1.acting, one.1.held).total_cmp(&share(other.1.acting, other.1.held))
        });
        let act_key = act_key.map(|(&level, _)| self.key(level));
        // A control that is held only while moving is a part of moving, whatever it means.
        let is_for_moving = |name: Symbol| {
            let own = self.levels.iter().filter(|((control, _), _)| *control == name);
            let [held, moving] =
                own.fold([0, 0], |sum, (_, it)| [sum[0] + it.held, sum[1] + it.moving]);
            keys.is_none() && share(moving, held) > 0.9
        };
        let is_other = |name: Symbol| {
            !is_key(name) && act_key.is_none_or(|key| key.control != name) && !is_for_moving(name)
        };
        let all_others = self.learnable_controls().filter(|&name| is_other(name));
        let (mut others, mut left_out): (Vec<_>, Vec<_>) =
            all_others.partition(|name| !["move", "tilt"].contains(&name.as_str()));
        left_out.extend(others.drain(others.len().min(MOST_CONTROLS)..));
        // A button that mostly does nothing, as a swing that misses, is no action key.
        let mostly_misses = |name: Symbol, hits: usize| {
            let presses = self.levels.get(&(name, Level::Positive)).map_or(0, |it| it.presses);
            others.contains(&name) && !self.controls[&name].is_analog && share(hits, presses) < 0.5
        };
        let on_contact = self.verbs.iter().filter(|(_, usage)| {
            let comes_of = |(&name, &hits): (&Symbol, &usize)| {
                share(hits, usage.times) > MOST && mostly_misses(name, hits)
            };
            usage.lasting == 0
                && (share(usage.moving, usage.times) > MOST
                    || usage.after_press.iter().any(comes_of))
        });
        let on_contact = on_contact.map(|(&verb, _)| verb).collect();
        Keymap { directions, keys, is_stick, act_key, on_contact, others, left_out }
    }

    /// Those that vary, and hold either numbers or a few words.
    pub fn learnable_controls(&self) -> impl Iterator<Item = Symbol> {
        let usable = self.controls.iter().filter(|(_, values)| match values.range {
            _ if values.is_unfit => false,
            Some([low, high]) => values.words.is_empty() && (low, high) != (0.0, 0.0),
            None => (2..=MOST_WORDS).contains(&values.words.len()),
        });
        usable.map(|(&name, _)| name)
    }

    /// Each value of a control under which players steadily go one way: that way in quarter turns, and their steps.
    fn steady_levels(&self) -> Vec<((Symbol, Level), usize, usize)> {
        let steady = |(&level, usage): (&(Symbol, Level), &LevelUse)| {
            let Point { x, y, .. } = usage.heading;
            let (lead, way) =
                [x, y, -x, -y].into_iter().zip(0..).max_by(|a, b| a.0.total_cmp(&b.0))?;
            let is_steady = lead > STEADY_HEADING * usage.moving as f32
                && share(usage.moving, usage.held) > 0.25;
            is_steady.then_some((level, way, usage.moving))
        };
        self.levels.iter().filter_map(steady).collect()
    }

    /// None unless one set of four accounts for most steps.
    fn direction_keys(&self) -> Option<[Key; 4]> {
        let steady = self.steady_levels();
        let busiest = |way: usize| steady.iter().filter(|it| it.1 == way).max_by_key(|it| it.2);
        let [Some(right), Some(down), Some(left), Some(up)] = [0, 1, 2, 3].map(busiest) else {
            return None;
        };
        let keys = [right, down, left, up];
        // A step along a diagonal takes two keys.
        let [steps, straight, _] = self.steps;
        let explained = share(keys.iter().map(|it| it.2).sum(), 2 * steps - straight);
        (explained > MOST).then(|| keys.map(|it| self.key(it.0)))
    }

    fn key(&self, (control, level): (Symbol, Level)) -> Key {
        let values = &self.controls[&control];
        let [low, high] = values.range.unwrap_or_default();
        let value = match level {
            Level::Word(word) => Value::Symbol(word),
            Level::Positive if !values.has_numbers => Value::Flag(true),
            Level::Positive => Value::Number(high),
            Level::Negative => Value::Number(low),
        };
        Key { control, value }
    }
}
