// The scripts that games bring. Each is the default export of a game's `page/index.js`.

/** @import {Child} from './dom.js' */
/** @import {Painter} from './paint/painter.js' */
/** @import {Point, Scenery, Values} from './types.js' */
import { plainPainter } from './paint/plain.js';

/**
 * @typedef {object} GamePage
 * @property {string} task What a newcomer should do first.
 * @property {string[]} help Text and the names of keys, by turns.
 * @property {string[]} targets The kinds that a player can click.
 * @property {(scenery: Scenery) => Painter | undefined} painter Nothing, for a map that it cannot draw.
 * @property {(step: Point) => void} [step] A key to walk went down, or is still held.
 * @property {(direction: Point) => void} [steer] The keys to walk have changed.
 * @property {() => void} act The action key went down.
 * @property {(point: Point) => void} [goTo] The ground was clicked.
 * @property {Record<string, () => void>} [keys] Its other keys, by their codes.
 * @property {(display: any, isOwn: boolean) => Child[]} display What a player is told over the game.
 * @property {object} [state] Whatever else that depends on.
 * @property {(event: string, args?: Values) => void} [announce] The player had an event.
 * @property {{event: string, describe: (count: number) => string}} [tally] What to count of the agents.
 */

/** @param {string} name @returns {Promise<[string, GamePage]>} */
const load = async (name) => [name, (await import(`/games/${name}/index.js`)).default];

/** @type {string[]} */
const names = await (await fetch('/games')).json();
export const gamePages = new Map(await Promise.all(names.map(load)));

/** @param {string} game @param {Scenery} scenery */
export function painterFor(game, scenery) {
  return gamePages.get(game)?.painter(scenery) ?? plainPainter(game, scenery);
}
