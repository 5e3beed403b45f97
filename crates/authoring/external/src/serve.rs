//! The game's end of the protocol, for a game that implements the trait.

use std::io::{BufRead, Read, Write};
use std::path::Path;

use playalike_agent::{Error, Outcome};
use playalike_game::{Game, GameSpec, Match, Setup};
use playalike_scene::recording::{Outcomes, Tick};
use playalike_scene::{EntityId, Problem, Scene, Symbol, Value};
use serde::Serialize;

use crate::input_message::InputMessage;
use crate::messages::{MAX_LINE_MEGABYTES, Request, ResetReply, StepReply, time_after};

const INPUT: &str = "standard input";

struct ServedMatch<'a> {
    spec: &'a GameSpec,
    match_: Box<dyn Match>,
    players: Vec<EntityId>,
    /// What the other end knows.
    scene: Scene,
    outcomes: Vec<Outcomes>,
    steps: u64,
}

/// Answers each line of `input` with one, until it ends.
pub fn serve(
    game: &dyn Game,
    mut input: impl BufRead,
    mut output: impl Write,
) -> Result<(), Error> {
    let (file, mut served) = (Path::new(INPUT), None);
    for number in 1.. {
        let mut line = String::new();
        let read = input.by_ref().take(MAX_LINE_MEGABYTES << 20).read_line(&mut line);
        if read.map_err(|error| Problem::at(file, number, error))? == 0 {
            break;
        } else if line.trim().is_empty() {
            continue;
        }
        let request = serde_json::from_str(line.trim_end());
        match request.map_err(|error| Problem::in_json(file, number, &error))? {
            Request::Reset { map, players, seed, long_seed } => {
                let setup = setup(game.spec(), map, long_seed.unwrap_or(seed.to_string()), number)?;
                let begun = served.insert(ServedMatch::begin(game, &setup, players)?);
                send(&begun.first_reply(), &mut output)?;
            }
            Request::Step { inputs, .. } => {
                let early = || Problem::at(file, number, "a `step` needs a `reset` before it");
                send(&served.as_mut().ok_or_else(early)?.step(&inputs, number)?, &mut output)?;
            }
        }
    }
    Ok(())
}

fn setup(spec: &GameSpec, map: Symbol, seed: String, line: usize) -> Result<Setup, Problem> {
    let problem = |cause| Problem::at(INPUT.as_ref(), line, cause);
    let map = spec.maps.iter().position(|&known| known == map).ok_or_else(|| {
        problem(format!("{} has no map `{map}`", spec.title()))
            .suggest(map.as_str(), spec.maps.iter().map(|known| known.as_str()))
    })?;
    let seed = seed.parse().map_err(|_| problem(format!("`{seed}` is no seed of 64 bits")))?;
    Ok(Setup { map, seed, ..Setup::default() })
}

fn send(reply: &impl Serialize, output: &mut impl Write) -> Result<(), Problem> {
    let mut write = || {
        let mut line = serde_json::to_vec(reply)?;
        line.push(b'\n');
        output.write_all(&line).and_then(|()| output.flush())
    };
    write().map_err(Problem::cannot_write("standard output".as_ref()))
}

impl<'a> ServedMatch<'a> {
    fn begin(game: &'a dyn Game, setup: &Setup, players: usize) -> Result<Self, Error> {
        const MOST_PLAYERS: usize = 20_000;
        let mut match_ = game.reset(setup)?;
        let seats = (0..players.min(MOST_PLAYERS)).map_while(|_| match_.join());
        let players = seats.map(|seat| seat.entity).collect();
        let (scene, outcomes, steps) = Default::default();
        Ok(Self { spec: game.spec(), match_, players, scene, outcomes, steps })
    }

    fn first_reply(&mut self) -> ResetReply {
        let Tick { time: t, set, .. } = self.changes();
        let terrain = Some(self.match_.level().terrain.clone());
        ResetReply { t, players: self.players.clone(), terrain, set, outcomes: self.new_outcomes() }
    }

    fn step(&mut self, inputs: &[InputMessage], line: usize) -> Result<StepReply, Error> {
        if let Some(stranger) = inputs.iter().find(|input| !self.players.contains(&input.actor)) {
            let cause = format!("entity {} is no player", stranger.actor);
            return Err(Problem::at(INPUT.as_ref(), line, cause).into());
        }
        let step = self.match_.step(&Vec::from_iter(inputs.iter().map(InputMessage::to_input)))?;
        self.steps += 1;
        let players_with = |outcome| {
            let matching =
                inputs.iter().zip(&step.feedback).filter(|(_, it)| it.outcome == outcome);
            matching.map(|(input, _)| input.actor).collect()
        };
        let Tick { time: t, remove, set, .. } = self.changes();
        Ok(StepReply {
            t,
            running: players_with(Outcome::Running),
            failed: players_with(Outcome::Failed),
            actions: step.actions,
            controls: step.controls,
            events: step.events,
            remove,
            set,
            whole: false,
            outcomes: self.new_outcomes(),
            over: self.match_.is_over(),
        })
    }

    fn changes(&mut self) -> Tick {
        let time = time_after(self.steps, self.match_.interval());
        Tick::catching_up(time, &mut self.scene, self.match_.scene())
    }

    /// Empty if they are as the other end has them. A team's are each member's.
    fn new_outcomes(&mut self) -> Vec<Outcomes> {
        let sides = self.match_.outcomes();
        let of_player = |(&actor, numbers): (&EntityId, &Vec<f64>)| {
            let values =
                self.spec.outcomes.iter().copied().zip(numbers.iter().copied().map(Value::Number));
            Outcomes { actor, values: values.collect() }
        };
        let now = Vec::from_iter(self.players.iter().zip(sides.iter().cycle()).map(of_player));
        if std::mem::replace(&mut self.outcomes, now) == self.outcomes {
            return Vec::new();
        }
        self.outcomes.clone()
    }
}
