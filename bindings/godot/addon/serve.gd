extends SceneTree
## The command of a game.toml:
## godot --headless --fixed-fps 60 --script res://addons/playalike/serve.gd -- MAP=res://level.tscn


func _initialize() -> void:
	# Standard output is for the protocol. Errors still go to standard error.
	Engine.print_to_stdout = false
	root.add_child(PlayalikeServer.new())
