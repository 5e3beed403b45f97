// Keys and the mouse in the live game, and the line that explains them.

/** @import {Frame, Room} from './types.js' */
import { find, make, refresh } from './dom.js';
import { gamePage, live } from './live.js';
import { watch } from './panels/inspector.js';
import { ask, on } from './socket.js';
import { view } from './view.js';

/** By the place of the key, whatever the keyboard's layout. */
const DIRECTIONS = [
  { codes: ['KeyW', 'ArrowUp'], step: [0, -1] },
  { codes: ['KeyS', 'ArrowDown'], step: [0, 1] },
  { codes: ['KeyA', 'ArrowLeft'], step: [-1, 0] },
  { codes: ['KeyD', 'ArrowRight'], step: [1, 0] },
];
const ACTION_KEYS = ['Space', 'KeyE'];
/** In a game of steps, a key that is held for longer than a tap walks on. */
const TAP_MILLISECONDS = 220;
const PAN_PIXELS = 40;

/** @type {Map<string, number>} When each held key went down. */
const held = new Map();

const isLive = () => !document.body.matches('.is-replaying, .is-rating');
const isPlaying = () => isLive() && live.show.you !== null;
/** @param {string | undefined} code */
const directionOf = (code) => DIRECTIONS.find(({ codes }) => codes.includes(code ?? ''));

const agentKinds = () => (live.room?.agents ?? []).map((agent) => live.show.scene.entities.get(agent)?.kind);

function steer() {
  const steps = DIRECTIONS.filter(({ codes }) => codes.some((code) => held.has(code))).map(({ step }) => step);
  gamePage()?.steer?.(steps.reduce(([x, y], step) => [x + step[0], y + step[1]], [0, 0]));
}

/** @param {KeyboardEvent} event */
function press(event) {
  const { code } = event;
  const direction = directionOf(code);
  if (!isLive() || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!isPlaying() && direction) view.pan(direction.step[0] * PAN_PIXELS, direction.step[1] * PAN_PIXELS);
  const command = ACTION_KEYS.includes(code) ? gamePage()?.act : gamePage()?.keys?.[code];
  if (!isPlaying() || !(direction || command)) return;
  event.preventDefault();
  if (event.repeat) return;
  if (!direction) return command?.();
  held.set(code, event.timeStamp);
  gamePage()?.step?.(direction.step);
  steer();
}

/** @param {MouseEvent} event */
function pointedAt(event) {
  return view.pick(event, live.show, (kind) => (isPlaying() ? (gamePage()?.targets ?? []) : agentKinds()).includes(kind));
}

/** @param {MouseEvent} event */
function click(event) {
  const picked = pointedAt(event);
  if (!isLive() || event.button !== 0) return;
  if (!isPlaying()) watch(picked && !live.show.names.has(picked.id) ? picked.id : null);
  else if (picked) ask('input', { pick: picked.id });
  else gamePage()?.goTo?.(view.toWorld(event.offsetX, event.offsetY));
}

/** @param {Frame} frame */
function keepWalking({ you }) {
  const [code, since = Infinity] = [...held].at(-1) ?? [];
  const direction = directionOf(code);
  if (you !== null && direction && performance.now() - since > TAP_MILLISECONDS) gamePage()?.step?.(direction.step);
}

/** @param {Room} room */
function helpForWatcher({ crowd, outline }) {
  if (crowd > 0) return 'Click an agent to see what it is thinking';
  return outline
    ? 'No agents are playing. Add some with the Agents slider'
    : 'Agents need a behavior: put a tree.xml in this folder';
}

/** @returns {string[]} Text and the names of keys, by turns. */
function help() {
  if (!isLive() || !live.room?.setting) return [];
  if (!isPlaying() && live.show.focus !== null) return ['Click the ground, or press ', 'Esc', ', to stop following this agent'];
  if (!isPlaying()) return [helpForWatcher(live.room)];
  if (document.activeElement !== view.canvas) return ['Click the game to use the keys again'];
  return [...(gamePage()?.help ?? ['']), 'Esc', ' stop'];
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
