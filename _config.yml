title: What reviews complain about
author: the vexlib authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "**/_*.md", "**.ipynb"]
bibtex_bibfiles: [book/references.bib]

execute:
  timeout: 900
  stderr_output: warn

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

sphinx:
  config:
    # Jupyter Book's own list, less sphinx_thebe, whose unused script raises an error on each page.
    extensions:
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinxcontrib.bibtex
      - sphinx-mathjax-offline
      - sphinx.ext.autodoc
      - book.common.extension
    include_patterns: ["book/**"]
    # Inline execution keeps the kernel alive while a page is read, which {eval} needs.
    nb_execution_mode: inline
    nb_execution_raise_on_error: true
    nb_eval_name_regex: ".+"
    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_mime_priority_overrides: [[html, text/markdown, 25]]
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    # Figures and tables carry the papers' numbers. A second numbering would confuse them.
    numfig: false
    autodoc_typehints: none
    autodoc_member_order: bysource
    default_role: code  # what backticks mean in a docstring
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    html_context: {default_mode: auto}
    html_static_path: [book/_static]
    html_css_files: [book.css]
