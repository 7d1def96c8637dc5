"""`checker_test.py PROGRAM` shows that check_page.py finds each kind of mistake."""

import sys
import tempfile
import unittest
from pathlib import Path

from check_page import mistakes_in

RAMP = 'Save this as `a.toml`:\n\n```toml\n[fields]\nheight = "x"\n```\n\n'


def mistakes(text: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "page.md"
        page.write_text(text)
        return "\n".join(mistakes_in(sys.argv[1], page))


class Checker(unittest.TestCase):
    def test_follows_the_changes_to_a_file(self) -> None:
        page = (RAMP + 'Add to `a.toml`:\n\n```toml\nrise = "2"\n```\n\n'
                'Change `a.toml`:\n\n```toml\nheight = "rise * x"\n```\n\n'
                "```console\n$ echo 3,0 | drumlin sample a.toml\n3,0,6\n```\n\n## A `b`, c\n[Here](#a-b-c)\n")
        self.assertEqual(mistakes(page), "")

    def test_finds_mistakes(self) -> None:
        for page, expected in [
            ("[a](gone.md)", "leads nowhere"),
            ("# A\n[a](page.md#b)", "leads nowhere"),
            ("```\ndrumlin list\n```", "a block must be"),
            ("```sh\ndrumlin list\n", "not every fence"),
            ("```sh\ndrumlin list && frobnicate\n```", "neither run nor excused"),
            ("```sh\nscripts/gone\n```", "there is no scripts/gone"),
            ("```sh\n./run list --nothing | cat\n```", "ended with 2"),
            ("```sh\ndrumlin view gone.toml\n```", "showed no world"),
            ('```toml\n[fields]\nheight = "oops"\n```', "no param or field"),
            ('```toml\n[fields]\nheight = "1"\n```', "gives no terrain"),
            (RAMP + "```console\n$ echo 3,0 | drumlin sample a.toml\n3,0,4\n```", "printed:\n3,0,3"),
        ]:
            with self.subTest(page):
                self.assertIn(expected, mistakes(page))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
