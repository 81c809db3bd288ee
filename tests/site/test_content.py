"""What the built pages hold."""

import posixpath
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
import yaml

from vexlib import cli

ROOT = Path(__file__).resolve().parents[2]
ITEMS = [
    f"{paper}-{kind}-{number}"
    for paper, kinds in yaml.safe_load((ROOT / "data/papers/items.yml").read_bytes()).items()
    for kind, numbers in kinds.items()
    for number in numbers
]
RAW_MARKUP = re.compile(
    r"`|\*\*|\{(eval|cite|ref|doc|shown|code-cell)\b|\]\(|\|\s*---|^\s*(#+ |:::|:param )|\$\$|\)=\s*$"
    r"|</?(div|span|table|p|b|i)>|&(amp|lt|gt|nbsp);|\bnp\.\w+\(|\bnan\b",
    re.MULTILINE,
)


@pytest.fixture(scope="module")
def anchors(documents):
    return {name: {tag["id"] for tag in document.select("[id]")} for name, document in documents.items()}


@pytest.mark.parametrize("item", ITEMS)
def test_each_item_of_the_papers_has_its_place(item, anchors):
    assert len([name for name in anchors if item in anchors[name]]) == 1


def test_each_model_card_is_shown(documents):
    headings = documents["book/appendix/3-models.html"].select("article h2")
    shown = {heading.get_text().removesuffix("#") for heading in headings}
    cards = (card.read_text(encoding="utf-8") for card in ROOT.glob("vexlib/models/*.md"))
    assert {card.splitlines()[0].removeprefix("# ").replace("`", "") for card in cards} <= shown


@pytest.mark.parametrize("command", cli._COMMANDS)
def test_each_option_is_in_the_manual(command, documents, capsys):
    with pytest.raises(SystemExit):
        cli.parser().parse_args([command, "--help"])
    shown = {code.get_text() for code in documents["book/manual/3-commands.html"].select("td code")}
    assert {command, *re.findall(r"--[a-z-]+", capsys.readouterr().out)} <= shown


def test_links_lead_somewhere(name, site, documents, anchors):
    broken = []
    for link in documents[name].select("a[href]"):
        url = urlsplit(link["href"])
        target = posixpath.join(posixpath.dirname(name), unquote(url.path)) if url.path else name
        target = posixpath.normpath(target)
        if url.scheme:
            continue
        if not (site / target).is_file() or url.fragment and unquote(url.fragment) not in anchors[target]:
            broken.append(link["href"])
    assert not broken


def test_no_markup_is_left_raw(name, documents):
    article = documents[name].article
    verbatim = {id(text) for tag in article.select("pre, code, .math, .sig") for text in tag.strings}
    assert not [text for text in article.strings if id(text) not in verbatim and RAW_MARKUP.search(text)]


def test_images_have_alt_text(name, documents):
    assert all(image.get("alt", "").strip() for image in documents[name].select("article img"))


def test_an_executed_page_downloads_as_a_notebook(name, site, documents):
    links = documents[name].select(".dropdown-download-buttons a[href$='.ipynb']")
    assert len(links) == bool(documents[name].select("div.cell, .shown"))
    for link in links:
        notebook = nbformat.read((site / name).parent / link["href"], as_version=4)
        nbformat.validate(notebook)
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert outputs and all(output.output_type != "error" for output in outputs)
