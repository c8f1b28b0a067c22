"""Time from an edit to its diagnostics, against a one-word `apply`.

    python benchmarks/editor.py [GRAMMAR.rules ...]

It times `english-past`, a learned file of 5,000 rules, and any files given.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities
from timing import WUGSMITH, header, measure, row

import wugsmith
from wugsmith.dsl.locating import locate
from wugsmith.engine.grammar import Grammar

EDITS, RULES = 15, 5000


async def diagnose(path: Path) -> tuple[float, float]:
    """Seconds to the first diagnostics, and the median from an edit. Each edit adds a new rule, so all checks run."""
    client = await ClientServerConfig([WUGSMITH, "lsp"]).start()
    await client.initialize_session(types.InitializeParams(client_capabilities("visual-studio-code")))
    uri, text = path.resolve().as_uri(), path.read_text(encoding="utf-8")
    line = next(rule.place.line for rule in wugsmith.load(path).rules if rule.place.file == str(path)) - 1
    top = types.Range(types.Position(line, 0), types.Position(line, 0))
    seconds = []
    for version in range(EDITS + 1):
        start = time.perf_counter()
        if version:
            change = types.TextDocumentContentChangePartial(top, f"edit-{version}: m -> n / {'m ' * version}m _ #\n")
            edited = types.VersionedTextDocumentIdentifier(version, uri)
            client.text_document_did_change(types.DidChangeTextDocumentParams(edited, [change]))
        else:
            opened = types.TextDocumentItem(uri, "wugsmith", version, text)
            client.text_document_did_open(types.DidOpenTextDocumentParams(opened))
        await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        seconds.append(time.perf_counter() - start)
        for diagnostic in client.diagnostics[uri]:
            if diagnostic.severity == types.DiagnosticSeverity.Error:
                sys.exit(f"{path}: {diagnostic.message}")
    await client.shutdown_session()
    await client.stop()
    return seconds[0], statistics.median(seconds[1:])


def learned() -> Grammar:
    """What `albright-hayes` learns from the bundled verbs, cut at 5,000 rules."""
    grammar = wugsmith.learn(
        "english-verbs", "albright-hayes", keep_all=True, doppelgangers=True, tell=lambda note: None
    )
    dropped = set(map(id, grammar.rules[RULES:]))
    return replace(grammar, statements=tuple(line for line in grammar.statements if id(line) not in dropped))


def main() -> None:
    header(
        "Grammar", "Rules", "Entries", "One-word apply (ms)", "On opening (ms)", "After an edit (ms)", "Edit / apply"
    )
    with tempfile.TemporaryDirectory() as folder:
        wugsmith.write(learned(), large := Path(folder, "learned.rules"))
        for path in (Path(locate("english-past")), large, *map(Path, sys.argv[1:])):
            grammar = wugsmith.load(path)
            apply = measure([WUGSMITH, "apply", path, "mɪn"], runs=5).seconds
            opening, edit = asyncio.run(diagnose(path))
            sizes = (f"{len(lines):,}" for lines in (grammar.rules, grammar.entries))
            row(path.stem, *sizes, *(round(1000 * seconds) for seconds in (apply, opening, edit)), edit / apply)


if __name__ == "__main__":
    main()
