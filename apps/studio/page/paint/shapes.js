/** @import {Show} from './painter.js' */
/** @import {View} from '../view.js' */
/** @typedef {CanvasRenderingContext2D} Pen */

export const INK = '#1d2430';
export const FONT = 'Inter, system-ui, "Segoe UI", "Liberation Sans", sans-serif';
/** The most pixels along a side of the ground's picture. */
const LARGEST_PICTURE = 4096;

/** Blue for this browser's player, teal for other people, and amber for agents. @param {number} id @param {Show} show */
export function playerColor(id, { you, names }) {
  if (id === you) return '#2f74e8';
  return names.has(id) ? '#14a3a0' : '#f0b429';
}

/** The same number from 0 to 1 for the same number. @param {number} seed */
export function scatter(seed) {
  const spun = Math.sin(seed * 12.9898) * 43758.5453;
  return spun - Math.floor(spun);
}

/** @param {Pen} pen @param {string} fill @param {number} x @param {number} y @param {number} across @param {number} [down] */
export function oval(pen, fill, x, y, across, down = across) {
  pen.beginPath();
  pen.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
  pen.fillStyle = fill;
  pen.fill();
}

/** @param {Pen} pen @param {string} fill @param {number[]} box Left, top, width and height. @param {number} [round] */
export function slab(pen, fill, [x, y, width, height], round = 0) {
  pen.beginPath();
  pen.roundRect(x, y, width, height, round);
  pen.fillStyle = fill;
  pen.fill();
}

/** @param {Pen} pen @param {number[][]} points */
export function trace(pen, points) {
  pen.beginPath();
  points.forEach(([x, y]) => pen.lineTo(x, y));
}

/** Strokes the current path. @param {Pen} pen @param {string} color @param {number} width */
export function edge(pen, color, width) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineJoin: 'round', lineCap: 'round' });
  pen.stroke();
}

/** @param {Pen} pen @param {string} color @param {number[]} center @param {number} radius @param {number} width */
export function ring(pen, color, [x, y], radius, width) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  edge(pen, color, width);
}

/** @param {Pen} pen @param {string} text @param {number} x @param {number} y @param {number} [size] @param {string} [color] */
export function label(pen, text, x, y, size = 12, color = '#fff') {
  Object.assign(pen, { font: `600 ${size}px ${FONT}`, textAlign: 'center', textBaseline: 'middle', lineJoin: 'round' });
  Object.assign(pen, { strokeStyle: 'rgb(23 28 38 / .85)', lineWidth: size / 4, fillStyle: color });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** @param {number} width @param {number} height */
export function sheet(width, height) {
  const canvas = Object.assign(document.createElement('canvas'), { width: Math.ceil(width), height: Math.ceil(height) });
  return /** @type {Pen} */ (canvas.getContext('2d'));
}

/**
 * Ground that is painted once for each scale, in the game's units, and then only copied.
 * @param {number[]} bounds @param {(pen: Pen) => void} paint @returns {(view: View) => void}
 */
export function backdrop([left, top, right, bottom], paint) {
  let picture = sheet(1, 1).canvas;
  let paintedScale = 0;
  return (view) => {
    const [width, height, isYUp] = [right - left, bottom - top, view.painter?.isYUp];
    const scale = Math.min(view.scale * devicePixelRatio, LARGEST_PICTURE / Math.max(width, height));
    if (scale !== paintedScale) {
      const pen = sheet(width * scale, height * scale);
      pen.scale(scale, isYUp ? -scale : scale);
      pen.translate(-left, isYUp ? -bottom : -top);
      paint(pen);
      [picture, paintedScale] = [pen.canvas, scale];
    }
    // On whole pixels, a copy needs no filtering.
    const [x, y] = view
      .toScreen([left, isYUp ? bottom : top])
      .map((axis) => Math.round(axis * devicePixelRatio) / devicePixelRatio);
    view.pen.drawImage(picture, x, y, (picture.width * view.scale) / scale, (picture.height * view.scale) / scale);
  };
}
