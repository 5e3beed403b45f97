// What a player is told over the game: their quests, or the kitchen's score.

/** @import {Display, Quest} from './types.js' */
import { find, make, refresh } from './dom.js';
import { clock } from './words.js';

let isLogOpen = true;

/** Gives whether the quest log is open now. */
export function toggleLog() {
  return (isLogOpen = !isLogOpen);
}

/** @param {Quest} quest */
function describe({ title, giver, task, done, count }) {
  const next =
    done === count
      ? `Done. Go back to the ${giver}.`
      : `${task.kill ? `Kill: ${task.kill}` : `Collect: ${task.collect}`}, ${done} of ${count}`;
  return make('div', 'quest', make('strong', '', title), make('p', '', next), make('meter', { max: count, value: done }));
}

/** @param {Display | null} display @param {boolean} isOwn */
export function showDisplay(display, isOwn) {
  const element = find('display', HTMLElement);
  element.hidden = !display;
  refresh(element, [display, isOwn, isLogOpen], () => {
    const { quests, turned_in = 0, score, seconds_left = 0 } = display ?? {};
    if (!quests) return [make('h2', '', `${clock(seconds_left)} left`), make('p', 'figure', `${score} points`)];
    const title = make('h2', '', `${isOwn ? 'Your quests' : 'Its quests'} · ${turned_in} done`);
    if (!isLogOpen) return [title];
    return [
      title,
      ...quests.map(describe),
      quests.length === 0 && make('p', 'quest', isOwn ? 'Talk to someone with a ! over their head.' : 'None just now.'),
    ];
  });
}
