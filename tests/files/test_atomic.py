from concurrent.futures import ThreadPoolExecutor

from kubedrill.files.atomic import write_whole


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
