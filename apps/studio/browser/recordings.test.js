// Who plays, where, and what becomes of their recordings.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { Studio, kitchenWith, play, until } from './studio.js';

const recordings = (studio, folder = 'recordings') => fs.readdirSync(studio.path(`kitchen/${folder}`));

/** Opens the one recording, and marks its end so many seconds in. */
async function markEnd(page, seconds) {
  await page.getByRole('tab', { name: 'Recordings' }).click();
  await page.locator('.recording-entry').first().getByRole('button', { name: 'Replay' }).click();
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByLabel('Time').fill(String(seconds));
  await page.getByRole('button', { name: 'End here' }).click();
}

/** As a slow hand does it: the page has changed under the pointer before the second click. */
async function doubleClick(page, button, hasChanged) {
  await button.hover();
  await page.mouse.down();
  await page.mouse.up();
  await hasChanged.waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  // Requests are answered in order, so once this one is, any that the click made has been.
  const crowd = await page.evaluate(() => 1 - window.live.room.crowd);
  await page.evaluate(async (crowd) => (await import('./socket.js')).ask('crowd', crowd), crowd);
  await until(page, (crowd) => window.live.room.crowd === crowd, crowd);
}

test('each browser plays under a pseudonym of its own, which it keeps', async (context) => {
  const studio = await new Studio(context).start();
  const pages = [await studio.visit('kitchen'), await studio.visit('kitchen')];
  for (const page of pages) await page.locator('#play').click();
  const people = await until(pages[0], () => window.live.room.people.length === 2 && window.live.room.people);
  const names = await Promise.all(pages.map((page) => page.getByLabel('Name').inputValue()));
  assert.notEqual(names[0], names[1]);
  assert.deepEqual(people.map(([, name]) => name).sort(), names.toSorted());

  await studio.kill();
  await pages[0].goto((await studio.start()).address);
  await pages[0].getByLabel('Name').fill('');
  await pages[0].locator('#projects [aria-current="true"]').waitFor();
  await pages[0].locator('#play').click();
  assert.equal(await pages[0].getByLabel('Name').inputValue(), names[0]);
});

test('bringing back the whole of a trimmed recording undoes the trim, and a stale tab cannot trim', async (context) => {
  const studio = await kitchenWith(context, 1).start();
  const file = 'kitchen/recordings/cramped_room-1.jsonl';
  const whole = studio.lines(file);
  const [page, stale] = [await studio.visit('kitchen'), await studio.visit('kitchen')];
  await markEnd(page, 60);
  await markEnd(stale, 30);
  await page.getByRole('button', { name: 'Trim', exact: true }).dblclick();
  await page.locator('#clock', { hasText: '/ 1:00' }).waitFor();
  assert.equal(await page.locator('#toasts .bad').count(), 0);
  const part = studio.lines(file);

  await stale.getByRole('button', { name: 'Trim', exact: true }).click();
  await stale.getByText('has changed since it was opened here').waitFor();
  assert.deepEqual([studio.lines(file), recordings(studio, 'trash').length], [part, 1]);

  fs.copyFileSync(studio.path(file), studio.path('other.jsonl'));
  studio.edit('other.jsonl', (text) => text.replaceAll('"key":"-"', '"key":"I"'));
  fs.renameSync(studio.path('other.jsonl'), studio.path('kitchen/recordings/other.jsonl'));
  await page.getByText('Learn uses these (2)').waitFor();
  await page.getByRole('button', { name: 'Bring back' }).click();
  await page.getByText('It replaces 1 recording').waitFor();
  assert.deepEqual(recordings(studio), ['cramped_room-1.jsonl', 'other.jsonl']);
  assert.deepEqual(studio.lines(file), whole);
  assert.deepEqual(studio.lines('kitchen/trash/cramped_room-1-2.jsonl'), part);
});

test('a double-click moves one recording', async (context) => {
  const studio = await kitchenWith(context, 4).start();
  fs.mkdirSync(studio.path('kitchen/trash'));
  const page = await studio.visit('kitchen');
  await page.getByRole('tab', { name: 'Recordings' }).click();
  await doubleClick(page, page.getByRole('button', { name: 'Throw away' }).first(), page.getByText('Thrown away (1)'));
  assert.equal(recordings(studio, 'trash').length, 1);

  for (const name of recordings(studio).slice(1))
    fs.renameSync(studio.path(`kitchen/recordings/${name}`), studio.path(`kitchen/trash/${name}`));
  await page.getByText('Thrown away (3)').waitFor();
  await doubleClick(page, page.getByRole('button', { name: 'Bring back' }).last(), page.getByText('Thrown away (2)'));
  assert.equal(recordings(studio, 'trash').length, 2);
});

for (const project of ['kitchen', 'quest']) {
  test(`in the ${project}, the place changes between recordings and is refused during one`, async (context) => {
    const page = await (await new Studio(context).start()).visit(project);
    await page.getByLabel('Place').selectOption('1');
    await play(page, 'tester');
    await page.getByLabel('Place').selectOption('0');
    await page.getByText('the place cannot change').waitFor();
    assert.deepEqual(
      [await page.getByLabel('Place').inputValue(), await page.evaluate(() => window.live.room.setting.place)],
      ['1', 1],
    );
  });
}

test('cards show their length and which is replayed, and the trash is in view below any number of them', async (context) => {
  const studio = kitchenWith(context, 12);
  const zipped = studio.path('kitchen/recordings/cramped_room-2.jsonl');
  fs.writeFileSync(`${zipped}.gz`, gzipSync(fs.readFileSync(zipped)));
  fs.rmSync(zipped);
  const page = await (await studio.start()).visit('kitchen');
  await page.getByRole('tab', { name: 'Recordings' }).click();
  const card = (name) => page.locator('.recording-entry', { hasText: name });
  for (const name of ['cramped_room-1.jsonl', 'cramped_room-2.jsonl.gz']) assert.match(await card(name).textContent(), /3:00 · /);

  await card('cramped_room-3.').getByRole('button', { name: 'Replay' }).click();
  await page.locator('#replayed', { hasText: 'cramped_room-3.jsonl' }).waitFor();
  assert.match(await page.locator('.recording-entry[aria-current="true"]').textContent(), /^cramped_room-3\./);

  await page.getByRole('button', { name: 'Throw away' }).first().click();
  const { y, height } = await page.getByRole('button', { name: 'Bring back' }).boundingBox();
  assert.ok(y > 0 && y + height <= page.viewportSize().height);
});
