// Messages: those that pass, over the game, and those that stand, above the panels.

/** @import {Problem, Room} from './types.js' */
import { button, find, make, refresh } from './dom.js';
import { ask, on } from './socket.js';
import { baseName, counted } from './words.js';

const TOAST_MILLISECONDS = 6000;
const MOST_TOASTS = 3;

/** @type {Room['dials']} */
let dials = null;

/**
 * @param {string} text
 * @param {{isBad?: boolean, offer?: [label: string, act: () => void]}} [options]
 */
export function toast(text, { isBad = false, offer } = {}) {
  const toasts = find('toasts', HTMLElement);
  const shown = make('div', isBad ? 'bad' : '', text);
  if (offer) {
    shown.append(
      button(offer[0], () => {
        shown.remove();
        offer[1]();
      }),
    );
  }
  if (isBad)
    shown.append(
      Object.assign(
        button('×', () => shown.remove()),
        { ariaLabel: 'Close' },
      ),
    );
  toasts.append(shown);
  if (toasts.childElementCount > MOST_TOASTS) toasts.firstElementChild?.remove();
  setTimeout(() => shown.remove(), TOAST_MILLISECONDS * (isBad ? 2 : 1));
}

/** @param {Problem} problem */
export function tell({ file, line, cause, help }) {
  toast(`${baseName(file)}${line ? `:${line}` : ''}: ${cause}${help ? `; ${help}` : ''}`, { isBad: true });
}

/** @param {Problem} problem */
export function described({ file, line, cause, help }) {
  const place = make('code', { title: file }, baseName(file) + (line ? `:${line}` : ''));
  return make('p', 'problem', place, ` ${cause}`, help && make('span', 'soft', ` — ${help}`));
}

/** @param {Problem[]} warnings */
export function folded(warnings) {
  return (
    warnings.length > 0 &&
    make('details', '', make('summary', '', counted(warnings.length, 'warning')), ...warnings.map(described))
  );
}

/** @param {string} title @param {Problem[]} problems */
function failure(title, problems) {
  return problems.length > 0 && make('div', 'bad', make('strong', '', title), ...problems.map(described));
}

/** The saved dials that name no habit of the model, as after a node was renamed. @param {Room} room */
function strayDials({ dials, outline }) {
  const known = (outline?.modifiers ?? []).flatMap(({ name, id }) => [name, id]);
  return Object.keys(dials?.modifiers ?? {}).filter((name) => !known.includes(name));
}

/** @param {string} name */
function strayDial(name) {
  const remove = () => {
    delete dials?.modifiers[name];
    ask('dials', dials);
  };
  return make('p', '', `The dial “${name}” belongs to no habit of this model. `, button('Remove it', remove));
}

/** @param {Room} room */
function showStanding(room) {
  const { problems, game_failure, misspelt, unknown, warnings, learning, is_stale, behavior } = room;
  const [isStale, strays] = [is_stale && !learning.is_under_way, strayDials(room)];
  dials = room.dials;
  const shown = [problems, game_failure, misspelt, unknown, warnings, learning.problems, isStale, behavior, strays];
  refresh(find('notices', HTMLElement), shown, () => [
    failure('The game has failed.', game_failure),
    failure('A file has an error. Fix it and save, and the studio will reload it.', problems),
    failure('A name looks misspelt. Fix it and save or, if it is right, press Learn.', misspelt),
    isStale && make('p', '', `The edit to ${behavior} is not used until it is learned. Agents still use the previous model.`),
    String(problems.map(({ cause }) => cause)) !== String(learning.problems.map(({ cause }) => cause)) &&
      failure('Nothing was learned.', learning.problems),
    unknown.length > 0 && make('div', '', ...unknown.map(described)),
    ...strays.map(strayDial),
    folded(warnings),
  ]);
}

on('room', showStanding);
on('problem', tell);
// What was refused during a take is allowed again.
on('stopped', () => document.querySelectorAll('#toasts .bad').forEach((shown) => shown.remove()));
