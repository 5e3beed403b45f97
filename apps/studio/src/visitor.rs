//! One browser's requests, in order.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

use playalike_scene::Problem;
use playalike_scene::recording::Source;
use serde_json::json;

use crate::blind::{self, Sitting};
use crate::messages::{Outbox, Request};
use crate::project::TRASH;
use crate::recording_list;
use crate::replay::{self, Reel};
use crate::room::{GuestId, Room, Rooms, lock};

/// Held while a recording is checked and then moved, so that two browsers take turns.
static MOVING: Mutex<()> = Mutex::new(());

pub struct Visitor {
    rooms: Arc<Rooms>,
    outbox: Outbox,
    stay: Option<(Arc<Mutex<Room>>, GuestId)>,
    reel: Option<Reel>,
    sitting: Option<Sitting>,
}

fn not_understood(error: serde_json::Error) -> Problem {
    Problem::new("the page".as_ref(), format!("its request was not understood: {error}"))
        .hint("reload the page")
}

impl Visitor {
    pub fn new(rooms: Arc<Rooms>, outbox: Outbox) -> Self {
        Self { rooms, outbox, stay: None, reel: None, sitting: None }
    }

    /// Answers until the browser has gone.
    pub fn attend(mut self, inbox: Receiver<String>) {
        self.outbox.send("projects", self.rooms.names());
        for text in inbox {
            self.outbox.let_catch_up();
            let request = serde_json::from_str(&text).map_err(not_understood);
            if let Err(problem) = request.and_then(|request| self.answer(request)) {
                self.outbox.complain(&problem);
            }
        }
    }

    fn leave(&mut self) {
        self.stay.take().into_iter().for_each(|(room, guest)| lock(&room).dismiss(guest));
    }

    /// Whatever reads a recording does so without the room's lock, so that the game goes on.
    fn answer(&mut self, request: Request) -> Result<(), Problem> {
        if let Request::Enter(project) = &request {
            let room = self.rooms.open(project)?;
            self.leave();
            let guest = lock(&room).welcome(self.outbox.clone());
            self.stay = Some((room, guest));
        }
        let Some((shared, guest)) = self.stay.clone() else { return Ok(()) };
        let room = || lock(&shared);
        let project = room().project.clone();
        match request {
            Request::Enter(_) => (self.reel, self.sitting) = (None, None),
            Request::Input(input) => {
                return room().user_input(guest, input).map_err(not_understood);
            }
            Request::Behavior(name) => room().choose_behavior(name),
            Request::Place(place) => room().choose_place(guest, place)?,
            Request::Play { name } => room().play(guest, &name)?,
            Request::Stop(()) => room().stop(guest),
            Request::Crowd(crowd) => room().set_crowd(crowd),
            Request::Watch(agent) => room().watch(guest, agent),
            Request::Dials(dials) => room().tune(dials)?,
            Request::Learn(()) => {
                room().look_at_files();
                room().start_learning();
            }
            Request::Open { file, player } => {
                room().recordings.find(&file)?;
                let (reel, model) = (Reel::open(&project, file)?, room().loaded.model.clone());
                self.outbox.send("reel", reel.describe(&project, model.as_ref(), player));
                self.reel = Some(reel);
            }
            Request::Seek(time) => {
                let ticks = self.reel.as_ref().map(|reel| reel.clip(time)).unwrap_or_default();
                self.outbox.send("clip", (time, ticks));
                return Ok(());
            }
            Request::Examples(modifier) => {
                let files: Vec<String> =
                    room().recordings.taught().rev().map(|one| one.file.clone()).collect();
                let model = room().loaded.model.clone();
                let found = model.map(|model| replay::examples(&project, &files, &model, modifier));
                self.outbox.send(
                    "examples",
                    json!({ "modifier": modifier, "found": found.unwrap_or_default() }),
                );
            }
            Request::RecordAgents(()) => {
                let people = room().recordings.played_by(Source::Person);
                let model = room().loaded.model.clone();
                self.outbox.send(
                    "recorded_agents",
                    blind::record_agents(&project, || room().second_match(), model, &people)?,
                );
            }
            Request::BeginRating(rater) => {
                let sides = [Source::Person, Source::Agent]
                    .map(|source| room().recordings.played_by(source));
                let model = room().loaded.model.clone();
                let sitting =
                    self.sitting.insert(Sitting::begin(&project, rater, sides, model.as_ref())?);
                self.outbox.send("blind_clip", sitting.showing());
            }
            Request::Rate(opinion) => {
                let Some(sitting) = &mut self.sitting else { return Ok(()) };
                sitting.answer(&project, opinion)?;
                self.outbox.send("blind_clip", sitting.showing());
            }
            Request::Ratings(()) => self.outbox.send("ratings", blind::results(&project)?),
            Request::Trim { file, from, to } => {
                let _turn = lock(&MOVING);
                room().recordings.check_movable(&file)?;
                if !self.reel.as_ref().is_some_and(|reel| reel.is_current(&project, &file)) {
                    let cause =
                        "this recording has changed since it was opened here, so it is not trimmed";
                    return Err(Problem::new(file.as_ref(), cause)
                        .hint("open it again, and set the marks anew"));
                }
                let part = recording_list::trim(&project, &file, from, to)?;
                room().look_at_files();
                self.outbox.send("trimmed", part);
            }
            Request::Discard(file) => {
                let _turn = lock(&MOVING);
                room().recordings.check_movable(&file)?;
                self.outbox.send("discarded", recording_list::move_to(&project, &file, TRASH)?);
            }
            Request::Restore(file) => {
                let _turn = lock(&MOVING);
                room().recordings.check_movable(&file)?;
                let alike = room().recordings.with_same_players(&file)?;
                self.outbox.send("restored", recording_list::restore(&project, &file, &alike)?);
            }
        }
        room().look_at_files();
        Ok(())
    }
}

impl Drop for Visitor {
    fn drop(&mut self) {
        self.leave();
    }
}
