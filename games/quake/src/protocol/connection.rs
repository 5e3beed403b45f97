//! A client's side of the conversation, without a socket or a clock.

use std::fmt;

use super::{
    Channel, ClientView, Command, Fault, Message, Move, VERSION, connectionless,
    connectionless_text,
};
use crate::Frame;

/// After so many milliseconds without a packet, the server may have restarted.
const LONGEST_SILENCE: u32 = 2500;
/// To a client that is loading, a server writes only once a second. Two lost packets must not
/// start the loading over.
const LONGEST_SILENCE_WHILE_LOADING: u32 = 8000;
const BETWEEN_KNOCKS: u32 = 500;
/// A longer one could crowd the other settings out.
const LONGEST_NAME: usize = 31;
/// What servers keep of a name, and of a setting.
const KEPT_NAME: usize = 15;
const LONGEST_PASSWORD: usize = 63;
/// A server that drops us this often before a frame will not have us.
const MOST_DROPS: u32 = 3;
const HIGH_LEVEL: u8 = 2;

/// Text that can stand among a client's settings.
#[derive(Clone)]
pub struct Password(String);

impl Password {
    pub fn new(text: &str) -> Result<Self, &'static str> {
        let is_plain = |letter: char| (' '..='~').contains(&letter) && !"\\\";".contains(letter);
        let fits = text.len() <= LONGEST_PASSWORD && text.chars().all(is_plain);
        fits.then(|| Self(text.into()))
            .ok_or("a Quake II password has at most 63 ASCII characters, and no \\, \" or ;")
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Password")
    }
}

/// Why a server will not have us.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// In the server's words.
    Told(String),
    Kicked,
    /// While loading, with what it said last.
    Dropped(String),
    Unsupported(Fault),
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Told(words) => write!(formatter, "the server refuses: {words}"),
            Self::Kicked => formatter.write_str("the server has kicked the bot"),
            Self::Dropped(words) if words.is_empty() => formatter.write_str(
                "the server drops the bot each time that it has loaded; it may require anticheat, or have `sv_force_reconnect` set",
            ),
            Self::Dropped(words) => write!(formatter, "the server keeps dropping the bot, after saying: {words}"),
            Self::Unsupported(fault) => fault.fmt(formatter),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Connection {
    name: String,
    port: u16,
    password: Option<Password>,
    /// It stays open through a silence, which may be the network's and not the server's.
    channel: Option<Channel>,
    challenge: Option<i32>,
    view: ClientView,
    sent: Move,
    /// In milliseconds, as is the next.
    silence: u32,
    until_knock: u32,
    was_kicked: bool,
    /// Since the last frame.
    drops: u32,
    /// The server's last message that was neither chat nor news of the game.
    last_notice: String,
    last_packet: Vec<u8>,
}

impl Connection {
    /// `port` must differ from that of any other client at this address.
    pub fn new(name: &str, port: u16, password: Option<Password>) -> Self {
        let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || " -_[]".contains(*letter);
        Self {
            name: name.chars().filter(is_plain).take(LONGEST_NAME).collect(),
            port,
            password,
            channel: None,
            challenge: None,
            view: ClientView::default(),
            sent: Move::default(),
            silence: 0,
            until_knock: 0,
            was_kicked: false,
            drops: 0,
            last_notice: String::new(),
            last_packet: Vec::new(),
        }
    }

    pub fn last_notice(&self) -> &str {
        &self.last_notice
    }

    fn is_knocking(&self) -> bool {
        let is_loading = self.sent.frame.is_none();
        let longest = if is_loading { LONGEST_SILENCE_WHILE_LOADING } else { LONGEST_SILENCE };
        self.channel.is_none() || self.silence > longest
    }

    /// Whether frames are coming.
    pub fn is_in_game(&self) -> bool {
        !self.is_knocking() && self.sent.frame.is_some()
    }

    pub fn say(&mut self, command: String) {
        if let Some(channel) = &mut self.channel {
            channel.say(command);
        }
    }

    /// The packets to send for one command, whose length is also the time that has passed.
    pub fn send(&mut self, command: Command) -> impl Iterator<Item = Vec<u8>> + use<> {
        self.silence = self.silence.saturating_add(command.milliseconds.into());
        self.until_knock = self.until_knock.saturating_sub(command.milliseconds.into());
        let knock = (self.is_knocking() && self.until_knock == 0).then(|| self.knock());
        self.sent.commands = [self.sent.commands[1], self.sent.commands[2], command];
        // While loading, the server finds out about a loss only after seconds. A copy of the last packet
        // makes up for one at once, and cannot overtake it.
        if let Some(channel) =
            self.channel.as_mut().filter(|it| self.sent.frame.is_some() || it.has_news())
        {
            self.last_packet =
                channel.seal(&self.sent.frame.map(|_| self.sent.write()).unwrap_or_default());
        }
        knock.into_iter().chain(self.channel.as_ref().map(|_| self.last_packet.clone()))
    }

    fn knock(&mut self) -> Vec<u8> {
        self.until_knock = BETWEEN_KNOCKS;
        let Some(challenge) = self.challenge.take() else {
            return connectionless("getchallenge\n");
        };
        // The server would take an old packet's number for the new channel's, and ignore all below it.
        self.channel = None;
        // Without a rate, a server holds frames back even on loopback.
        let mut settings =
            format!("\\name\\{}\\skin\\male/grunt\\rate\\15000\\msg\\1\\hand\\2", self.name);
        settings.extend(self.password.iter().map(|Password(text)| format!("\\password\\{text}")));
        connectionless(&format!("connect {VERSION} {} {challenge} \"{settings}\"\n", self.port))
    }

    /// The packet that frees our place at once.
    pub fn leave(&mut self) -> Option<Vec<u8>> {
        Some(self.channel.as_mut()?.seal(&Channel::string_command("disconnect")))
    }

    /// Takes in a packet, and shows each of its messages, with its bytes, to `overhear`.
    pub fn receive(
        &mut self,
        packet: &[u8],
        mut overhear: impl FnMut(&Message, &[u8]),
    ) -> Result<Option<Frame<'_>>, Refusal> {
        if let Some(text) = connectionless_text(packet) {
            return self.hear_answer(&text).map(|()| None);
        }
        let Some(channel) = &mut self.channel else { return Ok(None) };
        let Some(wire) = channel.open(packet) else { return Ok(None) };
        self.silence = 0;
        let mut is_over = false;
        let heard = self.view.listen(wire, |message, bytes| {
            match message {
                Message::Stuff(text) => text.lines().filter_map(reply_to).for_each(|reply| {
                    self.sent.frame = None;
                    channel.say(reply);
                }),
                Message::Welcome { .. } => self.sent.frame = None,
                Message::Print { level: HIGH_LEVEL, text } => {
                    // Q2PRO says it by name.
                    let own = text.strip_prefix(&self.name[..self.name.len().min(KEPT_NAME)]);
                    self.was_kicked |= text.starts_with("You were kicked")
                        || own.is_some_and(|it| it.starts_with(" was kicked"));
                    self.last_notice = printable(text);
                }
                Message::Disconnect | Message::Reconnect => is_over = true,
                _ => {}
            }
            overhear(message, bytes);
        });
        if let Err(fault @ Fault::Protocol(_)) = heard {
            return Err(Refusal::Unsupported(fault));
        }
        if is_over {
            (self.channel, self.sent.frame, self.until_knock) = (None, None, BETWEEN_KNOCKS);
            self.drops += 1;
            return match (self.was_kicked, self.drops) {
                (true, _) => Err(Refusal::Kicked),
                (_, MOST_DROPS..) => Err(Refusal::Dropped(self.last_notice.clone())),
                _ => Ok(None),
            };
        }
        let frame = self.view.take_frame();
        self.drops *= u32::from(frame.is_none());
        self.sent.frame = frame.map(|frame| frame.number).or(self.sent.frame);
        Ok(frame)
    }

    fn hear_answer(&mut self, text: &str) -> Result<(), Refusal> {
        let mut words = text.split_whitespace();
        match words.next().filter(|_| self.is_knocking()) {
            Some("challenge") => {
                self.challenge = words.next().and_then(|number| number.parse().ok());
                self.until_knock = 0;
                let offered = words.find_map(|word| word.strip_prefix("p=")).unwrap_or_default();
                let offered: Vec<i32> = offered.split(',').flat_map(str::parse).collect();
                if let Some(&other) = offered.first().filter(|_| !offered.contains(&VERSION)) {
                    return Err(Refusal::Unsupported(Fault::Protocol(other)));
                }
            }
            Some("client_connect") => {
                (self.channel, self.silence) = (Some(Channel::new(self.port)), 0);
                self.sent.frame = None;
                self.say("new".into());
            }
            // A challenge is forgotten when the server restarts, and the next knock gets another.
            Some("print") if !text.contains("challenge") => {
                return Err(Refusal::Told(printable(&words.collect::<Vec<_>>().join(" "))));
            }
            _ => {}
        }
        Ok(())
    }
}

/// A server's words, without what a terminal would obey.
fn printable(text: &str) -> String {
    Vec::from_iter(text.split(char::is_control).map(str::trim).filter(|it| !it.is_empty()))
        .join(" ")
}

/// All that we obey of the text that a server stuffs: the steps of loading a map. Only numbers and our
/// version are ever sent back.
fn reply_to(line: &str) -> Option<String> {
    let number = |word: &str| word.parse::<i32>().ok();
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["cmd", step @ ("configstrings" | "baselines"), map, start] => {
            Some(format!("{step} {} {}", number(map)?, number(start)?))
        }
        // Q2PRO and R1Q2 drop a client that has not answered before it begins.
        ["cmd", "\x7fc", "version", "$version"] => {
            Some(concat!("\x7fc version Playalike bot ", env!("CARGO_PKG_VERSION")).into())
        }
        ["precache", map] => Some(format!("begin {}", number(map)?)),
        ["reconnect"] => Some("new".into()),
        _ => None,
    }
}
