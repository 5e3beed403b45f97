//! Requests to a studio that runs in this process, on loopback, over a copy of the samples.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::sync::{Arc, LazyLock};
use std::{fs, thread};

use playalike::learning::Game;
use playalike_kitchen::KitchenGame;
use playalike_quest::QuestGame;
use playalike_studio::{Games, Server};
use tempfile::TempDir;

use crate::samples::{self, GAMES};

const TOKEN: &str = "a-secret-for-fuzzing";
/// No request has this name, so the complaint about it tells that all before it are answered.
const LAST_REQUEST: &str = "\"the end of the visit\"";

static HOST: LazyLock<String> = LazyLock::new(|| {
    let folder = TempDir::new_in(samples::folder()).unwrap().keep();
    for (name, game) in ["kitchen", "quest"].into_iter().zip(&*GAMES) {
        let project = folder.join(name);
        fs::create_dir_all(project.join("recordings")).unwrap();
        for (file, bytes) in samples::files_in(&samples::path(name)) {
            fs::write(project.join(file), bytes).unwrap();
        }
        game.recording
            .write(fs::File::create(project.join("recordings/a.jsonl")).unwrap())
            .unwrap();
    }
    let games: [Arc<dyn Game>; 2] =
        [Arc::new(KitchenGame::new().unwrap()), Arc::new(QuestGame::new().unwrap())];
    let server = Server::bind(
        &folder,
        (Ipv4Addr::LOCALHOST, 0).into(),
        TOKEN.parse().ok(),
        Games::new(games, None),
    )
    .unwrap();
    let host = server.address().split('/').nth(2).unwrap().to_owned();
    thread::spawn(|| server.run(|| false));
    host
});

fn head(path: &str) -> String {
    let port = HOST.rsplit(':').next().unwrap();
    format!("GET {path} HTTP/1.1\r\nHost: localhost\r\nCookie: a=b; playalike_{port}={TOKEN}\r\n")
}

pub fn visits() -> Vec<Vec<u8>> {
    let pages = ["/main.js", "/report?project=quest", &format!("/?token={TOKEN}")]
        .map(|path| head(path) + "Origin: http://localhost\r\nSec-Fetch-Site: none\r\n\r\n");
    let requests = [
        r#"{"play":{"name":"a"}} {"input":{"press":"N"}} {"input":{"pick":3}} {"stop":null}"#,
        r#"{"play":{"name":""}} {"input":{"steer":[1,0]}} {"input":{"go_to":[9,9]}} {"input":"use"}"#,
        r#"{"behavior":"tree.xml"} {"place":2} {"crowd":3} {"watch":1} {"dials":{"skill":0.5}} {"examples":0}"#,
        r#"{"open":{"file":"recordings/a.jsonl","player":0}} {"seek":1.5} {"ratings":null}"#,
        r#"{"open":{"file":"recordings/a.jsonl"}} {"trim":{"file":"recordings/a.jsonl","from":0,"to":99}} {"discard":"b.jsonl"} {"restore":"trash/a.jsonl"}"#,
        r#"{"begin_rating":{"name":"a","skill":1}} {"rate":{"guess":"agent","humanness":1,"entertainment":2}}"#,
    ];
    let in_each =
        |requests| ["kitchen", "quest"].map(|name| format!("{{\"enter\":\"{name}\"}} {requests}"));
    pages.into_iter().chain(requests.into_iter().flat_map(in_each)).map(Vec::from).collect()
}

/// An input that starts with a brace is requests over the socket, parted by spaces. Any other is HTTP.
pub fn visit(input: &[u8]) -> Option<()> {
    let mut stream = TcpStream::connect(&*HOST).unwrap();
    if !input.starts_with(b"{") {
        stream.write_all(input).and_then(|()| stream.shutdown(Shutdown::Write)).ok()?;
        return stream.read_to_end(&mut Vec::new()).ok().map(drop);
    }
    let upgrade = "Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: a\r\n\r\n";
    stream.write_all((head("/socket") + upgrade).as_bytes()).ok()?;
    read_until(&mut stream, "Switching Protocols")?;
    // A whole text with a length of two bytes, and a mask that changes nothing.
    let frame = |text: &str| {
        [&[0x81, 0xfe][..], &(text.len() as u16).to_be_bytes(), &[0; 4], text.as_bytes()].concat()
    };
    // Learning is too slow to fuzz.
    let words = str::from_utf8(input).ok()?.split(' ');
    let requests = words.filter(|it| !it.contains("learn")).chain([LAST_REQUEST]);
    stream.write_all(&Vec::from_iter(requests.flat_map(frame))).ok()?;
    read_until(&mut stream, LAST_REQUEST.trim_matches('"'))
}

/// None if the studio hangs up first.
fn read_until(stream: &mut TcpStream, text: &str) -> Option<()> {
    let (mut latest, mut room) = (Vec::new(), [0; 1 << 14]);
    while !String::from_utf8_lossy(&latest).contains(text) {
        latest.drain(..latest.len().saturating_sub(text.len()));
        let length = stream.read(&mut room).ok().filter(|&length| length > 0)?;
        latest.extend(&room[..length]);
    }
    Some(())
}
