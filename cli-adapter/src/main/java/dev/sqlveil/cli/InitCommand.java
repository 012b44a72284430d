package dev.sqlveil.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.cli.edit.EditException;
import dev.sqlveil.cli.edit.JsonDocument;
import dev.sqlveil.cli.edit.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Print the entry that makes an MCP client start sqlveil, or add it to the client.",
    sortOptions = false)
final class InitCommand implements Action {
  @Parameters(
      paramLabel = "CLIENT",
      completionCandidates = McpClient.Names.class,
      description = "${COMPLETION-CANDIDATES}.")
  String clientName = "";

  @Option(
      names = "--apply",
      description = "Merge it into the client's file, keeping the rest and a backup.")
  boolean apply;

  @Option(names = "--project", description = "Use the current folder's file, not the user's.")
  boolean project;

  @Option(names = "--file", paramLabel = "FILE", description = "Use this file.")
  @Nullable Path file;

  @Option(names = "--name", paramLabel = "NAME", description = "Of the entry. Default: sqlveil.")
  String name = "sqlveil";

  @Mixin DatabaseOptions options = new DatabaseOptions();

  @Override
  public int run(Terminal terminal) throws IOException {
    McpClient client = McpClient.named(clientName);
    if (project && file != null) {
      throw new CommandException("give --project or --file, not both");
    }
    Path target =
        file != null
            ? file
            : project ? client.projectFile() : client.userFile(new UserFolders(terminal));
    var entry = new ServerEntry(options, terminal);
    if (apply) {
      apply(client, entry, target, terminal);
    } else {
      terminal.print(merge("", client, entry));
      terminal.out().flush();
      terminal.note("this belongs in " + target + "; --apply merges it there");
      entry
          .passwordFile()
          .ifPresent(
              path -> terminal.note("the password is left out; --apply saves it in " + path));
    }
    entry.notes().forEach(terminal::note);
    return FINE;
  }

  private void apply(McpClient client, ServerEntry entry, Path target, Terminal terminal)
      throws IOException {
    String report;
    try {
      boolean exists = Files.exists(target);
      String before = exists ? Files.readString(target) : "";
      String mark = before.startsWith("\ufeff") ? "\ufeff" : "";
      String after = mark + merge(before.substring(mark.length()), client, entry);
      entry.savePassword();
      if (after.equals(before)) {
        report = target + " already has this entry.\n";
      } else {
        String backup =
            exists ? "The earlier file is kept as " + SafeFiles.backUp(target) + ".\n" : "";
        SafeFiles.write(target, after);
        report =
            "Wrote `%s` to %s.\n%sRestart %s to use it.\n"
                .formatted(name, target, backup, client.title);
      }
    } catch (EditException unsafe) {
      throw new CommandException(target + " was not changed: " + unsafe.getMessage());
    } catch (IOException failure) {
      throw CommandException.of(target, failure);
    }
    terminal.print(report);
    terminal.out().flush();
  }

  private String merge(String text, McpClient client, ServerEntry entry) {
    JsonDocument document = JsonDocument.of(text);
    List<String> path = List.of(client.serversKey(), name);
    JsonNode present = document.get(path);
    if (present.has("url") || present.has("serverUrl")) {
      throw new CommandException("`" + name + "` is a remote server there; choose another --name");
    }
    return document.merge(path, entry.json(client)).text();
  }
}
