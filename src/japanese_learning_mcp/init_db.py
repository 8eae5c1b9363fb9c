"""Create or upgrade the database and print its path: `python -m japanese_learning_mcp.init_db`."""

import sys

from . import config
from .cli.output import prepare_console, say
from .cli.parser import Parser
from .errors import UserError
from .services.memory import Memory


def main() -> None:
    prepare_console()
    try:
        with Memory(config.database_path()) as memory:
            memory.open()
    except UserError as error:
        sys.exit(str(error))
    say(str(memory.path))


if __name__ == "__main__":
    Parser(description=f"Create or upgrade the database at {config.DB_VARIABLE}.").parse_args()
    main()
