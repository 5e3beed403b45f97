// A game that the studio knows nothing of: its recordings, and its command.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT, Studio, until } from './studio.js';

/** The tutorial's game in `mine/`. Its command notes the id of each of its processes. */
function greenhouse(context) {
  const [studio, example] = [new Studio(context), path.join(ROOT, 'examples/greenhouse')];
  const sources = ['standalone/main', 'standalone/serve', 'c/game', 'c/routes', 'c/synthetic', 'c/telemetry'];
  fs.mkdirSync(studio.path('mine'));
  execFileSync('cc', [...sources.map((name) => `${example}/${name}.c`), '-lm', '-o', studio.path('mine/greenhouse')]);
  fs.copyFileSync(`${example}/game.toml`, studio.path('mine/game.toml'));
  const command = `command = ["sh", "-c", "echo $$ >> started; echo sprinklers on >&2; exec ./greenhouse serve"]`;
  studio.edit('mine/game.toml', (text) => text.replace(/^command.*/m, () => command));
  const tree = `<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>
    <Scan kinds="tap" into="{taps}"/><SetFromList list="{taps}" into="{tap}"/>
    <MoveTo target="{tap}"/><Act verb="refill" target="{tap}"/></Sequence></BehaviorTree></root>`;
  fs.writeFileSync(studio.path('mine/tree.xml'), tree);
  return studio;
}

const started = (studio) => fs.readFileSync(studio.path('mine/started'), 'utf8').trim().split('\n').map(Number);
const gardenerIsAtTap = () => window.live.show.scene.entities.get(0)?.pos[0] < 2.5;

test('a game.toml that is named is played live, and a failure stands until the game is started again', async (context) => {
  const studio = greenhouse(context);
  const page = await (await studio.start('mine/game.toml')).visit('mine');
  await until(page, gardenerIsAtTap);
  await page.locator('#display', { hasText: 'score 0' }).waitFor();
  assert.ok(await page.locator('#play').isHidden());
  await page.getByRole('tab', { name: 'Agent' }).click();
  await page.getByRole('button', { name: 'Pick an agent' }).click();
  await page.locator('.variables', { hasText: 'tap tap 1' }).waitFor();

  process.kill(started(studio).at(-1), 'SIGKILL');
  await page.locator('#notices .bad', { hasText: /game\.toml.*the game ended.*sprinklers on/ }).waitFor();
  const count = started(studio).length;
  await page.getByRole('button', { name: 'Start it again' }).click();
  await until(page, () => window.live.room.agents.length === 1 && window.live.room.game_failure.length === 0);
  await until(page, gardenerIsAtTap);
  assert.equal(started(studio).length, count + 1);
});

test('a match of such a game starts over at its time limit', async (context) => {
  const studio = greenhouse(context);
  studio.edit('mine/game.toml', (text) => text.replace('time_limit = 300', 'time_limit = 1'));
  const page = await (await studio.start('mine/game.toml')).visit('mine');
  await until(page, () => {
    const [before, now] = [window.latest ?? 0, window.live.show.scene.time];
    window.latest = now;
    return now < before;
  });
});

test('a game.toml that only lies in the folder is not run', async (context) => {
  const studio = greenhouse(context);
  const page = await (await studio.start('mine')).visit('mine');
  await page.getByText('whose command runs only if you name it').waitFor();
  await page.evaluate(async () => (await import('./socket.js')).ask('restart_game'));
  await page.locator('#learn').click();
  await page.getByText('there is nothing to learn from yet').waitFor();
  assert.ok(!fs.existsSync(studio.path('mine/started')));
});

test('a project from `new --from` has its recordings, whose things can be told apart and found', async (context) => {
  const studio = new Studio(context);
  const herb = (index, x, state) => ({ id: 699449530 + 7919 * index, kind: 'herb', pos: [x, 0], attrs: { state } });
  const herbs = [herb(0, 4, 'ripe'), herb(1, 8, 'wilted'), herb(2, 60, 'ripe')];
  const players = [{ entity: 1, name: 'synthetic player', source: 'script' }];
  const header = { playalike_recording: 1, game: 'meadow', map: 'm', terrain: 'open', speed: 1, reach: 1, players };
  const ticks = Array.from({ length: 40 }, (_, index) => ({
    t: index / 4,
    set: [{ id: 1, kind: 'hero', pos: [Math.min(index / 4, 3.5), 0] }, ...(index === 0 ? herbs : [])],
    actions: index === 20 ? [{ actor: 1, verb: 'pick', target: herbs[0].id }] : [],
  }));
  fs.writeFileSync(studio.path('walk.jsonl'), [header, ...ticks].map((line) => `${JSON.stringify(line)}\n`).join(''));
  studio.command('new', '--from', 'walk.jsonl', 'mine');
  const page = await (await studio.start('mine')).visit('mine');
  assert.deepEqual(await page.locator('#behavior option').allTextContents(), ['tree.xml']);
  assert.doesNotMatch(await page.locator('body').textContent(), /Play for a minute|Play first|Whatever you play/);

  await page.getByRole('button', { name: 'Replay' }).click();
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByLabel('Time').fill('1');
  await page.locator('#verdict', { hasText: 'pick: herb #1' }).waitFor();
  const colors = await page.evaluate(
    (places) => places.map((place) => String(window.view.pen.getImageData(...window.view.toScreen(place), 1, 1).data)),
    herbs.map(({ pos }) => pos),
  );
  assert.equal(colors[2], colors[0], 'the herb far off the track is in view, and looks like the other ripe one');
  assert.notEqual(colors[1], colors[0]);

  for (let step = 0; step < 3; step++) await page.getByRole('button', { name: 'Zoom in' }).click();
  const isFarHerbInView = () => window.view.toScreen([60, 0])[0] < window.view.width;
  await until(page, () => window.view.toScreen([60, 0])[0] > window.view.width);
  const { x, y, width } = await page.locator('#world').boundingBox();
  for (let drag = 0; drag < 4; drag++) {
    await page.mouse.move(x + width - 60, y + 200);
    await page.mouse.down();
    await page.mouse.move(x + 10, y + 200, { steps: 5 });
    await page.mouse.up();
  }
  await until(page, isFarHerbInView);
  await page.getByRole('button', { name: 'Follow the player' }).click();
  await until(page, () => window.view.toScreen([1, 0])[0] > 0);
});
