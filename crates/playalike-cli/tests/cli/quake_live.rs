//! `quake record` as a person uses it, with the game's own graphical client.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::net::UdpSocket;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use playalike_quake::{Keys, record};
use playalike_scene::recording::Recording;
use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::folder::Folder;

const CLIENT: &str = "/usr/lib/yamagi-quake2/quake2";
const SETTINGS: &str = "+set vid_renderer gl1 +set vid_fullscreen 0 +set r_mode 0 +set vid_maxfps 30 +set s_initsound 0 \
    +set ip 127.0.0.1 +set cl_http_downloads 0 +set allow_download_models 0 +set allow_download_sounds 0 +set allow_download_players 0";

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// With the address that it prints.
fn start(folder: &Folder, arguments: &str) -> (Running, String, Lines<BufReader<ChildStderr>>) {
    let mut process = Running(
        folder.process(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap(),
    );
    let mut lines = BufReader::new(process.0.stderr.take().unwrap()).lines();
    let address =
        lines.find_map(|line| Some(line.unwrap().split_once("connect ")?.1.to_owned())).unwrap();
    (process, address, lines)
}

#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came true");
        sleep(Duration::from_millis(200));
    }
}

/// A gray picture, with the palette that the game takes its own from.
fn picture(side: u16) -> Vec<u8> {
    let mut bytes = [
        [10, 5, 1, 8, 0, 0, 0, 0].as_slice(),
        &(side - 1).to_le_bytes(),
        &(side - 1).to_le_bytes(),
    ]
    .concat();
    bytes.resize(65, 0);
    bytes.extend([1].into_iter().chain(side.to_le_bytes()));
    bytes.resize(128 + usize::from(side) * usize::from(side), 0);
    bytes
        .into_iter()
        .chain([12])
        .chain((0..=255u8).flat_map(|color| [color.saturating_mul(16); 3]))
        .collect()
}

fn frames(folder: &Folder) -> Vec<Keys> {
    let mut frames = Vec::new();
    if let Ok(recording) = Recording::open(&folder.path("mine/playalike1-1.jsonl"), &mut Vec::new())
    {
        record::replay(&recording, |frame| frames.push(frame.keys));
    }
    frames
}

#[test]
#[ignore = "needs Yamagi Quake II's client, Xvfb and xdotool"]
fn the_real_clients_keys_are_in_the_recording_and_ctrl_c_loses_none() {
    let folder = Folder::empty();
    folder.write(
        "game/baseq2/autoexec.cfg",
        "bind w +forward\nbind a +moveleft\nbind f +attack\nbind j +left\nname nickname\n",
    );
    fs::create_dir(folder.path("game/baseq2/pics")).unwrap();
    fs::write(folder.path("game/baseq2/pics/colormap.pcx"), picture(256)).unwrap();
    fs::write(folder.path("game/baseq2/pics/conchars.pcx"), picture(128)).unwrap();
    fs::set_permissions(folder.path("game"), fs::Permissions::from_mode(0o777)).unwrap();
    let mut screen = Running(
        Command::new("Xvfb")
            .args("-displayfd 1 -nolisten tcp -screen 0 320x240x24".split(' '))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let display = format!(
        ":{}",
        BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
    );
    let (mut recorder, address, _notes) = start(&folder, "quake record -o mine --opponents 0");

    let mut client = Command::new(CLIENT);
    client
        .arg("-datadir")
        .arg(folder.path("game"))
        .args(SETTINGS.split(' '))
        .args(["+connect", &address]);
    client
        .env("DISPLAY", &display)
        .env("HOME", folder.path("game"))
        .env_remove("XDG_DATA_HOME")
        .stdin(Stdio::null())
        .stdout(Stdio::null());
    if geteuid().is_root() {
        client.uid(65534).gid(65534);
    }
    let _client = Running(client.spawn().unwrap());
    // It has downloaded the arena through the relay by then.
    eventually(|| frames(&folder).len() > 10);
    let press = |arguments: &[&str]| {
        let status = Command::new("xdotool").args(arguments).env("DISPLAY", &display).status();
        assert!(status.unwrap().success())
    };
    press(&["mousemove", "160", "120"]);
    type IsHeld = fn(&Keys) -> bool;
    let keys: [(&str, IsHeld); 4] = [
        ("w", |keys| keys.forward == 1),
        ("a", |keys| keys.side == -1),
        ("j", |keys| keys.turn > 50.0),
        ("f", |keys| keys.fire),
    ];
    for (key, is_held) in keys {
        assert!(!frames(&folder).iter().any(is_held), "{key} before it was pressed");
        press(&["keydown", key]);
        eventually(|| frames(&folder).last().is_some_and(is_held));
        press(&["keyup", key]);
        eventually(|| !frames(&folder).last().is_some_and(is_held));
    }

    press(&["keydown", "w"]);
    eventually(|| frames(&folder).last().is_some_and(|keys| keys.forward == 1));
    let before = frames(&folder).len();
    kill_process(Pid::from_child(&recorder.0), Signal::INT).unwrap();
    assert!(recorder.0.wait().unwrap().success());
    assert!(frames(&folder).len() > before, "the frame that was under way is written too");
    assert!(!folder.read("mine/playalike1-1.jsonl").contains("nickname"));
    assert_eq!(folder.json("check mine")["warnings"].to_string(), "[]");
}

#[test]
#[ignore = "needs Yamagi Quake II"]
fn our_server_stops_however_we_end() {
    let folder = Folder::empty();
    folder.json("new quake .");
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let (mut player, address, _notes) = start(&folder, "quake play contexts.toml");
        assert!(address.starts_with("127.0.0.1:") && UdpSocket::bind(&address).is_err());
        kill_process(Pid::from_child(&player.0), signal).unwrap();
        assert_eq!(player.0.wait().unwrap().success(), signal != Signal::KILL);
        eventually(|| UdpSocket::bind(&address).is_ok());
    }
}
