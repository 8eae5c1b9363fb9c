"""An import's messages name the command's flags. A tool's caller has arguments instead, and no terminal."""

import re

from japanese_learning_mcp.models.terms import ITEM_TYPES, LEVELS, STATUSES
from japanese_learning_mcp.services.transfer.entries import switch_command
from japanese_learning_mcp.store.txn import as_json

_PAIR = r'"\w+=[^"]+"|\w+="[^"]+"|\w+=[^\s,;]*[^\s,;.:)]'
_MAPS = re.compile(rf"--map (?:{_PAIR})(?: --map (?:{_PAIR}))*")
_VALUES = "|".join((*ITEM_TYPES, *STATUSES, *LEVELS, r"(?:utf|cp|euc|gb|big|shift)[\w-]*"))
_FLAG = re.compile(
    rf"(?<![\w-])--(?P<name>map|encoding|deck|item-type|jlpt-level|status|tag|list|dry-run)(?![\w-])"
    rf"(?: (?P<value>{_VALUES})\b)?"
)


def for_tools(message: str) -> str:
    """`pass --map expression=2` becomes `pass map=["expression=2"]`, and so on."""
    message = message.replace(
        f"run: {switch_command()}", 'ask the learner, then call update_profile with scheduler="fsrs".'
    )
    message = _MAPS.sub(_as_map, message)
    return _FLAG.sub(_as_argument, message)


def _as_map(flags: re.Match[str]) -> str:
    pairs = [pair.replace('"', "") for pair in re.findall(_PAIR, flags[0])]
    return f"map={as_json(pairs)}"


def _as_argument(flag: re.Match[str]) -> str:
    name = flag["name"].replace("-", "_")
    if flag["value"]:
        return f'{name}="{flag["value"]}"'
    return f"`{name}`"
