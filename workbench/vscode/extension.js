// Starts `wugsmith lsp` for .rules files, and again when its path is changed.
const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;
let started = Promise.resolve();

async function start() {
  await deactivate();
  const command = workspace.getConfiguration("wugsmith").get("path");
  client = new LanguageClient("wugsmith", { command, args: ["lsp"] }, { documentSelector: [{ language: "wugsmith" }] });
  await client.start().catch(() => {
    window.showErrorMessage(`Can't run "${command} lsp". Install wugsmith's lsp extra, and check the setting wugsmith.path.`);
  });
}

function activate(context) {
  const restart = () => (started = started.then(start));
  const watcher = workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("wugsmith.path") && restart());
  context.subscriptions.push(watcher);
  return restart();
}

function deactivate() {
  return client?.isRunning() ? client.stop() : undefined;
}

module.exports = { activate, deactivate };
