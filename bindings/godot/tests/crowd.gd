extends SceneTree
## 500 agents in the vault for half a minute. The arguments are a folder for their recording, or nothing to time them.

const AGENTS := 500
const FRAMES := 30 * 60

var _bodies: Array[Node3D] = []
var _directions := {}


func _initialize() -> void:
	seed(1)
	var vault: Node = load("res://vault.tscn").instantiate()
	var world: PlayalikeWorld = vault.get_node("PlayalikeWorld")
	var model: PlayalikeModel = load("res://playalike_model.res")
	vault.set_script(null)
	vault.get_node("Hero").free()
	vault.get_node("Door").open = true
	for folder in OS.get_cmdline_user_args():
		world.records = true
		world.recordings_folder = folder
	for number in AGENTS:
		vault.add_child(_new_body(model, number, world.records))
	root.add_child(vault)
	for frame in FRAMES:
		await physics_frame
		for body in _bodies:
			var step: Vector3 = _directions.get(body, Vector3.ZERO) * world.speed / 60.0
			body.position = (body.position + step).clamp(Vector3(-11.5, 0, -5), Vector3(11.5, 0, 7.5))
	print("busy_usec ", world.busy_usec)
	quit()


func _new_body(model: PlayalikeModel, number: int, records: bool) -> Node3D:
	var body := Node3D.new()
	var entity := PlayalikeEntity.new()
	var agent := PlayalikeAgent.new()
	body.position = Vector3(randf_range(-11, 1), 0, randf_range(-4, 7))
	entity.kind = "hero"
	agent.model = model
	agent.seed = number
	agent.drive = 1
	agent.move_requested.connect(func(direction: Vector3) -> void: _directions[body] = direction)
	body.add_child(entity)
	body.add_child(agent)
	if records:
		body.add_child(PlayalikeRecorder.new())
	_bodies.append(body)
	return body
