"""The tools on offer. A description is the model's only manual: what it does, when to use it, what a repeat does."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from japanese_learning_mcp.models import arguments as args
from japanese_learning_mcp.models.audit import AuditItems
from japanese_learning_mcp.models.file_tools import ImportItems, MakeFile
from japanese_learning_mcp.models.passage import AnalyzeText
from japanese_learning_mcp.models.practice import PlanPractice
from japanese_learning_mcp.models.terms import TEXT_LIMIT
from japanese_learning_mcp.models.validation import Arguments
from japanese_learning_mcp.services import curation, item_service, mistake_service, profile_service, relation_service
from japanese_learning_mcp.services.changes import undo
from japanese_learning_mcp.services.insight import audit, briefing, history, practice, progress
from japanese_learning_mcp.services.lookup import search
from japanese_learning_mcp.services.study import cards, due_reviews, grading, sessions

from . import card_page, file_tools
from .budgets import ANSWER, RECEIPT, Budget, result_type_of

# appends: adds a row each time. sets: may overwrite, and a repeat changes nothing. saves: does both.
Effect = Literal["reads", "appends", "sets", "saves"]


_USUAL_FOLDERS = "Downloads, Desktop or Documents"


class Tool(NamedTuple):
    """A service function on offer under its own name. Its return type gives the output schema."""

    run: Callable[[Any, Any], Any]
    arguments: type[Arguments]
    title: str
    effect: Effect
    description: str
    budget: Budget
    # If so, `run` gets a `Call` instead of a `Txn`, and opens its own transactions.
    uses_files: bool = False
    # The URI of the page that a host with MCP Apps shows for it.
    page: str | None = None

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def remote_description(self) -> str:
        """Over HTTP the learner's usual folders are closed."""
        return self.description.replace(_USUAL_FOLDERS, "files/ on their computer")

    @property
    def result_type(self) -> type:
        return result_type_of(self.run)


CORE_TOOLS = (
    Tool(
        run=search.search_items,
        arguments=args.SearchItems,
        title="Search saved items",
        effect="reads",
        budget=ANSWER,
        description=(
            "Search the learner's saved Japanese items (not a dictionary). Understands inflections, kana, romaji and "
            "simplified characters; best match first. An exact expression also returns mastery, relations and mistakes."
        ),
    ),
    Tool(
        run=item_service.upsert_item,
        arguments=args.UpsertItem,
        title="Save or update an item",
        effect="sets",
        budget=RECEIPT,
        description=(
            "Save a word, grammar point, kanji, kana or phrase the learner is studying, or update the one with the same "
            "expression and type. No need to search first. Given fields overwrite (see previous); omitted ones stay. "
            "similar lists likely duplicates. To grade an answer use submit_review."
        ),
    ),
    Tool(
        run=relation_service.add_relation,
        arguments=args.AddRelation,
        title="Link two items",
        effect="sets",
        budget=RECEIPT,
        description=(
            "Link two saved items. A repeat returns the same link; a new explanation replaces the old. If the learner "
            "really mixed them up, use record_mistake with confused_with."
        ),
    ),
    Tool(
        run=mistake_service.record_mistake,
        arguments=args.RecordMistake,
        title="Record a mistake",
        effect="appends",
        budget=RECEIPT,
        description=(
            "Record a mistake the learner really made outside a review; never invent one. Every call adds one. It moves "
            "no mastery or date, but its item returns as a follow-up. For a quiz answer use submit_review alone."
        ),
    ),
    Tool(
        run=due_reviews.get_due_reviews,
        arguments=args.GetDueReviews,
        title="List what to review",
        effect="reads",
        budget=ANSWER,
        description=(
            "List what to review now, in order, plus follow_ups on recent slips. Ask one at a time in the row's "
            "review_type, hiding the answer: recognition is word to meaning, recall meaning to word, usage a sentence. "
            "Grade each with submit_review. Do not grade an also_fits answer: ask again with a narrower cue."
        ),
    ),
    Tool(
        run=grading.submit_review,
        arguments=args.SubmitReview,
        title="Grade an answer",
        effect="appends",
        budget=RECEIPT,
        description=(
            "Grade one answer the learner really gave, strictly. Moves that skill's mastery and sets the next review; "
            "3 or more passes. A second grade adds to the first. A failure whose user_answer is not the item also "
            "files a mistake."
        ),
    ),
)

TUTOR_TOOLS = (
    Tool(
        run=briefing.get_briefing,
        arguments=args.NoArguments,
        title="Open a conversation",
        effect="reads",
        budget=Budget(size=4_000, fewest_rows=2),
        description=(
            "Call first in every conversation about Japanese. Returns the profile, what is due, where the last session "
            "left off, and weak points. Close with record_session."
        ),
    ),
    Tool(
        run=practice.plan_practice,
        arguments=PlanPractice,
        title="Plan a conversation or other practice",
        effect="reads",
        budget=Budget(row_width=1_000),
        description=(
            "Plan a chat, reading, listening or writing task that reviews what is due. Call before any free practice. "
            "Returns targets to work in, sentences to retry, the level, and steps to follow. For a quiz use "
            "show_cards."
        ),
    ),
    Tool(
        run=cards.show_cards,
        arguments=args.GetDueReviews,
        title="Show flashcards",
        effect="reads",
        budget=ANSWER,
        page=card_page.URI,
        description=(
            "Open what is due as flashcards in the chat, the quickest review. They save their own grades. "
            "Fallback: get_due_reviews."
        ),
    ),
    Tool(
        run=history.get_item,
        arguments=args.GetItem,
        title="Show one item in full",
        effect="reads",
        budget=Budget(row_width=TEXT_LIMIT),
        description=(
            "Show one saved item with skills, examples, relations, confusions, and recent mistakes and reviews, "
            "with ids for undo_change. To find one use search_items."
        ),
    ),
    Tool(
        run=history.search_history,
        arguments=args.SearchHistory,
        title="Search mistakes and sessions",
        effect="reads",
        budget=Budget(row_width=1_000),
        description=(
            'List past mistakes and session summaries, newest first: "what do I keep getting wrong?", "what did we do '
            'last week?". For totals use get_progress.'
        ),
    ),
    Tool(
        run=progress.get_progress,
        arguments=args.GetProgress,
        title="Show progress",
        effect="reads",
        budget=ANSWER,
        description=(
            "Report items remembered today (lead with it; no kana), stages, skills (untested is not weak), reviews, "
            'streak, mistakes and coming load. With an exam_date, goal answers "am I on track?"; give its reason.'
        ),
    ),
    Tool(
        run=file_tools.analyze_text,
        arguments=AnalyzeText,
        title="Check a passage",
        effect="reads",
        budget=ANSWER,
        uses_files=True,
        description=(
            "Compare Japanese text or a file with the memory: coverage (share saved and known), the saved items in it, and "
            "its most frequent unsaved words (reading is the dictionary's guess). Check a match against its sentence. "
            "Saves nothing: save chosen words with record_session under one source, for get_due_reviews to quiz."
        ),
    ),
    Tool(
        run=sessions.record_session,
        arguments=args.RecordSession,
        title="Save a conversation",
        effect="saves",
        budget=RECEIPT,
        description=(
            "Save a conversation in one call, at its end or at a pause; prefer this to many single calls, and leave out "
            "what they already saved. Up to 200 rows, all or nothing. Rows may name items saved in the same call by "
            "expression. Unprompted correct use goes in as a speaking or usage review; repeating you earns nothing. "
            "Mistakes and reviews count again if sent again."
        ),
    ),
    Tool(
        run=curation.update_items,
        arguments=args.UpdateItems,
        title="Update many items",
        effect="sets",
        budget=RECEIPT,
        description=(
            'Change the status, level or tags of every item that matches all the filters given: "I already know N5". '
            "Needs a filter and a change. Archived items are skipped unless status or item_ids names them."
        ),
    ),
    Tool(
        run=curation.merge_items,
        arguments=args.MergeItems,
        title="Merge two duplicates",
        effect="sets",
        budget=RECEIPT,
        description=(
            "Join two saved spellings of one word, once the learner agrees. The kept item's values win and its gaps are "
            "filled; notes, tags and history are joined. The old id and spelling still find it. For different words use "
            "add_relation."
        ),
    ),
    Tool(
        run=profile_service.update_profile,
        arguments=args.UpdateProfile,
        title="Update the profile",
        effect="sets",
        budget=RECEIPT,
        description=(
            "Set the learner's settings, and keep short lasting facts (native language, interests, how they like to be "
            "corrected). Changing scheduler recomputes due dates, reversibly; ask first."
        ),
    ),
    Tool(
        run=undo.undo_change,
        arguments=args.UndoChange,
        title="Undo",
        effect="sets",
        budget=RECEIPT,
        description=(
            "Take back a whole write or one row, such as a misgrade or an affected id; mastery and dates follow."
            " Later values stay, as do items that later changes use (kept). get_item shows row ids. An undo "
            "cannot be undone."
        ),
    ),
    Tool(
        run=audit.audit_items,
        arguments=AuditItems,
        title="Find flaws in the items",
        effect="reads",
        budget=ANSWER,
        description=(
            "Find items that lack a meaning in the profile's language or a reading, have a doubtful reading, or are "
            "saved twice, each with its mend. Use after an import."
        ),
    ),
    Tool(
        run=file_tools.import_items,
        arguments=ImportItems,
        title="Import a list, deck or file",
        effect="sets",
        budget=Budget(row_width=1_000),
        uses_files=True,
        description=(
            f"Import built-in lists, or the learner's Anki deck (with its history) or word list from {_USUAL_FOLDERS}. "
            "With no path or list, shows the lists, newest files and recent imports. "
            "Only adds and fills gaps, so a repeat "
            'changes nothing. "I know N5": its lists with status mastered. Check sample; if misread, undo_change, then '
            "send map. A doubtful file fails with the map to try."
        ),
    ),
    Tool(
        run=file_tools.make_file,
        arguments=MakeFile,
        title="Make a worksheet, dashboard or export",
        effect="appends",
        budget=ANSWER,
        uses_files=True,
        description=(
            "Make a new file for the learner: a printable worksheet on what is due, a progress dashboard, an export (anki, "
            "csv, markdown), or the whole memory (jsonl, backup). Filters narrow worksheets and exports. Tell them the "
            "path. The latest 30 are kept."
        ),
    ),
)


def on_offer(all_tools: bool) -> tuple[Tool, ...]:
    """The core tools, or all of them."""
    return CORE_TOOLS + TUTOR_TOOLS if all_tools else CORE_TOOLS
