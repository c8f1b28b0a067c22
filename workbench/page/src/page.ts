// The workbench: joins the drafts, the editors and the results to a back end.
import { EditorView } from "@codemirror/view";
import { inBrowser } from "./backend/in_browser";
import { local } from "./backend/local";
import { asking } from "./backend/requests";
import { Drafts } from "./drafts/drafts";
import { showTabs } from "./drafts/tabs";
import { grammarEditor, wordsEditor } from "./editor/editors";
import { offerPalette } from "./editor/palette";
import { attempt, choice, onClick } from "./shell/dialogs";
import { download } from "./shell/downloads";
import { Follower } from "./shell/follower";
import { offerJobs } from "./shell/jobs";
import { Opener } from "./shell/opening";
import { Saver } from "./shell/saving";
import { settings } from "./shell/settings";
import { share } from "./shell/sharing";
import { offerTheme } from "./shell/theme";

const DISK_CHECK = 2000; // milliseconds between looks at the open file, and those that it includes

const backend = settings.inBrowser ? inBrowser() : local();
const ask = asking(backend);
offerTheme();

const drafts = await Drafts.restored(settings.place || location.pathname, settings.start);
const isReload = performance.getEntriesByType("navigation").some((entry) => entry.toJSON().type === "reload");
if (settings.isChosen && !isReload) drafts.open(settings.start);
showTabs(drafts);

const following = EditorView.updateListener.of((update) => {
  if (update.docChanged) follower.noteTyping();
  if (update.viewportChanged || update.selectionSet || update.focusChanged) follower.wake();
});
const editor = grammarEditor(ask, drafts, following);
const follower: Follower = new Follower(ask, drafts, editor);
offerPalette(editor, wordsEditor(ask, drafts));
offerJobs(backend, drafts);
new Opener(ask, drafts).openAddress();
onClick("share", () => share(drafts.current));
onClick("download", async () => {
  const what = await choice("downloading");
  if (what) await download(what, ask, drafts);
});

const saver = new Saver(ask, drafts);
const save = settings.inBrowser ? () => download("grammar", ask, drafts) : () => saver.save();
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  attempt(save);
});
if (settings.inBrowser) saver.check();
else watchFolder();

function watchFolder(): void {
  onClick("save", save);
  const readAfresh = () => {
    drafts.visit = Date.now();
    follower.wake();
  };
  addEventListener("focus", readAfresh); // for a file that was missing or broken
  let known = "[]";
  const followIncludes = async () => {
    const versions = JSON.stringify(await ask("included_versions", {}, drafts.sent()));
    if (versions !== known) readAfresh();
    known = versions;
  };
  const look = async () => {
    if (!document.hidden) await Promise.allSettled([saver.check(), followIncludes()]);
    setTimeout(look, DISK_CHECK);
  };
  look();
}
