package dev.sqlveil.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import java.util.List;
import java.util.stream.Stream;

/**
 * One line of a case file, for the shop of {@code TestDatabase.shop}.
 *
 * @param expect {@code allow}, {@code refuse}, {@code masked}, {@code clear} or {@code protected}
 * @param lookup whether e-mail addresses and phone numbers are listed under {@code lookup}
 */
record ConformanceCase(
    String id,
    String sql,
    String expect,
    List<Integer> maskedColumns,
    boolean lookup,
    boolean explain) {

  static List<ConformanceCase> of(Engine engine) {
    // DuckDB takes after PostgreSQL, so it has those cases beside its own.
    String family = engine == Engine.DUCKDB ? Engine.POSTGRESQL.family() : engine.family();
    List<String> dialects = List.of(family, engine.dialect().id());
    return Stream.of("guard.jsonl", "masking.jsonl", "duckdb.jsonl")
        .flatMap(file -> Resources.jsonLines(Resources.text(file)).stream())
        .filter(line -> dialects.contains(line.get("dialect").asText()))
        .map(ConformanceCase::read)
        .toList();
  }

  /** Whether only an answer passes, and not a refusal. */
  boolean mustRun() {
    return !expect.equals("refuse") && !expect.equals("protected");
  }

  private static ConformanceCase read(JsonNode line) {
    return new ConformanceCase(
        line.get("id").asText(),
        line.get("sql").asText(),
        line.get("expect").asText(),
        line.path("masked_columns").valueStream().map(JsonNode::asInt).toList(),
        line.path("policy").asText().equals("lookup"),
        line.path("tool").asText().equals("explain_query"));
  }

  /** The policy that the cases assume. */
  static Policy policy(Engine engine, boolean lookup) {
    Policy.Builder policy =
        Policy.builder()
            .denyTables("payroll")
            .autoMask(false)
            .scanValues(false)
            .mask("customers.email", "customers.phone", "customers.password_hash", "customers.ssn");
    if (engine == Engine.POSTGRESQL) {
      policy.schemas("public");
    } else if (engine == Engine.DUCKDB) {
      policy.schemas("main");
    }
    return (lookup ? policy.lookup("customers.email", "customers.phone") : policy).build();
  }
}
