# For an instructor's private repository, as .github/workflows/audit.yml: proves on every push that
# the assignment's exercises give right answers full marks, and catch and name wrong ones.
name: Audit the exercises
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Lemmata
        env:
          # Lemmata is not on PyPI. Set this variable, for the repository or its organisation, to
          # the address of your course's copy: a wheel's, or git+https://….
          LEMMATA: ${{ vars.LEMMATA }}
        run: python -m pip install "${LEMMATA:?Set the variable LEMMATA to where Lemmata is.}"
      - name: Audit
        run: lemmata audit assignment.toml --junit "$RUNNER_TEMP/audit.xml"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit
          path: ${{ runner.temp }}/audit.xml
