# Save as .github/workflows/nitmend.yml. For pull requests from forks, use the two in forks/.
name: Nitmend

on: # zizmor: ignore[dangerous-triggers] It runs none of the pull request's code.
  # A review fires this once, however many comments it holds. So does a lone comment or reply.
  pull_request_review:
    types: [submitted]
  pull_request_review_comment:
    types: [edited]
  issue_comment:
    types: [created, edited]
  pull_request:
    types: [synchronize]
  # Run it by hand to catch up on the active pull requests, and to save the cache that all runs read.
  workflow_dispatch:

permissions: {}

jobs:
  nitmend:
    name: Answer the review
    # A skipped job is free. Skip what bots do, comments on issues, and pushes before any review.
    if: >-
      github.event.sender.type != 'Bot'
      && (github.event_name != 'issue_comment' || github.event.issue.pull_request)
      && (github.event_name != 'pull_request' || github.event.pull_request.review_comments > 0)
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency:
      group: nitmend-${{ github.event.pull_request.number || github.event.issue.number }}
      queue: max # Runs take turns. Without this, a waiting run is cancelled and shows as failed.
    permissions:
      contents: read # the commented files and .nitmend.toml
      pull-requests: write # the replies and the summary
    steps:
      # Replace OWNER, and the zeros with the commit of Nitmend that you want to run.
      - uses: OWNER/nitmend@0000000000000000000000000000000000000000
