// The game's own pathfinding: a route is straight, or goes from one bench's corner to the next.

#include <math.h>

#include "game.h"

enum { CORNERS = 4 * BENCHES };

static const float CLEARANCE = 0.012f;

typedef struct {
  float x, y;
} Spot;

static float distance(Spot from, Spot to) { return hypotf(to.x - from.x, to.y - from.y); }

static Spot corner(int index) {
  const float *box = BENCH_BOXES[index / 4];
  return (Spot){index & 1 ? box[2] + CLEARANCE : box[0] - CLEARANCE, index & 2 ? box[3] + CLEARANCE : box[1] - CLEARANCE};
}

// The length of the straight line, or infinity if it crosses a bench.
static float leg(Spot from, Spot to) {
  for (int bench = 0; bench < BENCHES; bench++) {
    const float *box = BENCH_BOXES[bench];
    // The shares of the line at which it meets each side.
    float left = (box[0] - from.x) / (to.x - from.x), right = (box[2] - from.x) / (to.x - from.x);
    float low = (box[1] - from.y) / (to.y - from.y), high = (box[3] - from.y) / (to.y - from.y);
    float enters = fmaxf(0, fmaxf(fminf(left, right), fminf(low, high)));
    if (enters < fminf(1, fminf(fmaxf(left, right), fmaxf(low, high)))) return INFINITY;
  }
  return distance(from, to);
}

// The length of the shortest route, and where its first leg ends.
static float route(Spot from, Spot to, Spot *bend) {
  float rest[CORNERS], shortest = leg(from, to);
  *bend = to;
  for (int one = 0; one < CORNERS; one++) rest[one] = leg(corner(one), to);
  for (int pass = 0; pass < 2 * BENCHES; pass++) {
    for (int one = 0; one < CORNERS; one++) {
      for (int next = 0; next < CORNERS; next++) rest[one] = fminf(rest[one], leg(corner(one), corner(next)) + rest[next]);
    }
  }
  for (int one = 0; one < CORNERS; one++) {
    float first = leg(from, corner(one));
    if (first > 0 && first + rest[one] < shortest) {
      shortest = first + rest[one];
      *bend = corner(one);
    }
  }
  return shortest;
}

static Spot spot_of(const Thing *thing) { return (Spot){thing->x, thing->y}; }

float game_path(const Game *game, int target) {
  Spot bend;
  return route(spot_of(&game->things[GARDENER]), spot_of(&game->things[target]), &bend);
}

static void place(Game *game, Spot spot) {
  game->things[GARDENER].x = spot.x;
  game->things[GARDENER].y = spot.y;
}

void game_walk_to(Game *game, float x, float y) {
  Spot at = spot_of(&game->things[GARDENER]), bend;
  for (float left = STRIDE; left > 0;) {
    float length = route(at, (Spot){x, y}, &bend), first = distance(at, bend);
    if (length == 0 || isinf(length)) break;
    at = first <= left ? bend : (Spot){at.x + (bend.x - at.x) * left / first, at.y + (bend.y - at.y) * left / first};
    left -= first;
  }
  place(game, at);
}

void game_walk_along(Game *game, float degrees) {
  Spot at = spot_of(&game->things[GARDENER]);
  float angle = degrees * acosf(-1) / 180;
  Spot next = {at.x + STRIDE * cosf(angle), at.y + STRIDE * sinf(angle)};
  if (!isinf(leg(at, next))) place(game, next);
}
