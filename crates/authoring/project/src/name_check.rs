//! Checks a behavior's names, controls, routines and mirrors against a game's.

use playalike_agent::{AnyModel, Error};
use playalike_context::{Behavior, Mirror};
use playalike_game::{Game, GameSpec};
use playalike_learn::contexts::missing_inputs;
use playalike_output::Monitor;
use playalike_scene::Problem;
use playalike_scene::recording::{NameRole, Vocabulary};

use crate::recording_set::{RecordingInfo, RecordingSet};

#[derive(Clone, Copy)]
pub struct NameCheck<'a> {
    pub model: &'a AnyModel,
    pub allow_unseen: bool,
    pub monitor: &'a Monitor,
}

impl NameCheck<'_> {
    /// A name that the game does not use is an error if it looks like a mistake, and else a warning: a
    /// short recording need not show everything.
    fn against(self, known: &Vocabulary, source: &str) -> Result<(), Error> {
        let unknown = self.model.unknown_names(known, source).into_iter();
        let (misspelt, unseen): (Vec<_>, Vec<_>) =
            unknown.partition(|problem| problem.hint.is_some() && !self.allow_unseen);
        self.monitor.warn(unseen);
        let offer_flag = |problem: Problem| {
            let hint = problem.hint.clone().unwrap_or_default();
            problem.hint(hint + " If the name is right, pass --allow-unseen")
        };
        refuse(misspelt.into_iter().map(offer_flag).collect())
    }

    pub fn against_recordings(
        self,
        recordings: &RecordingSet,
        game: Option<&dyn Game>,
    ) -> Result<(), Error> {
        let spec = game.map(Game::spec);
        if let (AnyModel::Contexts(model), Some(spec)) = (self.model, spec) {
            let behavior = &model.behavior;
            self.monitor
                .warn(behavior.mirrors.iter().filter_map(|it| mirror_warning(it, behavior, spec)));
        }
        let of_game = spec.and_then(|spec| spec.vocabulary.clone());
        if let Some((spec, known)) = spec.filter(|spec| spec.is_first_person).zip(of_game.as_ref())
        {
            return self.against(known, &format!("{}'s recordings", spec.title()));
        }
        let mut vocabulary = recordings.vocabulary();
        vocabulary.extend(of_game.unwrap_or_default());
        self.monitor.warn(recordings.infos.iter().find_map(quoted_number));
        self.against(&vocabulary, "the recordings")?;
        let AnyModel::Contexts(model) = self.model else { return Ok(()) };
        let lacks = |it: &RecordingInfo| missing_inputs(&model.behavior, &it.file, &it.vocabulary);
        let missing = recordings.infos.iter().flat_map(lacks);
        if self.allow_unseen {
            self.monitor.warn(missing);
            return Ok(());
        }
        let hint =
            "record it, or leave this recording out; with --allow-unseen it reads as nothing";
        refuse(missing.map(|problem| problem.hint(hint)).collect())
    }

    /// Whether the model can play the game.
    pub fn against_game(self, game: &GameSpec) -> Result<(), Error> {
        let title = game.title();
        if let Some(data) = self.model.trained_on().filter(|data| data.game.as_str() != game.name) {
            let cause = format!("the model learned `{}`, not `{}`", data.game, game.name);
            return Err(Error::new(self.model.path(), cause));
        }
        game.vocabulary.iter().try_for_each(|known| self.against(known, title))?;
        if let AnyModel::Contexts(model) = self.model
            && model.behavior.steering.is_some()
        {
            return Err(Error::new(
                self.model.path(),
                "these contexts work a tree's keys, and cannot play alone",
            ));
        }
        self.model
            .contexts()
            .iter()
            .try_for_each(|model| self.against_controls(&model.behavior, game))
    }

    fn against_controls(self, behavior: &Behavior, game: &GameSpec) -> Result<(), Error> {
        let title = game.title();
        let names = behavior.controls().iter().map(|control| control.name);
        let unread =
            names.filter(|name| game.vocabulary.is_none() && !game.controls.contains(name));
        self.monitor.warn(unread.map(|name| {
            Problem::new(&behavior.file, format!("{title} reads no control `{name}`"))
        }));
        let unknown = behavior.routines().filter(|(name, _)| !game.routines.contains(name));
        let mut problems = Vec::from_iter(unknown.map(|(name, context)| {
            Problem::at(&behavior.file, context.line, format!("{title} has no routine `{name}`"))
                .suggest(name.as_str(), game.routines.iter().map(|known| known.as_str()))
        }));
        problems.dedup();
        refuse(problems)
    }
}

fn refuse(problems: Vec<Problem>) -> Result<(), Error> {
    if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
}

fn quoted_number(info: &RecordingInfo) -> Option<Problem> {
    let words = info.vocabulary.names(NameRole::Word).into_iter();
    let mut words = words.filter(|&word| word != info.map.as_str());
    let word = words.find(|word| word.parse().is_ok_and(f64::is_finite))?;
    let cause =
        format!("an attribute holds \"{word}\" in quotes, which makes it a word and no amount");
    Some(Problem::new(&info.file, cause).hint("write numbers without quotes"))
}

/// A mirror that is not the game's would teach play that no player made.
fn mirror_warning(mirror: &Mirror, behavior: &Behavior, game: &GameSpec) -> Option<Problem> {
    let warn =
        |cause| Problem::at(&behavior.file, mirror.line, format!("in {}, {cause}", game.title()));
    let Some(symmetry) = game.symmetries.iter().find(|known| known.axis == mirror.axis) else {
        return game
            .symmetries
            .first()
            .map(|_| warn("the rules do not hold in this mirror".into()));
    };
    let is_worked = |name| behavior.controls().iter().any(|control| control.name == name);
    let kept = symmetry.negate.iter().find(|&&it| is_worked(it) && !mirror.negate.contains(&it));
    let is_swapped =
        |[a, b]: [_; 2]| mirror.swap.contains(&[a, b]) || mirror.swap.contains(&[b, a]);
    let unswapped = symmetry.swap.iter().find(|&&pair| !is_swapped(pair));
    let kept = kept.map(|name| format!("this mirror must also negate `{name}`"));
    kept.or(unswapped.map(|[a, b]| format!("this mirror must also swap `{a}` and `{b}`"))).map(warn)
}
