// A recording played back: its clock, its buttons and its trimming.

/** @import {ReplayData} from '../types.js' */
/** @import {Painter} from '../paint/painter.js' */
import { find, offer, onFirstClick, refresh } from '../dom.js';
import { painterFor } from '../games.js';
import { tell, toast } from '../notices.js';
import { ask, on } from '../socket.js';
import { view } from '../view.js';
import { baseName, clock } from '../words.js';
import { showGhost } from './ghost.js';
import { Playback } from './playback.js';
import { percentAt, showTimeline } from './timeline.js';

/** @typedef {{data: ReplayData, playback: Playback, painter: Painter, time: number, isPaused: boolean, kept: number[]}} Replay */

const scrubber = find('scrubber', HTMLInputElement);
const pauseButton = find('pause', HTMLButtonElement);
const playerSelect = find('replay-player', HTMLSelectElement);
/** @type {Replay | undefined} */
let replay;
/** @type {{time?: number, isPaused?: boolean}} How the replay that was asked for starts. */
let wanted = {};
let drawnAt = 0;
/** The behavior whose verdicts a replay shows. */
let judgedBy = '';

export function replayedFile() {
  return replay?.data.file;
}

/** Among the cards of the Recordings panel. */
export function markReplayed() {
  for (const card of document.querySelectorAll('.recording-entry')) {
    card.ariaCurrent = String(card instanceof HTMLElement && card.dataset.file === replayedFile());
  }
}

/** @param {string} file @param {{player?: number, time?: number, isPaused?: boolean}} [place] */
export function openReplay(file, { player, ...start } = {}) {
  wanted = start;
  ask('stop');
  ask('open', { file, player });
}

export function closeReplay() {
  replay = undefined;
  document.body.classList.remove('is-replaying');
  markReplayed();
}

/** @param {ReplayData} data */
function showReplay(data) {
  const painter = painterFor(data.game, data.scenery);
  replay = {
    data,
    painter,
    playback: new Playback(data.end),
    time: wanted.time ?? data.start,
    isPaused: wanted.isPaused ?? false,
    kept: [data.start, data.end],
  };
  Object.assign(scrubber, { min: data.start, max: data.end });
  const players = data.players.map(({ entity, name, source }) => {
    const note = source === 'person' || name.includes('synthetic') ? '' : ' (synthetic)';
    return /** @type {[string, string]} */ ([String(entity), name + note]);
  });
  offer(playerSelect, players, String(data.player));
  Object.assign(find('replayed', HTMLElement), { textContent: baseName(data.file), title: data.file });
  markReplayed();
  showTimeline(data);
  data.warnings.forEach(tell);
  document.body.classList.add('is-replaying');
  if (document.activeElement !== playerSelect) pauseButton.focus();
}

/** @param {Replay} shown */
function showBar({ data, time, isPaused, kept }) {
  scrubber.value = String(time);
  const reading = `${clock(time - data.start)} / ${clock(data.end - data.start)}`;
  refresh(find('clock', HTMLElement), reading, () => [(scrubber.ariaValueText = reading)]);
  refresh(pauseButton, isPaused, () => [isPaused ? 'Play' : 'Pause']);
  find('cut-start', HTMLElement).style.width = `${percentAt(data, kept[0])}%`;
  find('cut-end', HTMLElement).style.width = `${100 - percentAt(data, kept[1])}%`;
  find('trim', HTMLButtonElement).disabled = kept[0] >= kept[1] || (kept[0] === data.start && kept[1] === data.end);
}

/** Gives whether a replay is open. @param {number} now In milliseconds. */
export function drawReplay(now) {
  const elapsed = Math.min(0.25, (now - drawnAt) / 1000) * Number(find('speed', HTMLSelectElement).value);
  drawnAt = now;
  if (!replay) return false;
  const { data, playback, painter } = replay;
  const isReady = playback.moveTo(replay.time);
  const names = new Map(
    data.players
      .filter(({ entity, source }) => entity === data.player || source === 'person')
      .map((one) => [one.entity, one.name]),
  );
  const show = { scene: playback.scene, blend: playback.blend, focus: data.player, you: data.player, names, canLookAround: true };
  view.draw(painter, show, now);
  if (isReady) showGhost(data, show, replay.time);
  showBar(replay);
  if (isReady && !replay.isPaused) replay.time = Math.min(data.end, replay.time + elapsed);
  replay.isPaused ||= replay.time === data.end;
  return true;
}

/** @param {Replay} shown @param {number} time */
function jump(shown, time) {
  shown.time = Math.min(shown.data.end, Math.max(shown.data.start, time));
}

/** @param {Replay} shown */
function togglePause(shown) {
  if (shown.time === shown.data.end) shown.time = shown.data.start;
  shown.isPaused = !shown.isPaused;
}

/** @param {Replay} shown @param {boolean} isForward */
function skip(shown, isForward) {
  const { data, time } = shown;
  const starts = [...data.steps, ...data.stretches].map(({ start }) => start);
  jump(
    shown,
    isForward ? (starts.find((start) => start > time) ?? data.end) : (starts.findLast((start) => start < time) ?? data.start),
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
  'toggle-verdict': () => {
    const isClosed = document.body.classList.toggle('is-verdict-closed');
    find('toggle-verdict', HTMLElement).textContent = isClosed ? 'Show verdicts' : 'Hide verdicts';
  },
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
  () => replay && ask('trim', { file: replay.data.file, from: replay.kept[0], to: replay.kept[1] }),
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
playerSelect.onchange = () =>
  replay && openReplay(replay.data.file, { player: Number(playerSelect.value), time: replay.time, isPaused: replay.isPaused });
on('reel', showReplay);
on('room', ({ behavior, outline }) => {
  const judge = JSON.stringify([behavior, outline?.nodes, outline?.contexts]);
  if (replay && judge !== judgedBy)
    openReplay(replay.data.file, { player: replay.data.player, time: replay.time, isPaused: replay.isPaused });
  judgedBy = judge;
});
on('clip', ([time, ticks]) => replay?.playback.load(time, ticks));
on('trimmed', (file) => {
  toast(`Trimmed ${baseName(file)}. The original is in the trash.`);
  openReplay(file);
});
