"""verify.py ANSWER REWARD: scores an answer against the key beside this file, as `kubedrill score` does."""

import json
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE))

from kubedrill.scoring.answer import read_answer  # noqa: E402
from kubedrill.scoring.diagnosis import judge_text  # noqa: E402

answer, reward = map(Path, sys.argv[1:])
judgement, _ = judge_text(
    json.loads((HERE / "key.json").read_bytes()), read_answer(answer) if answer.is_file() else None
)
reward.parent.mkdir(parents=True, exist_ok=True)
reward.write_text(f"{judgement.score}\n")
sys.stdout.write(f"{judgement.score:.2f}: {judgement.evidence}\n")
