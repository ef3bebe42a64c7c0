"""A training's state in a safetensors file, which holds no code and so is safe to load."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from rules.errors import InputError
from rules.notation.versions import refuse_newer
from seats.whole_file import whole_file

_KEY, _VERSION = "tai16_checkpoint", 1


def save_checkpoint(path: Path, settings: Mapping[str, Any], state: Mapping[str, Any]) -> None:
    """Replace the file, whole or not at all.

    `settings` are JSON's values, which a resumed run must repeat. `state` may nest dicts, lists,
    tensors, numpy's arrays and JSON's values; tuples come back as lists.
    """
    tensors: dict[str, torch.Tensor] = {}

    def pack(value: Any) -> Any:
        if isinstance(value, torch.Tensor | np.ndarray):
            name = str(len(tensors))
            tensors[name] = torch.as_tensor(value).detach().cpu().contiguous().clone()
            return {"array" if isinstance(value, np.ndarray) else "tensor": name}
        if isinstance(value, Mapping):
            return {"pairs": [[key, pack(item)] for key, item in value.items()]}
        return [pack(item) for item in value] if isinstance(value, list | tuple) else value

    header = json.dumps({"settings": settings, "state": pack(state)})
    with whole_file(path) as draft:
        draft.write_bytes(save(tensors, {_KEY: str(_VERSION), "header": header}))


def load_checkpoint(path: Path, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The state, on the CPU. Raises `ValueError` unless it was saved with these `settings`."""

    def unpack(value: Any) -> Any:
        match value:
            case {"tensor": name}:
                return file.get_tensor(name).clone()
            case {"array": name}:
                return file.get_tensor(name).numpy().copy()
            case {"pairs": pairs}:
                return {key: unpack(item) for key, item in pairs}
        return [unpack(item) for item in value] if isinstance(value, list) else value

    with _unless_damaged(path), safe_open(path, "pt") as file:
        version = file.metadata()[_KEY]
    refuse_newer(path, version, _VERSION)
    with _unless_damaged(path), safe_open(path, "pt") as file:
        header = json.loads(file.metadata()["header"])
        before, state = dict(header["settings"]), dict(unpack(header["state"]))
    now = json.loads(json.dumps(settings))
    for name in now | before:
        if before.get(name) != (value := now.get(name)):
            raise InputError(
                f"{path} was begun with {name} {before.get(name)}, and cannot resume with {value}"
            )
    return state


@contextmanager
def _unless_damaged(path: Path) -> Iterator[None]:
    try:
        yield
    except (SafetensorError, KeyError, TypeError, ValueError):
        raise InputError(f"{path} is damaged, or is not a checkpoint of tai16 train") from None
