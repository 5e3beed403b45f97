use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::LazyLock;

use playalike_scene::{Entity, EntityId, Seconds, Symbol, Value};
use serde::{Deserialize, Serialize};

/// One thing that can influence a modifier. In files it reads `family.name` or `family.name=word`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Feature {
    pub family: Family,
    pub name: Symbol,
    pub detail: Detail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    /// The measures that every decision point has.
    DecisionPoint,
    /// Which map it is; the name is the map's.
    Map,
    /// An attribute of the actor.
    Own,
    Variable,
    /// One of the designer's expressions.
    Notice,
    /// An attribute or a measure of the candidate, or of the entity that the node is about.
    Target,
    /// Which entity of which map that is.
    Place,
    Habit,
    /// An arg of the action, for those that are drawn after it.
    Arg,
    /// The point of the action, which is only ever overlooked.
    Point,
}

const FAMILIES: [(Family, &str); 10] = [
    (Family::DecisionPoint, "occasion"),
    (Family::Map, "map"),
    (Family::Own, "self"),
    (Family::Variable, "variable"),
    (Family::Notice, "notice"),
    (Family::Target, "target"),
    (Family::Place, "place"),
    (Family::Habit, "habit"),
    (Family::Arg, "args"),
    (Family::Point, "point"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    /// The feature is a number or a flag.
    Amount,
    /// The feature is 1 when the value is this word.
    Word(Symbol),
    Entity(EntityId),
}

macro_rules! measures {
    ($($measure:ident = $family:ident $name:literal,)*) => {
        /// The features that Playalike works out itself. `docs/reference/models.md` says what each is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Measure { $($measure,)* }

        static MEASURES: LazyLock<Vec<(Measure, Feature)>> =
            LazyLock::new(|| vec![$((Measure::$measure, Feature::new(Family::$family, $name.into())),)*]);
    };
}

measures! {
    Always = DecisionPoint "always",
    StepStart = DecisionPoint "step_start",
    AfterSuppress = DecisionPoint "after_suppress",
    AfterIgnore = DecisionPoint "after_ignore",
    AfterFilter = DecisionPoint "after_filter",
    Held = DecisionPoint "held",
    Kind = DecisionPoint "kind",
    Path = DecisionPoint "path",
    LogPath = DecisionPoint "log_path",
    Rank = DecisionPoint "rank",
    WrittenChoice = DecisionPoint "written_choice",
    Rejected = DecisionPoint "rejected",
    PreviousVerb = Habit "previous_verb",
    PreviousKind = Habit "previous_kind",
    Rate = Habit "rate",
    Lately = Habit "lately",
    LastTime = Habit "last_time",
    AfterSame = Habit "after_same",
    WhenAlike = Habit "when_alike",
    ChosenLately = Habit "chosen_lately",
    ChosenLastTime = Habit "chosen_last_time",
    ChosenAfterSame = Habit "chosen_after_same",
    ChosenWhenAlike = Habit "chosen_when_alike",
    Uses = Habit "uses",
    JustUsed = Habit "just_used",
    UsedBeforeThat = Habit "used_before_that",
    Follows = Habit "follows",
    FollowsTwo = Habit "follows_two",
}

impl Measure {
    #[inline]
    pub fn feature(self) -> Feature {
        MEASURES[self as usize].1
    }

    /// Its amount, or zero.
    pub fn among(self, features: &[(Feature, f32)]) -> f32 {
        let found = features.iter().find(|(feature, _)| *feature == self.feature());
        found.map_or(0.0, |&(_, amount)| amount)
    }
}

impl Hash for Feature {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.to_bits());
    }
}

impl Feature {
    /// A word that is the same in every release, and that hardly any other feature has.
    #[inline]
    pub(crate) fn to_bits(self) -> u64 {
        let detail = match self.detail {
            Detail::Amount => 0,
            Detail::Word(word) => word.to_bits(),
            Detail::Entity(entity) => entity.0,
        };
        u64::from(self.name.to_bits() ^ self.family as u32) << 32 | u64::from(detail)
    }

    pub fn new(family: Family, name: Symbol) -> Self {
        Self { family, name, detail: Detail::Amount }
    }

    /// Each of the entity's attributes, with its value.
    pub fn of_attributes(family: Family, entity: &Entity) -> impl Iterator<Item = (Self, Value)> {
        entity.attributes.iter().map(move |(name, value)| (Self::new(family, name), value))
    }

    /// Without its word.
    pub fn general(self) -> Self {
        Self { detail: Detail::Amount, ..self }
    }

    /// The feature that says which of a few states a value is in. Most numbers have none.
    #[inline]
    pub fn fact(self, value: Value) -> Option<Self> {
        static WORDS: LazyLock<[Symbol; 11]> = LazyLock::new(|| {
            ["0", "1", "2", "3", "4", "5", "6", "7", "false", "true", "somebody"].map(Symbol::new)
        });
        let word = match value {
            Value::Symbol(word) => word,
            Value::Number(number) if number < 8.0 && number as usize as f64 == number => {
                WORDS[number as usize]
            }
            Value::Flag(flag) => WORDS[8 + usize::from(flag)],
            Value::Entity(_) => WORDS[10],
            _ => return None,
        };
        Some(Self { detail: Detail::Word(word), ..self })
    }

    pub fn measure(self) -> Option<Measure> {
        MEASURES.iter().find(|(_, feature)| *feature == self.general()).map(|&(measure, _)| measure)
    }

    /// The feature and the amount that a value gives. False, nothing and what is not finite give none.
    #[inline]
    pub fn reading(self, value: Value) -> Option<(Self, f32)> {
        match value {
            Value::Symbol(word) => Some((Self { detail: Detail::Word(word), ..self }, 1.0)),
            Value::Entity(_) => Some((self, 1.0)),
            Value::Flag(flag) => flag.then_some((self, 1.0)),
            _ => Some((self, value.number()? as f32)).filter(|(_, amount)| amount.is_finite()),
        }
    }
}

/// What an `Overlook` names: a family, a feature, or a feature with one of its words.
#[derive(Clone, Copy, Debug)]
pub enum FeaturePattern {
    Family(Family),
    Feature(Feature),
}

impl FeaturePattern {
    pub fn parse(text: &str) -> Option<Self> {
        let named = FAMILIES.iter().find(|(_, name)| *name == text);
        let family = named.map(|&(family, _)| Self::Family(family));
        family.or_else(|| text.parse().ok().map(Self::Feature))
    }

    pub fn family_names() -> [&'static str; FAMILIES.len()] {
        FAMILIES.map(|(_, name)| name)
    }

    pub fn covers(self, feature: Feature) -> bool {
        match self {
            Self::Family(family) => feature.family == family,
            Self::Feature(named) => named == feature || named == feature.general(),
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name.as_str().replace('%', "%25").replace('=', "%3D");
        write!(formatter, "{}.{name}", FAMILIES[self.family as usize].1)?;
        match self.detail {
            Detail::Amount => Ok(()),
            Detail::Word(word) => write!(formatter, "={word}"),
            Detail::Entity(entity) => write!(formatter, "={entity}"),
        }
    }
}

impl FromStr for Feature {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (family, rest) = text.split_once('.')?;
            let &(family, _) = FAMILIES.iter().find(|(_, known)| *known == family)?;
            let (name, detail) = match rest.split_once('=') {
                None => (rest, Detail::Amount),
                Some((name, id)) if family == Family::Place => {
                    (name, Detail::Entity(EntityId(id.parse().ok()?)))
                }
                Some((name, word)) => (name, Detail::Word(word.into())),
            };
            let name = Symbol::new(&name.replace("%3D", "=").replace("%25", "%"));
            Some(Self { family, name, detail })
        };
        parse().ok_or_else(|| format!("`{text}` is not a feature"))
    }
}

impl TryFrom<String> for Feature {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Feature> for String {
    fn from(feature: Feature) -> Self {
        feature.to_string()
    }
}

/// Pauses are modelled on a log scale that is linear below about this long.
pub const PAUSE_UNIT: f64 = 0.25;

pub fn pause_level(pause: Seconds) -> f32 {
    libm::log1p(pause.0 / PAUSE_UNIT) as f32
}
