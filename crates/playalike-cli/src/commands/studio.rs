use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};

use playalike::Error;
use playalike::learning::{Monitor, Summary};
use playalike_output::interrupt;
use playalike_studio::{Games, Server, Token};
use serde_json::json;

use crate::game_argument::{GameArgument, is_game_file};
use crate::games;

#[derive(clap::Args)]
pub struct Arguments {
    /// A project's folder, a folder of projects, or the game.toml in a project's folder. A new or empty folder gets the built-in games [default: playalike-studio]
    #[arg(value_name = "DIR")]
    place: Option<PathBuf>,
    /// The game.toml of the project's game, if it is elsewhere. The studio runs the command of no other
    #[arg(long, value_name = "FILE")]
    game: Option<PathBuf>,
    /// 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 7474)]
    port: u16,
    /// The address to listen on. Any but this machine's own needs --token
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    /// A secret that browsers must bring: at least 16 letters, digits, `-` or `_`
    #[arg(long, value_name = "SECRET")]
    token: Option<Token>,
}

pub fn run(
    Arguments { place, game, port, host, token }: Arguments,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let (folder, game) = match (place, game) {
        (Some(file), None) if is_game_file(&file) && !file.is_dir() => {
            (folder_of(&file), Some(file))
        }
        (Some(folder), game) => (folder, game),
        (None, Some(file)) => (folder_of(&file), Some(file)),
        (None, None) => ("playalike-studio".into(), None),
    };
    let own = game.map(|file| GameArgument::File(file).open()).transpose()?;
    let games = Games::new(games::all().cloned(), own);
    let server = Server::bind(&folder, SocketAddr::new(host, port), token, games)?;
    let address = server.address();
    interrupt::defer();
    monitor.note(&format!(
        "The studio is at {address}\nIt keeps its files in {}. Ctrl-C stops it.",
        folder.display()
    ));
    server.run(interrupt::was_received).map_err(|error| Error::new(&address, error))?;
    Ok(Summary { text: String::new(), json: json!({ "address": address }) })
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref()).into()
}
