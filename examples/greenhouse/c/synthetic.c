// A synthetic player with four habits. Two have a reason that a learner can find: it mostly refills before the can is
// empty, and mostly waters first if a dry plant is nearer than any fruit. Two are chance: it pauses, and passes over
// the nearest plant.

#include <stddef.h>

#include "game.h"

Synthetic synthetic_new(uint32_t seed) {
  Synthetic player = {.dice = ~seed};
  player.slowness = 2 + roll(&player.dice, 6);
  return player;
}

// The nearest target for this verb other than `passed`, or -1.
static int nearest(const Game *game, const char *verb, int passed) {
  int best = -1;
  for (int id = FIRST_TAP; id < THINGS; id++) {
    if (id != passed && game_allows(game, verb, id) && (best < 0 || game_path(game, id) < game_path(game, best))) best = id;
  }
  return best;
}

static bool chance(Synthetic *player, int percent) { return roll(&player->dice, 100) < percent; }

static void choose(Synthetic *player, const Game *game) {
  int ripe = nearest(game, "pick", -1), dry = nearest(game, "water", -1);
  if (game->water > 0 && ripe < 0 && dry < 0) return;
  bool refills = game->water == 0 || (game->water == 1 && chance(player, 85));
  bool picks = ripe >= 0 && !(dry >= 0 && chance(player, game_path(game, dry) < game_path(game, ripe) ? 85 : 5));
  player->verb = refills ? "refill" : picks ? "pick" : "water";
  player->target = nearest(game, player->verb, -1);
  int second = nearest(game, player->verb, player->target);
  if (!refills && second >= 0 && chance(player, 20)) player->target = second;
  player->pause = roll(&player->dice, 2 * player->slowness);
}

bool synthetic_frame(Synthetic *player, Game *game) {
  if (game->busy_frames > 0) return false;
  if (!player->verb) choose(player, game);
  if (!player->verb) return false;
  const Thing *target = &game->things[player->target];
  if (game_path(game, player->target) > REACH) {
    game_walk_to(game, target->x, target->y);
    return false;
  }
  if (player->pause-- > 0) return false;
  game_act(game, player->verb, player->target);
  player->verb = NULL;
  return true;
}
