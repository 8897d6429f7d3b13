import re
import stat
import tomllib
from io import StringIO

import pytest
from dotenv import dotenv_values

from bot.cli.init import init
from bot.settings import VARIABLES, Settings, parse_settings
from domain.policy import YEN_LIMITS
from domain.value import Mistake


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def written(folder, edit=str):
    config, env = (edit((folder / name).read_text("utf-8")) for name in ("madoguchi.toml", ".env"))
    return tomllib.loads(config), dotenv_values(stream=StringIO(env))


def test_the_start_is_the_defaults_with_drafts_approval_of_medium_sums_and_evidence(folder, capsys):
    init()
    yen = YEN_LIMITS.model_dump() | {"photo": 5_000, "goods_back": 20_000}
    careful = {"desk": {"draft": True}, "policy": {"approve_medium": True, "limits": {"JPY": yen}}}
    assert parse_settings(*written(folder)) == Settings.model_validate(careful)
    said = capsys.readouterr().out
    assert "[returns]" in said
    assert "madoguchi doctor" in said


def test_it_loads_with_every_commented_setting_in_use(folder):
    init()
    config, variables = written(folder, lambda text: re.sub(r"(?m)^# (?=\w+ ?=|\[)", "", text))
    settings = parse_settings(
        config, {name: value or "http://127.0.0.1" for name, value in variables.items()}
    )
    assert settings.policy.limits.keys() == {"JPY", "USD"}
    assert settings.smtp.sender == "Example Shop <support@shop.example>"
    assert variables.keys() <= VARIABLES.keys()


def test_only_its_owner_can_read_the_env_file(folder):
    init()
    assert stat.S_IMODE((folder / ".env").stat().st_mode) == 0o600


def test_the_manifest_is_the_projects(folder, pytestconfig):
    init()
    assert (folder / "manifest.yml").read_bytes() == (pytestconfig.rootpath / "manifest.yml").read_bytes()


def test_an_existing_file_is_kept_and_the_others_are_written(folder, capsys):
    (folder / "madoguchi.toml").write_text("# mine")
    init()
    said = capsys.readouterr().out
    assert (folder / "madoguchi.toml").read_text() == "# mine"
    assert (folder / ".env").exists()
    assert "Kept the existing madoguchi.toml" in said
    assert "careful start" not in said


def test_a_second_run_is_refused_and_changes_nothing(folder):
    init()
    (folder / ".env").write_text("SLACK_BOT_TOKEN=mine")
    with pytest.raises(Mistake, match="here already"):
        init()
    assert (folder / ".env").read_text() == "SLACK_BOT_TOKEN=mine"
