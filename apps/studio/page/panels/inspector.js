// The Agent panel, which inspects one agent as it runs: its branch, variables and modifiers, or its context and why.

/** @import {Frame, AgentState, Outline, Room} from '../types.js' */
import { emptyState, find, make, refresh } from '../dom.js';
import { meaningOf } from '../glossary.js';
import { live } from '../live.js';
import { ask, on } from '../socket.js';
import { spaced, valueName } from '../words.js';
import { showPanel } from './tabs.js';

const GLOW_SECONDS = 1.5;
const FIRINGS_SHOWN = 4;
/** A subtree of at most so many nodes is one row. */
const LARGEST_FOLDED = 12;

/** @type {Outline | null} */
let outline = null;
/** @type {number | null} */
let watched = null;
/** @type {Map<number | string, {row: HTMLElement, doing: HTMLElement}>} By a node's index or a context's name. */
let rows = new Map();
/** @type {HTMLElement[]} By modifier. */
let lamps = [];
/** @type {{time: number, modifier: number, pause: number | null}[]} The newest first. */
let fired = [];

/** @param {number | null} agent */
export function watch(agent) {
  [watched, fired] = [agent, []];
  ask('watch', agent);
  if (agent !== null) showPanel('inspector');
}

/** @param {number | string} key @param {string} label @param {string} title @param {HTMLElement[]} signs */
function makeRow(key, label, title, signs) {
  const doing = make('small', '');
  const row = make('div', { className: 'node', title }, make('span', '', label), doing, ...signs);
  rows.set(key, { row, doing });
  return row;
}

/**
 * The rows of the nodes from `first` up to `end`. One without a label or a modifier gives its place to its children.
 * @param {Outline} tree @param {number} first @param {number} end @returns {HTMLElement[]}
 */
function branches(tree, first, end) {
  const items = [];
  for (let index = first; index < end; index = tree.nodes[index].end) {
    const node = tree.nodes[index];
    const isFolded = node.is_leaf || (node.tag === 'SubTree' && node.end - index <= LARGEST_FOLDED);
    const signs = lamps.filter(
      (_, one) => tree.modifiers[one].node >= index && tree.modifiers[one].node < (isFolded ? node.end : index + 1),
    );
    const inner = isFolded ? [] : branches(tree, index + 1, node.end);
    if (!node.label && signs.length === 0) items.push(...inner);
    else
      items.push(
        make(
          'li',
          '',
          makeRow(index, node.label || node.tag, `${node.tag}, line ${node.line}`, signs),
          !isFolded && make('ul', '', ...inner),
        ),
      );
  }
  return items;
}

/** A context that several contain stands under the first. @param {Outline} all @param {string} [parent] @returns {HTMLElement[]} */
function contexts(all, parent) {
  return all.contexts
    .filter(({ within }) => within[0] === parent)
    .map(({ name }) => make('li', '', makeRow(name, name, name, []), make('ul', '', ...contexts(all, name))));
}

/** @param {Room} room */
function showRoom(room) {
  const shape = [room.project, room.outline?.nodes, room.outline?.contexts, room.outline?.modifiers.map(({ habit }) => habit)];
  outline = room.outline;
  refresh(find('outline', HTMLElement), shape, () => {
    [rows, fired] = [new Map(), []];
    if (!outline) return [emptyState('No behavior', 'Put a tree.xml or a contexts.toml in this project’s folder.')];
    lamps = outline.modifiers.map(({ kind, habit }) => make('i', { className: kind, title: `${kind}: ${habit}` }));
    const items = [...branches(outline, 0, outline.nodes.length), ...contexts(outline)];
    return [make('h2', '', room.behavior), make('ul', '', ...items)];
  });
  find('next-agent', HTMLButtonElement).disabled = room.crowd === 0;
  if (!room.setting) showAgent(null, 0);
}

/** @param {AgentState} state @param {number} now */
function history({ context, changes }, now) {
  if (context !== null)
    return changes
      .toReversed()
      .slice(0, FIRINGS_SHOWN)
      .map(({ to, reason }) => ['', to, spaced(reason)]);
  return fired.map(({ time, modifier, pause }) => {
    const { kind = '', habit = '' } = outline?.modifiers[modifier] ?? {};
    const length = kind === 'Delay' ? `${pause?.toFixed(1)} s. ` : '';
    return [kind, kind, `${Math.floor(now - time)} s ago: ${length}${habit.replace(/^(For “.*?”, p|P)layers /, '')}`];
  });
}

/** Unless the user is reading the outline. @param {Element} row */
function keepInView(row) {
  const list = find('outline', HTMLElement);
  const [box, own] = [list, row].map((element) => element.getBoundingClientRect());
  if (!list.matches(':hover') && (own.top < box.top || own.bottom > box.bottom))
    list.scrollTop += own.top - box.top - box.height / 2;
}

/** @param {AgentState | null} state @param {number} now */
function showAgent(state, now) {
  const idle = live.room?.crowd ? 'No agent picked' : 'There are no agents. Add some with the slider.';
  const title = state
    ? `Agent ${state.entity}${state.context ? `, played by ${state.is_scripted ? 'a script' : 'networks'}` : ''}${state.persona ? `, like ${state.persona}` : ''}`
    : idle;
  refresh(find('watched', HTMLElement), title, () => [title]);
  const leaf = state?.running.at(-1) ?? -1;
  for (const [key, { row, doing }] of rows) {
    const isRunning = typeof key === 'number' ? (state?.running.includes(key) ?? false) : key === state?.context;
    row.classList.toggle('is-running', isRunning);
    const inside = isRunning && !row.nextSibling && key !== leaf ? outline?.nodes[leaf]?.label : '';
    refresh(doing, inside ?? '', () => [inside && `› ${inside}`]);
  }
  const innermost = [...find('outline', HTMLElement).querySelectorAll('.is-running')].at(-1);
  // A leaf that ends on the tick on which it starts, as StepAside does, is never seen running.
  const between = find('between-steps', HTMLElement);
  between.hidden = !state || state.context !== null;
  between.classList.toggle('is-running', !innermost);
  lamps.forEach((lamp, index) =>
    lamp.classList.toggle(
      'has-fired',
      fired.some((one) => one.modifier === index && now - one.time < GLOW_SECONDS),
    ),
  );
  const variables = state?.variables.map(([name, value]) => [spaced(name), valueName(live.show.scene, value)]);
  const lines = state && history(state, now);
  refresh(find('inspector-now', HTMLElement), [variables, lines], () =>
    variables && lines
      ? [
          make('h2', '', state?.context ? 'What its networks press' : 'Variables'),
          make('div', 'variables', ...variables.map(([name, value]) => make('p', '', make('span', 'soft', `${name} `), value))),
          make('h2', '', state?.context ? 'Its latest contexts, and why' : 'Modifiers as they fire'),
          ...lines.map(([hue, badge, text]) =>
            make(
              'p',
              { className: hue, title: text },
              make('span', { className: 'badge', title: meaningOf(badge) }, badge),
              text,
            ),
          ),
        ]
      : [],
  );
  // Last, since the variables above take room from the outline.
  if (innermost) keepInView(innermost);
}

/** @param {Frame} frame */
function showFrame({ tick, mind: state, firings }) {
  const own = firings.filter(([agent]) => agent === watched).map(([, modifier, pause]) => ({ time: tick.t, modifier, pause }));
  fired = state ? [...own, ...fired].slice(0, FIRINGS_SHOWN) : [];
  if (!find('inspector', HTMLElement).hidden) showAgent(state, tick.t);
}

find('next-agent', HTMLButtonElement).onclick = () => {
  const all = live.room?.agents ?? [];
  watch(all[(all.indexOf(watched ?? -1) + 1) % all.length] ?? null);
};
on('room', showRoom);
on('frame', showFrame);
