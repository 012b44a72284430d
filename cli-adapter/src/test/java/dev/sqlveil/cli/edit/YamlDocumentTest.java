package dev.sqlveil.cli.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlDocumentTest {
  private static final Map<String, String> FIELDS = Map.of("url", "sqlite:/it's #1: here");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "connections:\n  a:\n    url: x # kept\n\n# about expose\nexpose: [a]\n",
        "---\r\nconnections:\r\n    a: {url: x}\r\nexpose:\r\n- a # kept\r\n",
        "# \uD83D\uDE00\nconnections: # none yet\nexpose: []\n",
        "{\"connections\": {\"a\": {\"url\": \"x\"}}, \"expose\": [\"a\"]}",
        "connections: {}\nexpose:\n  - a\n...\n",
        "connections:\n  a:\n    password: >\n      ${command:x}\nexpose: [a]\n",
        "connections:\n  a:\n    policy: &p\n      mask:\n      - x\n  b:\n    policy: *p\nexpose: [a]\n",
      })
  void removingWhatWasAddedGivesTheSameText(String text) {
    YamlDocument added =
        new YamlDocument(text).withEntry("connections", "new", FIELDS).withItem("expose", "new");

    assertThat(added.text()).contains("url: 'sqlite:/it''s #1: here'");
    assertThat(added.without("connections", "new").without("expose", "new").text()).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "# only a comment",
        "version: 1",
        "{}",
        "expose: a",
        "expose:",
        "expose:\nversion: 1\n"
      })
  void missingSectionsAreMade(String text) {
    YamlDocument added =
        new YamlDocument(text).withEntry("connections", "new", FIELDS).withItem("expose", "new");

    assertThat(added.text()).containsPattern("expose: \\[(a, )?new]").contains("connections:");
  }

  @Test
  void anEntryThatAnotherRefersToIsNotRemoved() {
    var document =
        new YamlDocument("connections:\n  a:\n    policy: &p {mask: [x]}\n  b:\n    policy: *p\n");

    assertThatThrownBy(() -> document.without("connections", "a"))
        .isInstanceOf(EditException.class);
  }
}
