// Keys and the mouse in the live game, and the line that explains them.

/** @import {Frame} from './types.js' */
import { toggleLog } from './display.js';
import { find, make, refresh } from './dom.js';
import { live } from './live.js';
import { watch } from './panels/inspector.js';
import { ask, on } from './socket.js';
import { view } from './view.js';

/** By the place of the key, whatever the keyboard's layout. Each has its step, and the kitchen's letter for it. */
const DIRECTIONS = [
  { codes: ['KeyW', 'ArrowUp'], step: [0, -1], letter: 'N' },
  { codes: ['KeyS', 'ArrowDown'], step: [0, 1], letter: 'S' },
  { codes: ['KeyA', 'ArrowLeft'], step: [-1, 0], letter: 'W' },
  { codes: ['KeyD', 'ArrowRight'], step: [1, 0], letter: 'E' },
];
const ACTION_KEYS = ['Space', 'KeyE'];
const PLAYERS = ['player', 'cook'];
const TARGETS = ['npc', 'mob', 'corpse', 'plant', 'counter', 'onion_crate', 'dish_stack', 'pot', 'hatch'];
/** In the kitchen, a key that is held for longer than a tap walks on. */
const TAP_MILLISECONDS = 220;
const PAN_PIXELS = 40;

/** @type {Map<string, number>} When each held key went down. */
const held = new Map();

const isLive = () => !document.body.matches('.is-replaying, .is-rating');
const isPlaying = () => isLive() && live.show.you !== null;
const isQuest = () => live.room?.setting?.game === 'quest';
/** @param {string | undefined} code */
const directionOf = (code) => DIRECTIONS.find(({ codes }) => codes.includes(code ?? ''));

function steer() {
  const steps = DIRECTIONS.filter(({ codes }) => codes.some((code) => held.has(code))).map(({ step }) => step);
  if (isQuest()) ask('gesture', { steer: steps.reduce(([x, y], step) => [x + step[0], y + step[1]], [0, 0]) });
}

/** @param {KeyboardEvent} event */
function press(event) {
  const { code } = event;
  const direction = directionOf(code);
  if (!isLive() || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!isPlaying() && direction) view.pan(direction.step[0] * PAN_PIXELS, direction.step[1] * PAN_PIXELS);
  if (!isPlaying() || !(direction || ACTION_KEYS.includes(code) || code === 'KeyQ')) return;
  event.preventDefault();
  if (event.repeat) return;
  if (direction) held.set(code, event.timeStamp);
  if (!isQuest()) {
    if (code !== 'KeyQ') ask('gesture', { press: direction?.letter ?? 'I' });
  } else if (direction) {
    steer();
  } else {
    ask('gesture', code === 'KeyQ' ? { log: toggleLog() } : 'use');
  }
}

/** @param {MouseEvent} event */
function pointedAt(event) {
  return view.pick(event, live.show, (kind) => (isPlaying() ? TARGETS : PLAYERS).includes(kind));
}

/** @param {MouseEvent} event */
function click(event) {
  const picked = pointedAt(event);
  if (!isLive() || event.button !== 0) return;
  if (!isPlaying()) watch(picked && !live.show.names.has(picked.id) ? picked.id : null);
  else if (picked) ask('gesture', { pick: picked.id });
  else if (isQuest()) ask('gesture', { go_to: view.toWorld(event.offsetX, event.offsetY) });
}

/** @param {Frame} frame */
function keepWalking({ you }) {
  const [code, since = Infinity] = [...held].at(-1) ?? [];
  if (you !== null && !isQuest() && performance.now() - since > TAP_MILLISECONDS)
    ask('gesture', { press: directionOf(code)?.letter });
}

/** @returns {string[]} Text and the names of keys, by turns. */
function help() {
  if (!isLive() || !live.room?.setting) return [];
  if (!isPlaying() && live.show.focus !== null) return ['Click the ground, or press ', 'Esc', ', to stop following this agent'];
  if (!isPlaying()) return live.room.crowd > 0 ? ['Click an agent to see what it is thinking'] : [];
  if (document.activeElement !== view.canvas) return ['Click the game to use the keys again'];
  return isQuest()
    ? ['', 'WASD', ' walk · click or ', 'Space', ' talk, attack, loot, gather · ', 'Q', ' quests · ', 'Esc', ' stop']
    : ['', 'WASD', ' walk · click or ', 'Space', ' use · 3 onions in a pot, plate the soup, serve it · ', 'Esc', ' stop'];
}

export function showHelp() {
  const parts = help();
  refresh(find('help', HTMLElement), parts, () => parts.map((part, index) => (index % 2 ? make('kbd', '', part) : part)));
}

document.addEventListener('keydown', ({ code }) => {
  if (code !== 'Escape') return;
  if (isPlaying()) ask('stop');
  else watch(null);
});
view.canvas.onkeydown = press;
view.canvas.onkeyup = ({ code }) => {
  if (held.delete(code)) steer();
};
view.canvas.onblur = () => {
  if (held.size === 0) return;
  held.clear();
  steer();
};
view.canvas.onmousedown = click;
view.canvas.onmousemove = (event) => (view.canvas.style.cursor = isLive() && pointedAt(event) ? 'pointer' : '');
on('frame', keepWalking);
