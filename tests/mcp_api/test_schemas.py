"""What a result's type may hold."""

from typing import Annotated, TypedDict

import pytest

from japanese_learning_mcp.mcp_api import schemas
from japanese_learning_mcp.mcp_api.budgets import ANSWER, fit
from japanese_learning_mcp.mcp_api.tools import Tool
from japanese_learning_mcp.models.arguments import NoArguments
from japanese_learning_mcp.models.results import Fit, Id
from japanese_learning_mcp.models.terms import Status


def output_schema(value_type):
    class Result(TypedDict):
        value: value_type

    def example(txn, sent) -> Result: ...

    return schemas.definition(Tool(example, NoArguments, "Example", "reads", "An example.", ANSWER)).output_schema


def test_a_term_is_a_string_with_no_enum_that_a_later_release_would_have_to_widen():
    assert output_schema(Status | None) == {
        "type": "object",
        "properties": {"value": {"type": "string"}},
        "required": [],
    }


@pytest.mark.parametrize("value_type", [tuple[int, int], str | int, bytes])
def test_a_type_with_no_schema_is_refused_by_name_when_the_tool_is_registered(value_type):
    with pytest.raises(TypeError, match="A result cannot hold"):
        output_schema(value_type)


def test_a_marked_type_can_be_marked_again():
    class Result(TypedDict):
        ids: list[Annotated[Id, Fit.SPARE]]

    assert fit({"ids": ["a"]}, Result, ANSWER).result == {"ids": ["a"]}
