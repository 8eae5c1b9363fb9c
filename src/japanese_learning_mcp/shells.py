"""Writing a command as one line that a shell runs with every character intact."""

import re
import shlex
from collections.abc import Mapping, Sequence

_PLAIN_ON_WINDOWS = re.compile(r"[\w\\:.-][\w\\:.~-]*")
_COMMAND_OR_FLAG = re.compile(r"[a-z_-]+|-[A-Z]")
# What cmd or PowerShell acts on even between double quotes. PowerShell takes curly quotes for straight ones.
_NEVER_LITERAL = re.compile('[$`%!"“”„]')
_SINGLE_QUOTE = re.compile("['‘’‚‛]")


def posix_line(words: Sequence[str], variables: Mapping[str, str]) -> str:
    """For sh, bash and zsh. The variables are set for this command alone."""
    settings = [f"{name}={shlex.quote(value)}" for name, value in variables.items()]
    return " ".join([*settings, shlex.join(words)])


def windows_line(words: Sequence[str], variables: Mapping[str, str]) -> str:
    """For both PowerShell and cmd, since a learner seldom knows which of them a window holds.

    They share no way to quote a program or to set a variable, so a line that needs either starts a PowerShell of its own.
    """
    program, *arguments = words
    if not variables and _PLAIN_ON_WINDOWS.fullmatch(program) and all(map(_survives_double_quotes, arguments)):
        return " ".join([program, *map(_quoted_if_needed, arguments)])
    statements = [f"Set-Item Env:{name} {_powershell_text(value)}" for name, value in variables.items()]
    statements.append(" ".join(["&", _powershell_text(program), *map(_powershell_argument, arguments)]))
    return f'powershell -NoProfile -Command "{"; ".join(statements)}"'


def _survives_double_quotes(argument: str) -> bool:
    return not _NEVER_LITERAL.search(argument) and not argument.endswith("\\")


def _quoted_if_needed(argument: str) -> str:
    return argument if _PLAIN_ON_WINDOWS.fullmatch(argument) else f'"{argument}"'


def _powershell_argument(argument: str) -> str:
    """A placeholder such as FILE gets its quotes, so that a path with spaces can take its place."""
    return argument if _COMMAND_OR_FLAG.fullmatch(argument) else _powershell_text(argument)


def _powershell_text(text: str) -> str:
    """An expression for `text` that can stand between the double quotes of either shell."""
    doubled = _SINGLE_QUOTE.sub(r"\g<0>\g<0>", text)
    spelled = _NEVER_LITERAL.sub(lambda found: f"'+[char]{ord(found[0])}+'", doubled)
    if spelled == doubled:
        return f"'{doubled}'"
    return f"('{spelled}')"
