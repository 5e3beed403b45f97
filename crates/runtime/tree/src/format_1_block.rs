//! Reads an agent's block as the first release laid it out. That kept every list, had wider
//! decisions, and remembered each modifier's last 32 answers whole.

use playalike_scene::{EntityId, Seconds, Symbol};

use crate::block::Stored;
use crate::choice::{Given, Habits, level_bits, tag};
use crate::modifiers::{Answer, Decision};
use crate::{Order, StateCodec, Tree};

const ACTIONS_KEPT: usize = 64;
const ANSWERS_KEPT: usize = 32;

/// The target of the action before it; the gist of its situation, and its value.
type OldAnswer = (u32, (u64, u32));

impl Tree {
    /// Fills a new agent's block, which starts with this tree's memory.
    pub(crate) fn read_format_1(&self, block: &mut [u8], codec: &mut StateCodec<'_>) {
        let mut start = 0;
        for list in self.variables.iter().filter(|variable| variable.is_transient) {
            let end = list.offset + list.bytes();
            codec.bytes(&mut block[std::mem::replace(&mut start, end)..end]);
            (0..list.capacity.unwrap_or(0)).for_each(|_| _ = codec.read::<u32>());
        }
        codec.bytes(&mut block[start..self.fresh.len()]);
        let (memory, rest) = block.split_at_mut(self.memory_bytes());
        for bytes in memory[self.fresh.len()..].chunks_exact_mut(Decision::BYTES) {
            decision(codec).store(bytes, 0);
        }
        // Only an agent that has learned has more than its memory.
        let (habits, tail) = rest.split_at_mut(Habits::bytes(self).min(rest.len()));
        if !habits.is_empty() {
            self.read_habits(&mut Habits(habits), codec);
        }
        codec.bytes(tail);
    }

    fn read_habits(&self, habits: &mut Habits<'_>, codec: &mut StateCodec<'_>) {
        let entity = |id| Some(EntityId(id)).filter(|_| id != u32::MAX);
        habits.begin_tick(codec.read::<u8>() == 0);
        let actions: Vec<(u32, u32)> = ring(codec, ACTIONS_KEPT);
        for &(verb, target) in &actions {
            habits.end_step(Symbol::from_bits(verb).map(|verb| Order::new(verb, entity(target))));
        }
        let (mut earlier, mut pending) = (Vec::new(), Vec::new());
        for (id, site) in self.sites() {
            let given = |(before, (gist, value)): OldAnswer| Given {
                site: id.index() as u16 + 1,
                after: tag(entity(before)) as u8,
                gist: gist as u8,
                value: match site.form.is_choice() {
                    true => tag(entity(value)),
                    false => level_bits(f32::from_bits(value)),
                },
            };
            let (is_given, answer): (u8, _) = codec.read();
            let before = actions.last().map_or(u32::MAX, |&(_, target)| target);
            pending.extend((is_given == 1).then(|| given((before, answer))));
            earlier.push(Vec::from_iter(ring(codec, ANSWERS_KEPT).into_iter().map(given)));
        }
        // The order among modifiers is not known, so each keeps its newest answers.
        for age in (0..ANSWERS_KEPT).rev() {
            earlier
                .iter()
                .filter_map(|own| own.iter().nth_back(age))
                .for_each(|&it| habits.note(it));
            habits.count_answers();
        }
        pending.into_iter().for_each(|it| habits.note(it));
    }
}

fn decision(codec: &mut StateCodec<'_>) -> Decision {
    let ((step, situation), (made_at, (kind, payload))): ((u32, u32), (f64, (u8, f64))) =
        codec.read();
    Decision {
        step: if step == 0 { 0 } else { Decision::mark(step) },
        situation: situation as u16,
        made_at: Decision::microseconds(Seconds(made_at)),
        answer: match kind {
            1 => Answer::Intervene,
            2 => Answer::Choose(EntityId(payload as u32)),
            3 => Answer::After(Seconds(payload)),
            _ => Answer::AsWritten,
        },
    }
}

/// The entries of a ring that follows its count, the oldest first.
fn ring<T: Stored + Default>(codec: &mut StateCodec<'_>, capacity: usize) -> Vec<T> {
    let count = codec.read::<u32>() as usize;
    let slots = Vec::from_iter((0..capacity).map(|_| codec.read::<T>()));
    (count.saturating_sub(capacity)..count).map(|index| slots[index % capacity]).collect()
}
