/** @import {Entity} from '/scene.js' */
/** @import {Painter, Show} from '/paint/painter.js' */
/** @import {Pen} from '/paint/shapes.js' */
/** @import {View} from '/view.js' */
import { backdrop, oval, playerColor, scatter, slab } from '/paint/shapes.js';
import { amount, between } from '/scene.js';
import { THINGS, paintHero } from './figures.js';

/** The side of the square that a player sees, in the game's pixels. */
const SCREEN = 600;
const TILE = 20;
const SWORD_SECONDS = 0.12;
const HURT_SECONDS = 0.2;

/** @param {number[][]} walls Each one's left, top, width and height. @returns {Painter} */
export function flowersPainter(walls) {
  const [starts, ends] = [walls.map(([x, y]) => [x, y]), walls.map(([x, y, width, height]) => [x + width, y + height])];
  const bounds = [
    ...[0, 1].map((axis) => Math.min(...starts.map((corner) => corner[axis])) - SCREEN / 2),
    ...[0, 1].map((axis) => Math.max(...ends.map((corner) => corner[axis])) + SCREEN / 2),
  ];
  const garden = backdrop(bounds, (pen) => paintGarden(pen, bounds, walls));
  const last = { swing: -Infinity, hurt: -Infinity, health: 0 };

  /** @param {View} view @param {Show} show @param {Entity} hero */
  function paintFigures({ pen }, show, hero) {
    const { time, entities, controls } = show.scene;
    if (controls.get(hero.id)?.get('swing')) last.swing = time;
    if (amount(hero, 'health') < last.health) last.hurt = time;
    last.health = amount(hero, 'health');
    /** @param {number} since @param {number} seconds */
    const isWithin = (since, seconds) => time >= since && time < since + seconds;
    const [color, isSwinging] = [playerColor(hero.id, show), isWithin(last.swing, SWORD_SECONDS)];
    /** @type {[string, (pen: Pen, time: number) => void][]} From the ground up. */
    const layers = [
      ...Object.entries(THINGS),
      ['hero', () => paintHero(pen, isWithin(last.hurt, HURT_SECONDS) ? '#e5484d' : color, hero.facing, isSwinging)],
    ];
    for (const [kind, paint] of layers) {
      for (const entity of [...entities.values()].filter((entity) => entity.kind === kind)) {
        pen.save();
        pen.translate(...between(entity.from, entity.pos, show.blend));
        paint(pen, time + entity.id);
        pen.restore();
      }
    }
  }

  return {
    bounds,
    closeScale: 0.9,
    grip: 24,
    paint(view, show) {
      const { pen, scale } = view;
      const hero = [...show.scene.entities.values()].find(({ kind }) => kind === 'hero');
      // Somebody who only watches is shown the rest of the maze, dimly and without what is in it.
      if (show.you === null) {
        pen.globalAlpha = 0.3;
        garden(view);
        pen.globalAlpha = 1;
      }
      if (!hero) return;
      const [x, y] = view.toScreen(between(hero.from, hero.pos, show.blend));
      pen.save();
      pen.beginPath();
      pen.roundRect(x - (SCREEN / 2) * scale, y - (SCREEN / 2) * scale, SCREEN * scale, SCREEN * scale, 8);
      pen.clip();
      garden(view);
      pen.translate(...view.toScreen([0, 0]));
      pen.scale(scale, scale);
      paintFigures(view, show, hero);
      pen.restore();
    },
  };
}

/** A lawn with hedges. @param {Pen} pen @param {number[]} bounds @param {number[][]} walls */
function paintGarden(pen, [left, top, right, bottom], walls) {
  slab(pen, '#8fbf6f', [left, top, right - left, bottom - top]);
  for (let tuft = 1; tuft <= 2500; tuft++) {
    const [x, y] = between([left, top], [right, top], scatter(tuft));
    oval(pen, tuft % 2 ? '#85b566' : '#9bc97b', x, y + (bottom - top) * scatter(tuft + 0.5), 6, 2.5);
  }
  walls.forEach(([x, y, width, height]) => slab(pen, 'rgb(23 48 28 / .25)', [x + 3, y + 5, width, height], 4));
  walls.forEach((wall) => slab(pen, '#25563a', wall, 3));
  for (const [x, y, width, height] of walls) {
    for (let across = x; across < x + width; across += TILE) {
      for (let down = y; down < y + height; down += TILE) {
        const lot = scatter(across + down * 0.37);
        oval(pen, '#2f6b46', across + 9 + 2 * lot, down + 9, 8);
        oval(pen, '#448558', across + 6 + 7 * lot, down + 7, 3.5);
      }
    }
  }
}
