name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      minutes:
        description: Length of the campaign, in minutes (at most 240)
        default: "60"

permissions:
  contents: read

# Two runs would each save their own copy of the store, and one night's work would be lost.
concurrency: nightly

jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
          cache: pip
      - run: pip install --editable '.[test]'
      # A cache cannot be overwritten, so each run has its own key and restores the newest.
      - uses: actions/cache/restore@v4
        id: store
        with:
          path: .chungcheck
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-
      - run: scripts/nightly
        timeout-minutes: 300
        env:
          MINUTES: ${{ inputs.minutes || '60' }}
      # Above all after a failure: that is the night with a new counterexample.
      - uses: actions/cache/save@v4
        if: always() && steps.store.outcome == 'success'
        with:
          path: .chungcheck
          key: ${{ steps.store.outputs.cache-primary-key }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: nightly-${{ github.run_attempt }}
          path: |
            nightly
            .chungcheck
          include-hidden-files: true
