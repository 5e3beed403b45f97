extends Node
## A synthetic player with known habits. It presses the same actions as a person, and finds its way by the engine's own routes.

const PASSES_OVER_THE_NEAREST := 0.3
const LEAVES_A_GEM_BELOW := 0.15
const LEAVES_A_GEM_ABOVE := 0.55
const NEAR := 1.4

@onready var _hero: CharacterBody3D = get_parent()
@onready var _door: Node3D = _hero.get_node("../Door")


func _ready() -> void:
	process_physics_priority = -150
	await _wait(0.3)
	while true:
		var target := _choose()
		if not target:
			await _wait(0.2)
		elif await _walk_to(target):
			await _use()
			var leaves := LEAVES_A_GEM_ABOVE if target.global_position.y > 2.0 else LEAVES_A_GEM_BELOW
			if target != _door and randf() >= leaves:
				await _use()


func _exit_tree() -> void:
	_hold(Vector2.ZERO)


func _choose() -> Node3D:
	if not _door.open:
		return _door
	var chests := get_tree().get_nodes_in_group("things").filter(func(it: Node3D) -> bool: return not it.open)
	var lengths := {}
	for chest: Node3D in chests:
		lengths[chest] = _length_of(_route_to(chest))
	chests.sort_custom(func(one: Node3D, other: Node3D) -> bool: return lengths[one] < lengths[other])
	var place := 1 if randf() < PASSES_OVER_THE_NEAREST else 0
	return chests[mini(place, chests.size() - 1)] if chests else null


func _route_to(target: Node3D) -> PackedVector3Array:
	var map := _hero.get_world_3d().navigation_map
	var end := NavigationServer3D.map_get_closest_point(map, target.global_position)
	return NavigationServer3D.map_get_path(map, _hero.global_position, end, true)


func _length_of(route: PackedVector3Array) -> float:
	var length := 0.0
	for index in route.size() - 1:
		length += route[index].distance_to(route[index + 1])
	return length


## Gives up if the door falls shut on the way.
func _walk_to(target: Node3D) -> bool:
	var route := _route_to(target)
	var next := 0
	while _hero.global_position.distance_to(target.global_position) > NEAR and (_door.open or target == _door):
		var way := (route[next] if next < route.size() else target.global_position) - _hero.global_position
		if Vector2(way.x, way.z).length() < 0.12:
			next += 1
		_hold(Vector2(way.x, way.z).normalized())
		await get_tree().physics_frame
	_hold(Vector2.ZERO)
	return _door.open or target == _door


func _use() -> void:
	await _wait(randf_range(0.1, 0.5))
	Input.action_press("use")
	await _wait(0.05)
	Input.action_release("use")
	await _wait(0.1)


func _hold(stick: Vector2) -> void:
	var strengths := {"move_left": -stick.x, "move_right": stick.x, "move_forward": -stick.y, "move_back": stick.y}
	for action: String in strengths:
		if strengths[action] > 0.0:
			Input.action_press(action, strengths[action])
		else:
			Input.action_release(action)


func _wait(seconds: float) -> void:
	for frame in ceili(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame
