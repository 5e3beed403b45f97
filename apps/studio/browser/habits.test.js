// What the studio says of a model must be what the report says, and what the agents do.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Studio, until } from './studio.js';

test("the kitchen's cards have the report's rates, their own examples and the agents' pauses", async (context) => {
  const studio = new Studio(context);
  studio.command('new', 'kitchen', 'kitchen');
  for (const name of fs.readdirSync(studio.path('kitchen/recordings')))
    if (!/^(counter_circuit|cramped_room)-[1-4]\./.test(name)) fs.rmSync(studio.path(`kitchen/recordings/${name}`));
  const { findings, movement } = studio.command('learn', 'kitchen/tree.xml', 'kitchen/recordings', '-o', 'kitchen/model');
  const page = await (await studio.start()).visit('kitchen');
  await page.locator('.habit').first().waitFor();

  await context.test('each habit of the report has a card with its counts', async () => {
    const cards = await page.locator('.habit').allTextContents();
    const choices = findings.filter(({ modifier }) => modifier === 'SetPreference');
    assert.ok(choices.some(({ habit }) => habit.includes('fails the test')));
    for (const { habit, times, chances } of choices) {
      const rate = `SetPreference${times.toLocaleString('en')} of ${chances.toLocaleString('en')} decision point`;
      assert.ok(
        cards.some((card) => card.startsWith(habit + rate)),
        habit + rate,
      );
    }
  });

  await context.test('the two habits of one choice share no example', async () => {
    const found = await page.evaluate(async () => {
      const { ask, on } = await import('./socket.js');
      const { modifiers } = window.live.room.outline;
      const first = modifiers.findIndex(({ name }, index) => name === modifiers[index + 1]?.name);
      const examples = (index) =>
        new Promise((resolve) => {
          on('examples', ({ found }) => resolve(found.map(({ file, player, time }) => `${file} ${player} ${time}`)));
          ask('examples', index);
        });
      return [await examples(first), await examples(first + 1)];
    });
    assert.ok(found.every((examples) => examples.length > 0));
    assert.equal(new Set(found.flat()).size, found.flat().length);
  });

  await context.test("a Delay's card counts the pauses that learned movement makes", async () => {
    assert.ok(movement);
    await page.getByLabel('Agents').fill('2');
    await page
      .locator('.habit.Delay', { hasText: /agents: [1-9]/ })
      .first()
      .waitFor();
  });
});

test('an edit that agents do not play by is told in view', async (context) => {
  const studio = new Studio(context);
  studio.command('new', 'quest', 'quest');
  studio.command('learn', 'quest/tree.xml', 'quest/recordings', '--no-movement', '-o', 'quest/model');
  const page = await (await studio.start()).visit('quest');
  const learned = fs.readFileSync(studio.path('quest/model/tree.xml'), 'utf8');

  await context.test("an unexplained step's reason fits a ghost that went elsewhere", async () => {
    await page.getByRole('tab', { name: 'Recordings' }).click();
    await page.getByRole('button', { name: 'Replay' }).click();
    await page.getByLabel('Player', { exact: true }).selectOption({ label: 'synthetic player 3' });
    await page.locator('#legend', { hasText: 'unexplained 1' }).waitFor();
    // The player heads for sage 96 before it has grown back.
    await page.getByLabel('Time').fill('156');
    await page.locator('#verdict', { hasText: /sage 96.*sage 101.*set off before the tree could choose their target/ }).waitFor();
    await page.getByRole('button', { name: '← Live' }).click();
  });

  for (const [right, wrong] of [
    ['kinds="npc"', 'kinds="npcs"'],
    ['verb="attack"', 'verb="atack"'],
  ]) {
    await context.test(`${wrong} is an error, and is not learned`, async () => {
      studio.edit('quest/tree.xml', (text) => text.replace(right, wrong));
      await page
        .locator('#notices .bad', { hasText: new RegExp(`tree.xml:\\d+.*${wrong.split('"')[1]}.*did you mean`) })
        .waitFor();
      assert.equal(await page.evaluate(() => window.live.room.learning.is_under_way), false);
      assert.equal(fs.readFileSync(studio.path('quest/model/tree.xml'), 'utf8'), learned);
      studio.edit('quest/tree.xml', (text) => text.replace(wrong, right));
      await until(
        page,
        () => window.live.room.misspelt.length === 0 && !window.live.room.is_stale && !window.live.room.learning.is_under_way,
      );
    });
  }

  await context.test('without recordings, an edit is said to be unused', async () => {
    fs.rmSync(studio.path('quest/recordings'), { recursive: true });
    await page.getByText('No recordings yet').waitFor();
    studio.edit('quest/tree.xml', (text) => text.replace('name="talk"', 'name="have a word"'));
    await page.getByText('The edit to tree.xml is not used').waitFor();
  });
});
