@tool
extends Node
## The project's Playalike files, and the commands that make them.

signal progressed(label: String, percent: float)
signal printed(line: String)

## Godot neither imports nor exports what is in it.
const FOLDER := "res://playalike"
const MODEL_RESOURCE := "res://playalike_model.res"
const GAME_FILE_MARK := "# The dock writes this file from the PlayalikeWorld. To keep your own edits, delete this line."
## An engine steps far more slowly than the command expects. This takes some minutes.
const TICKS_TO_CALIBRATE := 400_000

var _process_id := -1


static func path_of(file: String) -> String:
	return ProjectSettings.globalize_path(FOLDER.path_join(file))


static func make_folder() -> void:
	DirAccess.make_dir_recursive_absolute(path_of("recordings"))
	FileAccess.open(path_of(".gdignore"), FileAccess.WRITE)


static func count_recordings() -> int:
	if not DirAccess.dir_exists_absolute(path_of("recordings")):
		return 0
	var files := Array(DirAccess.get_files_at(path_of("recordings")))
	return files.filter(func(file: String) -> bool: return ".jsonl" in file).size()


## The one that came with the add-on, or else the one on the PATH.
static func command() -> String:
	var file := "playalike.exe" if OS.get_name() == "Windows" else "playalike"
	var own := ProjectSettings.globalize_path("res://addons/playalike/bin".path_join(file))
	return own if FileAccess.file_exists(own) else file


func _exit_tree() -> void:
	cancel()


func is_busy() -> bool:
	return _process_id >= 0


func cancel() -> void:
	if is_busy():
		OS.kill(_process_id)


## Induces a tree if there is none, learns from the recordings, and saves the model as a resource.
func learn() -> bool:
	var has_contexts := FileAccess.file_exists(path_of("contexts.toml"))
	if not FileAccess.file_exists(path_of("tree.xml")) and not has_contexts:
		if not await _run(["new", "--from", path_of("recordings"), path_of("")]):
			return false
	var has_tree := FileAccess.file_exists(path_of("tree.xml"))
	var behavior := path_of("tree.xml" if has_tree else "contexts.toml")
	return await _run(["learn", behavior, path_of("recordings"), "-o", path_of("model")]) and save_model()


## Plays the level without a window, until the agents fare as the recorded players did.
func calibrate(world: PlayalikeWorld, scene: String) -> bool:
	write_game_file(world, scene)
	var arguments := ["calibrate", path_of("game.toml"), path_of("model"), path_of("recordings")]
	return await _run(arguments + ["--ticks", str(TICKS_TO_CALIBRATE)]) and save_model()


## A resource that is there keeps its leaves, and the scenes that use it.
func save_model() -> bool:
	var model := PlayalikeModel.new()
	if ResourceLoader.exists(MODEL_RESOURCE):
		model = load(MODEL_RESOURCE)
	if not model.read(path_of("model")) or ResourceSaver.save(model, MODEL_RESOURCE) != OK:
		printed.emit("error: %s cannot be saved. The Output panel says why." % MODEL_RESOURCE)
		return false
	printed.emit("Saved the model as %s." % MODEL_RESOURCE)
	return true


func write_game_file(world: PlayalikeWorld, scene: String) -> void:
	if FileAccess.file_exists(path_of("game.toml")):
		if not FileAccess.get_file_as_string(path_of("game.toml")).begins_with(GAME_FILE_MARK):
			return
	var rate: int = ProjectSettings.get_setting("physics/common/physics_ticks_per_second")
	var map: String = world.map if world.map else scene.get_file().get_basename()
	var engine := OS.get_environment("GODOT") if OS.has_environment("GODOT") else OS.get_executable_path()
	var words := [engine, "--headless", "--fixed-fps", str(rate), "--path", ".."]
	words += ["--script", "res://addons/playalike/serve.gd", "--", map + "=" + scene]
	var controls := Array(world.buttons) + (["move_x", "move_y"] if world.move_actions else [])
	var settings := {
		"name": world.game,
		"command": words,
		"maps": [map],
		"interval": maxf(roundf(world.interval * rate), 1.0) / rate,
		"speed": snappedf(world.speed, 0.0001),
		"reach": snappedf(world.reach, 0.0001),
		"controls": controls,
		"outcomes": world.outcomes,
		"skip_text": true,
		"timeout": 60,
	}
	make_folder()
	var file := FileAccess.open(path_of("game.toml"), FileAccess.WRITE)
	file.store_line(GAME_FILE_MARK)
	for key: String in settings:
		file.store_line("%s = %s" % [key, JSON.stringify(settings[key])])


func _run(arguments: Array) -> bool:
	var process := OS.execute_with_pipe(command(), arguments + ["--progress-lines"], false)
	if process.is_empty():
		printed.emit("error: the command `%s` cannot be started." % command())
		return false
	_process_id = process.pid
	var unfinished := {"stdio": PackedByteArray(), "stderr": PackedByteArray()}
	var is_running := true
	while is_running:
		await get_tree().process_frame
		is_running = OS.is_process_running(_process_id)
		for stream: String in unfinished:
			unfinished[stream] = _tell_lines(unfinished[stream] + _read_all(process[stream]))
	_process_id = -1
	return OS.get_process_exit_code(process.pid) == 0


func _read_all(pipe: FileAccess) -> PackedByteArray:
	var bytes := PackedByteArray()
	var more := pipe.get_buffer(4096)
	while not more.is_empty():
		bytes += more
		more = pipe.get_buffer(4096)
	return bytes


## Gives what follows the last whole line.
func _tell_lines(bytes: PackedByteArray) -> PackedByteArray:
	var end := bytes.rfind(10) + 1
	for line in bytes.slice(0, end).get_string_from_utf8().split("\n", false):
		if line.begins_with("progress: "):
			progressed.emit(line.get_slice("% ", 1), line.get_slice(" ", 1).to_float())
		else:
			printed.emit(line)
	return bytes.slice(end)
