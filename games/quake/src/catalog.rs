//! The stock game's weapons and items, by the names that a server and a map use for them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weapon {
    #[default]
    Blaster,
    Shotgun,
    SuperShotgun,
    Machinegun,
    Chaingun,
    Grenades,
    GrenadeLauncher,
    RocketLauncher,
    Hyperblaster,
    Railgun,
    Bfg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ammo {
    Shells,
    Bullets,
    Grenades,
    Rockets,
    Cells,
    Slugs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Weapon(Weapon),
    Ammo(Ammo),
    Health,
    Armor,
    Powerup,
}

/// The start of a model's folder, and our word for it.
pub(crate) const VARIETIES: [(&str, &str); 12] = [
    ("mega_h/", "megahealth"),
    ("adrenal/", "adrenaline"),
    ("healing/stimpack/", "stimpack"),
    ("healing/large/", "large_health"),
    ("healing/", "medium_health"),
    ("armor/body/", "body_armor"),
    ("armor/combat/", "combat_armor"),
    ("armor/jacket/", "jacket_armor"),
    ("armor/shard/", "armor_shard"),
    ("armor/", "power_armor"),
    ("quaddama/", "quad_damage"),
    ("invulner/", "invulnerability"),
];

/// Whether this variety of health can be taken at 100.
pub(crate) fn overheals(variety: &str) -> bool {
    ["megahealth", "adrenaline", "stimpack"].contains(&variety)
}

pub struct WeaponFacts {
    /// Ours, in recordings.
    pub word: &'static str,
    /// The game's, on the status bar and in the `use` command.
    pub title: &'static str,
    /// What follows `v_` in the folder of its model in hand, and `g_` in that on the ground.
    model: &'static str,
    pub ammo: Option<Ammo>,
    /// Seconds from one shot to the next.
    pub reload: f32,
    /// Units a second, infinite for a shot that arrives at once.
    pub shot_speed: f32,
}

impl Weapon {
    pub const ALL: [Self; 11] = [
        Self::Blaster,
        Self::Shotgun,
        Self::SuperShotgun,
        Self::Machinegun,
        Self::Chaingun,
        Self::Grenades,
        Self::GrenadeLauncher,
        Self::RocketLauncher,
        Self::Hyperblaster,
        Self::Railgun,
        Self::Bfg,
    ];

    #[rustfmt::skip]
    pub fn facts(self) -> WeaponFacts {
        const AT_ONCE: f32 = f32::INFINITY;
        let (word, title, model, ammo, reload, shot_speed) = match self {
            Self::Blaster => ("blaster", "Blaster", "blast", None, 0.5, 1000.0),
            Self::Shotgun => ("shotgun", "Shotgun", "shotg", Some(Ammo::Shells), 1.2, AT_ONCE),
            Self::SuperShotgun => ("super_shotgun", "Super Shotgun", "shotg2", Some(Ammo::Shells), 1.2, AT_ONCE),
            Self::Machinegun => ("machinegun", "Machinegun", "machn", Some(Ammo::Bullets), 0.1, AT_ONCE),
            Self::Chaingun => ("chaingun", "Chaingun", "chain", Some(Ammo::Bullets), 0.1, AT_ONCE),
            Self::Grenades => ("grenades", "Grenades", "handgr", Some(Ammo::Grenades), 2.0, 400.0),
            Self::GrenadeLauncher => ("grenade_launcher", "Grenade Launcher", "launch", Some(Ammo::Grenades), 1.2, 600.0),
            Self::RocketLauncher => ("rocket_launcher", "Rocket Launcher", "rocket", Some(Ammo::Rockets), 0.9, 650.0),
            Self::Hyperblaster => ("hyperblaster", "HyperBlaster", "hyperb", Some(Ammo::Cells), 0.1, 1000.0),
            Self::Railgun => ("railgun", "Railgun", "rail", Some(Ammo::Slugs), 1.6, AT_ONCE),
            Self::Bfg => ("bfg", "BFG10K", "bfg", Some(Ammo::Cells), 2.5, 400.0),
        };
        WeaponFacts { word, title, model, ammo, reload, shot_speed }
    }

    /// Whether its shot can hurt the one who fires it.
    pub fn is_explosive(self) -> bool {
        matches!(self, Self::Grenades | Self::GrenadeLauncher | Self::RocketLauncher | Self::Bfg)
    }

    /// By the path of its model in a player's own hand.
    pub(crate) fn in_hand(model: &str) -> Option<Self> {
        Self::of_model(model, "models/weapons/v_")
    }

    fn of_model(model: &str, prefix: &str) -> Option<Self> {
        let (folder, _) = model.strip_prefix(prefix)?.split_once('/')?;
        Self::ALL.into_iter().find(|weapon| weapon.facts().model == folder)
    }
}

impl Ammo {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "shells" => Self::Shells,
            "bullets" => Self::Bullets,
            "grenades" => Self::Grenades,
            "rockets" => Self::Rockets,
            "cells" => Self::Cells,
            "slugs" => Self::Slugs,
            _ => return None,
        })
    }
}

impl Item {
    /// By the path of its model on the ground.
    pub(crate) fn on_ground(model: &str) -> Option<Self> {
        let Some(path) = model.strip_prefix("models/items/") else {
            return Weapon::of_model(model, "models/weapons/g_").map(Self::Weapon);
        };
        let mut folders = path.split('/');
        match folders.next()? {
            "ammo" => Ammo::named(folders.next()?).map(Self::Ammo),
            "healing" | "mega_h" | "adrenal" => Some(Self::Health),
            "armor" => Some(Self::Armor),
            "keys" => None,
            _ => Some(Self::Powerup),
        }
    }

    /// Which health, armor or powerup a model on the ground is.
    pub(crate) fn variety_of(model: &str) -> Option<&'static str> {
        let path = model.strip_prefix("models/items/")?;
        VARIETIES.into_iter().find(|(folder, _)| path.starts_with(folder)).map(|(_, word)| word)
    }

    /// By the name that the status bar shows when it is picked up.
    pub(crate) fn titled(title: &str) -> Self {
        let weapon = || Weapon::ALL.into_iter().find(|weapon| weapon.facts().title == title);
        match Ammo::named(&title.to_lowercase()).map(Self::Ammo).or(weapon().map(Self::Weapon)) {
            Some(item) => item,
            None if title.contains("Health") || title == "Adrenaline" => Self::Health,
            None if title.contains("Armor") || title.starts_with("Power S") => Self::Armor,
            None => Self::Powerup,
        }
    }

    /// Its kind of entity in recordings.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Weapon(_) => "weapon",
            Self::Ammo(_) => "ammo",
            Self::Health => "health",
            Self::Armor => "armor",
            Self::Powerup => "powerup",
        }
    }

    /// A weapon's own word, or else its kind.
    pub fn word(self) -> &'static str {
        if let Self::Weapon(weapon) = self { weapon.facts().word } else { self.kind() }
    }

    /// Seconds until it is back, once taken.
    pub(crate) fn respawn(self) -> f32 {
        match self {
            Self::Armor => 20.0,
            Self::Powerup => 60.0,
            _ => 30.0,
        }
    }
}
