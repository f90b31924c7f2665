from bulawa.kept_trees import KeptTrees
from dsl.source import Source
from dsl.syntax.parser import parse

SOURCE = Source("games/made_up.rules", "## The sense.\nrule size = 5\n")


def test_a_tree_comes_back_whole_and_only_for_its_own_text(tmp_path):
    kept, (file, _) = KeptTrees(tmp_path), parse(SOURCE)
    assert kept.get(SOURCE) is None
    kept.put(file)
    assert kept.get(SOURCE) == file
    assert kept.get(Source(SOURCE.name, "rule size = 6\n")) is None


def test_a_damaged_tree_is_not_loaded(tmp_path):
    kept = KeptTrees(tmp_path)
    kept.put(parse(SOURCE)[0])
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes().replace(b"size", b"sise"))
    assert kept.get(SOURCE) is None


def test_an_authors_file_is_not_kept_and_a_missing_folder_is_no_fault(tmp_path):
    file = parse(Source("mine.rules", SOURCE.text))[0]
    KeptTrees(tmp_path).put(file)
    KeptTrees(tmp_path / "no" / "folder").put(parse(SOURCE)[0])
    assert list(tmp_path.iterdir()) == []
