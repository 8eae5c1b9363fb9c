"""`analyze_text`: a text or a file is read and split into words first, and only then is the memory opened."""

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.japanese import clean_text, dictionary
from japanese_learning_mcp.models.passage import AnalyzeText, TextAnalysis
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import passage

from . import analyzable
from .call import Call
from .guard import Guard


def run(call: Call, sent: AnalyzeText) -> TextAnalysis:
    if sent.text and sent.path:
        raise UserError("Send either text or path, not both.")
    if sent.text:
        return _analysis(call, sent.text, sent.limit)
    if not sent.path:
        raise UserError("text is required (Japanese, up to 50,000 characters), or else path (a text or subtitle file).")
    path = Guard(call.memory.path, analyzable.ANALYZABLE, is_remote=call.is_remote).find(sent.path)
    file = analyzable.read(path)
    result = _analysis(call, file.spoken.text, sent.limit, file.spoken.chinese_lines)
    result["path"] = str(path).encode("utf-8", "replace").decode()
    result["encoding"] = file.encoding
    result["warning"] = views.joined([result["warning"], file.warning])
    return result


def _analysis(call: Call, original: str, limit: int, chinese_lines: int = 0) -> TextAnalysis:
    cleaned = clean_text.clean(original)
    call.check_cancelled()
    tokens = list(dictionary.tokenize(cleaned.text))
    call.check_cancelled()
    result = call.memory.read(lambda txn: passage.analyze(txn, cleaned.text, tokens, limit))
    for match in result["matches"]:
        match["surface"] = clean_text.in_width_of(original, match["surface"])
    result["chinese_lines"] = chinese_lines + cleaned.chinese_lines or None
    result["warning"] = views.joined([call.memory.loss_warning(), result["warning"]])
    return result
