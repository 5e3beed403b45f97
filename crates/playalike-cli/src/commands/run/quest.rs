use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use playalike::{AnyModel, Model};
use playalike_learn::statistics::Spread;
use playalike_quest::{Cast, Map, Session, Tally, WORLD_FILE, vocabulary};
use playalike_scene::recording::Source;
use playalike_scene::{Problem, Random, Seconds};
use playalike_tree::movement::Ground;
use rayon::prelude::*;
use serde_json::json;

use super::destination::Destination;
use crate::console::{Console, Failure, Outcome};
use crate::matches;
use crate::table::{Table, counted, precise_percent, thousands};

/// Entities times ticks. It keeps a recording well under the format's limit.
const MOST_RECORDED: f64 = 5e6;

#[derive(clap::Args)]
#[group(id = "quest")]
pub struct Arguments {
    /// In the quest game, play in this world [default: a world.toml beside MODEL, or else the one that ships]
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// In the quest game, how many agents share the world [default: 25]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=20_000))]
    players: Option<u16>,
    /// In the quest game, how long a match lasts [default: 300]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=3600))]
    seconds: Option<u16>,
    /// In the quest game, the ticks in a second [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(5..=60))]
    rate: Option<u16>,
}

impl Arguments {
    pub fn given(&self) -> [(&'static str, bool); 4] {
        [
            ("--world", self.world.is_some()),
            ("--players", self.players.is_some()),
            ("--seconds", self.seconds.is_some()),
            ("--rate", self.rate.is_some()),
        ]
    }
}

pub fn run(
    arguments: &super::Arguments,
    model: &AnyModel,
    console: &Console,
) -> Result<Outcome, Failure> {
    let Arguments { world, players, seconds, rate } = &arguments.world;
    let (players, rate) = (players.unwrap_or(25), rate.unwrap_or(10));
    let length = Seconds(seconds.unwrap_or(300).into());
    let beside = arguments
        .model
        .parent()
        .map(|project| project.join(WORLD_FILE))
        .filter(|file| file.is_file());
    let map =
        Arc::new(world.as_deref().or(beside.as_deref()).map_or_else(Map::shipped, Map::open)?);
    arguments.spelling.check(model, &vocabulary(&map), "the quest game", console)?;
    super::check_contexts(model, "the quest game", &[], console)?;
    let learned_movement =
        super::check_movement(model, &arguments.model, Ground::of(&map.level.terrain), console);
    let entities = Session::of(Cast::Synthetic, players.into(), map.clone(), rate, Random(0))
        .world
        .scene()
        .entities()
        .count();
    if arguments.output.is_some() && entities as f64 * f64::from(rate) * length.0 > MOST_RECORDED {
        let problem =
            Problem::new("--output".as_ref(), "a match of this size is too large to record");
        return Err(problem.hint("lower --players, --seconds or --rate, or leave out -o").into());
    }
    let (source, agents) = (matches::source(model), Model::from(model.clone()));
    let destination = arguments.output.as_deref().map(|folder| Destination::new(folder, arguments));
    let name =
        |number: u16| format!("{:.30}-seed{}-{number}", map.level.map.as_str(), arguments.seed);
    destination
        .iter()
        .try_for_each(|destination| destination.check((1..=arguments.matches).map(name)))?;
    let play = |number: u16| {
        let random = Random(arguments.seed).fork(number.into());
        let mut session =
            Session::of(Cast::Agents(&agents), players.into(), map.clone(), rate, random);
        let tally = match &destination {
            None => session.play(length, drop),
            Some(destination) => {
                let label = if source == Source::Agent { "agent" } else { "synthetic player" };
                let (mut recording, tally) = session.record(
                    length,
                    &format!("{label} {}-{number}-", arguments.seed),
                    source,
                );
                recording.name = name(number);
                matches::note_model(&mut recording.header, model);
                destination.write(recording)?;
                tally
            }
        };
        let turned_in = session.players.keys().map(|&id| session.world.quests_turned_in(id) as f64);
        Ok((tally, turned_in.collect()))
    };
    let played: Vec<(Tally, Vec<f64>)> =
        console.progress("Questing", arguments.matches.into(), |progress| {
            (1..=arguments.matches)
                .into_par_iter()
                .map(play)
                .inspect(|_| progress())
                .collect::<Result<_, Problem>>()
        })?;
    let tally: Tally = played.iter().map(|(tally, _)| tally).sum();
    let score =
        Spread::of(&Vec::from_iter(played.iter().flat_map(|(_, scores)| scores.iter().copied())));

    let mut table = Table::new(
        &format!("Habits over {}", counted(tally.journeys, "journey")),
        ["rate", "occasions"],
    );
    for (habit, count) in &tally.habits {
        table.row(habit.describe(), [precise_percent(count.rate()), thousands(count.occasions)]);
    }
    let mut text = format!(
        "An agent handed in {:.1} ± {:.1} quests in {} s.\n{table}",
        score.mean, score.deviation, length.0
    );
    if let Some(folder) = &arguments.output {
        text += &super::wrote(played.len(), folder, console)?;
    }
    let scores = BTreeMap::from([(map.level.map, score)]);
    let json = json!({ "matches": played.len(), "scores": scores, "journeys": tally.journeys, "habits": tally.habits, "learned_movement": learned_movement });
    Ok(Outcome { text, json })
}
