@tool
extends VBoxContainer
## The editor's dock: it records, learns, opens the report, and shows a running agent's tree.

const Workbench := preload("workbench.gd")
const TreeView := preload("tree_view.gd")
const RECORD_VARIABLE := "PLAYALIKE_RECORD"

var _workbench := Workbench.new()
var _buttons := {}
var _status := Label.new()
var _progress := ProgressBar.new()
var _log := RichTextLabel.new()
var _agents := OptionButton.new()
var _bodies := PackedStringArray()
var _tree := TreeView.new()


func _ready() -> void:
	name = "Playalike"
	var row := HFlowContainer.new()
	var actions := [
		["Record", "Plays the open scene, and records its players.", _record],
		["Learn", "Learns a model from the recordings.", _learn],
		["Calibrate", "Plays the open scene without a window, and adjusts the model.", _calibrate],
		["Report", "Opens what was learned in the browser.", _open_report],
		["Cancel", "Stops the command.", _workbench.cancel],
	]
	for action: Array in actions:
		var button := Button.new()
		button.text = action[0]
		button.tooltip_text = action[1]
		button.pressed.connect(action[2])
		_buttons[action[0]] = button
		row.add_child(button)
	_status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_agents.fit_to_longest_item = false
	_log.scroll_following = true
	_log.selection_enabled = true
	_log.size_flags_vertical = SIZE_EXPAND_FILL
	_tree.size_flags_vertical = SIZE_EXPAND_FILL
	var timer := Timer.new()
	timer.autostart = true
	timer.timeout.connect(_refresh)
	for child: Node in [row, _status, _progress, _log, _agents, _tree, _workbench, timer]:
		add_child(child)
	_workbench.printed.connect(_print)
	_workbench.progressed.connect(_show_progress)
	_refresh()


func get_watched_agent() -> String:
	return _bodies[_agents.selected] if _agents.selected >= 0 else ""


func show_agents(bodies: PackedStringArray, rows: Array) -> void:
	if bodies != _bodies:
		var watched := get_watched_agent()
		_bodies = bodies
		_agents.clear()
		for body in bodies:
			_agents.add_item(body)
		if watched in bodies:
			_agents.select(bodies.find(watched))
	_tree.show_state(rows)


func _refresh() -> void:
	var count := Workbench.count_recordings()
	var is_busy := _workbench.is_busy()
	var has_model := FileAccess.file_exists(Workbench.path_of("model/model.json"))
	_buttons.Learn.disabled = is_busy or count == 0
	_buttons.Calibrate.disabled = is_busy or not has_model
	_buttons.Report.disabled = not has_model
	_buttons.Cancel.visible = is_busy
	_progress.visible = is_busy
	_agents.visible = EditorInterface.is_playing_scene() and not _bodies.is_empty()
	_tree.visible = _agents.visible
	_log.visible = is_busy or not _tree.visible
	if not is_busy:
		_status.text = "%d recording%s in %s" % [count, "" if count == 1 else "s", Workbench.FOLDER]


func _show_progress(label: String, percent: float) -> void:
	_refresh()
	_status.text = label
	_progress.value = percent


func _print(line: String) -> void:
	var is_problem := line.begins_with("error:") or line.begins_with("warning:")
	_log.push_color(get_theme_color("warning_color" if is_problem else "font_color", "Editor"))
	_log.add_text(line + "\n")
	_log.pop()


## The world of the open scene, or null after saying that it has none.
func _find_world() -> PlayalikeWorld:
	var scene := EditorInterface.get_edited_scene_root()
	var worlds := scene.find_children("*", "PlayalikeWorld", true, false) if scene else []
	if worlds.is_empty():
		_print("error: open a scene that has a PlayalikeWorld.")
		return null
	return worlds[0]


func _record() -> void:
	var world := _find_world()
	if world:
		Workbench.make_folder()
		# The game that the editor starts inherits it.
		OS.set_environment(RECORD_VARIABLE, Workbench.path_of("recordings"))
		EditorInterface.play_current_scene()
		OS.unset_environment(RECORD_VARIABLE)


func _learn() -> void:
	_log.clear()
	if await _workbench.learn():
		EditorInterface.get_resource_filesystem().scan()
	_refresh()


func _calibrate() -> void:
	_log.clear()
	var world := _find_world()
	if world:
		await _workbench.calibrate(world, EditorInterface.get_edited_scene_root().scene_file_path)
	_refresh()


func _open_report() -> void:
	OS.shell_open(Workbench.path_of("model/report.html"))
