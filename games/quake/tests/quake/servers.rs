//! Servers as people set them up, each of which is Yamagi's behind a script.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use playalike_quake::arena::ARENA;
use playalike_quake::engine::{Engine, Pace, Rules, Server};
use playalike_quake::live::{NewBot, Session, Team};
use playalike_quake::map::MapCache;
use playalike_quake::players::{Style, Synthetic};
use playalike_quake::protocol::Password;
use playalike_scene::Problem;

const YAMAGI: &str = "exec /usr/lib/yamagi-quake2/q2ded \"$@\"";

fn started(script: &str, map_cache: &MapCache) -> Result<Server, Problem> {
    let folder = tempfile::tempdir().unwrap();
    let [text, program] = ["text", "q2ded"].map(|name| folder.path().join(name));
    fs::write(&text, format!("#!/bin/sh\n{script}\n")).unwrap();
    // Another test's fork could still hold a file that we wrote open, and it could then not be run.
    let copy = std::process::Command::new("install").args([&text, &program]).status();
    assert!(copy.unwrap().success());
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    Engine::find(Some(&program))?.start(
        &[ARENA],
        map_cache,
        Rules::DEATHMATCH,
        Pace::RealTime,
        None,
    )
}

fn bot(name: &str) -> NewBot {
    NewBot::new(name, Synthetic::new(Style::OPPONENT, Arc::default(), 1))
}

#[test]
fn a_server_that_fails_to_start_is_quoted_by_its_error_and_not_its_banner() {
    let script = "echo 'Error: no game.so' >&2; echo one; echo two; echo three; exit 1";
    let cause = started(script, &MapCache::default()).err().unwrap().cause;
    assert!(cause.ends_with("after saying: Error: no game.so"), "{cause}");
}

#[test]
#[ignore = "needs Yamagi Quake II"]
fn a_server_that_needs_its_home_folder_and_a_password_is_joined() {
    let map_cache = MapCache::default();
    let script = format!("[ -w ~/.yq2 ] && {YAMAGI} +set password sesame");
    let server = started(&script, &map_cache).unwrap();
    let join = |password: Option<&str>| {
        let mut session = Session::at(server.address, &map_cache).unwrap();
        session.password = password.map(|it| Password::new(it).unwrap());
        session.join([bot("bot")])
    };
    assert!(join(None).unwrap_err().hint.unwrap().contains("PLAYALIKE_QUAKE_PASSWORD"));
    join(Some("sesame")).unwrap();
}

#[test]
#[ignore = "needs Yamagi Quake II"]
fn bots_join_a_team_in_capture_the_flag_and_play() {
    let map_cache = MapCache::default();
    let server = started(&format!("{YAMAGI} +set game ctf"), &map_cache).unwrap();
    let mut session = Session::on(server, &map_cache).unwrap();
    session.join([bot("bot 1")]).unwrap();
    session.team = Some(Team::Blue);
    session.join([bot("bot 2")]).unwrap();
    session.begin();
    (0..30).for_each(|_| session.run_frame().unwrap());
    assert!(session.bots.iter().all(|bot| bot.tally().statistics().seconds_alive > 1.0));
}

#[test]
#[ignore = "needs Yamagi Quake II"]
fn a_bot_that_an_unknown_mod_leaves_watching_stops_and_says_so() {
    let map_cache = MapCache::default();
    let script = format!(
        "mkdir ~/.yq2/other && cp /usr/lib/yamagi-quake2/ctf/game.so ~/.yq2/other && {YAMAGI} +set game other"
    );
    let mut session = Session::on(started(&script, &map_cache).unwrap(), &map_cache).unwrap();
    let cause = session.join([bot("bot")]).unwrap_err().cause;
    assert!(cause.contains("bot never spawned, and is a spectator"), "{cause}");
}
