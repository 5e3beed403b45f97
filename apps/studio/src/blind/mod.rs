//! The blind test: a real rater watches clips, and says of each whether a person or an agent played.

mod agent_matches;
mod clips;
mod opinion;
mod ratings;
mod results;

use std::time::{SystemTime, UNIX_EPOCH};

use playalike_agent::AnyModel;
use playalike_scene::{Problem, Random};
use serde_json::{Value, json};

use crate::project::Project;
pub use agent_matches::record_agents;
use clips::Clip;
use opinion::Side;
pub use opinion::{Opinion, Rater};
pub use results::results;

const LONGEST_NAME: usize = 40;

/// One rater's way through their clips.
pub struct RatingSession {
    rater: Rater,
    clips: Vec<Clip>,
    guesses: Vec<Side>,
}

impl RatingSession {
    /// `files` are the recordings of people, and those of agents.
    pub fn begin(
        project: &Project,
        mut rater: Rater,
        files: [Vec<String>; 2],
        model: Option<&AnyModel>,
    ) -> Result<Self, Problem> {
        rater.name = rater.name.trim().chars().take(LONGEST_NAME).collect();
        if rater.name.is_empty() || rater.skill > 10 {
            let cause = "a rater needs a name, and a skill from 0 to 10";
            return Err(Problem::new("the blind test".as_ref(), cause));
        }
        // Better to hear of a broken table now than after the first clip.
        ratings::read(project)?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let clips = clips::shuffled(project, files, model, Random(now.as_nanos() as u64))?;
        Ok(Self { rater, clips, guesses: Vec::new() })
    }

    /// The next clip, with nothing that tells whose it is. After the last, how the rater did.
    pub fn showing(&self) -> Value {
        let clip = self.clips.get(self.guesses.len());
        let right =
            self.clips.iter().zip(&self.guesses).filter(|&(clip, &guess)| clip.side == guess);
        json!({
            "answered": self.guesses.len(),
            "count": self.clips.len(),
            "clip": clip.map(|clip| &clip.shown),
            "right": clip.is_none().then(|| right.count()),
        })
    }

    /// Each answer is on the disk before the next clip is shown.
    pub fn answer(&mut self, project: &Project, opinion: Opinion) -> Result<(), Problem> {
        let Some(clip) = self.clips.get(self.guesses.len()) else { return Ok(()) };
        if ![opinion.humanness, opinion.entertainment].iter().all(|mark| (1..=10).contains(mark)) {
            return Err(Problem::new("the blind test".as_ref(), "a mark is from 1 to 10"));
        }
        ratings::add(project, &self.rater, clip, opinion)?;
        self.guesses.push(opinion.guess);
        Ok(())
    }
}
