package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sqlveil.cli.jdbc.Endpoint;
import dev.sqlveil.cli.jdbc.Pool;
import dev.sqlveil.cli.jdbc.SavedUrl;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class ConnectionsCommandTest {
  @TempDir Path home;

  @Test
  void aSavedConnectionIsUsableOnceExposedAndLeavesNothingWhenRemoved() throws IOException {
    try (TestDatabase shop = TestDatabase.shop(Engine.POSTGRESQL)) {
      Run added = run(shop.password() + "\r\n", "connections", "add", "shop", "--url", bare(shop));
      assertThat(added.out()).contains("Saved `shop`", "Connected.");

      assertThat(Files.readString(config()))
          .startsWith("version: 1")
          .doesNotContain(shop.password());
      Path password = passwordFiles().get(0);
      assertThat(Files.readString(password)).startsWith("# sqlveil password, version 1\n");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(password)))
          .isEqualTo("rw-------");
      assertThat(run("", "query", "SELECT 1").err()).contains("exposes no connection");
      assertThat(run("", "query", "--expose=shop", "SELECT 1").status()).isZero();

      assertThat(run("", "connections", "add", "shop", "--url", "mysql://h/d").err())
          .contains("already saved");
      assertThat(run("n", "connections", "add", "shop", "--expose").status()).isEqualTo(2);
      assertThat(run("y", "connections", "add", "shop", "--expose").status()).isZero();
      assertThat(run("", "query", "SELECT 1").status()).isZero();
      assertThat(run("", "connections", "list").out()).containsPattern("shop +yes +postgresql://");

      assertThat(run("", "connections", "remove", "shp").err()).contains("did you mean `shop`?");
      assertThat(run("", "connections", "remove", "shop").status()).isZero();
      assertThat(passwordFiles()).isEmpty();
      assertThat(run("", "connections", "list", "--format=json").json()).isEmpty();
    }
  }

  @Test
  void nothingTypedAtARealTerminalIsEchoed() throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/script")) && OS.LINUX.isCurrentOs());
    try (TestDatabase shop = TestDatabase.create(Engine.MARIADB)) {
      String line = Invocation.line("connections", "add", "shop", "--expose");
      var builder =
          new ProcessBuilder("script", "-qec", line, "/dev/null").redirectErrorStream(true);
      builder.environment().put("XDG_CONFIG_HOME", home.resolve(".config").toString());
      Process terminal = builder.start();
      try (var keys = new PrintStream(terminal.getOutputStream(), true, UTF_8)) {
        String screen = readUpTo(terminal, "password): ");
        keys.println(bare(shop));
        screen += readUpTo(terminal, "for none): ");
        keys.println(shop.password());
        screen += readUpTo(terminal, "Connected.");

        assertThat(screen).doesNotContain(shop.password(), shop.user());
        assertThat(terminal.waitFor()).isZero();
      } finally {
        terminal.destroy();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "postgres://u:p%40ss@h:1/d?sslmode=require, postgres://u@h:1/d?sslmode=require, p@ss",
    "mysql://u:a@b/c:d@[::1]:1/d, mysql://u@[::1]:1/d, a@b/c:d",
    "postgres://me@corp:pw@h/d, postgres://me@corp@h/d, pw",
    "jdbc:postgresql://h:1/d?user=u&Password=pw, jdbc:postgresql://h:1/d?user=u, pw",
    "postgres://u@h:1/d?sslrootcert=system, postgres://u@h:1/d?sslrootcert=system, ''",
  })
  void aUrlIsSavedWithoutItsPassword(String url, String text, String password) {
    assertThat(SavedUrl.of(url).text()).isEqualTo(text);
    assertThat(SavedUrl.of(url).password()).isEqualTo(password);
  }

  @Test
  void aCommandIsRunAgainForEachNewConnection() throws Exception {
    try (TestDatabase shop = TestDatabase.create(Engine.POSTGRESQL)) {
      TestDatabase reader = shop.asNewLogin();
      Path file =
          Files.writeString(
              home.resolve("c.yaml"),
              "connections: {a: {url: '%s', password: '${command:cat token}'}}\nexpose: a"
                  .formatted(bare(reader)));
      Endpoint endpoint =
          new ConfigFile(file, terminal()).settings(List.of()).connections().get(0).endpoint();

      Run failed = run("", "query", "--config", file, "SELECT 1");
      assertThat(failed.err())
          .contains("c.yaml:1: the command failed", "token: No such file", "could not be obtained");

      Files.writeString(home.resolve("token"), reader.password() + "\n");
      try (Pool pool = new Pool(endpoint, 2);
          Connection first = pool.getConnection()) {
        shop.execute("ALTER ROLE " + reader.user() + " PASSWORD 'rotated'");
        Files.writeString(home.resolve("token"), "rotated\n");
        try (Connection second = pool.getConnection()) {
          assertThat(first.isValid(5) && second.isValid(5)).isTrue();
        }
      }
    }
  }

  @Test
  void aRunningServerTakesEachNewNameOnce() throws IOException {
    String url = "sqlite:" + Files.createFile(home.resolve("a.db"));
    run("", "connections", "add", "first", "--url", url, "--expose");
    var options = new DatabaseOptions();
    var watch = new NewConnections(options, options.settings(terminal()), terminal());
    assertThat(watch.poll()).isEmpty();

    run("", "connections", "remove", "first");
    run("", "connections", "add", "first", "--url", url, "--expose");
    run("", "connections", "add", "hidden", "--url", url);
    run("", "connections", "add", "second", "--url", url, "--expose");

    assertThat(names(watch)).containsExactly("second");
    assertThat(watch.poll()).isEmpty();
  }

  @Test
  void aServerOfOneDatabaseCannotBeTalkedIntoAConnectionSavedEarlier() throws IOException {
    String url = "sqlite:" + Files.createFile(home.resolve("a.db"));
    run("", "connections", "add", "production", "--url", url, "--expose");
    var options = new DatabaseOptions();
    options.url = url;
    var watch = new NewConnections(options, options.settings(terminal()), terminal());

    assertThat(watch.command("production").replace("production", "asked"))
        .isEqualTo(watch.command("asked"))
        .contains("connections add asked --expose --config");
    assertThatThrownBy(() -> watch.command("a; rm x")).isInstanceOf(SqlveilException.class);
    run("", "connections", "add", "asked", "--url", url, "--expose");
    run("", "connections", "add", "unasked", "--url", url, "--expose");

    assertThat(names(watch)).containsExactly("asked");
  }

  private static List<String> names(NewConnections watch) {
    return watch.poll().orElseThrow().connections().stream()
        .map(Settings.Connection::name)
        .toList();
  }

  private static String readUpTo(Process process, String text) throws IOException {
    var seen = new StringBuilder();
    while (seen.indexOf(text) < 0) {
      int next = process.getInputStream().read();
      assertThat(next).as("`%s` after `%s`", text, seen).isNotNegative();
      seen.append((char) next);
    }
    return seen.toString();
  }

  private static String bare(TestDatabase database) {
    return database.url().replace(":" + database.password(), "");
  }

  private Path config() {
    return home.resolve(".config/sqlveil/config.yaml");
  }

  private List<Path> passwordFiles() throws IOException {
    try (Stream<Path> files = Files.list(config().resolveSibling("passwords"))) {
      return files.toList();
    }
  }

  private Terminal terminal() {
    return new Terminal(
        InputStream.nullInputStream(),
        OutputStream.nullOutputStream(),
        System.err,
        Map.of("HOME", home.toString()));
  }

  private Run run(String input, Object... arguments) {
    return Run.of(input.getBytes(UTF_8), Map.of("HOME", home.toString()), arguments);
  }
}
