use std::path::PathBuf;

use playalike_quake::demo::DemoWriter;
use playalike_quake::engine::MOST_PLAYERS;
use playalike_quake::live::{NewBot, Team};
use playalike_scene::{Problem, Random};
use serde_json::json;

use crate::host::{Host, players};
use crate::loaded_model::{LoadedModel, Personas};
use crate::standings;
use playalike_agent::Error;
use playalike_output::{Monitor, Summary};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that `playalike learn` wrote
    model: PathBuf,
    /// How many bots join, each like another of the model's players. With the opponents, there may be at most 15
    #[arg(long, default_value_t = 1, value_parser = players().range(1..=MOST_PLAYERS as u64 - 1))]
    bots: usize,
    /// How many scripted opponents join too
    #[arg(long, default_value_t = 0, value_parser = players())]
    opponents: usize,
    /// Write a .dm2 through the first bot's eyes, to watch in the game
    #[arg(long, value_name = "FILE")]
    demo: Option<PathBuf>,
    /// The team to join in CTF or OpenTDM, where red is team 1 [default: the bots take turns]
    #[arg(long, value_name = "red|blue", value_parser = team, requires = "server")]
    team: Option<Team>,
    #[command(flatten)]
    personas: Personas,
    #[command(flatten)]
    host: Host,
}

fn team(name: &str) -> Result<Team, &'static str> {
    match &*name.to_lowercase() {
        "red" | "1" => Ok(Team::Red),
        "blue" | "2" => Ok(Team::Blue),
        _ => Err("the teams are red and blue"),
    }
}

pub fn run(
    Arguments { model, bots, opponents, demo, team, personas, host }: &Arguments,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    if host.server.is_some() && host.port.is_some() {
        return Err(Problem::new("--port".as_ref(), "this is for a server that we start")
            .hint("write --server HOST:PORT")
            .into());
    }
    let (loaded, map_cache) =
        (LoadedModel::open(model, monitor)?.choosing(personas)?, host.installation.map_cache()?);
    let mut session = host.open(&map_cache, host.port, bots + opponents)?;
    let mut writer = demo.as_deref().map(DemoWriter::create).transpose()?;
    let (cast, mut likenesses) = (loaded.cast(host.seed), Vec::new());
    session.team = *team;
    let joined = session.join((1..=*bots).map(|number| {
        let double = loaded.double_of(&cast, number - 1, Random(host.seed).fork(number as u64).0);
        likenesses.push(double.persona().map(String::from));
        NewBot::new(format!("bot double {number}"), double).with_demo(writer.take())
    }));
    session.team = team.map(|team| if team == Team::Red { Team::Blue } else { Team::Red });
    if let Err(problem) =
        joined.and_then(|()| session.add_opponents(*opponents, &Default::default(), host.seed))
    {
        drop(session);
        // It holds no play, and would be in the way of the next try.
        demo.iter().for_each(|file| _ = std::fs::remove_file(file));
        return Err(problem.into());
    }
    let address = session.address();
    monitor.note(&format!(
        "Playing. To join, type this into your game's console: connect {address}\nCtrl-C stops."
    ));
    for (bot, player) in session.bots.iter().zip(&likenesses) {
        player
            .iter()
            .for_each(|player| monitor.note(&format!("{} plays like {player}.", bot.name)));
    }
    host.run(&mut session, monitor, |_| Ok(()))?;
    let players: Vec<_> =
        session.bots.iter().map(|bot| (bot.name.clone(), bot.tally().statistics())).collect();
    let listed: Vec<_> = players
        .iter()
        .enumerate()
        .map(|(index, (name, statistics))| json!({ "name": name, "like": likenesses.get(index), "statistics": statistics }))
        .collect();
    Ok(Summary {
        text: standings::styles("of the bots", &players).map(|table| table.to_string()).join("\n"),
        json: json!({ "server": address.to_string(), "bots": listed }),
    })
}
