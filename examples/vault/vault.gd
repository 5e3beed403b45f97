extends Node3D
## Keeps the score. Started with `-- synthetic`, a script plays in place of a person.


func _ready() -> void:
	$Hero.scored.connect(_on_scored)
	if "synthetic" in OS.get_cmdline_user_args():
		$Hero/PlayalikeRecorder.is_synthetic = true
		$Hero.add_child(preload("synthetic_player.gd").new())


func _on_scored(gems: int) -> void:
	$Score.text = "Gems: %d" % gems
	$Hero/PlayalikeEntity.set_outcome("score", gems)
