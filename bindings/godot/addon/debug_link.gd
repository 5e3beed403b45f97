extends Node
## In a game that the editor started, tells the dock which agents play, and what one of them is doing.

const SECONDS_BETWEEN_MESSAGES := 0.2

var _watched := ""
var _waited := 0.0


func _ready() -> void:
	set_process(EngineDebugger.is_active())
	if EngineDebugger.is_active():
		EngineDebugger.register_message_capture("playalike", _on_message)


func _exit_tree() -> void:
	if EngineDebugger.has_capture("playalike"):
		EngineDebugger.unregister_message_capture("playalike")


func _process(delta: float) -> void:
	_waited += delta
	if _waited < SECONDS_BETWEEN_MESSAGES:
		return
	_waited = 0.0
	var bodies := PackedStringArray()
	var rows := []
	for agent: PlayalikeAgent in get_tree().get_nodes_in_group("playalike_agents"):
		if agent.is_playing():
			bodies.append(str(agent.get_parent().get_path()).trim_prefix("/root/"))
			if bodies[-1] == _watched:
				rows = agent.get_tree_state()
	EngineDebugger.send_message("playalike:agents", [bodies, rows])


func _on_message(_message: String, data: Array) -> bool:
	_watched = data[0]
	return true
