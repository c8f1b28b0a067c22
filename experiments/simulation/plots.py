"""The plots of a simulation: learning curves, beliefs, correct usage against frequency, and kinds of error."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from wugsmith.dsl.saving import writing
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.wording import sign
from wugsmith.experiments.notes import Tell
from wugsmith.experiments.simulation.responses import RESPONSES, Response
from wugsmith.experiments.simulation.runs import Run
from wugsmith.experiments.simulation.tidy import overregularisation
from wugsmith.experiments.simulation.watching import Record
from wugsmith.tables.optional_libraries import require

if TYPE_CHECKING:
    from matplotlib.figure import Figure


Children: TypeAlias = Iterable[tuple[Run, Record]]

SETTINGS_A_FIGURE = 6
LINES = 7  # beliefs drawn in one panel
PANEL_WIDTH, PANEL_HEIGHT, LEAST_WIDTH = 4.2, 3.1, 7  # inches
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000"]  # Okabe and Ito's
STYLE = {
    "text.parse_math": False,  # a word may hold a dollar sign
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "svg.hashsalt": "wugsmith",
    "axes.titley": 1.0,  # or each pass of the layout would measure the ticks again, to place the title
}
_LESSONS = {
    "morpholexical": "The rule is morpholexical",
    "exists": "The rule exists",
    "inclusion": "The word is marked for the rule",
    "exception": "The word is an exception to the rule",
}


class Setting:
    """The children of one setting, reduced to what is drawn. They share their words and their checkpoints."""

    def __init__(self, name: str, children: Children) -> None:
        self.name, self.children = name, 0
        self.accuracy: dict[str, list[Any]] = defaultdict(list)
        for run, record in children:
            if not self.children:
                self.seed, self.first = run.options.seed, record
                self.pooled = record._replace(counts=np.zeros_like(record.counts))
            self.children += 1
            self.pooled.counts[:] += record.counts
            for kind in ("weak", "strong", "unseen"):
                if (shares := record.shares(kind)) is not None:
                    self.accuracy[kind].append(shares[:, Response.CORRECT])
        self.trials = self.first.trials


def plots(simulation: Mapping[str, Children]) -> Iterator[tuple[str, "Figure"]]:
    matplotlib = require("matplotlib", "plots")
    names = list(simulation)
    for page, start in enumerate(range(0, len(names), SETTINGS_A_FIGURE), 1):
        settings = [Setting(name, simulation[name]) for name in names[start : start + SETTINGS_A_FIGURE]]
        for name, draw in {"curves": _curves, "beliefs": _beliefs, "usage": _usage, "errors": _errors}.items():
            with matplotlib.rc_context(STYLE):
                figure = draw(settings)
            yield (f"{name}-{page}" if page > 1 else name), figure


def save_plots(simulation: Mapping[str, Children], folder: Path, format: str, tell: Tell) -> None:
    try:
        matplotlib = require("matplotlib", "plots")
    except WugsmithError as error:
        return tell(f"No plots were drawn: {error}\nThen run this again; no child will be trained twice.")
    undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(format)
    for name, figure in plots(simulation):
        with writing(folder / f"{name}.{format}") as file, matplotlib.rc_context(STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
            figure.savefig(file, format=format, dpi=130, metadata=undated)


def _figure(titles: Sequence[str], columns: int, extra_height: float = 0) -> tuple["Figure", list[Any]]:
    """A row of panels under each title."""
    size = (max(LEAST_WIDTH, PANEL_WIDTH * columns), PANEL_HEIGHT * len(titles) + extra_height)
    figure = require("matplotlib.figure", "plots").Figure(size, layout="constrained")
    rows = []
    for part, title in zip(figure.subfigures(len(titles), squeeze=False)[:, 0], titles, strict=True):
        part.suptitle(title, weight="bold", fontsize=10)
        rows.append(part.subplots(1, columns, squeeze=False)[0])
    return figure, rows


def _frame(axes: Any, title: str, y: str, x: str = "words heard") -> None:
    """Shares up the side, and a log scale along the foot that has room for zero."""
    axes.set(title=title, xlabel=x, ylabel=y, ylim=(-0.03, 1.03))
    low, high = axes.dataLim.intervalx
    axes.set_xscale("log" if 0 < low <= high else "symlog")
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.xaxis.set_minor_formatter(lambda value, _: "")


def _curves(settings: list[Setting]) -> "Figure":
    kinds = list(dict.fromkeys(kind for setting in settings for kind in setting.accuracy))
    title = f"Learning curves: the mean and range of {settings[0].children:,} seeds"
    figure, (row,) = _figure([title], len(kinds), 0.4 + 0.1 * len(settings))
    lines = {}
    for axes, kind in zip(row, kinds, strict=True):
        for setting, colour in zip(settings, COLOURS, strict=False):
            if curves := setting.accuracy.get(kind):
                axes.fill_between(setting.trials, np.min(curves, 0), np.max(curves, 0), color=colour, alpha=0.15, lw=0)
                (lines[setting.name],) = axes.plot(setting.trials, np.mean(curves, 0), ".-", color=colour)
        _frame(axes, f"{kind.capitalize()} words", "share of types right")
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=2)
    return figure


def _beliefs(settings: list[Setting]) -> "Figure":
    """One child of each setting, since two children's rules need not be the same."""
    histories = [_histories(setting.first) for setting in settings]
    lessons = [lesson for lesson in _LESSONS if any(history[lesson] for history in histories)] or ["morpholexical"]
    figure, rows = _figure(
        [f"{setting.name}, seed {setting.seed}" for setting in settings], len(lessons), 0.7 * len(settings)
    )
    for setting, history, row in zip(settings, histories, rows, strict=True):
        for axes, lesson in zip(row, lessons, strict=True):
            drawn = history[lesson]
            lines = [axes.plot(setting.trials, drawn[name], ".-", color=COLOURS[i])[0] for i, name in enumerate(drawn)]
            axes.update_datalim([(setting.trials[0], 0), (setting.trials[-1], 1)])
            _frame(axes, _LESSONS[lesson], "belief")
            if lines:
                axes.legend(lines, drawn, loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=2)
            else:
                axes.text(0.5, 0.5, "no such belief changed", ha="center", transform=axes.transAxes, color="grey")
    return figure


class _Belief(NamedTuple):
    rule: str
    lemma: str | None  # for a belief about one word's mark


def _histories(record: Record) -> dict[str, dict[str, list[float]]]:
    """For each lesson that changed, the lines to draw by name: the rules with most marks, or some words' marks."""
    lessons: dict[str, dict[_Belief, list[float]]] = defaultdict(dict)
    for checkpoint, rows in enumerate(record.beliefs):
        for row in rows:
            unheld = np.nan if row.lesson == "morpholexical" else 0.0
            history = lessons[row.lesson].setdefault(_Belief(row.rule, row.lemma), [unheld] * len(record.trials))
            history[checkpoint] = row.belief
    marks = Counter(row.rule for rows in record.beliefs for row in rows if row.lemma)
    histories: dict[str, dict[str, list[float]]] = defaultdict(dict)
    for lesson, beliefs in lessons.items():
        if not any(0 < value < 1 for values in beliefs.values() for value in values):
            continue
        if lesson in ("morpholexical", "exists"):
            ranked = sorted(beliefs, key=lambda belief: (-marks[belief.rule], -sum(lessons["exists"][belief])))
            histories[lesson] = {belief.rule: beliefs[belief] for belief in ranked[:LINES]}
        else:
            for belief in _spread_by_frequency(beliefs, record):
                histories[lesson][f"{belief.lemma} [{sign(lesson == 'inclusion')}{belief.rule}]"] = beliefs[belief]
    return histories


def _spread_by_frequency(beliefs: dict[_Belief, list[float]], record: Record) -> list[_Belief]:
    """Marks from the commonest words to the rarest: of those that were ever held, if any were."""
    frequencies: dict[str | None, float] = defaultdict(float)
    for item in record.items:
        frequencies[item.lemma] += item.frequency
    ranked = sorted(beliefs, key=lambda belief: (-frequencies[belief.lemma], belief))
    held = [belief for belief in ranked if max(beliefs[belief]) > 0.5] or ranked
    ranks = np.unique(np.geomspace(1, len(held), LINES).round().astype(int))
    return [held[rank - 1] for rank in ranks]


def _usage(settings: list[Setting]) -> "Figure":
    """The strong words at up to three checkpoints, from the middle one to the last."""
    panels = min(3, *((len(setting.trials) + 1) // 2 for setting in settings))
    figure, rows = _figure([setting.name for setting in settings], panels)
    for setting, row in zip(settings, rows, strict=True):
        frequencies = np.array([item.frequency if item.kind == "strong" else 0.0 for item in setting.first.items])
        checkpoints = np.linspace(len(setting.trials) - 1, len(setting.trials) // 2, panels, dtype=int)
        for axes, checkpoint in zip(row[::-1], checkpoints, strict=True):
            correct, attempts = overregularisation(setting.pooled.counts[checkpoint])
            shown = (frequencies > 0) & (attempts > 0)
            axes.scatter(frequencies[shown], correct[shown] / attempts[shown], 14, COLOURS[0], alpha=0.5, lw=0)
            _frame(axes, f"Strong words, after {setting.trials[checkpoint]:,} heard", "correct usage rate", "frequency")
    return figure


def _errors(settings: list[Setting]) -> "Figure":
    kinds = [kind for kind in ("weak", "strong") if any(kind in setting.accuracy for setting in settings)]
    figure, rows = _figure([setting.name for setting in settings], len(kinds), 0.3)
    areas = []
    for setting, row in zip(settings, rows, strict=True):
        for axes, kind in zip(row, kinds, strict=True):
            if (shares := setting.pooled.shares(kind, tokens=True)) is not None:
                areas = axes.stackplot(setting.trials, shares.T[::-1], colors=[*COLOURS[3::-1], "#E5E5E5"])[::-1]
            _frame(axes, f"{kind.capitalize()} words", "share of tokens")
            axes.margins(x=0)
    figure.legend(areas, [name.replace("_", " ") for name in RESPONSES], loc="outside lower center", ncols=5)
    return figure
