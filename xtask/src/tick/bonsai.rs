//! The workload in bonsai-bt.

use bonsai_bt::{ActionArgs, BT, Behavior, Event, Status, UpdateArgs};

use super::workload::{Crowd, Form, Leaf, Node, World, tree};

pub struct Bonsai(Vec<BT<Leaf, ()>>);

fn behavior(node: &Node, form: Form) -> Behavior<Leaf> {
    let all = |children: &[Node]| children.iter().map(|child| behavior(child, form)).collect();
    match node {
        Node::Fallback(children) => Behavior::Select(all(children)).memory(form == Form::Memory),
        Node::Sequence(children) => Behavior::Sequence(all(children)).memory(form == Form::Memory),
        Node::Invert(child) => Behavior::Invert(behavior(child, form).into()),
        Node::ForceSuccess(child) => Behavior::AlwaysSucceed(behavior(child, form).into()),
        Node::Leaf(leaf) => Behavior::Action(*leaf),
    }
}

impl Bonsai {
    pub fn new(form: Form, agents: u32) -> Self {
        let behavior = behavior(&tree(), form);
        Self((0..agents).map(|_| BT::new(behavior.clone(), ())).collect())
    }
}

impl Crowd for Bonsai {
    fn play(&mut self, ticks: u64) -> u64 {
        let (event, mut checksum) = (Event::from(UpdateArgs { dt: 0.1 }), 0);
        for tick in 0..ticks {
            for (agent, number) in self.0.iter_mut().zip(0..) {
                let world = World::at(tick, number);
                agent.tick(&event, &mut |leaf: ActionArgs<'_, Event, Leaf>, _| match leaf
                    .action
                    .visit(world, &mut checksum)
                {
                    Some(true) => (Status::Success, leaf.dt),
                    Some(false) => (Status::Failure, leaf.dt),
                    None => bonsai_bt::RUNNING,
                });
                if agent.is_finished() {
                    agent.reset_bt();
                }
            }
        }
        checksum
    }
}
