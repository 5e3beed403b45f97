// The quest game's figures. Each is painted once for a direction and a scale, and then only copied.

/** @import {Pen} from '/paint/shapes.js' */
/** @import {View} from '/view.js' */
import { INK, edge, oval, sheet, trace } from '/paint/shapes.js';

const DIRECTIONS = 16;
/** From a figure's middle to the side of its picture, in the game's units. */
const REACH = 1.9;

/**
 * Each looks along x.
 * @type {Record<string, (pen: Pen, color: string) => void>}
 */
const FIGURES = {
  player(pen, color) {
    trace(pen, [
      [0.3, 0.7],
      [1.6, 0.55],
    ]);
    edge(pen, INK, 0.34);
    edge(pen, '#eef2f7', 0.18);
    person(pen, color);
  },
  npc: (pen) => person(pen, '#f4f0e6'),
  mob(pen, color) {
    trace(pen, [
      [-0.8, 0],
      [-1.5, 0.2],
    ]);
    edge(pen, color, 0.3);
    for (const [x, y, across, down] of [
      [-0.15, 0, 0.95, 0.6],
      [0.55, -0.45, 0.2, 0.2],
      [0.55, 0.45, 0.2, 0.2],
      [0.85, 0, 0.58, 0.44],
    ]) {
      oval(pen, color, x, y, across, down);
      edge(pen, 'rgb(20 20 20 / .6)', 0.1);
    }
    [-0.2, 0.2].forEach((side) => oval(pen, '#fff', 1.02, side, 0.09));
  },
  corpse(pen, color) {
    pen.globalAlpha = 0.55;
    oval(pen, color, -0.15, 0, 0.95, 0.55);
    oval(pen, color, 0.8, 0.25, 0.45);
    pen.globalAlpha = 1;
    oval(pen, '#ffd84d', 0, 0, 0.36);
    edge(pen, '#8a6400', 0.12);
  },
  bones(pen) {
    for (const side of [-0.4, 0.4]) {
      trace(pen, [
        [-0.55, side],
        [0.55, -side],
      ]);
      edge(pen, 'rgb(255 252 240 / .75)', 0.2);
    }
  },
  plant(pen, color) {
    for (let leaf = 0; leaf < 5; leaf++) {
      pen.rotate((2 * Math.PI) / 5);
      oval(pen, color, 0.42, 0, 0.42, 0.24);
      edge(pen, 'rgb(20 30 50 / .55)', 0.08);
    }
    oval(pen, '#fff6c9', 0, 0, 0.2);
  },
  stubble: (pen) => oval(pen, 'rgb(60 45 20 / .3)', 0, 0, 0.3),
  needed(pen) {
    oval(pen, 'rgb(255 240 150 / .45)', 0, 0, 1.6);
    edge(pen, '#fff3a8', 0.14);
  },
};

/** @param {Pen} pen @param {string} color */
function person(pen, color) {
  oval(pen, color, 0, 0, 0.72, 1.05);
  edge(pen, INK, 0.14);
  oval(pen, '#f3cfa5', 0.14, 0, 0.48);
  edge(pen, INK, 0.1);
}

/** @type {Map<string, HTMLCanvasElement>} */
const pictures = new Map();
let picturesScale = 0;

/** @param {View} view @param {string} figure @param {string} color @param {number[]} place On the screen. @param {number} facing */
export function stamp({ pen, scale }, figure, color, [x, y], facing) {
  if (scale * devicePixelRatio !== picturesScale) pictures.clear();
  picturesScale = scale * devicePixelRatio;
  const direction = Math.round((facing / 360) * DIRECTIONS) & (DIRECTIONS - 1);
  const key = figure + color + direction;
  let picture = pictures.get(key);
  if (!picture) {
    const own = sheet(2 * REACH * picturesScale, 2 * REACH * picturesScale);
    own.setTransform(picturesScale, 0, 0, picturesScale, own.canvas.width / 2, own.canvas.width / 2);
    own.rotate((direction / DIRECTIONS) * 2 * Math.PI);
    if (Object.hasOwn(FIGURES, figure)) FIGURES[figure](own, color);
    pictures.set(key, (picture = own.canvas));
  }
  const side = picture.width / devicePixelRatio;
  pen.drawImage(picture, x - side / 2, y - side / 2, side, side);
}
