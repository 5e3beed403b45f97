// The quest game's land, in the game's units.

/** @import {Point} from '/types.js' */
/** @import {World} from './types.js' */
/** @import {Pen} from '/paint/shapes.js' */
import { edge, oval, scatter, sheet, slab, trace } from '/paint/shapes.js';

const GROUNDS = { grass: [150, 190, 120], sand: [226, 200, 150] };
/** Over about this many units, one area's ground fades into the next's. */
const FADE = 6;
const MOST_DETAILS = 2500;

/** @param {Pen} pen @param {World} world */
export function paintGround(pen, world) {
  const [width, height] = world.size;
  pen.drawImage(soil(world), 0, 0, width, height);
  for (let tuft = 0; tuft < Math.min(MOST_DETAILS, (width * height) / 9); tuft++) {
    const shade = tuft % 2 ? 'rgb(255 255 255 / .14)' : 'rgb(40 60 20 / .09)';
    oval(pen, shade, scatter(tuft + 0.1) * width, scatter(tuft + 0.6) * height, 0.2 + 0.35 * scatter(tuft), 0.15);
  }
  for (const { at, radius } of world.spreads.filter(({ sort }) => sort.strength)) {
    oval(pen, 'rgb(70 50 20 / .07)', at[0], at[1], radius + 1);
  }
  world.areas.forEach(({ start }) => oval(pen, 'rgb(255 245 220 / .35)', start[0], start[1], 8));
  for (const { look, points } of world.obstacles) {
    pen.save();
    pen.translate(0.4, 0.6);
    trace(pen, points);
    pen.fillStyle = look === 'water' ? 'transparent' : 'rgb(20 25 20 / .25)';
    pen.fill();
    pen.restore();
    pen.save();
    LOOKS[look](pen, points);
    pen.restore();
  }
}

/** A small picture of the areas' colors, to be stretched over the world. @param {World} world */
function soil({ size, areas }) {
  const cells = 64;
  const pen = sheet(cells, cells);
  for (let cell = 0; cell < cells * cells; cell++) {
    const [column, row] = [cell % cells, Math.floor(cell / cells)];
    const away = areas.map(({ start }) => Math.hypot(start[0] - (column / cells) * size[0], start[1] - (row / cells) * size[1]));
    const weights = away.map((distance) => Math.exp((Math.min(...away) - distance) / FADE));
    const total = weights.reduce((sum, weight) => sum + weight);
    const mixed = [0, 1, 2].map(
      (part) => areas.reduce((sum, area, index) => sum + GROUNDS[area.ground][part] * weights[index], 0) / total,
    );
    slab(pen, `rgb(${mixed.join(' ')})`, [column, row, 1, 1]);
  }
  return pen.canvas;
}

/** @param {Point[]} points @returns {number[]} Left, top, width and height. */
function box(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs) - Math.min(...xs), Math.max(...ys) - Math.min(...ys)];
}

/**
 * Fills an obstacle, and draws a detail at scattered places within it.
 * @param {Pen} pen @param {Point[]} points @param {string[]} colors Of its inside and its rim.
 * @param {number} room The square units for each detail.
 * @param {(x: number, y: number, random: number) => void} detail
 */
function mass(pen, points, [inside, rim], room, detail) {
  trace(pen, points);
  pen.closePath();
  pen.fillStyle = inside;
  pen.fill();
  edge(pen, rim, 0.6);
  pen.clip();
  const [left, top, width, height] = box(points);
  for (let count = 0; count < Math.min(MOST_DETAILS, (width * height) / room); count++) {
    detail(left + scatter(count + left) * width, top + scatter(count + top + 0.5) * height, scatter(count + 0.25));
  }
}

/** @type {Record<World['obstacles'][0]['look'], (pen: Pen, points: Point[]) => void>} */
const LOOKS = {
  water: (pen, points) =>
    mass(pen, points, ['#6db3dd', '#d7e6c0'], 7, (x, y) => oval(pen, 'rgb(255 255 255 / .4)', x, y, 0.8, 0.1)),
  forest: (pen, points) =>
    mass(pen, points, ['#35623f', '#2c5235'], 3.5, (x, y, random) => {
      oval(pen, 'rgb(15 35 20 / .3)', x + 0.3, y + 0.4, 1.2 + random);
      oval(pen, `hsl(${118 + random * 22} 32% ${31 + random * 10}%)`, x, y, 1.2 + random);
    }),
  rock: (pen, points) =>
    mass(pen, points, ['#9c8f80', '#7b6f63'], 14, (x, y, random) => {
      const size = 1.2 + 2.2 * random;
      trace(pen, [
        [x - size, y + size / 2],
        [x - size / 5, y - size * 0.7],
        [x + size, y + size / 2],
      ]);
      pen.fillStyle = '#b0a494';
      pen.fill();
      trace(pen, [
        [x + size / 5, y + size / 2],
        [x - size / 5, y - size * 0.7],
        [x + size, y + size / 2],
      ]);
      pen.fillStyle = '#887c6f';
      pen.fill();
    }),
  house: (pen, points) => {
    const [left, top, width, height] = box(points);
    mass(pen, points, ['#c4694a', '#7e3f2b'], Infinity, () => {});
    slab(pen, 'rgb(0 0 0 / .16)', [left, top + height / 2, width, height / 2]);
  },
};
