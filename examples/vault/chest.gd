extends StaticBody3D
## It shuts again after a while, with a new gem.

const SECONDS_OPEN := 22.0

var open := false
var has_gem := true

var _seconds_open := 0.0


func _physics_process(delta: float) -> void:
	_seconds_open = _seconds_open + delta if open else 0.0
	if _seconds_open > SECONDS_OPEN:
		open = false
		has_gem = true
	$Lid.visible = not open
	$Gem.visible = open and has_gem
