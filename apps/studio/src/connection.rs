//! One browser's requests, in order.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

use playalike_scene::Problem;
use playalike_scene::recording::Source;
use serde_json::json;

use crate::blind::{self, RatingSession};
use crate::lock::lock;
use crate::messages::{Outbox, Request};
use crate::project::TRASH;
use crate::recording_list;
use crate::replay::{self, Replay};
use crate::session::{ClientId, ProjectSession, Sessions};

/// Held while a recording is checked and then moved, so that two browsers take turns.
static MOVING: Mutex<()> = Mutex::new(());

pub struct Connection {
    sessions: Arc<Sessions>,
    outbox: Outbox,
    stay: Option<(Arc<Mutex<ProjectSession>>, ClientId)>,
    replay: Option<Replay>,
    rating_session: Option<RatingSession>,
}

fn not_understood(error: serde_json::Error) -> Problem {
    Problem::new("the page".as_ref(), format!("its request was not understood: {error}"))
        .hint("reload the page")
}

impl Connection {
    pub fn new(sessions: Arc<Sessions>, outbox: Outbox) -> Self {
        Self { sessions, outbox, stay: None, replay: None, rating_session: None }
    }

    /// Answers until the browser has gone.
    pub fn attend(mut self, inbox: Receiver<String>) {
        self.outbox.send("projects", self.sessions.names());
        for text in inbox {
            self.outbox.let_catch_up();
            let request = serde_json::from_str(&text).map_err(not_understood);
            if let Err(problem) = request.and_then(|request| self.answer(request)) {
                self.outbox.complain(&problem);
            }
        }
    }

    fn leave(&mut self) {
        self.stay
            .take()
            .into_iter()
            .for_each(|(session, client)| lock(&session).remove_client(client));
    }

    /// Whatever reads a recording does so without the session's lock, so that the game goes on.
    fn answer(&mut self, request: Request) -> Result<(), Problem> {
        if let Request::Enter(project) = &request {
            let session = self.sessions.open(project)?;
            self.leave();
            let client = lock(&session).add_client(self.outbox.clone());
            self.stay = Some((session, client));
        }
        let Some((shared, client)) = self.stay.clone() else { return Ok(()) };
        let session = || lock(&shared);
        let project = session().project.clone();
        match request {
            Request::Enter(_) => (self.replay, self.rating_session) = (None, None),
            Request::Input(input) => {
                return session().user_input(client, input).map_err(not_understood);
            }
            Request::Behavior(name) => session().choose_behavior(name),
            Request::Place(place) => session().choose_place(client, place)?,
            Request::Play { name } => session().play(client, &name)?,
            Request::Stop(()) => session().stop(client),
            Request::RestartGame(()) => session().restart_game(),
            Request::Crowd(crowd) => session().set_crowd(crowd),
            Request::Watch(agent) => session().watch(client, agent),
            Request::Dials(dials) => session().tune(dials)?,
            Request::Learn(()) => {
                session().look_at_files();
                session().start_learning();
            }
            Request::Grow(()) => {
                session().look_at_files();
                session().start_growing();
            }
            Request::Decide { title, is_accepted } => session().decide(&title, is_accepted)?,
            Request::Open { file, player } => {
                session().recordings.find(&file)?;
                let (replay, model) =
                    (Replay::open(&project, file)?, session().loaded.model.clone());
                self.outbox.send("reel", replay.describe(&project, model.as_ref(), player));
                self.replay = Some(replay);
            }
            Request::Seek(time) => {
                let ticks =
                    self.replay.as_ref().map(|replay| replay.clip(time)).unwrap_or_default();
                self.outbox.send("clip", (time, ticks));
                return Ok(());
            }
            Request::Examples(modifier) => {
                let files: Vec<String> =
                    session().recordings.taught().rev().map(|one| one.file.clone()).collect();
                let model = session().loaded.model.clone();
                let found = model.map(|model| replay::examples(&project, &files, &model, modifier));
                let examples = json!({ "modifier": modifier, "found": found.unwrap_or_default() });
                self.outbox.send("examples", examples);
            }
            Request::RecordAgents(()) => {
                let people = session().recordings.played_by(Source::Person);
                let model = session().loaded.model.clone();
                let recorded =
                    blind::record_agents(&project, || session().second_match(), model, &people)?;
                self.outbox.send("recorded_agents", recorded);
            }
            Request::BeginRating(rater) => {
                let sides = [Source::Person, Source::Agent]
                    .map(|source| session().recordings.played_by(source));
                let model = session().loaded.model.clone();
                let begun = RatingSession::begin(&project, rater, sides, model.as_ref())?;
                let rating_session = self.rating_session.insert(begun);
                self.outbox.send("blind_clip", rating_session.showing());
            }
            Request::Rate(opinion) => {
                let Some(rating_session) = &mut self.rating_session else { return Ok(()) };
                rating_session.answer(&project, opinion)?;
                self.outbox.send("blind_clip", rating_session.showing());
            }
            Request::Ratings(()) => self.outbox.send("ratings", blind::results(&project)?),
            Request::Trim { file, from, to } => {
                let _turn = lock(&MOVING);
                session().recordings.check_movable(&file)?;
                if !self.replay.as_ref().is_some_and(|replay| replay.is_current(&project, &file)) {
                    let cause =
                        "this recording has changed since it was opened here, so it is not trimmed";
                    return Err(Problem::new(file.as_ref(), cause)
                        .hint("open it again, and set the marks anew"));
                }
                let part = recording_list::trim(&project, &file, from, to)?;
                session().look_at_files();
                self.outbox.send("trimmed", part);
            }
            Request::Discard(file) => {
                let _turn = lock(&MOVING);
                session().recordings.check_movable(&file)?;
                self.outbox.send("discarded", recording_list::move_to(&project, &file, TRASH)?);
            }
            Request::Restore(file) => {
                let _turn = lock(&MOVING);
                session().recordings.check_movable(&file)?;
                let alike = session().recordings.with_same_players(&file)?;
                self.outbox.send("restored", recording_list::restore(&project, &file, &alike)?);
            }
        }
        session().look_at_files();
        Ok(())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.leave();
    }
}
