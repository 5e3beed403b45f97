// The room's game as it runs: its frames, its picture and its bar.

/** @import {Frame, Room} from './types.js' */
/** @import {Painter, Show} from './paint/painter.js' */
import { button, find, make, offer, refresh, withCode } from './dom.js';
import { gamePages, painterFor } from './games.js';
import { keepName, playerName } from './name.js';
import { oval, ring } from './paint/shapes.js';
import { Scene, between } from './scene.js';
import { ask, on } from './socket.js';
import { view } from './view.js';
import { spaced, valueName } from './words.js';

/** How long a dot over an agent shows that a modifier fired. */
const DOT_SECONDS = 1.2;

export const NO_RECORDINGS = 'Put recordings of its players in this project’s recordings folder.';

export const live = {
  /** @type {Room | undefined} */
  room: undefined,
  /** @type {Show} */
  show: { scene: new Scene(), blend: 1, focus: null, you: null, names: new Map() },
};

export const gamePage = () => (live.room?.setting?.takes_people ? gamePages.get(live.room.setting.game) : undefined);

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
  element.classList.toggle('is-plain', !page);
  refresh(element, [display, isOwn, page?.state], () => (display ? (page?.display(display, isOwn) ?? outcomesIn(display)) : []));
}

/** A game without scripts of its own displays a player's outcomes. @param {object} display */
function outcomesIn(display) {
  return Object.entries(display).map(([name, value]) =>
    make('p', '', make('span', 'soft', `${spaced(name)} `), valueName(live.show.scene, value)),
  );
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
  [live.show.names, live.show.agents] = [new Map(people), room.agents];
  const scenery = JSON.stringify([room.project, setting?.scenery, setting?.takes_people || setting?.place]);
  if (!setting) showDisplay(null, false);
  if (scenery !== paintedScenery)
    [painter, paintedScenery] = [setting ? painterFor(setting.game, setting.scenery) : undefined, scenery];
  [placeSelect, crowdSlider].forEach((control) => (control.disabled = !setting));
  [playButton, find('name-field', HTMLElement)].forEach((control) => (control.hidden = !setting?.takes_people));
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

/** Why there is no live game, and what to do instead. @param {Room} room */
function withoutGame({ problems, game_failure, has_game_file, recordings }) {
  if (game_failure.length > 0) {
    const again = button('Start it again', () => ask('restart_game'), 'primary');
    return [make('h2', '', 'The game has stopped'), make('p', '', 'The message on the right says why.'), make('p', '', again)];
  }
  const title = make('h2', '', 'This game cannot be played here');
  if (problems.length > 0) return [title, make('p', '', 'The message on the right may say why.')];
  const advice = [
    recordings.length > 0 ? 'Open one of its recordings to replay it, or press Learn.' : NO_RECORDINGS,
    has_game_file
      ? 'This folder has a `game.toml`, whose command runs only if you name it. To watch agents live, read it, and then start `playalike studio` with its path.'
      : 'To watch agents live, describe your game in a `game.toml`, and start `playalike studio` with its path.',
  ];
  return [title, ...advice.map((text) => make('p', '', ...withCode(text)))];
}

/** @param {Room} room */
function showWelcome(room) {
  const { setting, people, crowd, recordings, is_learned, problems, game_failure, has_game_file } = room;
  const welcome = find('welcome', HTMLElement);
  const isNew = setting?.takes_people && !is_learned && recordings.length === 0;
  welcome.classList.toggle('is-needless', setting !== null && (people.length > 0 || crowd > 0 || !isNew));
  refresh(welcome, [setting?.game, has_game_file, [problems, game_failure, recordings].map(({ length }) => length > 0)], () => {
    if (!setting) return withoutGame(room);
    const task = gamePage()?.task ?? 'Play, in your own way.';
    const steps = [task, 'Press Learn.', 'Watch agents that have your habits.'].map((step) => make('li', '', step));
    return [make('h2', '', 'Make agents that play like you'), make('ol', '', ...steps), button('Start playing', play, 'primary')];
  });
}

/** @param {Room} room */
function emptySeat({ setting, people, crowd }) {
  return (
    setting?.member &&
    people.length + crowd < setting.most_agents &&
    `Nobody plays the other ${setting.member}. Add an agent for help.`
  );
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
  const note = tallied > 0 ? page?.tally?.describe(tallied) : you !== null && room && emptySeat(room);
  refresh(find('tally', HTMLElement), note, () => [note]);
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
