// The kitchen in the studio.

/** @import {GamePage} from '/games.js' */
import { make } from '/dom.js';
import { ask } from '/socket.js';
import { clock } from '/words.js';
import { kitchenPainter } from './painter.js';

/** @param {number[]} step */
const letterOf = ([x, y]) => (x < 0 ? 'W' : x > 0 ? 'E' : y < 0 ? 'N' : 'S');

/** @type {GamePage} */
export default {
  task: 'Cook a few soups, in your own way.',
  help: ['', 'WASD', ' walk · click or ', 'Space', ' use · 3 onions in a pot, plate the soup, serve it · '],
  targets: ['counter', 'onion_crate', 'dish_stack', 'pot', 'hatch'],
  painter: ({ terrain }) => (typeof terrain === 'object' && terrain?.grid ? kitchenPainter(terrain.grid) : undefined),
  step: (step) => ask('input', { press: letterOf(step) }),
  act: () => ask('input', { press: 'I' }),
  /** @param {{score: number, seconds_left: number}} display */
  display: ({ score, seconds_left }) => [make('h2', '', `${clock(seconds_left)} left`), make('p', 'figure', `${score} points`)],
};
