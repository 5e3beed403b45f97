// The behavior in the player's place: where it would go, and what is made of the difference.

/** @import {ReplayData, Step, Stretch, Value} from '../types.js' */
/** @import {Show} from '../paint/painter.js' */
import { find, make, refresh, withCode } from '../dom.js';
import { meaningOf } from '../glossary.js';
import { edge, label, oval, ring, trace } from '../paint/shapes.js';
import { between } from '../scene.js';
import { view } from '../view.js';
import { actionName, spaced, valueName } from '../words.js';
import { verdictsOf } from './timeline.js';

const GHOST = '#f3e9ff';
/** How long the last step stays on show after its action. */
const LINGER_SECONDS = 1;

/** @template {Step | Stretch} Span @param {Span[]} spans @param {number} time */
function spanAt(spans, time) {
  return spans.findLast(({ start }) => start <= time + 1e-6);
}

/** @param {Step} step @param {Show} show @param {number} time */
function paintGhost({ start, interval, trail, deed, ghost_deed }, { scene, blend }, time) {
  const { pen } = view;
  const radius = Math.min(40, Math.max(8, 0.65 * (view.painter?.grip ?? 0) * view.scale));
  /** @param {number | null | undefined} id @param {string} color @param {number} gap */
  const circle = (id, color, gap) => {
    const target = scene.entities.get(id ?? -1);
    if (target) ring(pen, color, view.toScreen(between(target.from, target.pos, blend)), radius + gap, 2.5);
  };
  circle(deed.target, '#2f74e8', 6);
  if (trail.length === 0) return;
  const moment = Math.min(trail.length - 1, Math.max(0, (time - start) / interval));
  const [x, y] = view.toScreen(between(trail[Math.floor(moment)], trail[Math.ceil(moment)], moment % 1));
  pen.setLineDash([3, 6]);
  circle(ghost_deed?.target, GHOST, 11);
  trace(
    pen,
    trail.map((point) => view.toScreen(point)),
  );
  edge(pen, GHOST, 2.5);
  pen.setLineDash([]);
  oval(pen, 'rgb(160 110 240 / .55)', x, y, radius);
  edge(pen, GHOST, 2);
  label(pen, 'ghost', x, y - radius - 9, 11, GHOST);
}

/** @param {string[][]} sides Each side's title, and then its lines. */
function pair(sides) {
  return make(
    'div',
    'pair',
    ...sides.map(([title, ...lines]) => make('div', '', make('h2', '', title), ...lines.map((line) => make('div', '', line)))),
  );
}

/** @param {Step} step @param {Show} show */
function stepCards(step, { scene }) {
  const { deed, ghost_deed, firings, unexplained } = step;
  const sides = [
    ['The player', actionName(scene, deed)],
    ['The ghost (the tree as written)', ghost_deed ? actionName(scene, ghost_deed) : 'no action in time'],
  ];
  const [verdict] = verdictsOf(step);
  const title = unexplained ? 'Unexplained' : verdict === 'matched' ? 'Matched' : 'Explained';
  const why = unexplained && `${unexplained.reason}${unexplained.line ? ` (line ${unexplained.line})` : ''}.`;
  return {
    contents: [sides, step.start],
    build: () => [
      pair(sides),
      make(
        'div',
        verdict,
        make('h2', '', title),
        ...firings.map(({ kind, habit }) =>
          make('p', kind, make('span', { className: 'badge', title: meaningOf(kind) }, kind), ` ${habit}`),
        ),
        why && make('p', '', why[0].toUpperCase() + why.slice(1)),
        unexplained && make('p', 'soft', ...withCode(`Try: ${unexplained.advice}.`)),
      ),
    ],
  };
}

/** @param {Stretch} stretch @param {Show} show @param {number} time */
function stretchCards({ context, reason, is_scripted, controls }, { scene, focus }, time) {
  /** @param {Iterable<[string, Value]>} values */
  const lines = (values) =>
    [...values]
      .map(
        ([name, value]) =>
          `${spaced(name)} ${valueName(scene, typeof value === 'number' && Math.abs(value) > 5 ? Math.round(value) : value)}`,
      )
      .sort();
  const own = lines(Object.entries(controls.findLast(([since]) => since <= time)?.[1] ?? {}));
  const sides = [
    ['The player', ...lines(scene.controls.get(focus ?? -1) ?? [])],
    ['The ghost', ...own, ...(is_scripted ? ['and a script'] : [])],
  ];
  return {
    contents: [sides, context, reason],
    build: () => [
      make(
        'div',
        '',
        make('h2', '', 'Context'),
        make('strong', '', context),
        make('p', 'soft', `Why: ${spaced(reason)}`),
        reason.includes('sentinel') && make('p', 'soft', `Sentinel: ${meaningOf('sentinel')}`),
      ),
      pair(sides),
    ],
  };
}

/** @param {ReplayData} data @param {Show} show @param {number} time */
export function showGhost(data, show, time) {
  const [step, stretch] = [spanAt(data.steps, time), spanAt(data.stretches, time)];
  const cards =
    (step && time < step.end + LINGER_SECONDS && stepCards(step, show)) ||
    (stretch && time <= stretch.end && stretchCards(stretch, show, time));
  if (step && cards) paintGhost(step, show, time);
  refresh(find('verdict', HTMLElement), cards ? [data.file, cards.contents] : null, () => (cards ? cards.build() : []));
}
