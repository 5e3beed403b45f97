//! Against Yamagi Quake II's own server. Matches are not reproducible, so margins are wide.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use glam::Vec3;
use playalike_quake::arena::ARENA;
use playalike_quake::demo::DemoWriter;
use playalike_quake::engine::{Engine, Pace, Rules, Server};
use playalike_quake::live::{NewBot, Session};
use playalike_quake::map::{Map, MapCache};
use playalike_quake::navigation::{Graph, PathFollower};
use playalike_quake::players::{Controller, Perception, Style, Synthetic};
use playalike_quake::record::{self, Options};
use playalike_quake::trial::{MatchRunner, MatchSettings};
use playalike_quake::{Keys, Tally};
use playalike_scene::Random;
use playalike_scene::recording::{Recording, Source};

const PILLARS: &str = "playalike-pillars";

fn server(map_cache: &MapCache, pace: Pace, port: Option<u16>) -> Server {
    Engine::find(None)
        .unwrap()
        .start(&[ARENA, PILLARS], map_cache, Rules::DEATHMATCH, pace, port)
        .unwrap()
}

/// Walks to each goal in turn, and notes what happens.
#[derive(Default)]
struct Tourist {
    goals: Vec<Vec3>,
    follower: Option<PathFollower>,
    diary: Arc<Mutex<Vec<String>>>,
}

impl Controller for Tourist {
    fn enter(&mut self, name: &str, map: &Map) {
        self.follower = Some(PathFollower::new(Graph::new(map, None).into()));
        self.diary.lock().unwrap().push(name.into());
    }

    fn respawn(&mut self) {}

    fn think(&mut self, Perception { body, senses, .. }: Perception<'_>) -> Keys {
        let (follower, mut keys) =
            (self.follower.as_mut().unwrap(), Keys { turn: 40.0, ..Keys::default() });
        assert!(body.state.health() >= 100, "hurt at {}", body.position);
        if let Some(goal) = self.goals.pop_if(|goal| goal.distance(body.position) < 40.0) {
            self.diary.lock().unwrap().push(goal.to_string());
        }
        if let Some(course) = follower.steer(body, senses.elapsed) {
            keys.walk(course.push, body.view, 0.1);
            keys.up = i8::from(course.jumps && !body.has_jumped);
        } else if let Some(&goal) = self.goals.last() {
            follower.head_for(body, goal);
        }
        keys
    }
}

fn run_until(session: &mut Session<'_>, frames: usize, is_done: impl Fn(&Session<'_>) -> bool) {
    session.begin();
    assert!(
        (0..frames).any(|_| session.run_frame().map(|()| is_done(session)).unwrap()),
        "not within {frames} frames"
    );
}

#[test]
#[ignore = "needs Yamagi Quake II"]
fn a_bot_rides_the_lift_drops_jumps_passes_the_lava_and_climbs_the_stairs_unhurt() {
    let tour = [
        [1660, 900, 24],
        [1660, 1300, 152],
        [900, 1000, 24],
        [950, 830, 56],
        [760, 256, 24],
        [1160, 256, 24],
        [224, 600, 24],
        [224, 1300, 152],
    ];
    let tourist = Tourist {
        goals: tour.iter().rev().map(|goal| Vec3::from(goal.map(|axis| axis as f32))).collect(),
        ..Tourist::default()
    };
    let (map_cache, diary) = (MapCache::default(), tourist.diary.clone());
    let mut session = Session::on(server(&map_cache, Pace::Stepped, None), &map_cache).unwrap();
    session.join([NewBot::new("bot", tourist)]).unwrap();
    run_until(&mut session, 700, |_| diary.lock().unwrap().len() == 1 + tour.len());
}

/// Loses a fifth of the packets each way, and lets another fifth be overtaken.
fn spoil(near: &UdpSocket, server: SocketAddr, is_over: &AtomicBool) {
    near.set_read_timeout(Some(Duration::from_millis(20))).unwrap();
    let (mut client, mut late, mut room) = (server, Vec::new(), [0; 4096]);
    let mut chances = [Random(1), Random(2)];
    while !is_over.load(Ordering::Relaxed) {
        let Ok((length, sender)) = near.recv_from(&mut room) else { continue };
        client = if sender == server { client } else { sender };
        let packet = (room[..length].to_vec(), if sender == server { client } else { server });
        match chances[usize::from(sender == server)].below(5) {
            0 => {}
            1 => late.push(packet),
            _ => {
                let overtaken = Vec::from_iter(late.extract_if(.., |(_, to)| *to == packet.1));
                [packet]
                    .into_iter()
                    .chain(overtaken)
                    .for_each(|(bytes, to)| _ = near.send_to(&bytes, to));
            }
        }
    }
}

#[test]
#[ignore = "needs Yamagi Quake II"]
fn a_bot_plays_on_through_loss_and_reordering() {
    let (map_cache, is_over) = (MapCache::default(), Arc::new(AtomicBool::new(false)));
    let (server, near) = (
        server(&map_cache, Pace::RealTime, None),
        UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap(),
    );
    let (address, far, flag) = (near.local_addr().unwrap(), server.address, is_over.clone());
    std::thread::spawn(move || spoil(&near, far, &flag));
    let mut session = Session::at(address, &map_cache).unwrap();
    session.join([NewBot::new("bot", Synthetic::new(Style::OPPONENT, Arc::default(), 1))]).unwrap();
    run_until(&mut session, 900, |session| session.bots[0].tally().statistics().pickups >= 3);
    is_over.store(true, Ordering::Relaxed);
}

#[test]
#[ignore = "needs Yamagi Quake II"]
fn a_bot_follows_a_map_change_and_a_restart_but_stays_away_once_kicked() {
    let (map_cache, tourist) = (MapCache::default(), Tourist::default());
    let (diary, mut first) = (tourist.diary.clone(), server(&map_cache, Pace::RealTime, None));
    let mut session = Session::at(first.address, &map_cache).unwrap();
    session.join([NewBot::new("bot", tourist)]).unwrap();
    let mut await_map =
        |count: usize| run_until(&mut session, 600, |_| diary.lock().unwrap().len() == count);
    first.tell(&format!("gamemap {PILLARS}")).unwrap();
    await_map(2);
    first.tell(&format!("map {ARENA}")).unwrap();
    await_map(3);
    let port = first.address.port();
    drop(first);
    let mut second = server(&map_cache, Pace::RealTime, Some(port));
    await_map(4);
    assert_eq!(*diary.lock().unwrap(), [ARENA, PILLARS, ARENA, ARENA]);
    second.tell("kick 0").unwrap();
    run_until(&mut session, 600, |session| session.is_deserted());
    assert_eq!(session.take_warnings()[0].cause, "bot: the server has kicked the bot");
}

#[test]
#[ignore = "needs Yamagi Quake II"]
fn a_client_that_has_crashed_can_come_back_through_the_relay() {
    let map_cache = MapCache::default();
    let mut host = Session::on(server(&map_cache, Pace::RealTime, None), &map_cache).unwrap();
    let relay = host.open_relay(None).unwrap();
    let guests = std::thread::spawn(move || {
        for _ in 0..2 {
            let map_cache = MapCache::default();
            let mut guest = Session::at(relay, &map_cache).unwrap();
            guest.join([NewBot::new("bot", Tourist::default())]).unwrap();
            // It never says goodbye.
            guest.bots.clear();
            std::thread::sleep(Duration::from_secs(3));
        }
    });
    run_until(&mut host, 1500, |_| guests.is_finished());
    guests.join().unwrap();
}

fn keys_of(recording: &Recording) -> Vec<(playalike_scene::Point, Keys)> {
    let mut frames = Vec::new();
    record::replay(recording, |frame| {
        let player = frame.scene.get(playalike_quake::senses::SELF);
        frames.extend(player.map(|player| (player.pose.position, frame.keys)))
    });
    frames
}

#[test]
#[ignore = "needs Yamagi Quake II"]
fn the_keys_inferred_from_a_demo_are_those_that_the_relay_saw() {
    let (engine, map_cache, folder) =
        (Engine::find(None).unwrap(), MapCache::default(), tempfile::tempdir().unwrap());
    let runner = MatchRunner::new(&engine, &map_cache, ARENA);
    let (file, settings) =
        (folder.path().join("match.dm2"), MatchSettings { opponents: 1, seconds: 300.0, seed: 1 });
    let relayed =
        runner.record(Style::OPPONENT, settings, Some(DemoWriter::create(&file).unwrap())).unwrap();
    let options =
        Options { map_cache: &map_cache, players: &[], pseudonyms: None, source: Source::Script };
    let imported = record::import(Path::new(&file), &options).unwrap();
    assert_eq!(imported.warnings, []);
    let [real, inferred] = [&relayed, &imported.recordings[0]].map(keys_of);
    let pairs: Vec<(Keys, Keys)> = real
        .iter()
        .zip(&inferred)
        .filter(|(real, inferred)| real.0 == inferred.0)
        .map(|(real, inferred)| (real.1, inferred.1))
        .collect();
    let share = |agree: fn(&Keys, &Keys) -> bool| {
        pairs.iter().filter(|(real, inferred)| agree(real, inferred)).count() as f64
            / pairs.len() as f64
    };
    let shares = [
        share(|real, inferred| real.forward == inferred.forward),
        share(|real, inferred| real.side == inferred.side),
        share(|real, inferred| real.fire == inferred.fire),
        share(|real, inferred| real.up == inferred.up),
        share(|real, inferred| {
            (real.turn - inferred.turn).abs() < 1.0 && (real.look - inferred.look).abs() < 1.0
        }),
    ];
    let at_rest = [
        share(|real, _| real.forward == 1),
        share(|real, _| real.side == 0),
        share(|real, _| !real.fire),
        share(|real, _| real.up == 0),
    ];
    println!(
        "{} frames agree on forward, side, fire, up and the mouse in {shares:.3?}; a constant would in {at_rest:.3?}",
        pairs.len()
    );
    // A chaingun fires on for a moment after the trigger is let go, and jumps are few.
    let margins = [0.2, 0.2, 0.03, -0.001];
    assert!(
        (0..4).all(|key| shares[key] > at_rest[key] + margins[key])
            && shares[4] > 0.9
            && pairs.len() > 2000,
        "{shares:?}"
    );
    assert!(
        relayed.ticks.len() > 5 * imported.recordings[0].ticks.len(),
        "the relay has each command"
    );
    assert_eq!(Tally::of([&relayed]).kills, Tally::of(&imported.recordings).kills);
}
