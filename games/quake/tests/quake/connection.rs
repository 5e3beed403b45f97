//! A client against a server that the test plays.

use playalike_quake::protocol::{
    Channel, Command, Connection, Fault, Header, Move, Password, Refusal, Wire, connectionless,
};
use playalike_scene::Random;

use crate::packets::{stuff, welcome};

fn packet(number: u32, seen: u32, parity: bool, messages: &[u8]) -> Vec<u8> {
    [&number.to_le_bytes()[..], &(seen | u32::from(parity) << 31).to_le_bytes(), messages].concat()
}

/// The server's end of the channel, as far as reliable commands go.
#[derive(Default)]
struct Listener {
    seen: u32,
    parity: bool,
    sent: u32,
    commands: Vec<String>,
}

impl Listener {
    fn hear(&mut self, packet: &[u8]) {
        let mut wire = Wire(packet);
        let header = Header::read(&mut wire).unwrap();
        if header.number > self.seen && header.number % 1020 >= 960 {
            (self.seen, self.parity) = (header.number, self.parity ^ header.is_reliable);
            self.commands.extend(header.is_reliable.then(|| Wire(&wire.0[3..]).text().unwrap()));
        }
    }

    fn say(&mut self, messages: &[u8]) -> Vec<u8> {
        self.sent += 1;
        packet(self.sent, self.seen, self.parity, messages)
    }
}

fn connected() -> Connection {
    let mut connection = Connection::new("bot \"a\\b\"", 7, None);
    let tick = Command { milliseconds: 16, ..Command::default() };
    assert_eq!(connection.send(tick).next().unwrap(), connectionless("getchallenge\n"));
    connection.receive(&connectionless("challenge 55 p=34,35,36"), |_, _| ()).unwrap();
    let knock = connection.send(tick).next().unwrap();
    assert!(
        knock.starts_with(&connectionless("connect 34 7 55 \"\\name\\bot ab\\skin")),
        "a name stays a name"
    );
    connection.receive(&connectionless("client_connect"), |_, _| ()).unwrap();
    connection
}

#[test]
fn reliable_commands_arrive_once_and_in_order_through_loss_copies_and_reordering() {
    let (mut client, mut server, mut random) = (Channel::new(1), Listener::default(), Random(3));
    let commands: Vec<String> = (0..50).map(|number| format!("use {number}")).collect();
    commands.iter().for_each(|command| client.say(command.clone()));
    let mut in_flight: [Vec<Vec<u8>>; 2] = Default::default();
    for _ in 0..3000 {
        for (side, packet) in [client.seal(&[]), server.say(&[])].into_iter().enumerate() {
            in_flight[side].extend(vec![packet; [0, 1, 1, 2][random.below(4)]]);
            while in_flight[side].len() > 3 {
                let packet = in_flight[side].remove(random.below(4));
                if side == 0 { server.hear(&packet) } else { _ = client.open(&packet) }
            }
        }
    }
    assert_eq!(server.commands, commands);
}

#[test]
fn of_stuffed_text_only_the_steps_of_loading_a_map_are_obeyed() {
    let (mut connection, mut server) = (connected(), Listener::default());
    let texts = [
        "cmd configstrings 5 0\n",
        "cmd say hello\nexec x.cfg\n",
        "cmd baselines 5 0; quit\n",
        "connect elsewhere\n",
        "precache 5\n",
        "changing\nreconnect\n",
    ];
    for text in texts.into_iter().chain([""; 4]) {
        connection.send(Command::default()).for_each(|packet| server.hear(&packet));
        connection.receive(&server.say(&stuff(text)), |_, _| ()).unwrap();
    }
    assert_eq!(server.commands, ["new", "configstrings 5 0", "begin 5", "new"]);
}

#[test]
fn a_probe_for_the_clients_version_is_answered_before_it_begins() {
    let (mut connection, mut server) = (connected(), Listener::default());
    let probe =
        [welcome(34), stuff("cmd \x7fc version $version\n"), stuff("precache 1\n")].concat();
    for messages in [&probe[..], &[], &[], &[], &[]] {
        connection.send(Command::default()).for_each(|packet| server.hear(&packet));
        connection.receive(&server.say(messages), |_, _| ()).unwrap();
    }
    let version = concat!("\x7fc version Playalike bot ", env!("CARGO_PKG_VERSION"));
    assert_eq!(server.commands, ["new", version, "begin 1"]);
}

#[test]
fn a_password_is_one_setting_and_is_never_shown() {
    let mut connection = Connection::new("bot", 7, Password::new("open sesame").ok());
    connection.receive(&connectionless("challenge 55"), |_, _| ()).unwrap();
    let knock = connection.send(Command::default()).next().unwrap();
    assert!(knock.ends_with(b"\\password\\open sesame\"\n"));
    assert!(!format!("{connection:?}").contains("sesame"));
    for text in ["a\\name\\b", "a\"", "a;b", "a\n", &"a".repeat(64)] {
        assert!(Password::new(text).is_err(), "{text}");
    }
}

#[test]
fn a_server_that_keeps_dropping_the_bot_is_quoted() {
    let mut connection = Connection::new("bot", 7, None);
    let mut try_once = || {
        connection.receive(&connectionless("client_connect"), |_, _| ()).unwrap();
        connection.receive(&packet(1, 0, false, b"\x0a\x02No bots.\n\0\x07"), |_, _| ()).err()
    };
    assert_eq!(
        [try_once(), try_once(), try_once()],
        [None, None, Some(Refusal::Dropped("No bots.".into()))]
    );
}

#[test]
fn a_few_lost_packets_do_not_start_the_loading_over() {
    let (mut connection, tick) = (connected(), Command { milliseconds: 100, ..Command::default() });
    let knock = connectionless("getchallenge\n");
    let silent_ticks = (0..200).position(|_| connection.send(tick).any(|packet| packet == knock));
    assert_eq!(silent_ticks, Some(80));
}

#[test]
fn no_packet_of_the_old_channel_follows_a_request_to_connect_again() {
    let (mut connection, tick) = (connected(), Command { milliseconds: 100, ..Command::default() });
    (0..90).for_each(|_| _ = connection.send(tick));
    connection.receive(&connectionless("challenge 56"), |_, _| ()).unwrap();
    let sent = Vec::from_iter((0..3).flat_map(|_| connection.send(tick)));
    assert!(sent.len() == 1 && sent[0].starts_with(&connectionless("connect")), "{sent:?}");
}

#[test]
fn a_refusal_is_told_in_plain_words() {
    let refusal = |mut connection: Connection, packet: &[u8]| {
        connection.receive(packet, |_, _| ()).unwrap_err()
    };
    let new = || Connection::new("bot", 1, None);
    assert_eq!(
        refusal(new(), &connectionless("print\nServer is full.\n")).to_string(),
        "the server refuses: Server is full."
    );
    assert_eq!(
        refusal(new(), &connectionless("challenge 1 p=36")),
        Refusal::Unsupported(Fault::Protocol(36))
    );
    assert!(
        refusal(connected(), &packet(1, 0, false, &welcome(2023)))
            .to_string()
            .contains("the 2023 remaster")
    );
}

#[test]
fn a_move_is_read_as_it_was_written() {
    let command = |turn: i16, attack| Command {
        angles: [-5, turn, 0],
        speeds: [400, -400, 0],
        attack,
        milliseconds: 17,
    };
    let sent = Move {
        frame: Some(9),
        commands: [command(1, false), command(1, true), command(-32768, false)],
    };
    assert_eq!(Move::find(Wire(&[b"\x04say hi\0", &sent.write()[..]].concat())), Ok(Some(sent)));
}

#[test]
fn what_a_server_still_writes_to_a_dropped_client_does_not_deafen_its_successor() {
    let mut channel = Channel::new(1);
    channel.seal(&[]);
    assert!(channel.open(&packet(5000, 70_000, false, &[])).is_none());
    assert!(channel.open(&packet(1, 960, false, &[])).is_some());
}
