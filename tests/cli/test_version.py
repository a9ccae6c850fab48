from pathlib import Path


def test_the_changelog_starts_with_this_version(run):
    changelog = (Path(__file__).parents[2] / "docs" / "changelog.md").read_text("utf-8")
    latest = changelog.split("\n## ")[1].split()[0]
    assert run("--version").stdout == f"cardhall {latest}\n"
