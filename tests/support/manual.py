"""Runs the examples on a docs page.

In a `console` block each `$` line is run, and the lines under it must appear in its output in that
order; `...` stands for any text. A block whose first line is `# NAME.ext` is saved as that file.
The `python` blocks share one namespace.
"""

import re
import shlex

from click.testing import CliRunner

from combatlog.cli import main

CODE_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME_COMMENT = re.compile(r"# ([\w/-]+\.\w+)\n")


def run_page(text, directory):
    """`directory` must be the working directory."""
    save_files(text, directory)
    run_examples(text, directory)


def save_files(text, directory):
    for _, body in CODE_BLOCK.findall(text):
        if match := FILE_NAME_COMMENT.match(body):
            path = directory / match[1]
            path.parent.mkdir(exist_ok=True)
            path.write_text(body, "utf-8")


def run_examples(text, directory):
    namespace = {"__name__": "example"}
    for language, body in CODE_BLOCK.findall(text):
        if language == "python" and not FILE_NAME_COMMENT.match(body):
            exec(body, namespace)
        elif language == "console":
            for example in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, *expected_lines = example.splitlines()
                check_output(
                    command, _run_command(command, directory, expected_lines), expected_lines
                )


def check_output(command, output, expected_lines):
    remaining_lines = (" ".join(line.split()) for line in output.splitlines())
    for line in filter(None, map(str.strip, expected_lines)):
        if line != "...":
            pattern = ".*".join(map(re.escape, " ".join(line.split()).split("...")))
            is_printed = any(re.search(pattern, actual) for actual in remaining_lines)
            assert is_printed, f"`{command}` did not print {line!r}:\n{output}"


def _run_command(command, directory, expected_lines):
    program, *arguments = shlex.split(command, comments=True)
    assert program == "combatlog", f"only combatlog can be run from the docs: {command}"
    redirect_target = None
    if ">" in arguments:
        *arguments, _, redirect_target = arguments
    result = CliRunner().invoke(
        main, arguments, env={"COMBATLOG_CAMPAIGN": None}, catch_exceptions=False
    )
    expects_error = any(line.startswith("Error:") for line in expected_lines)
    assert (result.exit_code != 0) == expects_error, f"`{command}`:\n{result.output}"
    if redirect_target:
        (directory / redirect_target).write_bytes(result.stdout_bytes)
    return result.output
