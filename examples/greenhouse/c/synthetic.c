// A synthetic player with four habits: it pauses, refills early, leaves fruit for later, and passes over the nearest.

#include "greenhouse.h"

Synthetic synthetic_new(uint32_t seed) {
  Synthetic player = {.dice = ~seed};
  player.slowness = 2 + roll(&player.dice, 6);
  return player;
}

static float path_to(PlayalikeWorld world, int target) {
  float path;
  check(playalike_world_path(world, GARDENER, (PlayalikeEntity)target, &path));
  return path;
}

// The nearest target for this verb other than `passed`, or -1.
static int nearest(const Game *game, PlayalikeWorld world, const char *verb, int passed) {
  int best = -1;
  for (int id = FIRST_TAP; id < THINGS; id++) {
    if (id != passed && game_allows(game, verb, id) && (best < 0 || path_to(world, id) < path_to(world, best))) best = id;
  }
  return best;
}

static void choose(Synthetic *player, const Game *game, PlayalikeWorld world) {
  bool can_pick = nearest(game, world, "pick", -1) >= 0, can_water = nearest(game, world, "water", -1) >= 0;
  if (game->water > 0 && !can_pick && !can_water) return;
  bool refills = game->water == 0 || (game->water == 1 && roll(&player->dice, 100) < 35);
  bool picks = can_pick && !(can_water && roll(&player->dice, 100) < 25);
  player->verb = refills ? "refill" : picks ? "pick" : "water";
  player->target = nearest(game, world, player->verb, -1);
  int second = nearest(game, world, player->verb, player->target);
  if (!refills && second >= 0 && roll(&player->dice, 100) < 20) player->target = second;
  player->pause = roll(&player->dice, 2 * player->slowness);
}

bool synthetic_frame(Synthetic *player, Game *game, PlayalikeWorld world) {
  if (game->busy_frames > 0) return false;
  if (!player->verb) choose(player, game, world);
  if (!player->verb) return false;
  const Thing *target = &game->things[player->target];
  if (path_to(world, player->target) > REACH) {
    walk(game, world, (PlayalikePoint){target->x, target->y, 0});
    return false;
  }
  if (player->pause-- > 0) return false;
  game_act(game, player->verb, player->target);
  player->verb = NULL;
  return true;
}
