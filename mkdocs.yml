site_name: neolex
use_directory_urls: false  # so that the pages open from the disk too
watch: [src]

theme:
  name: material
  font: false  # nothing is fetched from the network
  features: [navigation.sections, navigation.footer, toc.integrate, toc.follow]
  palette: {primary: teal, accent: teal}
extra_css: [site.css]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            heading_level: 3
            members: false
            group_by_category: false
            separate_signature: true
            show_bases: false
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            signature_crossrefs: true
            line_length: 88

nav:
  - Start: index.md
  - Tutorial: tutorial.md
  - How-to guides:
      - Social scientists: how-to/social-scientists.md
      - Lexicographers: how-to/lexicographers.md
      - Trust and safety: how-to/trust-and-safety.md
      - NLP engineers: how-to/nlp-engineers.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/inputs.md
      - reference/entries.md
      - reference/queries.md
      - reference/normalizing.md
      - reference/reviews.md
      - reference/definitions.md
      - reference/exports.md
      - reference/evaluating.md
      - reference/explorer.md
      - reference/models.md
  - Background:
      - methods.md
      - quality.md
      - speed.md
