//! The search behind Scan.

use playalike_scene::{EntityId, Point, Symbol, View};

#[derive(Debug, Default)]
pub struct Nearby {
    /// Each with a length that its route cannot be shorter than.
    unmeasured: Vec<(f32, EntityId, Point)>,
    /// A route's length above an id. Such words sort much sooner than pairs do.
    measured: Vec<u64>,
}

impl Nearby {
    /// At most so many entities whose route is no longer than `within`: the nearest first, and then by id.
    pub fn nearest(
        &mut self,
        view: &View<'_>,
        kinds: &[Symbol],
        within: f32,
        most: usize,
    ) -> impl Iterator<Item = EntityId> {
        for radius in view.radii(kinds, most, within) {
            self.gather(view, kinds, radius);
            self.measure(view, radius, most);
            if self.measured.len() >= most {
                break;
            }
        }
        self.measured.sort_unstable();
        self.measured.iter().take(most).map(|&word| EntityId(word as u32))
    }

    fn gather(&mut self, view: &View<'_>, kinds: &[Symbol], radius: f32) {
        self.unmeasured.clear();
        for &kind in kinds {
            view.around(kind, radius, |entity| {
                let least = view.navigator().least_path(view.pose, entity.pose.position);
                if least <= radius {
                    self.unmeasured.push((least, entity.id(), entity.pose.position));
                }
            });
        }
    }

    /// Routes can be dear. Beyond the likeliest, only those that might make the list get one.
    fn measure(&mut self, view: &View<'_>, radius: f32, most: usize) {
        if most < self.unmeasured.len() {
            self.unmeasured.select_nth_unstable_by(most, |left, right| left.0.total_cmp(&right.0));
        }
        self.measured.clear();
        let mut longest = 0.0f32;
        for (index, &(least, entity, position)) in self.unmeasured.iter().enumerate() {
            if index >= most && least > longest {
                continue;
            }
            let path = view.navigator().path(view.pose, position);
            longest = if index < most { longest.max(path) } else { longest };
            if path <= radius {
                self.measured.push(u64::from(path.to_bits()) << 32 | u64::from(entity.0));
            }
        }
    }
}
