"""What both forge fakes know of pushing to a pull request's branch."""


class Branches:
    may_push = may_push_to_forks = rejects_commits = False

    def __init__(self):
        super().__init__()
        self.protected, self.executable = set(), set()
        self.made_commits = {}
        """The pull request and the message of each commit made through the API, by its id."""

    def add_commit(self, pull, files, message):
        pull.push(files)
        self.made_commits[pull.head] = pull, message
        return pull.head

    def history(self, pull):
        """Ids and messages, newest first."""
        made = [(sha, text) for sha, (on, text) in self.made_commits.items() if on is pull]
        tip = [] if pull.head in self.made_commits else [(pull.head, "Work on it")]
        return tip + made[::-1]
