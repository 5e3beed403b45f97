// The marks under a replay: a verdict for each step of a tree, or each time in a context.

/** @import {Reel, Step} from '../types.js' */
import { fill, find, make } from '../dom.js';
import { colorOfName } from '../paint/plain.js';

/** Pauses aside: the modifiers that a step needed, or what it is without any. @param {Step} step */
export function verdictsOf({ firings, unexplained }) {
  const kinds = [...new Set(firings.map(({ kind }) => kind))].filter((kind) => kind !== 'Delay');
  return unexplained ? ['unexplained'] : kinds.length > 0 ? kinds : ['matched'];
}

/** @param {Reel} reel @param {number} time */
export function percentAt({ start, end }, time) {
  return (100 * (time - start)) / (end - start || 1);
}

/** @param {Reel} reel */
export function showTimeline(reel) {
  /** @param {string} name */
  const swatch = (name) => {
    const element = make('i', reel.steps.length > 0 ? name : '');
    if (reel.steps.length === 0) element.style.setProperty('--hue', colorOfName(name));
    return element;
  };
  const spans = [
    ...reel.steps.map((step) => ({ ...step, names: verdictsOf(step) })),
    ...reel.stretches.map((stretch) => ({ ...stretch, names: [stretch.context] })),
  ];
  const marks = find('marks', HTMLElement);
  fill(marks);
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { start, end, names } of spans) {
    const mark = marks.appendChild(make('div', '', ...names.map(swatch)));
    Object.assign(mark.style, { left: `${percentAt(reel, start)}%`, width: `${percentAt(reel, end) - percentAt(reel, start)}%` });
    names.forEach((name) => counts.set(name, (counts.get(name) ?? 0) + 1));
  }
  const entries = [...counts].sort((one, other) => other[1] - one[1]);
  fill(
    find('legend', HTMLElement),
    ...entries.map(([name, count]) => make('span', '', swatch(name), `${name} ${count}`)),
    spans.length === 0 &&
      'There is nothing to mark: the project has no behavior, or this player does nothing that it learns from.',
  );
}
