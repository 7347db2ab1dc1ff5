# Save as .github/workflows/nitmend-signal.yml, beside nitmend.yml from this folder.
# On a fork's pull request these events get no secrets and cannot write. So this workflow does
# nothing but finish, which starts the other one.
name: Nitmend signal
run-name: ${{ github.event.pull_request.number }}

on:
  # A review fires this once, however many comments it holds. So does a lone comment or reply.
  pull_request_review:
    types: [submitted]
  pull_request_review_comment:
    types: [edited]
  pull_request:
    types: [synchronize]

permissions: {}

jobs:
  signal:
    name: Signal
    # A skipped job is free. Skip what bots do, and pushes before any review.
    if: >-
      github.event.sender.type != 'Bot'
      && (github.event_name != 'pull_request' || github.event.pull_request.review_comments > 0)
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: "true"
