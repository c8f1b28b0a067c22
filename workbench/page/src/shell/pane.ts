// The pane of results: its tabs, the open view, what the last edit changed, and why they may be stale.
import type { Shown } from "../backend/requests";
import { byId, element, rove } from "./dom";

export class Pane {
  /** The view that the user wants, which a grammar may lack. */
  view = "";
  private titles = "";

  constructor(private readonly choose: (view: string) => void) {
    rove(byId("tabs"), (tab) => tab.click());
  }

  show({ titles, view, html, failure }: Shown): void {
    if (JSON.stringify(titles) !== this.titles) {
      this.titles = JSON.stringify(titles);
      byId("tabs").replaceChildren(...Object.entries(titles).map(([name, title]) => this.tab(name, title)));
    }
    if (byId("view").dataset.view !== view) byId("view").scrollTo(0, 0);
    this.markTab(view);
    byId("view").dataset.view = view;
    if (failure) byId("view").replaceChildren(element("p", { className: "failure" }, failure));
    else byId("view").innerHTML = html;
  }

  clear(): void {
    byId("view").replaceChildren();
    this.showChanges("");
  }

  showChanges(html: string): void {
    byId("changes").innerHTML = html;
  }

  setBusy(isBusy: boolean): void {
    byId("view").ariaBusy = String(isBusy);
  }

  setState(text: string, isStale = false): void {
    byId("state").textContent = text;
    byId("results").classList.toggle("stale", isStale);
  }

  markTab(view: string): void {
    for (const tab of byId("tabs").querySelectorAll("button")) {
      tab.ariaSelected = String(tab.value === view);
      tab.tabIndex = tab.value === view ? 0 : -1;
    }
    byId("view").setAttribute("aria-labelledby", `tab-${view}`);
  }

  private tab(name: string, title: string): HTMLElement {
    return element("button", { id: `tab-${name}`, role: "tab", value: name, onclick: () => this.choose(name) }, title);
  }
}
