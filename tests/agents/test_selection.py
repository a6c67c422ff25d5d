from dataclasses import fields

import pytest

from kubedrill.agents.selection import ADAPTERS, AgentFlags, choose_agent
from kubedrill.cli.commands.run import run
from kubedrill.errors import InputError
from kubedrill.report.pooling.labels import public_name

OPTIONS = {option.name: option for option in run.params}


@pytest.mark.parametrize("prefix", ADAPTERS)
def test_an_adapter_is_named_wherever_the_kinds_of_agent_are_listed(prefix):
    with pytest.raises(InputError) as unknown:
        choose_agent("zzz", AgentFlags(), live=False)
    assert f"{prefix}:" in str(unknown.value), "add it to the hint in agents/baselines/builtin.py"
    assert f"{prefix}:" in OPTIONS["agent"].help, "add it to the help of --agent in cli/commands/run.py"
    assert public_name(f"{prefix}:/a b") == f"{prefix} agent", "add it to _KINDS in report/pooling/labels.py"


@pytest.mark.parametrize("flag", [field.name for field in fields(AgentFlags)])
def test_the_help_of_a_flag_starts_with_the_adapters_that_take_it(flag):
    takers = [prefix for prefix, adapter in ADAPTERS.items() if flag in adapter.flags]
    assert OPTIONS[flag].help.partition(":")[0].split(", ") == takers
