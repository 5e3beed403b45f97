use serde::Serialize;
use serde_json::{Map, json};

/// The habits that a game counts in its players.
#[derive(Clone, Debug)]
pub struct Habits {
    /// What their play divides into, and how many of those there were.
    pub episodes: (&'static str, usize),
    /// The same habits in every match, each with its key and its description.
    pub counts: Vec<(&'static str, &'static str, HabitCount)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct HabitCount {
    pub times: usize,
    #[serde(rename = "occasions")]
    pub chances: usize,
}

impl HabitCount {
    pub fn rate(self) -> f64 {
        self.times as f64 / self.chances.max(1) as f64
    }
}

impl Serialize for Habits {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let counts =
            Map::from_iter(self.counted().map(|(key, _, count)| (key.into(), json!(count))));
        json!({ format!("{}s", self.episodes.0): self.episodes.1, "habits": counts })
            .serialize(serializer)
    }
}

impl Habits {
    pub fn joined(mut self, other: Self) -> Self {
        self.episodes.1 += other.episodes.1;
        for ((.., count), (.., more)) in self.counts.iter_mut().zip(other.counts) {
            (count.times, count.chances) = (count.times + more.times, count.chances + more.chances);
        }
        self
    }

    /// Those that had a chance to show.
    pub fn counted(&self) -> impl Iterator<Item = (&'static str, &'static str, HabitCount)> {
        self.counts.iter().copied().filter(|(.., count)| count.chances > 0)
    }
}
