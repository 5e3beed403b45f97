//! A designer's dials, as options of a command.

use playalike::{Dial, Dials};

#[derive(clap::Args)]
#[command(next_help_heading = "Dials of a learned tree")]
pub struct DialOptions {
    /// From 0, the tree as written, to 1, all that it has learned
    #[arg(long, value_name = "0..1", value_parser = share, allow_negative_numbers = true)]
    humanness: Option<f64>,
    /// From 0, the slowest players that it watched, to 1, the quickest
    #[arg(long, value_name = "0..1", value_parser = share, allow_negative_numbers = true)]
    skill: Option<f64>,
    /// Make every agent this player's double
    #[arg(long, value_name = "PLAYER")]
    like: Option<String>,
    /// Take the game's routes, and not the learned movement
    #[arg(long)]
    no_movement: bool,
    /// Switch a modifier off; may be given again
    #[arg(long, value_name = "MODIFIER")]
    off: Vec<String>,
    /// Fix a modifier's chance, its rate a second or a Delay's seconds; may be given again
    #[arg(long, value_name = "MODIFIER=NUMBER", value_parser = setting)]
    pin: Vec<(String, f64)>,
    /// Multiply a modifier's odds, rate or pauses, where 1 is as learned; may be given again
    #[arg(long, value_name = "MODIFIER=NUMBER", value_parser = setting)]
    times: Vec<(String, f64)>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("it must be a number from 0 to 1, such as 0.5")
}

fn setting(text: &str) -> Result<(String, f64), &'static str> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(name, number)| Some((name.trim().into(), number.trim().parse().ok()?)));
    parts.ok_or("write a modifier's name, `=` and a number, as in \"Delay: serve=0.5\"")
}

impl DialOptions {
    pub fn applied_to(&self, mut dials: Dials) -> Dials {
        dials.humanness = self.humanness.unwrap_or(dials.humanness);
        dials.skill = self.skill.or(dials.skill);
        dials.like = self.like.clone().or(dials.like);
        dials.movement &= !self.no_movement;
        self.times.iter().for_each(|(name, times)| dials.set(name, Dial::Times(*times)));
        self.pin.iter().for_each(|(name, value)| dials.set(name, Dial::Pinned(*value)));
        self.off.iter().for_each(|name| dials.set(name, Dial::Off));
        dials
    }
}
