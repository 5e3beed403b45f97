// A recording played back: its clock, its buttons and its trimming.

/** @import {Reel} from '../types.js' */
/** @import {Painter} from '../paint/painter.js' */
import { find, offer, onFirstClick, refresh } from '../dom.js';
import { tell, toast } from '../notices.js';
import { painterFor } from '../paint/painter.js';
import { ask, on } from '../socket.js';
import { view } from '../view.js';
import { baseName, clock } from '../words.js';
import { showGhost } from './ghost.js';
import { Projector } from './projector.js';
import { percentAt, showTimeline } from './timeline.js';

/** @typedef {{reel: Reel, projector: Projector, painter: Painter, time: number, isPaused: boolean, kept: number[]}} Replay */

const scrubber = find('scrubber', HTMLInputElement);
const pauseButton = find('pause', HTMLButtonElement);
const playerSelect = find('reel-player', HTMLSelectElement);
/** @type {Replay | undefined} */
let replay;
/** @type {number | undefined} Where the reel that was asked for starts. */
let wantedTime;
let drawnAt = 0;
/** The behavior whose verdicts a replay shows. */
let judgedBy = '';

export function replayedFile() {
  return replay?.reel.file;
}

/** @param {string} file @param {{player?: number, time?: number}} [place] */
export function openReplay(file, { player, time } = {}) {
  wantedTime = time;
  ask('stop');
  ask('open', { file, player });
}

export function closeReplay() {
  replay = undefined;
  document.body.classList.remove('is-replaying');
}

/** @param {Reel} reel */
function takeReel(reel) {
  const painter = painterFor(reel.game, reel.scenery);
  replay = {
    reel,
    painter,
    projector: new Projector(reel.end),
    time: wantedTime ?? reel.start,
    isPaused: false,
    kept: [reel.start, reel.end],
  };
  Object.assign(scrubber, { min: reel.start, max: reel.end });
  const players = reel.players.map(({ entity, name, source }) => {
    const note = source === 'person' || name.includes('synthetic') ? '' : ' (synthetic)';
    return /** @type {[string, string]} */ ([String(entity), name + note]);
  });
  offer(playerSelect, players, String(reel.player));
  showTimeline(reel);
  reel.warnings.forEach(tell);
  document.body.classList.add('is-replaying');
  if (document.activeElement !== playerSelect) pauseButton.focus();
}

/** @param {Replay} shown */
function showBar({ reel, time, isPaused, kept }) {
  scrubber.value = String(time);
  const reading = `${clock(time - reel.start)} / ${clock(reel.end - reel.start)}`;
  refresh(find('clock', HTMLElement), reading, () => [(scrubber.ariaValueText = reading)]);
  refresh(pauseButton, isPaused, () => [isPaused ? 'Play' : 'Pause']);
  find('cut-start', HTMLElement).style.width = `${percentAt(reel, kept[0])}%`;
  find('cut-end', HTMLElement).style.width = `${100 - percentAt(reel, kept[1])}%`;
  find('trim', HTMLButtonElement).disabled = kept[0] >= kept[1] || (kept[0] === reel.start && kept[1] === reel.end);
}

/** Gives whether a replay is open. @param {number} now In milliseconds. */
export function drawReplay(now) {
  const elapsed = Math.min(0.25, (now - drawnAt) / 1000) * Number(find('speed', HTMLSelectElement).value);
  drawnAt = now;
  if (!replay) return false;
  const { reel, projector, painter } = replay;
  const isReady = projector.moveTo(replay.time);
  const names = new Map(
    reel.players
      .filter(({ entity, source }) => entity === reel.player || source === 'person')
      .map((one) => [one.entity, one.name]),
  );
  const show = { scene: projector.scene, blend: projector.blend, focus: reel.player, you: reel.player, names };
  view.draw(painter, show, now);
  if (isReady) showGhost(reel, show, replay.time);
  showBar(replay);
  if (isReady && !replay.isPaused) replay.time = Math.min(reel.end, replay.time + elapsed);
  replay.isPaused ||= replay.time === reel.end;
  return true;
}

/** @param {Replay} shown @param {number} time */
function jump(shown, time) {
  shown.time = Math.min(shown.reel.end, Math.max(shown.reel.start, time));
}

/** @param {Replay} shown */
function togglePause(shown) {
  if (shown.time === shown.reel.end) shown.time = shown.reel.start;
  shown.isPaused = !shown.isPaused;
}

/** @param {Replay} shown @param {boolean} isForward */
function skip(shown, isForward) {
  const { reel, time } = shown;
  const starts = [...reel.steps, ...reel.stretches].map(({ start }) => start);
  jump(
    shown,
    isForward ? (starts.find((start) => start > time) ?? reel.end) : (starts.findLast((start) => start < time) ?? reel.start),
  );
  shown.isPaused = true;
}

/** @type {Record<string, (shown: Replay) => unknown>} */
const BUTTONS = {
  back: () => {
    closeReplay();
    view.canvas.focus();
  },
  pause: togglePause,
  'previous-step': (shown) => skip(shown, false),
  'next-step': (shown) => skip(shown, true),
  'mark-start': ({ kept, time }) => (kept[0] = time),
  'mark-end': ({ kept, time }) => (kept[1] = time),
};

/** @type {Map<string, (shown: Replay) => unknown>} */
const KEYS = new Map([
  ['Space', togglePause],
  ['Escape', BUTTONS.back],
  ['ArrowLeft', (shown) => jump(shown, shown.time - 1)],
  ['ArrowRight', (shown) => jump(shown, shown.time + 1)],
]);

Object.entries(BUTTONS).forEach(([id, act]) =>
  find(id, HTMLButtonElement).addEventListener('click', () => replay && act(replay)),
);
find('trim', HTMLButtonElement).onclick = onFirstClick(
  () => replay && ask('trim', { file: replay.reel.file, from: replay.kept[0], to: replay.kept[1] }),
);
document.addEventListener(
  'keydown',
  (event) => {
    const { code, target } = event;
    const act = KEYS.get(code);
    // A control keeps the keys that it has a use for.
    const isInBar = target instanceof Element && target.matches('body, #world, #scrubber, #replay-bar button');
    const isForControl = !isInBar || (code === 'Space' && target instanceof HTMLButtonElement);
    if (!replay || !act || (isForControl && code !== 'Escape')) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    act(replay);
  },
  { capture: true },
);
scrubber.oninput = () => replay && jump(replay, scrubber.valueAsNumber);
playerSelect.onchange = () => replay && openReplay(replay.reel.file, { player: Number(playerSelect.value), time: replay.time });
on('reel', takeReel);
on('room', ({ behavior, outline }) => {
  const judge = JSON.stringify([behavior, outline?.nodes, outline?.contexts]);
  if (replay && judge !== judgedBy) openReplay(replay.reel.file, { player: replay.reel.player, time: replay.time });
  judgedBy = judge;
});
on('clip', ([time, ticks]) => replay?.projector.load(time, ticks));
on('trimmed', (file) => {
  toast(`Trimmed ${baseName(file)}. The whole take is in the trash.`);
  openReplay(file);
});
