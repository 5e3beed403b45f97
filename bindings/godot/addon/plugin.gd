@tool
extends EditorPlugin
## Adds the dock, and the link by which a running game shows it an agent's tree.

const Dock := preload("dock.gd")
const AUTOLOAD := "PlayalikeDebugLink"

var _dock: Dock
var _debugger: Debugger


class Debugger:
	extends EditorDebuggerPlugin

	var dock: Dock

	func _has_capture(capture: String) -> bool:
		return capture == "playalike"

	func _capture(_message: String, data: Array, session_id: int) -> bool:
		dock.show_agents(data[0], data[1])
		get_session(session_id).send_message("playalike:watch", [dock.get_watched_agent()])
		return true


func _enable_plugin() -> void:
	add_autoload_singleton(AUTOLOAD, "res://addons/playalike/debug_link.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)


func _enter_tree() -> void:
	_dock = Dock.new()
	add_control_to_dock(DOCK_SLOT_RIGHT_BL, _dock)
	_debugger = Debugger.new()
	_debugger.dock = _dock
	add_debugger_plugin(_debugger)


func _exit_tree() -> void:
	remove_debugger_plugin(_debugger)
	remove_control_from_docks(_dock)
	_dock.free()
