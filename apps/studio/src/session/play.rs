//! The session's game: seating people, ticking, recording and sending frames.

use playalike_agent::AnyModel;
use playalike_scene::recording::{Player, Source, Tick};
use playalike_scene::{EntityId, Problem};
use serde::Serialize;
use serde_json::Value;

use super::{ClientId, LivePlayer, ProjectSession};
use crate::inspector;
use crate::live_recording::LiveRecording;

const LONGEST_NAME: usize = 40;
const CHANGES_KEPT: usize = 8;

#[derive(Serialize)]
struct Frame<'a> {
    tick: &'a Tick,
    /// Whether the tick sets the whole scene.
    is_first: bool,
    you: Option<EntityId>,
    display: Value,
    mind: Option<Value>,
    firings: &'a [Value],
}

impl ProjectSession {
    /// A take stays where it began, so the choice must not seem to move it.
    pub fn choose_place(&mut self, client: ClientId, place: usize) -> Result<(), Problem> {
        if self.clients.get(&client).is_some_and(|client| client.live_player.is_none()) {
            self.move_to(place);
        }
        match self.setting.as_ref().is_some_and(|setting| setting.place == place) {
            true => Ok(()),
            false => Err(Problem::new(
                &self.project.folder,
                "the place cannot change while play is being recorded",
            )
            .hint("stop it first")),
        }
    }

    fn move_to(&mut self, place: usize) {
        match self.live.as_mut().map(|live| live.move_to(place)) {
            Some(Ok(true)) => self.begin_match(),
            Some(Err(error)) => self.end_game(error),
            _ => {}
        }
        self.setting = self.live.as_ref().map(|live| live.setting());
    }

    /// In a game that has matches, unless one is being played.
    fn start_over(&mut self) {
        self.move_to(self.setting.as_ref().map_or(0, |setting| setting.place));
    }

    pub(super) fn begin_match(&mut self) {
        self.setting = self.live.as_ref().map(|live| live.setting());
        self.changes.clear();
        self.firings = Default::default();
        self.clients.values_mut().for_each(|client| client.is_in_step = false);
    }

    pub fn play(&mut self, client: ClientId, name: &str) -> Result<(), Problem> {
        self.stop(client);
        self.start_over();
        let refuse = |cause: &str| Problem::new(&self.project.folder, cause);
        let name: String = name.trim().chars().take(LONGEST_NAME).collect();
        if name.is_empty() {
            return Err(refuse("a player needs a name"));
        }
        let unplayable = || refuse("this project's game cannot be played in the studio");
        let live = self.live.as_mut().filter(|live| live.takes_people()).ok_or_else(unplayable)?;
        let entity = live.add_person().ok_or_else(|| refuse("every seat is taken"))?;
        let player = Player { entity, name, group: None, source: Source::Person };
        let live_player = LivePlayer { player, take: None };
        self.clients.entry(client).and_modify(|client| client.live_player = Some(live_player));
        Ok(())
    }

    pub fn user_input(&mut self, client: ClientId, input: Value) -> serde_json::Result<()> {
        let live_player = self.clients.get(&client).and_then(|client| client.live_player.as_ref());
        live_player.zip(self.live.as_mut()).map_or(Ok(()), |(live_player, live)| {
            live.runner.match_.user_input(live_player.player.entity, input)
        })
    }

    pub fn stop(&mut self, client: ClientId) {
        let Some(client) = self.clients.get_mut(&client) else { return };
        let Some(LivePlayer { player, take }) = client.live_player.take() else { return };
        self.live.iter_mut().for_each(|live| live.remove_person(player.entity));
        client.outbox.send("stopped", take.and_then(|take| take.end(&self.project)));
    }

    pub(super) fn stop_all(&mut self) {
        Vec::from_iter(self.clients.keys().copied())
            .into_iter()
            .for_each(|client| self.stop(client));
    }

    pub fn set_crowd(&mut self, crowd: usize) {
        self.crowd = crowd.min(self.setting.as_ref().map_or(0, |setting| setting.most_agents));
    }

    pub fn watch(&mut self, client: ClientId, agent: Option<EntityId>) {
        self.clients.entry(client).and_modify(|client| client.watched = agent);
    }

    pub(super) fn tick(&mut self) {
        if let Some(live) = self.live.as_mut().filter(|live| live.is_over()) {
            let people = self.clients.values().filter_map(|client| client.live_player.as_ref());
            let end = live.runner.closing_tick(&Vec::from_iter(people.map(|it| it.player.entity)));
            self.record(&end);
            self.stop_all();
            self.start_over();
        }
        let Some(live) = &mut self.live else { return };
        let model = self.loaded.model.clone().map(playalike::Model::from);
        live.adjust_agent_count(model.as_ref(), if model.is_some() { self.crowd } else { 0 });
        match live.runner.step() {
            Ok(tick) => {
                self.record(&tick);
                self.send_frames(&tick);
            }
            Err(error) => self.end_game(error),
        }
    }

    /// A game that has failed cannot go on.
    pub(super) fn end_game(&mut self, error: playalike::Error) {
        self.stop_all();
        (self.live, self.setting) = (None, None);
        self.game_failure = Some(error);
    }

    /// After it has failed. That is never done unasked, since it may run a command.
    pub fn restart_game(&mut self) {
        if self.game_failure.take().is_some() {
            self.map = None;
            self.look_at_files();
            self.bring_on_agents();
        }
    }

    pub(super) fn bring_on_agents(&mut self) {
        if self.crowd == 0 {
            self.crowd = self.setting.as_ref().map_or(0, |setting| setting.usual_agents);
        }
    }

    /// Nobody plays on unrecorded.
    fn record(&mut self, tick: &Tick) {
        let Some(live) = &self.live else { return };
        let mut failed = Vec::new();
        for (&id, client) in &mut self.clients {
            let Some(LivePlayer { player, take }) = &mut client.live_player else { continue };
            take.take_if(|take| take.is_full()).map(|full| full.end(&self.project));
            let header = || live.runner.header(vec![player.clone()]);
            let begin =
                || LiveRecording::begin(&self.project, header(), tick, &live.runner.recorded);
            let written = match take {
                Some(take) => take.add(tick),
                None => begin().map(|begun| *take = Some(begun)),
            };
            failed.extend(written.err().map(|problem| (id, client.outbox.clone(), problem)));
        }
        for (client, outbox, problem) in failed {
            self.stop(client);
            outbox.complain(&problem);
        }
    }

    fn send_frames(&mut self, tick: &Tick) {
        let Some((live, setting)) = self.live.as_ref().zip(self.setting.as_ref()) else { return };
        let firings =
            self.loaded.model.as_ref().and_then(AnyModel::tree).map_or(Vec::new(), |model| {
                self.firings.on_tick(
                    model,
                    live.runner.agents(),
                    (&live.runner.recorded, setting.ground),
                    setting.interval,
                )
            });
        for agent in live.runner.agents() {
            for change in agent.context_changes() {
                let latest = self.changes.entry(agent.entity()).or_default();
                latest.push(change);
                latest.drain(..latest.len().saturating_sub(CHANGES_KEPT));
            }
        }
        for client in self.clients.values_mut() {
            let was_in_step = std::mem::replace(&mut client.is_in_step, !client.outbox.is_behind());
            if !client.is_in_step {
                continue;
            }
            let you = client.live_player.as_ref().map(|live_player| live_player.player.entity);
            let watched = live.runner.agents().find(|agent| Some(agent.entity()) == client.watched);
            let mind = watched.map(|agent| {
                let changes = self.changes.get(&agent.entity());
                inspector::state(agent, changes.map_or(&[], Vec::as_slice))
            });
            let whole = (!was_in_step).then(|| tick.in_full(&live.runner.recorded));
            let (tick, is_first) = (whole.as_ref().unwrap_or(tick), whole.is_some());
            let followed = you.or(client.watched.filter(|_| mind.is_some()));
            let display = live.runner.match_.display(followed);
            let frame = Frame { tick, is_first, you, display, mind, firings: &firings };
            client.outbox.send("frame", frame);
        }
    }
}
