//! A local Yamagi Quake II server, on loopback, which stops when it is dropped.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use playalike_scene::Problem;
use process_wrap::std::ChildWrapper;
use tempfile::TempDir;

use crate::arena;
use crate::map::MapCache;
use crate::protocol::{PACKET_ROOM, connectionless, connectionless_text};

const PROGRAM: &str = if cfg!(windows) { "q2ded.exe" } else { "q2ded" };
const USUAL_FOLDERS: [&str; 3] =
    ["/usr/lib/yamagi-quake2", "/usr/lib/games/yamagi-quake2", "/usr/local/games"];
const INSTALL_HINT: &str = "install Yamagi Quake II (on Debian, yamagi-quake2-core from contrib), or name its q2ded with --engine";
const LONGEST_START: Duration = Duration::from_secs(20);
const LOG: &str = "server.log";
const ERROR_LOG: &str = "errors.log";
/// In its home. Newer versions end at once without it.
const OWN_FOLDER: &str = ".yq2";
const STEPPING: &str = "stepping.cfg";
/// Players that a server has room for.
pub const MOST_PLAYERS: usize = 16;

/// The server's program.
#[derive(Clone, Debug)]
pub struct Engine(PathBuf);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    RealTime,
    /// Time stands still but for [`Server::step`], so a match runs as fast as its players think.
    Stepped,
}

/// The game's `dmflags`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules(u32);

impl Rules {
    const WEAPONS_STAY: u32 = 4;
    const INSTANT_POWERUPS: u32 = 16;
    const START_FARTHEST: u32 = 512;
    const ENDLESS_AMMO: u32 = 8192;

    pub const DEATHMATCH: Self = Self(Self::INSTANT_POWERUPS | Self::WEAPONS_STAY);
    /// Players start where they did the last time, and never run dry.
    pub const PRACTICE: Self = Self(Self::START_FARTHEST | Self::ENDLESS_AMMO);
}

pub struct Server {
    process: Box<dyn ChildWrapper>,
    /// Ends the server if we are killed outright.
    watchdog: Option<Child>,
    pub address: SocketAddr,
    pub pace: Pace,
    remote: UdpSocket,
    /// The packets that run one frame.
    step: [Vec<u8>; 2],
    folder: TempDir,
}

impl Engine {
    /// `named` is the program or its folder. Without it, we look on the `PATH` and in the usual places.
    pub fn find(named: Option<&Path>) -> Result<Self, Problem> {
        let candidates: Vec<PathBuf> = match named {
            Some(named) => vec![named.into(), named.join(PROGRAM)],
            None => {
                let path = env::var_os("PATH").unwrap_or_default();
                let folders = env::split_paths(&path).chain(USUAL_FOLDERS.map(PathBuf::from));
                folders.map(|folder| folder.join(PROGRAM)).collect()
            }
        };
        let mut files = candidates.iter().filter(|file| file.is_file());
        let found = files.find_map(|file| std::path::absolute(file).ok());
        found.map(Self).ok_or_else(|| {
            let usual = USUAL_FOLDERS.join(", ");
            let nowhere = format!("the Quake II server is neither on the PATH nor in {usual}");
            let problem = match named {
                Some(named) => Problem::new(named, "there is no Quake II server here"),
                None => Problem::new(PROGRAM.as_ref(), nowhere),
            };
            problem.hint(INSTALL_HINT)
        })
    }

    /// Starts a server on the first of these maps, on `port` or else a free one. It runs in a
    /// folder of its own, and reads and writes none of the user's files.
    pub fn start(
        &self,
        maps: &[&str],
        map_cache: &MapCache,
        rules: Rules,
        pace: Pace,
        port: Option<u16>,
    ) -> Result<Server, Problem> {
        let mut files: Vec<_> = arena::textures().collect();
        for &map in maps {
            // It stands on the command line, where `-` starts an option.
            let is_plain =
                map.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
            if map.is_empty() || map.starts_with('-') || !is_plain {
                return Err(Problem::new(map.as_ref(), "this is not a map's name")
                    .hint("give a name such as q2dm1, and its folder with --data"));
            }
            map_cache.map(map)?;
            files.push((format!("maps/{map}.bsp"), map_cache.file("", map)?.1));
        }
        let password = format!("{:x}", RandomState::new().hash_one(0));
        let script = format!("set rcon_password {password}\nalias hold timedemo 0\n");
        files.push((STEPPING.into(), script.into()));
        let step = ["timedemo 1", "hold"]
            .map(|command| connectionless(&format!("rcon {password} {command}")));
        let failed = |error: io::Error| {
            Problem::new(&self.0, format!("the server cannot be started: {error}"))
        };
        let address = free_address(port).map_err(|error| {
            Problem::new("--port".as_ref(), format!("no server can be started on it: {error}"))
        })?;
        let folder = game_folder(&files).map_err(failed)?;
        let mut command =
            self.command(folder.path(), address.port(), rules, pace).map_err(failed)?;
        let remote = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
        command.arg("+map").args(maps.first());
        let (process, watchdog) = spawn(command, folder.path()).map_err(failed)?;
        let mut server = Server { watchdog, process, address, pace, remote, step, folder };
        server.await_answer().map_err(failed)?;
        Ok(server)
    }

    fn command(&self, folder: &Path, port: u16, rules: Rules, pace: Pace) -> io::Result<Command> {
        let mut settings = vec![
            ("ip", Ipv4Addr::LOCALHOST.to_string()),
            ("port", port.to_string()),
            ("public", "0".into()),
            ("deathmatch", "1".into()),
            ("dmflags", rules.0.to_string()),
            ("maxclients", MOST_PLAYERS.to_string()),
            ("allow_download", "1".into()),
            // So that it reads packets as they come, and not sixty times a second.
            ("cl_maxfps", "1000000".into()),
        ];
        if pace == Pace::Stepped {
            // Each pass of its loop then counts for a microsecond, which its clock rounds to none.
            settings.push(("fixedtime", "1".into()));
            // That clock then catches up in leaps, which must not look like a client's silence.
            settings.push(("timeout", "1000000".into()));
        }
        let (mut command, log) =
            (Command::new(&self.0), |name| fs::File::create(folder.join(name)));
        fs::create_dir(folder.join(OWN_FOLDER))?;
        command.arg("-datadir").arg(folder).current_dir(folder);
        command.env("HOME", folder).env_remove("XDG_DATA_HOME");
        command.stdin(Stdio::piped()).stdout(log(LOG)?).stderr(log(ERROR_LOG)?);
        for (name, value) in settings {
            command.args(["+set", name, &value]);
        }
        if pace == Pace::Stepped {
            command.args(["+exec", STEPPING]);
        }
        #[cfg(unix)]
        as_ordinary_user(&mut command, folder)?;
        Ok(command)
    }
}

/// The server does not always say so if its port is taken, so it is tried first. One that we choose
/// lies below those that the system hands out, as it might hand it out before the server has it.
fn free_address(port: Option<u16>) -> io::Result<SocketAddr> {
    let drawn =
        (0..100).map(|attempt| 20_000 + (RandomState::new().hash_one(attempt) % 7000) as u16);
    let ports = port.map_or(drawn.collect(), |port| vec![port]);
    let on_loopback = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    UdpSocket::bind(&Vec::from_iter(ports.into_iter().map(on_loopback))[..])?.local_addr()
}

fn game_folder(files: &[(String, Vec<u8>)]) -> io::Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("playalike-").tempdir()?;
    for (path, bytes) in files {
        let path = folder.path().join("baseq2").join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        fs::write(path, bytes)?;
    }
    Ok(folder)
}

/// The server refuses to run as root. A group of its own keeps Ctrl-C from ending it before us.
#[cfg(unix)]
fn as_ordinary_user(command: &mut Command, folder: &Path) -> io::Result<()> {
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;
    command.process_group(0);
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    if rustix::process::geteuid().is_root() {
        for folder in [folder, &folder.join(OWN_FOLDER)] {
            std::os::unix::fs::chown(folder, Some(NOBODY), Some(NOBODY))?;
        }
        command.uid(NOBODY).gid(NOBODY);
    }
    Ok(())
}

/// Its watchdog is a shell that waits for our end of a pipe to close.
#[cfg(unix)]
fn spawn(
    mut command: Command,
    folder: &Path,
) -> io::Result<(Box<dyn ChildWrapper>, Option<Child>)> {
    use std::os::unix::process::CommandExt;
    let (server, mut shell) = (command.spawn()?, Command::new("sh"));
    let script = "read _; kill -9 \"$0\"; rm -r \"$1\"";
    shell.args(["-c", script, &server.id().to_string()]).arg(folder).process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    Ok((Box::new(server), shell.spawn().ok()))
}

/// It needs no watchdog, since the system ends a job when its last handle closes.
#[cfg(windows)]
fn spawn(command: Command, _: &Path) -> io::Result<(Box<dyn ChildWrapper>, Option<Child>)> {
    use process_wrap::std::{CommandWrap, JobObject, KillOnDrop};
    Ok((CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn()?, None))
}

impl Server {
    /// Waits until it has read all that was sent to it.
    pub(crate) fn await_answer(&mut self) -> io::Result<()> {
        let (socket, start) = (UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?, Instant::now());
        socket.set_read_timeout(Some(Duration::from_millis(20)))?;
        let mut packet = [0; PACKET_ROOM];
        while start.elapsed() < LONGEST_START {
            self.check()?;
            socket.send_to(&connectionless("ping"), self.address)?;
            if let Ok(length) = socket.recv(&mut packet)
                && connectionless_text(&packet[..length])
                    .is_some_and(|text| text.starts_with("ack"))
            {
                return Ok(());
            }
        }
        Err(self.failure("it does not answer"))
    }

    /// Fails if the server has ended.
    pub fn check(&mut self) -> io::Result<()> {
        self.process.try_wait()?.map_or(Ok(()), |_| Err(self.failure("it has ended")))
    }

    fn failure(&self, what: &str) -> io::Error {
        let [errors, output] = [ERROR_LOG, LOG].map(|name| {
            String::from_utf8_lossy(&fs::read(self.folder.path().join(name)).unwrap_or_default())
                .into_owned()
        });
        let said =
            |log| Vec::from_iter(str::lines(log).filter(|line| line.contains(char::is_alphabetic)));
        // Its standard output is buffered, and ends in its banner or its farewell, whatever went wrong.
        let (errors, output) = (said(&errors), said(&output));
        let blamed =
            errors.iter().chain(&output).copied().filter(|it| it.to_lowercase().contains("error"));
        let lines = [blamed.collect(), errors, output]
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        match &lines[lines.len().saturating_sub(3)..] {
            [] => io::Error::other(what),
            last => io::Error::other(format!("{what}, after saying: {}", last.join(" / "))),
        }
    }

    /// Types a line into its console.
    pub fn tell(&mut self, line: &str) -> io::Result<()> {
        let console = self.process.stdin().as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        console.write_all(format!("{line}\n").as_bytes())
    }

    /// Runs one frame, with the commands that have been sent so far.
    ///
    /// The server runs a frame on each pass of its loop while `timedemo` is on. It obeys a remote
    /// command in the pass that reads it, but an alias only at the start of the next.
    pub fn step(&mut self) -> io::Result<()> {
        self.step.iter().try_for_each(|packet| self.remote.send_to(packet, self.address).map(drop))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // The watchdog goes first, so that it never signals a number that is no longer the server's.
        if let Some(watchdog) = &mut self.watchdog {
            _ = Child::kill(watchdog).and_then(|()| Child::wait(watchdog));
        }
        _ = self.process.kill();
    }
}
