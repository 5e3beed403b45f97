extends CharacterBody3D
## A player's controller. It knows nothing of Playalike.

signal opened(thing: Node3D)
signal took(chest: Node3D)
signal scored(gems: int)

const SPEED := 5.0
const REACH := 2.0

var gems := 0


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector("move_left", "move_right", "move_forward", "move_back")
	velocity = Vector3(stick.x * SPEED, velocity.y + get_gravity().y * delta, stick.y * SPEED)
	if stick:
		rotation.y = atan2(-stick.x, -stick.y)
	move_and_slide()
	if Input.is_action_just_pressed("use"):
		use(_nearest_thing())


func use(thing: Node3D) -> void:
	if not thing:
		return
	if not thing.open:
		thing.open = true
		opened.emit(thing)
	elif thing.get("has_gem"):
		thing.has_gem = false
		gems += 1
		took.emit(thing)
		scored.emit(gems)


func _nearest_thing() -> Node3D:
	var nearest: Node3D = null
	var least := REACH
	for thing: Node3D in get_tree().get_nodes_in_group("things"):
		var distance := global_position.distance_to(thing.global_position)
		if distance < least:
			nearest = thing
			least = distance
	return nearest
