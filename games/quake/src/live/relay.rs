//! Stands between a player's own client and a server, and passes their packets on unchanged. So it
//! knows both what the player was shown and what they really pressed.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use glam::Vec3;
use mio::net::UdpSocket;
use mio::{Interest, Registry, Token};
use playalike_scene::recording::Tick;
use playalike_scene::{Problem, Scene};

use super::{socket_to, waiting};
use crate::keys::view_after;
use crate::map::MapCache;
use crate::protocol::{
    ClientView, Command, Header, Move, PACKET_ROOM, VERSION, Wire, connectionless,
    connectionless_text,
};
use crate::record::Journal;
use crate::senses::Senses;
use crate::{Aim, Keys};

/// Another client may take the relay over after the first has been silent for this long.
const ABANDONED: Duration = Duration::from_secs(2);
/// A server makes up for at most so many lost packets.
const MOST_REPLAYED: u32 = 20;
/// Between two frames. More come only while frames have stopped.
const MOST_COMMANDS: usize = 256;

/// After so many, the client has gone or hangs, and its standing still is nobody's play.
const MOST_IDLE_FRAMES: usize = 5;
const CLIENT: usize = 0;
const SERVER: usize = 1;
pub(super) const TOKEN: Token = Token(usize::MAX);

/// What has been seen through a relay.
#[derive(Debug)]
pub enum Watched {
    /// A new recording begins. If the map was not found, it is made without walls.
    Map { name: String, warning: Option<Problem> },
    /// A frame's scene, and the ticks from it up to the next.
    Frame { scene: Scene, ticks: Vec<Tick> },
}

pub struct Relay {
    inner: UdpSocket,
    outer: UdpSocket,
    registry: Registry,
    address: SocketAddr,
    client: Option<(SocketAddr, Instant)>,
    watcher: Watcher,
}

#[derive(Default)]
struct Watcher {
    view: ClientView,
    /// The newest packet from the client, and from the server.
    numbers: [u32; 2],
    command: Command,
    view_turn: Vec3,
    /// Since the last frame: each with the view before it.
    commands: Vec<(Aim, Command, Command)>,
    /// In a row, without a command.
    idle_frames: usize,
    journal: Option<Journal>,
    news: Vec<Watched>,
}

impl Relay {
    /// Listens on loopback, on `port` or else a free one.
    pub(super) fn new(
        server: SocketAddr,
        port: Option<u16>,
        registry: &Registry,
    ) -> io::Result<Self> {
        let mut inner = UdpSocket::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0)).into())?;
        registry.register(&mut inner, TOKEN, Interest::READABLE)?;
        Ok(Self {
            address: inner.local_addr()?,
            inner,
            outer: socket_to(server, registry, TOKEN)?,
            registry: registry.try_clone()?,
            client: None,
            watcher: Watcher::default(),
        })
    }

    /// The server keeps the last client's place for minutes, and lets nobody in from its port.
    fn change_outer_port(&mut self) -> io::Result<()> {
        self.outer = socket_to(self.outer.peer_addr()?, &self.registry, TOKEN)?;
        Ok(())
    }

    /// What the player's client should connect to.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn take_news(&mut self) -> Vec<Watched> {
        std::mem::take(&mut self.watcher.news)
    }

    /// Takes the commands since the last frame too, for when recording stops.
    pub fn take_last_news(&mut self) -> Vec<Watched> {
        self.watcher.close_frame(None);
        self.take_news()
    }

    pub(super) fn pump(&mut self, map_cache: &MapCache) {
        let mut room = [0; PACKET_ROOM];
        while let Some((length, sender)) = waiting(|| self.inner.recv_from(&mut room)) {
            let heard_lately = self.client.filter(|(_, heard)| heard.elapsed() <= ABANDONED);
            if heard_lately.is_none_or(|(client, _)| client == sender) {
                if self.client.is_some_and(|(client, _)| client != sender) {
                    let _ = self.change_outer_port();
                }
                self.client = Some((sender, Instant::now()));
                let _ = self.outer.send(&room[..length]);
                self.watcher.hear_client(&room[..length]);
            } else if connectionless_text(&room[..length]).is_some() {
                let refusal = connectionless("print\nThis relay is recording another player.\n");
                let _ = self.inner.send_to(&refusal, sender);
            }
        }
        while let Some(length) = waiting(|| self.outer.recv(&mut room)) {
            let (packet, text) = (&room[..length], connectionless_text(&room[..length]));
            let narrowed = text.as_deref().and_then(narrowed_challenge);
            if let Some((client, _)) = self.client {
                let _ = self.inner.send_to(narrowed.as_deref().unwrap_or(packet), client);
            }
            match text {
                Some(text) if text.starts_with("client_connect") => self.watcher.numbers = [0; 2],
                Some(_) => {}
                None => _ = self.watcher.hear_server(packet, map_cache),
            }
        }
    }
}

/// A client would otherwise choose the newest protocol on offer.
fn narrowed_challenge(text: &str) -> Option<Vec<u8>> {
    let number = text.strip_prefix("challenge ")?.split_whitespace().next()?;
    Some(connectionless(&format!("challenge {number} p={VERSION}")))
}

impl Watcher {
    /// The messages of a packet that is not late, and how many packets were lost before it.
    fn open<'a>(&mut self, side: usize, packet: &'a [u8]) -> Option<(Wire<'a>, u32)> {
        let mut wire = Wire(packet);
        let sent = if side == SERVER { self.numbers[CLIENT] } else { u32::MAX };
        let number = Header::read(&mut wire)
            .filter(|header| header.follows(self.numbers[side], sent))?
            .number;
        let lost = number - std::mem::replace(&mut self.numbers[side], number) - 1;
        Some((wire, lost))
    }

    fn hear_client(&mut self, packet: &[u8]) -> Option<()> {
        connectionless_text(packet).is_none().then_some(())?;
        let (mut wire, lost) = self.open(CLIENT, packet)?;
        let _port = wire.u16().ok()?;
        let repeated = if lost < MOST_REPLAYED { lost.min(2) as usize } else { 0 };
        for &command in &Move::find(wire).ok()??.commands[2 - repeated..] {
            let before = std::mem::replace(&mut self.command, command);
            if self.commands.len() < MOST_COMMANDS {
                self.commands.push((view_after(&before, self.view_turn), before, command));
            }
        }
        Some(())
    }

    fn hear_server(&mut self, packet: &[u8], map_cache: &MapCache) -> Option<()> {
        let (wire, _) = self.open(SERVER, packet)?;
        // What follows a message that we do not know is lost to us, but not to the player.
        let _ = self.view.listen(wire, |_, _| ());
        let mut view = std::mem::take(&mut self.view);
        if let Some((frame, &(slot, state))) =
            view.take_frame().and_then(|frame| Some((frame, frame.world.players.first()?)))
        {
            self.close_frame(Some(frame.number).filter(|_| !frame.is_first));
            if frame.is_first {
                let name = frame.world.map().unwrap_or_default();
                let (map, warning) = map_cache.map_of(frame.world);
                self.journal = Some(Journal::new(Senses::new(slot, map)));
                self.news.push(Watched::Map { name: name.into(), warning });
            }
            self.view_turn = state.view_turn;
            let aim = view_after(&self.command, self.view_turn);
            self.journal.iter_mut().for_each(|journal| journal.observe(&frame, Some(aim)));
        }
        self.view = view;
        Some(())
    }

    /// Spreads the commands since the last frame over the time until frame `next`.
    fn close_frame(&mut self, next: Option<i32>) {
        let commands = std::mem::take(&mut self.commands);
        self.idle_frames = if commands.is_empty() { self.idle_frames + 1 } else { 0 };
        let Some(journal) = self.journal.as_mut().filter(|_| self.idle_frames <= MOST_IDLE_FRAMES)
        else {
            return;
        };
        let length = |command: &Command| f32::from(command.milliseconds.max(1));
        let seconds = journal.seconds_until(next);
        let total: f32 = commands.iter().map(|(.., command)| length(command)).sum();
        let shares = commands.iter().map(|(view, before, command)| {
            let share = length(command) / total;
            (share * seconds, *view, Keys::of_command(before, command, share * seconds))
        });
        let keys = Keys::of_command(&self.command, &self.command, seconds);
        let unmoved = (seconds, view_after(&self.command, self.view_turn), keys);
        let scene = journal.scene.clone();
        let ticks = journal.write(shares.chain(commands.is_empty().then_some(unmoved)));
        self.news.push(Watched::Frame { scene, ticks });
    }
}
