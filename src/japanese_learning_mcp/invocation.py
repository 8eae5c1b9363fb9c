"""How the learner runs one of our commands in a terminal."""


def command_line(*arguments: str) -> str:
    """The line to type, such as the one for `command_line("restore", str(path))`."""
    return " ".join(["japanese-learning-mcp", *arguments])
