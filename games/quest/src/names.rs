//! The game's fixed words, as its recordings and trees spell them.

use std::sync::LazyLock;

use playalike_scene::Symbol;
use playalike_scene::recording::{NameRole, Vocabulary};

use crate::Map;

pub const GAME: &str = "quest";

macro_rules! names {
    ($($role:expr => $($name:ident)*;)*) => {
        pub struct Names { $($(pub $name: Symbol,)*)* }

        pub static NAMES: LazyLock<Names> =
            LazyLock::new(|| Names { $($($name: stringify!($name).into(),)*)* });

        const ROLES: &[(Option<NameRole>, &[&str])] = &[$(($role, &[$(stringify!($name)),*])),*];
    };
}

names! {
    Some(NameRole::Kind) => player npc mob corpse bones plant stubble camp;
    Some(NameRole::Verb) => attack loot interact gather;
    Some(NameRole::Attribute) => sort tag health foe owner area needs collects offers hand_ins quests progress;
    Some(NameRole::Control) => walk_x walk_y;
    Some(NameRole::Pose) => facing;
    None => quest_accepted quest_progress quest_turned_in killed defeated select open_log close_log;
    None => quest done target;
}

impl Names {
    /// The events of the productive talks with an NPC, between which a journey runs.
    pub fn journey_ends(&self) -> [Symbol; 2] {
        [self.quest_accepted, self.quest_turned_in]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Attack,
    Loot,
    Interact,
    Gather,
}

impl Verb {
    const ALL: [Self; 4] = [Self::Attack, Self::Loot, Self::Interact, Self::Gather];

    pub fn symbol(self) -> Symbol {
        [NAMES.attack, NAMES.loot, NAMES.interact, NAMES.gather][self as usize]
    }

    pub fn named(name: Symbol) -> Option<Self> {
        Self::ALL.into_iter().find(|verb| verb.symbol() == name)
    }

    /// The one thing that can be done to an entity of this kind.
    pub fn for_kind(kind: Symbol) -> Option<Self> {
        let kinds = [NAMES.mob, NAMES.corpse, NAMES.npc, NAMES.plant];
        Some(Self::ALL[kinds.iter().position(|&known| known == kind)?])
    }
}

/// Every name that recordings of this world can hold.
pub fn vocabulary(map: &Map) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    for &(role, names) in ROLES {
        role.iter()
            .for_each(|&role| names.iter().for_each(|&name| vocabulary.add(role, name.into())));
    }
    let words =
        map.sorts.iter().map(|sort| sort.name).chain(map.areas.iter().map(|area| area.name));
    words.chain([map.level.map]).for_each(|word| vocabulary.add(NameRole::Word, word));
    vocabulary
}
