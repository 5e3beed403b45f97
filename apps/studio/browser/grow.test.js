// A designer takes some proposals, and their file gets exactly those.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Studio } from './studio.js';

test('proposals are accepted, rejected and taken back, and an edited tree is left alone', async (context) => {
  const studio = new Studio(context);
  studio.command('new', 'quest', 'quest');
  const file = studio.path('quest/tree.xml');
  fs.copyFileSync(studio.path('quest/btree1.xml'), file);
  const [original, read] = [fs.readFileSync(file, 'utf8'), () => fs.readFileSync(file, 'utf8')];
  const page = await (await studio.start()).visit('quest');
  await page.getByRole('tab', { name: 'Grow' }).click();
  await page.getByRole('button', { name: 'Look for proposals' }).click();

  const talk = page.locator('.proposal', { hasText: 'Add “interact npc”' });
  await talk.locator('.added', { hasText: 'verb="interact"' }).first().waitFor();
  assert.match(await talk.textContent(), /Unexplained actions go from \d\d\.\d% to \d\.\d%/);
  assert.equal(read(), original);

  const other = page.locator('.proposal').nth(1);
  await other.getByRole('button', { name: 'Reject' }).click();
  await other.getByText('It is not in your tree.').waitFor();
  assert.equal(read(), original);

  await talk.getByRole('button', { name: 'Accept' }).click();
  await talk.getByText('It is in your tree.').waitFor();
  const added = await talk.locator('.added').count();
  assert.equal(read().split('\n').length, original.split('\n').length + added);
  assert.ok(read().includes('verb="interact"'));

  await talk.getByRole('button', { name: 'Reject' }).click();
  await talk.getByText('It is not in your tree.').waitFor();
  assert.equal(read(), original);

  fs.appendFileSync(file, '<!-- mine -->\n');
  await page.getByText('The tree has been edited since').waitFor();
  assert.ok(await talk.getByRole('button', { name: 'Accept' }).isDisabled());
});
