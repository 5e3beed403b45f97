// A benchmark: how smoothly the page draws 200 learned agents. It prints one JSON object.

import { Studio, until } from './studio.js';

const AGENTS = 200;
const SECONDS = 20;

const studio = new Studio();
try {
  studio.command('new', 'quest', 'quest');
  studio.command('learn', 'quest/tree.xml', 'quest/recordings', '-o', 'quest/model');
  const page = await (await studio.start()).visit('quest');
  await page.getByLabel('Agents').fill(String(AGENTS));
  await until(
    page,
    (agents) => [...window.live.show.scene.entities.values()].filter(({ kind }) => kind === 'player').length === agents,
    AGENTS,
  );
  const figures = await page.evaluate(async (seconds) => {
    const [times, clock] = [[await new Promise(requestAnimationFrame)], window.live.show.scene.time];
    while (times.at(-1) - times[0] < 1000 * seconds) times.push(await new Promise(requestAnimationFrame));
    const gaps = times
      .slice(1)
      .map((time, index) => time - times[index])
      .sort((one, other) => one - other);
    return {
      frames_per_second: Math.round(gaps.length / seconds),
      slowest_hundredth_milliseconds: Math.round(gaps[Math.floor(0.99 * gaps.length)]),
      game_seconds_per_second: Math.round((100 * (window.live.show.scene.time - clock)) / seconds) / 100,
    };
  }, SECONDS);
  console.log(JSON.stringify({ agents: AGENTS, ...figures }));
} finally {
  await studio.close();
}
