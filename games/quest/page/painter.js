/** @import {World} from './types.js' */
/** @import {Entity} from '/scene.js' */
/** @import {Painter, Show} from '/paint/painter.js' */
/** @import {View} from '/view.js' */
import { amount, between } from '/scene.js';
import { stamp } from './figures.js';
import { paintGround } from './ground.js';
import { backdrop, label, playerColor, slab } from '/paint/shapes.js';

const MOB_COLORS = ['#6f7787', '#7b5236', '#a8402f', '#5d4685', '#3f6f6a', '#8a7a2e'];
const PLANT_COLORS = ['#b48ce8', '#6fd8ee', '#f28ab2'];
/** From the ground up. */
const LAYERS = [['stubble', 'bones', 'plant', 'corpse'], ['mob'], ['npc', 'player']];

/** Whether an entity's sort is in one of a player's sets. @param {Entity} entity @param {Entity | undefined} player @param {string} set */
export function isIn(entity, player, set) {
  // The sets have more bits than `&` takes.
  return Math.floor(amount(player, set) / amount(entity, 'tag')) % 2 === 1;
}

/** @param {Entity} entity @param {Show} show */
function colorOf(entity, show) {
  if (entity.kind === 'player') return playerColor(entity.id, show);
  const colors = entity.kind === 'plant' ? PLANT_COLORS : MOB_COLORS;
  return colors[(Math.round(Math.log2(amount(entity, 'tag') || 1)) + (entity.kind === 'plant' ? 2 : 0)) % colors.length];
}

/** @param {World} world @returns {Painter} */
export function questPainter(world) {
  const bounds = [0, 0, ...world.size];
  const ground = backdrop(bounds, (pen) => paintGround(pen, world));
  return {
    bounds,
    closeScale: 12,
    grip: 1.5,
    paint(view, show) {
      ground(view);
      const focus = show.scene.entities.get(show.focus ?? -1);
      const placed = [...show.scene.entities.values()]
        .map((entity) => ({ entity, place: view.toScreen(between(entity.from, entity.pos, show.blend)) }))
        .filter(({ place: [x, y] }) => x > -60 && y > -60 && x < view.width + 60 && y < view.height + 60);
      for (const kinds of LAYERS) {
        for (const { entity, place } of placed.filter(({ entity }) => kinds.includes(entity.kind))) {
          if (['mob', 'plant'].includes(entity.kind) && isIn(entity, focus, 'needs')) stamp(view, 'needed', '', place, 0);
          stamp(view, entity.kind, colorOf(entity, show), place, entity.facing + swing(entity, show));
        }
      }
      placed.forEach(({ entity, place }) => annotate(view, show, entity, place, focus));
    },
  };
}

/** How far a fighter has turned into a blow. @param {Entity} entity @param {Show} show */
function swing(entity, { scene }) {
  return entity.kind === 'player' && entity.attrs.get('foe')
    ? -30 * Math.max(0, Math.sin(scene.time * 2 * Math.PI + entity.id))
    : 0;
}

/** @param {View} view @param {Show} show @param {Entity} entity @param {number[]} place @param {Entity | undefined} focus */
function annotate({ pen, scale }, show, entity, [x, y], focus) {
  const health = entity.attrs.get('health');
  if (typeof health === 'number' && (entity.kind === 'mob' ? entity.attrs.get('foe') : entity === focus && health < 1)) {
    const isMine = entity === focus || show.scene.referredBy(entity.attrs.get('foe')) === focus;
    const [left, top, width] = [x - 1.2 * scale, y - 1.7 * scale, 2.4 * scale];
    slab(pen, 'rgb(23 28 38 / .7)', [left - 1, top - 1, width + 2, 5]);
    slab(pen, entity === focus ? '#6fe08a' : isMine || !focus ? '#ff6b5e' : '#c6ccd6', [left, top, width * health, 3]);
  }
  if (entity.kind === 'npc') {
    label(pen, String(entity.attrs.get('sort')), x, y + 1.3 * scale + 8, 11);
    const sign = isIn(entity, focus, 'hand_ins') ? '?' : isIn(entity, focus, 'offers') && '!';
    if (sign) label(pen, sign, x, y - 1.3 * scale - 10, 22, '#ffd84d');
  }
  const name = show.names.get(entity.id);
  if (name) label(pen, name, x, y + 1.3 * scale + 8, 11, '#d9e8ff');
}
