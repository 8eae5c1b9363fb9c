"""The tools on offer. A description is the model's only manual: what it does, when to use it, what a repeat does."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from japanese_learning_mcp.models import arguments as args
from japanese_learning_mcp.models.terms import TEXT_LIMIT
from japanese_learning_mcp.models.validation import Arguments
from japanese_learning_mcp.services import curation, item_service, mistake_service, profile_service, relation_service
from japanese_learning_mcp.services.changes import undo
from japanese_learning_mcp.services.insight import briefing, history, progress
from japanese_learning_mcp.services.lookup import passage, search
from japanese_learning_mcp.services.study import grading, queue, sessions
from japanese_learning_mcp.store.txn import Txn

from .budgets import Budget

# appends: adds a row each time. sets: may overwrite, and a repeat changes nothing. saves: does both.
Effect = Literal["reads", "appends", "sets", "saves"]


class Tool(NamedTuple):
    run: Callable[[Txn, Any], Any]
    arguments: type[Arguments]
    title: str
    effect: Effect
    description: str
    budget: Budget = Budget()

    @property
    def name(self) -> str:
        return self.run.__name__


CORE_TOOLS = (
    Tool(
        search.search_items,
        args.SearchItems,
        "Search saved items",
        "reads",
        "Search the learner's saved Japanese items (not a dictionary). Understands inflections, kana, romaji and "
        "simplified characters; best match first. An exact expression also returns mastery, relations and mistakes.",
    ),
    Tool(
        item_service.upsert_item,
        args.UpsertItem,
        "Save or update an item",
        "sets",
        "Save a word, grammar point, kanji or phrase the learner is studying, or update the one with the same "
        "expression and type. No need to search first. Given fields overwrite (see previous); omitted ones stay. "
        "similar lists likely duplicates. To grade an answer use submit_review.",
    ),
    Tool(
        relation_service.add_relation,
        args.AddRelation,
        "Link two items",
        "sets",
        "Link two saved items. A repeat returns the same link; a new explanation replaces the old. If the learner "
        "really mixed them up, use record_mistake with confused_with.",
    ),
    Tool(
        mistake_service.record_mistake,
        args.RecordMistake,
        "Record a mistake",
        "appends",
        "Record a mistake the learner really made outside a review; never invent one. Every call adds one. It moves "
        "no mastery or date, but its item returns as a follow-up. For a quiz answer use submit_review alone.",
    ),
    Tool(
        queue.get_due_reviews,
        args.GetDueReviews,
        "List what to review",
        "reads",
        "List what to review now, in order, plus follow_ups on recent slips. Ask one at a time in the row's "
        "review_type, hiding the answer: recognition is word to meaning, recall meaning to word, usage a sentence. "
        "Grade each with submit_review.",
    ),
    Tool(
        grading.submit_review,
        args.SubmitReview,
        "Grade an answer",
        "appends",
        "Grade one answer the learner really gave, strictly. Moves that skill's mastery and sets the next review; "
        "3 or more passes. A second grade adds to the first. A failure whose user_answer is not the item also files a mistake.",
    ),
)

TUTOR_TOOLS = (
    Tool(
        briefing.get_briefing,
        args.NoArguments,
        "Open a conversation",
        "reads",
        "Call first in every conversation about Japanese. Returns the learner's profile, what is due, where the last "
        "session left off, and their open confusions, recurring mistakes and weak items. Close with record_session.",
        Budget(size=4_000, fewest_rows=2),
    ),
    Tool(
        history.get_item,
        args.GetItem,
        "Show one item in full",
        "reads",
        "Show one saved item with its state per skill, examples, relations, confusions, and recent mistakes and "
        "reviews, each with the id that undo_change takes. To find an item use search_items.",
        Budget(row_width=TEXT_LIMIT),
    ),
    Tool(
        history.search_history,
        args.SearchHistory,
        "Search mistakes and sessions",
        "reads",
        'List past mistakes and session summaries, newest first: "what do I keep getting wrong?", "what did we do '
        'last week?". For totals use get_progress.',
        Budget(row_width=1_000),
    ),
    Tool(
        progress.get_progress,
        args.GetProgress,
        "Show progress",
        "reads",
        "Report reviews and pass rate by day, streak, mastery by skill, items by level, mistakes by type and the "
        'coming load. With an exam_date in the profile, goal answers "am I on track?".',
    ),
    Tool(
        passage.analyze_text,
        args.AnalyzeText,
        "Check a passage",
        "reads",
        "Compare a Japanese passage with the memory: coverage (share saved and known), the saved items in it, and "
        "its most frequent unsaved words. Check a grammar match against its sentence. Saves nothing: save chosen words "
        "with record_session under one source, for get_due_reviews to quiz.",
    ),
    Tool(
        sessions.record_session,
        args.RecordSession,
        "Save a conversation",
        "saves",
        "Save a conversation in one call, at its end or at a pause; prefer this to many single calls, and leave out "
        "what they already saved. Up to 200 rows, all or nothing. Rows may name items saved in the same call by "
        "expression. Unprompted correct use goes in as a speaking or usage review; repeating you earns nothing. "
        "Mistakes and reviews count again if sent again.",
    ),
    Tool(
        curation.update_items,
        args.UpdateItems,
        "Update many items",
        "sets",
        'Change the status, level or tags of every item that matches all the filters given: "I already know N5". '
        "Needs a filter and a change. Archived items are skipped unless status or item_ids names them.",
    ),
    Tool(
        curation.merge_items,
        args.MergeItems,
        "Merge two duplicates",
        "sets",
        "Join two saved spellings of one word, once the learner agrees. The kept item's values win and its gaps are "
        "filled; notes, tags and history are joined. The old id and spelling still find it. For different words use "
        "add_relation.",
    ),
    Tool(
        profile_service.update_profile,
        args.UpdateProfile,
        "Update the profile",
        "sets",
        "Set the learner's settings, and keep short lasting facts (native language, interests, how they like to be "
        "corrected). Changing scheduler recomputes due dates, reversibly; ask first.",
    ),
    Tool(
        undo.undo_change,
        args.UndoChange,
        "Undo",
        "sets",
        "Take back a whole write or one row, such as a misgrade; mastery and dates follow."
        " Later values stay, as do items that later changes use (kept). get_item shows row ids. An undo "
        "cannot be undone.",
    ),
)
