"""The command line, run in this process."""

import json
import shlex

from click.testing import CliRunner

from combatlog.cli import main


class CliDriver:
    """Runs commands on a campaign in `directory`. A call, `run_cli("do a b")`, must succeed."""

    def __init__(self, directory):
        self.directory = directory
        self.campaign = directory / "campaign.combatlog"

    def invoke_command(self, line, *arguments, stdin=None):
        words = [*shlex.split(line), *map(str, arguments)]
        env = {"COMBATLOG_CAMPAIGN": str(self.campaign)}
        return CliRunner().invoke(main, words, input=stdin, env=env, catch_exceptions=False)

    def __call__(self, line, *arguments, stdin=None):
        result = self.invoke_command(line, *arguments, stdin=stdin)
        assert result.exit_code == 0, result.output
        return result.stdout

    def get_json(self, line, *arguments):
        return json.loads(self(line, *arguments))

    def get_hit_points(self):
        return {row["name"]: row["hp"] for row in self.get_json("status --json")["combatants"]}

    def list_completions(self, text, shell="bash"):
        """Return what the shell offers for the last word of `text`."""
        words = ["combatlog", *text.split(" ")]
        env = {
            "COMBATLOG_CAMPAIGN": str(self.campaign),
            "_COMBATLOG_COMPLETE": f"{shell}_complete",
            "COMP_WORDS": shlex.join(words),
            "COMP_CWORD": words[-1] if shell == "fish" else str(len(words) - 1),
        }
        result = CliRunner().invoke(main, prog_name="combatlog", env=env, catch_exceptions=False)
        if shell == "zsh":
            return result.stdout.splitlines()[1::3]
        return [line.partition(",")[2] for line in result.stdout.splitlines() if line]

    def get_error_code(self, line, *arguments):
        result = self._invoke_refused(line, *arguments, "--json")
        return json.loads(result.stdout)["error"]["code"]

    def get_error_message(self, line, *arguments):
        [message] = self._invoke_refused(line, *arguments).stderr.splitlines()
        return message.removeprefix("Error: ")

    def _invoke_refused(self, line, *arguments):
        """The command must exit 1 and leave the campaign file unchanged."""
        contents = self._read_campaign()
        result = self.invoke_command(line, *arguments)
        assert result.exit_code == 1, result.output
        assert self._read_campaign() == contents
        return result

    def _read_campaign(self):
        return self.campaign.read_bytes() if self.campaign.exists() else None
