extends StaticBody3D
## It falls shut after a while, once nobody is near.

const SECONDS_OPEN := 40.0
const ROOM := 3.0

var open := false

var _seconds_open := 0.0


func _physics_process(delta: float) -> void:
	_seconds_open = _seconds_open + delta if open else 0.0
	if _seconds_open > SECONDS_OPEN and not get_tree().get_nodes_in_group("heroes").any(_is_near):
		open = false
	$Shape.disabled = open
	$Mesh.visible = not open


func _is_near(hero: Node3D) -> bool:
	return hero.global_position.distance_to(global_position) < ROOM
