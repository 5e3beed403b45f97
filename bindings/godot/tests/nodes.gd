extends SceneTree
## Small stories about each node. It ends with the number of those that failed.

const COLLECT := """<Sequence>
	<Scan kinds="coin" into="{coins}"/><SetFromList list="{coins}" into="{coin}"/>
	<MoveTo target="{coin}"/><Act verb="collect" target="{coin}" args="hand = 'left'"/>
</Sequence>"""

var _failures := 0


class Count:
	extends PlayalikeLeaf

	var seen := []

	func _tick(turn: PlayalikeTurn) -> int:
		turn.remember(0, turn.recall(0) + turn.input("by"))
		seen.append(turn.recall(0))
		return turn.move_to(turn.get_actor().position + Vector2(500, 0))


func _initialize() -> void:
	await process_frame
	for method in get_method_list().map(func(it: Dictionary) -> String: return it.name):
		if method.begins_with("test_"):
			await call(method)
			root.get_node("Story").free()
	quit(_failures)


func test_a_body_in_2d_walks_around_a_hole_in_the_mesh_and_acts() -> void:
	var level := _flat_level()
	var region := NavigationRegion2D.new()
	region.position = Vector2(-50, -50)
	region.navigation_polygon = NavigationPolygon.new()
	region.navigation_polygon.vertices = [
		Vector2(0, 0), Vector2(100, 0), Vector2(100, 200), Vector2(200, 200), Vector2(200, 0), Vector2(300, 0),
		Vector2(300, 300), Vector2(0, 300),
	]
	for polygon in [[0, 1, 2, 7], [2, 3, 6, 7], [3, 4, 5, 6]]:
		region.navigation_polygon.add_polygon(polygon)
	level.add_child(region)
	var coin := _place(level, Node2D.new(), "coin", Vector2(200, 0))
	var hero := _place(level, CharacterBody2D.new(), "hero", Vector2.ZERO)
	var orders := []
	_play(hero, _model_of(COLLECT)).action_requested.connect(func(verb, target, _point, args): orders.append([verb, target, args]))
	root.add_child(level)
	var lowest := 0.0
	for frame in 300:
		await physics_frame
		lowest = maxf(lowest, hero.position.y)
	_expect(absf(lowest - 150) < 5, "to go by the hole's corners, and not to %f" % lowest)
	_expect(orders.slice(0, 1) == [[&"collect", coin, {"hand": "left"}]], "an order, and not %s" % [orders])


func test_each_agent_answers_as_input_does_and_input_is_left_alone() -> void:
	var level := _flat_level()
	level.get_child(0).move_actions = ["move_left", "move_right", "move_forward", "move_back"]
	level.get_child(0).verb_actions = {"collect": "use"}
	_place(level, Node2D.new(), "coin", Vector2.ZERO)
	var agents := [Vector2(-90, 0), Vector2(0, 90), Vector2(5, 0)].map(
		func(place: Vector2) -> Node: return _play(_place(level, Node2D.new(), "hero", place), _model_of(COLLECT), 1)
	)
	root.add_child(level)
	var presses := 0
	for frame in 22:
		await physics_frame
		presses += int(agents[2].is_action_just_pressed("use"))
	var sticks := agents.map(func(it: Node) -> Vector2: return it.get_vector("move_left", "move_right", "move_forward", "move_back"))
	_expect(sticks == [Vector2.RIGHT, Vector2.UP, Vector2.ZERO], "a stick each, and not %s" % [sticks])
	_expect(presses >= 3 and not agents[0].is_action_pressed("use"), "presses, and there were %d" % presses)
	_expect(not Input.is_anything_pressed(), "Input to be at rest")


func test_a_leaf_in_gdscript_keeps_its_state_through_saving_and_restoring() -> void:
	var level := _flat_level()
	var leaf := Count.new()
	leaf.leaf_name = "Count"
	leaf.inputs = ["by"]
	leaf.moves = true
	var agent := _play(_place(level, CharacterBody2D.new(), "hero", Vector2.ZERO), _model_of('<Count by="2"/>', [leaf]))
	root.add_child(level)
	await _wait_until(func() -> bool: return leaf.seen.size() == 2)
	var saved := agent.save()
	await _wait_until(func() -> bool: return leaf.seen.size() == 4)
	_expect(agent.restore(saved), "the agent to be restored")
	await _wait_until(func() -> bool: return leaf.seen.size() == 5)
	_expect(leaf.seen == [2.0, 4.0, 6.0, 8.0, 6.0], "it to count on from 4, and not %s" % [leaf.seen])
	_expect(agent.get_parent().position.x > 10, "the leaf to move the body")
	_expect(agent.get_tree_state() == [[0, "Count", true]], "its tree, and not %s" % [agent.get_tree_state()])


func test_a_body_gets_around_a_crate_that_the_mesh_lacks() -> void:
	var level := _flat_level()
	var hero := _place(level, CharacterBody2D.new(), "hero", Vector2.ZERO)
	var crate := _place(level, StaticBody2D.new(), "crate", Vector2(60, 0))
	hero.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	for body: Node in [hero, crate]:
		body.add_child(CollisionShape2D.new())
		body.get_child(-1).shape = RectangleShape2D.new()
		body.get_child(-1).shape.size = Vector2(30, 30)
	_place(level, Node2D.new(), "coin", Vector2(200, 0))
	_play(hero, _model_of(COLLECT))
	root.add_child(level)
	await _wait_until(func() -> bool: return hero.position.x > 150)


func test_a_body_walks_on_until_it_touches_what_it_takes_on_contact() -> void:
	var level := _flat_level()
	level.get_child(0).contact_verbs = ["collect"]
	var coin := _place(level, Node2D.new(), "coin", Vector2(100, 0))
	var hero := _place(level, CharacterBody2D.new(), "hero", Vector2.ZERO)
	_play(hero, _model_of(COLLECT))
	root.add_child(level)
	await _wait_until(func() -> bool: return hero.position.distance_to(coin.position) < 2)


func test_an_agent_lets_go_of_input_when_its_body_is_disabled_or_its_model_is_taken() -> void:
	var level := _flat_level()
	level.get_child(0).move_actions = ["move_left", "move_right", "move_forward", "move_back"]
	_place(level, Node2D.new(), "coin", Vector2(100, 0))
	var agent := _play(_place(level, Node2D.new(), "hero", Vector2.ZERO), _model_of(COLLECT), 2)
	root.add_child(level)
	for mode in [Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_DISABLED, Node.PROCESS_MODE_INHERIT]:
		agent.get_parent().process_mode = mode
		await _wait_until(func() -> bool: return Input.is_action_pressed("move_right") == (mode == Node.PROCESS_MODE_INHERIT))
	agent.model = null
	await _wait_until(func() -> bool: return not Input.is_action_pressed("move_right"))


func test_regions_within_the_engines_margin_are_joined_and_other_layers_left_out() -> void:
	var level := _flat_level()
	for left in [0.0, 100.5, 200.5]:
		var region := NavigationRegion2D.new()
		region.position.x = left
		region.navigation_layers = 2 if left > 200 else 1
		region.navigation_polygon = NavigationPolygon.new()
		region.navigation_polygon.vertices = [Vector2(0, 0), Vector2(100, 0), Vector2(100, 50), Vector2(0, 50)]
		region.navigation_polygon.add_polygon([0, 1, 2, 3])
		level.add_child(region)
	root.add_child(level)
	var next: Variant = level.get_child(0).route_next(Vector2(10, 10), Vector2(290, 10))
	_expect(next == Vector2(200.5, 10), "the way to end at the third region, and not at %s" % [next])


func test_a_respawned_player_gets_a_new_recording_and_what_they_build_is_its_point() -> void:
	var level := _flat_level()
	var folder := "res://playalike/respawns"
	level.get_child(0).records = true
	level.get_child(0).recordings_folder = folder
	for life in 2:
		var hero := _place(level, Node2D.new(), "hero", Vector2.ZERO)
		hero.add_child(PlayalikeRecorder.new())
		if life == 0:
			root.add_child(level)
		for frame in 20:
			await physics_frame
		hero.get_child(0).report_action("build", _place(level, Node2D.new(), "turret", Vector2(7, 9)))
		hero.free()
	level.get_child(0).stop_recording()
	var builds := []
	for file in DirAccess.get_files_at(folder):
		builds.append(FileAccess.get_file_as_string(folder.path_join(file)).count('"verb":"build","point":[7.0,9.0]'))
	_expect(builds == [1, 1], "a build in each of two files, and not %s" % [builds])


func test_a_target_that_is_freed_on_the_way_is_forgotten() -> void:
	var level := _flat_level()
	var coins := [Vector2(100, 0), Vector2(-200, 0)].map(func(it: Vector2) -> Node: return _place(level, Node2D.new(), "coin", it))
	var hero := _place(level, CharacterBody2D.new(), "hero", Vector2.ZERO)
	_play(hero, _model_of(COLLECT))
	root.add_child(level)
	await _wait_until(func() -> bool: return hero.position.x > 20)
	coins[0].free()
	await _wait_until(func() -> bool: return hero.position.x < -150)


func test_routes_in_the_vault_know_the_door_the_floors_and_the_drop() -> void:
	var vault := _vault()
	var world: PlayalikeWorld = vault.get_node("PlayalikeWorld")
	var yard := Vector3(-2, 0, 0)
	var inside := Vector3(7, 0, 0)
	var deck := Vector3(7, 3, 0)
	root.add_child(vault)
	await _wait_until(func() -> bool: return is_finite(world.route_length(yard, deck)))
	_expect(world.route_length(yard, inside) == INF, "the shut door to block")
	vault.get_node("Door").open = true
	await _wait_until(func() -> bool: return world.route_length(yard, inside) == 9.0)
	var own := [world.route_length(yard, deck), world.route_length(deck, yard)]
	_expect(own[0] > own[1] + 3, "the way down to be shorter, and not %s" % [own])
	world.use_engine_routes = true
	world.rebuild_level()
	await _wait_until(func() -> bool: return is_finite(world.route_length(yard, deck)))
	var engines := world.route_length(yard, deck)
	_expect(engines != own[0] and absf(engines / own[0] - 1) < 0.1, "the engine's %f to be near %f" % [engines, own[0]])


func test_a_body_in_3d_climbs_the_ramp_and_takes_the_drop() -> void:
	var vault := _vault()
	vault.get_node("Hero").free()
	var hero := _place(vault, CharacterBody3D.new(), "hero", Vector3(-7, 0.4, 0))
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	shape.shape.radius = 0.3
	hero.add_child(shape)
	var links := []
	var tree := '<Sequence><MoveTo target="{up}"/><MoveTo target="{down}"/></Sequence>'
	tree = '<Sequence><Script code="up := nearest(top); down := nearest(bottom)"/>%s</Sequence>' % tree
	_place(vault, Node3D.new(), "top", Vector3(7, 3, 4))
	_place(vault, Node3D.new(), "bottom", Vector3(-7, 0, 5))
	_play(hero, _model_of(tree)).link_reached.connect(links.append)
	root.add_child(vault)
	await _wait_until(func() -> bool: return hero.position.distance_to(Vector3(7, 3, 4)) < 1.6)
	await _wait_until(func() -> bool: return hero.position.distance_to(Vector3(-7, 0, 5)) < 1.6)
	_expect(links.slice(0, 1) == [vault.get_node("Drop")], "the link's signal, and not %s" % [links])


func test_dials_are_properties_and_switch_habits_off() -> void:
	var vault := _vault()
	var agent: PlayalikeAgent = vault.get_node("Hero/PlayalikeAgent")
	var counts := {"opened": 0, "took": 0}
	agent.model = load("res://playalike_model.res")
	var names := agent.get_property_list().map(func(it: Dictionary) -> String: return it.name)
	var habits := names.filter(func(it: String) -> bool: return it.begins_with("habits/") and "take the gem" in it)
	_expect(not habits.is_empty(), "a dial for the gem among %s" % [names])
	habits.map(func(it: String) -> void: agent.set(it, 0.0))
	vault.get_node("Hero").opened.connect(func(thing: Node) -> void: counts.opened += int(thing.name != "Door"))
	vault.get_node("Hero").took.connect(func(_chest: Node) -> void: counts.took += 1)
	root.add_child(vault)
	for frame in 100 * 60:
		await physics_frame
	_expect(counts.opened > 15 and counts.took >= counts.opened - 2, "every gem to be taken, and not %s" % counts)


func _expect(holds: bool, what: String) -> void:
	if not holds:
		_failures += 1
		push_error("expected " + what)


func _wait_until(condition: Callable) -> void:
	for frame in 1200:
		if condition.call():
			return
		await physics_frame
	_expect(false, "a condition to come true")


func test_a_crowd_takes_turns_over_the_frames_of_an_interval() -> void:
	var level := _flat_level()
	var model := _model_of('<Act verb="wave"/>')
	var orders := {}
	level.get_child(0).spreads_decisions = true
	level.get_child(0).threads = 2
	var count := func(_verb, _target, _point, _args) -> void:
		orders[Engine.get_physics_frames()] = orders.get(Engine.get_physics_frames(), 0) + 1
	for number in 600:
		_play(_place(level, Node2D.new(), "hero", Vector2(number, 0)), model, 1).action_requested.connect(count)
	root.add_child(level)
	for frame in 25:
		await physics_frame
	_expect(orders.size() >= 18, "orders in each frame, and not %s" % [orders])
	_expect(orders.values().max() < 130, "about a sixth of the agents in a frame, and not %s" % [orders])


func _vault() -> Node:
	var vault: Node = load("res://vault.tscn").instantiate()
	vault.set_script(null)
	vault.name = "Story"
	return vault


func _flat_level() -> Node:
	var level := Node2D.new()
	var world := PlayalikeWorld.new()
	level.name = "Story"
	world.speed = 120
	world.reach = 20
	level.add_child(world)
	return level


func _place(level: Node, body: Node, kind: String, place: Variant) -> Node:
	var entity := PlayalikeEntity.new()
	entity.kind = kind
	body.position = place
	body.add_child(entity)
	level.add_child(body)
	return body


func _play(body: Node, model: PlayalikeModel, drive := 0) -> PlayalikeAgent:
	var agent := PlayalikeAgent.new()
	agent.model = model
	agent.drive = drive
	body.add_child(agent)
	return agent


func _model_of(nodes: String, leaves: Array[PlayalikeLeaf] = []) -> PlayalikeModel:
	var model := PlayalikeModel.new()
	var tree := '<root BTCPP_format="4"><BehaviorTree ID="Main">%s</BehaviorTree></root>' % nodes
	model.leaves = leaves
	model.files = {"tree.xml": tree.to_utf8_buffer()}
	return model
