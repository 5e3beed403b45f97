#include <stdlib.h>
#include <string.h>

#include "greenhouse.h"

static const char USAGE[] =
    "greenhouse log FOLDER FIRST LAST       Synthetic players with these numbers play, and tables log it\n"
    "greenhouse record FOLDER FIRST LAST    The same, with Playalike's recorder\n"
    "greenhouse play MODEL SEED             An agent plays, and its actions are printed\n";

void check(PlayalikeResult result) {
  if (result == PLAYALIKE_OK) return;
  fprintf(stderr, "%s\n", playalike_error());
  exit(EXIT_FAILURE);
}

static void record_session(PlayalikeWorld world, const char *folder, int session) {
  char path[1024], name[32];
  snprintf(path, sizeof path, "%s/%d.jsonl", folder, session);
  snprintf(name, sizeof name, "synthetic %d", session);
  PlayalikeRecorder recorder;
  check(playalike_recorder_new(path, "greenhouse", world, SPEED, &recorder));
  check(playalike_recorder_player(recorder, GARDENER, name, NULL, PLAYALIKE_SCRIPT));
  Synthetic player = synthetic_new(session);
  for (Game game = game_new(session); game.frame < FRAMES; game_advance(&game)) {
    show(&game, world);
    check(playalike_recorder_tick(recorder, game.frame * FRAME_SECONDS, world));
    if (synthetic_frame(&player, &game)) {
      check(playalike_recorder_action(recorder, GARDENER, playalike_symbol(game.verb), game.target, ACTION_SECONDS));
    }
  }
  check(playalike_recorder_finish(recorder));
  check(playalike_free(recorder));
}

// As a game does when it is saved and loaded.
static PlayalikeAgent reloaded(PlayalikeModel model, PlayalikeAgent agent) {
  size_t size;
  check(playalike_agent_save(agent, NULL, 0, &size));
  uint8_t *saved = malloc(size);
  check(playalike_agent_save(agent, saved, size, &size));
  check(playalike_free(agent));
  check(playalike_agent_restore(model, saved, size, &agent));
  free(saved);
  return agent;
}

static void play(PlayalikeWorld world, const char *path, int seed) {
  PlayalikeModel model;
  PlayalikeAgent agent;
  const char *warnings;
  check(playalike_model_open(path, LEAVES, LEAF_COUNT, PLAYALIKE_SELF_CHECK, &model));
  check(playalike_model_warnings(model, &warnings));
  fputs(warnings, stderr);
  check(playalike_agent_new(model, GARDENER, seed, &agent));
  Game game = game_new(seed);
  for (; game.frame < FRAMES; game_advance(&game)) {
    show(&game, world);
    if (play_frame(&game, world, agent).verb && !game.was_refused) printf("%d %s %d\n", game.frame, game.verb, game.target);
    if (game.busy_frames == 3) agent = reloaded(model, agent);
  }
  printf("%d fruit\n", game.fruit);
  check(playalike_free(agent));
  check(playalike_free(model));
}

int main(int count, char **words) {
  PlayalikeWorld world = new_world();
  if (count == 5 && strcmp(words[1], "log") == 0) {
    log_sessions(words[2], atoi(words[3]), atoi(words[4]));
  } else if (count == 5 && strcmp(words[1], "record") == 0) {
    for (int session = atoi(words[3]); session <= atoi(words[4]); session++) record_session(world, words[2], session);
  } else if (count == 4 && strcmp(words[1], "play") == 0) {
    play(world, words[2], atoi(words[3]));
  } else {
    fputs(USAGE, stderr);
    return 2;
  }
  check(playalike_free(world));
  return 0;
}
