# scripts/manual gathers the pages in build/manual/pages, laid out as in the repository, so that
# the same links work in both.
site_name: pairfold
docs_dir: ../../build/manual/pages
site_dir: ../../build/manual/site
use_directory_urls: false
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # which would come from the network
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
extra_css: [docs/site/style.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

hooks: [reference.py]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [../../interfaces/python]
          options:
            heading_level: 2
            filters: ["!^_"]
            show_bases: false
            show_root_toc_entry: false
            show_source: false
            merge_init_into_class: true

nav:
  - Overview: README.md
  - Tutorial: docs/tutorial.md
  - Solvers:
      - Kramers-Kronig: docs/guides/kramers-kronig.md
      - Films, ATR and reflectance: docs/guides/optical-constants.md
      - Registration: docs/guides/registration.md
      - Orbits: docs/guides/orbits.md
      - Real satellites: docs/guides/satellites.md
      - Force models: docs/guides/force-models.md
      - Dislocations: docs/guides/dislocations.md
      - Beamforming: docs/guides/beamforming.md
      - Doppler: docs/guides/doppler.md
      - Ultrasound files: docs/guides/ultrasound-files.md
  - Your own sums:
      - docs/guides/engine.md
      - docs/guides/formulas.md
      - docs/guides/lazy-tensors.md
      - docs/guides/far-field.md
      - docs/guides/conventions.md
  - Languages and files:
      - docs/guides/python.md
      - docs/guides/matlab.md
      - docs/guides/command-line.md
      - docs/guides/files.md
      - docs/guides/moving.md
  - Building and scaling:
      - docs/guides/building.md
      - docs/guides/devices.md
      - docs/guides/mpi.md
      - docs/guides/benchmarks.md
  - Reference:
      - C++: docs/reference/cpp.md
      - Python: docs/reference/python.md
      - Commands: docs/reference/commands.md
      - docs/reference/options.md
      - docs/reference/formats.md
  - Project:
      - docs/performance.md
      - CHANGELOG.md
      - docs/contributing.md
