// Flower Hunter in the studio.

/** @import {GamePage} from '/games.js' */
import { make } from '/dom.js';
import { toast } from '/notices.js';
import { ask } from '/socket.js';
import { counted } from '/words.js';
import { flowersPainter } from './painter.js';

const FULL_HEALTH = 100;

/** @type {GamePage} */
export default {
  task: 'Find the flower, in your own way.',
  help: ['', 'WASD', ' or arrows walk · ', 'Space', ' swing the sword · find the flower; cakes heal · '],
  targets: [],
  painter: ({ world }) => world && flowersPainter(world.walls),
  steer: (direction) => ask('input', { steer: direction }),
  act: () => ask('input', 'swing'),
  /** @param {{health: number, coins: number, kills: number, won: boolean}} display */
  display({ health, coins, kills, won }, isOwn) {
    // The next run starts at once, so the end is told where it stays in view.
    if (isOwn && (won || health === 0)) toast(won ? 'You found the flower.' : 'The ghosts got you.');
    return [
      make('h2', '', `Health ${health}`),
      make('div', 'entry', make('meter', { max: FULL_HEALTH, value: health })),
      make('p', 'entry', `${counted(coins, 'coin')} · ${counted(kills, 'ghost')} slain`),
    ];
  },
};
