// What workbench/web/shell.py wrote into the page.
import type { Opened, Reading, Shown } from "../backend/requests";
import { byId } from "./dom";

interface Settings {
  inBrowser: boolean;
  place: string; // tells the folder from any other
  isChosen: boolean; // whether the user named the first grammar
  start: Opened;
  reading: Reading;
  shown: Shown | null;
}

export const settings: Settings = JSON.parse(byId("settings").textContent ?? "");
