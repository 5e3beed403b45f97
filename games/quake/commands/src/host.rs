//! The options that say which server to use, and starting or joining it.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use playalike_quake::arena::ARENA;
use playalike_quake::engine::{Engine, MOST_PLAYERS, Pace, Rules};
use playalike_quake::live::{PASSWORD_VARIABLE, Session};
use playalike_quake::map::MapCache;
use playalike_quake::players::Style;
use playalike_quake::protocol::{FRAME_RATE, Password};
use playalike_quake::trial::MatchRunner;
use playalike_scene::Problem;

use playalike_output::listing::existing_folders;
use playalike_output::{Monitor, interrupt};

const USUAL_PORT: u16 = 27910;

/// The game on this machine.
#[derive(clap::Args)]
pub struct Installation {
    /// The map for a server that we start [default: our own arena]
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// Yamagi Quake II's server, q2ded [default: the one on the PATH, or Debian's]
    #[arg(long, value_name = "FILE")]
    engine: Option<PathBuf>,
    /// The game's folder, or any with maps, loose or in .pak, .pkz or .pk3 files. It may be given more than once
    #[arg(long, value_name = "DIR")]
    data: Vec<PathBuf>,
}

/// A match in real time.
#[derive(clap::Args)]
pub struct Host {
    /// A server of yours to use, as HOST or HOST:PORT. Put its password in PLAYALIKE_QUAKE_PASSWORD [default: we start one, on loopback]
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["map", "engine"])]
    pub server: Option<String>,
    /// The port on 127.0.0.1 for your own client to connect to [default: a free one]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    pub port: Option<u16>,
    /// Stop after so long [default: at Ctrl-C]
    #[arg(long, value_parser = minutes)]
    pub minutes: Option<f64>,
    /// Seeds the bots' choices
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub installation: Installation,
}

pub fn minutes(text: &str) -> Result<f64, String> {
    let minutes = text.parse().ok().filter(|minutes| (0.01..=1440.0).contains(minutes));
    minutes.ok_or_else(|| "it must be a number from 0.01 to 1440".into())
}

pub fn players() -> clap::builder::RangedU64ValueParser<usize> {
    (0..=MOST_PLAYERS as u64 - 1).into()
}

pub fn teacher(name: &str) -> Result<Style, String> {
    let names = Style::TEACHERS.map(|style| style.name).join(", ");
    let found = Style::TEACHERS.into_iter().find(|style| style.name.eq_ignore_ascii_case(name));
    found.ok_or(format!("the synthetic players are {names}"))
}

impl Installation {
    pub fn map_cache(&self) -> Result<MapCache, Problem> {
        let folders = [existing_folders(&self.data)?, MapCache::usual_folders()].concat();
        Ok(MapCache::new(folders, "--data"))
    }

    pub fn map(&self) -> &str {
        self.map.as_deref().map_or(ARENA, |map| map.trim_end_matches(".bsp"))
    }

    pub fn engine(&self) -> Result<Engine, Problem> {
        Engine::find(self.engine.as_deref())
    }

    pub fn runner<'a>(&'a self, engine: &'a Engine, map_cache: &'a MapCache) -> MatchRunner<'a> {
        let usual = MatchRunner::new(engine, map_cache, self.map());
        MatchRunner { is_called_off: interrupt::was_received, ..usual }
    }
}

impl Host {
    /// A server that we start gets `port`, if there is one.
    pub fn open<'a>(
        &self,
        map_cache: &'a MapCache,
        port: Option<u16>,
        bots: usize,
    ) -> Result<Session<'a>, Problem> {
        let installation = &self.installation;
        if bots >= MOST_PLAYERS {
            let cause = format!("that makes {bots} bots, and there may be {}", MOST_PLAYERS - 1);
            return Err(Problem::new("--opponents".as_ref(), cause));
        }
        let mut session = match &self.server {
            Some(named) => Session::at(resolve(named)?, map_cache),
            None => {
                let engine = installation.engine()?;
                let maps = [installation.map()];
                let server =
                    engine.start(&maps, map_cache, Rules::DEATHMATCH, Pace::RealTime, port)?;
                Session::on(server, map_cache)
            }
        }?;
        session.is_called_off = interrupt::was_received;
        let password = std::env::var_os(PASSWORD_VARIABLE)
            .filter(|it| !it.is_empty() && self.server.is_some());
        let password = password.map(|it| Password::new(&it.to_string_lossy())).transpose();
        session.password =
            password.map_err(|cause| Problem::new(PASSWORD_VARIABLE.as_ref(), cause))?;
        Ok(session)
    }

    /// Calls `watch` after each frame, until the time is up or Ctrl-C is pressed.
    pub fn run(
        &self,
        session: &mut Session<'_>,
        monitor: &Monitor,
        mut watch: impl FnMut(&mut Session<'_>) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let frames = self.minutes.map_or(u64::MAX, |minutes| (minutes * 60.0 * FRAME_RATE) as u64);
        session.begin();
        for _ in (0..frames).take_while(|_| !interrupt::was_received()) {
            session.run_frame()?;
            monitor.warn(session.take_warnings());
            watch(session)?;
            if session.is_deserted() {
                break;
            }
        }
        session.end()
    }
}

fn resolve(named: &str) -> Result<SocketAddr, Problem> {
    let addresses = named.to_socket_addrs().or_else(|_| (named, USUAL_PORT).to_socket_addrs());
    // The original game speaks IPv4 alone.
    let first = addresses.into_iter().flatten().min_by_key(SocketAddr::is_ipv6);
    first.ok_or_else(|| {
        Problem::new(named.as_ref(), "this is no known address")
            .hint("write it as HOST or HOST:PORT, such as 127.0.0.1:27910")
    })
}
