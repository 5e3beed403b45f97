/** @import {Entity} from '/scene.js' */
/** @import {Painter} from '/paint/painter.js' */
/** @import {Pen} from '/paint/shapes.js' */
import { amount, between } from '/scene.js';
import { INK, edge, label, oval, playerColor, ring, slab, trace } from '/paint/shapes.js';

const COOKING_SECONDS = 3;

/** @param {Pen} pen @param {unknown} item @param {number} x @param {number} y @param {number} [size] */
function paintItem(pen, item, x, y, size = 1) {
  if (item === 'onion') {
    oval(pen, '#e6b54e', x, y, 0.15 * size);
    edge(pen, '#9a6f1c', 0.02);
    oval(pen, '#6fa04a', x, y, 0.035 * size);
  } else if (item === 'dish' || item === 'soup') {
    oval(pen, '#fff', x, y, 0.21 * size);
    edge(pen, '#9aa3b1', 0.02);
    oval(pen, item === 'soup' ? '#d9822b' : '#e9edf3', x, y, 0.14 * size);
  }
}

/** @param {Pen} pen @param {Entity} pot */
function paintPot(pen, pot) {
  const onions = amount(pot, 'onions');
  slab(pen, '#454c59', [-0.42, -0.42, 0.84, 0.84], 0.08);
  oval(pen, onions === 3 ? '#d9822b' : '#232833', 0, 0, 0.3);
  edge(pen, '#aeb6c3', 0.06);
  for (let onion = 0; onion < onions; onion++)
    paintItem(pen, 'onion', 0.13 * Math.cos(onion * 2.1), 0.13 * Math.sin(onion * 2.1), 0.65);
  if (onions < 3) return;
  pen.beginPath();
  pen.arc(0, 0, 0.38, -Math.PI / 2, 2 * Math.PI * (0.75 - amount(pot, 'time_left') / COOKING_SECONDS));
  edge(pen, pot.attrs.get('ready') ? '#5fe07e' : '#ffd84d', 0.07);
}

/** @type {Map<string, (pen: Pen, station: Entity) => void>} */
const STATIONS = new Map([
  ['counter', (pen, station) => paintItem(pen, station.attrs.get('item'), 0, 0)],
  ['pot', paintPot],
  [
    'onion_crate',
    (pen) => {
      slab(pen, '#7a5230', [-0.38, -0.38, 0.76, 0.76], 0.06);
      [
        [-0.15, -0.15],
        [0.16, -0.13],
        [-0.13, 0.16],
        [0.15, 0.15],
      ].forEach(([x, y]) => paintItem(pen, 'onion', x, y));
    },
  ],
  ['dish_stack', (pen) => [0.08, 0, -0.08].forEach((y) => paintItem(pen, 'dish', 0, y, 1.4))],
  [
    'hatch',
    (pen) => {
      slab(pen, '#2f8f62', [-0.42, -0.42, 0.84, 0.84], 0.08);
      for (const y of [-0.14, 0.1]) {
        trace(pen, [
          [-0.2, y],
          [0, y + 0.15],
          [0.2, y],
        ]);
        edge(pen, '#d8f5e5', 0.07);
      }
    },
  ],
]);

/** @param {Pen} pen @param {Entity} cook @param {string} color */
function paintCook(pen, cook, color) {
  pen.rotate((cook.facing * Math.PI) / 180);
  [-0.19, 0.19].forEach((side) => oval(pen, '#f3cfa5', 0.24, side, 0.07));
  oval(pen, color, -0.03, 0, 0.24, 0.33);
  edge(pen, INK, 0.025);
  oval(pen, '#fff', -0.03, 0, 0.17);
  ring(pen, '#c3c9d3', [-0.03, 0], 0.17, 0.02);
  paintItem(pen, cook.attrs.get('held'), 0.34, 0, 0.9);
}

/** @param {string[]} grid @returns {Painter} */
export function kitchenPainter(grid) {
  return {
    bounds: [-1.5, -1.3, grid[0].length + 0.5, grid.length + 0.3],
    closeScale: 0,
    grip: 0.7,
    paint(view, show) {
      const { pen, scale } = view;
      /** Paints in the game's units, around a point. @param {number[]} point @param {() => void} paint */
      const at = (point, paint) => {
        pen.save();
        pen.translate(...view.toScreen(point));
        pen.scale(scale, scale);
        paint();
        pen.restore();
      };
      grid.forEach((row, y) =>
        [...row].forEach((cell, x) =>
          at([x, y], () => {
            slab(pen, cell === '.' ? ((x + y) % 2 ? '#ece4d4' : '#e2d8c4') : '#8f6b47', [-0.505, -0.505, 1.01, 1.01]);
            if (cell !== '.') slab(pen, '#c39a68', [-0.48, -0.48, 0.96, 0.96], 0.05);
          }),
        ),
      );
      const entities = [...show.scene.entities.values()];
      entities.forEach((entity) => at(entity.pos, () => STATIONS.get(entity.kind)?.(pen, entity)));
      for (const cook of entities.filter(({ kind }) => kind === 'cook')) {
        const place = between(cook.from, cook.pos, show.blend);
        at(place, () => paintCook(pen, cook, playerColor(cook.id, show)));
        const [name, [x, y]] = [show.names.get(cook.id), view.toScreen(place)];
        if (name) label(pen, name, x, y + 0.42 * scale, 13);
      }
    },
  };
}
