package dev.sqlveil.cli;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Locale;

/** The programs that {@code init} sets up, and where each keeps its list of servers. */
enum McpClient {
  CLAUDE_DESKTOP("Claude Desktop", ""),
  CLAUDE_CODE("Claude Code", ".mcp.json"),
  CURSOR("Cursor", ".cursor/mcp.json"),
  VSCODE("VS Code", ".vscode/mcp.json"),
  WINDSURF("Windsurf", "");

  final String title;
  private final String projectFile;

  McpClient(String title, String projectFile) {
    this.title = title;
    this.projectFile = projectFile;
  }

  /** For help and completion. */
  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Arrays.stream(values()).map(McpClient::id).iterator();
    }
  }

  /** Letter case, spaces and dashes do not count. */
  static McpClient named(String name) {
    for (McpClient client : values()) {
      if (client.name().replace("_", "").equalsIgnoreCase(name.replaceAll("[ _-]", ""))) {
        return client;
      }
    }
    throw new CommandException("CLIENT is one of " + String.join(", ", new Names()));
  }

  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String serversKey() {
    return this == VSCODE ? "servers" : "mcpServers";
  }

  boolean namesTransport() {
    return this != CLAUDE_DESKTOP && this != WINDSURF;
  }

  Path projectFile() {
    if (projectFile.isEmpty()) {
      throw new CommandException(title + " has no file for a project; leave out --project");
    }
    return Path.of(projectFile).toAbsolutePath();
  }

  Path userFile(UserFolders folders) throws IOException {
    return switch (this) {
      case CLAUDE_DESKTOP -> claudeFolder(folders).resolve("claude_desktop_config.json");
      case CLAUDE_CODE ->
          folders.variableOr("CLAUDE_CONFIG_DIR", folders.home()).resolve(".claude.json");
      case CURSOR -> folders.home().resolve(".cursor/mcp.json");
      case VSCODE -> folders.applications().resolve("Code/User/mcp.json");
      case WINDSURF -> {
        // Its newer releases are called Devin Desktop.
        Path renamed = folders.settings().resolve("devin/mcp_config.json");
        yield Files.exists(renamed)
            ? renamed
            : folders.home().resolve(".codeium/windsurf/mcp_config.json");
      }
    };
  }

  /** Installed as a Windows package, it sees a private copy of the roaming folder. */
  private static Path claudeFolder(UserFolders folders) throws IOException {
    Path packages =
        folders
            .variableOr("LOCALAPPDATA", folders.home().resolve("AppData/Local"))
            .resolve("Packages");
    if (Files.isDirectory(packages)) {
      try (DirectoryStream<Path> installed = Files.newDirectoryStream(packages, "Claude_*")) {
        for (Path each : installed) {
          Path folder = each.resolve("LocalCache/Roaming/Claude");
          if (Files.isDirectory(folder)) {
            return folder;
          }
        }
      }
    }
    return folders.applications().resolve("Claude");
  }
}
