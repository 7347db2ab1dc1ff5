# Nitmend with no server: add this job to a project's .gitlab-ci.yml. See docs/gitlab.md.
#
# Set two CI/CD variables: NITMEND_GITLAB_TOKEN (masked), and NITMEND_SOURCE, which pip installs:
# git+https://HOST/OWNER/nitmend@COMMIT.

nitmend:
  # Every project has this stage, and GitLab creates no pipeline that would hold only this stage.
  # So the job joins your pipelines, and never makes one that "Pipelines must succeed" would read.
  stage: .post
  needs: []
  allow_failure: true
  interruptible: true # Otherwise it would keep a superseded pipeline from being cancelled.
  timeout: 10m
  inherit:
    default: [tags]
  image: python:3.12-bookworm
  variables:
    GIT_STRATEGY: none # Nitmend reads through the API, and runs nothing from the project.
    NITMEND_GITLAB_URL: $CI_SERVER_URL
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: never
    - if: $CI_OPEN_MERGE_REQUESTS && $NITMEND_GITLAB_TOKEN
  resource_group: nitmend-$CI_COMMIT_REF_SLUG
  before_script:
    - python -I -m venv /opt/nitmend
    - /opt/nitmend/bin/pip install --quiet "$NITMEND_SOURCE"
  script:
    - |
      failed=0
      for request in $(echo "$CI_OPEN_MERGE_REQUESTS" | tr , ' '); do
        url="$CI_SERVER_URL/${request%!*}/-/merge_requests/${request#*!}"
        /opt/nitmend/bin/nitmend review --post "$url" || failed=1
      done
      exit "$failed"
