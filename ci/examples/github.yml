# A karat suite on GitHub Actions, in four shards. Failures show as annotations and in the step
# summary with no flag. It expects the package from `make deb` at tools/karat.deb.
name: kernels
on: [push, pull_request]

jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ./tools/karat.deb
      - run: >-
          karat run --shard ${{ matrix.shard }}/4 --listings
          --json results/${{ matrix.shard }}.json --outputs results/failed-${{ matrix.shard }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: results

  merge:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ./tools/karat.deb
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: results
          merge-multiple: true
      # This fails if a shard is missing. The shards have annotated the failures already.
      - run: GITHUB_ACTIONS=false karat merge results/*.json --html report.html
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.html
