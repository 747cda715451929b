# scripts/build_docs.py gathers the pages, and adds the reference to `nav`.
site_name: retino
use_directory_urls: false # so that the site also works from a folder
theme:
  name: readthedocs
  highlightjs: false # which would come from the network
  navigation_depth: 2
extra_css: [docs/site.css]
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - README.md
  - docs/install.md
  - Tutorials:
      - docs/tutorials/video.md
      - docs/tutorials/cap.md
      - docs/tutorials/network.md
      - docs/tutorials/embedding.md
      - docs/tutorials/poverty.md
  - Guide:
      - docs/layouts.md
      - docs/video.md
      - docs/sensors.md
      - docs/checking.md
      - docs/genes.md
      - docs/embeddings.md
      - docs/maps.md
      - docs/reports.md
      - docs/input.md
      - docs/instruments.md
      - docs/python.md
      - docs/library.md
  - Background:
      - docs/method.md
      - docs/benchmarks.md
      - docs/cnn.md
      - docs/paper.md
      - docs/model-format.md
  - The project:
      - CHANGELOG.md
      - CONTRIBUTING.md
      - docs/architecture.md
      - docs/licences.md
