"""Train the bundled lexicon, subjectivity model and rules: `python -m training.targets`."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from vexlib.datasets import opinions, products, semeval
from vexlib.models import FOLDER
from vexlib.targets import counting, patterns
from vexlib.targets.lexicon import Lexicon
from vexlib.targets.normalising import normalise
from vexlib.targets.scope import SHIFTERS, valence
from vexlib.targets.terms import spelled
from vexlib.targets.triples import FUNCTION_WORDS, Tagged
from vexlib.text.lemmas import readings
from vexlib.text.tokens import tokenize

EXPORTS = "batteries.csv clothing.csv.zip earphones.csv hair-dryers.xlsx smart-speakers.tsv social-app.csv"
SIGNIFICANT = 15.1  # χ² at p = 0.0001
# The log odds that a word needs, by its usual part of speech: "warranty" leans negative too.
LEAST_ODDS = {"a": 0.8, "v": 1.5, "r": 1.6, "n": 2.1}
# Model-written seeds, for what reviews of gadgets seldom say or say to both sides.
SEEDS = {
    2.0: """
        delicious tasty yummy superb gorgeous stunning charming elegant delightful lovely splendid marvelous
        terrific brilliant fabulous fantastic beautiful outstanding exceptional impeccable heavenly
        flavorful love""",
    1.0: """
        :) good nice fine fresh friendly attentive helpful polite courteous prompt cozy romantic generous
        tender crispy juicy authentic clean spacious reliable sturdy durable solid quiet fast quick bright
        clear sharp smooth responsive accurate intuitive convenient comfortable affordable reasonable
        inexpensive decent pleasant stable powerful efficient impressive enjoyable useful attractive cool
        funny enjoy enjoyed liked loved perfectly beautifully flawlessly wonderfully nicely smoothly
        pleasure beauty charm bonus gem winner""",
    -1.0: """
        :( slow noisy loud weak dim blurry laggy sluggish buggy glitchy clunky bulky heavy stiff loose
        wobbly expensive pricey overpriced cramped crowded dirty greasy oily salty soggy stale bland dry
        burnt mediocre boring dull ugly confusing annoying awkward difficult uncomfortable inaccurate
        unstable inconsistent leak leaks leaked leaking rattles crashes freezes lags overheats drains
        cracked snapped breaks cracks crash freeze flickers squeaks jams hangs stutters stinks suck hate
        hated dislike problem problems issue issues trouble bug bugs flaw flaws fault error errors mess
        hassle pain headache shame poorly badly lacks lacking""",
    -2.0: """
        rude disgusting tasteless inedible filthy dreadful appalling atrocious abysmal unfriendly lousy
        nasty broke died""",
}


def rated_domains() -> list[pd.DataFrame]:
    """Reviews of nine kinds of product. None is a mouse, keyboard or router, on which the book tests."""
    gadgets = products.electronics().query("split == 'train'").groupby("kind")
    return [table for _, table in gadgets] + [
        products.reviews(f"review-exports/{name}") for name in EXPORTS.split()
    ]


def evidence(reviews: pd.DataFrame) -> pd.DataFrame:
    """Each term's sentences in 4-5-star and 1-2-star reviews, scaled as if the two sides were of one size."""
    reviews = reviews[reviews.stars.isin([1, 2, 4, 5])]
    # The start of a long review holds its verdict, and the rest is mostly narrative.
    tokens = normalise(tokenize((reviews.title + "\n" + reviews.body.str[:600]).tolist()))
    positive = counting.is_positive(reviews.stars, 5)[tokens.text]
    plain = valence(tokens) == 1  # "work" should not be blamed for "does not work"
    counts = counting.count(tokens, positive & plain, ~positive & plain)
    sides = counts.tally[:, 1:] * counts.sides.min() / counts.sides
    table = pd.DataFrame(sides, spelled(counts.key, counts.words).to_list(), ["positive", "negative"])
    return table.assign(votes=np.sign(table.positive - table.negative) * (table.sum(axis=1) >= 3))


def lexicon() -> pd.DataFrame:
    """Terms chosen by χ² that lean one way across products, scored by their log odds, and the seeds."""
    domains = rated_domains()
    table = pd.concat(map(evidence, domains)).groupby(level=0).sum()
    odds = np.log((table.positive + 5) / (table.negative + 5))
    chi2 = (table.positive - table.negative) ** 2 / (table.positive + table.negative)
    chosen = odds[(chi2 > SIGNIFICANT) & (odds.abs() > LEAST_ODDS["a"]) & (table.votes * np.sign(odds) >= 3)]
    seeds = {word: score for score, words in SEEDS.items() for word in words.split()}
    bar = least_odds(domains)
    words = {
        term: odds for term, odds in chosen.items() if can_judge(term) and abs(odds) > bar.get(term, np.inf)
    }
    words |= {word: score for word, score in seeds.items() if words.get(word, 0) * score <= 0}
    bigrams = {term: odds for term, odds in chosen.items() if " " in term and adds_meaning(term, odds, words)}
    return pd.Series(words | bigrams).rename_axis("term").reset_index(name="score")


def can_judge(word: str) -> bool:
    """Whether a word is English and not grammar, which rules out brands, numbers and pronouns."""
    return bool(readings(word)) and word not in FUNCTION_WORDS


def least_odds(domains: list[pd.DataFrame]) -> dict[str, float]:
    """The bar for each word of the reviews, from the family that the tagger gives it most often."""
    text = Tagged.of([body for reviews in domains for body in reviews.body[:5000].str[:600]])
    usage = np.zeros((len(text.tokens.words), patterns.OTHER + 1), int)
    np.add.at(usage, (text.tokens.word, text.family), 1)
    bars = np.array([LEAST_ODDS.get(family, np.inf) for family in (*patterns.FAMILIES, "other")])
    return dict(zip(text.tokens.words, bars[usage.argmax(axis=1)], strict=True))


def adds_meaning(bigram: str, odds: float, words: dict[str, float]) -> bool:
    """Whether a bigram, such as "not work" or "too small", says what neither of its words does alone."""
    first, second = bigram.split()
    if first in SHIFTERS:
        return can_judge(second) and words.get(second, 0) * odds >= 0
    alone = max(words.get(word, 0) * np.sign(odds) for word in (first, second))
    return can_judge(first) and can_judge(second) and abs(odds) > max(alone + 1.5, 1.8)


def annotated() -> pd.DataFrame:
    """SemEval's training sentences on restaurants and laptops."""
    laptops = semeval.without(semeval.sentences("2014-laptops-train"), semeval.sentences("2014-laptops-test"))
    return pd.concat([semeval.restaurants_2015()[0], laptops], ignore_index=True)


def subjectivity() -> pd.DataFrame:
    """A logistic regression's weights. Losing an opinion costs more than keeping a fact."""
    marked = annotated()
    polar = marked.text[[any(target[2] != "neutral" for target in targets) for targets in marked.targets]]
    titles = products.electronics().query("split == 'train' and stars != 3").title.drop_duplicates()
    extra = pd.DataFrame({"text": [*polar, *titles.sample(5000, random_state=0)], "subjective": True})
    table = pd.concat([opinions.subjectivity(), opinions.product_sentences(), extra])
    tokens = normalise(tokenize(table.text.tolist(), split_sentences=False))
    label = table.subjective.to_numpy()[tokens.text]
    known = Lexicon(counting.chi2(counting.count(tokens, label, ~label), least=5))
    position, entry = known.find(tokens)
    matrix = csr_matrix((np.ones(len(entry)), (tokens.text[position], entry)), (len(table), len(known)))
    model = LogisticRegression(C=0.1, fit_intercept=False, class_weight={True: 4, False: 1}, max_iter=1000)
    weights = pd.DataFrame(
        {"term": known.term.to_pylist(), "score": model.fit(matrix, table.subjective).coef_[0]}
    )
    return weights[weights.score.abs() >= 0.02]


def rules() -> list[patterns.Rule]:
    """The 35 best rules under the context reading."""
    sentences = annotated()
    text = Tagged.of(sentences.text.tolist())
    return patterns.rank_rules(text.tokens, text.family, opinions.spans(sentences)).rule[:35].tolist()


def main() -> None:
    for name, table in {"lexicon": lexicon(), "subjectivity": subjectivity()}.items():
        table.sort_values("term").to_csv(FOLDER / f"{name}.csv", index=False, float_format="%.2f")
    (FOLDER / "rules.txt").write_text("".join(f"{rule}\n" for rule in rules()), encoding="utf-8")


if __name__ == "__main__":
    main()
