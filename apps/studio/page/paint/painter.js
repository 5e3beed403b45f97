/** @import {Scenery} from '../types.js' */
/** @import {Scene} from '../scene.js' */
/** @import {View} from '../view.js' */
import { kitchenPainter } from './kitchen.js';
import { plainPainter } from './plain.js';
import { questPainter } from './quest.js';

/**
 * What there is to draw.
 * @typedef {object} Show
 * @property {Scene} scene
 * @property {number} blend How far entities are from their last place to this one, from 0 to 1.
 * @property {number | null} focus Whom the camera follows.
 * @property {number | null} you
 * @property {Map<number, string>} names Of those who are no agents.
 */
/**
 * @typedef {object} Painter
 * @property {number[]} bounds Left, top, right and bottom, in the game's units.
 * @property {number} closeScale Pixels in a unit while somebody is followed.
 * @property {number} grip How near a click must be, and how large a player is, in the game's units.
 * @property {boolean} [isYUp]
 * @property {(view: View, show: Show) => void} paint
 */

/** @param {string} game @param {Scenery} scenery @returns {Painter} */
export function painterFor(game, scenery) {
  const grid = typeof scenery.terrain === 'object' ? scenery.terrain?.grid : undefined;
  if (scenery.world) return questPainter(scenery.world);
  if (game === 'kitchen' && grid) return kitchenPainter(grid);
  return plainPainter(scenery, game === 'quake2');
}
