# For a student's repository, as .github/workflows/check.yml: feedback on every push.
name: Check my work
on: [push, workflow_dispatch]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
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
      - name: Check
        run: lemmata check --junit "$RUNNER_TEMP/lemmata.xml" --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit
          path: ${{ runner.temp }}/lemmata.xml
