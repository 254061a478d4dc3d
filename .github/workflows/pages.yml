# Builds the site, tests it, and publishes it. In the repository's settings, choose
# Pages > Source > GitHub Actions once.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest # it has Chrome, which the tests drive
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: pip install uv
      - run: uv run --group site python scripts/build_site.py _site
      # .ci/run tests the other browsers, whose drivers it installs.
      - run: uv run --group site pytest tests/site --ignore tests/site/test_other_browsers.py
        env:
          EMLIB_SITE: _site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
