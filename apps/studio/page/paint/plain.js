// Any game from above: its terrain, where the player went, and a mark for each entity.

/** @import {Scenery} from '../types.js' */
/** @import {View} from '../view.js' */
/** @import {Mark} from './marks.js' */
/** @import {Painter, Show} from './painter.js' */
/** @import {Pen} from './shapes.js' */
import { between } from '../scene.js';
import { entityName } from '../words.js';
import { markMaker, paintMark, stateOf } from './marks.js';
import { paintDoors, paintMesh } from './mesh.js';
import { FONT, backdrop, edge, label, oval, playerColor, slab, trace } from './shapes.js';

const MOST_IN_LEGEND = 14;
/** With more in view, their names would cover one another. */
const MOST_NAMED = 40;

/** @type {Map<string, ReturnType<typeof markMaker>>} By game, so that a thing looks the same live and in each replay. */
const markMakers = new Map();

/** @param {number[][]} points @param {number} axis */
function span(points, axis) {
  return points.reduce(([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [Infinity, -Infinity]);
}

/** @param {number[]} box */
function extentOf([left, top, right, bottom]) {
  return Math.max(right - left, bottom - top, 1);
}

/** @param {number[]} box */
function withMargin(box) {
  const margin = Math.max(extentOf(box) * 0.08, 1.5);
  return box.map((side, index) => (index < 2 ? side - margin : side + margin));
}

/** @param {string} game @param {Scenery} scenery @returns {Painter} */
export function plainPainter(game, { terrain, floor, floor_cell = 1, track = [], is_y_up: isYUp }) {
  const { grid = [], walls = [], mesh } = typeof terrain === 'object' && terrain ? terrain : {};
  const cells = grid.flatMap((row, y) => [...row].flatMap((cell, x) => (cell === '.' ? [[x, y]] : [])));
  const known = [...track, ...walls.flat(), ...cells, ...(mesh?.vertices ?? []), ...(floor ?? [])];
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => span(known.length > 0 ? known : [[0, 0]], axis));
  const [extent, bounds] = [extentOf([left, top, right, bottom]), withMargin([left, top, right, bottom])];
  const ground = backdrop(bounds, (pen) => {
    paintFloor(pen, floor ?? [], floor_cell);
    if (mesh) paintMesh(pen, mesh, extent);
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
  const markOf = markMakers.get(game) ?? markMaker();
  markMakers.set(game, markOf);
  /** @type {number[] | undefined} All that is known to be there: left, top, right and bottom. */
  let box = known.length > 0 ? [left, top, right, bottom] : undefined;
  return {
    bounds,
    closeScale: 0,
    grip: extent / 70,
    isYUp,
    include({ entities }) {
      for (const { pos } of entities.values()) {
        const [x, y] = pos;
        box = box ? [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y)] : [x, y, x, y];
      }
      if (box) [this.bounds, this.grip] = [withMargin(box), extentOf(box) / 70];
    },
    paint(view, show) {
      ground(view);
      paintDoors(view, mesh?.doors ?? [], show.scene.entities);
      paintEntities(view, show, markOf);
    },
  };
}

/** @param {View} view @param {Show} show @param {ReturnType<typeof markMaker>} markOf */
function paintEntities(view, show, markOf) {
  const { pen } = view;
  const inView = [...show.scene.entities.values()]
    .map((entity) => ({ entity, place: view.toScreen(between(entity.from, entity.pos, show.blend)) }))
    .filter(({ place: [x, y] }) => x > -50 && y > -50 && x < view.width + 50 && y < view.height + 50);
  /** @param {number} id */
  const isPlayer = (id) => id === show.you || show.names.has(id) || (show.agents?.includes(id) ?? false);
  const things = inView.filter(({ entity }) => !isPlayer(entity.id));
  const isSparse = things.length <= MOST_NAMED;
  const focus = inView.find(({ entity }) => entity.id === show.focus);
  if (focus) paintSight(pen, ...focus.place, ((view.painter?.isYUp ? -1 : 1) * focus.entity.facing * Math.PI) / 180);
  for (const { entity, place } of things) {
    paintMark(pen, markOf(entity), ...place, isSparse || entity.kind === 'enemy' ? 7 : 4.5);
    if (!isSparse) continue;
    label(pen, entityName(show.scene, entity.id), place[0], place[1] + 17, 11, '#c3cbd9');
    label(pen, stateOf(entity), place[0], place[1] + 29, 11, markOf(entity).color);
  }
  for (const { entity, place } of inView.filter(({ entity }) => isPlayer(entity.id))) {
    oval(pen, playerColor(entity.id, show), ...place, 9);
    edge(pen, '#fff', 1.5);
    label(pen, show.names.get(entity.id) ?? '', place[0], place[1] - 19);
  }
  paintLegend(view, [...new Set(things.map(({ entity }) => markOf(entity)))]);
}

/** @param {View} view @param {Mark[]} marks */
function paintLegend({ pen, height }, marks) {
  const shown = marks.sort((one, other) => one.caption.localeCompare(other.caption)).slice(0, MOST_IN_LEGEND);
  shown.forEach((mark, row) => {
    const y = height - 18 * (shown.length - row);
    paintMark(pen, mark, 18, y, 5);
    Object.assign(pen, { font: `12px ${FONT}`, textAlign: 'left', textBaseline: 'middle' });
    pen.fillText(mark.caption, 30, y);
  });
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
