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

/** @param {Scene} scene @param {number} id */
export function entityName(scene, id) {
  const entity = scene.entities.get(id);
  const sort = entity?.attrs.get('sort');
  if (entity?.kind === 'npc' && typeof sort === 'string') return sort;
  return `${spaced(typeof sort === 'string' ? sort : (entity?.kind ?? 'entity'))} ${id}`;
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
