// How an entity of any game looks: a shape for its kind, and a color for its state.

/** @import {Entity} from '../scene.js' */
/** @import {Pen} from './shapes.js' */
import { spaced } from '../words.js';
import { INK, edge, oval, trace } from './shapes.js';

/** Far apart for most eyes, and none like the blue, teal and amber of players. */
const COLORS = ['#6fe08a', '#ff6b5e', '#c9a3ff', '#f2f4f8', '#b5835a', '#ff9bd2', '#9be3ff', '#d4f04c', '#8794ab', '#a83f8f'];
/** Each a regular polygon's corners and its turn in degrees, or else a circle. */
const SHAPES = [[], [4, 45], [3, -90], [4, 0], [5, -90], [3, 90], [6, 0]];
const USUAL_COLORS = new Map([
  ['enemy', '#ff6b5e'],
  ['noise', '#c9a3ff'],
  ['health', '#6fe08a'],
  ['armor', '#7cc7ff'],
  ['weapon', '#ffd84d'],
  ['ammo', '#c4a77a'],
]);
const MOST_STATE_WORDS = 2;

/** @typedef {{caption: string, shape: number[], color: string}} Mark */

/** Its words, and the flags that are set. @param {Entity} entity */
export function stateOf({ attrs }) {
  const words = [...attrs].flatMap(([name, value]) => (value === true ? name : typeof value === 'string' && value ? value : []));
  return spaced(words.slice(0, MOST_STATE_WORDS).join(', '));
}

/** Shapes and colors are handed out in turn, so that the first few are never alike. @returns {(entity: Entity) => Mark} */
export function markMaker() {
  /** @type {Map<string, number[]>} */
  const shapes = new Map();
  /** @type {Map<string, Mark>} */
  const marks = new Map();
  return (entity) => {
    const { kind } = entity;
    const state = USUAL_COLORS.has(kind) ? '' : stateOf(entity);
    const caption = spaced(kind) + (state && `: ${state}`);
    const shape = shapes.get(kind) ?? SHAPES[shapes.size % SHAPES.length];
    const mark = marks.get(caption) ?? { caption, shape, color: USUAL_COLORS.get(kind) ?? COLORS[marks.size % COLORS.length] };
    shapes.set(kind, shape);
    marks.set(caption, mark);
    return mark;
  };
}

/** @param {Pen} pen @param {Mark} mark @param {number} x @param {number} y @param {number} radius */
export function paintMark(pen, { shape: [corners, turn], color }, x, y, radius) {
  if (corners) {
    const angles = Array.from({ length: corners }, (_, index) => ((turn + (360 * index) / corners) * Math.PI) / 180);
    trace(
      pen,
      angles.map((angle) => [x + 1.25 * radius * Math.cos(angle), y + 1.25 * radius * Math.sin(angle)]),
    );
    pen.closePath();
    pen.fillStyle = color;
    pen.fill();
  } else oval(pen, color, x, y, radius);
  edge(pen, INK, 1.5);
}
