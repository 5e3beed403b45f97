use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};

use playalike_scene::Problem;
use playalike_studio::{Lesson, Progress, Server, Token, holds_projects};
use serde_json::json;

use super::{learn, new};
use crate::console::{Console, Failure, Outcome};
use crate::{files, inputs, interrupt};

#[derive(clap::Args)]
pub struct Arguments {
    /// A project's folder, or a folder of projects. A new or empty one gets the quest game and the kitchen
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
    Arguments { folder, port, host, token }: &Arguments,
    console: &Console,
) -> Result<Outcome, Failure> {
    let server = Server::bind(folder, SocketAddr::new(*host, *port), token.clone(), learn_quietly)?;
    if files::is_empty_or_absent(folder) {
        let quest = new::quest_world_and_trees(&folder.join("quest"))?;
        files::add(&[quest, new::kitchen_behaviors(&folder.join("kitchen"))?].concat())?;
    }
    inputs::existing(std::slice::from_ref(folder))?;
    if !holds_projects(folder) {
        let problem = Problem::new(
            folder,
            "neither this folder nor one directly in it holds a behavior or recordings",
        );
        return Err(problem
            .hint("name a project's folder, or a new one to start with the built-in games")
            .into());
    }
    let address = server.address();
    interrupt::defer();
    console.note(&format!(
        "The studio is at {address}\nIt keeps its files in {}. Ctrl-C stops it.",
        folder.display()
    ));
    server.run(interrupt::has_come).map_err(|error| Problem::new(address.as_ref(), error))?;
    Ok(Outcome { text: String::new(), json: json!({ "address": address }) })
}

fn learn_quietly(
    behavior: &Path,
    recordings: Vec<PathBuf>,
    model: &Path,
    progress: Progress,
) -> Result<Lesson, Vec<Problem>> {
    let console = Console::listened_to(progress);
    let outcome = learn::run(&learn::Arguments::for_studio(behavior, recordings, model), &console);
    let summary = outcome.map_err(|Failure(problems)| problems)?.text;
    let is_misspelt = |problem: &Problem| {
        problem.hint.as_ref().is_some_and(|hint| hint.starts_with("did you mean"))
    };
    let (misspelt, warnings) = console.into_warnings().into_iter().partition(is_misspelt);
    Ok(Lesson { summary, misspelt, warnings })
}
