import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT, Studio, clickNearest, play, until } from './studio.js';

const holds = (page, item) =>
  until(page, (item) => window.live.show.scene.entities.get(window.live.show.you).attrs.get('held') === item, item);

test('a person cooks a soup beside no one, and agents learn to', async (context) => {
  const studio = await new Studio(context).start();
  const page = await studio.visit('kitchen');
  await play(page, 'tester');
  // From the start, the crate is one step up and then to the left.
  for (const key of ['ArrowUp', 'ArrowLeft']) {
    const before = await page.evaluate(() => window.live.show.scene.time);
    await page.keyboard.press(key);
    await until(page, (before) => window.live.show.scene.time > before + 0.6, before);
  }
  await page.keyboard.press('Space');
  for (let onion = 0; onion < 3; onion++) {
    if (onion > 0) await clickNearest(page, 'onion_crate');
    await holds(page, 'onion');
    await clickNearest(page, 'pot');
    await holds(page, 'none');
  }
  await clickNearest(page, 'dish_stack');
  await holds(page, 'dish');
  await until(page, () => [...window.live.show.scene.entities.values()].some(({ attrs }) => attrs.get('ready')));
  await clickNearest(page, 'pot');
  await holds(page, 'soup');
  await clickNearest(page, 'hatch');
  await page.getByText('20 points').waitFor();

  await page.locator('#learn').click();
  await page.locator('.habit').first().waitFor();
  await page.locator('#play').click();
  await page.getByText(/^[4-9]0 points/).waitFor();

  await page.getByLabel('Behavior').selectOption('contexts.toml');
  await page.getByRole('tab', { name: 'Agent' }).click();
  await page.getByRole('button', { name: 'Pick an agent' }).click();
  await page.getByText('Its latest contexts, and why').waitFor();
  await page.locator('.node.is-running').waitFor();
});

test('a Quake II demo is replayed from above, with its contexts', async (context) => {
  const studio = new Studio(context);
  const demos = path.join(ROOT, '../shared/data/quake2');
  studio.command('new', 'quake', 'quake');
  studio.command('import', 'quake', path.join(demos, 'duel.dm2'), '--maps', demos, '-o', 'quake/recordings');
  const page = await (await studio.start()).visit('quake');
  await page.getByText('This game cannot be played here').waitFor();
  await page.getByRole('button', { name: 'Replay' }).click();
  await page.locator('#legend', { hasText: 'Item-Hunting' }).waitFor();
  assert.ok((await page.locator('#marks > div').count()) > 10);
  await page.locator('#verdict', { hasText: /Context.*Why:.*The player.*forward.*The ghost/ }).waitFor();
});
