// The project's recordings.

/** @import {Room, RecordingEntry} from '../types.js' */
import { button, emptyState, find, make, refresh } from '../dom.js';
import { NO_RECORDINGS } from '../live.js';
import { toast } from '../notices.js';
import { closeReplay, markReplayed, openReplay, replayedFile } from '../replay/replay.js';
import { ask, on } from '../socket.js';
import { baseName, clock, counted, spaced } from '../words.js';

const TRASH = 'trash';

/** Its card is about to go, and must not take the focus with it. @param {string} request @param {string} file */
function move(request, file) {
  ask(request, file);
  find('tab-recordings', HTMLElement).focus();
}

/** @param {string} file */
function discard(file) {
  if (replayedFile() === file) closeReplay();
  move('discard', file);
}

/** @param {RecordingEntry} recording */
function card({ file, folder, map, players, is_synthetic, is_live, seconds, written_at }) {
  const who = players.length > 2 ? counted(players.length, 'player') : players.join(' and ');
  const when = written_at && new Date(written_at * 1000).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  const facts =
    map === null
      ? 'This file cannot be read. Press Replay to see why.'
      : [seconds !== null && clock(seconds), who, spaced(map), when].filter(Boolean).join(' · ');
  const change = folder === TRASH ? button('Bring back', () => move('restore', file)) : button('Throw away', () => discard(file));
  const name = make('strong', { className: 'grows', title: file }, baseName(file));
  const element = make(
    'div',
    'card recording-entry',
    make(
      'div',
      'row',
      name,
      make('span', 'badge replaying', 'replaying'),
      is_live && make('span', 'badge recording', 'recording'),
      is_synthetic && make('span', 'badge', 'synthetic'),
    ),
    make('p', 'soft', facts),
    !is_live &&
      make(
        'div',
        'row',
        button('Replay', () => openReplay(file)),
        ['', 'recordings', TRASH].includes(folder) && change,
      ),
  );
  element.dataset.file = file;
  return element;
}

/** @param {Room} room */
function showRoom({ recordings, setting }) {
  const newestFirst = recordings.toSorted((one, other) => (other.written_at ?? Infinity) - (one.written_at ?? Infinity));
  const [thrown, kept] = [true, false].map((isThrown) => newestFirst.filter(({ folder }) => (folder === TRASH) === isThrown));
  const advice = setting?.takes_people ? 'Whatever you play is recorded, and appears here.' : NO_RECORDINGS;
  refresh(find('kept', HTMLElement), [kept, advice], () => {
    if (kept.length === 0) return [emptyState('No recordings yet', advice)];
    return [true, false].flatMap((isTaught) => {
      const own = kept.filter(({ is_taught }) => is_taught === isTaught);
      const title = isTaught ? 'Learn uses these' : 'Not learned from';
      return own.length > 0 ? [make('h2', '', `${title} (${own.length})`), ...own.map(card)] : [];
    });
  });
  const trash = find('trash', HTMLElement);
  trash.hidden = thrown.length === 0;
  refresh(trash, thrown, () => [make('summary', '', `Thrown away (${thrown.length})`), ...thrown.map(card)]);
  markReplayed();
}

on('room', showRoom);
on('stopped', (file) => {
  if (file) toast(`Saved ${baseName(file)}.`, { offer: ['Replay', () => openReplay(file)] });
  else toast('That recording had no action in it, and was thrown away.');
});
on('discarded', (file) => toast(`${baseName(file)} is in the trash.`, { offer: ['Undo', () => ask('restore', file)] }));
on('restored', (replaced) => {
  if (replaced.includes(replayedFile() ?? '')) closeReplay();
  if (replaced.length > 0) toast(`It replaces ${counted(replaced.length, 'recording')} of the same play, now in the trash.`);
});
