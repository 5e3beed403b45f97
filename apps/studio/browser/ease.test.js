// What a new designer needs to see, on a small laptop's screen.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Studio, kitchenWith, play, until } from './studio.js';

test('a learned project, opened again', async (context) => {
  const studio = kitchenWith(context, 2);
  studio.command('learn', 'kitchen/tree.xml', 'kitchen/recordings', '--no-movement', '-o', 'kitchen/model');
  const idle = '<root BTCPP_format="4"><BehaviorTree ID="Main"><StepAside/></BehaviorTree></root>';
  fs.writeFileSync(studio.path('kitchen/idle.xml'), idle);
  const page = await (await studio.start()).visit('kitchen');

  await context.test('has its agents, and says so when it has none', async () => {
    await until(page, () => window.live.room.agents.length === 2);
    await page.getByLabel('Agents').fill('0');
    await page.getByText('No agents are playing').waitFor();
    await page.getByLabel('Agents').fill('2');
  });

  await context.test('explains its words', async () => {
    await page.getByText('What the words mean').click();
    for (const term of ['Suppress', 'IgnoreCondition', 'Pin', '1×', 'sentinel', 'AUC'])
      assert.ok(await page.locator('.glossary dt', { hasText: term }).isVisible(), term);
    await page.getByText('What the words mean').click();
    assert.match(await page.locator('.habit.Delay .badge').first().getAttribute('title'), /^Players wait/);
  });

  await context.test('always has a row of the followed cook lit and in view', async () => {
    await until(page, () => window.live.room.agents.length === 2);
    await page.getByRole('tab', { name: 'Agent' }).click();
    await page.getByRole('button', { name: 'Pick an agent' }).click();
    await page.evaluate(async () => {
      window.seen = [];
      (await import('./socket.js')).on('frame', ({ mind }) => {
        const row = [...document.querySelectorAll('#inspector .is-running')].at(-1);
        const box = row?.getBoundingClientRect();
        const isInView = box && row.contains(document.elementFromPoint(box.x + 10, box.y + box.height / 2));
        if (mind) window.seen.push(isInView ? row.textContent : null);
      });
    });
    await until(page, () => new Set(window.seen).size >= 6 && document.querySelector('#outline').scrollTop > 0);
    await page.getByLabel('Behavior').selectOption('idle.xml');
    await page.locator('#outline', { hasText: 'idle.xml' }).waitFor();
    await page.locator('.is-running', { hasText: 'Between steps' }).waitFor();
    assert.ok(!(await page.evaluate(() => window.seen)).includes(null));
    await page.getByLabel('Behavior').selectOption('tree.xml');
    await until(page, () => window.live.room.is_learned);
  });

  await context.test('opens an example paused, with verdicts that cover nothing and can be closed', async () => {
    await page.getByRole('tab', { name: 'Habits' }).click();
    const habit = page.locator('.habit').first();
    await habit.getByRole('button', { name: 'Examples' }).click();
    await habit.locator('.examples button').first().click();
    await page.locator('#verdict', { hasText: 'The player' }).waitFor();
    assert.equal(await page.locator('#pause').textContent(), 'Play');
    const [cards, world] = [await page.locator('#verdict').boundingBox(), await page.locator('#world').boundingBox()];
    assert.ok(cards.x + cards.width <= world.x);
    await page.getByRole('button', { name: 'Hide verdicts' }).click();
    assert.ok(await page.locator('#verdict').isHidden());
    await page.getByRole('button', { name: '← Live' }).click();
  });

  await context.test("lets a renamed node's dial be removed, and keeps the others", async () => {
    await page.getByLabel('Humanness').press('ArrowLeft');
    await page.locator('.habit.Delay', { hasText: '“serve the soup”' }).getByRole('button', { name: 'Pin' }).click();
    await until(page, () => Object.keys(window.live.room.dials.modifiers).length === 1);
    studio.edit('kitchen/tree.xml', (text) => text.replaceAll('name="serve', 'name="deliver'));
    await page.getByRole('button', { name: 'Remove it' }).click();
    await until(page, () => window.live.room.warnings.length === 0);
    const { dials } = studio.command('tune', 'kitchen/model');
    assert.deepEqual([dials.humanness, dials.modifiers ?? {}], [0.95, {}]);
  });
});

test('a person alone in the kitchen', async (context) => {
  const page = await (await new Studio(context).start()).visit('kitchen');
  const holdsOnion = () => window.live.show.scene.entities.get(window.live.show.you).attrs.get('held') === 'onion';

  await context.test('loses an error once its cause is gone', async () => {
    await page.locator('#learn').click();
    await page.locator('#notices .bad').waitFor();
    await play(page, 'tester');
    await page.locator('#notices .bad').waitFor({ state: 'detached' });
  });

  await context.test('is told of the empty seat, and gets past its cook to the crate', async () => {
    await page.getByText('Nobody plays the other cook').waitFor();
    const [x, y] = await page.evaluate(() => window.view.toScreen([4, 1]));
    await page.locator('#world').click({ position: { x, y } });
    await until(page, holdsOnion);
  });

  await context.test('keeps the keys after pressing Learn', async () => {
    await page.locator('#learn').click();
    assert.equal(await page.evaluate(() => document.activeElement.id), 'world');
  });
});
