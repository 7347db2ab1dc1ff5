"""Nothing that the release offered has gone missing."""

import json

import pytest

from tests.released.declared import declared
from tests.released.outputs import GROUPS
from tests.released.versions import SAMPLES, today
from tests.support import ROOT


def missing(recorded, present):
    lost = {name: sorted(set(items) - set(present[name])) for name, items in recorded.items()}
    return {name: items for name, items in lost.items() if items}


def test_commands_flags_settings_and_action_inputs():
    assert missing(json.loads((SAMPLES / "declared.json").read_text()), declared(ROOT)) == {}


@pytest.mark.parametrize("group", GROUPS)
def test_output_fields_and_routes(group, tmp_path):
    recorded = json.loads((SAMPLES / "outputs.json").read_text())[group]
    assert missing(recorded, GROUPS[group](today, tmp_path)) == {}
