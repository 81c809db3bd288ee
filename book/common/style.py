"""One look for every plot. Importing this module applies it."""

import seaborn as sns

# Paul Tol's colour-blind-safe hues. The dark theme inverts a plot's lightness and keeps its hues.
COLOURS = {
    "Markov network": "#CC3311",
    "Naive Bayes": "#0077BB",
    "SVM": "#009988",
    "patterns": "#EE7733",
    "VW": "#332288",
    "encoder": "#AA4499",
    "VADER": "#999933",
    "DistilBERT": "#33BBEE",
    "BERTopic": "#117733",
    "chance": "#888888",
    "paper": "#222222",
    "ours": "#4477AA",
}

sns.set_theme(
    style="whitegrid",
    palette="colorblind",
    rc={
        # Narrow figures with large type stay legible when a phone shrinks them.
        "figure.figsize": (5.4, 3.5),
        "figure.constrained_layout.use": True,
        "font.family": "DejaVu Sans",
        "axes.labelsize": 11,
        "axes.titlesize": 11,
        "xtick.labelsize": 10,
        "ytick.labelsize": 10,
        "legend.fontsize": 10,
        "legend.frameon": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": "#e6e6e6",
        "svg.hashsalt": "vexlib",
    },
)
