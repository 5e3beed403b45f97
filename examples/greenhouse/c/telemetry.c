// Plain tables in the manner of a Unity game: milliseconds, y up, and what stands still sampled less often.

#include <stdio.h>
#include <stdlib.h>

#include "game.h"

typedef struct {
  FILE *states, *actions, *players;
} Telemetry;

static FILE *table(const char *folder, const char *name, const char *header) {
  char path[1024];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "w");
  if (!file) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  fprintf(file, "%s\n", header);
  return file;
}

static Telemetry telemetry_open(const char *folder) {
  FILE *walls = table(folder, "walls.csv", "min_x,min_z,max_x,max_z");
  for (int bench = 0; bench < BENCHES; bench++) {
    const float *box = BENCH_BOXES[bench];
    fprintf(walls, "%g,%g,%g,%g\n", box[0], box[1], box[2], box[3]);
  }
  fclose(walls);
  return (Telemetry){
      table(folder, "states.csv", "session,timestamp_ms,object_id,type,pos_x,pos_y,pos_z,state,water"),
      table(folder, "actions.csv", "session,timestamp_ms,player_id,action,target_id,duration_ms"),
      table(folder, "players.csv", "session,player_id,name,source,score"),
  };
}

static void telemetry_states(Telemetry tables, int session, const Game *game) {
  for (int id = 0; id < THINGS; id++) {
    const Thing *thing = &game->things[id];
    bool is_tended = id == game->target;
    if (id != GARDENER && !is_tended && game->frame % 2 != 0) continue;
    fprintf(tables.states, "%d,%d,%d,%s,%.3f,0,%.3f,%s,", session, 100 * game->frame, id, thing->kind, thing->x, thing->y, thing->state);
    fprintf(tables.states, id == GARDENER ? "%d\n" : "\n", game->water);
  }
}

static void telemetry_action(Telemetry tables, int session, const Game *game) {
  fprintf(tables.actions, "%d,%d,%d,%s,%d,%.0f\n", session, 100 * game->frame, GARDENER, game->verb, game->target, 1000 * ACTION_SECONDS);
}

void log_sessions(const char *folder, int first, int last) {
  Telemetry tables = telemetry_open(folder);
  for (int session = first; session <= last; session++) {
    Synthetic player = synthetic_new(session);
    Game game = game_new(session);
    for (; game.frame < FRAMES; game_advance(&game)) {
      telemetry_states(tables, session, &game);
      if (synthetic_frame(&player, &game)) telemetry_action(tables, session, &game);
    }
    fprintf(tables.players, "%d,%d,synthetic %d,script,%d\n", session, GARDENER, session, game.fruit);
  }
  fclose(tables.states);
  fclose(tables.actions);
  fclose(tables.players);
}
