"""Read and write rules files."""

import json
import re
import textwrap
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ulam.errors import UlamError, clip, read_text
from ulam.rules.checks import check
from ulam.rules.schema import FORMAT_VERSION, KEYS, SECTIONS, Rules, describe_key, value_of
from ulam.rules.settings import allowed, changed, flatten


def from_data(data: Mapping[str, Any], default_name: str = "game") -> Rules:
    """Rules from a mapping shaped like a rules file."""
    flat = flatten(data)
    version = flat.pop("version", FORMAT_VERSION)
    if str(version) != str(FORMAT_VERSION):
        raise UlamError(
            f"this ulam reads rules of version {FORMAT_VERSION}, not {clip(version)}. "
            "A newer file needs a newer ulam."
        )
    name, about = flat.pop("name", default_name), flat.pop("about", "")
    if not (isinstance(name, str) and isinstance(about, str)):
        raise UlamError("name and about must be text")
    if not flat:
        raise UlamError("there are no rules in it")
    return check(changed(Rules(name, about), flat))


def read_rules(path: Path) -> Rules:
    # Rules copied from a web page or a chat bring code fences and no-break spaces.
    text = re.sub("(?m)^```.*", "", read_text(path)).replace("\u00a0", " ")
    try:
        return from_data(tomllib.loads(text), path.stem)
    except ValueError as error:  # TOML's own errors name the line.
        raise UlamError(f"{path}: {error}") from None
    except RecursionError:
        raise UlamError(f"{path}: nested too deeply") from None


def to_toml(rules: Rules) -> str:
    """A rules file with every key and its meaning."""
    lines = [f"version = {FORMAT_VERSION}"]
    lines += [f"name = {_toml(rules.name)}", f"about = {_toml(rules.about)}"]
    for section in SECTIONS:
        lines += ["", f"[{section.name}]"]
        for key in KEYS:
            if key.startswith(f"{section.name}."):
                facts = describe_key(key)
                takes = f": {allowed(key)}" if facts["choices"] else ""
                lines += [f"# {line}" for line in textwrap.wrap(facts["about"] + takes, 96)]
                lines.append(f"{KEYS[key].name} = {_toml(value_of(rules, key))}")
    return "\n".join(lines) + "\n"


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)  # JSON's scalars are TOML's too.
