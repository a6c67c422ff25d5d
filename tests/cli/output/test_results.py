from kubedrill.assets import ROOT
from kubedrill.cli.output.results import print_next_steps


def test_the_next_steps_name_the_example_only_where_it_is(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    print_next_steps()
    assert " run missing-image --agent script:examples/agent.sh --out out/mine  # start" in capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    print_next_steps()
    assert " run --help  # start on your own agent" in capsys.readouterr().out
