//! A designer's dials, as options of a command.

use std::collections::BTreeMap;

use playalike::{Dial, Dials, Error, Model};
use playalike_scene::Problem;

#[derive(clap::Args, serde::Deserialize)]
#[command(next_help_heading = "Dials of a learned model")]
pub struct DialOptions {
    /// From 0, the tree as written, to 1, all that it has learned
    #[arg(long, value_name = "0..1", value_parser = share, allow_negative_numbers = true)]
    humanness: Option<f64>,
    /// From 0, the weakest players that it learned from, to 1, the best
    #[arg(long, value_name = "0..1", value_parser = share, allow_negative_numbers = true)]
    skill: Option<f64>,
    /// Make every agent imitate this player
    #[arg(long, value_name = "PLAYER")]
    like: Option<String>,
    /// Take the game's routes, and not the learned movement
    #[arg(long)]
    no_movement: bool,
    /// Switch a modifier off; may be given again
    #[arg(long, value_name = "MODIFIER")]
    off: Vec<String>,
    /// Fix a modifier's probability, its rate a second or a Delay's seconds; may be given again
    #[arg(long, value_name = "MODIFIER=NUMBER", value_parser = setting)]
    pin: Vec<(String, f64)>,
    /// Multiply a modifier's odds, rate or hesitation, or the odds of a tendency or a bias, where 1 is as learned; may be given again
    #[arg(long, value_name = "NAME=NUMBER", value_parser = setting)]
    times: Vec<(String, f64)>,
    /// Undo a saved dial: `humanness`, `skill`, `like`, `movement`, or one on a modifier, tendency or bias; may be given again
    #[arg(long, value_name = "DIAL")]
    free: Vec<String>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("it must be a number from 0 to 1, such as 0.5")
}

fn setting(text: &str) -> Result<(String, f64), &'static str> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(name, number)| Some((name.trim().into(), number.trim().parse().ok()?)));
    parts.ok_or("write a modifier's name, `=` and a number, as in \"Delay: serve=0.5\"")
}

impl DialOptions {
    /// The model, with these options over its own dials.
    pub fn applied_to(&self, model: &Model) -> Result<Model, Error> {
        let (mut dials, learned) = (model.dials(), Dials::default());
        let (model, source) = (model.any(), model.any().path());
        let mut freed = Vec::new();
        for name in &self.free {
            match name.as_str() {
                "humanness" => dials.humanness = learned.humanness,
                "skill" => dials.skill = None,
                "like" => dials.like = None,
                "movement" => dials.movement = learned.movement,
                _ => freed.push(name),
            }
        }
        dials.humanness = self.humanness.unwrap_or(dials.humanness);
        dials.skill = self.skill.or(dials.skill);
        dials.like = self.like.clone().or(dials.like);
        dials.movement &= !self.no_movement;

        let (mut modifiers, controls) = (self.modifiers(freed)?, model.control_dials());
        for name in controls.iter().chain(&Vec::from_iter(dials.controls.keys().cloned())) {
            match modifiers.remove(name) {
                None => {}
                Some(Dial::Times(1.0)) => _ = dials.controls.remove(name),
                Some(Dial::Times(times)) => _ = dials.controls.insert(name.clone(), times),
                Some(_) => return Err(Error::new(name, "a tendency or a bias takes only --times")),
            }
        }
        if let Some(name) = modifiers.keys().next().filter(|_| model.tree().is_none()) {
            // For the message that lists what it does have.
            dials.controls.insert(name.clone(), 1.0);
            modifiers.clear();
        }
        // A freed dial is not kept, so its name is checked apart.
        let mut named = dials.clone();
        named.modifiers.extend(modifiers.clone());
        model.tuned(named, source)?;
        modifiers.iter().for_each(|(name, &dial)| dials.set(name, dial));
        Ok(model.tuned(dials, source)?.into())
    }

    /// In the order of their names, so a modifier comes before each of its uses.
    fn modifiers(&self, freed: Vec<&String>) -> Result<BTreeMap<String, Dial>, Problem> {
        let given = (self.times.iter().map(|(name, times)| (name, Dial::Times(*times))))
            .chain(self.pin.iter().map(|(name, value)| (name, Dial::Pinned(*value))))
            .chain(self.off.iter().map(|name| (name, Dial::Off)))
            .chain(freed.into_iter().map(|name| (name, Dial::Times(1.0))));
        let mut modifiers = BTreeMap::new();
        for (name, dial) in given {
            if modifiers.insert(name.clone(), dial).is_some_and(|other| other != dial) {
                return Err(Problem::new(name.as_ref(), "this modifier is given two settings"));
            }
        }
        Ok(modifiers)
    }
}
