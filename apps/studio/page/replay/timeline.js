// The marks under a replay: a verdict for each step of a tree, or each time in a context.

/** @import {ReplayData, Step} from '../types.js' */
import { fill, find, make } from '../dom.js';
import { meaningOf } from '../glossary.js';
import { scatter } from '../paint/shapes.js';

/** @param {string} name */
function colorOfName(name) {
  const digest = [...name].reduce((sum, letter, index) => sum + letter.charCodeAt(0) * (index + 1), 0);
  return `hsl(${Math.round(scatter(digest) * 360)} 60% 62%)`;
}

/** Pauses aside: the modifiers that a step needed, or what it is without any. @param {Step} step */
export function verdictsOf({ firings, unexplained }) {
  const kinds = [...new Set(firings.map(({ kind }) => kind))].filter((kind) => kind !== 'Delay');
  return unexplained ? ['unexplained'] : kinds.length > 0 ? kinds : ['matched'];
}

/** @param {ReplayData} data @param {number} time */
export function percentAt({ start, end }, time) {
  return (100 * (time - start)) / (end - start || 1);
}

/** @param {ReplayData} data */
export function showTimeline(data) {
  /** @param {string} name */
  const swatch = (name) => {
    const element = make('i', data.steps.length > 0 ? name : '');
    if (data.steps.length === 0) element.style.setProperty('--hue', colorOfName(name));
    return element;
  };
  const spans = [
    ...data.steps.map((step) => ({ ...step, names: verdictsOf(step) })),
    ...data.stretches.map((stretch) => ({ ...stretch, names: [stretch.context] })),
  ];
  const marks = find('marks', HTMLElement);
  fill(marks);
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { start, end, names } of spans) {
    const mark = marks.appendChild(make('div', '', ...names.map(swatch)));
    Object.assign(mark.style, { left: `${percentAt(data, start)}%`, width: `${percentAt(data, end) - percentAt(data, start)}%` });
    names.forEach((name) => counts.set(name, (counts.get(name) ?? 0) + 1));
  }
  const entries = [...counts].sort((one, other) => other[1] - one[1]);
  fill(
    find('legend', HTMLElement),
    ...entries.map(([name, count]) => make('span', { title: meaningOf(name) }, swatch(name), `${name} ${count}`)),
    spans.length === 0 &&
      'The timeline is empty: the project has no behavior, or this player does nothing that the behavior can learn from.',
  );
}
