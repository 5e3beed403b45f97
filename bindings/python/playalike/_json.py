"""The data that crosses to the native module."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any


def dumps(data: object) -> str:
    try:
        return json.dumps(data, default=_plain, allow_nan=False)
    except ValueError:
        text = json.dumps(data, default=_plain)
        found = re.search(r".{0,100}?(NaN|-?Infinity)", text)
        raise ValueError(f"a number is not finite, in …{found and found[0]}") from None


def _plain(value: Any) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r} is no number, flag, text or point")
