use playalike_scene::{EntityId, Symbol};

use crate::{Intent, Order, Ticked};

/// What works the keys for a tree, during one tick.
pub trait Controller {
    /// Whether this action comes of moving and pressing keys, and so needs no key of its own.
    fn is_on_contact(&self, verb: Symbol) -> bool;

    /// Hears whether the last order was carried out, and tells whether the tree should give up its choice.
    fn begin(&mut self, has_acted: bool) -> bool;

    /// Whether a leaf that is ready to act on `target` must wait. Its odds of acting are divided by `slowness`.
    fn holds_back(&mut self, target: EntityId, slowness: f64) -> bool;

    /// Hears what the tree asks for, to turn that into keys. `order` is new or still under way.
    fn follow(&mut self, ticked: &Ticked, order: Option<Order>, intent: &Intent);
}
