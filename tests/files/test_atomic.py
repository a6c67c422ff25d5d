import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from kubedrill.files.atomic import atomic_dir, remove_unfinished, write_whole

DIE_WHILE_DELETING = """
import os, sys
from pathlib import Path
from kubedrill.files.atomic import atomic_dir

with atomic_dir(Path(sys.argv[1])) as whole:
    (whole / "new").touch()
    unlink = os.unlink
    os.unlink = lambda *args, **options: (unlink(*args, **options), os._exit(9))
"""


def test_writers_that_race_each_leave_a_whole_file(tmp_path):
    path, texts = tmp_path / "state.json", [letter * 50_000 for letter in "abcd"]

    def write_and_read(text):
        write_whole(path, text)
        return path.read_text()

    with ThreadPoolExecutor(4) as pool:
        seen = set(pool.map(write_and_read, texts * 50))

    assert seen <= set(texts)
    assert list(tmp_path.iterdir()) == [path]


def test_a_written_file_has_the_mode_of_any_new_file(tmp_path):
    (tmp_path / "plain").touch()
    write_whole(tmp_path / "whole", "text")

    assert (tmp_path / "whole").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_writer_that_dies_while_it_deletes_the_old_folder_leaves_a_whole_one(tmp_path):
    folder = tmp_path / "1"
    for name in ("result.json", "agent.log"):
        write_whole(folder / name, "old")

    assert subprocess.run([sys.executable, "-c", DIE_WHILE_DELETING, folder], check=False, timeout=60).returncode == 9

    assert list(folder.iterdir()) == [folder / "new"]
    remove_unfinished(tmp_path)
    assert list(tmp_path.iterdir()) == [folder]


def test_a_file_in_the_place_of_the_folder_is_kept(tmp_path):
    write_whole(tmp_path / "notes", "mine")

    with pytest.raises(NotADirectoryError), atomic_dir(tmp_path / "notes"):
        pass

    assert (tmp_path / "notes").read_text() == "mine"
