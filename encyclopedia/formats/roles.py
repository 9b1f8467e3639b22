"""The roles by which MyST and Sphinx refer to a label."""

REFERRING_ROLE = r"(?:(?:math:|std:|prf:|proof:)?(?:eq|ref|numref)|any)"


def role_target(content: str) -> str:
    """The label in `label` or `words <label>`."""
    content = " ".join(content.split())
    return content.rpartition("<")[2][:-1] if content.endswith(">") else content
