package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.sharedShop;
import static dev.sqlveil.database.Fixtures.shopPolicy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sqlveil.database.audit.AuditListener;
import dev.sqlveil.database.audit.AuditRecord;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AuditedCallsTest {
  private final List<AuditRecord> records = new ArrayList<>();

  private static GuardedDatabase shop(AuditListener listener) {
    TestDatabase shop = sharedShop(Engine.SQLITE);
    return GuardedDatabase.builder(shop.dataSource(), shopPolicy(shop).build())
        .name("shop")
        .audit(listener)
        .build();
  }

  @Test
  void aRecordSaysWhatWasTouchedAndHoldsNoSqlOrValues() {
    QueryResult result =
        shop(records::add)
            .with(Call.of("mcp").user("analyst").client("editor"))
            .select("SELECT name, email FROM customers WHERE country = ?", List.of("US"));

    assertThat(records).hasSize(1);
    assertThat(records.get(0).json().replaceAll("(?<=\"time\":\")[^\"]+|(?<=_ms\":)\\d+", "_"))
        .isEqualTo(
            """
            {"version":1,"time":"_","source":"mcp","user":"analyst","client":"editor",\
            "tool":"run_select","connection":"shop","arguments":["sql","params"],"duration_ms":_,\
            "rows":4,"bytes":%s,"outcome":"ok","refused":false,"tables":["main.customers"],\
            "masked_columns":["main.customers.email"]}\
            """
                .formatted(result.json().length()));
  }

  @Test
  void everyOperationLeavesOneRecordWhateverItsOutcome() {
    GuardedDatabase shop = shop(records::add);
    shop.explain("SELECT 1");
    shop.sampleRows("orders");
    shop.orient();
    shop.searchSchema("orders");
    shop.describe(List.of("orders"), true);
    shop.joinPath("orders", "customers");
    failure(() -> shop.sampleRows("payroll"));
    failure(() -> shop.select("SELECT json('{')"));

    assertThat(records)
        .extracting(AuditRecord::tool, AuditRecord::outcome, AuditRecord::refused)
        .containsExactly(
            tuple("explain_query", "ok", false),
            tuple("sample_rows", "ok", false),
            tuple("orient", "ok", false),
            tuple("search_schema", "ok", false),
            tuple("describe_object", "ok", false),
            tuple("get_join_path", "ok", false),
            tuple("sample_rows", "unknown_table", true),
            tuple("run_select", "database_error", false));
  }

  @Test
  void aCallThatCannotBeRecordedReturnsNoData() {
    GuardedDatabase shop =
        shop(
            record -> {
              throw new IOException("No space left");
            });

    assertThat(failure(() -> shop.select("SELECT 1")).code()).isEqualTo("audit_failed");
    assertThat(failure(() -> shop.select("SELECT json('{')")).code()).isEqualTo("audit_failed");
  }

  @Test
  void aCallWithoutADatabaseIsRecordedWithoutTextThatPosesAsAName() {
    Call call = Call.of("mcp").tool("read_logs").arguments(List.of("name", "SELECT 'x'"));

    failure(
        () ->
            call.audited(
                records::add,
                () -> {
                  throw new SqlveilException("invalid_arguments", "Unknown argument.", "");
                }));

    assertThat(records)
        .extracting(AuditRecord::tool, AuditRecord::arguments, AuditRecord::outcome)
        .containsExactly(tuple("read_logs", List.of("name", "?"), "invalid_arguments"));
  }
}
