# Save as .github/workflows/nitmend.yml. For pull requests from forks, use the two in forks/.
name: Nitmend

on: # zizmor: ignore[dangerous-triggers] It runs none of the pull request's code.
  pull_request:
    types: [synchronize, closed]
  pull_request_review:
    types: [submitted]
  pull_request_review_comment:
    types: [created, edited]
  issue_comment:
    types: [created, edited]

permissions: {}

jobs:
  nitmend:
    name: Answer the review
    if: github.event.pull_request || github.event.issue.pull_request
    runs-on: ubuntu-latest
    timeout-minutes: 15
    # Runs on one pull request take turns. GitHub may drop a waiting run for a newer one, which
    # loses nothing: every run answers all that is unanswered.
    concurrency:
      group: nitmend-${{ github.event.pull_request.number || github.event.issue.number }}
    permissions:
      contents: read # the commented files and .nitmend.toml
      pull-requests: write # the replies and the summary
    steps:
      # Replace OWNER, and the zeros with the commit of Nitmend that you want to run.
      - uses: OWNER/nitmend@0000000000000000000000000000000000000000
