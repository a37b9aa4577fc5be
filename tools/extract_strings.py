#!/usr/bin/env python3
"""Writes or updates a .ts file with every text that the window can show, for Qt Linguist."""

import argparse
import ast
import re
import xml.etree.ElementTree as xml
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STRING = r'"(?:[^"\\\n]|\\.)*"'
# Comments and characters are matched only to be passed over.
TOKEN = re.compile(rf"""//.*|'(?:[^'\\\n]|\\.)'|(\btr\(\s*)?(?:R"(-?\w*)\(((?s:.*?))\)\2"|((?:{STRING}\s*)+))""")
WORDS = re.compile(r"[A-Za-z]{2,}[,;:]? [a-z{]|^[A-Z][a-z]+$")


def literals(source: Path) -> Iterator[tuple[str, bool]]:
    """Each string, and whether it is the argument of tr."""
    for call, _, raw, quoted in TOKEN.findall(source.read_text()):
        yield raw or "".join(ast.literal_eval(piece) for piece in re.findall(STRING, quoted)), bool(call)


def texts() -> Iterator[tuple[str, str]]:
    for source in sorted(ROOT.glob("ui/*/*.[ch]pp")):
        for text, is_marked in literals(source):
            if is_marked or (source.name == "forms.cpp" and WORDS.search(text)):
                yield "window", text
    for source in sorted([*ROOT.glob("core/**/*.[ch]pp"), *ROOT.glob("gpu/**/*.cpp")]):
        if "printer" not in source.name and "llvm" not in source.name:
            yield from (("core", text) for text, _ in literals(source) if WORDS.search(text) and text.isprintable())
    for model in sorted(ROOT.glob("resources/models/*.model")):
        for long, short in re.findall(r'"""(.*?)"""|"(.*?)"', model.read_text(), re.DOTALL):
            if re.search("[A-Za-z]{3}", text := " ".join((long or short).split())):
                yield "models", text
    for example in sorted(ROOT.glob("resources/examples/*.toml")):
        yield "examples", example.read_text().splitlines()[0][1:].strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="such as concord_de.ts; its translations are kept")
    file = parser.parse_args().file
    messages = xml.parse(file).iter("message") if file.exists() else iter(())
    earlier = {message.findtext("source"): message for message in messages}
    root = xml.Element("TS", version="2.1", language=file.stem.partition("_")[2])
    contexts: dict[str, xml.Element] = {}
    seen = set()
    for context, text in texts():
        if text in seen:
            continue
        seen.add(text)
        if context not in contexts:
            contexts[context] = xml.SubElement(root, "context")
            xml.SubElement(contexts[context], "name").text = context
        blank = xml.Element("message")
        xml.SubElement(blank, "source").text = text
        xml.SubElement(blank, "translation", type="unfinished")
        contexts[context].append(earlier.get(text, blank))
    xml.indent(root)
    partial = file.with_suffix(".tmp")
    xml.ElementTree(root).write(partial, "utf-8", xml_declaration=True)
    partial.replace(file)
    print(f"{len(seen)} texts are in {file}")


if __name__ == "__main__":
    main()
