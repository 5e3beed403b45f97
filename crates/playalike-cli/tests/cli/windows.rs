//! What only Windows does to files and processes.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::folder::Folder;

const SHARE_READ: u32 = 1;

/// As a virus scanner or an editor does. Until it is closed, the file can be neither replaced nor deleted.
fn hold(file: &Path) -> std::io::Result<File> {
    File::options().read(true).share_mode(SHARE_READ).open(file)
}

fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..600).any(|_| {
        sleep(Duration::from_millis(50));
        holds()
    })
}

#[test]
fn a_file_that_is_open_for_a_moment_is_replaced_after_that() {
    let folder = Folder::empty();
    folder.write("dials.json", "old");
    let held = hold(&folder.path("dials.json")).unwrap();
    folder.write("new", "new");
    assert!(std::fs::rename(folder.path("new"), folder.path("dials.json")).is_err());
    std::thread::spawn(move || {
        sleep(Duration::from_millis(100));
        drop(held)
    });
    playalike_output::files::replace(&folder.path("dials.json"), b"new").unwrap();
    assert_eq!(folder.read("dials.json"), "new");
}

#[test]
fn a_model_is_replaced_while_a_file_of_the_users_is_open_in_its_folder() {
    let folder = Folder::kitchen();
    folder.json("learn k/tree.xml unseen --no-movement -o model");
    folder.write("model/notes.txt", "mine");
    let (before, _held) =
        (folder.read("model/model.json"), hold(&folder.path("model/notes.txt")).unwrap());
    folder.json("learn k/tree-b.xml unseen --no-movement -o model");
    assert!(folder.read("model/model.json") != before && folder.read("model/notes.txt") == "mine");
}

#[test]
fn a_killed_command_leaves_no_process_of_its_game() {
    let folder = Folder::empty();
    let settings =
        "name = 'g'\nmaps = ['m']\ninterval = 0.1\nspeed = 1\nreach = 1\ntimeout = 600\n";
    folder.write("game.toml", &format!("{settings}command = ['cmd', '/c', 'wait.cmd']"));
    folder.write("wait.cmd", "@ping -n 600 127.0.0.1 > alive.txt");
    folder.write(
        "tree.xml",
        "<root BTCPP_format='4'><BehaviorTree ID='M'><AlwaysSuccess/></BehaviorTree></root>",
    );
    let mut command = folder
        .process("run game.toml tree.xml --matches 1 -o agents")
        .stdin(Stdio::null())
        .spawn()
        .unwrap();
    let is_written_to = || hold(&folder.path("alive.txt")).is_err();
    assert!(eventually(|| folder.path("alive.txt").exists() && is_written_to()));
    command.kill().and_then(|()| command.wait()).unwrap();
    assert!(eventually(|| !is_written_to()));
}
