package dev.sqlveil.guard;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Parses a YAML file. The parser's exceptions quote the file, so none is kept as a cause. */
final class YamlFile {
  private YamlFile() {}

  static Optional<Node> read(Path file) {
    LoadSettings settings = LoadSettings.builder().setSchema(new FailsafeSchema()).build();
    try (InputStream bytes = Files.newInputStream(file)) {
      // The library's shorthand for this, `Compose`, is not exported from its module.
      var text = new StreamReader(settings, new YamlUnicodeReader(bytes));
      return new Composer(settings, new ParserImpl(settings, text)).getSingleNode();
    } catch (MarkedYamlEngineException malformed) {
      throw new PolicyException(
          file
              + ":"
              + line(malformed.getProblemMark())
              + ": not valid YAML: "
              + problem(malformed));
    } catch (YamlEngineException failure) {
      throw unreadable(file, failure.getCause() instanceof IOException cause ? cause : failure);
    } catch (IOException failure) {
      throw unreadable(file, failure);
    } catch (StackOverflowError tooDeep) {
      throw new PolicyException(file + ": its lists or mappings are nested too deeply");
    }
  }

  static int line(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }

  private static String problem(MarkedYamlEngineException malformed) {
    String problem = malformed.getProblem();
    if (malformed.getProblemMark().filter(YamlFile::followsNoBreakSpace).isPresent()) {
      return problem
          + "; a no-break space (U+00A0) stands here or above, where a plain one may be meant";
    }
    if (problem.contains("alias") || String.valueOf(malformed.getContext()).contains("alias")) {
      return "a value that starts with * needs quotes, as in \"*.phone\"";
    }
    return problem.contains("tag") ? "a value that starts with ! needs quotes" : problem;
  }

  /** Text copied from a web page brings them, and the parser stumbles a line or two later. */
  private static boolean followsNoBreakSpace(Mark mark) {
    return Arrays.stream(mark.getBuffer()).limit(mark.getPointer() + 1L).anyMatch(c -> c == 0xa0);
  }

  private static PolicyException unreadable(Path file, Exception failure) {
    String reason = failure.getMessage();
    if (failure instanceof NoSuchFileException) {
      reason = "no such file";
    } else if (failure instanceof AccessDeniedException) {
      reason = "permission denied";
    } else if (failure instanceof CharacterCodingException) {
      reason = "it is not UTF-8 text";
    }
    return new PolicyException(file + ": cannot be read: " + reason);
  }
}
