//! How the dials apply to a model.

use std::ops::RangeInclusive;
use std::path::Path;

use playalike_scene::{CompactSort, Problem};
use rustc_hash::FxHashSet;

use crate::choice::TunedPolicy;
use crate::dials::{Dial, Dials, Tuning};
use crate::modifiers::{Form, SiteId};
use crate::movement::Ground;
use crate::{Model, Persona};

/// Each takes a search for a hint.
const MOST_UNKNOWN_NAMED: usize = 100;
/// A skill stands for this share of the personas: those nearest to it.
const SKILL_BAND: f64 = 0.2;
const LISTED: &str = "`playalike tune MODEL` lists those that it has";

impl Model {
    /// Sets the dials that fit, and gives a problem in `file` for each that does not.
    pub fn tune(&mut self, mut dials: Dials, file: &Path) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut is_within = |what: &str, value: f64, range: RangeInclusive<f64>| {
            let cause = || {
                format!("{what} is {value}, and must be from {} to {}", range.start(), range.end())
            };
            problems.extend((!range.contains(&value)).then(|| Problem::new(file, cause())));
            range.contains(&value)
        };
        if !is_within("the humanness", dials.humanness, 0.0..=1.0) {
            dials.humanness = 1.0;
        }
        dials.skill.take_if(|skill| !is_within("the skill", *skill, 0.0..=1.0));
        let names: Vec<String> = self.entries.iter().map(|entry| entry.name()).collect();
        let of_site = |(entry, name): (&crate::Entry, &String)| {
            let dial = *dials.modifiers.get(name).or(dials.modifiers.get(&entry.id))?;
            let (what, value, most) = match (dial, entry.form) {
                (Dial::Off, _) => return Some(dial),
                (Dial::Times(times), _) => ("factor", times, 100.0),
                (Dial::Pinned(seconds), Form::Pause) => ("pause", seconds, 60.0),
                (Dial::Pinned(rate), Form::Rate) => ("rate", rate, 100.0),
                (Dial::Pinned(chance), _) => ("chance", chance, 1.0),
            };
            let dial = if value == 0.0 { Dial::Off } else { dial };
            is_within(&format!("the {what} of `{name}`"), value, 0.0..=most).then_some(dial)
        };
        let of_sites = self.entries.iter().zip(&names).map(of_site).collect();
        let known =
            || names.iter().chain(self.entries.iter().map(|entry| &entry.id)).map(String::as_str);
        let all: FxHashSet<&str> = known().collect();
        for name in
            dials.modifiers.keys().filter(|&name| !all.contains(&**name)).take(MOST_UNKNOWN_NAMED)
        {
            let problem = Problem::new(file, format!("the model has no modifier `{name}`"));
            problems.push(problem.hint(LISTED).suggest(name, known()));
        }
        let like = dials.like.as_ref().and_then(|name| {
            let found = self.players.iter().position(|known| known == name);
            let problem =
                || Problem::new(file, format!("the model did not learn from a player `{name}`"));
            let known = self.players.iter().map(String::as_str);
            problems.extend(found.is_none().then(|| problem().hint(LISTED).suggest(name, known)));
            found
        });
        self.tuning = Tuning { cast: self.cast(like, dials.skill), dials, of_sites };
        problems
    }

    /// None if the modifier leaves every decision to the tree.
    pub fn tuned_policy(&self, site: SiteId, is_second_thought: bool) -> Option<TunedPolicy<'_>> {
        let (entry, dial) = (self.entry(site), self.tuning.of_sites[site.index()]);
        let humanness = self.tuning.dials.humanness;
        let is_used = entry.interventions > 0 || matches!(dial, Some(Dial::Pinned(_)));
        let second = entry.on_second_thought.as_ref().filter(|_| is_second_thought);
        (is_used && dial != Some(Dial::Off) && humanness > 0.0).then(|| TunedPolicy {
            policy: second.unwrap_or(&entry.policy),
            form: entry.form,
            dial,
            humanness,
            sharpness: self.tree.settings.sharpen_choices,
        })
    }

    /// Whether agents use learned movement on this ground, as far as the dials let them.
    pub fn has_movement_on(&self, ground: Ground) -> bool {
        let dials = &self.tuning.dials;
        dials.movement && dials.humanness > 0.0 && self.grounds.contains(&ground)
    }

    /// What divides learned movement's odds of acting under this Delay. None if its dial takes the pause back.
    pub fn slowness(&self, delay: Option<SiteId>) -> Option<f64> {
        match delay.and_then(|site| self.tuning.of_sites[site.index()]) {
            None => Some(1.0),
            Some(Dial::Times(times)) => Some(times),
            Some(Dial::Off | Dial::Pinned(_)) => None,
        }
    }

    /// The personas that agents draw from, each as likely as the next.
    pub fn personas_in_play(&self) -> impl ExactSizeIterator<Item = &Persona> {
        self.tuning.cast.iter().map(|&index| &self.personas[index])
    }

    fn cast(&self, like: Option<usize>, skill: Option<f64>) -> Vec<usize> {
        let is_wanted =
            |&index: &usize| like.is_none_or(|player| self.personas[index].player == player);
        let cast = (0..self.personas.len()).filter(is_wanted).collect();
        let Some(skill) = skill else { return cast };
        skill_band(cast, &|persona| self.personas[persona].pace, skill)
    }
}

/// Those whose ability ranks nearest to a skill, from 0 to 1.
pub fn skill_band(mut cast: Vec<usize>, ability: &dyn Fn(usize) -> f32, skill: f64) -> Vec<usize> {
    cast.compact_sort_by(|&one, &other| ability(one).total_cmp(&ability(other)));
    let count = (cast.len() as f64 * SKILL_BAND).ceil() as usize;
    cast[((cast.len() - count) as f64 * skill).round() as usize..][..count].into()
}
