# The whole .gitlab-ci.yml of a new, empty project, which reviews your other projects on a schedule.
# Do not add it to a project that has jobs: a schedule there would run those too, deployments
# included. See docs/gitlab.md.
#
# Set three CI/CD variables: NITMEND_GITLAB_TOKEN (masked and protected), NITMEND_SOURCE, which pip
# installs (git+https://HOST/OWNER/nitmend@COMMIT), and PROJECTS, such as "acme/shop acme/web/site".

nitmend-sweep:
  image: python:3.12-bookworm
  timeout: 30m
  variables:
    GIT_STRATEGY: none
    NITMEND_GITLAB_URL: $CI_SERVER_URL
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  resource_group: nitmend-sweep
  before_script:
    - python -I -m venv /opt/nitmend
    - /opt/nitmend/bin/pip install --quiet "$NITMEND_SOURCE"
  script:
    # In each project, the twenty open merge requests that were active last.
    - |
      failed=0
      for project in $PROJECTS; do
        api="$CI_API_V4_URL/projects/$(echo "$project" | sed 's,/,%2F,g')"
        numbers=$(curl --silent --show-error --fail --header "PRIVATE-TOKEN: $NITMEND_GITLAB_TOKEN" \
          "$api/merge_requests?state=opened&order_by=updated_at" |
          python -I -c 'import json, sys; print(*(one["iid"] for one in json.load(sys.stdin)))') ||
          failed=1
        for number in $numbers; do
          url="$CI_SERVER_URL/$project/-/merge_requests/$number"
          /opt/nitmend/bin/nitmend review --post "$url" || failed=1
        done
      done
      exit "$failed"
