// The entities as a recording's ticks leave them.

/** @import {Tick, Value} from './types.js' */

/**
 * @typedef {object} Entity
 * @property {number} id
 * @property {string} kind
 * @property {number[]} pos
 * @property {number[]} from Where it stood a tick ago.
 * @property {number} facing
 * @property {Map<string, Value>} attrs
 */

const MOST_FORMER = 1000;

export class Scene {
  /** @type {Map<number, Entity>} */
  entities = new Map();
  /** @type {Map<number, Map<string, Value>>} The controls that each player holds. */
  controls = new Map();
  /** @type {Map<number, string>} Of the entities that were removed last, which an action may still name. */
  formerKinds = new Map();
  time = 0;

  /** @param {Tick} tick */
  apply(tick) {
    this.time = tick.t;
    for (const id of tick.remove ?? []) {
      this.formerKinds.set(id, this.entities.get(id)?.kind ?? 'entity');
      this.entities.delete(id);
      if (this.formerKinds.size > MOST_FORMER) this.formerKinds.delete(this.formerKinds.keys().next().value ?? id);
    }
    this.entities.forEach((entity) => (entity.from = entity.pos));
    for (const { id, kind, pos, facing, attrs } of tick.set ?? []) {
      const entity = this.entities.get(id) ?? { id, kind: '', pos: [], from: [], facing: 0, attrs: new Map() };
      entity.pos = pos ?? entity.pos;
      // What has become something else has not walked there.
      if (kind !== undefined) Object.assign(entity, { kind, from: entity.pos });
      entity.facing = facing ?? entity.facing;
      Object.entries(attrs ?? {}).forEach(([name, value]) => entity.attrs.set(name, value));
      this.entities.set(id, entity);
    }
    for (const { actor, values } of tick.controls ?? []) {
      this.controls.set(actor, new Map([...(this.controls.get(actor) ?? []), ...Object.entries(values)]));
    }
  }

  /** @param {Value | undefined} value */
  referredBy(value) {
    return value && typeof value === 'object' && 'entity' in value ? this.entities.get(value.entity) : undefined;
  }
}

/** @param {number[]} from @param {number[]} to @param {number} share @returns {[number, number]} */
export function between(from, to, share) {
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/** @param {Entity | undefined} entity @param {string} name */
export function amount(entity, name) {
  const value = entity?.attrs.get(name);
  return typeof value === 'number' ? value : 0;
}
