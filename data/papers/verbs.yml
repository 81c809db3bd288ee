# The values printed in Li, Mukherjee, Si and Liu, "Extracting Verb Expressions Implying Negative
# Opinions", AAAI 2015. Figures 2-5 are given by the ranges of their axes; we did not digitise the curves.
max_chunks: 5
extracted_correctly: 0.823
issue_share: 0.81
kappa: 0.86
sentence: Windows and Linux do not respond to its scroll button
chunks: [[NP, Windows and Linux], [VP, do not respond], [PP, to], [NP, its scroll button]]

table_2:
  mouse: {train: {negative: 687, other: 5334}, test: {negative: 299, other: 536}}
  keyboard: {train: {negative: 799, other: 7434}, test: {negative: 312, other: 1446}}
  router: {train: {negative: 1845, other: 9686}, test: {negative: 324, other: 782}}

recall_axis: [0.05, 0.45]
precision_axis: {mouse: [0.5, 1.1], keyboard: [0.4, 0.9], router: [0.5, 1.1]}
ndcg_axis: [0.87, 0.96]

# Tables 3-5: the probability of a negative opinion under Naive Bayes, the SVM and the Markov network.
examples:
  mouse:
    Buttons wear out really fast: [0.667, 0.625, 0.889]
    I developed bad wrist pain: [0.172, 0.195, 0.800]
    your fingers get off kilter: [0.190, 0.146, 0.722]
    trackball does not glide as well as previous model: [0.298, 0.335, 0.679]
    (that experience) sends me over the edge: [0.225, 0.488, 0.667]
  keyboard:
    Some keys don't get typed: [0.376, 0.714, 0.780]
    keyboard does not recognize input: [0.672, 0.811, 0.779]
    Shift-Space-W only works sporadically: [0.371, 0.510, 0.681]
    The lights would go out: [0.116, 0.144, 0.654]
    Working with win7 half the time: [0.357, 0.104, 0.617]
  router:
    The router will stop handing out IP addresses: [0.415, 0.458, 0.833]
    I still get marginal signal: [0.144, 0.215, 0.800]
    I gave up on the WRT54G: [0.045, 0.260, 0.750]
    router will lock up: [0.132, 0.356, 0.667]
    waiting on hold for 40 minutes: [0.322, 0.394, 0.667]
