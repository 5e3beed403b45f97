//! The room's game: seating people, ticking, recording and sending frames.

use std::borrow::Cow;

use playalike_agent::AnyModel;
use playalike_scene::recording::{Player, Source, Tick};
use playalike_scene::{EntityId, Problem};
use serde::Serialize;
use serde_json::Value;

use super::{GuestId, Room};
use crate::messages::first_problem;
use crate::mind;
use crate::take::Take;

const LONGEST_NAME: usize = 40;
const CHANGES_KEPT: usize = 8;

pub struct Seat {
    pub player: Player,
    /// From the first tick on.
    pub take: Option<Take>,
}

#[derive(Serialize)]
struct Frame<'a> {
    tick: Cow<'a, Tick>,
    /// Whether the tick sets the whole scene.
    is_first: bool,
    you: Option<EntityId>,
    display: Value,
    mind: Option<Value>,
    firings: &'a [Value],
}

impl Room {
    /// A take stays where it began, so the choice must not seem to move it.
    pub fn choose_place(&mut self, guest: GuestId, place: usize) -> Result<(), Problem> {
        if self.guests.get(&guest).is_some_and(|guest| guest.seat.is_none()) {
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
        self.guests.values_mut().for_each(|guest| guest.is_in_step = false);
    }

    pub fn play(&mut self, guest: GuestId, name: &str) -> Result<(), Problem> {
        self.stop(guest);
        self.start_over();
        let refuse = |cause: &str| Problem::new(&self.project.folder, cause);
        let name: String = name.trim().chars().take(LONGEST_NAME).collect();
        if name.is_empty() {
            return Err(refuse("a player needs a name"));
        }
        let live = self
            .live
            .as_mut()
            .ok_or_else(|| refuse("this project's game cannot be played in the studio"))?;
        let entity = live.add_person().ok_or_else(|| refuse("every seat is taken"))?;
        let seat = Seat {
            player: Player { entity, name, group: None, source: Source::Person },
            take: None,
        };
        self.guests.entry(guest).and_modify(|guest| guest.seat = Some(seat));
        Ok(())
    }

    pub fn user_input(&mut self, guest: GuestId, input: Value) -> serde_json::Result<()> {
        let seat = self.guests.get(&guest).and_then(|guest| guest.seat.as_ref());
        seat.zip(self.live.as_mut())
            .map_or(Ok(()), |(seat, live)| live.runner.match_.user_input(seat.player.entity, input))
    }

    pub fn stop(&mut self, guest: GuestId) {
        let Some(guest) = self.guests.get_mut(&guest) else { return };
        let Some(Seat { player, take }) = guest.seat.take() else { return };
        self.live.iter_mut().for_each(|live| live.remove_person(player.entity));
        guest.outbox.send("stopped", take.and_then(|take| take.end(&self.project)));
    }

    pub(super) fn stop_all(&mut self) {
        Vec::from_iter(self.guests.keys().copied()).into_iter().for_each(|guest| self.stop(guest));
    }

    pub fn set_crowd(&mut self, crowd: usize) {
        self.crowd = crowd.min(self.setting.as_ref().map_or(0, |setting| setting.most_agents));
    }

    pub fn watch(&mut self, guest: GuestId, agent: Option<EntityId>) {
        self.guests.entry(guest).and_modify(|guest| guest.watched = agent);
    }

    pub(super) fn tick(&mut self) {
        if self.live.as_ref().is_some_and(|live| live.runner.match_.is_over()) {
            self.stop_all();
            self.start_over();
        }
        let Some(live) = &mut self.live else { return };
        let model = self.loaded.model.clone().map(playalike::Model::from);
        live.approach_crowd(model.as_ref(), if model.is_some() { self.crowd } else { 0 });
        match live.runner.step() {
            Ok(tick) => {
                self.record(&tick);
                self.send_frames(&tick);
            }
            Err(error) => self.end_game(error),
        }
    }

    /// A game that has failed cannot go on.
    fn end_game(&mut self, error: playalike::Error) {
        self.stop_all();
        (self.live, self.setting) = (None, None);
        let problem = first_problem(error);
        self.guests.values().for_each(|guest| guest.outbox.complain(&problem));
    }

    /// Nobody plays on unrecorded.
    fn record(&mut self, tick: &Tick) {
        let Some(live) = &self.live else { return };
        let mut failed = Vec::new();
        for (&id, guest) in &mut self.guests {
            let Some(Seat { player, take }) = &mut guest.seat else { continue };
            take.take_if(|take| take.is_full()).map(|full| full.end(&self.project));
            let written = match take {
                Some(take) => take.add(tick),
                None => Take::begin(
                    &self.project,
                    live.runner.header(vec![player.clone()]),
                    tick,
                    &live.runner.recorded,
                )
                .map(|begun| *take = Some(begun)),
            };
            failed.extend(written.err().map(|problem| (id, guest.outbox.clone(), problem)));
        }
        for (guest, outbox, problem) in failed {
            self.stop(guest);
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
        for guest in self.guests.values_mut() {
            let was_in_step = std::mem::replace(&mut guest.is_in_step, !guest.outbox.is_behind());
            if !guest.is_in_step {
                continue;
            }
            let you = guest.seat.as_ref().map(|seat| seat.player.entity);
            let watched = live.runner.agents().find(|agent| Some(agent.entity()) == guest.watched);
            let mind = watched.map(|agent| {
                mind::state(agent, self.changes.get(&agent.entity()).map_or(&[], Vec::as_slice))
            });
            let frame = Frame {
                tick: if was_in_step {
                    Cow::Borrowed(tick)
                } else {
                    Cow::Owned(tick.in_full(&live.runner.recorded))
                },
                is_first: !was_in_step,
                you,
                display: live
                    .runner
                    .match_
                    .display(you.or(guest.watched.filter(|_| mind.is_some()))),
                mind,
                firings: &firings,
            };
            guest.outbox.send("frame", frame);
        }
    }
}
