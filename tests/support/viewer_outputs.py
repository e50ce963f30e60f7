"""Everything that a viewer can get from a campaign. New methods and reports are discovered."""

import inspect
import io
import pprint
import re
import shlex
from contextlib import chdir, suppress
from functools import partial
from itertools import product

import click
import duckdb
import msgspec

from combatlog import CombatlogError
from combatlog.console.subcommands import list_command_names, load_command
from combatlog.events import commands
from combatlog.projections.fight_view import FightView
from combatlog.projections.sql.catalog import list_reports, list_views

from .cli import CliDriver
from .twin_fights import FIGHT_NAME, HIDDEN_NAME, describe_error

_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.+Z-]+")
_HASH = re.compile(r"\b[0-9a-f]{16,}\b")
# These end or replace the object, or return one whose own methods are what is compared.
_NOT_OUTPUTS = ("close", "for_viewer", "expecting", "ruleset", "fight")


def collect_live_outputs(campaign, viewer):
    """Return what a client shows during play. It is cheap enough to call after every step."""
    fight = campaign.for_viewer(viewer).fight(FIGHT_NAME)
    return {
        "status": _format_result(fight.status),
        "steps": _format_result(fight.steps),
    }


def collect_fight_outputs(campaign, viewer):
    """Return the result or error of every public member of `Fight`, and of opening a fight."""
    campaign = campaign.for_viewer(viewer)
    fight = campaign.fight(FIGHT_NAME)
    samples = _create_argument_samples(fight)
    outputs = {
        label: _format_result(partial(_call_and_roll_back, fight, call))
        for label, call in _iterate_api_calls(fight, samples)
    }
    for name in samples["fight"]:
        outputs[f"fight({name})"] = _format_result(lambda name=name: campaign.fight(name).name)
    return outputs


def collect_campaign_outputs(campaign, viewer):
    """Return the result or error of every public member of `Campaign`, for each report and view."""
    campaign = campaign.for_viewer(viewer)
    samples = _create_argument_samples(campaign.fight(FIGHT_NAME))
    samples["folder"] = ["parquet"]
    with chdir(campaign.path.parent):
        return {
            label: _format_result(call) for label, call in _iterate_api_calls(campaign, samples)
        }


def collect_console_outputs(campaign, viewer):
    """Return the output of every subcommand, as text and JSON, and the completions after it."""
    samples = _create_argument_samples(campaign.for_viewer(viewer).fight(FIGHT_NAME))
    contents, run_cli = campaign.path.read_bytes(), CliDriver(campaign.path.parent)
    outputs = {}
    with chdir(campaign.path.parent):
        for words in _iterate_command_lines(samples):
            for options in ([], ["--json"]):
                result = run_cli.invoke_command(f"--viewer {viewer}", *words, *options, stdin="")
                text = _TIME.sub("TIME", _HASH.sub("HASH", result.output))
                if campaign.path.read_bytes() != contents:
                    text = "accepted"
                    campaign.path.write_bytes(contents)
                outputs[shlex.join([*words, *options])] = f"{result.exit_code} {text}"
            line = " ".join(["--viewer", viewer, *(word.replace(" ", "-") for word in words), ""])
            outputs[f"{line}<Tab>"] = "\n".join(run_cli.list_completions(line))
    return outputs


def _iterate_command_lines(samples):
    """Yield each subcommand with each flag, and with sample values for its leading arguments."""
    actor, action = samples["actor"][0], samples["action"][0]
    values = samples | {"words": samples["who"], "statement": ["FROM events ORDER BY ALL"]}
    values |= {"file": ["-"], "report": ["damage"], "directory": ["parquet"], "rules": ["tracker"]}
    yield from (["odds", actor, action, name] for name in samples["who"])
    for name in list_command_names():
        # These two read no campaign, and take seconds.
        if name in ("demo", "schema"):
            continue
        parameters = load_command(name).params
        arguments = [p.name for p in parameters if isinstance(p, click.Argument)]
        value_lists = [values.get(argument, ["1"]) for argument in arguments]
        for length in range(len(arguments) + 1):
            yield from ([name, *map(str, words)] for words in product(*value_lists[:length]))
        first_values = [str(candidates[0]) for candidates in value_lists]
        for option in (p for p in parameters if isinstance(p, click.Option)):
            if option.is_flag and option.opts[-1] not in ("--json", "--player"):
                yield [name, *first_values, option.opts[-1]]


def _iterate_api_calls(target, samples):
    for name in dir(type(target)):
        if not name.startswith("_") and name not in _NOT_OUTPUTS:
            for arguments, call in _iterate_calls(target, name, samples):
                yield f"{name}{arguments}", call


def _call_and_roll_back(fight, call):
    """A command's events are compared during play, where a change of outcome is detected."""
    step = fight.step
    with suppress(InterruptedError), fight.expecting():
        result = call()
        if fight.step == step:
            return result
        raise InterruptedError
    return "accepted"


def _create_argument_samples(fight):
    """Return values by parameter name. Each list has guesses at the secrets."""
    visible_names = [combatant.name for combatant in fight.status().combatants]
    names = [*visible_names[:1], *visible_names[-1:], HIDDEN_NAME, HIDDEN_NAME[:2].lower()]
    action = next(iter(fight.ruleset.actions), "strike")
    return {
        "who": names,
        "actor": names,
        "target": names,
        "by": names,
        "action": [action],
        "at": [None, 1, fight.step // 2],
        "step": [2],
        "amount": [1],
        "dice": ["1d6"],
        "played": fight.steps()[-1:],
        "command": [commands.Do((names[0],), action, name) for name in names],
        "fight": [None, FIGHT_NAME, "what"],
        "report": [report.name for report in list_reports()],
        "sql": [f"FROM {view.name} ORDER BY ALL" for view in list_views()],
        "file": [io.BytesIO],
    }


def _iterate_calls(target, name, samples):
    if isinstance(getattr(type(target), name), property):
        yield "", lambda: getattr(target, name)
        return
    method = getattr(target, name)
    parameters = [
        parameter
        for parameter in inspect.signature(method).parameters.values()
        if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        and (parameter.default is parameter.empty or parameter.name in samples)
    ]
    # A query is run once for each view, so it is not also run for each fight name.
    if parameters and parameters[0].name == "sql":
        parameters = parameters[:1]
    for values in product(*(samples.get(parameter.name, ["1"]) for parameter in parameters)):
        yield values, lambda values=values: _call_method(method, parameters, values)


def _call_method(method, parameters, values):
    files = [io.BytesIO() for value in values if value is io.BytesIO]
    pairs = [
        (p, files[0] if v is io.BytesIO else v) for p, v in zip(parameters, values, strict=True)
    ]
    result = method(
        *(value for parameter, value in pairs if parameter.kind is parameter.POSITIONAL_ONLY),
        **{p.name: value for p, value in pairs if p.kind is not p.POSITIONAL_ONLY},
    )
    return (result, files[0].getvalue().decode()) if files else result


def _format_result(call):
    try:
        result = _to_plain_data(call())
    except CombatlogError as error:
        result = describe_error(error)
    text = result if isinstance(result, str) else pprint.pformat(result, width=160)
    return _HASH.sub("HASH", text)


def _to_plain_data(result):
    match result:
        case FightView():
            names = [name for name in dir(result) if name[0] != "_" and name not in _NOT_OUTPUTS]
            attributes = [getattr(result, name) for name in names]
            frames = list(result.iterate_frames())[-5:]
            statuses = [f.get_status(i) for f in frames for i in range(len(f.step.events))]
            return [*statuses, *(value for value in attributes if not callable(value))]
        case duckdb.DuckDBPyConnection():
            with result:
                query = "SELECT schema_name || '.' || table_name FROM duckdb_tables() ORDER BY 1"
                tables = [table for (table,) in result.sql(query).fetchall()]
                return {t: result.sql(f"FROM {t} ORDER BY ALL").fetchall() for t in tables}
        case [first, *_] if hasattr(first, "suffix"):
            query = "FROM read_parquet(?) ORDER BY ALL"
            return {path.name: duckdb.execute(query, [str(path)]).fetchall() for path in result}
        case _:
            return msgspec.to_builtins(result, enc_hook=repr)
