import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Studio, entity, play, until } from './studio.js';

/** The red, green and blue of the canvas, so far to the right of the hero. */
const colorBeside = (page, pixels) =>
  page.evaluate((pixels) => {
    const { view, live } = window;
    const [x, y] = live.show.scene.entities.get(live.show.you).pos;
    return [...view.pen.getImageData(...view.toScreen([x + pixels, y]), 1, 1).data.slice(0, 3)];
  }, pixels);

test('a person walks and swings in Flower Hunter, sees only what is near, and is recorded', async (context) => {
  const studio = await new Studio(context).start();
  const page = await studio.visit('flowers');
  const hero = await play(page, 'tester');
  await page.getByText('Health 100').waitFor();
  const start = (await entity(page, hero)).pos;
  await page.keyboard.down('ArrowRight');
  await until(page, (x) => window.live.show.scene.entities.get(window.live.show.you).pos[0] > x + 200, start[0]);
  await page.keyboard.up('ArrowRight');
  await page.keyboard.press('Space');
  await page.keyboard.press('KeyW');
  await until(page, () => window.live.show.scene.entities.get(window.live.show.you).facing === 270);

  const [near, far] = [await colorBeside(page, -270), await colorBeside(page, -330)];
  assert.ok(near[1] > near[2], `the garden is green, and not ${near}`);
  assert.deepEqual(far, [0x20, 0x27, 0x33]);

  await page.keyboard.press('Escape');
  await until(page, () => window.live.show.you === null);
  const [header, ...ticks] = studio.lines('flowers/recordings/take-001.jsonl');
  const pressed = ticks.flatMap(({ controls }) => controls ?? []).map(({ values }) => values);
  assert.equal(header.game, 'flowers');
  assert.ok(pressed.some((values) => values.move_x === 1) && pressed.some((values) => values.move_y === -1));
  assert.equal(pressed.filter((values) => values.swing).length, 1);
});

test('a run that ends is recorded with its outcomes', async (context) => {
  const studio = await new Studio(context).start();
  const page = await studio.visit('flowers');
  await page.locator('#place').selectOption({ index: 2 });
  await play(page, 'tester');
  // Into the ghosts, without a swing.
  await page.keyboard.down('KeyD');
  await page.getByText('The ghosts got you.').waitFor();
  await until(page, () => window.live.show.you === null);
  const { t, outcomes } = studio.lines('flowers/recordings/take-001.jsonl').at(-1);
  assert.deepEqual([outcomes[0].values.won, outcomes[0].values.kills, outcomes[0].values.duration], [0, 0, t]);
});
