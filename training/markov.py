"""Train the bundled Markov network on review titles: `python -m training.markov`."""

from vexlib.datasets.products import electronics
from vexlib.models import FOLDER
from vexlib.verbs.markov import MarkovNetwork
from vexlib.verbs.stars import starred_phrases


def main() -> None:
    reviews = electronics().query("split == 'train' and stars in (1, 5)")
    MarkovNetwork().fit(*starred_phrases(reviews.title, reviews.stars == 1)).save(FOLDER / "markov.npz")


if __name__ == "__main__":
    main()
