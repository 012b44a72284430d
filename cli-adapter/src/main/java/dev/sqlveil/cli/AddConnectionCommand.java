package dev.sqlveil.cli;

import dev.sqlveil.cli.edit.YamlDocument;
import dev.sqlveil.cli.jdbc.SavedUrl;
import dev.sqlveil.cli.output.TerminalText;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.PolicyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "add",
    description =
        "Save a connection in the config file. The password is asked for without echo, or read"
            + " from a pipe, and kept in a private file.",
    sortOptions = false)
final class AddConnectionCommand implements Action {
  @Parameters(index = "0", paramLabel = "NAME", description = "What commands and agents call it.")
  String name = "";

  @Option(names = "--url", paramLabel = "URL", description = "Default: it is asked for.")
  @Nullable String url;

  @Option(
      names = "--password",
      paramLabel = "REFERENCE",
      description = "In place of the prompt: $${env:NAME}, $${file:PATH} or $${command:LINE}.")
  @Nullable String reference;

  @Option(names = "--policy", paramLabel = "FILE", description = "What is denied and masked.")
  @Nullable Path policy;

  @Option(names = "--expose", description = "Let agents use it, in servers already running too.")
  boolean expose;

  @Mixin SavedConnections saved = new SavedConnections();

  @Override
  public int run(Terminal terminal) throws IOException {
    if (!ConfigFile.isNewName(name)) {
      throw new CommandException("a name is " + ConfigFile.NAME_RULE + "; the URL goes in --url");
    }
    if (reference != null && !References.isReference(reference)) {
      throw new CommandException(
          "--password takes a reference such as '${env:DB_PASSWORD}'; leave it out to be asked");
    }
    if (policy != null) {
      Policy.read(policy);
    }
    Prompt prompt = new Prompt(terminal);
    if (Files.exists(saved.file(terminal))) {
      ConfigFile config = saved.read(terminal);
      config.check();
      if (config.names().contains(name)) {
        return exposeExisting(config, prompt, terminal);
      }
    }
    save(prompt, terminal);
    terminal.print("Saved `" + name + "` in " + saved.file(terminal) + ".\n");
    if (!expose) {
      terminal.print(
          "Nothing can use it until it is exposed: give --expose %s, or list it under `expose`.\n"
              .formatted(name));
    }
    terminal.out().flush();
    tryOut(terminal);
    return FINE;
  }

  private int exposeExisting(ConfigFile config, Prompt prompt, Terminal terminal)
      throws IOException {
    if (!expose
        || url != null
        || reference != null
        || policy != null
        || config.exposed(List.of()).contains(name)) {
      throw new CommandException(
          "`" + name + "` is already saved; choose another name, or remove it first");
    }
    String question =
        "`%s` is already saved, as %s. Let agents query it?"
            .formatted(name, config.profile(name).shownUrl());
    if (!prompt.confirms(TerminalText.escape(question))) {
      throw new CommandException("`" + name + "` is already saved, and stays unexposed");
    }
    saved.edit(terminal, text -> text.withItem("expose", name));
    terminal.print("Exposed `" + name + "`.\n");
    return FINE;
  }

  private void save(Prompt prompt, Terminal terminal) throws IOException {
    String given = url != null ? url : prompt.secret("URL (not shown; it may hold a password): ");
    if (given.isBlank()) {
      throw new CommandException("give the database's URL with --url, or at the prompt");
    }
    SavedUrl parsed = References.isReference(given) ? null : SavedUrl.of(given);
    String address = parsed == null ? given : parsed.text();
    String password = parsed == null || reference != null ? "" : password(parsed, prompt);
    Path secret = PasswordFiles.locate(terminal, name, saved.file(terminal) + "\n" + address);

    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("url", address);
    if (reference != null || !password.isEmpty()) {
      fields.put("password", reference != null ? reference : "${file:" + secret + "}");
    }
    if (policy != null) {
      fields.put("policy", policy.toAbsolutePath().normalize().toString());
    }
    saved.edit(
        terminal,
        text -> {
          YamlDocument added = text.withEntry("connections", name, fields);
          // Before the config names it, since a running server may look at once.
          if (!password.isEmpty()) {
            PasswordFiles.write(secret, password);
          }
          return expose ? added.withItem("expose", name) : added;
        });
  }

  private static String password(SavedUrl url, Prompt prompt) throws IOException {
    return url.hasLogin() && url.password().isEmpty()
        ? prompt.secret("Password (empty for none): ")
        : url.password();
  }

  /** A database that is down today is still worth saving, so a failure is only reported. */
  private void tryOut(Terminal terminal) throws IOException {
    try {
      Settings.Connection connection = saved.read(terminal).profile(name).connection();
      try (var database = new OpenDatabase(Settings.of(connection), connection)) {
        long tables =
            database.guarded().guard().visibleCatalog().relations().stream()
                .filter(each -> !each.partition())
                .count();
        terminal.print("Connected. Tables and views open to agents: " + tables + ".\n");
      }
      return;
    } catch (SqlveilException failure) {
      terminal.err().print(Diagnostics.of(failure, ""));
    } catch (PolicyException unresolved) {
      terminal.note(String.valueOf(unresolved.getMessage()));
    }
    terminal.note("`" + name + "` does not work yet; to correct it, remove it and add it again");
  }
}
