// Errors and lint: underlined in the text, and counted below it.
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import type { Problem } from "../backend/requests";
import { byId } from "../shell/dom";
import { rangeOf } from "./positions";

const SEVERITIES = { error: "error", warning: "warning", note: "info" } as const;

export function showProblems(view: EditorView, problems: Problem[]): void {
  const diagnostics = problems.map(
    ({ span, message, severity }): Diagnostic => ({
      ...rangeOf(view.state.doc, span),
      message,
      severity: SEVERITIES[severity],
    }),
  );
  view.dispatch(setDiagnostics(view.state, diagnostics));

  const counts = Object.keys(SEVERITIES)
    .map((severity) => ({ severity, count: problems.filter((problem) => problem.severity === severity).length }))
    .filter(({ count }) => count);
  const words = counts.map(({ severity, count }) => `${count} ${severity}${count > 1 ? "s" : ""}`);
  byId("problems").textContent = words.join(", ");
  byId("problems").className = counts[0]?.severity ?? "";
  byId("problems").hidden = !counts.length;
}
