import os

import pytest

from vexlib import InputError
from vexlib.files import DRAFTS, check_writable, written_whole


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.csv").write_text("old")
    return tmp_path / "old.csv"


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(old):
    with pytest.raises(KeyboardInterrupt), written_whole(old) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old] and not DRAFTS


def test_a_write_keeps_a_link_and_a_private_files_mode(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    with written_whole(link) as draft:
        assert draft.stat().st_mode & 0o777 == 0o600
        draft.write_text("new")
    assert link.is_symlink() and old.read_text() == "new"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_under_another_name_is_refused(old, link):
    link(old, old.with_name("other.csv"))
    with pytest.raises(InputError, match="is an input"):
        check_writable(old.with_name("other.csv"), [old])


@pytest.mark.parametrize("name", [".", "absent/out.csv", "old.csv/out.csv", "dangling", "pipe", "x" * 300])
def test_what_cannot_be_written_is_refused(old, name):
    old.with_name("dangling").symlink_to("absent/out.csv")
    os.mkfifo(old.with_name("pipe"))
    with pytest.raises(InputError, match="cannot write|is a folder"):
        check_writable(old.parent / name)


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write anywhere")
def test_a_read_only_folder_is_refused(tmp_path):
    tmp_path.chmod(0o500)
    with pytest.raises(InputError, match="cannot write"):
        check_writable(tmp_path / "out.csv")
