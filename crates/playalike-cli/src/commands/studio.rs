use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use playalike::Error;
use playalike::learning::{Monitor, Summary};
use playalike_output::interrupt;
use playalike_studio::{Server, Token};
use serde_json::json;

use crate::games;

#[derive(clap::Args)]
pub struct Arguments {
    /// A project's folder, or a folder of projects. A new or empty one gets the built-in games
    #[arg(value_name = "DIR", default_value = "playalike-studio")]
    folder: PathBuf,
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
    Arguments { folder, port, host, token }: Arguments,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let games = games::all().cloned().collect();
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
