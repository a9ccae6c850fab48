"""A widget's styles are in the .tcss file beside its module."""

from pathlib import Path


def stylesheet(module_file: str) -> str:
    """For `DEFAULT_CSS`, which Textual parses when the widget is first used.

    Through `CSS_PATH`, every sheet would be parsed before the first frame, or parsed again as each
    screen opens; and an embedded table would have no styles.
    """
    return Path(module_file).with_suffix(".tcss").read_text("utf-8")
