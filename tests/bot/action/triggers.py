"""Which jobs GitHub starts for some events, by the workflows' own triggers and conditions."""

import re
from functools import reduce

import yaml

PERSON, BOT = {"type": "User"}, {"type": "Bot"}


def on_pull(name, action, *, by=PERSON, **pull):
    return name, {"action": action, "sender": by, "pull_request": {"number": 7, **pull}}


def review(comments, *, by=PERSON):
    """A lone comment or reply is a review with one comment."""
    each = on_pull("pull_request_review_comment", "created", by=by)
    return [on_pull("pull_request_review", "submitted", by=by), *[each] * comments]


def push(*, review_comments, by=PERSON):
    return [on_pull("pull_request", "synchronize", by=by, review_comments=review_comments)]


def remark(*, by=PERSON, on="pull_request"):
    issue = {"number": 7, on: {"url": "..."}}
    return [("issue_comment", {"action": "created", "sender": by, "issue": issue})]


def evaluate(expression, name, payload):
    github = {"event_name": name, "event": payload}

    def value(match):
        keys = match[1].split(".")
        return repr(reduce(lambda found, key: (found or {}).get(key), keys, github))

    python = re.sub(r"github\.([\w.]+)", value, expression)
    return eval(python.replace("&&", " and ").replace("||", " or "), {"__builtins__": {}})


def expand(text, name, payload):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda m: str(evaluate(m[1], name, payload) or ""), text)


def started_jobs(folder, events):
    """Each job that starts, and so is billed, with the event that it gets."""
    workflows = [yaml.safe_load(file.read_text()) for file in sorted(folder.glob("*.yml"))]
    events = list(events)
    for name, payload in events:
        for workflow in (w for w in workflows if _listens(w, name, payload)):
            [job] = workflow["jobs"].values()
            starts = evaluate(job["if"], name, payload)
            if starts:
                yield job, name, payload
            run = {
                "name": workflow["name"],
                "conclusion": "success" if starts else "skipped",
                "display_title": expand(workflow.get("run-name", ""), name, payload),
            }
            finished = {"action": "completed", "sender": payload["sender"], "workflow_run": run}
            events.append(("workflow_run", finished))


def _listens(workflow, name, payload):
    triggers = workflow[True]  # YAML reads the key `on` as true.
    if name not in triggers:
        return False
    filters = triggers[name] or {}
    if name == "workflow_run" and payload["workflow_run"]["name"] not in filters["workflows"]:
        return False
    return "types" not in filters or payload["action"] in filters["types"]
