// Answers each line of JSON with one. With one player, sscanf is enough; your engine will have a JSON parser.

#include "serve.h"

#include <stdio.h>
#include <string.h>

static char line[4096], verb[16];

static const char *after(const char *key) { return strstr(line, key) ? strstr(line, key) + strlen(key) : ""; }

static void reset(Game *game) {
  unsigned seed = 0;
  sscanf(after("\"seed\":"), "%u", &seed);
  *game = game_new(seed);
  printf("{\"players\":[%d],\"terrain\":{\"walls\":[", GARDENER);
  for (const float(*box)[4] = BENCH_BOXES; box < BENCH_BOXES + BENCHES; box++) {
    float left = (*box)[0], low = (*box)[1], right = (*box)[2], high = (*box)[3];
    printf("%s[[%g,%g],[%g,%g],[%g,%g],[%g,%g]]", box > BENCH_BOXES ? "," : "", left, low, right, low, right, high, left, high);
  }
  printf("]},");
}

static void step(Game *game) {
  int target = -1;
  float x, y, end = game->frame * FRAME_SECONDS + ACTION_SECONDS;
  if (!*after("\"keeps_acting\":")) game->busy_frames = 0;
  bool acts = sscanf(after("\"action\":"), "{\"verb\":\"%15[^\"]\",\"target\":%d", verb, &target) > 0;
  if (acts) game_act(game, verb, target);
  if (sscanf(after("\"toward\":"), "{\"point\":[%f,%f", &x, &y) == 2) game_walk_to(game, x, y);
  if (sscanf(after("\"along\":"), "%f", &x) == 1) game_walk_along(game, x);
  game_advance(game);
  printf("{\"t\":%.1f,", game->frame * FRAME_SECONDS);
  if (acts && game->was_refused) printf("\"failed\":[%d],", GARDENER);
  else if (acts) printf("\"actions\":[{\"actor\":%d,\"verb\":\"%s\",\"target\":%d,\"end\":%.1f}],", GARDENER, verb, target, end);
  if (game->busy_frames > 0) printf("\"running\":[%d],", GARDENER);
}

void serve(void) {
  for (Game game = game_new(0); fgets(line, sizeof line, stdin); fflush(stdout)) {
    (strstr(line, "\"type\":\"reset\"") ? reset : step)(&game);
    printf("\"outcomes\":[{\"actor\":%d,\"values\":{\"score\":%d}}],\"set\":[", GARDENER, game.fruit);
    for (const Thing *it = game.things; it < game.things + THINGS; it++) {
      printf("{\"id\":%d,\"kind\":\"%s\",\"pos\":[%.3f,%.3f],\"attrs\":", (int)(it - game.things), it->kind, it->x, it->y);
      it == &game.things[GARDENER] ? printf("{\"water\":%d}}", game.water) : printf("{\"state\":\"%s\"}}", it->state);
      printf(it + 1 < game.things + THINGS ? "," : "]}\n");
    }
  }
}
