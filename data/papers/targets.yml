# The values printed in Peleja and Magalhães, "Learning Text Patterns to Detect Opinion Targets", KDIR 2015.
# We did not digitise the bars of Figures 1 and 2.
rules: 35
table_1: [
  "n v#A", "n n#A", "n in#B", "n n#B", "n #A", "v in#B", "a n#A", "n in#A", "n v#B", "a n#B",
  "v v#A", "v n#A", "n a#A", "in dt#B", "v dt#B", "prp v#B", "v n#B", "v #A", "v a#A", "n r#A",
]
shifters: [not, however, rather, never, nothing, scarcely]
conditionals: [if, though, without, despite]
examples:
  A fantastic camera on Pinterest: [fantastic, camera]
  We have here a very beautiful tripod: [beautiful, tripod]
tweet: 2,000 fetuses found hidden at Thai Buddhist temple URL via Mention
tweet_target: Thai Buddhist temple
tweet_candidates: 10
tweet_ranking: {thai buddhist: 20.9, url via: 7.2, found fetuses: 6.7}

table_3: {YTB: positive, BF4L: positive, "=)": positive, "=(": negative}
table_4:
  A: {positive: 2462991, negative: 1427549, sentences: 3890540}
  B: {positive: 2242360, negative: 1310822, sentences: 3553182}
words_per_sentence: 19
characters_per_sentence: 114
tweets: {all: 4341, annotated: 2815}
restaurants: {sentences: 1850, targets: 2187}

seeds: {Twitrratr: 359, SentiWordNet: 154745, acronyms: 352, smileys: 85}
pmi_entries: 63771
chi2_entries: 2643317

subjectivity: {train: 3333, test: 1667, f1: 0.67}
# Whether the paper's classifier called each sentence subjective.
table_5:
  It was the first film made by Thomas Edison on his motion picture, camera.: false
  In this film Melies designs, bullet that resembles a rocket.: false
  The movie's director knew how to arouse people's imagination's and thought this project would work and it did!: true
  Despite this viewers in the 21st century can still relate to these, themes and enjoy the story.: true

table_6:
  VW: {precision: 0.77, recall: 0.67, F1: 0.72}
  NB(I): {precision: 0.66, recall: 0.35, F1: 0.45}
  NB(II): {precision: 0.62, recall: 0.88, F1: 0.73}

figure_1: {correct: 1879, of: 2052, exact: {3: 76, 6: 161}}
table_7: {the paper's method: 0.71, EliXa: 0.69, NLANGP: 0.71, IHS-RD: 0.68}
figure_2: {sentences: 2029121, targets: 1740006}

# Second values for two of the counts above.
targets_in_conclusions: 2053
split_a_in_section_4_2: 3890400

# Not in the paper: the exact-match F1 of Table 7's rivals in SemEval-2015 task 12.
semeval_f1: {EliXa: 0.7005, NLANGP: 0.6711, IHS-RD: 0.6312}
