use playalike_scene::{EntityId, Value};
use playalike_tree::Movement;

use crate::rig::Rig;

#[test]
fn a_transition_is_watched_only_while_its_context_is_active() {
    let mut rig = Rig::new(
        "[[context]]\nname = 'a'\ntransitions = [{ to = 'b', when = 'self.n == 1' }]
         [[context]]\nname = 'b'\ntransitions = [{ to = 'c', when = 'self.n == 2' }]
         [[context]]\nname = 'c'\ntransitions = [{ to = 'a', when = 'time_in_context >= 2' }]",
    );
    assert_eq!(rig.contexts(&[2, 1, 0, 2, 1, 0]), "a b b c c a");
}

#[test]
fn a_sentinel_interrupts_from_anywhere_and_hands_back_to_what_it_interrupted() {
    let mut rig = Rig::new(
        "[[context]]\nname = 'flee'\nsentinel = 'self.n >= 9'
         [[context]]\nname = 'fight'\nsentinel = 'self.n >= 5'
         [[context]]\nname = 'a'\ntransitions = [{ to = 'b', when = 'self.n == 1' }]
         [[context]]\nname = 'b'",
    );
    assert_eq!(rig.contexts(&[0, 5, 0, 1, 5, 9, 9, 5, 0]), "a fight a b fight flee flee fight b");
}

#[test]
fn a_resumed_context_looks_at_its_own_rules_at_once() {
    let mut rig = Rig::new(
        "[[context]]\nname = 'a'\ntransitions = [{ to = 'b', when = 'self.n == 1' }]
         [[context]]\nname = 'b'
         [[context]]\nname = 'fight'\nsentinel = 'self.n == 5'",
    );
    assert_eq!(rig.contexts(&[5, 1]), "fight b");
}

#[test]
fn a_held_context_yields_to_no_sibling_and_then_hands_back() {
    let file = "[[context]]\nname = 'a'
        [[context]]\nname = 'fight'\nsentinel = 'self.n == 9'
        [[context]]\nname = 'flinch'\nsentinel = 'self.n == 1'\nhold = 2";
    assert_eq!(Rig::new(file).contexts(&[1, 0, 0, 1, 9, 9]), "flinch flinch a flinch flinch fight");
    assert_eq!(Rig::new(file).contexts(&[1; 5]), "flinch flinch a flinch flinch");
    assert_eq!(
        Rig::new(&format!("{file}\ncooldown = 3")).contexts(&[1; 6]),
        "flinch flinch a a a flinch"
    );
    assert_eq!(Rig::new(&format!("{file}\nuntil = 'self.n == 2'")).contexts(&[1, 2]), "flinch a");
}

#[test]
fn a_sub_context_is_watched_only_within_its_parents_and_ends_with_them() {
    let mut rig = Rig::new(
        "[[context]]\nname = 'hunt'\ntransitions = [{ to = 'rest', when = 'self.n == 7' }]
         [[context]]\nname = 'rest'
         [[context]]\nname = 'fight'\nsentinel = 'self.n >= 10'
         [[context]]\nname = 'stuck'\nwithin = ['hunt', 'fight']\nsentinel = 'self.n & 1'\nhold = 5",
    );
    assert_eq!(rig.contexts(&[1, 0, 10, 11, 7, 1]), "stuck stuck fight stuck rest rest");
}

#[test]
fn transitions_lead_down_across_and_up_the_hierarchy() {
    let mut rig = Rig::new(
        "[[context]]\nname = 'a'\ntransitions = [{ to = 'a1', when = 'self.n == 1' }]
         [[context]]\nname = 'a1'\nwithin = 'a'\ntransitions = [{ to = 'a2', when = 'self.n == 2' }]
         [[context]]\nname = 'a2'\nwithin = 'a'
         transitions = [{ to = 'a', when = 'self.n == 3' }, { to = 'b', when = 'self.n == 4' }]
         [[context]]\nname = 'b'",
    );
    assert_eq!(rig.contexts(&[1, 2, 1, 3, 1, 2, 4]), "a1 a2 a2 a a1 a2 b");
}

#[test]
fn each_change_carries_its_reason() {
    let mut rig = Rig::new(
        "[[context]]\nname = 'a'
         [[context]]\nname = 'b'\nsentinel = { when = 'self.n == 1', reason = 'it is one' }\nhold = 1
         [[context]]\nname = 'c'\nsentinel = 'self.n == 2'",
    );
    let mut log = Vec::new();
    for (n, seconds) in [(0, 1.0), (1, 1.0), (1, 0.5), (0, 0.5), (2, 1.0), (0, 1.0)] {
        rig.tick(n, seconds);
        log.extend(
            rig.agent
                .changes()
                .map(|change| format!("{:?} > {}: {}", change.from, change.to, change.reason)),
        );
    }
    assert_eq!(
        log,
        [
            "None > a: the start",
            "Some('a') > b: it is one",
            "Some('b') > a: “b” has held for 1 s",
            "Some('a') > c: self.n == 2",
            "Some('c') > a: the sentinel of “c” no longer holds",
        ]
    );
}

#[test]
fn values_remember_and_time_and_may_be_declared_in_any_order() {
    let mut rig = Rig::new(
        "[values]
         a_rise = 'self.n - before'
         before = { previous = 'self.n' }
         total = '(so_far ? so_far : 0) + self.n'
         so_far = { previous = 'total' }
         since_three = { since = 'self.n == 3' }
         steady = { since_change = 'self.n' }
         [[context]]\nname = 'a'",
    );
    let values = |rig: &Rig| {
        ["a_rise", "total", "since_three", "steady"].map(|name| rig.value(name).number())
    };
    rig.contexts(&[1]);
    assert_eq!(values(&rig), [None, Some(1.0), None, Some(0.0)]);
    rig.contexts(&[3, 5, 5, 5]);
    assert_eq!(values(&rig), [Some(0.0), Some(19.0), Some(3.0), Some(2.0)]);
}

#[test]
fn timers_keep_to_the_games_clock_whatever_the_frame_rate() {
    for frame in [1.0 / 60.0, 0.3, 0.99, 2.5] {
        let mut rig = Rig::new("[values]\nage = { since_change = '0' }\n[[context]]\nname = 'a'");
        (0..=(100.0 / frame) as usize).for_each(|_| _ = rig.tick(0, frame));
        assert!(
            (rig.value("age").number().unwrap() - 99.5).abs() < 1.0,
            "{frame}: {}",
            rig.value("age")
        );
    }
}

#[test]
fn a_script_is_a_tree_that_reads_the_values_or_else_the_games_routine() {
    let mut rig = Rig::new(
        "[values]\nprize = 'nearest(coin)'
         [[context]]\nname = 'rest'\nscript = { routine = 'sit' }
         [[context]]\nname = 'collect'\nsentinel = 'self.n == 1'\nscript = 'go.xml'",
    );
    assert_eq!(rig.tick(0, 1.0).routine, Some("sit".into()));
    let intent = rig.tick(1, 1.0);
    assert!(
        matches!(intent.movement, Movement::Toward { entity: Some(EntityId(1)), .. })
            && intent.routine.is_none()
    );
    assert!(rig.agent.is_scripted() && rig.value("prize") == Value::Entity(EntityId(1)));
}
