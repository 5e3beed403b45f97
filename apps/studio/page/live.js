// The room's game as it runs: its frames, its picture and its bar.

/** @import {Frame, Room} from './types.js' */
/** @import {Painter, Show} from './paint/painter.js' */
import { button, find, make, offer, refresh } from './dom.js';
import { gamePages, painterFor } from './games.js';
import { keepName, playerName } from './name.js';
import { oval, ring } from './paint/shapes.js';
import { Scene, between } from './scene.js';
import { ask, on } from './socket.js';
import { view } from './view.js';

/** How long a dot over an agent shows that a modifier fired. */
const DOT_SECONDS = 1.2;

export const live = {
  /** @type {Room | undefined} */
  room: undefined,
  /** @type {Show} */
  show: { scene: new Scene(), blend: 1, focus: null, you: null, names: new Map() },
};

export const gamePage = () => gamePages.get(live.room?.setting?.game ?? '');

const playButton = find('play', HTMLButtonElement);
const nameInput = find('name', HTMLInputElement);
const placeSelect = find('place', HTMLSelectElement);
const crowdSlider = find('crowd', HTMLInputElement);
/** @type {Painter | undefined} */
let painter;
let paintedScenery = '';
let arrivedAt = 0;
let tallied = 0;
/** @type {Map<number, {color: string, until: number}>} */
const dots = new Map();
/** @type {Map<string, string>} */
const hues = new Map();

/** A modifier's color, which the style sheet has. @param {string} kind */
function hueOf(kind) {
  if (!hues.has(kind)) {
    const probe = document.body.appendChild(make('i', kind));
    hues.set(kind, getComputedStyle(probe).getPropertyValue('--hue'));
    probe.remove();
  }
  return hues.get(kind) ?? '';
}

/** @param {object | null} display @param {boolean} isOwn */
function showDisplay(display, isOwn) {
  const [element, page] = [find('display', HTMLElement), gamePage()];
  element.hidden = !display;
  refresh(element, [display, isOwn, page?.state], () => (display && page ? page.display(display, isOwn) : []));
}

function play() {
  keepName(nameInput.value);
  nameInput.value = nameInput.value.trim() || playerName();
  ask('play', { name: nameInput.value });
  view.canvas.focus();
}

/** @param {Room} room */
function showRoom(room) {
  const { setting, people, crowd } = room;
  if (room.project !== live.room?.project) {
    [tallied, live.show.scene, live.show.you] = [0, new Scene(), null];
    showDisplay(null, false);
  }
  live.room = room;
  live.show.names = new Map(people);
  const scenery = JSON.stringify(setting?.scenery ?? null);
  if (scenery !== paintedScenery)
    [painter, paintedScenery] = [setting ? painterFor(setting.game, setting.scenery) : undefined, scenery];
  [playButton, nameInput, placeSelect, crowdSlider].forEach((control) => (control.disabled = !setting));
  offer(
    placeSelect,
    (setting?.places ?? []).map((place, index) => [String(index), place]),
    String(setting?.place),
  );
  crowdSlider.max = String(setting?.most_agents ?? 0);
  if (document.activeElement !== crowdSlider) crowdSlider.value = String(crowd);
  find('crowd-size', HTMLOutputElement).value = String(crowd);
  showWelcome(room);
}

/** @param {Room} room */
function showWelcome({ setting, people, crowd, recordings, is_learned, problems }) {
  const welcome = find('welcome', HTMLElement);
  const isNew = !is_learned && recordings.length === 0;
  welcome.classList.toggle('is-needless', setting !== null && (people.length > 0 || crowd > 0 || !isNew));
  refresh(welcome, [setting?.game, problems.length > 0], () => {
    if (!setting) {
      const advice =
        problems.length > 0
          ? 'The message on the right may say why.'
          : 'Open one of its recordings to replay it, or press Learn.';
      return [make('h2', '', 'This game cannot be played here'), make('p', '', advice)];
    }
    const task = gamePage()?.task ?? 'Play, in your own way.';
    const steps = [task, 'Press Learn.', 'Watch agents that have your habits.'].map((step) => make('li', '', step));
    return [make('h2', '', 'Make agents that play like you'), make('ol', '', ...steps), button('Start playing', play, 'primary')];
  });
}

/** @param {Frame} frame */
function showFrame({ tick, is_first, you, display, mind, firings }) {
  const { show, room } = live;
  if (is_first) {
    show.scene = new Scene();
    dots.clear();
  }
  show.scene.apply(tick);
  [show.you, show.focus, arrivedAt] = [you, you ?? mind?.entity ?? null, performance.now()];
  for (const [agent, modifier] of firings) {
    const kind = room?.outline?.modifiers[modifier]?.kind;
    if (kind && kind !== 'Delay') dots.set(agent, { color: hueOf(kind), until: tick.t + DOT_SECONDS });
  }
  const page = gamePage();
  for (const { name, actor, args } of tick.events ?? []) {
    if (actor === you) page?.announce?.(name, args);
    if (name === page?.tally?.event && !show.names.has(actor ?? -1)) tallied++;
  }
  refresh(find('tally', HTMLElement), tallied, () => [tallied > 0 && page?.tally?.describe(tallied)]);
  refresh(playButton, you === null, () => [you === null ? 'Play' : 'Stop']);
  playButton.classList.toggle('is-playing', you !== null);
  showDisplay(display, you !== null);
}

/** @param {number} now In milliseconds. */
export function drawLive(now) {
  const { show, room } = live;
  if (!painter || !room?.setting) return view.clear();
  show.blend = Math.min(1, Math.max(0, (now - arrivedAt) / 1000 / room.setting.interval));
  view.draw(painter, show, now);
  const radius = painter.grip * view.scale;
  /** @param {number} id */
  const placeOf = (id) => {
    const entity = show.scene.entities.get(id);
    return entity && view.toScreen(between(entity.from, entity.pos, show.blend));
  };
  for (const [agent, { color, until }] of dots) {
    const place = until > show.scene.time && placeOf(agent);
    if (!place) {
      dots.delete(agent);
      continue;
    }
    oval(view.pen, '#fff', place[0], place[1] - radius, 5);
    oval(view.pen, color, place[0], place[1] - radius, 3.6);
  }
  const watched = show.you === null && placeOf(show.focus ?? -1);
  if (watched) ring(view.pen, '#fff', watched, Math.min(radius + 3, 60), 2);
}

nameInput.value = playerName();
playButton.onclick = () => (live.show.you === null ? play() : ask('stop'));
placeSelect.onchange = () => ask('place', placeSelect.selectedIndex);
crowdSlider.oninput = () => ask('crowd', crowdSlider.valueAsNumber);
on('room', showRoom);
on('frame', showFrame);
// A place that was refused must not stay in the box.
on('problem', () => (placeSelect.value = String(live.room?.setting?.place)));
