use std::net::SocketAddr;

use mio::net::UdpSocket;
use playalike_scene::Problem;

use super::player::Player;
use super::team::Enlistment;
use super::waiting;
use crate::Tally;
use crate::demo::DemoWriter;
use crate::map::MapCache;
use crate::players::Controller;
use crate::protocol::{Connection, PACKET_ROOM, Password, Refusal};

/// A bot that is about to join.
pub struct NewBot {
    name: String,
    controller: Box<dyn Controller>,
    demo: Option<DemoWriter>,
    pub(super) relay: Option<SocketAddr>,
}

/// One client of a server.
pub struct Bot {
    pub name: String,
    socket: UdpSocket,
    connection: Connection,
    demo: Option<DemoWriter>,
    /// How many it has been sent.
    pub(super) packets: usize,
    /// Once the server has turned it away, it does nothing more.
    pub(super) refusal: Option<Refusal>,
    pub(super) player: Player,
}

impl NewBot {
    pub fn new(name: impl Into<String>, controller: impl Controller + 'static) -> Self {
        Self { name: name.into(), controller: Box::new(controller), demo: None, relay: None }
    }

    /// It keeps all that it is told, from the start.
    pub fn with_demo(self, demo: Option<DemoWriter>) -> Self {
        Self { demo, ..self }
    }

    pub fn through(self, relay: SocketAddr) -> Self {
        Self { relay: Some(relay), ..self }
    }
}

impl Bot {
    pub(super) fn new(
        NewBot { name, controller, demo, .. }: NewBot,
        socket: UdpSocket,
        password: Option<Password>,
        enlistment: Enlistment,
    ) -> std::io::Result<Self> {
        let connection = Connection::new(&name, socket.local_addr()?.port(), password);
        let player = Player::new(controller, enlistment);
        Ok(Self { name, socket, connection, demo, packets: 0, refusal: None, player })
    }

    pub fn is_in_game(&self) -> bool {
        self.connection.is_in_game()
    }

    pub(super) fn last_notice(&self) -> &str {
        self.connection.last_notice()
    }

    pub fn tally(&self) -> &Tally {
        &self.player.tally
    }

    pub(super) fn send(&mut self, milliseconds: u8) {
        if self.refusal.is_none() {
            // A packet that cannot be sent is one more that is lost.
            self.connection
                .send(self.player.next_command(milliseconds))
                .for_each(|packet| _ = self.socket.send(&packet));
        }
    }

    pub(super) fn receive(&mut self, map_cache: &MapCache) -> Result<(), Problem> {
        let mut packet = [0; PACKET_ROOM];
        while let Some(length) = waiting(|| self.socket.recv(&mut packet)) {
            let overhear = |message: &_, bytes: &[u8]| {
                self.demo.iter_mut().for_each(|demo| demo.add(message, bytes))
            };
            self.packets += 1;
            match self.connection.receive(&packet[..length], overhear) {
                Ok(None) => {}
                Ok(Some(frame)) => self
                    .player
                    .see(&frame, map_cache)
                    .into_iter()
                    .for_each(|command| self.connection.say(command)),
                Err(refusal) => _ = self.refusal.get_or_insert(refusal),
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
