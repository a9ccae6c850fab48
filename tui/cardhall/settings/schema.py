"""The JSON Schema of a file, in its clean spelling, from its struct."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct

from cardhall.settings.keys import ANY_LENGTH, FileKey, as_written, keys_of


def schema_of(
    struct: type[Struct], explain: Callable[[FileKey], object] | None = None
) -> dict[str, Any]:
    top = _object()
    for key in keys_of(struct).values():
        *tables, leaf = key.name.split(".")
        table = top
        for name in tables:
            table = table["properties"].setdefault(name, _object())
        table["properties"][leaf] = schema = _value(key)
        if explain:
            schema["description"] = str(explain(key))
        if key.required:
            table.setdefault("required", []).append(leaf)
        elif key.default is not None:
            schema["default"] = as_written(key.default)
    return top


def _object() -> dict[str, Any]:
    return {"type": "object", "properties": {}, "additionalProperties": False}


def _value(key: FileKey) -> dict[str, Any]:
    forms = [msgspec.json.schema(key.annotation)] if key.single else []
    if key.item:
        lengths = {"minItems": key.lengths[0], "maxItems": key.lengths[-1]}
        limits = {name: n for name, n in lengths.items() if n not in (0, ANY_LENGTH[-1])}
        forms.append({"type": "array", "items": _value(key.item)} | limits)
    if key.entry:
        forms.append({"type": "object", "additionalProperties": _value(key.entry)})
    if key.struct:
        forms.append(schema_of(key.struct))
    return forms[0] if len(forms) == 1 else {"anyOf": forms}
