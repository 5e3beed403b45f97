// Each figure is drawn around its center, in the game's pixels, about as large as the rules make it.

/** @import {Pen} from '/paint/shapes.js' */
import { INK, edge, oval, slab, trace } from '/paint/shapes.js';

const SHADOW = 'rgb(23 48 28 / .28)';

/** @type {Record<string, (pen: Pen, time: number) => void>} By kind, from the ground up. */
export const THINGS = {
  coin(pen, time) {
    const across = 3 + 4 * Math.abs(Math.cos(3 * time));
    oval(pen, '#ffcf3f', 0, 0, across, 10);
    edge(pen, '#a56a00', 1.5);
    oval(pen, '#fff0a8', 0, 0, across / 3, 6);
  },
  cake(pen) {
    oval(pen, '#f4f1ea', 0, 8, 13, 4);
    slab(pen, '#b9763e', [-10, -3, 20, 12], 2);
    slab(pen, '#ffd9e6', [-10, -6, 20, 7], 3);
    oval(pen, '#d92645', 0, -8, 3);
  },
  flower(pen, time) {
    oval(pen, 'rgb(255 255 220 / .45)', 0, 0, 20 + 2 * Math.sin(3 * time));
    for (let petal = 0; petal < 6; petal++) {
      pen.rotate(Math.PI / 3);
      oval(pen, '#f0559b', 8, 0, 6, 4.2);
    }
    oval(pen, '#ffd84d', 0, 0, 4.5);
  },
  ghost(pen, time) {
    pen.beginPath();
    pen.arc(0, -10, 13, Math.PI, 0);
    for (let fold = 0; fold <= 6; fold++)
      pen.lineTo(13 - (26 * fold) / 6, (fold % 2 ? 16 : 22) + 1.5 * Math.sin(6 * time + fold));
    pen.closePath();
    pen.fillStyle = 'rgb(244 242 255 / .92)';
    pen.fill();
    edge(pen, '#6f63a8', 1.5);
    [-5, 5].forEach((x) => oval(pen, INK, x, -10, 2.4, 3.6));
    oval(pen, INK, 0, 0, 2.6, 3);
  },
};

/** @param {Pen} pen @param {string} color @param {number} facing In degrees. @param {boolean} isSwinging */
export function paintHero(pen, color, facing, isSwinging) {
  oval(pen, SHADOW, 2, 4, 15);
  pen.rotate((facing * Math.PI) / 180);
  const [hilt, tip] = isSwinging
    ? [
        [12, 0],
        [31, 0],
      ]
    : [
        [2, 14],
        [17, 12],
      ];
  if (isSwinging) {
    pen.beginPath();
    pen.arc(0, 0, 27, -0.5, 0.5);
    edge(pen, 'rgb(255 255 255 / .7)', 6);
  }
  trace(pen, [hilt, tip]);
  edge(pen, INK, 5);
  edge(pen, '#e6ecf5', 3);
  oval(pen, color, 0, 0, 14);
  edge(pen, INK, 1.5);
  oval(pen, '#ffe0bd', 4, 0, 8, 9);
  [-3.5, 3.5].forEach((y) => oval(pen, INK, 8, y, 1.6));
}
