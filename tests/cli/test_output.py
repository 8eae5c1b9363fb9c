from japanese_learning_mcp.cli.output import say


def test_printed_text_cannot_steer_the_terminal(capsys):
    say("猫\x1b[2J\r\x9b\tcat\n犬")
    assert capsys.readouterr().out == "猫[2J\tcat\n犬\n"
