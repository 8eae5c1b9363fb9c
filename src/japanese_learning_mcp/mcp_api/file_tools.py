"""The tools that read and write files. Their services load on first use, since importers and templates are heavy."""

from japanese_learning_mcp.models.file_tools import Imported, ImportItems, MadeFile, MakeFile, Offer
from japanese_learning_mcp.models.passage import AnalyzeText, TextAnalysis
from japanese_learning_mcp.services.chat_files.call import Call


def analyze_text(call: Call, sent: AnalyzeText) -> TextAnalysis:
    from japanese_learning_mcp.services.chat_files.analyze_text import run

    return run(call, sent)


def import_items(call: Call, sent: ImportItems) -> Imported | Offer:
    from japanese_learning_mcp.services.chat_files.import_items import run

    return run(call, sent)


def make_file(call: Call, sent: MakeFile) -> MadeFile:
    from japanese_learning_mcp.services.chat_files.make_file import run

    return run(call, sent)
