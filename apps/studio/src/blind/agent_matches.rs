//! Agents play what people played, unseen, so that there is something to compare.

use playalike_agent::AnyModel;
use playalike_scene::recording::{Playback, Player, Recording, Source};
use playalike_scene::{Problem, Seconds};

use crate::live_game::LiveGame;
use crate::messages::first_problem;
use crate::project::{Project, within};

const FOLDER: &str = "agents";
const MOST_MATCHES: usize = 12;
const LONGEST_MATCH: Seconds = Seconds(180.0);
const MOST_AGENTS: usize = 25;

/// For each of the people's recordings, or an even sample of them: one on the same map, as long and with
/// as many players. They replace the last that were made so. Gives how many there are.
pub fn record_agents(
    project: &Project,
    mut new_game: impl FnMut() -> Result<LiveGame, Problem>,
    model: Option<AnyModel>,
    people: &[String],
) -> Result<usize, Problem> {
    let unlearned =
        || Problem::new(&project.folder, "nothing has been learned yet").hint("press Learn first");
    let learned = model.and_then(|model| Some((model.trained_on()?.teachers(), model.into())));
    let (teachers, model) = learned.ok_or_else(unlearned)?;
    let chosen = people.iter().step_by(people.len().div_ceil(MOST_MATCHES).max(1));
    for (number, file) in (1..).zip(chosen.clone()) {
        let theirs = Recording::open(&project.path(file)?, &mut Vec::new())?;
        let name = name_of(number);
        let mut text = Vec::new();
        let mut ours = play_like(&theirs, new_game()?, &model, number).map_err(first_problem)?;
        ours.header.note_teachers(&teachers);
        ours.write(&mut text).map_err(Problem::cannot_write(name.as_ref()))?;
        project.replace(&name, &text)?;
    }
    let count = chosen.count();
    for stale in
        (count + 1..=MOST_MATCHES).map(name_of).filter(|name| project.stamp(name).is_some())
    {
        let path = project.path(&stale)?;
        std::fs::remove_file(&path).map_err(Problem::cannot_write(&path))?;
    }
    Ok(count)
}

fn name_of(number: usize) -> String {
    within(FOLDER, &format!("studio-{number:02}.jsonl"))
}

fn play_like(
    theirs: &Recording,
    mut live: LiveGame,
    model: &playalike::Model,
    number: usize,
) -> Result<Recording, playalike::Error> {
    let setting = live.setting();
    let map = theirs.header.map.as_str().replace('_', " ");
    live.move_to(setting.places.iter().position(|place| *place == map).unwrap_or(0))?;
    let mut playback = Playback::new(&theirs.ticks);
    let scene = playback.settle(theirs.ticks.len() / 2);
    let company = scene
        .get(theirs.header.players[0].entity)
        .map_or(1, |player| scene.of_kind(player.kind()).count());
    let crowd = company.min(MOST_AGENTS);
    (0..crowd).for_each(|_| _ = live.runner.add_agent(model));
    let player = |entity: playalike::EntityId| Player {
        entity,
        name: format!("agent {number}-{}", entity.0),
        group: Some(format!("agents {number}")),
        source: Source::Agent,
    };
    let players = Vec::from_iter(live.runner.agents().map(|agent| player(agent.entity())));
    let count = theirs.duration().0.min(LONGEST_MATCH.0) / setting.interval.0;
    let step = |_| (!live.runner.match_.is_over()).then(|| live.runner.step());
    let ticks = (0..=count.ceil() as usize).map_while(step).collect::<Result<_, _>>()?;
    Ok(Recording { name: String::new(), header: live.runner.header(players), ticks })
}
