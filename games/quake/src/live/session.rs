use std::net::SocketAddr;
use std::path::Path;
use std::time::{Duration, Instant};

use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};
use playalike_scene::Problem;

use super::{Bot, Relay};
use crate::engine::{Pace, Server};
use crate::map::Atlas;

/// The milliseconds of each command in a frame: sixty commands a second, as a person's client sends.
const COMMANDS: [u8; 6] = [17, 17, 16, 17, 17, 16];
const LONGEST_JOIN_FRAMES: usize = 600;
/// A server that has said nothing by then is not there.
const LONGEST_WAIT_FRAMES: usize = 50;
/// For a frame of a stepped server, on a machine that is very busy.
const LONGEST_STEP: Duration = Duration::from_secs(20);
/// After a longer stall, the time is let go. Making up for it would be running too fast.
const LONGEST_STALL: Duration = Duration::from_millis(100);
const RELAY: Token = Token(usize::MAX);

/// Our side of one match: its bots, its relay and, if it is ours, its server. One thread runs all.
pub struct Session<'a> {
    atlas: &'a Atlas,
    pub bots: Vec<Bot>,
    pub relay: Option<Relay>,
    pub server: Option<Server>,
    address: SocketAddr,
    poll: Poll,
    events: Events,
    next_command: Instant,
}

impl<'a> Session<'a> {
    /// With somebody else's server.
    pub fn at(address: SocketAddr, atlas: &'a Atlas) -> Result<Self, Problem> {
        let poll =
            Poll::new().map_err(|error| Problem::new(Path::new(&address.to_string()), error))?;
        Ok(Self {
            atlas,
            bots: Vec::new(),
            relay: None,
            server: None,
            address,
            poll,
            events: Events::with_capacity(64),
            next_command: Instant::now(),
        })
    }

    pub fn on(server: Server, atlas: &'a Atlas) -> Result<Self, Problem> {
        let mut session = Self::at(server.address, atlas)?;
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

    fn listen_to(&self, socket: &mut UdpSocket, token: Token) -> Result<(), Problem> {
        self.poll
            .registry()
            .register(socket, token, Interest::READABLE)
            .map_err(|error| self.problem(error))
    }

    /// Returns the address for the player's client.
    pub fn open_relay(&mut self, port: Option<u16>) -> Result<SocketAddr, Problem> {
        let mut relay = Relay::new(self.address, port)
            .map_err(|error| self.problem(format!("no relay to it can be opened: {error}")))?;
        self.listen_to(&mut relay.inner, RELAY)?;
        self.listen_to(&mut relay.outer, RELAY)?;
        Ok(self.relay.insert(relay).address())
    }

    /// Runs until the bot is in the game. It stands still there until [`Self::begin`].
    pub fn join(&mut self, bot: std::io::Result<Bot>) -> Result<(), Problem> {
        let (mut bot, index) = (bot.map_err(|error| self.problem(error))?, self.bots.len());
        self.listen_to(&mut bot.socket, Token(index))?;
        self.bots.push(bot);
        for frame in 0..LONGEST_JOIN_FRAMES {
            if frame > LONGEST_WAIT_FRAMES && !self.bots[index].has_had_answer {
                break;
            }
            self.run_frame()?;
            if self.bots[index].is_in_game() {
                let missing = self.bots[index].player.warnings.pop();
                return missing.map_or(Ok(()), Err);
            }
        }
        Err(self
            .problem("no Quake II server lets the bot in here")
            .hint("check the address, and that the server speaks protocol 34"))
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
                self.relay.iter_mut().for_each(|relay| relay.pump(self.atlas));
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
        let seen: Vec<usize> = self.bots.iter().map(|bot| bot.player.frames).collect();
        let have_frames = |bots: &[Bot]| {
            bots.iter().zip(&seen).all(|(bot, &seen)| bot.player.frames > seen || !bot.is_in_game())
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
                    Some(bot) => bot.receive(self.atlas)?,
                    None => self.relay.iter_mut().for_each(|relay| relay.pump(self.atlas)),
                }
            }
            if Instant::now() >= deadline {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Maps that bots have had to sit out since this was last asked.
    pub fn take_warnings(&mut self) -> Vec<Problem> {
        let mut warnings: Vec<_> =
            self.bots.iter_mut().flat_map(|bot| bot.player.warnings.drain(..)).collect();
        warnings.dedup();
        warnings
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
