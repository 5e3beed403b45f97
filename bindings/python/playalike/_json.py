"""The data that crosses to the native module."""

import json
import os
from collections.abc import Mapping
from typing import Any


def dumps(data: object) -> str:
    return json.dumps(data, default=_plain, allow_nan=False)


def _plain(value: Any) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r} is no number, flag, text or point")
