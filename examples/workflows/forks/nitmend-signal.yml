# Save as .github/workflows/nitmend-signal.yml, beside nitmend.yml from this folder.
# On a fork's pull request these events get no secrets and cannot write. So this workflow does
# nothing but finish, which starts the other one.
name: Nitmend signal
run-name: ${{ github.event.pull_request.number }}

on:
  pull_request:
    types: [synchronize]
  pull_request_review:
    types: [submitted]
  pull_request_review_comment:
    types: [created, edited]

permissions: {}

concurrency:
  group: nitmend-signal-${{ github.event.pull_request.number }}

jobs:
  signal:
    name: Signal
    runs-on: ubuntu-latest
    timeout-minutes: 1
    steps:
      - run: "true"
