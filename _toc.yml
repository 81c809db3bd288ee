format: jb-book
root: book/index
parts:
  - caption: "Paper 1: verb expressions"
    chapters:
      - glob: book/verbs/*
  - caption: "Paper 2: opinion targets"
    chapters:
      - glob: book/targets/*
  - caption: Beyond the papers
    chapters:
      - glob: book/beyond/*
  - caption: Manual
    chapters:
      - glob: book/manual/*
  - caption: Appendix
    chapters:
      - glob: book/appendix/*
