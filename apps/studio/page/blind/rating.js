// A rater's clips, one after the other, with the three questions. Nothing else is in view meanwhile.

/** @import {Clip, Showing} from '../types.js' */
/** @import {Painter} from '../paint/painter.js' */
import { fill, find, make } from '../dom.js';
import { painterFor } from '../games.js';
import { toast } from '../notices.js';
import { ring } from '../paint/shapes.js';
import { showPanel } from '../panels/tabs.js';
import { Playback } from '../replay/playback.js';
import { closeReplay } from '../replay/replay.js';
import { between } from '../scene.js';
import { ask, on } from '../socket.js';
import { view } from '../view.js';
import { counted } from '../words.js';

/** The key under which a test's count of answers outlasts a reload. */
const ANSWERED = 'answered';

const form = find('rating', HTMLFormElement);
/** @type {{clip: Clip, painter: Painter, playback: Playback, time: number} | undefined} */
let shown;
let drawnAt = 0;

function endRating() {
  shown = undefined;
  sessionStorage.removeItem(ANSWERED);
  document.body.classList.remove('is-rating');
}

/** A test ends with its connection, which a reload ends too. */
export function interruptRating() {
  const answered = sessionStorage.getItem(ANSWERED);
  endRating();
  if (answered === null) return;
  const saved = answered === '0' ? 'No clip had been rated.' : `It has saved ${counted(Number(answered), 'answer')}.`;
  fill(find('interrupted', HTMLElement), `The test ended when the page was reloaded or lost its connection. ${saved}`);
  showPanel('blind');
}

function leave() {
  endRating();
  ask('ratings');
  find('tab-blind', HTMLElement).focus();
}

/** @param {Showing} showing */
function show({ answered, count, clip, right }) {
  if (!clip) {
    toast(`Thank you. You guessed ${right} of ${count} correctly.`);
    return leave();
  }
  sessionStorage.setItem(ANSWERED, String(answered));
  fill(find('interrupted', HTMLElement));
  ask('stop');
  closeReplay();
  shown = { clip, painter: painterFor(clip.game, clip.scenery), playback: Playback.holding(clip.ticks), time: 0 };
  form.reset();
  form.inert = false;
  fill(find('clip-number', HTMLElement), `Clip ${answered + 1} of ${count}`);
  document.body.classList.add('is-rating');
  form.querySelector('input')?.focus();
}

/** Gives whether a clip is showing. @param {number} now In milliseconds. */
export function drawClip(now) {
  const elapsed = Math.min(0.25, (now - drawnAt) / 1000);
  drawnAt = now;
  if (!shown) return false;
  const { clip, painter, playback } = shown;
  playback.moveTo(shown.time);
  const { scene, blend } = playback;
  view.draw(painter, { scene, blend, focus: clip.player, you: clip.player, names: new Map() }, now);
  const player = scene.entities.get(clip.player);
  const radius = Math.min(painter.grip * view.scale + 3, 60);
  if (player) ring(view.pen, '#fff', view.toScreen(between(player.from, player.pos, blend)), radius, 2);
  find('clip-progress', HTMLProgressElement).value = shown.time / playback.end || 0;
  shown.time = Math.min(playback.end, shown.time + elapsed);
  return true;
}

for (const name of ['humanness', 'entertainment']) {
  const marks = Array.from({ length: 10 }, (_, index) => String(index + 1));
  const choice = (/** @type {string} */ value) =>
    make('label', '', make('input', { type: 'radio', name, value, required: true }), value);
  fill(find(`marks-${name}`, HTMLElement), ...marks.map(choice));
}
form.addEventListener('submit', (event) => {
  event.preventDefault();
  const answers = new FormData(form);
  const [humanness, entertainment] = ['humanness', 'entertainment'].map((name) => Number(answers.get(name)));
  // A double click must not answer for a clip that has not been seen.
  form.inert = true;
  ask('rate', { guess: answers.get('guess'), humanness, entertainment });
});
find('clip-again', HTMLButtonElement).onclick = () => shown && (shown.time = 0);
find('stop-rating', HTMLButtonElement).onclick = leave;
on('blind_clip', show);
on('problem', () => (form.inert = false));
