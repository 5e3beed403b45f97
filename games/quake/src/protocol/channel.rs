//! Packets over UDP: connectionless text, and the numbered channel with its one reliable message.

use std::collections::VecDeque;

use super::Wire;

const CONNECTIONLESS: [u8; 4] = [0xff; 4];
const TOP_BIT: u32 = 1 << 31;
const STRING_COMMAND: u8 = 4;
/// A server can ask for commands faster than it confirms them.
const MOST_WAITING: usize = 256;
/// A move's checksum mixes in four bytes of a table of the game's, chosen by the packet's number
/// modulo this. The table ends in zeros, and numbers may jump, so we use those alone and need none.
const TABLE_PERIOD: u32 = 1020;
const FIRST_ZERO: u32 = 960;

pub fn connectionless(text: &str) -> Vec<u8> {
    [&CONNECTIONLESS, text.as_bytes()].concat()
}

pub fn connectionless_text(packet: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(packet.strip_prefix(&CONNECTIONLESS)?);
    Some(text.trim_end_matches('\0').into())
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Header {
    pub number: u32,
    pub is_reliable: bool,
    /// The last packet that the sender has seen.
    pub seen: u32,
    /// Whether it has seen an odd number of reliable messages.
    pub parity: bool,
}

impl Header {
    /// Whether it is newer than the last that was `heard`, and of this connection. For a while, a
    /// server still writes to a client that it has dropped, about packets that were `sent` before.
    pub fn follows(&self, heard: u32, sent: u32) -> bool {
        self.number > heard && self.seen <= sent
    }

    pub fn read(wire: &mut Wire<'_>) -> Option<Self> {
        let [first, second] = [wire.u32().ok()?, wire.u32().ok()?];
        Some(Self {
            number: first & !TOP_BIT,
            is_reliable: first & TOP_BIT != 0,
            seen: second & !TOP_BIT,
            parity: second & TOP_BIT != 0,
        })
    }
}

/// A client's end of the channel.
#[derive(Clone, Debug, Default)]
pub struct Channel {
    /// Tells clients at one address apart.
    port: u16,
    sent: u32,
    /// Of the newest packet from the server.
    heard: Header,
    /// Since the last packet was sealed.
    has_heard: bool,
    heard_parity: bool,
    sent_parity: bool,
    /// The reliable command that is not yet confirmed, and the last packet that carried it.
    under_way: Option<(String, u32)>,
    waiting: VecDeque<String>,
}

impl Channel {
    pub fn new(port: u16) -> Self {
        Self { port, ..Self::default() }
    }

    /// Queues a console command, which arrives once and in order, unless too many are waiting.
    pub fn say(&mut self, command: String) {
        if self.waiting.len() < MOST_WAITING && !self.waiting.contains(&command) {
            self.waiting.push_back(command);
        }
    }

    /// The messages in a packet, unless it is late or a copy.
    pub fn open<'a>(&mut self, packet: &'a [u8]) -> Option<Wire<'a>> {
        let mut wire = Wire(packet);
        self.heard = Header::read(&mut wire)
            .filter(|header| header.follows(self.heard.number, self.sent))?;
        self.has_heard = true;
        self.heard_parity ^= self.heard.is_reliable;
        if self.heard.parity == self.sent_parity {
            self.under_way = None;
        }
        Some(wire)
    }

    /// Whether a packet that is sealed now would say more than the last did.
    pub fn has_news(&self) -> bool {
        self.has_heard || self.under_way.is_none() && !self.waiting.is_empty()
    }

    pub fn seal(&mut self, unreliable: &[u8]) -> Vec<u8> {
        self.has_heard = false;
        self.sent += 1;
        self.sent += FIRST_ZERO.saturating_sub(self.sent % TABLE_PERIOD);
        self.sent &= !TOP_BIT;
        if self.under_way.is_none() {
            self.under_way = self.waiting.pop_front().map(|command| (command, 0));
            self.sent_parity ^= self.under_way.is_some();
        }
        // If the server has seen that packet or a later one and confirms nothing, it was lost.
        let due = self.under_way.as_mut().filter(|(_, carrier)| self.heard.seen >= *carrier);
        let flagged = |number: u32, flag: bool| (number | u32::from(flag) << 31).to_le_bytes();
        let mut packet = Vec::with_capacity(64);
        packet.extend(flagged(self.sent, due.is_some()));
        packet.extend(flagged(self.heard.number, self.heard_parity));
        packet.extend(self.port.to_le_bytes());
        if let Some((command, carrier)) = due {
            *carrier = self.sent;
            packet.extend(Self::string_command(command));
        }
        packet.extend(unreliable);
        packet
    }

    pub(super) fn string_command(command: &str) -> Vec<u8> {
        [&[STRING_COMMAND], command.as_bytes(), &[0]].concat()
    }
}
