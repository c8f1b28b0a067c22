// Between CodeMirror's offsets and Python's lines and columns.
import type { Text } from "@codemirror/state";
import type { Edit, Position, Span } from "../backend/requests";

export function positionOf(text: Text, offset: number): Position {
  const line = text.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

export function offsetOf(text: Text, position: Position): number {
  const line = text.line(Math.min(position.line + 1, text.lines));
  return Math.min(line.from + position.character, line.to);
}

export function rangeOf(text: Text, span: Span): { from: number; to: number } {
  return { from: offsetOf(text, span.start), to: offsetOf(text, span.end) };
}

export function changeOf(text: Text, edit: Edit): { from: number; to: number; insert: string } {
  return { ...rangeOf(text, edit.span), insert: edit.text };
}
