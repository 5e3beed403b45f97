//! The search behind Scan. It puts off the routes, which a Filter may make needless.

use playalike_scene::{EntityId, Point, Symbol, View};

#[derive(Debug, Default)]
pub struct Nearby {
    /// Each with its route's length or, until that is measured, one that it cannot be shorter than.
    pub places: Vec<(f32, EntityId, Point)>,
    /// The longest route that counts, while the places are not measured.
    pub unmeasured_within: Option<f32>,
    /// How many entities the list has room for.
    pub most: usize,
    /// A route's length above an id. Such words sort much sooner than pairs do.
    measured: Vec<u64>,
}

impl Nearby {
    /// Starts a search for at most so many entities whose route is no longer than `within`.
    pub fn search(&mut self, view: &View<'_>, kinds: &[Symbol], within: f32, most: usize) {
        self.most = most;
        for radius in view.radii(kinds, most, within) {
            self.gather(view, kinds, radius);
            if radius == within {
                break;
            }
            self.measure(view);
            if self.measured.len() >= most {
                break;
            }
        }
    }

    /// What the search finds, with the routes' lengths: the nearest first, and then by id.
    pub fn found(&mut self, view: &View<'_>) -> impl ExactSizeIterator<Item = (EntityId, f32)> {
        self.measure(view);
        self.measured.sort_unstable();
        let unpacked = |&word: &u64| (EntityId(word as u32), f32::from_bits((word >> 32) as u32));
        self.measured.iter().take(self.most).map(unpacked)
    }

    fn gather(&mut self, view: &View<'_>, kinds: &[Symbol], radius: f32) {
        let (places, navigator) = (&mut self.places, view.navigator());
        places.clear();
        for &kind in kinds {
            view.around(kind, radius, |id, position| {
                let least = navigator.least_path(view.pose, position);
                // A branch here would go either way as often.
                places.push((least, id, position));
                places.truncate(places.len() - 1 + usize::from(least <= radius));
            });
        }
        self.unmeasured_within = Some(radius);
    }

    /// Routes can be dear. Beyond the likeliest, only those that might make the list get one.
    fn measure(&mut self, view: &View<'_>) {
        let Some(radius) = self.unmeasured_within.take() else { return };
        let (places, most, navigator) = (&mut self.places, self.most, view.navigator());
        let is_crowded = most < places.len();
        if is_crowded {
            places.select_nth_unstable_by(most, |left, right| left.0.total_cmp(&right.0));
            navigator.measure_all(view.pose, radius, &mut places[..most]);
            let longest = places[..most].iter().fold(0.0, |longest, it| it.0.max(longest));
            let mut index = 0..;
            places.retain(|it| index.next() < Some(most) || it.0 <= longest);
        }
        navigator.measure_all(view.pose, radius, &mut places[if is_crowded { most } else { 0 }..]);
        let packed =
            |&(path, id, _): &(f32, EntityId, _)| u64::from(path.to_bits()) << 32 | u64::from(id.0);
        self.measured.clear();
        self.measured.extend(places.iter().filter(|it| it.0 <= radius).map(packed));
    }
}
