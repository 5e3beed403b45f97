@tool
class_name PlayalikeTreeView
extends Tree
## Shows an agent's tree, with the running nodes lit. Put it in a game's own interface and give it an agent.

const RUNNING_COLOR := Color(0.45, 1.0, 0.55)

@export var agent: PlayalikeAgent

var _labels := []
var _items: Array[TreeItem] = []


func _process(_delta: float) -> void:
	if is_instance_valid(agent) and is_visible_in_tree() and not Engine.is_editor_hint():
		show_state(agent.get_tree_state())


## Takes what [method PlayalikeAgent.get_tree_state] gives.
func show_state(rows: Array) -> void:
	var labels := rows.map(func(row: Array) -> Array: return row.slice(0, 2))
	if labels != _labels:
		_labels = labels
		_build()
	for index in rows.size():
		if rows[index][2]:
			_items[index].set_custom_color(0, RUNNING_COLOR)
		else:
			_items[index].clear_custom_color(0)


func _build() -> void:
	clear()
	_items.clear()
	var parents: Array[TreeItem] = [null]
	for label: Array in _labels:
		var depth: int = label[0]
		var item := create_item(parents[depth])
		item.set_text(0, label[1])
		_items.append(item)
		parents.resize(depth + 1)
		parents.append(item)
