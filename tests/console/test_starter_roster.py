"""`rules NAME --roster --output FILE` writes the roster without shell redirection."""


def test_the_output_file_has_the_printed_bytes(run_cli, tmp_path, rules):
    output_path = tmp_path / "roster.toml"
    run_cli(f"rules {rules} --roster --output", output_path)
    assert (
        output_path.read_bytes() == run_cli.invoke_command(f"rules {rules} --roster").stdout_bytes
    )
    run_cli(f"new first --rules {rules} --roster", output_path)


def test_an_existing_file_is_not_overwritten(run_cli, tmp_path):
    (output_path := tmp_path / "roster.toml").write_text("# edited")
    assert run_cli.get_error_code("rules tracker --roster --output", output_path) == "file_exists"
    assert output_path.read_text() == "# edited"


def test_a_missing_directory_is_a_one_line_error(run_cli, tmp_path):
    output_path = tmp_path / "missing" / "roster.toml"
    assert str(output_path) in run_cli.get_error_message(
        "rules tracker --roster --output", output_path
    )


def test_output_requires_roster(run_cli, tmp_path):
    assert run_cli.invoke_command("rules tracker --output", tmp_path / "roster.toml").exit_code == 2
    assert list(tmp_path.iterdir()) == []
