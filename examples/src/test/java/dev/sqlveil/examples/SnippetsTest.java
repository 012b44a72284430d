package dev.sqlveil.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's code is code that the build runs. */
class SnippetsTest {
  /** A block of Java or XML, or of any language when {@code example} follows its name. */
  private static final Pattern SNIPPET =
      Pattern.compile("(?ms)^ *```(?:java|xml|\\w+ example)$(.*?)^ *```");

  /** Its snippets are for contributors, and show the test fixture. */
  private static final Path TESTING = Path.of("../docs/testing.md");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      return Stream.concat(Stream.of(Path.of("../README.md")), docs.sorted())
          .filter(page -> Files.isRegularFile(page) && !page.equals(TESTING))
          .filter(page -> page.toString().endsWith(".md"))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void eachSnippetIsAnExcerptOfAnExample(Path page) throws IOException {
    List<String> examples = examples();

    assertThat(SNIPPET.matcher(Files.readString(page)).results().map(block -> block.group(1)))
        .as("snippets of %s that no file under examples/ holds", page)
        .filteredOn(
            snippet -> examples.stream().noneMatch(text -> text.contains(squeezed(snippet))))
        .isEmpty();
  }

  private static List<String> examples() throws IOException {
    List<String> texts = new ArrayList<>();
    for (String root : List.of("src", "ci", "standalone/src", "standalone/pom.xml", "pom.xml")) {
      try (Stream<Path> files = Files.walk(Path.of(root))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          texts.add(squeezed(Files.readString(file)));
        }
      }
    }
    return texts;
  }

  private static String squeezed(String text) {
    return text.replaceAll("\\s+", "");
  }
}
