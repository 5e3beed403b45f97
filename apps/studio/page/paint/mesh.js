// A navigation mesh from above. Higher floors are lighter, and let the lower ones show through.

/** @import {Mesh} from '../types.js' */
/** @import {View} from '../view.js' */
/** @import {Pen} from './shapes.js' */
import { edge, oval, trace } from './shapes.js';

/** @param {Pen} pen @param {Mesh} mesh @param {number} extent */
export function paintMesh(pen, { vertices, polygons, links = [] }, extent) {
  const floors = polygons
    .map((polygon) => polygon.map((index) => vertices[index]))
    .map((points) => ({ points, height: points.reduce((sum, point) => sum + (point[2] ?? 0), 0) / points.length }))
    .sort((one, other) => one.height - other.height);
  const [low, high] = [floors[0].height, floors[floors.length - 1].height];
  for (const { points, height } of floors) {
    trace(pen, points);
    pen.fillStyle = `hsl(220 16% ${30 + (30 * (height - low)) / (high - low || 1)}% / .7)`;
    pen.fill();
  }
  for (const { from, to } of links) {
    trace(pen, [from, to]);
    edge(pen, '#e0b84c', extent / 400);
    oval(pen, '#e0b84c', to[0], to[1], extent / 200);
  }
}

/** @param {View} view @param {NonNullable<Mesh['doors']>} doors @param {Map<number, {attrs: Map<string, unknown>}>} entities */
export function paintDoors(view, doors, entities) {
  for (const { entity, from, to } of doors) {
    const open = entities.get(entity)?.attrs.get('open');
    const isShut = open === false || open === 0;
    trace(view.pen, [view.toScreen(from), view.toScreen(to)]);
    edge(view.pen, isShut ? '#e5604d' : 'rgb(120 200 150 / .6)', isShut ? 5 : 2);
  }
}
