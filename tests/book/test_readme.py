"""The README is not executed, so its figures are checked against the records."""

from pathlib import Path

from book.common import stored

README = " ".join((Path(__file__).parents[2] / "README.md").read_text().split())


def test_its_scores_are_the_recorded_ones():
    model, human = (stored("beyond-ranking").value[:, f"{by} labels"] for by in ("model", "human"))
    clean = stored("beyond-grouping-counts").value[:, "clean groups"]
    for words in (
        f"{model['Markov network']:.3f} against {model['SVM']:.3f} on a language model's",
        f"{human['Markov network']:.2f} against {human['SVM']:.2f} on people's",
        f"{model['encoder']:.2f} on the model's labels and {human['encoder']:.2f} on people's",
        f"DistilBERT has {model['DistilBERT']:.2f} and {human['DistilBERT']:.2f}",
        f"product, {clean['encoder']:.1f} on average",
        f"topics, {clean['BERTopic']:.1f}.",
    ):
        assert words in README


def test_its_timings_are_the_recorded_ones():
    race = stored("bench-topics")["runs"].set_index(["tool", "reviews"]).seconds
    commands = stored("bench-commands")["runs"].set_index(["command", "method", "reviews"]).seconds
    for words in (
        f"takes {race['encoder', 1000]:.0f} seconds for 1,000 reviews and {race['encoder', 20_000]:.0f} for 20,000",
        f"BERTopic takes {race['BERTopic', 1000]:.0f} and {race['BERTopic', 20_000]:.0f}",
        f"a million short reviews take {commands['issues', 'markov', 1_000_000]:.0f} seconds",
    ):
        assert words in README
