// Starts `bulawa lsp` for rule files. All the work is the server's.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async (context) => {
  const [command, ...args] = vscode.workspace.getConfiguration("bulawa").get("command");
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{rules,csv,xlsx}");
  context.subscriptions.push(watcher);
  client = new LanguageClient(
    "bulawa",
    "Bulawa",
    { command, args: [...args, "lsp"] },
    {
      documentSelector: [
        { language: "bulawa", scheme: "file" },
        { language: "bulawa", scheme: "untitled" },
      ],
      synchronize: { fileEvents: watcher },
    },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      vscode.env.language.startsWith("pl")
        ? `Nie udało się uruchomić „${command}”. Zainstaluj Bulawę albo zmień ustawienie bulawa.command.`
        : `Could not run "${command}". Install Bulawa, or change the setting bulawa.command.`,
    );
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
