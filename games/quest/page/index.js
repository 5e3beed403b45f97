// The quest game in the studio.

/** @import {GamePage} from '/games.js' */
/** @import {Quest} from './types.js' */
import { make } from '/dom.js';
import { toast } from '/notices.js';
import { ask } from '/socket.js';
import { counted } from '/words.js';
import { questPainter } from './painter.js';

const state = { isLogOpen: true };

/** @param {Quest} quest */
function describe({ title, giver, task, done, count }) {
  const next =
    done === count
      ? `Done. Go back to the ${giver}.`
      : `${task.kill ? `Kill: ${task.kill}` : `Collect: ${task.collect}`}, ${done} of ${count}`;
  return make('div', 'entry', make('strong', '', title), make('p', '', next), make('meter', { max: count, value: done }));
}

/** @type {GamePage} */
export default {
  task: 'Play a quest or two, in your own way.',
  help: ['', 'WASD', ' walk · click or ', 'Space', ' talk, attack, loot, gather · ', 'Q', ' quests · '],
  targets: ['npc', 'mob', 'corpse', 'plant'],
  state,
  painter: ({ world }) => world && questPainter(world),
  steer: (direction) => ask('input', { steer: direction }),
  act: () => ask('input', 'use'),
  goTo: (point) => ask('input', { go_to: point }),
  keys: { KeyQ: () => ask('input', { log: (state.isLogOpen = !state.isLogOpen) }) },
  /** @param {{quests: Quest[], turned_in: number}} display */
  display({ quests, turned_in }, isOwn) {
    const title = make('h2', '', `${isOwn ? 'Your quests' : 'Its quests'} · ${turned_in} done`);
    const none = make('p', 'entry', isOwn ? 'Talk to someone with a ! over their head.' : 'None just now.');
    return state.isLogOpen ? [title, ...quests.map(describe), quests.length === 0 && none] : [title];
  },
  announce(name, args) {
    if (name === 'quest_turned_in') toast(`You finished “${args?.quest}”.`);
    if (name === 'defeated') toast('You were defeated, and are back at the start.');
  },
  tally: { event: 'quest_turned_in', describe: (count) => `Agents have finished ${counted(count, 'quest')}` },
};
