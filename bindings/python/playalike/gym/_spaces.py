"""An environment's actions as named controls, and back.

A `Discrete` is one control whose values are the words `a0`, `a1` and so on. Each element of a `MultiDiscrete`
is such a control too, of a `MultiBinary` a button, and of a `Box` an axis. They are named `action`, `action_0` and
so on or, in a `Dict`, by its keys.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import Space, spaces

ROOT = "action"


def word(number: Any) -> str:
    return f"a{int(number)}"


def to_controls(space: Space[Any], action: Any, name: str = ROOT) -> dict[str, Any]:
    if isinstance(space, spaces.Discrete):
        return {name: word(np.asarray(action).item())}
    if isinstance(space, spaces.Dict | spaces.Tuple):
        parts = (to_controls(part, action[key], own) for key, part, own in _parts(space, name))
        return {control: value for part in parts for control, value in part.items()}
    convert = (
        word if isinstance(space, spaces.MultiDiscrete) else bool if isinstance(space, spaces.MultiBinary) else float
    )
    return dict(zip(_element_names(space, name), map(convert, np.ravel(action)), strict=True))


def to_action(space: Space[Any], controls: Mapping[str, Any], name: str = ROOT) -> Any:
    """Whatever `controls` lacks is zero, or as near to that as the space allows."""
    if isinstance(space, spaces.Discrete):
        return int(np.clip(_number(controls.get(name)), space.start, space.start + space.n - 1))
    if isinstance(space, spaces.Dict | spaces.Tuple):
        parts = {key: to_action(part, controls, own) for key, part, own in _parts(space, name)}
        return parts if isinstance(space, spaces.Dict) else tuple(parts.values())
    numbers = np.reshape([_number(controls.get(own)) for own in _element_names(space, name)], space.shape or ())
    if isinstance(space, spaces.MultiDiscrete):
        numbers = np.clip(numbers, space.start, space.start + space.nvec - 1)
    elif isinstance(space, spaces.Box):
        numbers = np.clip(numbers, space.low, space.high)
    return np.asarray(numbers if np.issubdtype(space.dtype, np.floating) else np.rint(numbers), space.dtype)


def _number(value: Any) -> float:
    return float(value[1:] if isinstance(value, str) else value or 0)


def _parts(space: Any, name: str) -> list[tuple[Any, Space[Any], str]]:
    if isinstance(space, spaces.Dict):
        return [(key, part, key if name == ROOT else f"{name}_{key}") for key, part in space.spaces.items()]
    return [(index, part, f"{name}_{index}") for index, part in enumerate(space.spaces)]


def _element_names(space: Space[Any], name: str) -> list[str]:
    if not isinstance(space, spaces.Box | spaces.MultiBinary | spaces.MultiDiscrete):
        raise TypeError(f"the action space {space} cannot be made of buttons, choices and axes")
    size = int(np.prod(space.shape))
    return [name] if size == 1 else [f"{name}_{index}" for index in range(size)]
