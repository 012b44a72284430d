package dev.sqlveil.redaction;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Measures the redactor on public data; docs/redaction.md names the sources. */
@EnabledIfEnvironmentVariable(named = "SQLVEIL_CORPUS", matches = ".+")
class CorpusTest {
  private static final List<String> ENTITIES =
      List.of("EMAIL_ADDRESS", "CREDIT_CARD", "IBAN_CODE", "US_SSN", "IP_ADDRESS", "PHONE_NUMBER");

  private static final class Score {
    int labelled;
    int found;
    int falseAlarms;
  }

  @Test
  void findsPresidiosEntities() throws IOException {
    Map<String, Score> scores = new TreeMap<>();
    ENTITIES.forEach(entity -> scores.put(entity, new Score()));
    for (JsonNode sentence :
        new ObjectMapper().readTree(corpus("presidio/synth_dataset_v2.json").toFile())) {
      String text = sentence.get("full_text").asText();
      List<Spans.Span> hidden = hidden(text);
      List<Spans.Span> unexplained = new ArrayList<>(hidden);
      for (JsonNode label : sentence.get("spans")) {
        Score score = scores.get(label.get("entity_type").asText());
        int start = label.get("start_position").asInt();
        int end = label.get("end_position").asInt();
        if (score != null) {
          score.labelled++;
          score.found +=
              hidden.stream().anyMatch(span -> span.start() <= start && span.end() >= end) ? 1 : 0;

          unexplained.removeIf(span -> span.start() < end && span.end() > start);
        }
      }
      for (Spans.Span span : unexplained) {
        String value = text.substring(span.start(), span.end());
        System.out.println("false alarm: " + value);
        scores.get(entityByShape(value)).falseAlarms++;
      }
    }
    scores.forEach(
        (entity, score) ->
            System.out.printf(
                "%s: found %d of %d, %d false alarms%n",
                entity, score.found, score.labelled, score.falseAlarms));
    scores.remove("PHONE_NUMBER");
    assertThat(scores)
        .allSatisfy(
            (entity, score) -> {
              assertThat((double) score.found / score.labelled)
                  .as(entity)
                  .isGreaterThanOrEqualTo(0.95);
              assertThat((double) score.found / (score.found + score.falseAlarms))
                  .as(entity)
                  .isGreaterThanOrEqualTo(0.95);
            });
  }

  /** The marker does not say what it hides, so a false alarm is charged to what it looks like. */
  private static String entityByShape(String value) {
    return value.contains("@")
        ? "EMAIL_ADDRESS"
        : value.matches("\\d{3}-\\d\\d-\\d{4}")
            ? "US_SSN"
            : value.matches("(\\d+\\.){3}\\d+|.*:.*")
                ? "IP_ADDRESS"
                : value.matches("[A-Za-z]{2}\\d\\d.*")
                    ? "IBAN_CODE"
                    : value.matches("\\d{12,}|(\\d{4}.){3}.*") ? "CREDIT_CARD" : "PHONE_NUMBER";
  }

  @Test
  void raisesFewFalseAlarmsOnRealLogs() throws IOException {
    for (String name : List.of("rds", "cnpg")) {
      String log;
      try (InputStream in =
          new GZIPInputStream(Files.newInputStream(corpus("logs/" + name + ".log.gz")))) {
        log = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      }
      Map<String, Integer> values = new TreeMap<>();
      hidden(log)
          .forEach(span -> values.merge(log.substring(span.start(), span.end()), 1, Integer::sum));
      System.out.println(name + ": " + values);
      // Rightly hidden: addresses, and the two passwords of ALTER ROLE statements.
      values
          .keySet()
          .removeIf(
              value -> value.matches("(\\d+\\.){3}\\d+|::1") || log.contains("PASSWORD '" + value));
      assertThat(values.values().stream().mapToInt(count -> count).sum()).isLessThanOrEqualTo(6);
    }
  }

  private static List<Spans.Span> hidden(String text) {
    return Redactor.defaults().find(text).pending();
  }

  private static Path corpus(String file) {
    return Path.of(System.getenv("SQLVEIL_CORPUS"), file);
  }
}
