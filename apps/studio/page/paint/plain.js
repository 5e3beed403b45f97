// Any game from above: its terrain, where the player went, and a mark for each entity.

/** @import {Scenery} from '../types.js' */
/** @import {Painter} from './painter.js' */
/** @import {Pen} from './shapes.js' */
import { between } from '../scene.js';
import { spaced } from '../words.js';
import { FONT, INK, backdrop, edge, label, oval, playerColor, scatter, slab, trace } from './shapes.js';

const MOST_KINDS = 12;
const KNOWN_COLORS = new Map([
  ['enemy', '#ff6b5e'],
  ['noise', '#c9a3ff'],
  ['health', '#6fe08a'],
  ['armor', '#7cc7ff'],
  ['weapon', '#ffd84d'],
  ['ammo', '#c4a77a'],
]);

/** @param {string} name */
export function colorOfName(name) {
  const digest = [...name].reduce((sum, letter, index) => sum + letter.charCodeAt(0) * (index + 1), 0);
  return KNOWN_COLORS.get(name) ?? `hsl(${Math.round(scatter(digest) * 360)} 60% 62%)`;
}

/** @param {number[][]} points @param {number} axis */
function span(points, axis) {
  return points.reduce(([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [Infinity, -Infinity]);
}

/** @param {Scenery} scenery @returns {Painter} */
export function plainPainter({ terrain, floor, floor_cell = 1, track = [], is_y_up: isYUp }) {
  const { grid = [], walls = [] } = typeof terrain === 'object' && terrain ? terrain : {};
  const cells = grid.flatMap((row, y) => [...row].flatMap((cell, x) => (cell === '.' ? [[x, y]] : [])));
  const known = [...track, ...walls.flat(), ...cells, ...(floor ?? [])];
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => span(known.length > 0 ? known : [[0, 0]], axis));
  const extent = Math.max(right - left, bottom - top, 1);
  const margin = Math.max(extent * 0.08, 1.5);
  const bounds = [left - margin, top - margin, right + margin, bottom + margin];
  const ground = backdrop(bounds, (pen) => {
    paintFloor(pen, floor ?? [], floor_cell);
    cells.forEach(([x, y]) => slab(pen, '#465166', [x - 0.48, y - 0.48, 0.96, 0.96]));
    for (const points of walls) {
      trace(pen, points);
      pen.closePath();
      pen.fillStyle = '#465166';
      pen.fill();
      edge(pen, '#66728a', extent / 300);
    }
    track.forEach(([x, y]) => oval(pen, 'rgb(140 180 255 / .22)', x, y, extent / 350));
  });
  return {
    bounds,
    closeScale: 0,
    grip: extent / 70,
    isYUp,
    paint(view, show) {
      ground(view);
      const { pen } = view;
      /** @type {Set<string>} */
      const kinds = new Set();
      for (const entity of show.scene.entities.values()) {
        const [x, y] = view.toScreen(between(entity.from, entity.pos, show.blend));
        const name = show.names.get(entity.id);
        const color = name ? playerColor(entity.id, show) : colorOfName(entity.kind);
        if (entity.id === show.focus) paintSight(pen, x, y, ((isYUp ? -1 : 1) * entity.facing * Math.PI) / 180);
        oval(pen, color, x, y, name || entity.kind === 'enemy' ? 8 : 4.5);
        edge(pen, name ? '#fff' : INK, 1.5);
        if (name) label(pen, name, x, y + 17);
        else kinds.add(entity.kind);
      }
      [...kinds]
        .sort()
        .slice(0, MOST_KINDS)
        .forEach((kind, row) => {
          const y = view.height - 18 * (row + 1);
          oval(pen, colorOfName(kind), 18, y, 4.5);
          Object.assign(pen, { font: `12px ${FONT}`, textAlign: 'left', textBaseline: 'middle' });
          pen.fillText(spaced(kind), 28, y);
        });
    },
  };
}

/** Higher ground is lighter. @param {Pen} pen @param {number[][]} floor @param {number} cell */
function paintFloor(pen, floor, cell) {
  const [low, high] = span(floor, 2);
  for (const [x, y, z] of [...floor].sort((one, other) => one[2] - other[2])) {
    const [left, top] = [x, y].map((axis) => Math.floor(axis / cell) * cell);
    slab(pen, `hsl(220 16% ${27 + (24 * (z - low)) / (high - low || 1)}%)`, [left, top, cell + 2, cell + 2]);
  }
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} angle */
function paintSight(pen, x, y, angle) {
  trace(pen, [[x, y]]);
  pen.arc(x, y, 55, angle - 0.7, angle + 0.7);
  pen.fillStyle = 'rgb(140 180 255 / .25)';
  pen.fill();
}
