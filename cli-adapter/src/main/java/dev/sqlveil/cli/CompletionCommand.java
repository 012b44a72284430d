package dev.sqlveil.cli;

import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    description = "Print the completion script for bash or zsh.",
    footer = {"", "To load it: source <(sqlveil completion)"})
final class CompletionCommand implements Action {
  enum Shell {
    BASH,
    ZSH
  }

  @Parameters(paramLabel = "SHELL", arity = "0..1", description = "bash (the default) or zsh.")
  Shell shell = Shell.BASH;

  @Spec @Nullable CommandSpec spec;

  @Override
  public int run(Terminal terminal) throws IOException {
    String script = AutoComplete.bash("sqlveil", Objects.requireNonNull(spec).root().commandLine());
    // picocli lists an enum's constants as Java spells them.
    terminal.print(
        Pattern.compile("(?<=_args=\\()[A-Z_\" ]+")
            .matcher(script)
            .replaceAll(values -> values.group().toLowerCase(Locale.ROOT)));
    return FINE;
  }
}
