//! A bot between the network and its controller: from frames to keys, and from keys to commands.

use glam::Vec3;
use playalike_scene::{Problem, Scene};

use super::team::Enlistment;
use crate::keys::view_after;
use crate::map::MapCache;
use crate::players::{Controller, Perception};
use crate::protocol::Command;
use crate::senses::Senses;
use crate::{Frame, Keys, Tally};

/// Keys are let go after so many milliseconds without a frame.
const LONGEST_HOLD: u32 = 500;
/// Frames for which it lies dead before it presses fire to respawn.
const MOURNING: u32 = 10;
/// Changing weapons takes about a second, in which none can fire. It waits this many frames between.
const BETWEEN_COMMANDS: u32 = 20;
/// After pushing in one spot for so many frames it gives up and respawns, as a person does who has
/// spawned inside another.
const MOST_TRAPPED: u32 = 35;

pub(super) struct Player {
    controller: Box<dyn Controller>,
    pub enlistment: Enlistment,
    senses: Option<Senses>,
    scene: Scene,
    keys: Keys,
    command: Command,
    view_turn: Vec3,
    /// Milliseconds since the last frame.
    staleness: u32,
    frames_dead: u32,
    frames_trapped: u32,
    until_command: u32,
    /// It stands still until a match begins.
    pub is_waiting: bool,
    pub tally: Tally,
    /// About maps.
    pub warnings: Vec<Problem>,
}

impl Player {
    pub fn new(controller: Box<dyn Controller>, enlistment: Enlistment) -> Self {
        Self {
            controller,
            enlistment,
            senses: None,
            scene: Scene::default(),
            keys: Keys::default(),
            command: Command::default(),
            view_turn: Vec3::ZERO,
            staleness: 0,
            frames_dead: 1,
            frames_trapped: 0,
            until_command: 0,
            is_waiting: true,
            tally: Tally::default(),
            warnings: Vec::new(),
        }
    }

    pub fn has_map(&self) -> bool {
        self.senses.is_some()
    }

    pub fn next_command(&mut self, milliseconds: u8) -> Command {
        self.staleness = self.staleness.saturating_add(milliseconds.into());
        let keys = if self.staleness > LONGEST_HOLD { Keys::default() } else { self.keys };
        self.command = keys.command(&self.command, self.view_turn, milliseconds);
        self.command
    }

    /// Returns a console command to send, if there is one.
    pub fn see(&mut self, frame: &Frame<'_>, map_cache: &MapCache) -> Option<String> {
        (self.staleness, self.keys) = (0, Keys::default());
        let &(slot, state) = frame.world.players.first()?;
        if frame.is_first {
            let name = frame.world.map().unwrap_or_default();
            let (map, warning) = map_cache.map_of(frame.world);
            self.warnings.extend(warning);
            map.iter().for_each(|map| self.controller.enter(name, map));
            self.senses = map.map(|map| Senses::new(slot, Some(map)).in_warm_ups_too());
            (self.scene, self.frames_dead) = (Scene::default(), 1);
        }
        let senses = self.senses.as_mut()?;
        self.view_turn = state.view_turn;
        senses.observe(frame, Some(view_after(&self.command, self.view_turn)));
        senses.describe(&mut self.scene);
        let request = self.enlistment.request(frame.world, &state).map(String::from);
        // A spectator who presses fire starts to follow somebody.
        if self.is_waiting || self.enlistment.is_spectating() {
            self.frames_dead = 1;
            return request;
        }
        let command = self.play();
        request.or(command)
    }

    fn play(&mut self) -> Option<String> {
        let senses = self.senses.as_ref()?;
        match &senses.body {
            Some(body) => {
                if std::mem::take(&mut self.frames_dead) > 0 {
                    self.controller.respawn();
                }
                self.keys = self.controller.think(Perception { senses, body, scene: &self.scene });
            }
            None => {
                self.frames_dead += 1;
                self.keys.fire = self.frames_dead > MOURNING && self.frames_dead.is_multiple_of(2);
            }
        }
        self.tally.add(&self.scene, &self.keys, senses.elapsed, self.controller.context());
        self.tally.score(senses.kills, senses.has_died.into());
        self.until_command = self.until_command.saturating_sub(1);
        let body = senses.body.as_ref()?;
        let is_pushing = self.keys.forward != 0 || self.keys.side != 0;
        let is_free = body.lingered == 0.0 || self.keys.fire;
        self.frames_trapped = if is_free { 0 } else { self.frames_trapped + u32::from(is_pushing) };
        if self.until_command > 0 {
            return None;
        } else if self.frames_trapped > MOST_TRAPPED {
            (self.until_command, self.frames_trapped) = (BETWEEN_COMMANDS, 0);
            return Some("kill".into());
        }
        let weapon =
            self.keys.weapon.filter(|&weapon| weapon != body.weapon && body.can_use(weapon))?;
        self.until_command = BETWEEN_COMMANDS;
        Some(format!("use {}", weapon.facts().title))
    }
}
