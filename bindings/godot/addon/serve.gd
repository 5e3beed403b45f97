extends SceneTree
## The command of a game.toml:
## godot --headless --fixed-fps 60 --script res://addons/playalike/serve.gd -- MAP=res://level.tscn


func _initialize() -> void:
	root.add_child(PlayalikeServer.new())
