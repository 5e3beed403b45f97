/** @import {Action, Value} from './types.js' */
/** @import {Scene} from './scene.js' */

/** @param {string} name */
export function spaced(name) {
  return name.replaceAll('_', ' ');
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

/** @param {string} file */
export function baseName(file) {
  return file.split(/[/\\]/).at(-1) ?? file;
}

/** An import makes such ids from text, and nobody can tell two of them apart at a glance. */
const SMALLEST_LONG_ID = 100_000;
/** @type {Map<string, Map<number, number>>} By kind, the number that each long id was given when it was first named. */
const shortNumbers = new Map();

/** @param {string} kind @param {number} id */
function shortId(kind, id) {
  if (id < SMALLEST_LONG_ID) return String(id);
  const numbers = shortNumbers.get(kind) ?? new Map();
  shortNumbers.set(kind, numbers.set(id, numbers.get(id) ?? numbers.size + 1));
  return `#${numbers.get(id)}`;
}

/** @param {Scene} scene @param {number} id */
export function entityName(scene, id) {
  const entity = scene.entities.get(id);
  const sort = entity?.attrs.get('sort');
  if (entity?.kind === 'npc' && typeof sort === 'string') return sort;
  const kind = spaced(typeof sort === 'string' ? sort : (entity?.kind ?? scene.formerKinds.get(id) ?? 'entity'));
  return `${kind} ${shortId(kind, id)}`;
}

/** @param {Scene} scene @param {Value} value */
export function valueName(scene, value) {
  if (typeof value === 'number') return String(Math.round(value * 100) / 100);
  if (Array.isArray(value)) return `(${value.map((axis) => axis.toFixed(1)).join(', ')})`;
  if (value && typeof value === 'object') return entityName(scene, value.entity);
  return String(value ?? 'nothing');
}

/** @param {Scene} scene @param {Action} action */
export function actionName(scene, { verb, target }) {
  return spaced(verb) + (typeof target === 'number' ? `: ${entityName(scene, target)}` : '');
}
