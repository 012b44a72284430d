package dev.sqlveil.cli;

import static dev.sqlveil.cli.Run.sqlveil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigFileTest {
  @TempDir Path folder;

  @Test
  void appliesThePasswordPolicyRedactionRulesAndAuditFile() throws IOException {
    try (TestDatabase shop = TestDatabase.shop(Engine.POSTGRESQL)) {
      Files.writeString(folder.resolve("policy.yaml"), "mask: [orders.id]");
      Path config =
          config(
              """
              connections:
                shop:
                  url: %s
                  password: ${env:SHOP_PASSWORD}
                  policy: policy.yaml
              expose: [shop]
              audit:
                file: calls.jsonl
              redact:
                patterns: ['EMP-\\d+']
              """
                  .formatted(shop.url().replace(":" + shop.password(), "")));

      Run run =
          Run.withEnvironment(
              Map.of("SHOP_PASSWORD", shop.password()),
              "query",
              "--config",
              config,
              "--format=json",
              "SELECT id, 'EMP-12', $1 FROM orders LIMIT 1",
              "-p",
              shop.password());

      assertThat(run.json().get("rows"))
          .hasToString("[[\"<redacted>\",\"<redacted>\",\"<redacted>\"]]");
      assertThat(
              sqlveil("history", "--config", config, "--format=json")
                  .json()
                  .get("connection")
                  .asText())
          .isEqualTo("shop");
    }
  }

  @Test
  void exposesNothingUntilAskedTo() throws IOException {
    try (TestDatabase shop = TestDatabase.shop(Engine.SQLITE)) {
      Path config =
          config("connections: {a: {url: '%1$s'}, b: {url: '%1$s'}}".formatted(shop.url()));

      assertThat(sqlveil("query", "--config", config, "SELECT 1").err())
          .contains("exposes no connection");
      assertThat(sqlveil("query", "--config", config, "--expose=a", "SELECT 1").status()).isZero();
      assertThat(
              sqlveil("query", "--config", config, "--expose=a", "--connection=b", "SELECT 1")
                  .status())
          .isEqualTo(2);
      assertThat(sqlveil("query", "--config", config, "--expose=a,b", "SELECT 1").err())
          .contains("set --connection");
      assertThat(
              sqlveil("query", "--config", config, "--expose=a,b", "--connection=b", "SELECT 1")
                  .status())
          .isZero();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          conections: {}                                                   | did you mean `connections`?
          connections: {a: {url: "sqlite:a", pasword: canary}}             | did you mean `password`?
          connections: {a: {url: "mysql://u@h/d", password: canary}}       | password: ${env:
          connections: {a: {url: "mysql://u:canary@h/d"}}                  | url holds a password
          connections: {a: {url: "postgres://h/d?password=canary"}}        | url holds a password
          connections: {a: {url: "postgres://h/d?socketFactory=canary"}}   | `socketFactory` is not allowed
          connections: {a: {url: "sqlite:a", policy: {max_row: 1}}}        | did you mean `max_rows`?
          connections: {a: {policy: {}}}                                   | needs a `url`
          connections: {a b: {url: "sqlite:a"}}                            | 1 to 64 letters
          {connections: {shop: {url: "sqlite:a"}}, expose: [shpo]}         | did you mean `shop`?
          {connections: {a: {url: "${env:ABSENT}"}}, expose: [a]}          | ABSENT is not set
          {connections: {a: {url: "${file:absent}"}}, expose: [a]}         | absent: no such file
          redact: {patterns: ["("]}                                        | sqlveil.yaml
          version: 2                                                       | only `version: 1`
          """)
  void anErrorNamesFileAndLineAndNoSecret(String yaml, String message) throws IOException {
    Path config = config("# first line\n" + yaml);
    Run run = sqlveil("serve", "--config", config);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err())
        .startsWith("sqlveil: " + config + ":2: ")
        .contains(message)
        .doesNotContain("canary");
  }

  @Test
  void aNoBreakSpaceIsNamedAsTheCause() throws IOException {
    Path config = config("version:\u00a01\nconnections:\n");

    assertThat(sqlveil("serve", "--config", config).err()).contains("no-break space");
  }

  private Path config(String yaml) throws IOException {
    return Files.writeString(folder.resolve("sqlveil.yaml"), yaml);
  }
}
