use std::io;
use std::net::SocketAddr;
use std::path::Path;

use glam::Vec3;
use mio::net::UdpSocket;
use playalike_scene::{Problem, Scene};

use super::{socket_to, waiting};
use crate::demo::DemoWriter;
use crate::keys::view_after;
use crate::map::Atlas;
use crate::players::{Mind, Moment};
use crate::protocol::{Command, Connection, PACKET_ROOM};
use crate::senses::Senses;
use crate::{Frame, Keys, Tally};

/// Keys are let go after so many milliseconds without a frame.
const LONGEST_HOLD: u32 = 500;
/// Frames for which it lies dead before it presses fire to respawn.
const MOURNING: u32 = 10;
/// Changing weapons takes about a second, in which none can fire. It waits this many frames between.
const BETWEEN_WEAPONS: u32 = 20;

/// One client of a server.
pub struct Bot {
    pub name: String,
    pub(super) socket: UdpSocket,
    server: SocketAddr,
    connection: Connection,
    demo: Option<DemoWriter>,
    pub(super) has_had_answer: bool,
    pub(super) player: Player,
}

pub(super) struct Player {
    mind: Box<dyn Mind>,
    senses: Option<Senses>,
    scene: Scene,
    keys: Keys,
    command: Command,
    view_turn: Vec3,
    /// Milliseconds since the last frame.
    staleness: u32,
    frames_dead: u32,
    until_weapon: u32,
    /// It stands still until a match begins.
    pub is_waiting: bool,
    pub frames: usize,
    pub tally: Tally,
    /// Maps that it has had to sit out.
    pub warnings: Vec<Problem>,
}

impl Bot {
    pub fn new(name: &str, mind: impl Mind + 'static, server: SocketAddr) -> io::Result<Self> {
        let socket = socket_to(server)?;
        let player = Player {
            mind: Box::new(mind),
            senses: None,
            scene: Scene::default(),
            keys: Keys::default(),
            command: Command::default(),
            view_turn: Vec3::ZERO,
            staleness: 0,
            frames_dead: 1,
            until_weapon: 0,
            is_waiting: true,
            frames: 0,
            tally: Tally::default(),
            warnings: Vec::new(),
        };
        let connection = Connection::new(name, socket.local_addr()?.port());
        Ok(Self {
            name: name.into(),
            socket,
            server,
            connection,
            demo: None,
            has_had_answer: false,
            player,
        })
    }

    /// Keeps all that it is told, from the start.
    pub fn with_demo(mut self, demo: Option<DemoWriter>) -> Self {
        self.demo = demo;
        self
    }

    pub fn is_in_game(&self) -> bool {
        self.connection.is_in_game()
    }

    pub fn tally(&self) -> &Tally {
        &self.player.tally
    }

    pub(super) fn problem(&self, cause: impl ToString) -> Problem {
        Problem::new(Path::new(&self.server.to_string()), cause)
    }

    pub(super) fn send(&mut self, milliseconds: u8) {
        let player = &mut self.player;
        player.staleness = player.staleness.saturating_add(milliseconds.into());
        let keys = if player.staleness > LONGEST_HOLD { Keys::default() } else { player.keys };
        player.command = keys.command(&player.command, player.view_turn, milliseconds);
        // A packet that cannot be sent is one more that is lost.
        self.connection.send(player.command).for_each(|packet| _ = self.socket.send(&packet));
    }

    pub(super) fn receive(&mut self, atlas: &Atlas) -> Result<(), Problem> {
        let mut packet = [0; PACKET_ROOM];
        while let Some(length) = waiting(|| self.socket.recv(&mut packet)) {
            self.has_had_answer = true;
            let overhear = |message: &_, bytes: &[u8]| {
                self.demo.iter_mut().for_each(|demo| demo.add(message, bytes))
            };
            match self.connection.receive(&packet[..length], overhear) {
                Ok(None) => {}
                Ok(Some(frame)) => self
                    .player
                    .see(&frame, atlas)
                    .into_iter()
                    .for_each(|command| self.connection.say(command)),
                Err(refusal) => return Err(self.problem(refusal)),
            }
            self.demo.iter_mut().try_for_each(DemoWriter::end_packet)?;
        }
        Ok(())
    }

    pub(super) fn leave(&mut self) -> Result<(), Problem> {
        // Nothing confirms it, so it is said more than once.
        (0..3)
            .filter_map(|_| self.connection.leave())
            .for_each(|packet| _ = self.socket.send(&packet));
        self.demo.take().map_or(Ok(()), DemoWriter::finish)
    }
}

impl Player {
    /// Returns a console command to send, if there is one.
    fn see(&mut self, frame: &Frame<'_>, atlas: &Atlas) -> Option<String> {
        (self.frames, self.staleness, self.keys) = (self.frames + 1, 0, Keys::default());
        let &(slot, state) = frame.world.players.first()?;
        if frame.is_first {
            let name = frame.world.map().unwrap_or_default();
            let map = atlas.map(name).map_err(|problem| self.warnings.push(problem)).ok();
            map.iter().for_each(|map| self.mind.enter(name, map));
            (self.senses, self.scene, self.frames_dead) = (
                map.map(|map| Senses::new(slot, Some(map)).in_warm_ups_too()),
                Scene::default(),
                1,
            );
        }
        let senses = self.senses.as_mut()?;
        self.view_turn = state.view_turn;
        senses.observe(frame, Some(view_after(&self.command, self.view_turn)));
        senses.describe(&mut self.scene);
        if self.is_waiting {
            return None;
        }
        match &senses.body {
            Some(body) => {
                if std::mem::take(&mut self.frames_dead) > 0 {
                    self.mind.respawn();
                }
                self.keys = self.mind.think(Moment { senses, body, scene: &self.scene });
            }
            None => {
                self.frames_dead += 1;
                self.keys.fire = self.frames_dead > MOURNING && self.frames_dead.is_multiple_of(2);
            }
        }
        self.tally.add(&self.scene, &self.keys, senses.elapsed, self.mind.context());
        self.tally.score(senses.kills, senses.has_died.into());
        self.until_weapon = self.until_weapon.saturating_sub(1);
        let body = senses.body.as_ref().filter(|_| self.until_weapon == 0)?;
        let weapon =
            self.keys.weapon.filter(|&weapon| weapon != body.weapon && body.can_use(weapon))?;
        self.until_weapon = BETWEEN_WEAPONS;
        Some(format!("use {}", weapon.facts().title))
    }
}
