"""What someone needs to know to repeat a result."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

_PACKAGES = "Orange3-TextClustering Orange3 Orange3-Text scikit-learn numpy scipy".split()


@cache
def versions() -> str:
    found = []
    for name in _PACKAGES:
        with suppress(PackageNotFoundError):
            found.append(f"{name} {version(name)}")
    return ", ".join(found)


def as_record(settings: Mapping[str, Any]) -> str:
    """Settings and versions, on one line."""
    pairs = (f"{name}: {value}" for name, value in settings.items() if value is not None)
    return f"{', '.join(pairs)}; {versions()}".removeprefix("; ")


def with_setting(record: str, name: str, value: str) -> str:
    """Give a record that begins with this setting, in place of any value that it had."""
    others = re.sub(rf"^{name}: [^,;]*(, )?|, {name}: [^,;]*", "", record)
    return f"{name}: {value}, {others}".removesuffix(", ")


def read_record(record: str) -> dict[str, str]:
    """Give back the settings of `as_record`, as text."""
    return dict(re.findall(r"(\w+): ([^,;]*)", record))
