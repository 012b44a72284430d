package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.redaction.Redactor;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Copy text with its secrets and personal data hidden.", sortOptions = false)
final class RedactCommand implements Action {
  @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default: standard input.")
  String file = TextFiles.STANDARD_INPUT;

  @Option(names = "--field", paramLabel = "NAME", description = "Also hide this field's values.")
  List<String> fields = new ArrayList<>();

  @Option(names = "--pattern", paramLabel = "REGEX", description = "Also hide this RE2 pattern.")
  List<String> patterns = new ArrayList<>();

  @Option(names = "--config", paramLabel = "FILE", description = "Add its `redact` rules.")
  @Nullable Path config;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Of input and output. Default: UTF-8. ISO-8859-1 keeps any byte as it is.")
  Charset encoding = UTF_8;

  @Override
  public int run(Terminal terminal) throws IOException {
    Redactor redactor = redactor(terminal);
    try (InputStream in = new BufferedInputStream(open(terminal))) {
      // Read as UTF-8, the secrets in UTF-16 text would match no rule and pass.
      in.mark(1);
      if (encoding.equals(UTF_8) && in.read() >= 0xfe) {
        throw new CommandException("the input is not UTF-8; try --encoding UTF-16");
      }
      in.reset();
      Writer out = new OutputStreamWriter(terminal.out(), encoding);
      redactor.redact(new InputStreamReader(in, encoding), out);
      out.flush();
    }
    return FINE;
  }

  private InputStream open(Terminal terminal) {
    try {
      return file.equals(TextFiles.STANDARD_INPUT)
          ? terminal.in()
          : Files.newInputStream(Path.of(file));
    } catch (IOException unreadable) {
      throw CommandException.of(file, unreadable);
    }
  }

  private Redactor redactor(Terminal terminal) {
    Redactor.Builder rules =
        config == null ? Redactor.builder() : new ConfigFile(config, terminal).redactionRules();
    try {
      fields.forEach(rules::field);
      patterns.forEach(rules::pattern);
    } catch (IllegalArgumentException invalid) {
      throw new CommandException(String.valueOf(invalid.getMessage()));
    }
    return rules.build();
  }
}
