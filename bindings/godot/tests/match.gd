extends SceneTree
## Records five minutes of the vault. The arguments are a folder, a seed, and `synthetic` or a model's resource.


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	seed(int(arguments[1]))
	var vault: Node = load("res://vault.tscn").instantiate()
	vault.get_node("PlayalikeWorld").records = true
	vault.get_node("PlayalikeWorld").recordings_folder = arguments[0]
	vault.get_node("Hero/PlayalikeRecorder").player_name = "synthetic " + arguments[1]
	if arguments[2] != "synthetic":
		vault.get_node("Hero/PlayalikeAgent").model = load(arguments[2])
	root.add_child(vault)
	for frame in 300 * 60:
		await physics_frame
	quit(0 if vault.get_node("PlayalikeWorld").stop_recording() else 1)
