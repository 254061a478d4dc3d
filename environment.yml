# The conda route:
#   conda env create -f environment.yml && conda activate prml-em && emlib lab
# tests/test_environment.py keeps this list in step with pyproject.toml.
name: prml-em
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - anywidget>=0.9.9
  - ipywidgets>=7.7
  - jupyterlab>=4.2
  - latex2mathml>=3.77
  - matplotlib-base>=3.10
  - numpy>=2.0
  - openpyxl>=3.1.5
  - pandas>=2.2
  - pillow>=10.1
  - scipy>=1.13
  - tqdm>=4.66
  # For the tests
  - babel>=2.16
  - hatchling>=1.27
  - mypy>=1.11
  - nbval>=0.11
  - pytest>=8
  - pytest-xdist>=3.8
  - pyyaml>=6
  - ruff>=0.7
  - scikit-learn>=1.6
  - pip:
      - chardet>=7.8
      - matplotlib-fontja>=1.1
      - playwright>=1.64,<1.65
      - --editable .
