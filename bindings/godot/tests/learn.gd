extends SceneTree
## Does what the dock's Learn does, and writes the game.toml.

const Workbench := preload("res://addons/playalike/workbench.gd")


func _initialize() -> void:
	var workbench := Workbench.new()
	var steps := []
	root.add_child(workbench)
	workbench.printed.connect(print)
	workbench.progressed.connect(func(_label: String, percent: float) -> void: steps.append(percent))
	await process_frame
	var has_learned: bool = await workbench.learn()
	var vault: Node = load("res://vault.tscn").instantiate()
	workbench.write_game_file(vault.get_node("PlayalikeWorld"), "res://vault.tscn")
	vault.free()
	quit(0 if has_learned and steps.size() > 10 else 1)
