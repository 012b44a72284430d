package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs({OS.WINDOWS, OS.MAC})
class InitCommandTest {
  @TempDir Path home;

  @ParameterizedTest
  @CsvSource({
    "claude-desktop, .config/Claude/claude_desktop_config.json, mcpServers",
    "claude-code, .claude.json, mcpServers",
    "Cursor, .cursor/mcp.json, mcpServers",
    "vs-code, .config/Code/User/mcp.json, servers",
    "windsurf, .codeium/windsurf/mcp_config.json, mcpServers",
  })
  void writesWhatItPrintsWhereTheClientLooks(String client, String file, String key)
      throws IOException {
    Run printed = init(client, "--demo");
    assertThat(home).isEmptyDirectory();
    assertThat(printed.json().at("/" + key + "/sqlveil/args").toString())
        .endsWith("\"serve\",\"--demo\"]");

    assertThat(init(client, "--demo", "--apply").status()).isZero();
    assertThat(Files.readString(home.resolve(file))).isEqualTo(printed.out());
  }

  @Test
  void keepsCommentsOtherServersOwnAdditionsAndEveryBackup() throws IOException {
    String before =
        "\ufeff// mine\r\n{\r\n\t\"servers\": {\r\n\t\t\"other\": {\"command\": \"x\"}, // kept\r\n"
            + "\t\t\"sqlveil\": {\"command\": \"old\", /* why */ \"env\": {\"PW\": \"y\"}},\r\n\t},\r\n}";
    Path file = Files.writeString(home.resolve("mcp.json"), before);
    Path link = Files.createSymbolicLink(home.resolve("link.json"), file);

    init("vscode", "--file", link, "--apply", "--demo");
    assertThat(init("vscode", "--file", link, "--apply", "--demo").out()).contains("already");
    init("vscode", "--file", link, "--apply");

    assertThat(link).isSymbolicLink();
    assertThat(Files.readString(file))
        .startsWith(
            "\ufeff// mine\r\n{\r\n\t\"servers\": {\r\n\t\t\"other\": {\"command\": \"x\"}, // kept")
        .contains("/* why */ \"env\": {\"PW\": \"y\"}", "--config")
        .doesNotContain("\"old\"", "--demo");
    assertThat(Files.readString(home.resolve("link.json.bak"))).isEqualTo(before);
    assertThat(Files.readString(home.resolve("link.json.bak.2"))).contains("--demo");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"a\": canary}", "[]", "{\"mcpServers\": []}", "{} {}", "{\"a\":1,\"a\":2}"})
  void leavesAFileAloneThatItCannotRead(String text) throws IOException {
    Path file = Files.writeString(home.resolve("mcp.json"), text);
    Run run = init("cursor", "--file", file, "--apply", "--demo");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("was not changed").doesNotContain("canary");
    assertThat(file).hasContent(text);
  }

  @Test
  void movesTheUrlsPasswordToAPrivateFileThatWorks() throws IOException {
    try (TestDatabase shop = TestDatabase.create(Engine.MARIADB)) {
      assertThat(init("cursor", "--url", shop.url()).toString()).doesNotContain(shop.password());
      init("cursor", "--url", shop.url(), "--apply");
      String written = Files.readString(home.resolve(".cursor/mcp.json"));
      assertThat(written).doesNotContain(shop.password());

      List<String> words =
          Run.parse(written)
              .at("/mcpServers/sqlveil/args")
              .valueStream()
              .map(JsonNode::asText)
              .toList();
      List<String> query = new ArrayList<>(List.of("query", "SELECT 1"));
      query.addAll(words.subList(words.indexOf("serve") + 1, words.size()));
      assertThat(Run.sqlveil(query.toArray()).status()).isZero();
    }
  }

  @Test
  void completionOffersCommandsOptionsAndValues() throws Exception {
    Path script = Files.writeString(home.resolve("completion"), Run.sqlveil("completion").out());
    String probe =
        """
        source "$0"
        try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_sqlveil; echo "${COMPREPLY[*]}"; }
        try sqlveil conn; try sqlveil connections add --exp; try sqlveil query --format c; try sqlveil init cu
        """;
    Process bash = new ProcessBuilder("bash", "-c", probe, script.toString()).start();

    assertThat(bash.inputReader(UTF_8).lines())
        .containsExactly("connections", "--expose", "csv", "cursor");
  }

  private Run init(Object... arguments) {
    return Run.withEnvironment(
        Map.of("HOME", home.toString()),
        Stream.concat(Stream.of("init"), Stream.of(arguments)).toArray());
  }
}
