use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mio::{Events, Poll, Token};
use playalike_scene::{Problem, Random};

use super::team::Enlistment;
use super::{Bot, NewBot, Relay, Team, socket_to};
use crate::engine::{Pace, Server};
use crate::map::MapCache;
use crate::players::{NavGraphCache, Style, Synthetic};
use crate::protocol::{Password, Refusal};

/// The milliseconds of each command in a frame: sixty commands a second, as a person's client sends.
const COMMANDS: [u8; 6] = [17, 17, 16, 17, 17, 16];
/// Each packet that is lost while a map loads costs about three seconds.
const LONGEST_JOIN_FRAMES: usize = 1800;
/// Where a user puts the server's password, since other users can read a command line.
pub const PASSWORD_VARIABLE: &str = "PLAYALIKE_QUAKE_PASSWORD";
/// A server that has said nothing by then is not there.
const LONGEST_WAIT_FRAMES: usize = 50;
/// For a frame of a stepped server, on a machine that is very busy.
const LONGEST_STEP: Duration = Duration::from_secs(20);
/// After a longer stall, the time is let go. Making up for it would be running too fast.
const LONGEST_STALL: Duration = Duration::from_millis(100);

/// Our side of one match: its bots, its relay and, if it is ours, its server. One thread runs all.
pub struct Session<'a> {
    map_cache: &'a MapCache,
    pub bots: Vec<Bot>,
    pub relay: Option<Relay>,
    pub server: Option<Server>,
    /// For the bots that join from now on, as is the team.
    pub password: Option<Password>,
    pub team: Option<Team>,
    /// Whether to give up joining.
    pub is_called_off: fn() -> bool,
    /// The bots whose refusals have been told, and those that were said to be left watching.
    told: Vec<usize>,
    told_watching: Vec<usize>,
    address: SocketAddr,
    poll: Poll,
    events: Events,
    next_command: Instant,
}

impl<'a> Session<'a> {
    /// With somebody else's server.
    pub fn at(address: SocketAddr, map_cache: &'a MapCache) -> Result<Self, Problem> {
        let poll =
            Poll::new().map_err(|error| Problem::new(Path::new(&address.to_string()), error))?;
        Ok(Self {
            map_cache,
            bots: Vec::new(),
            relay: None,
            server: None,
            password: None,
            team: None,
            is_called_off: || false,
            told: Vec::new(),
            told_watching: Vec::new(),
            address,
            poll,
            events: Events::with_capacity(64),
            next_command: Instant::now(),
        })
    }

    pub fn on(server: Server, map_cache: &'a MapCache) -> Result<Self, Problem> {
        let mut session = Self::at(server.address, map_cache)?;
        session.server = Some(server);
        Ok(session)
    }

    /// The server's.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn problem(&self, cause: impl ToString) -> Problem {
        Problem::new(Path::new(&self.address.to_string()), cause)
    }

    /// Returns the address for the player's client.
    pub fn open_relay(&mut self, port: Option<u16>) -> Result<SocketAddr, Problem> {
        let relay = Relay::new(self.address, port, self.poll.registry());
        let place = port.map_or("127.0.0.1".into(), |port| format!("127.0.0.1:{port}"));
        let relay = relay.map_err(|error| {
            Problem::new(place.as_ref(), format!("no relay can be opened here: {error}"))
        })?;
        Ok(self.relay.insert(relay).address())
    }

    /// Runs until the bots are in the game. They stand still there until [`Self::begin`].
    pub fn join(&mut self, new_bots: impl IntoIterator<Item = NewBot>) -> Result<(), Problem> {
        let first = self.bots.len();
        for new_bot in new_bots {
            let address = new_bot.relay.unwrap_or(self.address);
            let socket = socket_to(address, self.poll.registry(), Token(self.bots.len()));
            let enlistment = Enlistment::new(self.team, self.bots.len());
            let bot = socket
                .and_then(|socket| Bot::new(new_bot, socket, self.password.clone(), enlistment));
            self.bots.push(bot.map_err(|error| self.problem(error))?);
        }
        for frame in 0..LONGEST_JOIN_FRAMES {
            let new = &mut self.bots[first..];
            if let Some(refusal) = new.iter().find_map(|bot| bot.refusal.clone()) {
                return Err(self.refused(&refusal));
            } else if let Some(lost) =
                new.iter_mut().find(|bot| bot.is_in_game() && !bot.player.has_map())
                && let Some(problem) = lost.player.warnings.pop()
            {
                return Err(problem);
            } else if new.iter().all(|bot| bot.is_in_game() && bot.player.enlistment.has_spawned) {
                return Ok(());
            } else if let Some(index) =
                new.iter().position(|bot| bot.player.enlistment.has_waited_too_long())
            {
                return Err(self.left_watching(&self.bots[first + index], "never spawned"));
            } else if frame > LONGEST_WAIT_FRAMES && new.iter().all(|bot| bot.packets == 0) {
                return Err(self
                    .problem("no Quake II server lets the bot in here")
                    .hint("check the address, and that the server speaks protocol 34"));
            } else if (self.is_called_off)() {
                return Err(Self::interruption());
            }
            self.run_frame()?;
        }
        Err(self
            .problem("the server answers, but has not let the bot in after three minutes")
            .hint("the connection may lose too many packets: each costs seconds while a map loads"))
    }

    fn refused(&self, refusal: &Refusal) -> Problem {
        match refusal {
            Refusal::Told(words) if words.to_lowercase().contains("password") => {
                self.problem(refusal).hint(format!(
                    "put the server's password in the environment variable {PASSWORD_VARIABLE}"
                ))
            }
            Refusal::Told(words) if words.starts_with("Too many connections") => {
                self.problem(refusal).hint("raise the server's `sv_iplimit`, or use fewer bots")
            }
            _ => self.problem(refusal),
        }
    }

    fn left_watching(&self, bot: &Bot, what: &str) -> Problem {
        let said = Some(bot.last_notice())
            .filter(|it| !it.is_empty())
            .map(|it| format!("; the server last said: {it}"));
        self.problem(format!("{} {what}, and is a spectator{}", bot.name, said.unwrap_or_default()))
            .hint("a bot can join a team in the mods `ctf` and `opentdm`, if there is room and no match is under way")
    }

    pub fn interruption() -> Problem {
        Problem::new(Path::new("Ctrl-C"), "the match was called off")
    }

    pub fn add_opponents(
        &mut self,
        count: usize,
        nav_graphs: &Arc<NavGraphCache>,
        seed: u64,
    ) -> Result<(), Problem> {
        self.join((1..=count).map(|number| {
            let seed = Random(!seed).fork(number as u64).0;
            let opponent = Synthetic::new(Style::OPPONENT, nav_graphs.clone(), seed);
            NewBot::new(format!("bot opponent {number}"), opponent)
        }))
    }

    pub fn begin(&mut self) {
        self.bots.iter_mut().for_each(|bot| bot.player.is_waiting = false);
    }

    /// A tenth of a second of the game.
    pub fn run_frame(&mut self) -> Result<(), Problem> {
        let is_stepped = self.server.as_ref().is_some_and(|server| server.pace == Pace::Stepped);
        for milliseconds in COMMANDS {
            self.bots.iter_mut().for_each(|bot| bot.send(milliseconds));
            if is_stepped {
                self.relay.iter_mut().for_each(|relay| relay.pump(self.map_cache));
            } else {
                let earliest =
                    Instant::now().checked_sub(LONGEST_STALL).unwrap_or(self.next_command);
                self.next_command =
                    self.next_command.max(earliest) + Duration::from_millis(milliseconds.into());
                self.receive_until(self.next_command, |_| false)?;
            }
        }
        if is_stepped { self.step() } else { self.with_server(Server::check) }
    }

    fn with_server(
        &mut self,
        act: impl FnOnce(&mut Server) -> std::io::Result<()>,
    ) -> Result<(), Problem> {
        let done = self.server.as_mut().map_or(Ok(()), act);
        done.map_err(|error| self.problem(format!("the server has failed: {error}")))
    }

    fn step(&mut self) -> Result<(), Problem> {
        let seen: Vec<usize> = self.bots.iter().map(|bot| bot.packets).collect();
        // A frame that is too large is left out of its packet, which still comes.
        let have_frames = |bots: &[Bot]| {
            bots.iter().zip(&seen).all(|(bot, &seen)| bot.packets > seen || !bot.is_in_game())
        };
        self.with_server(Server::step)?;
        if !self.receive_until(Instant::now() + LONGEST_STEP, have_frames)? {
            self.with_server(|server| {
                server.check().and(Err(std::io::Error::other("it sends no frames")))
            })?;
        }
        // Nothing tells when a bot that is still joining has had all that it will get.
        if !self.bots.iter().all(Bot::is_in_game) {
            self.with_server(Server::await_answer)?;
            self.receive_until(Instant::now() + Duration::from_millis(2), |_| false)?;
        }
        Ok(())
    }

    /// Returns whether it is done before the deadline.
    fn receive_until(
        &mut self,
        deadline: Instant,
        is_done: impl Fn(&[Bot]) -> bool,
    ) -> Result<bool, Problem> {
        while !is_done(&self.bots) {
            // A signal can end the wait early, which does no harm.
            let _ = self
                .poll
                .poll(&mut self.events, Some(deadline.saturating_duration_since(Instant::now())));
            for event in &self.events {
                match self.bots.get_mut(event.token().0) {
                    Some(bot) => bot.receive(self.map_cache)?,
                    None => self.relay.iter_mut().for_each(|relay| relay.pump(self.map_cache)),
                }
            }
            if Instant::now() >= deadline {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Since this was last asked: maps that are missing, and bots that were turned away.
    pub fn take_warnings(&mut self) -> Vec<Problem> {
        let mut warnings: Vec<_> =
            self.bots.iter_mut().flat_map(|bot| bot.player.warnings.drain(..)).collect();
        warnings.dedup();
        for (index, bot) in self.bots.iter().enumerate() {
            if let Some(refusal) = bot.refusal.as_ref().filter(|_| !self.told.contains(&index)) {
                self.told.push(index);
                warnings.push(self.problem(format!("{}: {refusal}", bot.name)));
            }
            if bot.player.enlistment.has_waited_too_long() && !self.told_watching.contains(&index) {
                self.told_watching.push(index);
                warnings.push(self.left_watching(bot, "cannot get back into play"));
            }
        }
        warnings
    }

    /// Whether there is nobody left to play or to watch.
    pub fn is_deserted(&self) -> bool {
        self.relay.is_none() && self.bots.iter().all(|bot| bot.refusal.is_some())
    }

    /// Has the bots leave, and ends their demos.
    pub fn end(&mut self) -> Result<(), Problem> {
        self.bots.iter_mut().map(Bot::leave).fold(Ok(()), Result::and)
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let _ = self.end();
    }
}
