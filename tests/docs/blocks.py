"""Takes the commands from a page of the manual, so that tests run them as they are written."""

import re

from kubedrill.assets import ROOT


def shell_blocks(page):
    return re.findall(r"^```sh\n(.*?)^```$", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)
