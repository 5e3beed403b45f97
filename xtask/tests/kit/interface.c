// Uses the C interface rightly and wrongly. It prints each expectation that fails.

#include <math.h>
#include <playalike.h>
#include <stdio.h>
#include <string.h>

static int failures;

#define EXPECT(holds) \
  if (!(holds)) failures++, printf("line %d: %s (last error: %s)\n", __LINE__, #holds, playalike_error())
#define OK(call) EXPECT((call) == PLAYALIKE_OK)
#define FAILS(call, code, words) EXPECT((call) == (code) && strstr(playalike_error(), words))

static PlayalikeResult load(const char *body, const PlayalikeLeaf *leaf, uint32_t flags, PlayalikeModel *model) {
  char xml[1024];
  snprintf(xml, sizeof xml, "<root BTCPP_format='4'><BehaviorTree ID='Main'>\n%s</BehaviorTree></root>", body);
  PlayalikeFile file = {"tree.xml", (const uint8_t *)xml, strlen(xml)};
  return playalike_model_load(&file, 1, leaf, leaf != NULL, flags, model);
}

static PlayalikeAgent agent_of(const char *body, const PlayalikeLeaf *leaf, uint32_t flags) {
  PlayalikeModel model;
  PlayalikeAgent agent;
  OK(load(body, leaf, flags, &model));
  OK(playalike_agent_new(model, 0, 1, &agent));
  OK(playalike_free(model));
  return agent;
}

static PlayalikeResult tick(PlayalikeWorld world, PlayalikeAgent agent, PlayalikeIntent *intent) {
  PlayalikeOutcome done = PLAYALIKE_DONE;
  return playalike_tick(world, 0.1, &agent, &done, intent, 1);
}

static void handles(PlayalikeWorld world) {
  PlayalikeIntent intents[2];
  PlayalikeAgent stale = agent_of("<Act verb='wave'/>", NULL, 0);
  OK(playalike_free(stale));
  // This one takes the freed slot.
  PlayalikeAgent agent = agent_of("<Sequence><Act verb='first'/><Act verb='second'/></Sequence>", NULL, 0);
  FAILS(tick(world, stale, intents), PLAYALIKE_BAD_HANDLE, "was freed");
  FAILS(tick(world, 0, intents), PLAYALIKE_BAD_HANDLE, "agent is null");
  FAILS(tick(0, agent, intents), PLAYALIKE_BAD_HANDLE, "world is null");
  FAILS(tick(agent, world, intents), PLAYALIKE_BAD_HANDLE, "something else");
  FAILS(playalike_free(stale), PLAYALIKE_BAD_HANDLE, "was freed");
  FAILS(playalike_free(0), PLAYALIKE_BAD_HANDLE, "null");
  FAILS(playalike_free(UINT64_MAX), PLAYALIKE_BAD_HANDLE, "was freed");
  FAILS(playalike_recorder_finish(world), PLAYALIKE_BAD_HANDLE, "recorder");

  PlayalikeAgent batch[2] = {agent, stale};
  PlayalikeOutcome outcomes[2] = {PLAYALIKE_DONE, PLAYALIKE_DONE};
  FAILS(playalike_tick(world, 0.1, batch, outcomes, intents, 2), PLAYALIKE_BAD_HANDLE, "at index 1");
  batch[1] = agent_of("<Sequence><Script code='t := nearest(coin)'/><MoveTo target='{t}'/></Sequence>", NULL, 0);
  OK(playalike_tick(world, 0.1, batch, outcomes, intents, 2));
  EXPECT(intents[0].verb == playalike_symbol("first") && intents[0].target == PLAYALIKE_NO_ENTITY);
  EXPECT(intents[1].movement == PLAYALIKE_TOWARD && intents[1].goal == 1 && intents[1].point.x == 5 && !intents[1].verb);
  outcomes[1] = 9;
  FAILS(playalike_tick(world, 0.1, batch, outcomes, intents, 2), PLAYALIKE_BAD_ARGUMENT, "9 is no outcome");
  FAILS(playalike_tick(world, 0.1, batch, outcomes, NULL, 2), PLAYALIKE_BAD_ARGUMENT, "`intents` is null");
  FAILS(playalike_tick(world, 0.1, batch, outcomes, intents, (size_t)-1), PLAYALIKE_BAD_ARGUMENT, "negative");
  FAILS(playalike_tick(world, NAN, batch, outcomes, intents, 1), PLAYALIKE_BAD_ARGUMENT, "`elapsed`");
  OK(playalike_tick(world, 0.1, NULL, NULL, NULL, 0));
  OK(playalike_free(batch[0]));
  OK(playalike_free(batch[1]));
}

static void arguments(PlayalikeWorld world) {
  PlayalikeModel model = 1;
  PlayalikeValue value;
  PlayalikeSymbol worth = playalike_symbol("worth");
  FAILS(playalike_model_open(NULL, NULL, 0, 0, &model), PLAYALIKE_BAD_ARGUMENT, "`path` is null");
  EXPECT(model == 0);
  FAILS(playalike_model_open("\xff", NULL, 0, 0, &model), PLAYALIKE_BAD_ARGUMENT, "not UTF-8");
  FAILS(playalike_model_open("absent", NULL, 0, 0, &model), PLAYALIKE_REFUSED, "absent: there is no such file");
  FAILS(playalike_model_open("model", NULL, 0, 0, NULL), PLAYALIKE_BAD_ARGUMENT, "`model` is null");
  FAILS(load("<Akt/>", NULL, 0, &model), PLAYALIKE_REFUSED, "tree.xml:2: unknown node type `Akt`");
  FAILS(playalike_world_put(world, 2, 12345, (PlayalikePose){{0, 0, 0}, 0}), PLAYALIKE_BAD_ARGUMENT, "playalike_symbol did not give");
  FAILS(playalike_world_put(world, 2, worth, (PlayalikePose){{NAN, 0, 0}, 0}), PLAYALIKE_BAD_ARGUMENT, "not finite");
  FAILS(playalike_world_set(world, 2, worth, playalike_number(1)), PLAYALIKE_BAD_ARGUMENT, "entity 2 is not in the world");
  FAILS(playalike_world_set(world, 1, worth, playalike_value(77, 0, 0)), PLAYALIKE_BAD_ARGUMENT, "no type");
  FAILS(playalike_world_set_grid(world, "..\n.\n"), PLAYALIKE_BAD_ARGUMENT, "row 2");
  OK(playalike_world_set(world, 1, worth, playalike_number(2.5)));
  OK(playalike_world_get(world, 1, worth, &value));
  EXPECT(value.type == PLAYALIKE_NUMBER && value.number == 2.5);
  EXPECT(playalike_symbol(NULL) == 0 && !*playalike_symbol_text(0) && !strcmp(playalike_symbol_text(worth), "worth"));

  PlayalikeModel tuned;
  PlayalikeAgent agent, restored;
  uint8_t few[8];
  size_t size;
  OK(playalike_model_open("model", NULL, 0, 0, &model));
  FAILS(playalike_model_tune(model, "{\"humanness\": 2}", &tuned), PLAYALIKE_REFUSED, "must be from 0 to 1");
  OK(playalike_model_tune(model, "{\"humanness\": 0.5}", &tuned));
  uint32_t has_movement = 9;
    OK(playalike_model_has_movement(tuned, world, &has_movement));
    EXPECT(has_movement == 0);
    OK(playalike_agent_new(tuned, 0, 1, &agent));
  FAILS(playalike_agent_save(agent, few, sizeof few, &size), PLAYALIKE_BAD_ARGUMENT, "`capacity` is 8");
  FAILS(playalike_agent_restore(model, (const uint8_t *)"nonsense", 8, &restored), PLAYALIKE_REFUSED, "no saved agent");
  OK(playalike_free(model));
  OK(playalike_free(tuned));
  OK(playalike_free(agent));
}

typedef struct {
  const PlayalikeTurn *kept;
  PlayalikeAgent agent;
  int calls, halts;
} Spy;

// Runs for two ticks, and then acts.
static PlayalikeStatus patient(const PlayalikeTurn *turn, void *user) {
  Spy *spy = user;
  PlayalikeIntent intent;
  PlayalikeStatus status = PLAYALIKE_RUNNING;
  spy->kept = turn;
  FAILS(playalike_world_remove(turn->world, 1), PLAYALIKE_BUSY, "world is in use");
  FAILS(tick(turn->world, spy->agent, &intent), PLAYALIKE_BUSY, "agent is in use");
  if (++*(uint64_t *)turn->state > 2) OK(playalike_turn_act(turn, playalike_symbol("wave"), 1, &status));
  return status;
}

static void count_halt(const PlayalikeTurn *turn, void *user) {
  (void)turn;
  ((Spy *)user)->halts++;
}

static PlayalikeStatus secretive(const PlayalikeTurn *turn, void *user) {
  (void)turn;
  return ++((Spy *)user)->calls % 4 ? PLAYALIKE_RUNNING : PLAYALIKE_SUCCESS;
}

static void leaves(PlayalikeWorld world) {
  Spy spy = {0};
  PlayalikeIntent intent;
  PlayalikeValue value;
  PlayalikeModel model;
  PlayalikeLeaf leaf = {.name = "Own", .tick = patient, .halt = count_halt, .user = &spy, .verbs = "wave", .state_bytes = 8};
  spy.agent = agent_of("<Timeout msec='250'><Own/></Timeout>", &leaf, PLAYALIKE_SELF_CHECK);
  for (int frame = 1; frame <= 4; frame++) {
    OK(tick(world, spy.agent, &intent));
    EXPECT((intent.verb != 0) == (frame >= 3) && spy.halts == (frame == 4));
  }
  FAILS(playalike_turn_input(spy.kept, playalike_symbol("port"), &value), PLAYALIKE_BAD_HANDLE, "only as long as its callback");
  FAILS(playalike_turn_input(NULL, playalike_symbol("port"), &value), PLAYALIKE_BAD_HANDLE, "only as long as its callback");
  OK(playalike_free(spy.agent));

  leaf.tick = secretive;
  spy.agent = agent_of("<Own/>", &leaf, PLAYALIKE_SELF_CHECK);
  OK(tick(world, spy.agent, &intent));
  FAILS(tick(world, spy.agent, &intent), PLAYALIKE_HIDDEN_STATE, "tree.xml:2: the leaf `Own` has hidden state");
  OK(playalike_free(spy.agent));
  leaf.state_bytes = 257;
  FAILS(load("<Own/>", &leaf, 0, &model), PLAYALIKE_BAD_ARGUMENT, "limit of 256");
  leaf.tick = NULL;
  FAILS(load("<Own/>", &leaf, 0, &model), PLAYALIKE_BAD_ARGUMENT, "has no `tick`");
}

static void particulars(PlayalikeWorld world) {
    PlayalikeIntent intent;
    PlayalikeValue point, rank;
    PlayalikeAgent agent = agent_of("<Act verb='cast' point='nearest(coin)' args='rank = 2'/>", NULL, 0);
    OK(tick(world, agent, &intent));
    OK(playalike_intent_point(agent, &point));
    OK(playalike_intent_arg(agent, playalike_symbol("rank"), &rank));
    EXPECT(point.type == PLAYALIKE_POINT && point.point.x == 5 && rank.number == 2);
    OK(playalike_intent_arg(agent, playalike_symbol("spell"), &rank));
    EXPECT(rank.type == PLAYALIKE_NOTHING);
    OK(playalike_free(agent));
}

static void recording(PlayalikeWorld world) {
  PlayalikeRecorder recorder, second;
  OK(playalike_recorder_new("interface.jsonl", "coins", world, 4, &recorder));
  FAILS(playalike_recorder_new("interface.jsonl", "coins", world, 4, &second), PLAYALIKE_REFUSED, "exists");
  OK(playalike_recorder_player(recorder, 0, "synthetic", NULL, PLAYALIKE_SCRIPT));
  OK(playalike_recorder_tick(recorder, 0, world));
  FAILS(playalike_recorder_tick(recorder, 0, world), PLAYALIKE_REFUSED, "must rise");
  FAILS(playalike_recorder_action_point(recorder, 0, (PlayalikePoint){3, 4, 0}), PLAYALIKE_REFUSED, "has no action");
    OK(playalike_recorder_action(recorder, 0, playalike_symbol("cast"), PLAYALIKE_NO_ENTITY, 0));
    OK(playalike_recorder_action_point(recorder, 0, (PlayalikePoint){3, 4, 0}));
    OK(playalike_recorder_action_arg(recorder, 0, playalike_symbol("rank"), playalike_number(2)));
    OK(playalike_recorder_control(recorder, 0, playalike_symbol("forward"), playalike_flag(1)));
  OK(playalike_recorder_event(recorder, playalike_symbol("start"), PLAYALIKE_NO_ENTITY));
  OK(playalike_recorder_outcome(recorder, 0, playalike_symbol("won"), playalike_flag(1)));
  OK(playalike_recorder_finish(recorder));
  FAILS(playalike_recorder_tick(recorder, 1, world), PLAYALIKE_REFUSED, "finished");
  OK(playalike_free(recorder));
}

static float by_the_corner(const PlayalikePoint *from, const PlayalikePoint *to, PlayalikePoint *next, void *user) {
  *next = (PlayalikePoint){from->x, to->y + 9, 0};
  return *(float *)user;
}

static void routes(void) {
  PlayalikeWorld world;
  PlayalikePoint vertices[] = {{0, -1, 0}, {9, -1, 0}, {9, 1, 0}, {0, 1, 0}};
  uint32_t indices[] = {0, 1, 2, 0, 2, 3};
  PlayalikeDoor door = {{4, -1, 0}, {4, 1, 0}, 2};
  PlayalikeMesh mesh = {vertices, 4, indices, 6, NULL, 0, &door, 1};
  PlayalikePose pose;
  float length, own = 42;
  OK(playalike_world_new("corridor", 1, &world));
  OK(playalike_world_set_mesh(world, &mesh));
  for (uint32_t id = 0; id < 3; id++) OK(playalike_world_put(world, id, playalike_symbol("thing"), (PlayalikePose){{id == 2 ? 4 : 8.f * id, 0, 0}, 0}));
  OK(playalike_world_path(world, 0, 1, &length));
  EXPECT(length == 8);
  OK(playalike_world_set(world, 2, playalike_symbol("open"), playalike_flag(0)));
  OK(playalike_world_path(world, 0, 1, &length));
  EXPECT(length > 1e30);
  OK(playalike_world_set_router(world, by_the_corner, &own));
  OK(playalike_world_path(world, 0, 1, &length));
  OK(playalike_world_step(world, 0, (PlayalikePoint){8, 0, 0}, 3, &pose));
  EXPECT(length == 42 && pose.position.x == 0 && pose.position.y == 3);
  mesh.index_count = 5;
  FAILS(playalike_world_set_mesh(world, &mesh), PLAYALIKE_BAD_ARGUMENT, "polygon 2");
  FAILS(playalike_world_set_mesh(world, NULL), PLAYALIKE_BAD_ARGUMENT, "`mesh` is null");
  FAILS(playalike_world_set_router(world, NULL, NULL), PLAYALIKE_BAD_ARGUMENT, "`router` is null");
  OK(playalike_free(world));
}

static void crowd(void) {
  enum { COUNT = 600 };
  static PlayalikeEntity all[COUNT], entities[COUNT];
  static PlayalikePose poses[COUNT];
  static PlayalikeValue ranks[COUNT];
  static PlayalikeIntent intents[COUNT];
  PlayalikeWorld world;
  PlayalikeCrowd crowd;
  PlayalikeModel model;
  PlayalikeAgent first, agent;
  PlayalikeValue value;
  size_t count, size;
  OK(playalike_world_new("field", 1, &world));
  FAILS(playalike_crowd_new(0, &crowd), PLAYALIKE_BAD_ARGUMENT, "0 is not from 1");
  OK(playalike_crowd_new(2, &crowd));
  OK(load("<Act verb='wave' args='rank = self.rank + self.x'/>", NULL, 0, &model));
  for (uint32_t id = 0; id < COUNT; id++) {
    all[id] = id, poses[id] = (PlayalikePose){{10, 0, 0}, 0}, ranks[id] = playalike_number(id + 1);
    OK(playalike_world_put(world, id, playalike_symbol("hero"), (PlayalikePose){{0, 0, 0}, 0}));
    OK(playalike_agent_new(model, id, id, &agent));
    OK(playalike_crowd_add(crowd, agent));
    if (id == 0) first = agent;
    else OK(playalike_free(agent));
  }
  OK(playalike_world_move_all(world, all, poses, COUNT));
  OK(playalike_world_set_all(world, playalike_symbol("rank"), all, ranks, COUNT));
  all[1] = 9999, ranks[0] = playalike_number(77);
  FAILS(playalike_world_set_all(world, playalike_symbol("rank"), all, ranks, COUNT), PLAYALIKE_BAD_ARGUMENT, "at index 1, entity 9999");
  FAILS(playalike_crowd_add(crowd, first), PLAYALIKE_BAD_ARGUMENT, "already");
  FAILS(tick(world, first, intents), PLAYALIKE_BAD_ARGUMENT, "in a crowd");
  FAILS(playalike_crowd_tick(crowd, world, 0.1, entities, intents, 5, &count), PLAYALIKE_BAD_ARGUMENT, "has 600 agents");

  OK(playalike_crowd_tick(crowd, world, 1.0 / 60, entities, intents, COUNT, &count));
  EXPECT(count == 100 && entities[99] == 99 && intents[99].verb == playalike_symbol("wave"));
  OK(playalike_intent_arg(first, playalike_symbol("rank"), &value));
  EXPECT(value.number == 11);
  PlayalikeOutcome outcomes[2] = {PLAYALIKE_UNDER_WAY, PLAYALIKE_DONE}, heard;
  FAILS(playalike_crowd_report(crowd, all, outcomes, 2), PLAYALIKE_BAD_ARGUMENT, "no agent for entity 9999");
  OK(playalike_crowd_outcome(crowd, 0, &heard));
  EXPECT(heard == PLAYALIKE_DONE);
  OK(playalike_crowd_report(crowd, all, outcomes, 1));
  OK(playalike_crowd_tick(crowd, world, 0.1, entities, intents, COUNT, &count));
  EXPECT(count == COUNT && intents[0].keeps_acting && !intents[0].verb && intents[1].verb);

  OK(playalike_agent_save(first, NULL, 0, &size));
  OK(playalike_crowd_set_spreads_decisions(crowd, 0));
  OK(playalike_crowd_tick(crowd, world, 0.001, entities, intents, COUNT, &count));
  EXPECT(count == COUNT);
  OK(playalike_crowd_remove(crowd, 0));
  OK(playalike_crowd_add(crowd, first));
  OK(playalike_crowd_remove(crowd, 0));
  OK(playalike_crowd_size(crowd, &count));
  EXPECT(size > 0 && count == COUNT - 1);
  OK(tick(world, first, intents));
  PlayalikeHandle handles[] = {crowd, first, model, world};
  for (int index = 0; index < 4; index++) OK(playalike_free(handles[index]));
}

int main(void) {
  PlayalikeWorld world;
  OK(playalike_world_new("field", 1, &world));
  OK(playalike_world_put(world, 0, playalike_symbol("hero"), (PlayalikePose){{0, 0, 0}, 0}));
  OK(playalike_world_put(world, 1, playalike_symbol("coin"), (PlayalikePose){{5, 0, 0}, 0}));
  handles(world);
  arguments(world);
  leaves(world);
    particulars(world);
  recording(world);
  routes();
  crowd();
  OK(playalike_free(world));
  return failures;
}
