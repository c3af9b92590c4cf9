"""Formulas over any values."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from . import _operands, _storage
from ._errors import DeviceError
from ._storage import Number, Storage


def _bring(values: Mapping[str, Any], device: str) -> dict[str, Storage | Number]:
    return {
        name: value if _operands.is_weak(value) else _operands.on_device(value, f"`{name}`", device, may_borrow=True)
        for name, value in values.items()
    }


def run(formula: str, values: Mapping[str, object], device: str | None) -> list[Storage]:
    device = _operands.common_device(values) if device is None else _storage.resolve(device)
    return _storage.evaluate(formula, _bring(values, device), device)


def run_into(out: object, formula: str, values: Mapping[str, object], device: str | None) -> None:
    device = _operands.common_device({**values, "out": out}) if device is None else _storage.resolve(device)
    home = _operands.device_of(out, "`out`")
    if home is None:
        host = _operands.writable(out, "`out`")
        target = _storage.zeros(host.shape, host.dtype.newbyteorder("="), device)
        _storage.evaluate_into(target, formula, _bring(values, device))
        host[...] = target.read()
    elif home == device:
        _storage.evaluate_into(_operands.in_place(out, "`out`", is_written=True), formula, _bring(values, device))
    else:
        raise DeviceError(f"`out` is on {home}, but the formula is to run on {device}: leave out device=")
