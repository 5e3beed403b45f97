import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Studio } from './studio.js';

/** The answers are a script's, and stay in the test's scratch folder. */
async function answer(page, number, guess) {
  await page.getByText(`Clip ${number} of 12`).waitFor();
  await page.getByLabel(guess, { exact: true }).check();
  await page.locator('#marks-humanness').getByLabel('7').check();
  await page.locator('#marks-entertainment').getByLabel('3').check();
  await page.getByRole('button', { name: 'Next', exact: true }).click();
}

async function begin(page, name) {
  await page.getByLabel('Rater').fill(name);
  await page.getByLabel('Skill at this game').fill('8');
  await page.getByRole('button', { name: 'Start the test' }).click();
}

test('a rater judges shuffled clips blind, and the answers are saved and summed up', async (context) => {
  const studio = new Studio(context);
  studio.command('new', 'kitchen', 'kitchen');
  const others = fs.readdirSync(studio.path('kitchen/recordings')).filter((name) => !/^(cramped|forced).*-[12]\./.test(name));
  others.forEach((name) => fs.rmSync(studio.path(`kitchen/recordings/${name}`)));
  const page = await (await studio.start()).visit('kitchen');
  const rows = () => fs.readFileSync(studio.path('kitchen/ratings.csv'), 'utf8').trimEnd().split(/\r?\n/);
  await page.evaluate(async () =>
    (await import('./socket.js')).on('blind_clip', ({ clip }) => (window.sent += JSON.stringify(clip))),
  );

  await page.locator('#learn').click();
  await page.locator('.dials').waitFor();
  await page.getByRole('tab', { name: 'Blind test' }).click();
  await page.getByText('No answers yet').waitFor();
  assert.ok(await page.getByRole('button', { name: 'Start the test' }).isDisabled());
  await page.getByRole('button', { name: 'Record agents' }).click();
  await page.getByText('4 recordings of people, and 4 of agents').waitFor();

  await begin(page, '=synthetic rater');
  for (let number = 1; number <= 12; number++) await answer(page, number, 'A person');
  await page.getByText('You guessed 6 of 12 correctly').waitFor();
  await page.locator('.ratings', { hasText: /All answers.*12 answers.*Guessed correctly: 50% \(25–75\)/ }).waitFor();
  await page.locator('.ratings', { hasText: /Raters of skill 8 to 10.*Humanness7.0/ }).waitFor();
  assert.doesNotMatch(await page.evaluate(() => window.sent), /person|agent|jsonl|controls|events/);

  const cells = rows()
    .slice(1)
    .map((row) => row.split(','));
  assert.deepEqual(
    new Set(cells.map((row) => [0, 1, 4, 5, 6].map((column) => row[column]).join())),
    new Set(["'=synthetic rater,8,person,7,3"]),
  );
  const [people, agents] = ['person', 'agent'].map((side) => cells.filter((row) => row[3] === side));
  assert.deepEqual(people.map((row) => row[7]).sort(), agents.map((row) => row[7]).sort());
  assert.ok(people.every((row) => row[8].startsWith('recordings/')) && agents.every((row) => row[8].startsWith('agents/')));

  studio.edit('kitchen/ratings.csv', (text) => `\ufeff${text.replaceAll(',', ';').replaceAll('\n', '\r\n').trimEnd()}`);
  await begin(page, 'second synthetic rater');
  await answer(page, 1, 'An agent');
  await page.getByText('Clip 2 of 12').waitFor();
  await page.getByRole('button', { name: 'Stop the test' }).click();
  await page.getByText('Results: 2 raters').waitFor();
  assert.match(rows()[13], /^second synthetic rater;8;/);

  await begin(page, 'interrupted synthetic rater');
  await answer(page, 1, 'An agent');
  await page.getByText('Clip 2 of 12').waitFor();
  await page.reload();
  await page.getByText('The test ended when the page was reloaded or lost its connection. It has saved 1 answer.').waitFor();

  studio.edit('kitchen/ratings.csv', (text) => text.replace(';7;3;', ';17;3;'));
  await begin(page, 'third');
  await page.getByText('ratings.csv:2: `humanness` is `17`, and must be from 1 to 10').waitFor();
});
