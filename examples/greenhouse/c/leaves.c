// The game's own leaves. Their stand-ins in the tree tell what each reads, writes and does.

#include <math.h>

#include "greenhouse.h"

static PlayalikeValue input(const PlayalikeTurn *turn, const char *port) {
  PlayalikeValue value;
  check(playalike_turn_input(turn, playalike_symbol(port), &value));
  return value;
}

static PlayalikeStatus can_see_object(const PlayalikeTurn *turn, void *user) {
  (void)user;
  PlayalikeEntity tagged[THINGS], nearest = PLAYALIKE_NO_ENTITY;
  size_t count;
  float shortest = INFINITY;
  check(playalike_world_list(turn->world, input(turn, "tag").id, tagged, THINGS, &count));
  for (size_t index = 0; index < count; index++) {
    PlayalikeValue state;
    float path;
    check(playalike_world_get(turn->world, tagged[index], playalike_symbol("state"), &state));
    check(playalike_world_path(turn->world, turn->actor, tagged[index], &path));
    if (state.id == input(turn, "state").id && path < shortest) {
      nearest = tagged[index];
      shortest = path;
    }
  }
  check(playalike_turn_output(turn, playalike_symbol("returnedObject"), playalike_entity(nearest)));
  return nearest == PLAYALIKE_NO_ENTITY ? PLAYALIKE_FAILURE : PLAYALIKE_SUCCESS;
}

static PlayalikeStatus seek(const PlayalikeTurn *turn, void *user) {
  (void)user;
  PlayalikeStatus status;
  check(playalike_turn_move_to(turn, input(turn, "target"), &status));
  return status;
}

static PlayalikeStatus interact(const PlayalikeTurn *turn, void *user) {
  (void)user;
  PlayalikeStatus status;
  check(playalike_turn_act(turn, input(turn, "verb").id, input(turn, "target").id, &status));
  return status;
}

const PlayalikeLeaf LEAVES[LEAF_COUNT] = {
    {.name = "CanSeeObject", .tick = can_see_object},
    {.name = "Seek", .tick = seek},
    {.name = "Interact", .tick = interact},
};
