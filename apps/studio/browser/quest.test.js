import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Studio, clickNearest, entity, play, until } from './studio.js';

const RECORDING = 'quest/recordings/take-001.jsonl';

async function inTheGlade(context) {
  const studio = await new Studio(context).start();
  fs.copyFileSync(new URL('glade.toml', import.meta.url), studio.path('quest/world.toml'));
  return studio;
}

async function walk(page, key, id) {
  const { pos } = await entity(page, id);
  await page.keyboard.down(key);
  await until(
    page,
    ([id, [x, y]]) => {
      const now = window.live.show.scene.entities.get(id).pos;
      return Math.hypot(now[0] - x, now[1] - y) > 1;
    },
    [id, pos],
  );
  await page.keyboard.up(key);
  return pos;
}

async function killNearest(page) {
  const rat = await clickNearest(page, 'mob');
  await until(page, (id) => window.live.show.scene.entities.get(id).kind === 'corpse', rat);
  return rat;
}

async function acceptQuest(page) {
  await clickNearest(page, 'npc');
  await page.locator('#display', { hasText: 'Kill: rat, 0 of 2' }).waitFor();
}

test('a person plays a quest, presses Learn, and meets agents with their habits', async (context) => {
  const studio = await inTheGlade(context);
  const page = await studio.visit('quest');
  const skipsLoot = page.locator('.habit', { hasText: 'pass over “loot the kill”' });

  await context.test('Learn before any play says what to do', async () => {
    await page.locator('#learn').click();
    await page.locator('#notices', { hasText: /play .*first/ }).waitFor();
  });

  await context.test('keys and the mouse finish the quest, and all is recorded', async () => {
    const me = await play(page, 'tester');
    const start = await walk(page, 'KeyD', me);
    assert.ok((await entity(page, me)).pos[0] > start[0]);
    await acceptQuest(page);
    const rat = await killNearest(page);
    await page.keyboard.press('Space');
    await until(page, (id) => window.live.show.scene.entities.get(id).kind === 'bones', rat);
    await page.keyboard.press('KeyQ');
    await killNearest(page);
    await clickNearest(page, 'npc');
    await page.getByText('You finished “Rats in the grain”').waitFor();
    await page.keyboard.press('Escape');
    await page.getByText('Saved take-001.jsonl').waitFor();

    const [header, ...ticks] = studio.lines(RECORDING);
    assert.deepEqual(header.players, [{ entity: me, name: 'tester', source: 'person' }]);
    const all = (key) => ticks.flatMap((tick) => tick[key] ?? []);
    assert.deepEqual(
      all('actions').map(({ verb }) => verb),
      ['interact', 'attack', 'loot', 'attack', 'interact'],
    );
    const events = all('events').map(({ name }) => name);
    ['select', 'quest_accepted', 'quest_progress', 'close_log', 'quest_turned_in'].forEach((name) =>
      assert.ok(events.includes(name), name),
    );
    assert.ok(all('controls').some(({ values }) => values.walk_x === 1));
  });

  await context.test('the agents that Learn brings on finish it too', async () => {
    await page.locator('#learn').click();
    await skipsLoot.waitFor();
    await page.getByLabel('Agents').fill('2');
    await page.getByText(/Agents have finished \d+ quest/).waitFor();
  });

  await context.test('an agent shows its running branch, its variables and its modifiers', async () => {
    await page.getByRole('tab', { name: 'Agent' }).click();
    await page.getByRole('button', { name: 'Pick an agent' }).click();
    await page.locator('.node.is-running', { hasText: 'fight a mob' }).waitFor();
    await page.locator('.variables', { hasText: /target rat \d+/ }).waitFor();
    await page.locator('#inspector-now .badge').first().waitFor();
  });

  await context.test('a dial reaches the model that the crowd plays by', async () => {
    await page.getByRole('tab', { name: 'Habits' }).click();
    await skipsLoot.getByRole('slider').press('End');
    await skipsLoot.getByText('16×').waitFor();
    await skipsLoot.getByText(/agents: [1-9]/).waitFor();
    await skipsLoot.getByRole('slider').press('Home');
    await skipsLoot.getByText('off', { exact: true }).waitFor();
  });

  await context.test('dials are saved, and survive learning again', async () => {
    await skipsLoot.getByRole('button', { name: 'Pin' }).click();
    await skipsLoot.getByText('50%').waitFor();
    await page.getByLabel('Humanness').press('ArrowLeft');
    await page.locator('.dials', { hasText: '95%' }).waitFor();
    await page.locator('#learn').click();
    await until(page, () => !window.live.room.learning.is_under_way);
    const { dials } = studio.command('tune', 'quest/model');
    assert.deepEqual([dials.humanness, Object.values(dials.modifiers)], [0.95, [{ pinned: 0.5 }]]);
    studio.command('tune', 'quest/model', '--humanness', '0.4');
    await page.locator('.dials', { hasText: '40%' }).waitFor();
    await page.getByRole('button', { name: 'As learned' }).click();
    await skipsLoot.getByText('1×').waitFor();
  });

  await context.test("a modifier's example opens the replay at that step", async () => {
    await skipsLoot.getByRole('button', { name: 'Examples' }).click();
    await skipsLoot.getByRole('button', { name: /tester at .* before “interact”/ }).click();
    await page.locator('#verdict', { hasText: /The player.*interact: Miller.*The ghost.*loot.*Explained.*Suppress/ }).waitFor();
    assert.equal(await page.locator('#marks > div').count(), 5);
    await page.locator('#legend', { hasText: 'matched' }).waitFor();
    await page.getByLabel('Behavior').selectOption('btree1.xml');
    await page.locator('#legend', { hasText: 'unexplained 2' }).waitFor();
    await page.getByLabel('Behavior').selectOption('tree.xml');
    await page.locator('#legend', { hasNotText: 'unexplained' }).waitFor();
  });

  await context.test('a recording is trimmed, thrown away and brought back, and nothing is lost', async () => {
    const whole = studio.lines(RECORDING);
    await page.getByRole('button', { name: 'Previous step' }).click();
    await page.getByRole('button', { name: 'End here' }).click();
    await page.getByRole('button', { name: 'Trim', exact: true }).click();
    await page.getByText('Trimmed take-001.jsonl').waitFor();
    assert.ok(studio.command('check', RECORDING).recordings.actions < 5);
    assert.deepEqual(studio.lines('quest/trash/take-001.jsonl'), whole);

    await page.getByRole('tab', { name: 'Recordings' }).click();
    await page.getByRole('button', { name: 'Throw away' }).click();
    await page.getByText('Thrown away (2)').waitFor();
    assert.deepEqual(fs.readdirSync(studio.path('quest/recordings')), []);
    await page.getByRole('button', { name: 'Undo' }).click();
    await page.getByText('Learn uses these (1)').waitFor();
  });

  await context.test("edits to the tree's file are picked up, and a broken one names its line", async () => {
    studio.edit('quest/tree.xml', (text) => text.replace('<Scan kinds="npc"', '<Scam kinds="npc"'));
    await page.locator('#notices', { hasText: /tree\.xml:\d+.*Scam/ }).waitFor();
    studio.edit('quest/tree.xml', (text) => text.replace('<Scam', '<Scan').replace('name="talk"', 'name="have a word"'));
    await page.getByRole('tab', { name: 'Habits' }).click();
    await page.locator('.habit', { hasText: 'have a word' }).waitFor();
    assert.equal(await page.locator('#notices .bad').count(), 0);
  });
});

test('two browsers share a world, and names stay text', async (context) => {
  const studio = await inTheGlade(context);
  const markup = '<img src=x onerror=document.title=1>';
  studio.edit('quest/tree.xml', (text) => text.replace('name="talk"', 'name="&lt;b id=bold&gt;talk"'));
  const [first, second] = [await studio.visit('quest'), await studio.visit('quest')];
  const [one, other] = [await play(first, markup), await play(second, 'second')];
  assert.notEqual(one, other);

  await until(second, (id) => window.live.show.scene.entities.has(id), one);
  const rat = await killNearest(first);
  await until(second, ([rat, one]) => window.live.show.scene.entities.get(rat).attrs.get('owner')?.entity === one, [rat, one]);
  await clickNearest(second, 'corpse');
  await until(first, (id) => window.live.show.scene.entities.get(id).kind === 'bones', rat);

  await second.getByRole('tab', { name: 'Recordings' }).click();
  await second.getByText(markup).waitFor();
  await second.getByRole('tab', { name: 'Agent' }).click();
  await second.getByText('<b id=bold>talk').waitFor();
  assert.equal(await second.locator('img[src="x"], #bold').count(), 0);
});

for (const ending of ['the tab is closed', 'the studio is killed']) {
  test(`a recording keeps its last second when ${ending}`, async (context) => {
    const studio = await inTheGlade(context);
    const page = await studio.visit('quest');
    await play(page, 'tester');
    await acceptQuest(page);
    await killNearest(page);
    let seen;
    if (ending === 'the tab is closed') {
      const watcher = await studio.visit('quest');
      seen = await page.evaluate(() => window.live.show.scene.time);
      await page.close();
      await until(watcher, () => window.live.room.people.length === 0);
    } else {
      await studio.kill();
      await page.getByText('The studio has stopped').waitFor();
      seen = await page.evaluate(() => window.live.show.scene.time);
    }
    assert.ok(studio.lines(RECORDING).at(-1).t >= seen - 1);
    assert.equal(studio.command('check', RECORDING).recordings.actions, 2);
  });
}
