//! Checks a behavior's names against a game's.

use playalike::AnyModel;
use playalike_learn::contexts::missing_inputs;
use playalike_quest as quest;
use playalike_scene::Problem;
use playalike_scene::recording::{NameRole, Vocabulary};

use crate::console::{Console, Failure};
use crate::shelf::{Label, Shelf};

#[derive(clap::Args, Clone, Copy)]
pub struct Spelling {
    /// Accept names that look like misspellings of the game's, and inputs that a recording lacks
    #[arg(long)]
    allow_unseen: bool,
}

impl Spelling {
    pub const LENIENT: Self = Self { allow_unseen: true };

    /// A name that the game does not use is an error if it looks like a mistake, and else a warning: a
    /// short recording need not show everything.
    pub fn check(
        self,
        model: &AnyModel,
        known: &Vocabulary,
        source: &str,
        console: &Console,
    ) -> Result<(), Failure> {
        let unknown = model.unknown_names(known, source).into_iter();
        let (misspelt, unseen): (Vec<_>, Vec<_>) =
            unknown.partition(|problem| problem.hint.is_some() && !self.allow_unseen);
        console.warn(unseen);
        let offer_flag = |problem: Problem| {
            let hint = format!(
                "{} If the name is right, pass --allow-unseen",
                problem.hint.as_deref().unwrap_or_default()
            );
            problem.hint(hint)
        };
        if misspelt.is_empty() {
            Ok(())
        } else {
            Err(Failure(misspelt.into_iter().map(offer_flag).collect()))
        }
    }

    pub fn check_against(
        self,
        model: &AnyModel,
        shelf: &Shelf,
        console: &Console,
    ) -> Result<(), Failure> {
        // Its names are known, and one that a recording lacks is a situation that never arose.
        if shelf.is_of(playalike_quake::record::GAME) {
            return self.check(
                model,
                &playalike_quake::senses::vocabulary(),
                "Quake II's recordings",
                console,
            );
        }
        let mut vocabulary = shelf.vocabulary();
        if shelf.is_of(quest::GAME) {
            vocabulary.extend(quest::vocabulary(&quest::Map::shipped()?));
        }
        let quoted_number = |label: &Label| {
            let words = label.vocabulary.names(NameRole::Word).into_iter();
            let mut words = words.filter(|&word| word != label.map.as_str());
            Some((words.find(|word| word.parse().is_ok_and(f64::is_finite))?, label.file.clone()))
        };
        if let Some((word, file)) = shelf.labels.iter().find_map(quoted_number) {
            let cause = format!(
                "an attribute holds \"{word}\" in quotes, which makes it a word and no amount"
            );
            console.warn([Problem::new(&file, cause).hint("write numbers without quotes")]);
        }
        self.check(model, &vocabulary, "the recordings", console)?;
        let AnyModel::Contexts(model) = model else { return Ok(()) };
        let lacks = |label: &Label| missing_inputs(&model.behavior, &label.file, &label.vocabulary);
        let missing = Vec::from_iter(shelf.labels.iter().flat_map(lacks));
        if self.allow_unseen || missing.is_empty() {
            console.warn(missing);
            return Ok(());
        }
        let hint =
            "record it, or leave this recording out; with --allow-unseen it reads as nothing";
        Err(Failure(missing.into_iter().map(|problem| problem.hint(hint)).collect()))
    }
}
