//! One player's quests. Each NPC gives theirs one at a time, in order, and then from the start again.

use playalike_scene::Symbol;
use serde::Serialize;

use crate::Map;
use crate::map::{Quest, Tags, Task};

/// A quest that is held.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Entry {
    pub title: Symbol,
    pub giver: Symbol,
    task: Task,
    pub done: u32,
    pub count: u32,
    #[serde(skip)]
    sources: Tags,
}

impl Entry {
    fn is_finished(&self) -> bool {
        self.done == self.count
    }
}

/// What a talk with an NPC came to.
pub enum Talk {
    Accepted(Entry),
    TurnedIn(Entry),
    Idle,
}

#[derive(Clone, Debug)]
pub struct QuestLog {
    /// For each NPC: how many of their quests were turned in, and the one that is held.
    standings: Vec<(usize, Option<Entry>)>,
}

impl QuestLog {
    pub fn new(map: &Map) -> Self {
        Self { standings: vec![(0, None); map.npcs.len()] }
    }

    pub fn held(&self) -> impl Iterator<Item = &Entry> {
        self.standings.iter().filter_map(|(_, held)| held.as_ref())
    }

    pub fn turned_in(&self) -> usize {
        self.standings.iter().map(|(count, _)| count).sum()
    }

    pub fn talk(&mut self, map: &Map, npc: usize) -> Talk {
        let ((turned_in, held), npc) = (&mut self.standings[npc], &map.npcs[npc]);
        if let Some(entry) = held.take_if(|entry| entry.is_finished()) {
            *turned_in += 1;
            return Talk::TurnedIn(entry);
        }
        match npc.quests.iter().cycle().nth(*turned_in % npc.quests.len().max(1)) {
            Some(&Quest { title, task, count, sources }) if held.is_none() => {
                Talk::Accepted(*held.insert(Entry {
                    title,
                    giver: npc.sort.name,
                    task,
                    done: 0,
                    count,
                    sources,
                }))
            }
            _ => Talk::Idle,
        }
    }

    /// Counts one kill or one item, and gives the quests that it advanced.
    pub fn advance(&mut self, task: Task) -> impl Iterator<Item = Entry> {
        let held = self.standings.iter_mut().filter_map(|(_, held)| held.as_mut());
        held.filter(move |entry| entry.task == task && !entry.is_finished()).map(|entry| {
            entry.done += 1;
            *entry
        })
    }

    /// The sorts that would advance a quest with such a task.
    pub fn needs(&self, counts: fn(Task) -> bool) -> Tags {
        let open = self.held().filter(|entry| !entry.is_finished() && counts(entry.task));
        open.fold(0, |all, entry| all | entry.sources)
    }

    /// The NPCs of this area who have a quest to give, and those anywhere who would take one back.
    pub fn business(&self, map: &Map, area: usize) -> (Tags, Tags) {
        let (mut offers, mut hand_ins) = (0, 0);
        for (npc, (_, held)) in map.npcs.iter().zip(&self.standings) {
            match held {
                None if npc.area == area && !npc.quests.is_empty() => offers |= npc.sort.tag,
                Some(entry) if entry.is_finished() => hand_ins |= npc.sort.tag,
                _ => {}
            }
        }
        (offers, hand_ins)
    }

    /// The share of all that the held quests ask for that is done.
    pub fn progress(&self) -> f64 {
        let (done, count) = self
            .held()
            .fold((0, 0), |(done, count), entry| (done + entry.done, count + entry.count));
        f64::from(done) / f64::from(count.max(1))
    }
}
