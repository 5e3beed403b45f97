//! Writes contexts for a game that nobody has written any for.

use askama::Template;
use playalike_context::Key;
use playalike_scene::recording::RecordingSource;
use playalike_scene::{Problem, Symbol, Value};
use playalike_tree::choice::{Family, Feature};
use playalike_tree::movement::Ground;

use super::keys::{Keymap, MOST_CONTROLS};
use super::survey::{Facts, Level, MOST_WORDS, Survey, Values};

/// In seconds. Where any direction can be taken, a decision more often would only repeat the last.
const SHORTEST_INTERVAL: f64 = 0.1;
/// Keys are tapped more quickly than that.
const SHORTEST_INTERVAL_OF_KEYS: f64 = 0.03;
const MOST_ATTRIBUTES: usize = 12;
const MOST_MOVING_KINDS: usize = 3;
/// A control with no more whole values is a choice, such as a weapon, and no axis.
const MOST_SETTINGS: usize = 10;
const AXIS: &str = "unsteady_axis";
const MOST_KINDS: usize = 8;
/// A kind moves if its entities change their places this many times each.
const MOVES_EACH: usize = 3;

/// An attribute that a network sees.
struct Fact {
    name: Symbol,
    /// As a list in TOML, unless it is a number.
    words: Option<String>,
}

struct Control {
    name: Symbol,
    is_nameable: bool,
    is_axis: bool,
    /// With its quotes.
    key: String,
    /// Of the input that holds its last value, with its quotes.
    last: String,
    declaration: String,
    /// If it is a button that expressions can name.
    button: Option<Symbol>,
}

/// What both templates say of a game.
struct Game {
    interval: f64,
    speed: f64,
    reach: f64,
    has_walls: bool,
    controls: Vec<Control>,
    own: Vec<Fact>,
    /// As a list in TOML, if there are a few.
    maps: Option<String>,
}

#[derive(Template)]
#[template(path = "movement.toml", escape = "none")]
struct Movement {
    game: Game,
    is_grid: bool,
    keymap: Keymap,
    target: Vec<Fact>,
    target_kinds: Option<String>,
    moving_kinds: Vec<Symbol>,
    /// The players' own kind, if they share a grid.
    neighbor: Option<Symbol>,
    faces_apart: bool,
    /// An expression for whether nothing can be done at the `target` yet.
    shut: Option<String>,
}

#[derive(Template)]
#[template(path = "contexts.toml", escape = "none")]
struct StartingContexts {
    game: Game,
    kinds: Vec<Symbol>,
    has_facing: bool,
}

/// A string in JSON is one in TOML too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}

fn list(words: impl IntoIterator<Item = Symbol>) -> String {
    format!("[{}]", Vec::from_iter(words.into_iter().map(|it| quoted(it.as_str()))).join(", "))
}

fn pair(Key { control, value }: &Key) -> String {
    let value =
        if let Value::Symbol(word) = value { quoted(word.as_str()) } else { value.to_string() };
    format!("[{}, {value}]", quoted(control.as_str()))
}

/// To three digits.
fn short(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

/// Whether an expression can name it.
fn is_identifier(name: &Symbol) -> bool {
    let text = name.as_str();
    text.starts_with(|it: char| it.is_ascii_alphabetic())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        && !["self", "it", "true", "false", "nothing"].contains(&text)
}

fn few(words: &std::collections::BTreeSet<Symbol>) -> Option<String> {
    (2..=MOST_WORDS).contains(&words.len()).then(|| list(words.iter().copied()))
}

fn facts(all: &Facts, may_use: impl Fn(Symbol) -> bool) -> Vec<Fact> {
    let fact = |(&name, values): (&Symbol, &Values)| {
        let words = match values.range {
            _ if values.is_unfit => return None,
            Some([low, high]) if values.words.is_empty() && low < high => None,
            Some(_) => return None,
            None => Some(few(&values.words)?),
        };
        (is_identifier(&name) && may_use(name)).then_some(Fact { name, words })
    };
    all.iter().filter_map(fact).take(MOST_ATTRIBUTES).collect()
}

impl Survey {
    fn control(&self, name: Symbol) -> Control {
        let values = &self.controls[&name];
        let held = |&word: &Symbol| {
            self.levels.get(&(name, Level::Word(word))).map_or(0, |it| it.held - it.moving)
        };
        let mut words = Vec::from_iter(values.words.iter().copied());
        // The first is the one at rest.
        words.sort_by_key(|word| std::cmp::Reverse(held(word)));
        let (declaration, is_button) = match values.range {
            None => (list(words), false),
            Some(_)
                if values.is_analog
                    && !values.has_fractions
                    && values.wholes.len() <= MOST_SETTINGS =>
            {
                let mut wholes = Vec::from_iter(values.wholes.iter().copied().chain([0]));
                wholes.sort_by_key(|&whole| (whole != 0, whole));
                wholes.dedup();
                (format!("{wholes:?}"), false)
            }
            Some(_) if values.is_analog => (quoted(AXIS), false),
            Some([low, _]) if low < 0.0 => ("[0, -1, 1]".into(), false),
            Some(_) => (quoted("button"), true),
        };
        let button = Some(name).filter(|name| is_button && is_identifier(name));
        Control {
            name,
            is_nameable: is_identifier(&name),
            is_axis: declaration == quoted(AXIS),
            key: quoted(name.as_str()),
            last: quoted(&format!("last_{name}")),
            declaration,
            button,
        }
    }

    fn game(
        &self,
        shortest_interval: f64,
        controls: &[Symbol],
        may_use: &dyn Fn(Feature) -> bool,
    ) -> Game {
        let [speed, reach, sampling] = self.scales();
        let interval = sampling * (shortest_interval / sampling - 0.01).ceil().max(1.0);
        let maps = self.maps.iter().all(|&map| may_use(Feature::new(Family::Map, map)));
        Game {
            interval: (interval.min(1.0) * 1e6).round() / 1e6,
            speed: short(speed),
            reach: short(reach),
            has_walls: self.has_walls,
            controls: controls.iter().map(|&name| self.control(name)).collect(),
            own: facts(&self.own_attributes, |name| may_use(Feature::new(Family::Own, name))),
            maps: few(&self.maps).filter(|_| maps),
        }
    }

    /// The busiest first.
    fn kinds_by_moves(&self) -> Vec<(Symbol, [usize; 2])> {
        let mut kinds = Vec::from_iter(self.kinds.iter().map(|(&kind, &counts)| (kind, counts)));
        kinds.sort_by_key(|&(_, counts)| std::cmp::Reverse(counts));
        kinds
    }
}

/// Contexts that work the keys for a tree. They use only the features that `may_use` allows.
///
/// With them comes a sentence for each thing that is left out.
pub fn movement(
    survey: &Survey,
    ground: Ground,
    shut: Option<String>,
    may_use: &dyn Fn(Feature) -> bool,
) -> (String, Vec<String>) {
    let (keymap, is_grid) = (survey.keymap(ground), ground == Ground::Grid);
    let shortest = match keymap.directions {
        _ if is_grid => 1.0 / survey.scales()[0],
        Some(_) => SHORTEST_INTERVAL_OF_KEYS,
        None => SHORTEST_INTERVAL,
    };
    let mut game = survey.game(shortest, &keymap.others, may_use);
    if is_grid {
        (game.interval, game.reach) = ((shortest.clamp(0.005, 10.0) * 1e3).round() / 1e3, 1.0);
    }
    let kinds = survey.kinds_by_moves().into_iter();
    let moving =
        kinds.filter(|&(_, [moves, entities])| moves > MOVES_EACH * entities).map(|(kind, _)| kind);
    let (mut moving_kinds, unnamed): (Vec<_>, Vec<_>) = moving.partition(is_identifier);
    let unseen = unnamed.iter().map(|kind| format!("its movement cannot see the kind `{kind}`, whose name needs ASCII letters, digits and `_` alone"));
    let unpressed = keymap.left_out.iter().map(|name| format!("its movement leaves out the control `{name}`; it takes {MOST_CONTROLS}, and none called `move` or `tilt`"));
    let left_out = unseen.chain(unpressed).collect();
    let neighbor =
        moving_kinds.iter().copied().find(|it| is_grid && survey.player_kinds.contains(it));
    moving_kinds.retain(|&kind| Some(kind) != neighbor);
    moving_kinds.truncate(MOST_MOVING_KINDS);
    let movement = Movement {
        game,
        is_grid,
        keymap,
        target: facts(&survey.target_attributes, |name| {
            may_use(Feature::new(Family::Target, name))
        }),
        target_kinds: few(&survey.target_kinds),
        moving_kinds,
        neighbor,
        shut,
        faces_apart: survey.has_facing && survey.steps_askew * 5 > survey.steps[0],
    };
    (movement.to_string(), left_out)
}

/// A first `contexts.toml` for recordings that hold only controls. None if none of those can be learned.
pub fn starting_contexts(recordings: &dyn RecordingSource) -> Result<Option<String>, Problem> {
    let survey = Survey::of(recordings, None)?;
    let controls = Vec::from_iter(survey.learnable_controls().take(MOST_CONTROLS));
    let kinds = survey
        .kinds_by_moves()
        .into_iter()
        .map(|(kind, _)| kind)
        .filter(is_identifier)
        .take(MOST_KINDS)
        .collect();
    let game = survey.game(SHORTEST_INTERVAL_OF_KEYS, &controls, &|_| true);
    let contexts = StartingContexts { game, kinds, has_facing: survey.has_facing };
    Ok((!controls.is_empty()).then(|| contexts.to_string()))
}
