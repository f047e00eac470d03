# A karat suite on GitLab. `--shard auto` takes the shard from `parallel`. It expects the package
# from `make deb` at tools/karat.deb.
default:
  image: debian:12
  before_script:
    - apt-get update && apt-get install -y ./tools/karat.deb

stages: [test, report]

kernels:
  stage: test
  parallel: 4
  script:
    - karat run --shard auto --listings --json "results/$CI_NODE_INDEX.json" --outputs "results/failed-$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [results]

# This fails if a shard is missing.
report:
  stage: report
  when: always
  script:
    - karat merge results/*.json --junit junit.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
