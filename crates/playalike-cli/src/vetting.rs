//! What is checked, left out or hidden before recordings are learned from or scored.

use std::collections::BTreeSet;

use playalike::AnyModel;
use playalike_learn::vetting::{repeats, unmapped_obstacle};
use playalike_privacy::{Census, PersonalText, has_address};
use playalike_scene::Problem;
use playalike_scene::recording::{Player, Source};

use crate::console::Console;
use crate::key_file::KeyFile;
use crate::shelf::{Label, Shelf};
use crate::table::counted;

#[derive(clap::Args, Clone, Copy, Default)]
#[command(next_help_heading = "For those who mean it")]
pub struct Vetting {
    /// Use synthetic players together with people
    #[arg(long)]
    allow_mixed: bool,
    /// Accept times that do not look like seconds
    #[arg(long)]
    allow_odd_times: bool,
    /// Accept recordings without terrain, though players walk around something
    #[arg(long)]
    allow_no_terrain: bool,
    /// Count the same play as often as it is given
    #[arg(long)]
    allow_repeats: bool,
    /// Keep addresses and other text that identifies a player, which then reach the model
    #[arg(long)]
    keep_names: bool,
}

impl Vetting {
    /// The judge tells people from agents itself, and finds no routes.
    pub const FOR_JUDGING: Self = Self {
        allow_mixed: true,
        allow_odd_times: true,
        allow_no_terrain: true,
        allow_repeats: false,
        keep_names: false,
    };

    /// For a command that does not depend on the terrain.
    pub fn without_routes(self) -> Self {
        Self { allow_no_terrain: true, ..self }
    }

    /// `behavior` is None for a tree that is yet to be written.
    pub fn apply(
        self,
        shelf: &mut Shelf,
        behavior: Option<&AnyModel>,
        console: &Console,
    ) -> Result<(), Problem> {
        if !self.allow_odd_times {
            check_times(shelf)?;
        }
        if !self.allow_mixed {
            keep_people(shelf, console)?;
        }
        if !self.allow_repeats {
            drop_repeats(shelf, console);
        }
        let finds_routes = !matches!(behavior, Some(AnyModel::Contexts(_)));
        if !self.allow_no_terrain
            && finds_routes
            && shelf.labels.iter().any(|label| !label.has_terrain)
        {
            check_terrain(shelf)?;
        }
        if !self.keep_names {
            hide_addresses(shelf, console)?;
        }
        Ok(())
    }

    /// For a command that writes what it finds in the recordings into a model or a tree.
    pub fn remove_personal_text(
        self,
        shelf: &mut Shelf,
        behavior: Option<&AnyModel>,
        console: &Console,
    ) -> Result<(), Problem> {
        if self.keep_names {
            return Ok(());
        }
        let mut census = Census::default();
        shelf.labels.iter_mut().for_each(|label| census.extend(std::mem::take(&mut label.census)));
        // Contexts see only the inputs that their designer has listed.
        let is_wanted = |name| {
            behavior.is_some_and(|it| {
                it.tree()
                    .is_none_or(|it| it.tree.mentions().iter().any(|mention| mention.1 == name))
            })
        };
        let text = PersonalText::new(&census, is_wanted, &KeyFile::default().pseudonyms())?;
        let warn = |name| {
            Problem::new(&shelf.labels[0].file, format!("`{name}` has text that identifies a player, and that is not learned from"))
                .hint("if it belongs to the game, name it in one of the tree's Notices; --keep-names keeps all such text")
        };
        console.warn(BTreeSet::from_iter(text.columns()).into_iter().map(warn));
        shelf.remove(text);
        Ok(())
    }
}

pub fn check_times(shelf: &Shelf) -> Result<(), Problem> {
    match shelf.labels.iter().find_map(|label| Some((&label.file, label.odd_times.as_ref()?))) {
        Some((file, cause)) => Err(Problem::new(file, cause).hint(
            "`t` must be in seconds, not milliseconds or frames; if it is, pass --allow-odd-times",
        )),
        None => Ok(()),
    }
}

/// Bots in a match of people are part of its scene. A match of bots alone is more likely there by mistake.
fn keep_people(shelf: &mut Shelf, console: &Console) -> Result<(), Problem> {
    let is_person = |player: &Player| player.source == Source::Person;
    let (of_people, synthetic): (Vec<&Label>, Vec<&Label>) =
        shelf.labels.iter().partition(|label| label.players.iter().any(is_person));
    if of_people.is_empty() {
        return Ok(());
    }
    if let Some(first) = synthetic.first() {
        let cause = format!(
            "this is one of {} of synthetic players, given together with {} of people",
            counted(synthetic.len(), "recording"),
            of_people.len()
        );
        return Err(Problem::new(&first.file, cause)
            .hint("leave them out, or pass --allow-mixed to take them for people's play"));
    }
    let bots = || {
        of_people
            .iter()
            .flat_map(|label| label.players.iter().filter(|it| !is_person(it)).map(|_| &label.file))
    };
    console.warn(bots().next().map(|file| {
        let cause = format!(
            "here and elsewhere, {} beside people: only the people count",
            counted(bots().count(), "synthetic player")
        );
        Problem::new(file, cause).hint("--allow-mixed counts them too")
    }));
    shelf.keep_players(is_person);
    Ok(())
}

fn drop_repeats(shelf: &mut Shelf, console: &Console) {
    let labels = &shelf.labels;
    let plays = Vec::from_iter(labels.iter().enumerate().flat_map(|(place, label)| {
        label.players.iter().map(move |player| (place, player.entity, &label.plays[&player.entity]))
    }));
    let originals = repeats(&Vec::from_iter(plays.iter().map(|play| play.2)));
    let (mut dropped, mut copies) = (BTreeSet::new(), std::collections::BTreeMap::new());
    for (&(place, entity, _), original) in plays.iter().zip(originals) {
        // Two scripts in one match may well do the same.
        if let Some(original) = original.map(|index| plays[index].0).filter(|&other| other != place)
        {
            dropped.insert((place, entity));
            copies.insert(place, original);
        }
    }
    // In a copy, one who does nothing is a copy too.
    let idle =
        plays.iter().filter(|(place, _, play)| copies.contains_key(place) && !play.is_active());
    dropped.extend(idle.map(|&(place, entity, _)| (place, entity)));
    console.warn(copies.iter().map(|(&place, &original)| {
        let cause = format!(
            "it repeats play that is in {}, which counts once",
            labels[original].file.display()
        );
        Problem::new(&labels[place].file, cause)
    }));
    shelf.edit_players(|place, players| {
        players.retain(|player| !dropped.contains(&(place, player.entity)))
    });
}

fn check_terrain(shelf: &Shelf) -> Result<(), Problem> {
    let Some((file, place)) = unmapped_obstacle(shelf)? else { return Ok(()) };
    let cause = format!(
        "the header has no `terrain`, but players walk around something near ({:.1}, {:.1}), and each detour would be learned as a habit",
        place.x, place.y
    );
    Err(Problem::at(file.as_ref(), 1, cause)
        .hint("give the walls or, to learn without them, pass --allow-no-terrain"))
}

/// A recording's own names are meant to be pseudonyms, but an address plainly is none.
fn hide_addresses(shelf: &mut Shelf, console: &Console) -> Result<(), Problem> {
    let (pseudonyms, mut result) = (KeyFile::default().pseudonyms(), Ok(()));
    shelf.edit_players(|_, players| {
        for Player { name, group, .. } in players {
            let names =
                [("player", name)].into_iter().chain(group.as_mut().map(|group| ("group", group)));
            for (noun, name) in names.filter(|(_, name)| has_address(name)) {
                match pseudonyms.of(noun, name) {
                    Ok(pseudonym) => *name = pseudonym,
                    Err(problem) => result = Err(problem),
                }
            }
        }
    });
    let cause = "players that are named by an address get pseudonyms from this key";
    console.warn(pseudonyms.used_key().map(|file| Problem::new(file, cause)));
    result
}
