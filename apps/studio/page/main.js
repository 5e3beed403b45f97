// The header, and the loop that draws either the live game or a replay.

/** @import {Room} from './types.js' */
import './blind/panel.js';
import { drawClip, interruptRating } from './blind/rating.js';
import { showHelp } from './controls.js';
import { button, fill, find, offer } from './dom.js';
import { drawLive, live } from './live.js';
import './panels/habits.js';
import './panels/proposals.js';
import { showPanel } from './panels/tabs.js';
import './panels/recordings.js';
import { closeReplay, drawReplay } from './replay/replay.js';
import { ask, connect, on } from './socket.js';
import { view } from './view.js';

const projects = find('projects', HTMLElement);
const behaviorSelect = find('behavior', HTMLSelectElement);
const learnButton = find('learn', HTMLButtonElement);
const progress = find('learn-progress', HTMLProgressElement);
let enteredProject = '';

/** @param {string} project */
function enter(project) {
  closeReplay();
  interruptRating();
  history.replaceState(null, '', `#${new URLSearchParams({ project })}`);
  ask('enter', project);
}

/** @param {string[]} names */
function showProjects(names) {
  fill(projects, ...names.map((name) => button(name, () => enter(name), '')));
  const wanted = new URLSearchParams(location.hash.slice(1)).get('project');
  if (names.length > 0) enter(names.find((name) => name === wanted) ?? names[0]);
}

/** @param {Room} room */
function showRoom({ project, setting, behaviors, behavior, learning }) {
  for (const tab of projects.children) tab.ariaCurrent = String(tab.textContent === project);
  if (project !== enteredProject && !setting && find('blind', HTMLElement).hidden) showPanel('recordings');
  enteredProject = project;
  offer(
    behaviorSelect,
    behaviors.map((name) => [name, name]),
    behavior,
  );
  behaviorSelect.disabled = behaviors.length === 0;
  progress.hidden = !learning.is_under_way;
  if (progress.hidden) progress.removeAttribute('value');
  learnButton.ariaBusy = String(learning.is_under_way);
  find('learn-label', HTMLElement).textContent = learning.is_under_way ? 'Learning…' : 'Learn';
}

/** @param {number} now */
function draw(now) {
  requestAnimationFrame(draw);
  if (!drawClip(now) && !drawReplay(now)) drawLive(now);
  showHelp();
}

behaviorSelect.onchange = () => ask('behavior', behaviorSelect.value);
learnButton.onclick = () => {
  // A take goes on while the model is learned, and needs its keys.
  if (live.show.you !== null) view.canvas.focus();
  if (!progress.hidden) return;
  closeReplay();
  showPanel('habits');
  ask('learn');
};
on('projects', showProjects);
on('room', showRoom);
on('progress', ({ label, share }) => Object.assign(progress, { value: share, title: label }));
connect((isConnected) => (find('offline', HTMLElement).hidden = isConnected));
requestAnimationFrame(draw);
