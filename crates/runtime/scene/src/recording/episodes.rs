//! Cutting a recording into parts that stand alone.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use super::{Controls, Header, Playback, Player, Recording, Tick};
use crate::{Attributes, EntityId, Scene, Symbol};

/// One player's play from just after one boundary up to, and including, the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Episode<'a> {
    pub recording: &'a Recording,
    pub player: &'a Player,
    /// Its place among that player's episodes, from 1.
    pub number: usize,
    pub ticks: RangeInclusive<usize>,
}

impl Recording {
    /// Each player's episodes. A boundary is an event or an action of that player with one of these
    /// names. What comes before the first boundary, or after the last, is no episode.
    pub fn episodes<'a>(&'a self, boundaries: &[Symbol]) -> Vec<Episode<'a>> {
        let of_player = |player: &'a Player| {
            let is_boundary = |&index: &usize| {
                boundaries.iter().any(|&name| self.ticks[index].has(player.entity, name))
            };
            let marks: Vec<usize> = (0..self.ticks.len()).filter(is_boundary).collect();
            (1..marks.len()).map(move |number| Episode {
                recording: self,
                player,
                number,
                ticks: marks[number - 1] + 1..=marks[number],
            })
        };
        self.header.players.iter().flat_map(of_player).collect()
    }

    /// These ticks alone, with the scene and the held controls as they stood at the first.
    pub fn excerpt(&self, ticks: RangeInclusive<usize>) -> Self {
        Reader::new(self).excerpt(ticks, self.name.clone(), self.header.players.clone())
    }
}

impl Tick {
    /// Whether it holds an event or an action of this name, by this actor.
    fn has(&self, actor: EntityId, name: Symbol) -> bool {
        self.events.iter().any(|event| (event.actor, event.name) == (Some(actor), name))
            || self.actions.iter().any(|action| (action.actor, action.verb) == (actor, name))
    }
}

impl Episode<'_> {
    /// Whether its player has an event or an action of this name in it.
    pub fn has(&self, name: Symbol) -> bool {
        self.recording.ticks[self.ticks.clone()]
            .iter()
            .any(|tick| tick.has(self.player.entity, name))
    }

    /// Short enough for a file's name, so that the number survives.
    fn name(&self) -> String {
        let file =
            Path::new(&self.recording.name).file_name().unwrap_or_default().to_string_lossy();
        let stem = file.split(".jsonl").next().unwrap_or_default();
        format!("{stem:.24}-{:.24}-{:03}", self.player.name, self.number)
    }

    /// At most so many of each player's.
    pub fn first_of_each(episodes: Vec<Self>, count: usize) -> Vec<Self> {
        let by_player = episodes.chunk_by(|one, next| std::ptr::eq(one.player, next.player));
        by_player.flat_map(|own| own.iter().take(count)).cloned().collect()
    }

    /// As [`Self::record_all`], for those of one recording: one at a time, in the order of their starts.
    pub fn record_each(mut episodes: Vec<Self>) -> impl Iterator<Item = Recording> {
        episodes.sort_by_key(|episode| *episode.ticks.start());
        let mut reader = episodes.first().map(|first| Reader::new(first.recording));
        let record = move |it: Self| Some(reader.as_mut()?.episode(&it));
        episodes.into_iter().filter_map(record).filter(|part| !part.header.players.is_empty())
    }

    /// Each as a recording of its one player, in the same order. The others stay in the scene.
    /// One in which the player is never in the scene is left out.
    pub fn record_all(episodes: &[Self]) -> Vec<Recording> {
        let mut order: Vec<usize> = (0..episodes.len()).collect();
        order.sort_by_key(|&index| {
            (std::ptr::from_ref(episodes[index].recording), *episodes[index].ticks.start())
        });
        let mut recorded = BTreeMap::new();
        let is_same =
            |a: &usize, b: &usize| std::ptr::eq(episodes[*a].recording, episodes[*b].recording);
        for alike in order.chunk_by(is_same) {
            let mut reader = Reader::new(episodes[alike[0]].recording);
            for &index in alike {
                recorded.insert(index, reader.episode(&episodes[index]));
            }
        }
        recorded.into_values().filter(|part| !part.header.players.is_empty()).collect()
    }
}

/// Goes through a recording once, for any number of excerpts in the order of their starts.
struct Reader<'a> {
    recording: &'a Recording,
    playback: Playback<'a>,
    held: BTreeMap<EntityId, Attributes>,
    /// How many ticks `held` includes.
    heard: usize,
}

impl<'a> Reader<'a> {
    fn new(recording: &'a Recording) -> Self {
        let playback = Playback::new(&recording.ticks);
        Self { recording, playback, held: BTreeMap::new(), heard: 0 }
    }

    fn episode(&mut self, episode: &Episode<'_>) -> Recording {
        self.excerpt(episode.ticks.clone(), episode.name(), vec![episode.player.clone()])
    }

    fn excerpt(
        &mut self,
        range: RangeInclusive<usize>,
        name: String,
        mut players: Vec<Player>,
    ) -> Recording {
        let (all, start) = (&self.recording.ticks, *range.start());
        for controls in all[self.heard..=start].iter().flat_map(|tick| &tick.controls) {
            self.held.entry(controls.actor).or_default().set_all(controls.values.iter());
        }
        self.heard = start + 1;
        let scene: &Scene = self.playback.settle(start);
        let held = self.held.iter().filter(|&(&actor, _)| scene.get(actor).is_some());
        let mut ticks = all[range].to_vec();
        let controls =
            held.map(|(&actor, values)| Controls { actor, values: values.clone() }).collect();
        ticks[0] = Tick { controls, ..all[start].in_full(scene) };
        // A part of a match did not end as the whole did.
        if ticks.len() < all.len() {
            ticks.iter_mut().for_each(|tick| tick.outcomes = Box::default());
        }
        players.retain(|player| {
            ticks.iter().flat_map(|tick| &tick.set).any(|change| change.id == player.entity)
        });
        Recording { name, header: Header { players, ..self.recording.header.clone() }, ticks }
    }
}
